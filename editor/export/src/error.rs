//! Why an export or an install did not finish.

use std::fmt;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The user stopped the job. Nothing was left half written.
    Cancelled,
    /// What went wrong and what to do next, ready to show.
    Failed(String),
}

impl Error {
    /// For `map_err`: "Cannot `verb` `path`: reason".
    pub(crate) fn file<'a>(verb: &'a str, path: &'a Path) -> impl Fn(std::io::Error) -> Self + 'a {
        move |reason| Self::Failed(format!("Cannot {verb} {}: {reason}.", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("Cancelled."),
            Self::Failed(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

macro_rules! failed {
    ($($message:tt)*) => { $crate::Error::Failed(format!($($message)*)) };
}
pub(crate) use failed;
