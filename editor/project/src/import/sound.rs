//! Copies a sound into `sounds/`, once it is known to decode.

use std::fs;
use std::path::Path;

use super::{Existing, Import, file_stem, numbered, refusal};
use crate::sounds::{self, FOLDER, split_name};
use crate::{Problem, disk};

/// The ending that a sound's first bytes call for.
pub(super) fn ending_of(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => Some("wav"),
        [b'O', b'g', b'g', b'S', ..] => Some("ogg"),
        [b'f', b'L', b'a', b'C', ..] => Some("flac"),
        // The two before these would be UTF-16's byte-order mark.
        [b'I', b'D', b'3', ..] | [0xff, 0xe0..=0xfd, ..] => Some("mp3"),
        _ => None,
    }
}

impl Import<'_> {
    pub(super) fn sound(&mut self, file: &Path, bytes: Vec<u8>) -> Result<(), Problem> {
        sounds::decode(bytes.clone()).map_err(|why| refusal(file, &why))?;
        // Only an MP3 can start with something else and still decode.
        let ending = ending_of(&bytes).unwrap_or("mp3");
        let on_disk = disk::files_below(&self.root.join(FOLDER)).unwrap_or_default();
        let wanted = file_stem(file, "sound");
        for name in numbered(&wanted) {
            // Letter case does not tell files apart on every system.
            let is_it = |file: &str| {
                split_name(file).is_some_and(|(own, _)| own.to_lowercase() == name.to_lowercase())
            };
            let within = format!("{FOLDER}/");
            let copy = self.copies.iter().find(|(path, _)| path.strip_prefix(&within).is_some_and(is_it));
            let old = on_disk.iter().find(|file| is_it(file)).map(|file| format!("{within}{file}"));
            let path = match (copy, old) {
                (Some((_, copied)), _) if *copied == bytes => return Ok(()),
                (Some(_), _) => continue,
                (None, Some(old)) if fs::read(self.root.join(&old)).is_ok_and(|old| old == bytes) => old,
                (None, Some(_)) if self.existing == Existing::Keep => continue,
                (None, old) => {
                    // A newer version keeps the old one's name, letter for letter, since rules use it.
                    let stem = old.as_deref().and_then(split_name).map(|(stem, _)| stem.to_owned());
                    let path = format!("{}.{ending}", stem.unwrap_or(format!("{within}{name}")));
                    if !disk::is_inside(self.root, &path) {
                        return Err(refusal(
                            file,
                            &format!("{path} leads out of the project, through a link"),
                        ));
                    }
                    if name != wanted {
                        let warning =
                            format!("the name `{wanted}` is taken, so {} became {path}", file.display());
                        self.result.warnings.push(warning);
                    }
                    self.removed.extend(old.filter(|old| *old != path));
                    self.copies.insert(path.clone(), bytes);
                    path
                }
            };
            self.result.sounds.extend(split_name(&path[within.len()..]).map(|(name, _)| name.to_owned()));
            break;
        }
        Ok(())
    }
}
