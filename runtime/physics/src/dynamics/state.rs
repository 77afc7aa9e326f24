//! Saving and restoring a world. What is saved depends on no capacity and on no index.

use super::World;
use super::store::{Listed, StateReader, StateWriter};

/// The bytes are not a world's, or it does not fit the pools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadState;

impl World {
    /// A world that has never had a body writes only zeros and empty lists.
    pub fn save(&self, out: &mut impl StateWriter) {
        self.bodies.save("bodies", out);
        self.shapes.save("shapes", out);
        self.contacts.save("contacts", out);
        self.joints.save("joints", out);
        let with_terrain = self.contacts.iter().filter(|(_, contact)| contact.is_with_terrain());
        out.put("edges", &Listed(with_terrain.map(|(index, _)| &self.edges[index as usize])));
        out.put("moved", &Listed(self.broad_phase.moved.iter()));
        self.events.save(out);
        out.put("gravity", &self.gravity);
        out.put("sleep_countdown", &self.sleep_countdown);
    }

    /// After an error the world is empty.
    pub fn load(&mut self, input: &mut impl StateReader) -> Result<(), BadState> {
        self.clear();
        let loaded =
            self.read(input).is_some() && self.validate_state().is_ok() && self.rebuild_indexes().is_some();
        if !loaded {
            self.clear();
        }
        loaded.then_some(()).ok_or(BadState)
    }

    fn read(&mut self, input: &mut impl StateReader) -> Option<()> {
        self.bodies.load(input)?;
        self.shapes.load(input)?;
        self.contacts.load(input)?;
        self.joints.load(input)?;
        let with_terrain = self.contacts.iter().filter(|(_, contact)| contact.is_with_terrain());
        (input.take::<usize>()? == with_terrain.clone().count()).then_some(())?;
        for (index, _) in with_terrain {
            *self.edges.reach(index, Default::default()) = input.take()?;
        }
        for _ in 0..input.take::<usize>()? {
            let shape = input.take().filter(|&shape| self.shapes.is_live(shape))?;
            self.broad_phase.moved.insert(shape).then_some(())?;
        }
        self.events.load(input)?;
        self.gravity = input.take()?;
        self.sleep_countdown = input.take()?;
        Some(())
    }

    /// Each list is linked in the order of creation, which gives it the order that it had.
    fn rebuild_indexes(&mut self) -> Option<()> {
        self.shapes.by_age(&mut self.scratch);
        for &index in self.scratch.iter() {
            let shape = &mut self.shapes[index];
            let body = &self.bodies[shape.body];
            shape.bounds = shape.geometry.bounds(body.transform());
            self.body_shapes.insert(shape.body, index);
            self.broad_phase.tree(body).insert(index, shape.fat_bounds);
            self.broad_phase.note_wall(index, shape, body);
        }
        let mut cursor = 0;
        while let Some(index) = self.bodies.next(&mut cursor) {
            self.bodies[index].mass_data = self.mass_data_of(index);
            if self.bodies[index].awake {
                self.awake_bodies.insert(index);
            }
        }
        self.pairs.reset(self.contacts.len());
        self.contacts.by_age(&mut self.scratch);
        for &index in self.scratch.iter() {
            let pair = self.pair_of(index);
            self.find_contact(pair).is_none().then_some(())?;
            self.pairs.insert(pair.key(), index);
            self.body_contacts.insert_pair(self.contacts[index].bodies, index);
            self.active_contacts.insert(index);
        }
        self.joints.by_age(&mut self.scratch);
        for &index in self.scratch.iter() {
            self.body_joints.insert_pair(self.joints[index].bodies(), index);
            self.active_joints.insert(index);
        }
        Some(())
    }
}
