//! Flipbook clips: their time, their signals, and which one an entity's movement calls for.

use glam::Vec2;
use tickloft_shared::game::{Animator, Repeat};
use tickloft_shared::ids::ClipId;

use crate::core::entity::{Entity, EntityRow};
use crate::core::math::MinMax;
use crate::scene::entities::{AnimatorState, Table};
use crate::scene::{EventKind, World};

/// Slower than this, in pixels a second, counts as standing.
pub(crate) const STILL: f32 = 5.0;
/// However fast it plays, a clip turns no more frames in one step.
const MOST_TURNS: u32 = 64;

pub(crate) fn switch(world: &mut World, at: EntityRow, clip: ClipId, forced: bool) {
    let table = &mut world.tables[at.pool];
    let fading = table.sprite.get(at.row).map(|sprite| (sprite.frame(), world.state.now.time));
    if let Some(playing) = table.animator.get_mut(at.row) {
        *playing = AnimatorState { clip, forced, fading, ..AnimatorState::default() };
        if let Some(sprite) = table.sprite.get_mut(at.row) {
            sprite.show(world.level.pack.art.clips[clip.index()].frames[0].frame);
        }
    }
}

pub(crate) fn force(world: &mut World, at: EntityRow, clip: ClipId) {
    switch(world, at, clip, true);
}

/// An entity's own velocity, without that of a platform that carries it.
pub(crate) fn pace(table: &Table, row: usize, rate: f32) -> Vec2 {
    let own = table
        .velocity
        .get(row)
        .copied()
        .filter(|&velocity| velocity != Vec2::ZERO || table.prefab.platformer.exists());
    own.unwrap_or(table.moved(row) * rate)
}

fn called_for(animator: &Animator, table: &Table, row: usize, pace: Vec2) -> ClipId {
    let airborne = table.prefab.platformer.exists() && !table.grounding[row].on_floor;
    let in_air = if pace.y < 0.0 {
        animator.rising.or(animator.falling)
    } else {
        animator.falling.or(animator.rising)
    };
    let moving = animator.moving.filter(|_| pace.length_squared() > STILL * STILL);
    in_air.filter(|_| airborne).or(moving).unwrap_or(animator.clip)
}

pub(crate) fn advance(world: &mut World) {
    let level = world.level;
    world.each(
        |prefab| &prefab.animator,
        |world, at, animator| {
            let table = &mut world.tables[at.pool];
            let pace = pace(table, at.row, level.rate);
            if animator.mirror && pace.x.abs() > STILL {
                table.mirror(at.row, pace.x);
            }
            let of_graph = table.graph.get(at.row).and_then(|graph| graph.flipbook);
            let of_graph = of_graph.filter(|_| table.is_enabled(&table.prefab.animation_graph, at.row));
            let (wanted, speed) =
                of_graph.unwrap_or_else(|| (called_for(animator, table, at.row, pace), 1.0));
            let playing = table.animator[at.row];
            if if playing.forced { playing.ended } else { playing.clip != wanted } {
                switch(world, at, wanted, false);
            }
            let speed = if playing.forced && !playing.ended { 1.0 } else { speed };
            turn_frames(world, at, animator.speed * speed * level.dt);
        },
    );
}

fn turn_frames(world: &mut World, at: EntityRow, seconds: f32) {
    let mut playing = world.tables[at.pool].animator[at.row];
    let clip = &world.level.pack.art.clips[playing.clip.index()];
    let count = clip.frames.len() as u32;
    let cycle = if clip.repeat == Repeat::PingPong { (2 * count - 2).max(1) } else { count };
    let frame = |index: u32| &clip.frames[if index < count { index } else { cycle - index } as usize];
    let begin = |world: &mut World, index: u32| {
        if let Some(sprite) = world.tables[at.pool].sprite.get_mut(at.row) {
            sprite.show(frame(index).frame);
        }
        if let Some(signal) = frame(index).signal {
            world.notify(at, EventKind::Signal(signal), Entity::NONE, 0.0);
        }
    };
    if playing.ended {
        return;
    }
    if playing.shown.is_none() {
        begin(world, 0);
    }
    let mut shown = playing.shown.unwrap_or(0.0) + seconds;
    for _ in 0..MOST_TURNS {
        // A hair early, so that six steps of 1/60 s do end a frame of 0.1 s.
        if shown + 1e-5 < frame(playing.index).seconds {
            break;
        }
        if clip.repeat == Repeat::Once && playing.index + 1 == count {
            playing.ended = true;
            world.notify(at, EventKind::ClipEnd, Entity::NONE, 0.0);
            break;
        }
        shown -= frame(playing.index).seconds;
        playing.index = (playing.index + 1) % cycle;
        begin(world, playing.index);
    }
    playing.shown = Some(shown.at_most(frame(playing.index).seconds));
    world.tables[at.pool].animator[at.row] = playing;
}
