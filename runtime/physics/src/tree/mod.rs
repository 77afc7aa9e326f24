//! A bounding-volume tree of fixed capacity, with four children to a node so that one comparison tests them all.
//!
//! It is only an index: the order in which it visits items depends on its history, and no result may depend on that.

mod build;
mod search;

use glam::Vec2;

use crate::math::{Aabb, Limit};

const WIDTH: usize = 4;
/// No child, or no place in the tree.
const NONE: u32 = u32::MAX;
/// Marks a child that is an item and not a node.
const ITEM: u32 = 1 << 31;
/// The tree is rebuilt once its boxes have grown by this share of their first perimeters.
const WORN: f32 = 0.5;

/// A node's index times [`WIDTH`], plus one of its lanes.
type Slot = u32;

#[derive(Clone, Copy, Debug)]
struct Node {
    min_x: [f32; WIDTH],
    min_y: [f32; WIDTH],
    max_x: [f32; WIDTH],
    max_y: [f32; WIDTH],
    children: [u32; WIDTH],
    /// The slot that holds this node. In a free node, the next free one.
    parent: Slot,
}

impl Node {
    const EMPTY: Self = Self {
        min_x: [f32::MAX; WIDTH],
        min_y: [f32::MAX; WIDTH],
        max_x: [f32::MIN; WIDTH],
        max_y: [f32::MIN; WIDTH],
        children: [NONE; WIDTH],
        parent: NONE,
    };

    #[inline]
    fn lane(&self, lane: usize) -> Aabb {
        Aabb::new(
            Vec2::new(self.min_x[lane], self.min_y[lane]),
            Vec2::new(self.max_x[lane], self.max_y[lane]),
        )
    }

    #[inline]
    fn set_lane(&mut self, lane: usize, bounds: Aabb) {
        (self.min_x[lane], self.min_y[lane]) = bounds.min.into();
        (self.max_x[lane], self.max_y[lane]) = bounds.max.into();
    }

    #[inline]
    fn bounds(&self) -> Aabb {
        self.lane(0).union(self.lane(1)).union(self.lane(2).union(self.lane(3)))
    }
}

/// A child with its box, while it is between nodes.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    bounds: Aabb,
    child: u32,
}

/// Boxes for items that are numbered from 0 up to its capacity. Only [`Tree::new`] allocates.
#[derive(Clone, Debug)]
pub struct Tree {
    nodes: Vec<Node>,
    /// Where each item is.
    slots: Vec<Slot>,
    /// Room for every item while the tree is rebuilt.
    entries: Vec<Entry>,
    root: u32,
    /// The nodes from this one on have not been used since the last rebuild.
    unused: u32,
    first_free: u32,
    len: usize,
    /// The sum of the nodes' perimeters, which the cost of a search follows, and how much they have grown since.
    built_perimeter: f32,
    growth: f32,
}

#[inline]
fn node_and_lane(slot: Slot) -> (usize, usize) {
    (slot as usize / WIDTH, slot as usize % WIDTH)
}

impl Tree {
    pub fn new(capacity: usize) -> Self {
        Self {
            // A rebuild needs two nodes for three items at most, which leaves room for many splits before the next.
            nodes: vec![Node::EMPTY; capacity + 2],
            slots: vec![NONE; capacity],
            entries: vec![Entry::default(); capacity],
            root: 0,
            unused: 1,
            first_free: NONE,
            len: 0,
            built_perimeter: 0.0,
            growth: 0.0,
        }
    }

    /// The memory that a tree of this capacity holds.
    pub const fn bytes_for(capacity: usize) -> usize {
        (capacity + 2) * size_of::<Node>() + capacity * (size_of::<Slot>() + size_of::<Entry>())
    }

