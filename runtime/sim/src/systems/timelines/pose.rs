//! Binds a playback's tracks to entities, and writes their values for its time.

use tickloft_shared::bytecode::Word;
use tickloft_shared::game::{Curve, FieldType, Key, span};
use tickloft_shared::ids::RigLayerId;

use super::channels::{self, Manner};
use super::rig_clips;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::snap;
use crate::scene::World;
use crate::scene::level::{Channel, Lane};
use crate::scene::state::{Binding, Playback};
use crate::systems::fields::tween::between;
use crate::systems::values;

pub(super) fn lanes<'w>(world: &World<'w>, playback: &Playback) -> &'w [Lane] {
    world.level.timelines.get(playback.timeline).map_or(&[], |timeline| &timeline.lanes)
}

/// The oldest entity with this name below `ancestor`, or with none anywhere in the scene.
fn named(world: &World, name: u32, ancestor: Option<EntityRow>) -> Option<EntityRow> {
    let rows = world.tables.iter().filter(|table| table.prefab.is_named).flat_map(|table| {
        let rows = (0..table.len()).filter(move |&row| table.name[row] == name);
        rows.map(move |row| EntityRow { pool: table.prefab.pool, row })
    });
    let is_below = |&at: &EntityRow| {
        ancestor.is_none()
            || std::iter::successors(world.parent(at), |&it| world.parent(it)).any(|it| Some(it) == ancestor)
    };
    rows.filter(is_below).min_by_key(|&at| world.entity(at))
}

/// Finds what a track animates. Its path starts below the owner, or else anywhere in the scene.
pub(super) fn bind(world: &World, lane: &Lane, owner: Option<EntityRow>) -> Binding {
    let follow = |from| lane.path.iter().try_fold(from, |above, &name| named(world, name, above).map(Some));
    let found = match lane.channel {
        channel if channel.is_global() => Some(None),
        Channel::Value(value) if !values::is_instance(world, value) => Some(None),
        _ => follow(owner).or_else(|| owner.and_then(|_| follow(None))),
    };
    let binding = found.and_then(|at| {
        let (entity, rest) =
            (at.map_or(Entity::NONE, |at| world.entity(at)), channels::read(world, lane.channel, at)?);
        Some(Binding { is_bound: true, entity, rest, added: Word::default() })
    });
    binding.unwrap_or_default()
}

/// The track of another playback that animates the same thing, as a place among all bindings.
pub(super) fn rival(world: &World, other: &Playback, channel: Channel, entity: Entity) -> Option<usize> {
    let bindings = &world.state.timelines.bindings;
    let mut all =
        other.places().zip(lanes(world, other)).filter(|_| channel != Channel::Cues && !other.is_over);
    let is_it = |place: usize| bindings[place].is_bound && bindings[place].entity == entity;
    all.find(|&(place, lane)| lane.channel == channel && is_it(place)).map(|(place, _)| place)
}

pub(super) fn sample(lane: &Lane, time: f32) -> Option<Word> {
    span(&lane.keys, time).map(|(from, to, t)| match lane.ty.can_tween() {
        true => between(&lane.ty, *from, *to, t),
        false => *from,
    })
}

/// Whether a track jumps somewhere between two times.
fn jumps(keys: &[Key<Word>], from: f32, to: f32) -> bool {
    let [from, to] = [from, to].map(|time| keys.partition_point(|key| key.at <= time));
    let passed = &keys[from.min(to).saturating_sub(1)..from.max(to)];
    passed.windows(2).any(|pair| pair[0].curve == Curve::Step || pair[0].at == pair[1].at)
}

/// The row of its entity, if it needs one. `None` for a track that is unbound, or whose entity is gone.
pub(super) fn target(world: &World, binding: &Binding) -> Option<Option<EntityRow>> {
    match binding.entity {
        _ if !binding.is_bound => None,
        Entity::NONE => Some(None),
        entity => world.find(entity).map(Some),
    }
}

