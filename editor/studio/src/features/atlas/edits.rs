//! The changes that the atlas panel makes to an atlas.

use std::collections::HashSet;

use tickloft_project::document::{Atlas, Clip, FrameSettings};
use tickloft_shared::pack::Origin;

use crate::context::Context;
use crate::context::baking::pictures::Pictures;

/// The atlas that defines a frame or a clip. Tiles and built-in frames have none.
pub fn atlas_of(origin: &Origin) -> Option<&str> {
    origin.file.strip_prefix("atlases/")?.strip_suffix(".ron")
}

pub fn edit_atlas(cx: &mut Context, label: &str, atlas: &str, change: impl FnOnce(&mut Atlas)) {
    cx.edit(label, cx.gesture(), |doc, _| {
        if let Some(atlas) = doc.atlases.get_mut(atlas) {
            change(atlas.edit());
        }
    });
}

/// Changes what is set for each of the frames, in whichever atlas it is.
pub fn edit_frames(
    cx: &mut Context,
    label: &str,
    pictures: &Pictures,
    names: &[String],
    change: impl Fn(&mut FrameSettings),
) {
    cx.edit(label, cx.gesture(), |doc, _| {
        for name in names {
            let atlas =
                pictures.frames.get(name).and_then(|id| atlas_of(&pictures.baked.debug.frames[id.index()]));
            let Some(atlas) = atlas.and_then(|atlas| doc.atlases.get_mut(atlas)) else { continue };
            let all = &mut atlas.edit().frames;
            let at = all.iter().position(|settings| settings.name.0 == *name).unwrap_or_else(|| {
                all.push(FrameSettings { name: name.as_str().into(), ..FrameSettings::default() });
                all.len() - 1
            });
            change(&mut all[at]);
            if all[at].pivot.is_none() && all[at].borders.is_none() {
                all.remove(at);
            }
        }
    });
}

/// The frames of `atlas` that come from an image, or from the images in a folder.
pub fn frames_from<'a>(pictures: &'a Pictures, atlas: &str, path: &str) -> Vec<&'a str> {
    let folder = format!("{}/", path.trim_end_matches('/'));
    let is_own = |name: &String| {
        pictures
            .frames
            .get(name)
            .is_some_and(|id| atlas_of(&pictures.baked.debug.frames[id.index()]) == Some(atlas))
    };
    let sources = pictures.baked.frame_sources.iter();
    let found =
        sources.filter(|(name, source)| (***source == *path || source.starts_with(&folder)) && is_own(name));
    found.map(|(name, _)| name.as_str()).collect()
}

/// Takes out of an atlas what it sets for frames that are going, and for the clips that go with them.
pub fn forget_frames(atlas: &mut Atlas, pictures: &Pictures, gone: &[&str]) {
    let (gone, baked): (HashSet<_>, _) = (gone.iter().copied().collect(), &pictures.baked);
    atlas.frames.retain(|settings| !gone.contains(&*settings.name.0));
    atlas.clips.retain_mut(|clip| {
        for at in (0..clip.frames.len()).rev() {
            if gone.contains(&*clip.frames[at].0) {
                remove_step(clip, at);
            }
        }
        !clip.frames.is_empty()
    });
    for (origin, clip) in baked.debug.clips.iter().zip(&baked.pack.art.clips) {
        if clip.frames.iter().all(|step| gone.contains(&*baked.debug.frames[step.frame.index()].name)) {
            atlas.clip_settings.retain(|settings| settings.name.0 != origin.name);
        }
    }
}

/// Reorders the clip's frames to the old indices in `order`, each with its time and its signal. An index that is given
/// twice keeps its signal the first time.
pub fn rearrange(clip: &mut Clip, order: &[usize]) {
    clip.frames = order.iter().map(|&at| clip.frames[at].clone()).collect();
    if !clip.durations.is_empty() {
        clip.durations =
            order.iter().map(|&at| clip.durations.get(at).copied().unwrap_or(clip.seconds)).collect();
    }
    clip.signals.retain_mut(|signal| {
        let now = order.iter().position(|&at| at == signal.at as usize);
        now.inspect(|&now| signal.at = now as u32).is_some()
    });
    clip.signals.sort_by_key(|signal| signal.at);
}

pub fn remove_step(clip: &mut Clip, at: usize) {
    rearrange(clip, &Vec::from_iter((0..clip.frames.len()).filter(|&other| other != at)));
}

/// Inserts a frame after the one at `at`, with the same duration.
pub fn insert_step(clip: &mut Clip, at: usize, frame: &str) {
    rearrange(clip, &Vec::from_iter((0..=at).chain(at..clip.frames.len())));
    clip.frames[at + 1] = frame.into();
}