    pub fn clear(&mut self) {
        self.slots.fill(NONE);
        self.len = 0;
        self.build(0);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn bounds(&self, item: u32) -> Option<Aabb> {
        let (node, lane) = node_and_lane(self.slot(item)?);
        Some(self.nodes[node].lane(lane))
    }

    /// Adds an item, which must be below the capacity, or moves it if it is there.
    pub fn insert(&mut self, item: u32, bounds: Aabb) {
        self.remove(item);
        self.len += 1;
        let entry = Entry { bounds, child: item | ITEM };
        let (node, depth) = self.nearest_node(bounds);
        // Each node on the way may split, and the root then gains a parent.
        if self.unused as usize + depth + 1 > self.nodes.len() {
            let count = self.gather();
            self.entries[count] = entry;
            self.build(count + 1);
        } else {
            self.add(node, entry);
        }
    }

    pub fn remove(&mut self, item: u32) {
        let Some(mut slot) = self.slot(item) else { return };
        self.slots[item as usize] = NONE;
        self.len -= 1;
        loop {
            let (node, lane) = node_and_lane(slot);
            self.nodes[node].children[lane] = NONE;
            self.nodes[node].set_lane(lane, Aabb::EMPTY);
            if node == self.root as usize || self.nodes[node].children != [NONE; WIDTH] {
                return self.refit(node);
            }
            slot = std::mem::replace(&mut self.nodes[node].parent, self.first_free);
            self.first_free = node as u32;
        }
    }

    /// Gives an item a new box and leaves it where it is in the tree, which is quick and suits a short move.
    pub fn update(&mut self, item: u32, bounds: Aabb) {
        let Some(slot) = self.slot(item) else { return self.insert(item, bounds) };
        let (node, lane) = node_and_lane(slot);
        self.nodes[node].set_lane(lane, bounds);
        self.refit(node);
    }

    /// Sorts the tree afresh if changes have worn it, and otherwise does nothing.
    pub fn rebuild(&mut self) {
        if self.growth > WORN * self.built_perimeter {
            let count = self.gather();
            self.build(count);
        }
    }

    #[inline]
    fn slot(&self, item: u32) -> Option<Slot> {
        self.slots.get(item as usize).copied().filter(|&slot| slot != NONE)
    }

    /// The node that holds the items most like `bounds`, and how many nodes lead to it, itself among them.
    fn nearest_node(&self, bounds: Aabb) -> (usize, usize) {
        let (mut index, mut depth) = (self.root as usize, 1);
        loop {
            let node = &self.nodes[index];
            // The growth of a child's box counts most, and its size decides between those that need not grow.
            let cost =
                |lane: usize| node.lane(lane).union(bounds).perimeter() - 0.9 * node.lane(lane).perimeter();
            let lanes = (0..WIDTH).filter(|&lane| node.children[lane] != NONE);
            match lanes.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).map(|lane| node.children[lane]) {
                Some(child) if child & ITEM == 0 => (index, depth) = (child as usize, depth + 1),
                _ => return (index, depth),
            }
        }
    }

    /// A full node splits in two and its parent takes the new half, as in a B-tree, so the tree deepens only at its root.
    fn add(&mut self, node: usize, entry: Entry) {
        let full = self.nodes[node];
        if let Some(lane) = full.children.iter().position(|&child| child == NONE) {
            self.put(node, lane, entry);
            return self.refit(node);
        }
        let mut entries = [entry; WIDTH + 1];
        for (lane, &child) in full.children.iter().enumerate() {
            entries[lane] = Entry { bounds: full.lane(lane), child };
        }
        let middle = build::halve(&mut entries);
        let sibling = self.take_node();
        let halves = [self.fill(node, &entries[..middle]), self.fill(sibling, &entries[middle..])];
        self.growth += halves[1].bounds.perimeter();
        if node == self.root as usize {
            let root = self.take_node();
            self.root = self.fill(root, &halves).child;
        } else {
            let (parent, lane) = node_and_lane(full.parent);
            self.put(parent, lane, halves[0]);
            self.add(parent, halves[1]);
        }
    }

    fn take_node(&mut self) -> usize {
        if self.first_free == NONE {
            self.unused += 1;
            return self.unused as usize - 1;
        }
        let node = self.first_free as usize;
        self.first_free = self.nodes[node].parent;
        node
    }

    /// Makes `node` hold just `entries`, and returns the entry for its own parent.
    fn fill(&mut self, node: usize, entries: &[Entry]) -> Entry {
        self.nodes[node] = Node::EMPTY;
        for (lane, &entry) in entries.iter().enumerate() {
            self.put(node, lane, entry);
        }
        Entry { bounds: self.nodes[node].bounds(), child: node as u32 }
    }

    #[inline]
    fn put(&mut self, node: usize, lane: usize, Entry { bounds, child }: Entry) {
        self.nodes[node].children[lane] = child;
        self.nodes[node].set_lane(lane, bounds);
        let slot = (node * WIDTH + lane) as Slot;
        match child & ITEM {
            0 => self.nodes[child as usize].parent = slot,
            _ => self.slots[(child & !ITEM) as usize] = slot,
        }
    }

    /// Makes the boxes above `node` fit again, as far up as they change.
    fn refit(&mut self, mut node: usize) {
        while node != self.root as usize {
            let (bounds, (parent, lane)) =
                (self.nodes[node].bounds(), node_and_lane(self.nodes[node].parent));
            let old = self.nodes[parent].lane(lane);
            if bounds == old {
                return;
            }
            self.growth += (bounds.perimeter() - old.perimeter()).at_least(0.0);
            self.nodes[parent].set_lane(lane, bounds);
            node = parent;
        }
    }
}