/// Writes every track of a playback. `before` is the time that it has come from, or `None` if it has jumped.
pub(super) fn apply(world: &mut World, index: usize, before: Option<f32>) {
    let playback = world.state.timelines.all[index];
    let (time, weight) = (playback.time as f32, playback.weight);
    for (place, lane) in playback.places().zip(lanes(world, &playback)) {
        let mut binding = world.state.timelines.bindings[place];
        let Some(at) = target(world, &binding) else { continue };
        if let (Channel::Rig(_), Some(at)) = (lane.channel, at) {
            rig_clips::follow(world, at, (lane, &mut binding), &playback, before.is_none());
            world.state.timelines.bindings[place] = binding;
            continue;
        }
        let keyed = match lane.channel {
            Channel::Clip => channels::clip_frame(&world.level.pack, &lane.keys, time),
            _ => sample(lane, time),
        };
        let Some(keyed) = keyed else { continue };
        // An earlier playback has written this already, and is what it is laid over.
        let is_over_another = || {
            let mut earlier =
                world.state.timelines.all[..index].iter().filter(|it| it.owner == playback.owner);
            earlier.any(|other| rival(world, other, lane.channel, binding.entity).is_some())
        };
        if weight < 1.0 && !lane.channel.is_relative() && is_over_another() {
            binding.rest = channels::read(world, lane.channel, at).unwrap_or(binding.rest);
        }
        let word = mix(lane, binding.rest, keyed, weight);
        let is_cut = before.is_none_or(|before| jumps(&lane.keys, before, time));
        let manner = Manner { is_cut, keeps_facing: playback.owner != Entity::NONE };
        match at.filter(|_| lane.channel.is_relative()) {
            Some(at) => {
                let before = std::mem::replace(&mut binding.added, word);
                channels::add(world, lane.channel, at, [before, word], manner)
            }
            None => {
                let word = with_relative(world, playback.owner, lane.channel, binding.entity, word);
                channels::write(world, lane.channel, at, word, manner)
            }
        }
        world.state.timelines.bindings[place] = binding;
    }
}

/// A position or a rotation, with what the owner's relative tracks have added to the same entity's.
fn with_relative(world: &World, owner: Entity, channel: Channel, entity: Entity, word: Word) -> Word {
    let relative = match channel {
        _ if !world.level.timelines.has_relative => return word,
        Channel::Position => Channel::Shift,
        Channel::Rotation => Channel::Turn,
        _ => return word,
    };
    let (playbacks, bindings) = (&world.state.timelines.all, &world.state.timelines.bindings);
    let own = playbacks.iter().filter(|it| it.owner == owner && !it.is_over);
    let tracks = own.flat_map(|playback| bindings[playback.places()].iter().zip(lanes(world, playback)));
    let added = tracks.filter(|(it, lane)| lane.channel == relative && it.is_bound && it.entity == entity);
    added.fold(word, |sum, (it, _)| match channel {
        Channel::Position => Word::vector(sum.as_vector() + snap(it.added.as_vector())),
        _ => Word::number(sum.as_number() + it.added.as_number()),
    })
}

/// Whether some track has a clip on a layer of an entity's skeleton.
pub(crate) fn holds_layer(world: &World, at: EntityRow, layer: Option<RigLayerId>) -> bool {
    let holds = |playback: &Playback| {
        let place = rival(world, playback, Channel::Rig(layer), world.entity(at));
        place.is_some_and(|place| world.state.timelines.bindings[place].added.as_flag())
    };
    world.level.timelines.has_rig_clips && world.state.timelines.all.iter().any(holds)
}

