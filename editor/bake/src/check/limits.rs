//! Checks that the game as a whole has no more of anything than a pack can hold.

use glam::Vec2;
use tickloft_project::document::Scene;
use tickloft_project::ron::Format;
use tickloft_shared::draw::MAX_CAMERAS;
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::{RIG_PARTS, builtin};

use super::Checker;
use crate::art::MAX_PIXELS;
use crate::findings::Place;
use crate::plan::Plan;

impl Checker<'_> {
    pub(super) fn limits(&mut self, plan: Option<&Plan>) {
        let frames = &self.library.frames;
        let slices = 9 * frames.values().filter(|picture| picture.borders.is_some()).count();
        let area = |size: Vec2| f64::from(size.x) * f64::from(size.y);
        let stored = frames
            .values()
            .map(|frame| area(frame.size.as_vec2()) + frame.borders.map_or(0.0, |_| area(frame.whole)));
        if stored.sum::<f64>() > MAX_PIXELS as f64 {
            let message = format!("the game's frames have more than {} megapixels", MAX_PIXELS >> 20);
            self.found.error(&Place::project(false), message, "shrink or remove some".to_owned());
        }
        let cameras =
            MAX_CAMERAS * usize::from(self.doc.screens.keys().any(|name| self.doc.cameras_of(name) > 0));
        for scene in plan.iter().flat_map(|plan| &plan.scenes).filter(|_| cameras > 0) {
            let screens = scene.references.iter().filter(|(kind, _)| *kind == RefKind::Screen);
            let count: usize = screens.map(|(_, name)| self.doc.cameras_of(name)).sum();
            if count > MAX_CAMERAS {
                let message =
                    format!("this scene's screens have {count} cameras, and can have {MAX_CAMERAS}");
                self.found.error(&Place::file(Scene::path(scene.name), false), message, None);
            }
        }
        let counts = [
            (RefKind::Frame, builtin::COUNT + frames.len() + slices + cameras),
            (RefKind::Screen, self.doc.screens.len()),
            (RefKind::Text, self.words.texts.len()),
            (RefKind::Clip, self.library.clips.len()),
            (RefKind::Prefab, plan.map_or(0, |plan| plan.kinds.len())),
            (RefKind::Scene, self.doc.scenes.len()),
            (RefKind::Script, self.doc.scripts.len()),
            (RefKind::Material, self.doc.material_names().len()),
            (RefKind::Effect, self.doc.effects.len()),
            (RefKind::Timeline, self.doc.timelines.len()),
            (RefKind::TileSet, self.doc.tile_sets.len()),
            (RefKind::Graph, self.doc.graphs.len()),
            (RefKind::Rig, self.doc.rigs.len()),
        ];
        let of_rigs = RIG_PARTS.map(|kind| (kind, self.doc.rig_parts(kind).len()));
        let message = |kind: RefKind, count| {
            format!("the game has {count} {}s, and can have {}", kind.noun(), kind.limit())
        };
        for (kind, count) in counts.into_iter().chain(of_rigs).filter(|(kind, count)| *count > kind.limit()) {
            self.found.error(&Place::project(false), message(kind, count), None);
        }
        for (kind, all) in [(RefKind::Tag, &self.tags), (RefKind::Signal, &self.signals)] {
            let first_over = all.values().nth(kind.limit());
            if let Some(place) = first_over.and_then(|uses| uses.given.as_ref().or(uses.sought.first())) {
                self.found.error(place, message(kind, all.len()), "use one in place of several".to_owned());
            }
        }
    }
}
