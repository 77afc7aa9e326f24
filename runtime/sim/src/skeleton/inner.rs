//! What a rig in a slot plays. It has no state of its own, so that follows from the outer rig's clips.

use tickloft_shared::game::Repeat;
use tickloft_shared::ids::RigClipId;
use tickloft_shared::pack::SlotKeys;

use super::mixing::{Mixing, Sample};
use super::rig::{HAIR, LoadedRig};
use crate::core::math::MinMax;

/// A clip of the inner rig, and the seconds for which it has played.
type Playing = (u16, f32);
/// A clip, and one that it is fading in over, with that one's share.
type Asked = (Playing, Option<(Playing, f32)>);

/// What the `nth` of a slot's `plays` has started, at a time of an outer clip that turns or starts again after
/// `seconds`, and how far it has faded in.
fn started(
    inner: &LoadedRig,
    keys: &SlotKeys,
    nth: usize,
    seconds: f32,
    time: f32,
) -> Option<(Playing, f32)> {
    let key = &keys.plays[nth];
    let clip = inner.clip(key.value)?;
    let fade = inner.clips[usize::from(clip)].fade_in;
    // A fade past that would never finish, and a rig that has just appeared has nothing to fade from.
    let is_cut = key.at + fade > seconds || key.at > 0.0 && keys.shows.iter().any(|it| it.at == key.at);
    let (fade, since) = (if is_cut { 0.0 } else { fade }, (time - key.at).at_least(0.0));
    Some(if since < fade { ((clip, 0.0), since / fade) } else { ((clip, since - fade), 1.0) })
}

/// It plays what the slot's keys have started, or else its clip of the outer one's name, or else its `usual` one.
#[inline(never)]
pub(super) fn inner_mixing(
    outer: &LoadedRig,
    slot: u16,
    mixing: &Mixing,
    inner: &LoadedRig,
    usual: Option<RigClipId>,
) -> Mixing {
    let by_itself =
        |ago: f32| -> Option<Playing> { Some((inner.clip(usual?)?, (mixing.age - ago).at_least(0.0))) };
    let asked_by = |sample: &Sample| -> Option<Asked> {
        let (place, time) = sample.leading()?;
        let clip = &outer.clips[usize::from(place)];
        let by_name = |ago: f32| -> Option<Playing> {
            Some((inner.clip(clip.id)?, (sample.elapsed - ago).at_least(0.0)))
        };
        let by_keys = |keys: &SlotKeys| -> Option<Asked> {
            let nth = keys.plays.partition_point(|key| key.at <= time + HAIR).checked_sub(1)?;
            // What a clip that plays once has started goes on after its end.
            let runs_on = clip.repeat == Repeat::Once && sample.clip == Some(place);
            let (seconds, time) =
                if runs_on { (f32::INFINITY, sample.elapsed) } else { (clip.seconds, time) };
            let (now, faded) = started(inner, keys, nth, seconds, time)?;
            if faded >= 1.0 {
                return Some((now, None));
            }
            let at = keys.plays[nth].at;
            let has_gone_round = at == 0.0 && clip.repeat == Repeat::Loop && sample.elapsed >= clip.seconds;
            let before = match nth.checked_sub(1) {
                Some(earlier) => started(inner, keys, earlier, seconds, at).map(|it| it.0),
                None if has_gone_round => {
                    started(inner, keys, keys.plays.len() - 1, clip.seconds, clip.seconds).map(|it| it.0)
                }
                None => by_name(time - at).or_else(|| by_itself(time - at)),
            };
            Some((now, before.map(|before| (before, 1.0 - faded))))
        };
        let keyed = clip.slots.iter().find(|keys| keys.slot == slot).and_then(by_keys);
        keyed.or_else(|| by_name(0.0).map(|playing| (playing, None)))
    };
    let time_of = |(clip, elapsed): Playing| inner.clips[usize::from(clip)].time_after(elapsed);
    let sample = |asked: Option<Asked>, fade: f32| {
        let playing = asked.map(|it| it.0).or_else(|| by_itself(0.0));
        Sample {
            layer: 0,
            clip: playing.map(|it| it.0),
            time: playing.map_or(0.0, time_of),
            elapsed: playing.map_or(0.0, |it| it.1),
            partner: asked.and_then(|it| it.1).map(|(before, share)| (before.0, time_of(before), share)),
            fade,
        }
    };
    let mut own = Mixing::default();
    own.age = mixing.age;
    for (own, skin) in own.skins.iter_mut().zip(mixing.skins) {
        *own = skin.and_then(|skin| inner.skin(*outer.skins.get(usize::from(skin))?));
    }
    // It cross-fades with the base layer, unless a layer over that asks something of it.
    match mixing.leaders().filter(|it| it.layer > 0).filter_map(asked_by).last() {
        None if mixing.samples().first().is_some_and(|it| it.layer == 0) => mixing
            .samples()
            .iter()
            .filter(|it| it.layer == 0)
            .for_each(|it| own.push(sample(asked_by(it), it.fade))),
        asked => own.push(sample(asked, 1.0)),
    }
    own
}
