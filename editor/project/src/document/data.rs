//! The bytes of an edited file that the document does not parse.

use std::sync::Arc;

/// A file's content, or none where there is no file.
pub type Content = Option<Arc<[u8]>>;

/// One edited file of [`Document::data`](super::Document::data).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Data {
    pub(crate) now: Content,
    /// The content before its first edit, which undoing that edit after a save brings back.
    pub(crate) was: Content,
}
