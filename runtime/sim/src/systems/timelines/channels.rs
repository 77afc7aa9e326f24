//! Reads and writes what a track animates, as a word.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::bytecode::Word;
use tickloft_shared::game::{Key, Repeat};
use tickloft_shared::ids::FrameId;
use tickloft_shared::pack::Pack;
use tickloft_shared::schema::Quantity;
use tickloft_shared::schema::units::{POSITION, SCALE, ZOOM};

use crate::core::entity::EntityRow;
use crate::core::math::{Angle, MinMax, snap};
use crate::scene::World;
use crate::scene::level::Channel;
use crate::systems::motion::{attach, camera};
use crate::systems::{fields, values};

/// How a write comes about.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// The value jumps, so it is not drawn on the way.
    pub is_cut: bool,
    /// An entity that mirrors itself as it walks keeps the way that it faces.
    pub keeps_facing: bool,
}

/// `None` if the entity is missing, or lacks what the channel needs. A relative channel reads as 0.
pub(super) fn read(world: &World, channel: Channel, at: Option<EntityRow>) -> Option<Word> {
    let (now, pose) = (&world.state.now, || at.map(|at| world.tables[at.pool].local_pose(at.row)));
    Some(match channel {
        Channel::Position => Word::vector(pose()?.position),
        Channel::Rotation => Word::number(pose()?.rotation.to_degrees().into()),
        Channel::Scale => Word::vector(pose()?.scale),
        Channel::Shift | Channel::Turn | Channel::Rig(_) => at.map(|_| Word::default())?,
        Channel::Field(field) => match fields::get(world, at?, field) {
            // An earlier key may yet choose its variant or its material.
            Err(fields::FieldError::OtherVariant | fields::FieldError::NoParameter) => Word::default(),
            found => found.ok()?,
        },
        Channel::Value(value) => Word::number(values::get(world, value, at)),
        Channel::Widget(field) => world.state.timelines.widgets.get(field),
        Channel::Camera => Word::vector(now.camera.center),
        Channel::Zoom => Word::number(now.camera.zoom.into()),
        Channel::Fade => Word::color(now.post.fade(now.steps, 1.0).0),
        Channel::Clip => Word::reference(world.tables[at?.pool].sprite.get(at?.row)?.frame().0),
        Channel::Cues => Word::default(),
    })
}

fn within(vector: Vec2, range: Quantity) -> Vec2 {
    vector.map(|part| part.at_least(range.min as f32).at_most(range.max as f32))
}

fn angle(word: Word) -> Angle {
    Angle::degrees(libm::fmod(word.as_number(), 360.0) as f32)
}

/// For any channel but a relative one.
pub(super) fn write(world: &mut World, channel: Channel, at: Option<EntityRow>, word: Word, manner: Manner) {
    let (level, steps) = (world.level, world.state.now.steps);
    match (channel, at) {
        (Channel::Position, Some(at)) => {
            move_to(world, at, within(word.as_vector(), POSITION), manner);
            // Or gravity would gather speed for as long as the track holds it up.
            let table = &mut world.tables[at.pool];
            table.set_velocity(at.row, Vec2::ZERO);
        }
        (Channel::Rotation, Some(at)) => {
            turn(world, at, angle(word) - world.tables[at.pool].local_pose(at.row).rotation, manner)
        }
        (Channel::Scale, Some(at)) => {
            let (table, mut scale) = (&mut world.tables[at.pool], within(word.as_vector(), SCALE));
            if manner.keeps_facing && table.mirrors(at.row) {
                scale.x = scale.x.copysign(table.local_pose(at.row).scale.x);
            }
            table.set_local_scale(at.row, scale);
        }
        (Channel::Field(field), Some(at)) => _ = fields::set(world, at, field, word),
        (Channel::Clip, Some(at)) => {
            if let Some((sprite, frame)) =
                world.tables[at.pool].sprite.get_mut(at.row).zip(word.as_reference())
            {
                sprite.show(FrameId(frame as u16));
            }
        }
        (Channel::Value(value), _) => values::set(world, value, at, word.as_number()),
        (Channel::Widget(field), _) => world.state.timelines.widgets.set(level, field, Some(word)),
        (Channel::Camera, _) => {
            let center =
                camera::confine(world, within(word.as_vector(), POSITION), world.state.now.camera.zoom);
            let camera = &mut world.state.now.camera;
            camera.center = center;
            if manner.is_cut {
                camera.previous.0 = center;
            }
        }
        (Channel::Zoom, _) => {
            let camera = &mut world.state.now.camera;
            (camera.zoom, camera.zooming) =
                (word.as_number().at_least(ZOOM.min).at_most(ZOOM.max) as f32, None);
            if manner.is_cut {
                camera.previous.1 = camera.zoom;
            }
        }
        (Channel::Fade, _) => world.state.now.post.fade_to(Color(word.as_color()), steps, 0),
        _ => {}
    }
}

