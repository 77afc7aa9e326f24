//! Timelines: moves each playback's time on, writes its tracks and does the cues that it passes.

mod channels;
mod control;
mod pose;
mod rig_clips;

pub(crate) use control::{is_playing, playback, run, screen_closed, screen_opened, seek};
pub(crate) use pose::{holds_layer, put_back, show_clips};
use tickloft_shared::game::{Action, Repeat, Who};
use tickloft_shared::replay::TickInput;

use crate::core::entity::{Entity, EntityRow};
use crate::scene::level::{Channel, Cue, LoadedTimeline};
use crate::scene::state::Playback;
use crate::scene::{Event, EventKind, World};
use crate::systems::motion::attach;

/// However fast it runs, a timeline turns at its ends no more often in one step.
const MOST_LAPS: usize = 8;

/// Does an action for an entity, or with none for the scene. Rules do that, and they build on this module.
pub(crate) type Act = fn(&mut World, &Action, Option<EntityRow>);

fn is_running(world: &World, playback: &Playback) -> bool {
    let runs_now = |timeline: &LoadedTimeline| timeline.runs_while_paused || !world.state.stopped();
    !playback.is_over && world.level.timelines.get(playback.timeline).is_some_and(runs_now)
}

/// Has the input skip the timelines that it may, and takes out of it what they keep from the game.
pub(crate) fn filter_input(world: &mut World, input: &mut TickInput) {
    let (held, swallowed) = (input.held, world.state.timelines.swallowed);
    let pressed = held & !world.state.run.input.held & !swallowed;
    world.state.timelines.swallowed &= held;
    for index in 0..world.state.timelines.all.len() {
        let playback = world.state.timelines.all[index];
        let running = world.level.timelines.get(playback.timeline).filter(|_| is_running(world, &playback));
        let Some(skip) = running.map(|timeline| timeline.skip) else { continue };
        world.state.timelines.all[index].skips |= pressed & skip != 0;
        world.state.timelines.swallowed |= held & skip;
        if control::content(world, playback.timeline).blocks_input {
            (input.held, input.axes) = Default::default();
        }
    }
    input.held &= !world.state.timelines.swallowed;
}

pub(crate) fn advance(world: &mut World, act: Act) {
    world.state.timelines.holds_camera = false;
    if world.state.timelines.all.is_empty() {
        return;
    }
    // Those that cues start wait for the next step.
    for index in 0..world.state.timelines.all.len() {
        let playback = world.state.timelines.all[index];
        if playback.is_over {
            continue;
        }
        if playback.owner != Entity::NONE && world.find(playback.owner).is_none() {
            control::end(world, index);
        } else if is_running(world, &playback) || playback.skips {
            step(world, index, act);
        }
    }
    world.state.timelines.remove_those_over();
    let places_camera = |playback: &Playback| {
        playback.weight > 0.0
            && pose::lanes(world, playback).iter().any(|lane| lane.channel == Channel::Camera)
    };
    world.state.timelines.holds_camera = world.state.timelines.all.iter().any(places_camera);
    if world.state.stopped() {
        attach::follow_parents(world);
    }
}

/// A stretch of a timeline that one step covers.
#[derive(Clone, Copy)]
struct Stretch {
    from: f32,
    to: f32,
    /// The cues at exactly `from` are part of it.
    is_closed: bool,
}

