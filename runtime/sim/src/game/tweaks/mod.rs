//! Changes to a running game from a tool or a recording. They are made between two steps, and may allocate.

mod control;
mod target;

use std::sync::Arc;

pub use control::Control;
use target::{Found, Target};
use tickloft_shared::game::FieldCatalog;
use tickloft_shared::ids::{FieldId, RefKind};
use tickloft_shared::pack::{FieldSpec, Pack};
use tickloft_shared::replay::{Amount, CAMERA, Owner, ReplayError, Tweak};

use super::Game;
use super::stage::Stage;
use crate::core::entity::{Entity, EntityRow};
use crate::scene::World;

/// Something that a [`Tweak`] can set, as it is now.
#[derive(Clone, Debug, PartialEq)]
pub struct Dial {
    /// This and `item` are as a tweak has them.
    pub name: String,
    pub item: Option<u32>,
    pub control: Control,
    pub amount: Amount,
}

impl Game {
    /// What can be set of an entity, or with none of the scene. Of a list, only the first `most_items` are given.
    pub fn dials(&mut self, entity: Option<Entity>, most_items: u32) -> Vec<Dial> {
        let catalog = FieldCatalog::default();
        self.inspect(|world| {
            let Some(at) = entity.map_or(Some(None), |entity| world.find(entity).map(Some)) else {
                return Vec::new();
            };
            let dial = |(name, item): (String, Option<u32>)| {
                let Found { control, word, .. } = target::find(world, &catalog, at, &name, item)?;
                Some(Dial { amount: control.amount(word), control, name, item })
            };
            target::names(world, &catalog, at, most_items).into_iter().filter_map(dial).collect()
        })
    }

    /// The number that tells an entity from every other of its scene, in any game that plays the same run.
    pub fn serial_of(entity: Entity) -> u32 {
        entity.key().serial
    }

    /// What a tweak calls the live entity that has this serial.
    pub fn owner(&mut self, serial: u32) -> Option<Owner> {
        self.inspect(|world| {
            let (table, row) = world.tables.iter().find_map(|table| {
                Some((table, (0..table.len()).find(|&row| table.entity(row).key().serial == serial)?))
            })?;
            // The name of a pool that the bake made up changes as its scene is edited, so it is the last resort.
            let tag =
                world.level.pack.name_of(RefKind::Tag, table.tags(row).bits().trailing_zeros() as usize);
            let prefab = Some(table.prefab.instance_of.as_str()).filter(|name| !name.is_empty());
            let name = prefab.or(tag).unwrap_or(&table.prefab.name);
            let older = world.called(name).filter(|&at| world.entity(at) < table.entity(row));
            Some(Owner { name: name.to_owned(), nth: older.count() as u32 })
        })
    }

    /// What a test of the level starts from: the entity that a player steers, or else the one that the camera follows.
    /// Steering comes first, since many cameras follow a stand-in that a script keeps near the hero.
    pub fn hero(&mut self) -> Option<Entity> {
        self.inspect(|world| {
            let follow = world.level.settings().camera.follow;
            let rows = world.tables.iter().flat_map(|table| (0..table.len()).map(move |row| (table, row)));
            let ranked = rows.map(|(table, row)| {
                let prefab = table.prefab;
                let is_steered =
                    prefab.platformer.exists() || prefab.top_down.exists() || prefab.drag_move.exists();
                (!is_steered, !table.has(row, follow), table.entity(row))
            });
            ranked.filter(|&(unsteered, unfollowed, _)| !(unsteered && unfollowed)).min().map(|rank| rank.2)
        })
    }

    /// A number is brought within its range. After an error the state is as it was.
    pub fn tweak(&mut self, tweak: &Tweak) -> Result<(), ReplayError> {
        if !tweak.is_sound() {
            return Err(ReplayError::new("that number is too large"));
        } else if self.pending_scene().is_some() {
            return Err(ReplayError::new("a scene is about to start"));
        }
        let (at, Found { mut target, control, .. }) = self.inspect(|world| look_up(world, tweak))?;
        let word = control.word(&tweak.name, &tweak.to)?;
        if let (Target::Unstored(field), Some(at)) = (&target, at) {
            target = Target::Field(self.stage.store_field(at.pool, field));
        }
        self.stage.with_world(|world, _| target.set(world, at, word)).map_err(ReplayError::new)
    }
}

/// Whether a value is the length of a script's list, map or text, or is in the keys of a map.
fn is_structure(pack: &Pack, name: &str) -> bool {
    // The compiler gives a length its capacity as a limit, which a struct's field of that name lacks.
    let is_length = |name: &str| {
        let value = pack.value_named(name).filter(|_| name.ends_with(".length"));
        value.is_some_and(|value| pack.settings().values[value.index()].max.is_some())
    };
    let is_key = |(at, part): (usize, &str)| {
        matches!(name[at + part.len()..].chars().next(), None | Some('.'))
            && is_length(&format!("{}.length", &name[..at]))
    };
    is_length(name) || pack.value_named(name).is_some() && name.match_indices(".key").any(is_key)
}

fn look_up(world: &World, tweak: &Tweak) -> Result<(Option<EntityRow>, Found), ReplayError> {
    let Tweak { name, item, owner, .. } = tweak;
    if owner.is_none() && is_structure(&world.level.pack, name) {
        let message = format!("`{name}` cannot be set: a length and a map's keys must agree with the items");
        return Err(ReplayError::new(message).help("set an item, or have a script add or remove one"));
    }
    let mut at = None;
    if let Some(Owner { name: called, nth }) = owner {
        let mut all: Vec<_> = world.called(called).collect();
        all.sort_unstable_by_key(|&at| world.entity(at));
        at = all.get(*nth as usize).copied();
        match all.len() {
            _ if at.is_some() => {}
            0 if called == CAMERA && name == "position" => return Ok((None, target::camera(world))),
            0 => return Err(ReplayError::new(format!("no `{called}` is alive"))),
            count => return Err(ReplayError::new(format!("`{called}` has only {count} alive"))),
        }
    }
    let catalog = FieldCatalog::default();
    let found = target::find(world, &catalog, at, name, *item).ok_or_else(|| {
        let whose = owner.as_ref().map_or("the scene".into(), |owner| format!("`{}`", owner.name));
        let item = item.map(|item| format!("[{}]", item + 1)).unwrap_or_default();
        let names = target::names(world, &catalog, at, 1);
        let names = names
            .iter()
            .filter(|(own, item)| own != name && target::find(world, &catalog, at, own, *item).is_some());
        ReplayError::new(format!("{whose} has no `{name}{item}` that can be set"))
            .suggest(name, names.map(|(name, _)| name.as_str()))
    })?;
    Ok((at, found))
}

impl Stage {
    /// Has a pool store a field that no script or rule writes. What is not written adds nothing to the hash, so the
    /// game plays on as it would have.
    pub(super) fn store_field(&mut self, pool: usize, field: &FieldSpec) -> FieldId {
        let id = self.level.pack.named::<FieldId>(&field.name).unwrap_or_else(|| {
            let fields = &mut Arc::make_mut(&mut Arc::make_mut(&mut self.level.pack).header).fields;
            fields.push(field.clone());
            FieldId(fields.len() as u16 - 1)
        });
        self.level.prefabs[pool].store_field(id, field);
        self.store.widen(&self.level.prefabs[pool]);
        self.tuned.push((pool, field.clone()));
        id
    }
}
