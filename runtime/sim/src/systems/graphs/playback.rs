//! Plays a graph's state on an entity's skeleton and on its flipbook.

use tickloft_shared::game::{BlendPoint, GraphState, Measure, Repeat};
use tickloft_shared::ids::ClipId;
use tickloft_shared::schema::units::FACTOR;

use super::Cursor;
use crate::core::math::{Angle, MinMax, closing};
use crate::scene::World;
use crate::systems::motion::{clips, measures};
use crate::systems::skeletons::{self, Cue};
use crate::systems::timelines;

/// Where the state's blend should be.
fn wanted_blend(world: &World, Cursor { at, .. }: Cursor, state: &GraphState) -> f32 {
    match state.by {
        _ if state.blend.is_empty() => 0.0,
        Measure::Heading => Angle::of(world.tables[at.pool].graph[at.row].heading).to_degrees(),
        by => measures::read(world, at, by).clamp(-1e9, 1e9) as f32,
    }
}

/// The points on either side of `place`, and how far it is from the one to the other.
fn between(state: &GraphState, place: f32) -> Option<(&BlendPoint, &BlendPoint, f32)> {
    let (first, last) = (state.blend.first()?, state.blend.last()?);
    let share = |from: f32, length: f32| (from / length.at_least(1e-6)).clamp(0.0, 1.0);
    let is_round = state.by == Measure::Heading;
    let place = if is_round { first.at + (place - first.at).rem_euclid(360.0) } else { place };
    Some(match state.blend.windows(2).find(|pair| place <= pair[1].at) {
        Some(pair) => (&pair[0], &pair[1], share(place - pair[0].at, pair[1].at - pair[0].at)),
        None if is_round => (last, first, share(place - last.at, first.at + 360.0 - last.at)),
        None => (&state.blend[state.blend.len().saturating_sub(2)], last, 1.0),
    })
}

/// What a state plays now, on each kind of player.
struct Chosen {
    cue: Option<Cue>,
    flipbook: Option<(ClipId, f32)>,
}

fn choose(world: &mut World, cursor: Cursor, state: &GraphState) -> Chosen {
    let haste = state.pace.map_or(1.0, |pace| measures::velocity(world, cursor.at).length() / pace);
    let speed = (state.speed * haste).at_most(FACTOR.max as f32);
    let (clip, blend, flipbook) = match between(state, cursor.progress(world).blend) {
        Some((from, to, share)) => {
            let blend = to.clip.filter(|_| to.clip != from.clip).map(|clip| (clip, share));
            (from.clip, blend, if share < 0.5 { from.flipbook } else { to.flipbook })
        }
        None => (state.clip, None, state.flipbook),
    };
    Chosen {
        cue: clip.map(|clip| Cue {
            blend,
            layer: state.layer,
            speed,
            restart: false,
            hands_back: false,
            ..Cue::new(clip)
        }),
        flipbook: flipbook.map(|clip| (clip, speed)),
    }
}

/// Starts the state's clips from their beginnings, in place of whatever is playing but a timeline's clip.
pub(super) fn start(world: &mut World, cursor: Cursor, state: &GraphState, fade: f32) {
    let at = cursor.at;
    cursor.progress(world).blend = wanted_blend(world, cursor, state);
    let Chosen { cue, flipbook } = choose(world, cursor, state);
    match cue {
        _ if timelines::holds_layer(world, at, state.layer) => None,
        Some(cue) => skeletons::play(world, at, Cue { fade, restart: true, ..cue }),
        None => skeletons::stop(world, at, state.layer, fade),
    };
    if state.layer.is_none() {
        world.tables[at.pool].graph[at.row].flipbook = flipbook;
        flipbook.into_iter().for_each(|(clip, _)| clips::switch(world, at, clip, false));
    }
}

/// Keeps the speed and the blend up to date. A clip that a rule or a script has started is left to end.
pub(super) fn keep_up(world: &mut World, cursor: Cursor, state: &GraphState) {
    let (at, dt) = (cursor.at, world.level.dt);
    let gap = wanted_blend(world, cursor, state) - cursor.progress(world).blend;
    let gap = if state.by == Measure::Heading { Angle::degrees(gap).to_degrees() } else { gap };
    let blend = &mut cursor.progress(world).blend;
    *blend += gap * if state.lag > 0.0 { closing(state.lag, dt) } else { 1.0 };
    if state.by == Measure::Heading {
        *blend = Angle::degrees(*blend).to_degrees();
    }
    let Chosen { cue, flipbook } = choose(world, cursor, state);
    if let Some(cue) = cue.filter(|_| !timelines::holds_layer(world, at, state.layer)) {
        let usual = world.fields(at, |prefab| &prefab.skeleton).and_then(|own| own.clip);
        match skeletons::playing(world, at, state.layer) {
            Some(now) if state.clips().any(|own| own == now.clip) => {
                _ = skeletons::continue_as(world, at, cue)
            }
            Some(now) if !now.ended && Some(now.clip) != usual => {}
            _ => _ = skeletons::play(world, at, cue),
        }
    }
    if state.layer.is_none() {
        world.tables[at.pool].graph[at.row].flipbook = flipbook;
        let own_speed = world.fields(at, |prefab| &prefab.animator).map_or(0.0, |own| own.speed);
        cursor.progress(world).played += flipbook.map_or(0.0, |(_, speed)| speed * own_speed * dt);
    }
}

/// Whether the state's clip has ended, or has gone round once. That holds at once for a state with none.
pub(super) fn has_played_through(world: &mut World, cursor: Cursor, state: &GraphState) -> bool {
    let (at, played) = (cursor.at, cursor.progress(world).played);
    if let Some(now) = skeletons::playing(world, at, state.layer).filter(|_| state.clips().next().is_some()) {
        return now.ended || now.cycles > 0;
    }
    let table = &world.tables[at.pool];
    let chosen = table.graph[at.row].flipbook.filter(|_| state.layer.is_none());
    let Some(((clip, _), playing)) = chosen.zip(table.animator.get(at.row)) else { return true };
    let clip = &world.level.pack.art.clips[clip.index()];
    let seconds: f32 = clip.frames.iter().map(|frame| frame.seconds).sum();
    let ends = [clip.frames[0].seconds, clip.frames[clip.frames.len() - 1].seconds];
    match clip.repeat {
        Repeat::Once => playing.ended,
        // A hair early, as the flipbook's own frames are.
        Repeat::Loop => played + 1e-4 >= seconds,
        Repeat::PingPong => played + 1e-4 >= 2.0 * seconds - ends[0] - ends[1],
    }
}
