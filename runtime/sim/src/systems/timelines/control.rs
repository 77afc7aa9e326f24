//! Starts, blends, seeks and stops timelines, for rules and scripts.

use tickloft_shared::bytecode::Word;
use tickloft_shared::game::{self, Action, Repeat};
use tickloft_shared::ids::{ScreenId, TimelineId};

use super::{channels, pose};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::MinMax;
use crate::scene::World;
use crate::scene::level::Channel;
use crate::scene::state::{Playback, Span};

pub(super) fn content<'w>(world: &World<'w>, timeline: TimelineId) -> &'w game::Timeline {
    &world.level.pack.art.timelines[timeline.index()].content
}

fn owner_of(world: &World, timeline: TimelineId, who: Option<EntityRow>) -> Option<EntityRow> {
    who.filter(|_| !world.level.pack.art.timelines[timeline.index()].is_of_scene)
}

fn find(world: &World, timeline: TimelineId, who: Option<EntityRow>) -> Option<usize> {
    let owner = owner_of(world, timeline, who).map_or(Entity::NONE, |at| world.entity(at));
    world.state.timelines.find(timeline, owner)
}

/// The playback of a timeline for an entity, or with none for the scene.
pub(crate) fn playback(world: &World, timeline: TimelineId, who: Option<EntityRow>) -> Option<Playback> {
    find(world, timeline, who).map(|index| world.state.timelines.all[index])
}

pub(crate) fn is_playing(world: &World, timeline: TimelineId, who: Option<EntityRow>) -> bool {
    playback(world, timeline, who).is_some_and(|playback| playback.speed != 0.0)
}

/// A playback at the end that it starts from, with no bindings yet.
fn fresh(world: &World, timeline: TimelineId, owner: Entity, speed: f32) -> Playback {
    Playback {
        timeline,
        owner,
        time: if speed < 0.0 { content(world, timeline).seconds.into() } else { 0.0 },
        speed,
        loops: false,
        is_fresh: true,
        weight: 1.0,
        fade: (1.0, 0),
        steps_left: None,
        skips: false,
        is_over: false,
        bindings: Span { first: 0, count: 0 },
    }
}

/// Adds a playback over all others. `None` if the budget is full, or nothing in this scene names the timeline.
fn start(world: &mut World, timeline: TimelineId, who: Option<EntityRow>, speed: f32) -> Option<usize> {
    let (lanes, owner) = (&world.level.timelines.get(timeline)?.lanes, owner_of(world, timeline, who));
    let bindings = Span { first: world.state.timelines.bindings.len() as u32, count: lanes.len() as u32 };
    let playback = Playback {
        bindings,
        ..fresh(world, timeline, owner.map_or(Entity::NONE, |at| world.entity(at)), speed)
    };
    if !world.state.timelines.all.push(playback) {
        return None;
    }
    for lane in lanes {
        let mut binding = pose::bind(world, lane, owner);
        // Backwards, a relative track takes back what it added on its way forwards.
        if speed < 0.0 && lane.channel.is_relative() {
            binding.added = pose::sample(lane, playback.time as f32).unwrap_or_default();
            binding.rest = binding.added;
        }
        world.state.timelines.bindings.push(binding);
    }
    Some(world.state.timelines.all.len() - 1)
}

fn fade_to(playback: &mut Playback, weight: f32, steps: u32) {
    playback.fade = (weight, steps);
    if steps == 0 {
        playback.weight = weight;
    }
}

pub(super) fn end(world: &mut World, index: usize) {
    if content(world, world.state.timelines.all[index].timeline).restore {
        pose::put_back(world, index);
    }
    pose::let_skeletons_go(world, index, false);
    world.state.timelines.all[index].is_over = true;
}

