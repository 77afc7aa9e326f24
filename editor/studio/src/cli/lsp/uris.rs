//! `file:` URIs, and the paths that they stand for.

use std::path::PathBuf;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// `None` unless it names a file.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let local = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).filter(|it| it.starts_with('/'));
    // What is left has a host, as a share on Windows does, or has no slashes for one.
    let path = local.unwrap_or(&rest);
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    Some(PathBuf::from(if has_drive { &path[1..] } else { path }))
}

/// `folder` is spelled as the client spells it, so that the client knows the file for one that it has open.
pub fn below(folder: &str, path: &str) -> String {
    format!("{folder}/{}", utf8_percent_encode(path, ESCAPED))
}
