//! What a tool reads from a running game: its live entities. These may allocate.

use glam::Vec2;
use tickloft_shared::bytecode::Word;
use tickloft_shared::game::Transform;
use tickloft_shared::ids::{ClipId, FieldId, Tags, ValueId};

use super::Game;
use super::tools::outline;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::Rect;
use crate::systems::{fields, values};

/// One live entity, as it stands now.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Watched {
    /// Its prefab, or the name that the bake made up for one.
    pub prefab: String,
    /// Its place in the scene's list, unless it was spawned.
    pub placed: Option<usize>,
    /// In the world.
    pub transform: Transform,
    /// Of its sprite, or else its collider, or else a small box.
    pub corners: [Vec2; 4],
    /// In steps.
    pub age: u32,
    pub velocity: Option<Vec2>,
    pub health: Option<f64>,
    pub clip: Option<ClipId>,
    /// Its own instance values.
    pub values: Vec<(ValueId, f64)>,
    /// The fields that scripts and rules have written, as they are now.
    pub fields: Vec<(FieldId, Word)>,
    /// Its tags, if they are no longer its prefab's.
    pub tags: Option<Tags>,
}

impl Game {
    /// `None` once it is gone.
    pub fn watch(&mut self, entity: Entity) -> Option<Watched> {
        let placed = self.stage.placed.iter().position(|&other| other == entity);
        // A field that only a tweak has written is not among the pack's.
        let listed = self.pack().header.fields.len();
        self.inspect(|world| {
            let at = world.find(entity)?;
            let table = &world.tables[at.pool];
            let own =
                world.shared_fields(at, |prefab| &prefab.variables).into_iter().flat_map(|own| &own.values);
            Some(Watched {
                prefab: table.prefab.name.clone(),
                placed,
                transform: table.pose(at.row).to_transform(),
                corners: outline(world, at),
                age: world.age(at),
                velocity: world.velocity(entity),
                health: world.exact_health(entity),
                clip: table.animator.get(at.row).map(|playing| playing.clip),
                values: own.map(|own| (own.value, values::get(world, own.value, Some(at)))).collect(),
                fields: fields::written(world, at).filter(|(field, _)| field.index() < listed).collect(),
                tags: Some(table.tags(at.row)).filter(|&tags| tags != table.prefab.tags),
            })
        })
    }

    /// Each prefab that has live entities, with those from oldest to newest.
    pub fn live_entities(&mut self) -> Vec<(String, Vec<Entity>)> {
        self.inspect(|world| {
            let tables = world.tables.iter().filter(|table| table.len() > 0);
            tables
                .map(|table| {
                    let mut entities: Vec<_> = (0..table.len()).map(|row| table.entity(row)).collect();
                    entities.sort_unstable();
                    (table.prefab.name.clone(), entities)
                })
                .collect()
        })
    }

    /// The smallest entity within `reach` of a point, so that a backdrop does not hide what is before it.
    pub fn entity_at(&mut self, point: Vec2, reach: f32) -> Option<Entity> {
        self.inspect(|world| {
            let tables = world.tables.iter().enumerate();
            let all =
                tables.flat_map(|(pool, table)| (0..table.len()).map(move |row| EntityRow { pool, row }));
            let hit = |at| {
                let bounds = outline(world, at).into_iter().map(Rect::point).reduce(Rect::union)?;
                let near = bounds.clamp(point).distance(point) <= reach;
                near.then(|| (bounds.size().element_product(), world.entity(at)))
            };
            all.filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, entity)| entity)
        })
    }
}
