//! Which names a project's files and folders can have, so that it can be checked out on every system.

/// Accepts a name for a new file or folder, with `/` between its parts, or says what is wrong with it.
pub fn check_file_name(name: &str) -> Result<(), String> {
    if !is_well_formed(name) {
        let rule =
            "a name has 1 to 200 bytes, none of \\ < > : \" | ? or *, and no dot or space at either end";
        return Err(rule.into());
    }
    check_unreserved(name)
}

/// Refuses a path with a part that Windows reserves as a device name, such as `con`.
pub fn check_unreserved(path: &str) -> Result<(), String> {
    match path.split(['/', '\\']).find_map(device) {
        Some(word) => Err(format!("Windows reserves the name `{word}`, with any ending, so choose another")),
        None => Ok(()),
    }
}

/// Whether a file that a project already has can be referred to by this name. It cannot lead out of a folder.
pub fn is_well_formed(name: &str) -> bool {
    name.len() <= 200
        && name.split('/').all(|part| {
            !part.is_empty()
                && !part.starts_with(['.', ' '])
                && !part.ends_with(['.', ' '])
                && !part.contains(|c: char| c.is_control() || "<>:\"\\|?*".contains(c))
        })
}

/// One part of a path, with `_` after a word that Windows reserves.
pub fn unreserved(part: &str) -> String {
    device(part).map_or(part.to_owned(), |word| format!("{word}_{}", &part[word.len()..]))
}

/// The start of `part`, if Windows reserves it for a device. Windows ignores case, extensions and spaces before them.
fn device(part: &str) -> Option<&str> {
    let word = part.split('.').next()?.trim_end_matches(' ');
    let lower = word.to_ascii_lowercase();
    let number = lower.strip_prefix("com").or(lower.strip_prefix("lpt"));
    let is_port = matches!(number.map(str::parse), Some(Ok('0'..='9' | '¹' | '²' | '³')));
    (is_port || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*lower)).then_some(word)
}
