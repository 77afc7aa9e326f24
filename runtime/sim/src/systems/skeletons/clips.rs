//! Starts and stops a skeleton's clips, and keeps their time.

use tickloft_shared::game::{Repeat, Skeleton, USUAL_FADE};
use tickloft_shared::ids::{RigClipId, RigLayerId};

use super::rig_of;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::MinMax;
use crate::scene::entities::Play;
use crate::scene::{EventKind, World};
use crate::skeleton::{HAIR, LoadedClip, LoadedRig};

/// However fast it plays, a clip sends the signals of no more cycles in one step.
const MOST_CYCLES: u32 = 4;

/// What to play, and how.
#[derive(Clone, Copy)]
pub(crate) struct Cue {
    pub clip: RigClipId,
    /// A second clip that keeps in step with it, and that one's share.
    pub blend: Option<(RigClipId, f32)>,
    /// With none, the base layer.
    pub layer: Option<RigLayerId>,
    pub fade: f32,
    pub speed: f32,
    /// Without it, a clip that is playing goes on, and takes only the speed and the share.
    pub restart: bool,
    /// When it ends, the base layer goes back to the component's clip and any other fades out. Otherwise it stays.
    pub hands_back: bool,
}

impl Cue {
    pub fn new(clip: RigClipId) -> Self {
        Self {
            clip,
            blend: None,
            layer: None,
            fade: USUAL_FADE,
            speed: 1.0,
            restart: false,
            hands_back: true,
        }
    }
}

/// A layer's newest clip.
#[derive(Clone, Copy)]
pub(crate) struct Playing {
    pub clip: RigClipId,
    pub time: f32,
    pub ended: bool,
    pub cycles: u32,
}

/// `None` if the entity has no skeleton, or its rig lacks one of the parts. So it is for the others here.
pub(crate) fn play(world: &mut World, at: EntityRow, cue: Cue) -> Option<()> {
    let (_, rig) = rig_of(world, at)?;
    let (layer, clip) = (rig.layer_number(cue.layer)?, Some(rig.clip(cue.clip)?));
    let (partner, share) = match cue.blend {
        Some((partner, share)) => (Some(rig.clip(partner)?), share.clamp(0.0, 1.0)),
        None => (None, 0.0),
    };
    let (speed, hands_back) = (cue.speed, cue.hands_back);
    let state = &mut world.tables[at.pool].skeleton[at.row];
    match state.newest(layer).map(|place| &mut state.plays_mut()[place]) {
        Some(own)
            if (own.clip, own.partner) == (clip, partner) && !cue.restart && !(own.ended && hands_back) =>
        {
            *own = Play { share, speed, hands_back, is_own: false, ..*own };
            world.spatial.bones.outdate();
        }
        _ => begin(
            world,
            at,
            Play { clip, partner, share, speed, layer, hands_back, ..Play::default() },
            cue.fade,
        ),
    }
    Some(())
}

/// As `play`, but the layer's newest clip becomes the cue's where it is in its cycle, with no fade. A blend that passes
/// from one pair of clips to the next then keeps its stride.
pub(crate) fn continue_as(world: &mut World, at: EntityRow, cue: Cue) -> Option<()> {
    let (_, rig) = rig_of(world, at)?;
    let (clip, partner) = (rig.clip(cue.clip)?, cue.blend.and_then(|(partner, _)| rig.clip(partner)));
    let state = &mut world.tables[at.pool].skeleton[at.row];
    let place = state.newest(rig.layer_number(cue.layer)?)?;
    let own = &mut state.plays_mut()[place];
    let [before, now] = [own.clip?, clip].map(|clip| rig.clips[usize::from(clip)].cycle());
    *own = Play { clip: Some(clip), partner, time: (own.time * (now / before)).at_most(now), ..*own };
    play(world, at, cue)
}

fn begin(world: &mut World, at: EntityRow, play: Play, fade: f32) {
    let (fade, fade_step) = if fade > 0.0 { (0.0, (world.level.dt / fade).at_most(1.0)) } else { (1.0, 0.0) };
    let state = &mut world.tables[at.pool].skeleton[at.row];
    state.push(Play { fade, fade_before: fade, fade_step, ..play });
    if fade == 1.0 {
        state.drop_covered();
        world.spatial.bones.outdate();
    }
}