/// A new playback that runs backwards starts as if it had added its last keys. Where it takes over, it has what the
/// others have added in place of that.
fn forget_assumed_offsets(world: &mut World, index: usize) {
    let own = world.state.timelines.all[index];
    for (place, lane) in own.places().zip(pose::lanes(world, &own)) {
        let entity = world.state.timelines.bindings[place].entity;
        let mut others = world.state.timelines.all[..index].iter().filter(|it| it.owner == own.owner);
        if lane.channel.is_relative()
            && others.any(|it| pose::rival(world, it, lane.channel, entity).is_some())
        {
            world.state.timelines.bindings[place].added = Word::default();
        }
    }
}

/// Has the owner's other playbacks that animate any of the same things stop after so many steps.
fn take_over(world: &mut World, index: usize, steps: u32) {
    let own = world.state.timelines.all[index];
    // The lowest comes last, since its `rest` is what was there before any of them.
    for earlier in (0..world.state.timelines.all.len()).rev().filter(|&earlier| earlier != index) {
        let other = world.state.timelines.all[earlier];
        if other.is_over || other.owner != own.owner {
            continue;
        }
        let mut is_rival = other.timeline == own.timeline;
        for (place, lane) in own.places().zip(pose::lanes(world, &own)) {
            let entity = world.state.timelines.bindings[place].entity;
            let Some(theirs) = pose::rival(world, &other, lane.channel, entity) else { continue };
            is_rival = true;
            let bindings = &mut world.state.timelines.bindings;
            if lane.channel.is_relative() {
                // Both count from the same place, so that a hop that is cut short does not leave its entity in the air.
                let added = channels::sum(lane.channel, bindings[place].added, bindings[theirs].added);
                (bindings[place].added, bindings[place].rest) = (added, added);
                bindings[theirs].is_bound = false;
            } else if steps == 0 || matches!(lane.channel, Channel::Rig(_)) {
                if earlier < index {
                    bindings[place].rest = bindings[theirs].rest;
                }
                // A skeleton's clip that the other has started is now this one's to hand back.
                if bindings[theirs].added.as_flag() {
                    bindings[place].added = bindings[theirs].added;
                }
                bindings[theirs].is_bound = false;
            }
        }
        match steps {
            _ if !is_rival => {}
            0 => end(world, earlier),
            _ => {
                world.state.timelines.all[earlier].steps_left =
                    Some(steps.min(other.steps_left.unwrap_or(steps)))
            }
        }
    }
}

fn play(world: &mut World, timeline: TimelineId, who: Option<EntityRow>, speed: f32, fade: f32, loops: bool) {
    let steps = world.level.ticks(fade);
    // One that starts again at once keeps its place, so that doing so in every step takes no more of the budget.
    // One that is on its way out may have had tracks taken from it.
    let again = find(world, timeline, who)
        .filter(|&index| steps == 0 && world.state.timelines.all[index].steps_left.is_none());
    let Some(index) = again.or_else(|| start(world, timeline, who, speed)) else { return };
    let Playback { owner, bindings, .. } = world.state.timelines.all[index];
    let mut playback = Playback { bindings, loops, weight: 0.0, ..fresh(world, timeline, owner, speed) };
    fade_to(&mut playback, 1.0, steps);
    world.state.timelines.all[index] = playback;
    if again.is_none() {
        forget_assumed_offsets(world, index);
    }
    take_over(world, index, steps);
    pose::apply(world, index, None);
}

/// Holds a timeline at a time, and starts it if it is not playing.
pub(crate) fn seek(world: &mut World, timeline: TimelineId, who: Option<EntityRow>, to: f32) {
    if let Some(index) = find(world, timeline, who).or_else(|| start(world, timeline, who, 0.0)) {
        let time = to.at_most(content(world, timeline).seconds).into();
        let playback = &mut world.state.timelines.all[index];
        (playback.time, playback.is_fresh) = (time, true);
        pose::apply(world, index, None);
    }
}