/// Changes what a relative track has added to its entity.
pub(super) fn add(world: &mut World, channel: Channel, at: EntityRow, [from, to]: [Word; 2], manner: Manner) {
    if channel == Channel::Turn {
        return turn(world, at, angle(to) - angle(from), manner);
    }
    let by = snap(to.as_vector()) - snap(from.as_vector());
    move_to(world, at, within(world.tables[at.pool].local_pose(at.row).position + by, POSITION), manner);
}

/// What two relative tracks have added together.
pub(super) fn sum(channel: Channel, first: Word, second: Word) -> Word {
    match channel {
        Channel::Turn => Word::number(first.as_number() + second.as_number()),
        _ => Word::vector(snap(first.as_vector()) + snap(second.as_vector())),
    }
}

/// What a relative track has `added`, less what a whole lap from `start` to `end` adds at this weight.
pub(super) fn less_lap(channel: Channel, added: Word, [start, end]: [Word; 2], weight: f32) -> Word {
    match channel {
        Channel::Turn => {
            Word::number(added.as_number() - (end.as_number() - start.as_number()) * f64::from(weight))
        }
        _ => Word::vector(added.as_vector() - snap((end.as_vector() - start.as_vector()) * weight)),
    }
}

fn move_to(world: &mut World, at: EntityRow, local: Vec2, manner: Manner) {
    attach::with_child_bodies(world, at, |world| {
        let table = &mut world.tables[at.pool];
        match table.carrier(at.row) {
            Some(_) => table.link[at.row].local.position = local,
            None if manner.is_cut && table.position[at.row] != local => {
                attach::teleport(world, at, local);
                world.tables[at.pool].position[at.row] = local;
            }
            None => table.position[at.row] = local,
        }
    });
}

fn turn(world: &mut World, at: EntityRow, by: Angle, manner: Manner) {
    attach::with_child_bodies(world, at, |world| {
        let table = &mut world.tables[at.pool];
        table.turn(at.row, by);
        if manner.is_cut {
            table.previous_rotation[at.row] = table.rotation[at.row];
        }
    });
}

/// The frame that a track of clips shows at `time`, if it has a clip then.
pub(super) fn clip_frame(pack: &Pack, keys: &[Key<Word>], time: f32) -> Option<Word> {
    let key = keys[..keys.partition_point(|key| key.at <= time)].last()?;
    let clip = &pack.art.clips[key.value.as_reference()?];
    // On its way back a ping-pong shows neither end.
    let back = clip.frames.iter().rev().skip(1).take(clip.frames.len().saturating_sub(2));
    let cycle = clip.frames.iter().chain(back.filter(|_| clip.repeat == Repeat::PingPong));
    // A hair late, so that six steps of 1/60 s do end a frame of 0.1 s.
    let mut left = time - key.at + 1e-4;
    if clip.repeat != Repeat::Once {
        left = libm::fmodf(left, cycle.clone().map(|frame| frame.seconds).sum());
    }
    let shown = cycle.clone().find(|frame| {
        left -= frame.seconds;
        left < 0.0
    });
    Some(Word::reference(shown.or(cycle.last())?.frame.0))
}