/// Fades a layer out, or the base layer back to the component's clip.
pub(crate) fn stop(world: &mut World, at: EntityRow, layer: Option<RigLayerId>, fade: f32) -> Option<()> {
    let (skeleton, rig) = rig_of(world, at)?;
    hand_back(world, at, (&skeleton, rig), rig.layer_number(layer)?, fade);
    Some(())
}

fn hand_back(
    world: &mut World,
    at: EntityRow,
    (skeleton, rig): (&Skeleton, &LoadedRig),
    layer: u8,
    fade: f32,
) {
    let clip = skeleton.clip.filter(|_| layer == 0).and_then(|clip| rig.clip(clip));
    let state = &mut world.tables[at.pool].skeleton[at.row];
    match state.newest(layer).map(|place| &mut state.plays_mut()[place]) {
        Some(own) if (own.clip, own.partner) == (clip, None) => {
            (own.is_own, own.hands_back, own.speed) = (true, false, 1.0)
        }
        None if clip.is_none() => {}
        _ => begin(world, at, Play { clip, speed: 1.0, layer, is_own: true, ..Play::default() }, fade),
    }
}

/// Puts a layer's clip at a time, and ends its cross-fade. It sends no signal on the way.
pub(crate) fn seek(world: &mut World, at: EntityRow, layer: Option<RigLayerId>, seconds: f32) -> Option<()> {
    let (_, rig) = rig_of(world, at)?;
    let state = &mut world.tables[at.pool].skeleton[at.row];
    let Some(place) = state.newest(rig.layer_number(layer)?) else { return Some(()) };
    let play = &mut state.plays_mut()[place];
    if let Some(clip) = play.clip.map(|clip| &rig.clips[usize::from(clip)]) {
        let (cycles, time) = cycles_in(clip, seconds.at_least(0.0));
        // One that is held at its start is put there again and again, and sends the signals there once.
        let (fade, fade_before, started) = (1.0, 1.0, seconds > 0.0 || play.started && play.speed == 0.0);
        *play = Play { time, cycles, advanced: 0.0, fade, fade_before, started, ended: false, ..*play };
        state.drop_covered();
        world.spatial.bones.outdate();
    }
    Some(())
}

pub(crate) fn set_weight(world: &mut World, at: EntityRow, layer: RigLayerId, weight: f32) -> Option<()> {
    let number = rig_of(world, at)?.1.layer_number(Some(layer))?;
    world.tables[at.pool].skeleton[at.row].weights[usize::from(number) - 1] = weight;
    world.spatial.bones.outdate();
    Some(())
}

/// `None` too while the layer plays nothing.
pub(crate) fn playing(world: &World, at: EntityRow, layer: Option<RigLayerId>) -> Option<Playing> {
    let ((_, rig), state) = (rig_of(world, at)?, world.tables[at.pool].skeleton.get(at.row)?);
    let play = &state.plays()[state.newest(rig.layer_number(layer)?)?];
    let clip = &rig.clips[usize::from(play.clip?)];
    Some(Playing { clip: clip.id, time: clip.time_after(play.time), ended: play.ended, cycles: play.cycles })
}

/// Whether a clip is the newest of some layer, or a part of its blend, and has not ended.
pub(crate) fn is_playing(world: &World, at: EntityRow, clip: RigClipId) -> bool {
    let Some(clip) = rig_of(world, at).and_then(|(_, rig)| rig.clip(clip)) else { return false };
    let layers = world.tables[at.pool].skeleton[at.row].plays().chunk_by(|a, b| a.layer == b.layer);
    layers
        .filter_map(<[Play]>::last)
        .any(|play| !play.ended && [play.clip, play.partner].contains(&Some(clip)))
}

/// The whole cycles in a time, and what is left.
#[inline]
fn cycles_in(clip: &LoadedClip, seconds: f32) -> (u32, f32) {
    match clip.repeat {
        _ if seconds + HAIR < clip.cycle() => (0, seconds),
        Repeat::Once => (0, clip.seconds),
        Repeat::Loop | Repeat::PingPong => {
            let cycles = ((seconds + HAIR) / clip.cycle()) as u32;
            (cycles, (seconds - cycles as f32 * clip.cycle()).clamp(0.0, clip.cycle()))
        }
    }
}

