//! Copies a font into `assets/fonts/`, once it is known to parse.

use std::path::Path;

use tickloft_project::Problem;

use crate::staging::naming::file_stem;
use crate::staging::{Import, refusal};

/// The file extension for a font's magic number.
pub(super) fn ending_of(bytes: &[u8]) -> Option<&'static str> {
    match bytes.first_chunk()? {
        [0, 1, 0, 0] | b"true" => Some("ttf"),
        b"OTTO" => Some("otf"),
        b"ttcf" => Some("ttc"),
        _ => None,
    }
}

impl Import<'_> {
    pub(super) fn font(&mut self, file: &Path) -> Result<(), Problem> {
        let bytes = self.read(file)?;
        let face = ttf_parser::Face::parse(&bytes, 0)
            .map_err(|error| refusal(file, &format!("it is not a whole font ({error})")))?;
        let tables = face.tables();
        if tables.glyf.is_none() && tables.cff.is_none() {
            return Err(refusal(file, "the font has no TrueType or CFF outlines"));
        }
        if let Some(fonts @ 2..) = ttf_parser::fonts_in_collection(&bytes) {
            self.warn(format!("{} holds {fonts} fonts, and only the first is used", file.display()));
        }
        let wanted = format!("assets/fonts/{}", file_stem(file, "font"));
        let path = self.copy(file, &bytes, (&wanted, ending_of(&bytes).unwrap_or("ttf")), |_, _| true);
        self.result.fonts.push(path);
        Ok(())
    }
}
