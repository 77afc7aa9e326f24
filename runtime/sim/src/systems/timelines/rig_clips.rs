//! Keeps a skeleton's clips in step with a track. While that runs forwards the skeleton keeps the time itself, so that it
//! cross-fades and sends its signals. Otherwise it is put at the time in each step.

use tickloft_shared::bytecode::Word;
use tickloft_shared::ids::RigClipId;

use crate::core::entity::EntityRow;
use crate::scene::World;
use crate::scene::level::{Channel, Lane};
use crate::scene::state::{Binding, Playback};
use crate::systems::skeletons::{self, Cue};

pub(super) fn follow(
    world: &mut World,
    at: EntityRow,
    (lane, binding): (&Lane, &mut Binding),
    playback: &Playback,
    has_jumped: bool,
) {
    let (Channel::Rig(layer), time) = (lane.channel, playback.time as f32) else { return };
    let passed = lane.keys.partition_point(|key| key.at <= time);
    let key = lane.keys[..passed].last().and_then(|key| Some((key.at, key.value.as_reference()?)));
    let is_running = playback.speed > 0.0 && !world.state.stopped();
    let is_put = !is_running || has_jumped && key.is_some_and(|(start, _)| time > start);
    let fade = if is_put { 0.0 } else { lane.fade };
    let Some((start, clip)) = key else { return let_go(world, at, (lane, binding), fade) };
    let passed = Word::number(passed as f64);
    let restart = std::mem::replace(&mut binding.added, passed) != passed || has_jumped;
    let speed = if is_running { playback.speed } else { 0.0 };
    let cue = Cue { layer, fade, speed, restart, hands_back: false, ..Cue::new(RigClipId(clip as u16)) };
    if skeletons::play(world, at, cue).is_some() && is_put {
        skeletons::seek(world, at, layer, time - start);
    }
}

/// Hands the layer back, if the track has a clip on it.
pub(super) fn let_go(world: &mut World, at: EntityRow, (lane, binding): (&Lane, &mut Binding), fade: f32) {
    if let Channel::Rig(layer) = lane.channel
        && std::mem::take(&mut binding.added).as_flag()
    {
        skeletons::stop(world, at, layer, fade);
    }
}
