//! Finds the separate pictures in a sheet that has no description.

use std::collections::HashSet;

use glam::UVec2;
use image::RgbaImage;
use tickloft_project::Project;
use tickloft_project::files::images::MAX_IMAGE_BYTES;

use crate::formats::Artwork;

/// One of a project's images, to be sliced. Of an animation it is the first frame.
pub struct SheetImage(std::sync::Arc<crate::formats::Image>);

/// The first pixel of a box, and the one past its last.
type Bounds = (UVec2, UVec2);

impl SheetImage {
    /// Reads the image at a path from the project's folder.
    pub fn load(project: &Project, written: &str) -> Result<Self, String> {
        let path = project.find_data(written).map_err(|(message, _)| message)?;
        let bytes = project.read_data_up_to(&path, MAX_IMAGE_BYTES).map_err(|error| error.to_string());
        let artwork = bytes.and_then(|bytes| Artwork::decode(&bytes));
        artwork
            .map(|artwork| Self(artwork.images[0].clone()))
            .map_err(|why| format!("cannot read `{path}`: {why}"))
    }

    pub fn size(&self) -> UVec2 {
        self.0.size()
    }

    /// With straight alpha.
    pub fn pixels(&self) -> &RgbaImage {
        &self.0.pixels
    }

    /// The corner and size of each picture that clear pixels surround, in reading order. Parts with at most
    /// `gap` pixels between their boxes are one picture.
    pub fn islands(&self, gap: u32) -> Vec<(UVec2, UVec2)> {
        let mut boxes = joined(self.touching(), gap);
        boxes.sort_by_key(|(min, _)| (min.y, min.x));
        // A row goes on for as long as pictures start above the middle of its lowest one.
        let (mut row, mut middle) = (0, 0);
        let mut keyed = Vec::new();
        for (min, max) in boxes {
            row += u32::from(min.y >= middle);
            middle = middle.max((min.y + max.y).div_ceil(2));
            keyed.push(((row, min.x), (min, max - min)));
        }
        keyed.sort_by_key(|(order, _)| *order);
        keyed.into_iter().map(|(_, island)| island).collect()
    }

    /// The bounding box of each 8-connected group of pixels that are not transparent.
    fn touching(&self) -> Vec<Bounds> {
        let size = self.size();
        let mut unvisited: Vec<_> = self.pixels().pixels().map(|pixel| pixel[3] > 0).collect();
        let (mut boxes, mut stack) = (Vec::new(), Vec::new());
        for start in 0..unvisited.len() {
            if !std::mem::take(&mut unvisited[start]) {
                continue;
            }
            let first = UVec2::new(start as u32 % size.x, start as u32 / size.x);
            let mut bounds = (first, first);
            stack.push(first);
            while let Some(at) = stack.pop() {
                bounds = (bounds.0.min(at), bounds.1.max(at + 1));
                for y in at.y.saturating_sub(1)..(at.y + 2).min(size.y) {
                    for x in at.x.saturating_sub(1)..(at.x + 2).min(size.x) {
                        if std::mem::take(&mut unvisited[(y * size.x + x) as usize]) {
                            stack.push(UVec2::new(x, y));
                        }
                    }
                }
            }
            boxes.push(bounds);
        }
        boxes
    }
}

/// Joins boxes that overlap or are near, until none are.
fn joined(mut boxes: Vec<Bounds>, gap: u32) -> Vec<Bounds> {
    let reach = gap + u32::from(gap > 0);
    loop {
        boxes.sort_by_key(|(min, _)| min.y);
        let mut swallowed = HashSet::new();
        for at in 0..boxes.len() {
            if swallowed.contains(&at) {
                continue;
            }
            for later in at + 1..boxes.len() {
                let (own, other) = (boxes[at], boxes[later]);
                if other.0.y >= own.1.y + reach {
                    break;
                }
                if other.0.x < own.1.x + reach && own.0.x < other.1.x + reach && swallowed.insert(later) {
                    boxes[at] = (own.0.min(other.0), own.1.max(other.1));
                }
            }
        }
        if swallowed.is_empty() {
            return boxes;
        }
        boxes =
            (0..).zip(boxes).filter(|(at, _)| !swallowed.contains(at)).map(|(_, bounds)| bounds).collect();
    }
}
