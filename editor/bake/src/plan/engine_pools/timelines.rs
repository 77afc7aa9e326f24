//! How many timelines a scene can play at once, and how far they zoom.

use tickloft_shared::bytecode::Native;
use tickloft_shared::game::{Action, Track};
use tickloft_shared::pack::{MAX_PLAYING_TRACKS, Timeline};

use super::Demand;

/// Room for the scene's own, beside one for each timeline that it has.
const SPARE: u64 = 16;
/// An entity can blend from one to another while a third lies over both.
const MOST_EACH: u64 = 3;

impl Demand<'_> {
    pub(super) fn timelines(&self) -> impl Iterator<Item = &Timeline> {
        self.scene.timelines.iter().map(|id| &self.content.art.timelines[id.index()])
    }

    pub(super) fn timelines_at_once(&self) -> u64 {
        let Some(tracks) = self.timelines().map(|it| it.content.tracks.len() as u64).max() else { return 0 };
        let starts: fn(&Action) -> bool = |action| {
            use Action::*;
            matches!(
                action,
                PlayTimeline { .. } | BlendTimeline { .. } | SeekTimeline { .. } | ReverseTimeline { .. }
            )
        };
        let natives =
            [Native::PlayTimeline, Native::BlendTimeline, Native::SeekTimeline, Native::ReverseTimeline];
        // Any entity may be given one, and one that plays its own may have several.
        let given = if self.timelines().all(|it| it.is_of_scene) { 0 } else { 1 };
        let of_actors = self
            .actors
            .iter()
            .map(|actor| actor.count * given * (2 * actor.sites(starts, &natives)).clamp(1, MOST_EACH));
        (SPARE + self.scene.timelines.len() as u64 + of_actors.sum::<u64>())
            .min(MAX_PLAYING_TRACKS / tracks.max(1))
    }

    pub(super) fn keyed_zooms(&self) -> impl Iterator<Item = f32> {
        let keys = self.timelines().flat_map(|it| &it.content.tracks).flat_map(|track| match track {
            Track::Zoom { keys } => &keys[..],
            _ => &[],
        });
        keys.map(|key| key.value)
    }
}
