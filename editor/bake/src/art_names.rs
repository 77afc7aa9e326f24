//! The names that a project has only from its art, for an editor to offer and to follow.

use std::collections::BTreeMap;

use tickloft_project::Asset;
use tickloft_shared::ids::RefKind;

use crate::art::{BUILTIN_NAMES, Library};

/// Each frame and clip, with the path of the file that defines it. A built-in frame has none.
#[derive(Clone, Debug, Default)]
pub struct ArtNames(pub BTreeMap<Asset, Option<String>>);

impl ArtNames {
    pub(crate) fn of(library: &Library) -> Self {
        let frame = |name: &str| Asset::new(RefKind::Frame, name);
        let built_in = BUILTIN_NAMES.iter().map(|(name, _)| (frame(name), None));
        let frames = library.frames.iter().map(|(name, it)| (frame(name), Some(it.file.to_string())));
        let clips =
            library.clips.iter().map(|(name, it)| (Asset::new(RefKind::Clip, name), Some(it.0.clone())));
        // A name with `#` in it is one that the bake made up.
        Self(built_in.chain(frames).chain(clips).filter(|(asset, _)| !asset.name.contains('#')).collect())
    }
}
