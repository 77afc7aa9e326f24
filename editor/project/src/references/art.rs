//! Deletes the frames and clips that an atlas names one by one. Their image files stay.

use std::path::Path;

use crate::document::{Atlas, Document, Sheet};
use crate::files::images::is_image_name;

/// Whether an entry of an atlas's `images` gives this frame and nothing else. An Aseprite file also names slices and
/// clips.
pub(super) fn is_whole_image(image: &str, frame: &str) -> bool {
    let is_aseprite = [".ase", ".aseprite"].iter().any(|end| image.to_lowercase().ends_with(end));
    is_image_name(image) && !is_aseprite && Path::new(image).file_stem().is_some_and(|stem| stem == frame)
}

pub(super) fn delete_frame(doc: &mut Document, name: &str) {
    for file in doc.atlases.values_mut() {
        let mut atlas = Atlas::clone(file);
        atlas.images.retain(|image| !is_whole_image(image, name));
        atlas.sheets.retain_mut(|sheet| keeps_any(sheet, name));
        if atlas != **file {
            atlas.frames.retain(|settings| settings.name.0 != name);
            *file.edit() = atlas;
        }
    }
}

/// Takes a frame out of a sheet. False if it was the sheet's last.
fn keeps_any(sheet: &mut Sheet, name: &str) -> bool {
    let (own, regions) = (name.strip_prefix(sheet.prefix.as_str()), sheet.regions.len());
    sheet.regions.retain(|region| Some(region.name.as_str()) != own);
    let had =
        sheet.frame.take_if(|frame| Some(frame.as_str()) == own).is_some() || sheet.regions.len() < regions;
    !had || !sheet.regions.is_empty() || sheet.frame.is_some() || sheet.grid.is_some() || sheet.data.is_some()
}

pub(super) fn delete_clip(doc: &mut Document, name: &str) {
    for file in doc.atlases.values_mut().filter(|atlas| atlas.clips.iter().any(|clip| clip.name == name)) {
        let atlas = file.edit();
        atlas.clips.retain(|clip| clip.name != name);
        atlas.clip_settings.retain(|settings| settings.name.0 != name);
    }
}