/// Hands each skeleton's layer that a playback has a clip on back. With `at_once`, there is no cross-fade.
pub(super) fn let_skeletons_go(world: &mut World, index: usize, at_once: bool) {
    let playback = world.state.timelines.all[index];
    for (place, lane) in playback.places().zip(lanes(world, &playback)) {
        let mut binding = world.state.timelines.bindings[place];
        if let Some(Some(at)) = target(world, &binding) {
            rig_clips::let_go(world, at, (lane, &mut binding), if at_once { 0.0 } else { lane.fade });
            world.state.timelines.bindings[place] = binding;
        }
    }
}

/// For a playback of no weight: it writes nothing, and will blend in from how things are by then.
pub(super) fn stand_aside(world: &mut World, index: usize) {
    let playback = world.state.timelines.all[index];
    for (place, lane) in playback.places().zip(lanes(world, &playback)) {
        let at =
            target(world, &world.state.timelines.bindings[place]).filter(|_| !lane.channel.is_relative());
        if let Some(now) = at.and_then(|at| channels::read(world, lane.channel, at)) {
            world.state.timelines.bindings[place].rest = now;
        }
    }
}

fn mix(lane: &Lane, rest: Word, keyed: Word, weight: f32) -> Word {
    match lane.channel {
        _ if weight >= 1.0 => keyed,
        // The short way round.
        Channel::Rotation => {
            let turns = ((keyed.as_number() - rest.as_number()) / 360.0).round();
            between(&FieldType::Number, Word::number(rest.as_number() + 360.0 * turns), keyed, weight)
        }
        _ if lane.ty.can_tween() => between(&lane.ty, rest, keyed, weight),
        _ if weight < 0.5 => rest,
        _ => keyed,
    }
}

/// Puts back all that a playback has changed.
pub(crate) fn put_back(world: &mut World, index: usize) {
    let (level, playback) = (world.level, world.state.timelines.all[index]);
    let manner = Manner { is_cut: true, keeps_facing: playback.owner != Entity::NONE };
    let_skeletons_go(world, index, true);
    // What relative tracks have added comes off first, since an absolute one takes it away too.
    let tracks = playback.places().zip(lanes(world, &playback)).rev();
    let relative = tracks.clone().filter(|(_, lane)| lane.channel.is_relative());
    for (place, lane) in relative.chain(tracks.filter(|(_, lane)| !lane.channel.is_relative())) {
        let binding = world.state.timelines.bindings[place];
        if binding.is_bound && !lane.channel.is_relative() {
            // Those that lie over it took what it had written for their own `rest`.
            for later in index + 1..world.state.timelines.all.len() {
                let other = world.state.timelines.all[later];
                if let Some(theirs) = rival(world, &other, lane.channel, binding.entity) {
                    world.state.timelines.bindings[theirs].rest = binding.rest;
                }
            }
        }
        match (lane.channel, target(world, &binding)) {
            (_, None) => {}
            (Channel::Widget(field), _) => world.state.timelines.widgets.set(level, field, None),
            (channel, Some(Some(at))) if channel.is_relative() => {
                channels::add(world, channel, at, [binding.added, Word::default()], manner)
            }
            (channel, Some(at)) => channels::write(world, channel, at, binding.rest, manner),
        }
    }
}

/// Shows each track's clip again, over the frame that the entity's `Animator` has just chosen.
pub(crate) fn show_clips(world: &mut World) {
    for index in 0..world.state.timelines.all.len() {
        let playback = world.state.timelines.all[index];
        let all = playback.places().zip(lanes(world, &playback));
        let shows = !playback.is_over && playback.weight >= 0.5;
        for (place, lane) in all.filter(|(_, lane)| shows && lane.channel == Channel::Clip) {
            if let Some(at) = target(world, &world.state.timelines.bindings[place])
                && let Some(frame) = channels::clip_frame(&world.level.pack, &lane.keys, playback.time as f32)
            {
                channels::write(
                    world,
                    Channel::Clip,
                    at,
                    frame,
                    Manner { is_cut: false, keeps_facing: true },
                );
            }
        }
    }
}
