//! A set of ticks that stays small by holding a few too many.

use crate::run::Direction;

/// Ticks that are no further apart than this are one stretch.
const GAP: u32 = 8;

/// The first and the last tick of each stretch, in order. Both ends are exact.
#[derive(Default)]
pub(crate) struct Ticks(Vec<[u32; 2]>);

impl Ticks {
    /// `tick` is no earlier than any that it has. Gives the bytes that this has added.
    #[inline]
    pub fn add(&mut self, tick: u64) -> usize {
        let tick = tick as u32;
        match self.0.last_mut() {
            Some([_, last]) if tick - *last <= GAP => {
                *last = tick;
                0
            }
            _ => {
                self.0.push([tick; 2]);
                2 * size_of::<[u32; 2]>()
            }
        }
    }

    pub fn last(&self) -> Option<u64> {
        self.0.last().map(|stretch| stretch[1].into())
    }

    /// `from` itself, or the next one in a direction.
    pub fn nearest(&self, from: u64, direction: Direction) -> Option<u64> {
        match direction {
            Direction::Forwards => {
                let stretch = self.0.get(self.0.partition_point(|stretch| u64::from(stretch[1]) < from))?;
                Some(from.max(stretch[0].into()))
            }
            Direction::Backwards => {
                let begun = self.0.partition_point(|stretch| u64::from(stretch[0]) <= from);
                Some(from.min(self.0[..begun].last()?[1].into()))
            }
        }
    }
}
