//! Building the whole tree from the top down.

use super::{Entry, ITEM, NONE, Tree, WIDTH};
use crate::math::Aabb;

impl Tree {
    /// Copies every item into `entries`, and returns their count.
    pub(super) fn gather(&mut self) -> usize {
        let mut count = 0;
        for node in &self.nodes[..self.unused as usize] {
            for (lane, &child) in node.children.iter().enumerate() {
                if child != NONE && child & ITEM != 0 {
                    self.entries[count] = Entry { bounds: node.lane(lane), child };
                    count += 1;
                }
            }
        }
        count
    }

    /// Replaces the tree with one of the first `count` entries.
    pub(super) fn build(&mut self, count: usize) {
        debug_assert_eq!(count, self.len);
        (self.unused, self.first_free, self.built_perimeter, self.growth) = (0, NONE, 0.0, 0.0);
        let mut entries = std::mem::take(&mut self.entries);
        self.root = self.build_node(&mut entries[..count]).child;
        self.entries = entries;
    }

    fn build_node(&mut self, entries: &mut [Entry]) -> Entry {
        let node = self.take_node();
        let built = if entries.len() <= WIDTH {
            self.fill(node, entries)
        } else {
            let (mut children, mut count) = ([Entry::default(); WIDTH], 0);
            let middle = halve(entries);
            for half in <[_; 2]>::from(entries.split_at_mut(middle)) {
                let middle = if half.len() <= WIDTH { half.len() } else { halve(half) };
                for quarter in <[_; 2]>::from(half.split_at_mut(middle)) {
                    children[count] = match quarter {
                        [] => continue,
                        [only] => *only,
                        _ => self.build_node(quarter),
                    };
                    count += 1;
                }
            }
            self.fill(node, &children[..count])
        };
        if !entries.is_empty() {
            self.built_perimeter += built.bounds.perimeter();
        }
        built
    }
}

/// Orders five entries or more into two groups of at least two, and returns where the second begins.
///
/// The cut is across the middle of their centres' longer side, which follows the gaps between clusters. Where that would
/// leave a group too small for the depth to stay logarithmic, it is at the median.
pub(super) fn halve(entries: &mut [Entry]) -> usize {
    let centres = entries.iter().map(|entry| entry.bounds.centre());
    let spread = centres.fold(Aabb::EMPTY, |spread, centre| spread.union(Aabb::new(centre, centre)));
    let axis = usize::from(spread.size().y > spread.size().x);
    let (key, cut) = (|entry: &Entry| entry.bounds.centre()[axis], spread.centre()[axis]);

    // Every entry is swapped, since a branch on its side could not be predicted.
    let mut middle = 0;
    for index in 0..entries.len() {
        let is_before = key(&entries[index]) < cut;
        entries.swap(index, middle);
        middle += usize::from(is_before);
    }
    if middle.min(entries.len() - middle) < (entries.len() / 8).max(2) {
        middle = entries.len() / 2;
        entries.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
    }
    middle
}
