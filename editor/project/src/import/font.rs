//! Copies a font into `assets/fonts/`, once it is known to parse.

use std::fs;
use std::path::Path;

use super::{Existing, Import, file_stem, numbered, refusal};
use crate::{Problem, disk};

/// The ending that a font's first bytes call for.
pub(super) fn ending_of(bytes: &[u8]) -> Option<&'static str> {
    match bytes.first_chunk()? {
        [0, 1, 0, 0] | b"true" => Some("ttf"),
        b"OTTO" => Some("otf"),
        b"ttcf" => Some("ttc"),
        _ => None,
    }
}

impl Import<'_> {
    pub(super) fn font(&mut self, file: &Path, bytes: Vec<u8>) -> Result<(), Problem> {
        ttf_parser::Face::parse(&bytes, 0)
            .map_err(|error| refusal(file, &format!("it is not a whole font ({error})")))?;
        let (stem, ending) = (file_stem(file, "font"), ending_of(&bytes).unwrap_or("ttf"));
        let free = |path: &String| match self.copies.get(path) {
            Some(copied) => *copied == bytes,
            None => {
                self.existing == Existing::Replace
                    || !fs::read(self.root.join(path)).is_ok_and(|old| old != bytes)
            }
        };
        let path = numbered(&stem)
            .map(|name| format!("assets/fonts/{name}.{ending}"))
            .find(free)
            .unwrap_or_default();
        if !disk::is_inside(self.root, &path) {
            return Err(refusal(file, &format!("{path} leads out of the project, through a link")));
        }
        self.copies.insert(path.clone(), bytes);
        self.result.fonts.push(path);
        Ok(())
    }
}
