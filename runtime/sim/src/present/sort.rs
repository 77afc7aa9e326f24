//! Puts a layer's sprites in order: not at all if they already are, or else by a radix sort.

use tickloft_shared::draw::Instance;

const DIGIT_BITS: u32 = 11;
/// Below this a comparison sort beats clearing the radix sort's counts.
const FEW: usize = 256;

/// A rank, and then age, so that equal ranks never swap places from one frame to the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u64);

impl Key {
    #[inline]
    pub fn new(rank: i32, serial: u32) -> Self {
        Self(u64::from(rank as u32 ^ 1 << 31) << 32 | u64::from(serial))
    }

    fn parts(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }
}

pub(super) struct Sorter {
    /// One for each instance of the layer.
    pub keys: Vec<Key>,
    order: Vec<(u64, u32)>,
    spare: Vec<(u64, u32)>,
    unsorted: Vec<Instance>,
}

impl Sorter {
    pub fn new(capacity: usize) -> Self {
        Self {
            keys: Vec::with_capacity(capacity),
            order: Vec::with_capacity(capacity),
            spare: Vec::with_capacity(capacity),
            unsorted: Vec::with_capacity(capacity),
        }
    }

    /// Sorts by the keys, keeping the order of equal ones, and forgets them. With no keys it does nothing.
    pub fn sort(&mut self, instances: &mut [Instance]) {
        if !self.keys.is_sorted() {
            let bits = self.squeeze_keys();
            if self.order.len() < FEW {
                self.order.sort_unstable();
            } else {
                let passes = bits.div_ceil(DIGIT_BITS);
                let width = bits.div_ceil(passes);
                (0..passes).for_each(|pass| self.sort_by_digit(pass * width, width));
            }
            self.unsorted.clear();
            self.unsorted.extend_from_slice(instances);
            for (instance, &(_, from)) in instances.iter_mut().zip(&self.order) {
                *instance = self.unsorted[from as usize];
            }
        }
        self.keys.clear();
    }

    /// Fills `order` with keys cut down to the bits in which they differ, and gives how many that is.
    fn squeeze_keys(&mut self) -> u32 {
        let (mut least, mut most) = ([u32::MAX; 2], [0; 2]);
        for parts in self.keys.iter().map(|key| key.parts()) {
            least = [least[0].min(parts[0]), least[1].min(parts[1])];
            most = [most[0].max(parts[0]), most[1].max(parts[1])];
        }
        let [rank_bits, age_bits] = [0, 1].map(|part| 32 - (most[part] - least[part]).leading_zeros());
        self.order.clear();
        self.order.extend(self.keys.iter().zip(0..).map(|(key, index)| {
            let [rank, age] = key.parts();
            (u64::from(rank - least[0]) << age_bits | u64::from(age - least[1]), index)
        }));
        rank_bits + age_bits
    }

    fn sort_by_digit(&mut self, shift: u32, width: u32) {
        let digit = |key: u64| (key >> shift) as usize & ((1 << width) - 1) & ((1 << DIGIT_BITS) - 1);
        let mut starts = [0u32; 1 << DIGIT_BITS];
        self.order.iter().for_each(|&(key, _)| starts[digit(key)] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        self.spare.resize(self.order.len(), (0, 0));
        for &entry in &self.order {
            let start = &mut starts[digit(entry.0)];
            self.spare[*start as usize] = entry;
            *start += 1;
        }
        std::mem::swap(&mut self.order, &mut self.spare);
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use proptest::prelude::*;
    use tickloft_shared::ids::FrameId;

    use super::*;

    proptest! {
        #[test]
        fn it_agrees_with_a_stable_sort(keys in prop::collection::vec(any::<(i32, u32)>(), 0..700), drop in 0..32u32) {
            let keys: Vec<_> = keys.into_iter().map(|(rank, serial)| (rank >> drop, serial >> drop)).collect();
            let mut instances: Vec<_> = (0..keys.len()).map(|index| Instance::new(FrameId(index as u16), Vec2::ZERO)).collect();
            let mut expected = instances.clone();
            expected.sort_by_key(|instance| keys[instance.frame_index()]);
            let mut sorter = Sorter::new(keys.len());
            sorter.keys.extend(keys.iter().map(|&(rank, serial)| Key::new(rank, serial)));
            sorter.sort(&mut instances);
            prop_assert_eq!(instances, expected);
        }
    }
}
