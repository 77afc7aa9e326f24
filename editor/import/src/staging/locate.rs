//! Finds the file that a map or a sheet refers to, though the path was written on someone else's computer.

use std::fs;
use std::path::{Component, Path, PathBuf};

use tickloft_project::Problem;
use tickloft_project::files::disk;
use tickloft_project::files::images::is_image_name;
use tickloft_project::files::paths::{alike, file_name, stem};

use super::again::copy_note;
use super::{Import, refusal};

/// How far up and down from the naming file's folder a file is looked for.
const REACH: usize = 3;
const MOST_ENTRIES_SEARCHED: usize = 50_000;

/// Ends the error for a file outside the project, in an import that may read only the project's files.
pub(crate) const OUTSIDE: &str = "which is not in the project's folder";

/// The file if one was found, or an error that says why the name is ambiguous.
pub(crate) type Found = Result<Option<PathBuf>, String>;

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn entries(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let named = |entry: fs::DirEntry| (entry.file_name().to_string_lossy().into_owned(), entry.path());
    fs::read_dir(folder).into_iter().flatten().flatten().map(named)
}

fn only(mut paths: Vec<PathBuf>) -> Found {
    paths.sort();
    match paths.as_slice() {
        [first, second, ..] => Err(format!("could be {} or {}", first.display(), second.display())),
        _ => Ok(paths.pop()),
    }
}

/// Follows `parts` from `folder`, whatever their letter case and however their accents are stored.
fn follow(folder: &Path, parts: &[&str]) -> Found {
    let mut path = folder.to_owned();
    for part in parts {
        if path.join(part).exists() {
            path.push(part);
            continue;
        }
        let wanted = alike(part);
        let same = entries(&path).filter(|(name, _)| alike(name) == wanted).map(|(_, path)| path);
        let Some(next) = only(same.collect())? else { return Ok(None) };
        path = next;
    }
    Ok(path.is_file().then_some(path))
}

/// The image in `folder` that has this name with any ending. A PNG is taken before the file it came from.
pub(crate) fn image_named(folder: &Path, name: &str) -> Found {
    let wanted = alike(name);
    let is_it = |own: &str| is_image_name(own) && alike(stem(own)) == wanted;
    let (pngs, others): (Vec<_>, Vec<_>) =
        entries(folder).filter(|(own, _)| is_it(own)).partition(|(own, _)| alike(own).ends_with(".png"));
    only(if pngs.is_empty() { others } else { pngs }.into_iter().map(|(_, path)| path).collect())
}

fn as_path(written: &str) -> String {
    written.trim().trim_start_matches("file://").replace('\\', "/")
}

/// Where a path leads if none of its folders is a link. It does not look at the disk.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir { _ = plain.pop() } else { plain.push(part) }
    }
    plain
}

/// Finds the file at the path as written, or else by dropping more and more of its leading folders.
pub(crate) fn by_path(folder: &Path, written: &str) -> Found {
    by_path_within(Path::new(""), folder, written)
}

/// The same, where no search starts above `top`.
fn by_path_within(top: &Path, folder: &Path, written: &str) -> Found {
    let written = as_path(written);
    let parts: Vec<_> = written.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if folder.join(&written).is_file() {
        return Ok(Some(folder.join(written)));
    }
    let real = disk::real(folder);
    for tail in (0..parts.len()).map(|skipped| &parts[skipped..]) {
        // Search parent folders only for a tail that has a folder: a bare name there is more likely another file.
        let starts = real.ancestors().take(if tail.len() > 1 { 1 + REACH } else { 1 });
        for start in starts.filter(|start| without_dots(&start.join(tail.join("/"))).starts_with(top)) {
            if let Some(path) = follow(start, tail)? {
                return Ok(Some(path));
            }
        }
    }
    Ok(None)
}

/// An image that has another ending than is written, or else a file of that name in a folder below.
pub(crate) fn by_name(folder: &Path, written: &str) -> Found {
    let name = file_name(written.trim());
    if is_image_name(name) || !name.contains('.') {
        let named = folder.join(written.replace('\\', "/"));
        for folder in [folder_of(&named), folder] {
            if let Some(path) = image_named(folder, stem(name))? {
                return Ok(Some(path));
            }
        }
    }
    let (wanted, mut level, mut found) = (alike(name), vec![folder.to_owned()], Vec::new());
    for _ in 0..=REACH {
        let seen = level.iter().flat_map(|folder| entries(folder)).filter(|(name, _)| !name.starts_with('.'));
        let (folders, files): (Vec<_>, Vec<_>) =
            seen.take(MOST_ENTRIES_SEARCHED).partition(|(_, path)| path.is_dir());
        found.extend(files.into_iter().filter(|(name, _)| alike(name) == wanted).map(|(_, path)| path));
        level = folders.into_iter().map(|(_, path)| path).collect();
    }
    only(found)
}

pub(crate) fn ambiguous(from: &Path, written: &str, why: String) -> Problem {
    refusal(from, &format!("`{written}` {why}")).help("correct the path, or remove one of them".to_owned())
}

pub(crate) fn is_outside(from: &Path, written: &str) -> Problem {
    refusal(from, &format!("it needs `{written}`, {OUTSIDE}"))
        .help("move that file into the project, or run `tickloft import PROJECT --update`".to_owned())
}

impl Import<'_> {
    /// The file that `from` means by `written`. It warns when that is a guess.
    pub(crate) fn locate(&mut self, from: &Path, written: &str) -> Result<PathBuf, Problem> {
        let (folder, ambiguous) = (folder_of(from), |why| ambiguous(from, written, why));
        let (mut top, mut sought, mut leads_out) = (PathBuf::new(), written.to_owned(), false);
        if self.confined {
            let named = without_dots(&disk::real(folder).join(as_path(written)));
            leads_out = !named.starts_with(&self.root);
            if (leads_out || !named.is_file())
                && let Some(copy) = self.stand_in(written, &named)
            {
                return Ok(copy);
            }
            top.clone_from(&self.root);
            if leads_out {
                sought =
                    Vec::from_iter(as_path(written).split('/').filter(|part| !matches!(*part, "" | "..")))
                        .join("/");
            }
        }
        let path = match by_path_within(&top, folder, &sought).map_err(ambiguous)? {
            Some(path) => path,
            None => {
                let missing = || match leads_out {
                    true => is_outside(from, written),
                    false => refusal(from, &format!("the file `{written}` that it names is missing"))
                        .help(format!("put {} there, or in {}", file_name(written), folder.display())),
                };
                let path = by_name(folder, &sought).map_err(ambiguous)?.ok_or_else(missing)?;
                self.warn(format!("{} names {written}; {} was used instead", from.display(), path.display()));
                path
            }
        };
        if self.inside(from).is_some() && self.inside(&path).is_none() {
            self.source.outside.insert(written.to_owned(), path.clone());
        }
        Ok(path)
    }

    /// The project's copy of an outside file, which a map writes as `written`, and which lay at `named`.
    fn stand_in(&mut self, written: &str, named: &Path) -> Option<PathBuf> {
        // A version 1 record has no such note, so fall back to this computer's list of origins.
        let known_here = || Some(self.origins.copy_by_key(&named.to_string_lossy())?.0);
        let path = self.copies.spelling(self.earlier(&copy_note(written)).or_else(known_here)?)?.clone();
        let copy = self.root.join(&path);
        self.source.stand_ins.insert(disk::real(&copy));
        self.remember(copy_note(written), path);
        Some(copy)
    }
}
