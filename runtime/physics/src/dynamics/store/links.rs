//! For each body, a doubly linked list of its shapes, of its ends of contacts, or of its ends of joints.

use super::{Account, Fixed, NONE};

#[derive(Clone, Copy)]
struct Node {
    previous: u32,
    next: u32,
}

/// The newest is first. The ground has no list.
pub struct Links {
    heads: Fixed<u32>,
    nodes: Fixed<Node>,
}

impl Links {
    pub fn new(bodies: &mut Account, items: &mut Account, ends: usize) -> Self {
        Self { heads: bodies.list(), nodes: items.list_of(items.capacity * ends) }
    }

    pub fn insert(&mut self, body: u32, node: u32) {
        if body == NONE {
            return;
        }
        let next = std::mem::replace(self.heads.reach(body, NONE), node);
        let linked = Node { previous: NONE, next };
        *self.nodes.reach(node, linked) = linked;
        if next != NONE {
            self.nodes[next as usize].previous = node;
        }
    }

    pub fn remove(&mut self, body: u32, node: u32) {
        if body == NONE {
            return;
        }
        let Node { previous, next } = self.nodes[node as usize];
        match previous {
            NONE => self.heads[body as usize] = next,
            _ => self.nodes[previous as usize].next = next,
        }
        if next != NONE {
            self.nodes[next as usize].previous = previous;
        }
    }

    /// Links both ends of a contact or a joint. Its nodes are `2 item` and `2 item + 1`.
    pub fn insert_pair(&mut self, bodies: [u32; 2], item: u32) {
        self.insert(bodies[0], 2 * item);
        self.insert(bodies[1], 2 * item + 1);
    }

    pub fn remove_pair(&mut self, bodies: [u32; 2], item: u32) {
        self.remove(bodies[0], 2 * item);
        self.remove(bodies[1], 2 * item + 1);
    }

    /// A cursor for [`Self::next`].
    #[inline]
    pub fn start(&self, body: u32) -> u32 {
        self.heads.get(body as usize).copied().unwrap_or(NONE)
    }

    /// The node under the cursor, which moves on. The node that it gives may then be removed.
    #[inline]
    pub fn next(&self, cursor: &mut u32) -> Option<u32> {
        let next = self.nodes.get(*cursor as usize)?.next;
        Some(std::mem::replace(cursor, next))
    }

    /// As [`Self::next`], for pairs: the item, and which of its ends is the far one.
    #[inline]
    pub fn next_pair(&self, cursor: &mut u32) -> Option<(u32, usize)> {
        self.next(cursor).map(|node| (node / 2, 1 - node as usize % 2))
    }

    pub fn iter(&self, body: u32) -> impl Iterator<Item = u32> + Clone {
        let mut cursor = self.start(body);
        std::iter::from_fn(move || self.next(&mut cursor))
    }

    pub fn pairs(&self, body: u32) -> impl Iterator<Item = (u32, usize)> {
        let mut cursor = self.start(body);
        std::iter::from_fn(move || self.next_pair(&mut cursor))
    }

    pub fn clear(&mut self) {
        self.heads.clear();
        self.nodes.clear();
    }
}