fn step(world: &mut World, index: usize, act: Act) {
    let mut playback = world.state.timelines.all[index];
    let (content, before) = (control::content(world, playback.timeline), playback.time as f32);
    let repeat = match content.repeat {
        _ if playback.skips => Repeat::Once,
        Repeat::Once if playback.loops => Repeat::Loop,
        own => own,
    };
    let (length, mut stretches) = (f64::from(content.seconds), [None; MOST_LAPS]);
    let mut left =
        if playback.skips { length } else { f64::from(playback.speed.abs()) / f64::from(world.level.rate) };
    let (mut has_ended, mut has_jumped) = (false, playback.skips);
    for stretch in stretches.iter_mut().take(if left > 0.0 { MOST_LAPS } else { 0 }) {
        let (from, end) = (playback.time, if playback.speed < 0.0 { 0.0 } else { length });
        // A hair early, so that thirty steps of 1/60 s do end half a second.
        let reaches_end = left + 1e-6 >= (end - from).abs();
        playback.time = if reaches_end { end } else { from + left.copysign(end - from) };
        let is_closed = std::mem::take(&mut playback.is_fresh);
        *stretch = Some(Stretch { from: from as f32, to: playback.time as f32, is_closed });
        left -= (playback.time - from).abs();
        match repeat {
            _ if !reaches_end => break,
            Repeat::Once => has_ended = true,
            Repeat::PingPong => playback.speed = -playback.speed,
            Repeat::Loop => {
                (playback.time, playback.is_fresh, has_jumped) = (length - end, true, true);
                go_round(world, &playback, [end as f32, (length - end) as f32]);
            }
        }
        if has_ended || left < 1e-6 {
            break;
        }
    }
    let ((wanted, steps), had_weight) = (playback.fade, playback.weight > 0.0);
    if steps > 0 {
        let steps = if playback.skips { 1 } else { steps };
        playback.weight = wanted + (playback.weight - wanted) * (steps - 1) as f32 / steps as f32;
        playback.fade.1 = steps - 1;
    }
    playback.steps_left = playback.steps_left.map(|steps| steps.saturating_sub(1));
    world.state.timelines.all[index] = playback;

    match had_weight || playback.weight > 0.0 {
        true => pose::apply(world, index, (!has_jumped).then_some(before)),
        false => pose::stand_aside(world, index),
    }
    if has_ended || playback.steps_left == Some(0) {
        control::end(world, index);
    }
    for stretch in stretches.into_iter().flatten() {
        do_cues(world, &playback, stretch, act);
    }
    match world.find(playback.owner) {
        _ if !has_ended => {}
        Some(owner) => world.notify(owner, EventKind::TimelineEnd(playback.timeline), Entity::NONE, 0.0),
        None => _ = world.state.events.push(Event::to_scene(EventKind::TimelineEnd(playback.timeline))),
    }
}

/// As a loop starts again, each relative track goes on from where it ended, so that a turn of 360° spins for ever.
fn go_round(world: &mut World, playback: &Playback, [end, start]: [f32; 2]) {
    for (place, lane) in playback.places().zip(pose::lanes(world, playback)) {
        if lane.channel.is_relative()
            && let Some((end, start)) = pose::sample(lane, end).zip(pose::sample(lane, start))
        {
            let added = &mut world.state.timelines.bindings[place].added;
            *added = channels::less_lap(lane.channel, *added, [start, end], playback.weight);
        }
    }
}

fn do_cues(world: &mut World, playback: &Playback, Stretch { from, to, is_closed }: Stretch, act: Act) {
    let Some(timeline) = world.level.timelines.get(playback.timeline) else { return };
    let (low, high) = if from < to { (from, to) } else { (to, from) };
    let cues = &timeline.cues[timeline.cues.partition_point(|cue| cue.at < low)..];
    let cues = &cues[..cues.partition_point(|cue| cue.at <= high)];
    for nth in 0..cues.len() {
        let Cue { at, lane, ref action } = cues[if from <= to { nth } else { cues.len() - 1 - nth }];
        let binding = world.state.timelines.bindings[playback.places().start + lane];
        let is_due = (is_closed || at != from) && !(playback.skips && is_fleeting(action));
        match (pose::target(world, &binding).filter(|_| is_due), action) {
            (None, _) => {}
            (Some(None), &Action::Signal { signal, to: Some(Who::Me) }) => {
                act(world, &Action::Signal { signal, to: None }, None)
            }
            (Some(entity), _) => act(world, action, entity),
        }
    }
}

/// Whether an action is only seen or heard for a moment, so that skipping leaves it out.
fn is_fleeting(action: &Action) -> bool {
    matches!(
        action,
        Action::Sound { repeat: false, .. }
            | Action::Burst { .. }
            | Action::Text { .. }
            | Action::Shake { .. }
            | Action::Flash { .. }
            | Action::ShockWave { .. }
            | Action::Haptic
    )
}