/// Calls `work` for the playback of one timeline, or with none for all that are `who`'s.
fn each(
    world: &mut World,
    timeline: Option<TimelineId>,
    who: Option<EntityRow>,
    mut work: impl FnMut(&mut World, usize),
) {
    let owner = timeline.map_or(who, |timeline| owner_of(world, timeline, who));
    let owner = owner.map_or(Entity::NONE, |at| world.entity(at));
    for index in (0..world.state.timelines.all.len()).rev() {
        let playback = world.state.timelines.all[index];
        if !playback.is_over && playback.owner == owner && timeline.is_none_or(|id| id == playback.timeline) {
            work(world, index);
        }
    }
}

/// Does one of the actions for timelines to an entity, or with none to the scene.
pub(crate) fn run(world: &mut World, action: &Action, who: Option<EntityRow>) {
    let level = world.level;
    match *action {
        Action::PlayTimeline { timeline, speed, fade, repeat, .. } => {
            play(world, timeline, who, speed, fade, repeat)
        }
        Action::BlendTimeline { timeline, weight, seconds, .. } => {
            let playing = find(world, timeline, who);
            let Some(index) = playing.or_else(|| start(world, timeline, who, 1.0)) else { return };
            let playback = &mut world.state.timelines.all[index];
            (playback.weight, playback.steps_left) = (playing.map_or(0.0, |_| playback.weight), None);
            // Asking for the same weight in every step must not put off getting there.
            if playing.is_none() || playback.fade.0 != weight || seconds == 0.0 {
                fade_to(playback, weight, level.ticks(seconds));
            }
        }
        Action::StopTimeline { timeline, fade, .. } => each(world, timeline, who, |world, index| {
            let playback = &mut world.state.timelines.all[index];
            match level.ticks(fade).min(playback.steps_left.unwrap_or(u32::MAX)) {
                0 => end(world, index),
                steps => {
                    playback.steps_left = Some(steps);
                    fade_to(playback, 0.0, steps);
                }
            }
        }),
        Action::SeekTimeline { timeline, to, .. } => seek(world, timeline, who, to),
        Action::TimelineSpeed { timeline, to, .. } => {
            each(world, Some(timeline), who, |world, index| world.state.timelines.all[index].speed = to)
        }
        Action::ReverseTimeline { timeline, .. } => match find(world, timeline, who) {
            Some(index) => {
                let speed = &mut world.state.timelines.all[index].speed;
                *speed = if *speed == 0.0 { -1.0 } else { -*speed };
            }
            None => play(world, timeline, who, -1.0, 0.0, false),
        },
        // It is done in the next step, since its cues could play and skip it again without end.
        Action::SkipTimeline { timeline, .. } => {
            each(world, timeline, who, |world, index| world.state.timelines.all[index].skips = true)
        }
        _ => {}
    }
}

/// Plays the timeline of a screen that has just opened.
pub(crate) fn screen_opened(world: &mut World, screen: ScreenId) {
    if let Some(timeline) = world.level.pack.art.ui.screens[screen.index()].settings.timeline {
        play(world, timeline, None, 1.0, 0.0, false);
    }
}

/// Has the timeline of a screen that has just been closed end as the screen goes, unless it would end by itself.
pub(crate) fn screen_closed(world: &mut World, screen: ScreenId) {
    let level = world.level;
    let settings = &level.pack.art.ui.screens[screen.index()].settings;
    let Some(timeline) = settings.timeline else { return };
    let mut open = world.state.menus.stack.iter().filter(|shown| !shown.closing);
    if open.any(|shown| level.screen(shown.tree).settings.timeline == Some(timeline)) {
        return;
    }
    each(world, Some(timeline), None, |world, index| {
        let playback = world.state.timelines.all[index];
        if playback.loops || content(world, timeline).repeat != Repeat::Once {
            match level.ticks(settings.seconds).min(playback.steps_left.unwrap_or(u32::MAX)) {
                0 => end(world, index),
                steps => world.state.timelines.all[index].steps_left = Some(steps),
            }
        }
    });
}
