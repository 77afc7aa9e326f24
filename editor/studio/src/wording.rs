//! Sizes and counts as people read them, the same on the command line and in the editor.

/// The bytes in a megabyte, wherever a project sets a size or is told one.
pub(crate) const MEGABYTE: u64 = 1_000_000;

pub(crate) fn bytes(count: u64) -> String {
    match count {
        ..1000 => format!("{count} B"),
        1000..MEGABYTE => format!("{:.1} kB", count as f64 / 1000.0),
        _ => format!("{:.2} MB", count as f64 / MEGABYTE as f64),
    }
}

/// "1 frame", "2 frames".
pub(crate) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

/// `written` are the project's files that setting up changed.
pub(crate) fn git_is_set_up(written: &[String]) -> String {
    let commit =
        if written.is_empty() { String::new() } else { format!(" Commit {}.", written.join(" and ")) };
    format!("In this clone, git now merges the project's files by entity, field and cell.{commit}")
}

/// "tile set" as "Tile set".
pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The order in which names are listed: `level2` comes before `level10`, and capitals count only between equals.
pub(crate) fn by_name(a: &str, b: &str) -> std::cmp::Ordering {
    // Most names have no capitals, and a long list is sorted without a copy of each.
    let lower = |name| match str::chars(name).any(char::is_uppercase) {
        true => std::borrow::Cow::Owned(str::to_lowercase(name)),
        false => std::borrow::Cow::Borrowed(name),
    };
    alphanumeric_sort::compare_str(lower(a), lower(b)).then_with(|| a.cmp(b))
}

/// Names in the order of [`by_name`].
pub(crate) fn sorted<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut names = Vec::from_iter(names);
    names.sort_by(|a, b| by_name(a.as_ref(), b.as_ref()));
    names
}

/// At most `most` characters, of which the last is an ellipsis if any were left out.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    match text.chars().count() > most {
        true => text.chars().take(most - 1).chain(['…']).collect(),
        false => text.to_owned(),
    }
}
