//! Shows the moment of a timeline in the preview, through the runtime's own code, and finds its onion skins.

use tickloft_project::document::EntityId;
use tickloft_project::edits::timeline_stage::{Actor, Stage};
use tickloft_project::edits::{pose, staging};
use tickloft_shared::Color;
use tickloft_shared::ids::TimelineId;
use tickloft_sim::{Game, Silhouette};

use super::preview::Preview;
use crate::context::history::History;
use crate::context::playhead::Ghost;

/// All that a pose depends on, besides the pack.
#[derive(Clone, PartialEq)]
pub struct Pose {
    timeline: String,
    time: f32,
    revision: u64,
    ghosts: Vec<Ghost>,
    /// The placed entity that plays it.
    owner: Option<u32>,
}

impl Pose {
    pub fn wanted(history: &History, preview: &Preview, ghosts: &[Ghost]) -> Option<Self> {
        history.moment().map(|moment| Self {
            timeline: moment.timeline.clone(),
            time: moment.time,
            revision: history.revision(),
            ghosts: ghosts.to_vec(),
            owner: preview.place_of(staging::root(), 0),
        })
    }

    /// Poses a game, and gives what is animated as it looks at the ghosts' times, where that differs.
    pub fn show(&self, game: &mut Game) -> Vec<(Color, Silhouette)> {
        let Some(id) = game.pack().named::<TimelineId>(&self.timeline) else { return Vec::new() };
        let mut skins = Vec::new();
        for ghost in &self.ghosts {
            game.show_timeline(id, self.owner, ghost.time.max(0.0));
            skins.extend(game.animated_silhouettes().into_iter().map(|it| (ghost.tint, it)));
        }
        game.show_timeline(id, self.owner, self.time);
        let now = if skins.is_empty() { Vec::new() } else { game.animated_silhouettes() };
        let moved =
            now.iter().filter(|&it| skins.iter().filter(|(_, skin)| skin == it).count() < self.ghosts.len());
        // A sprite is drawn once more over its skins, which would hide it where it is slow.
        let on_top = Vec::from_iter(moved.filter_map(|it| {
            let sprite = it.sprite?;
            Some((sprite.1.with_alpha(u8::MAX), Silhouette { sprite: Some(sprite), triangles: Vec::new() }))
        }));
        skins.retain(|(_, skin)| !now.contains(skin));
        skins.extend(on_top);
        skins
    }
}

/// Puts the animated entities where the document's keys have them, which a bake may not have caught up with.
pub fn follow_keys(preview: &mut Preview, history: &History) -> Option<()> {
    let doc = history.doc();
    let timeline = doc.timelines.get(&history.moment()?.timeline)?;
    let stage = Stage::of(doc, timeline.made_for.as_ref()?)?;
    let Stage::Entities(scene) = &stage else { return None };
    let place = |id: EntityId| Some((0, id, pose::local(doc, scene.entity(id)?)));
    let actors = stage.actors(doc, &timeline.tracks()).into_iter().filter_map(|actor| match actor? {
        // A prefab's file has no place for its root.
        Actor::Entity(id) if id != staging::root() => place(id),
        _ => None,
    });
    preview.carry(actors);
    Some(())
}
