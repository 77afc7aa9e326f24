//! What an import is asked to do about files that are there, and what it reports.

/// What an import brought in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Imported {
    pub scenes: Vec<String>,
    /// The atlas that has the frames.
    pub atlas: String,
    pub frames: Vec<String>,
    /// Further frames, which are named parts of those.
    pub slices: Vec<String>,
    pub clips: Vec<String>,
    /// How many of the clips were made from all the frames of an Aseprite file that has no tags.
    pub untagged_clips: usize,
    pub rigs: Vec<String>,
    /// How many clips those have together.
    pub rig_clips: usize,
    pub sounds: Vec<String>,
    /// By their paths from the project's folder, which is how styles and `fonts` name them.
    pub fonts: Vec<String>,
    /// String tables, by their paths too.
    pub strings: Vec<String>,
    pub warnings: Vec<String>,
}

impl Imported {
    /// Such as "3 frames, 1 clip and 2 sounds".
    pub fn summary(&self) -> String {
        let lists = [
            ("scene", &self.scenes),
            ("rig", &self.rigs),
            ("frame", &self.frames),
            ("slice", &self.slices),
            ("clip", &self.clips),
            ("sound", &self.sounds),
            ("font", &self.fonts),
            ("string table", &self.strings),
        ];
        let told = lists.into_iter().filter_map(|(noun, names)| match names.as_slice() {
            [] => None,
            [only] => Some(format!("the {noun} {only:?}")),
            all => Some(format!("{} {noun}s", all.len())),
        });
        match told.collect::<Vec<_>>().as_slice() {
            [] => "no frames".into(),
            [only] => only.clone(),
            [others @ .., last] => format!("{} and {last}", others.join(", ")),
        }
    }
}

/// What an import does about another file of the same name in the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// The new one gets a number.
    Keep,
    /// The new one replaces it, as a newer version.
    Replace,
}
