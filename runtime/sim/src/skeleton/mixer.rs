//! Mixes clips into one set of channels, and works out what each slot shows.

use tickloft_shared::Color;

use super::mixing::{Mixing, Sample};
use super::rig::{LoadedRig, stepped};

/// What one slot shows.
#[derive(Clone, Copy)]
pub(super) struct Look {
    /// A place among the rig's attachments.
    pub attachment: u32,
    pub tint: Color,
}

pub(super) struct Mixer {
    /// What the last call of [`Self::mix`] came to.
    pub pose: Vec<f32>,
    layer: Vec<f32>,
    spare: [Vec<f32>; 2],
    /// By slot.
    choices: Vec<Option<u16>>,
}

impl Mixer {
    pub fn new(channels: usize, slots: usize) -> Self {
        let room = || vec![0.0; channels];
        Self { pose: room(), layer: room(), spare: [room(), room()], choices: Vec::with_capacity(slots) }
    }

    pub fn mix(&mut self, rig: &LoadedRig, mixing: &Mixing) {
        let (channels, rest) = (&rig.channels, rig.channels.rest.as_slice());
        let (pose, layer) = (&mut self.pose[..rest.len()], &mut self.layer[..rest.len()]);
        pose.copy_from_slice(rest);
        for samples in mixing.layers() {
            let Some(over) = rig.layer(samples[0].layer) else {
                mix_layer(rig, samples, rest, pose, &mut self.spare);
                continue;
            };
            let under = if over.is_additive { rest } else { &*pose };
            layer.copy_from_slice(under);
            mix_layer(rig, samples, under, layer, &mut self.spare);
            channels.lay_over(pose, layer, &over.channels, mixing.weight(samples[0].layer), over.is_additive);
        }
    }

    /// Lists what shows, from the back. Call it after [`Self::mix`].
    pub fn dress(&mut self, rig: &LoadedRig, mixing: &Mixing, looks: &mut Vec<Look>) {
        looks.clear();
        if !rig.has_slot_keys && mixing.skins.iter().all(Option::is_none) {
            return looks.extend_from_slice(&rig.rest_looks);
        }
        self.choices.clear();
        self.choices.extend(rig.slots.iter().map(|slot| slot.shows));
        let mut order = None;
        for (layer, (clip, time)) in mixing.leaders().filter_map(|it| Some((it.layer, it.leading()?))) {
            let clip = &rig.clips[usize::from(clip)];
            for keys in
                clip.slots.iter().filter(|keys| rig.moves(layer, rig.slots[usize::from(keys.slot)].bone))
            {
                stepped(&keys.shows, time)
                    .into_iter()
                    .for_each(|key| self.choices[usize::from(keys.slot)] = key.value);
            }
            order = stepped(&clip.order, time).map(|key| &key.value).or(order);
        }
        for place in 0..rig.slots.len() {
            let slot = order.map_or(place, |order| order[place].into());
            let Some(attachment) = self.choices[slot].and_then(|it| rig.attachment(slot, it, &mixing.skins))
            else {
                continue;
            };
            let tint = rig.channels.tints[slot].map_or(rig.slots[slot].tint, |first| {
                Color(std::array::from_fn(|at| (self.pose[usize::from(first) + at] * 255.0 + 0.5) as u8))
            });
            looks.push(Look { attachment, tint });
        }
    }
}

/// `out` starts as `under`, which is what a clip leaves where it has no keys.
#[inline]
fn mix_layer(rig: &LoadedRig, samples: &[Sample], under: &[f32], out: &mut [f32], spare: &mut [Vec<f32>; 2]) {
    let [faded, partnered] = spare.each_mut().map(|spare| &mut spare[..under.len()]);
    let mut write = |sample: &Sample, out: &mut [f32]| {
        let Some(clip) = sample.clip else { return };
        rig.clips[usize::from(clip)].curves.sample(sample.time, out);
        if let Some((clip, time, share)) = sample.partner {
            partnered.copy_from_slice(under);
            rig.clips[usize::from(clip)].curves.sample(time, partnered);
            rig.channels.blend(out, partnered, share);
        }
    };
    let covering = samples.iter().rposition(|sample| sample.fade >= 1.0);
    covering.into_iter().for_each(|at| write(&samples[at], out));
    for sample in &samples[covering.map_or(0, |at| at + 1)..] {
        faded.copy_from_slice(under);
        write(sample, faded);
        rig.channels.blend(out, faded, sample.fade);
    }
}
