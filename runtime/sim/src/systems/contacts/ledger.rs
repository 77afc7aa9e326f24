//! The contacts of this step as they are found, beside those of the last.

use std::ops::{ControlFlow, Range};

use crate::core::entity::Entity;
use crate::core::pool::Queue;
use crate::scene::state::Contact;

/// Orders pairs by the age of the first and then of the second.
#[inline]
pub(super) fn pair_key(seeker: Entity, target: Entity) -> u64 {
    u64::from(seeker.key().serial) << 32 | u64::from(target.key().serial)
}

pub(super) struct Ledger<'a> {
    /// The last step's contacts by [`pair_key`], each with whether it goes on.
    pub earlier: &'a mut [(Contact, bool)],
    pub contacts: &'a mut Queue<Contact>,
}

impl Ledger<'_> {
    /// The pair's place in `earlier`, if it touched in the last step.
    #[inline]
    pub fn known(&self, seeker: Entity, target: Entity) -> Option<usize> {
        let key = |(contact, _): &(Contact, bool)| pair_key(contact.seeker, contact.target);
        self.earlier.binary_search_by_key(&pair_key(seeker, target), key).ok()
    }

    /// The places in `earlier` of all that a seeker touched.
    pub fn known_of(&self, seeker: Entity) -> Range<usize> {
        let first = self.earlier.partition_point(|(contact, _)| contact.seeker < seeker);
        first
            ..first + self.earlier[first..].iter().take_while(|(contact, _)| contact.seeker == seeker).count()
    }

    /// Breaks when the budget is spent.
    #[inline]
    pub fn add(
        &mut self,
        [seeker, target]: [Entity; 2],
        known: Option<usize>,
        mutual: bool,
        share: f32,
    ) -> ControlFlow<()> {
        let next_hit = known.map_or(0.0, |index| {
            self.earlier[index].1 = true;
            self.earlier[index].0.next_hit
        });
        let contact = Contact { seeker, target, mutual, began: known.is_none(), share, next_hit };
        if self.contacts.push(contact) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// Orders one seeker's contacts, which begin at `first`, so that a bullet hits what is in its way first.
    #[inline]
    pub fn sort_from(&mut self, first: usize) {
        if self.contacts.len() > first + 1 {
            self.contacts[first..]
                .sort_unstable_by(|a, b| a.share.total_cmp(&b.share).then(a.target.cmp(&b.target)));
        }
    }
}