#[inline]
pub(super) fn advance(world: &mut World, at: EntityRow, skeleton: &Skeleton, rig: &LoadedRig) {
    let state = &world.tables[at.pool].skeleton[at.row];
    if world.tables[at.pool].prefab.skeleton.is_written() || state.plays().iter().any(|play| play.ended) {
        choose(world, at, skeleton, rig);
    }
    world.tables[at.pool].skeleton[at.row].drop_covered();
    let seconds = skeleton.speed * world.level.dt;
    for place in 0..world.tables[at.pool].skeleton[at.row].plays().len() {
        let plays = world.tables[at.pool].skeleton[at.row].plays_mut();
        let is_newest = plays.get(place + 1).is_none_or(|next| next.layer != plays[place].layer);
        let play = &mut plays[place];
        let fade = play.fade + play.fade_step;
        (play.fade_before, play.fade) = (play.fade, if fade + HAIR < 1.0 { fade } else { 1.0 });
        play.advanced = 0.0;
        // Rigs in slots take their time from it, and go on after its end.
        if play.ended && rig.holds_rigs {
            play.advanced = (seconds * play.speed).at_least(0.0);
            play.time += play.advanced;
        }
        let Some(clip) = play.clip.filter(|_| !play.ended).map(|clip| &rig.clips[usize::from(clip)]) else {
            continue;
        };

        // A blend lasts as long as its clips do, by their shares.
        let partner = play.partner.map(|partner| &rig.clips[usize::from(partner)]);
        let pace = partner
            .map_or(1.0, |it| clip.seconds / (clip.seconds + (it.seconds - clip.seconds) * play.share));
        let (from, to) =
            (if play.started { play.time } else { -1.0 }, play.time + seconds * play.speed * pace);
        let (cycles, time) = cycles_in(clip, to);
        play.ended = clip.repeat == Repeat::Once && play.speed > 0.0 && to + HAIR >= clip.seconds;
        play.advanced = if play.ended { time } else { to } - play.time;
        (play.time, play.cycles, play.started) = (time, play.cycles.saturating_add(cycles), true);

        let (sender, has_ended) = (partner.filter(|_| play.share > 0.5).unwrap_or(clip), play.ended);
        if is_newest && !sender.signals.is_empty() {
            send_signals(world, at, (clip, sender), (from, to), cycles);
        }
        if is_newest && has_ended {
            world.notify(at, EventKind::ClipEnd, Entity::NONE, 0.0);
        }
    }
}

/// Hands back the layers whose clips have ended, and follows a change of the component's clip.
#[inline(never)]
fn choose(world: &mut World, at: EntityRow, skeleton: &Skeleton, rig: &LoadedRig) {
    for layer in 0..=rig.layers.len() as u8 {
        let state = &world.tables[at.pool].skeleton[at.row];
        let newest = state.newest(layer).map(|place| &state.plays()[place]);
        let is_free = newest.is_none_or(|play| play.is_own);
        let is_over = newest.is_some_and(|play| play.ended && play.hands_back)
            && (layer > 0 || skeleton.clip.is_some());
        if is_free || is_over {
            hand_back(world, at, (skeleton, rig), layer, skeleton.fade);
        }
    }
}

/// Sends the signals of `sender` that are after `from` and up to `to`, which are times of `clip`.
#[inline(never)]
fn send_signals(
    world: &mut World,
    at: EntityRow,
    (clip, sender): (&LoadedClip, &LoadedClip),
    (from, to): (f32, f32),
    cycles: u32,
) {
    let there = sender.signals.iter().map(|&(time, signal)| (time * (clip.seconds / sender.seconds), signal));
    // At the turns, the way back would repeat a signal of the way there.
    let back = there
        .clone()
        .rev()
        .filter(|&(time, _)| clip.repeat == Repeat::PingPong && time > 0.0 && time < clip.seconds);
    let all = there.chain(back.map(|(time, signal)| (clip.cycle() - time, signal)));
    for began in (0..=cycles.min(MOST_CYCLES)).map(|cycle| cycle as f32 * clip.cycle()) {
        for (_, signal) in
            all.clone().filter(|(time, _)| from + HAIR < began + time && began + time <= to + HAIR)
        {
            world.notify(at, EventKind::Signal(signal), Entity::NONE, 0.0);
        }
    }
}
