//! A prefab as systems read it: its components' fields, its rules and its parts.

use glam::Vec2;
use tickloft_shared::game::*;
use tickloft_shared::ids::{CollisionLayers, FieldId, LayerId, RigId, Tags};
use tickloft_shared::pack::{FieldSpec, Pack, Placement, PrefabPool};

use super::components::Components;
use super::config::Config;
use super::polygon_mesh::PolygonMesh;
use super::polyline::Routes;
use super::prepared_script::PreparedScript;
use crate::collision::{ColliderPieces, Compound, CompoundHandle};
use crate::core::pose::Pose;
use crate::scene::events::{EventKind, Subscriptions};

/// One placement of a prefab: a child that spawns with its parent, or an entity of the scene.
#[derive(Clone, Copy)]
pub(crate) struct PrefabInstance {
    pub pool: usize,
    pub variant: u32,
    /// As [`Placement::name`].
    pub name: u32,
    pub local: Pose,
}

pub(crate) struct LoadedPrefab {
    pub pool: usize,
    pub name: String,
    /// The prefab whose budget sizes the pool.
    pub setting: String,
    /// The project's prefab that its entities are instances of, or nothing.
    pub instance_of: String,
    pub budget: Budget,
    /// As an entity starts. `Table::has` knows what it has now.
    pub tags: Tags,
    /// Whether scripts or rules may add and remove tags.
    pub retagged: bool,
    /// The fields that each entity stores for itself, with their names, in the order of its written words.
    pub written: Vec<(FieldId, String)>,
    /// The pack's, for reading written sets of tags.
    pub wide_tag_sets: Vec<Tags>,
    pub enabled_setting: Option<usize>,
    pub scale: Vec2,
    pub rules: Vec<Rule>,
    pub subscriptions: Subscriptions,
    pub parts: Vec<PrefabInstance>,
    /// How many rows one spawn takes from each pool, its own first.
    pub needs: Vec<(usize, usize)>,
    /// Whether any instance can have a parent.
    pub attachable: bool,
    /// A timeline looks for some of its entities by name.
    pub is_named: bool,
    /// Whether any instance starts with a child.
    pub has_children: bool,
    /// Whether scripts or rules may attach a child to one.
    pub adopts: bool,
    /// Whether a component that gives it a velocity can be disabled.
    pub movers_switch: bool,
    /// Whether the solver has a body for each entity: it is a `RigidBody`, or a `Solid` in a scene that has one.
    pub has_body: bool,
    /// Whether it is a character in a scene that has rigid bodies.
    pub has_stand_in: bool,
    pub has_joints: bool,
    /// What the solver keeps for each of its entities.
    pub solver_bytes: usize,
    pub variants: u32,
    /// One bit for each layer that its sprites can be on.
    pub layers: u64,
    /// Over all variants, and all that can be written.
    pub collider_layers: CollisionLayers,
    pub collider_mask: CollisionLayers,
    /// Whether `Table::is_upright` holds for every collider that its entities can come to have.
    pub always_upright: bool,
    pub pieces: Config<ColliderPieces>,
    pub route: Config<Routes>,
    /// Whether it has a component that draws a line or a shape.
    pub has_shapes: bool,
    /// By variant, if it has a `Polygon`.
    pub polygon_meshes: Vec<std::sync::Arc<PolygonMesh>>,
    /// Every rig that its entities can have, and whether any of those has a constraint.
    pub rigs: Vec<RigId>,
    pub has_constraints: bool,
    /// The most pictures that its skeleton shows at once.
    pub rig_pieces: usize,
    /// The memory of its largest script.
    pub script_words: usize,
    components: Components,
}

impl std::ops::Deref for LoadedPrefab {
    type Target = Components;

    fn deref(&self) -> &Components {
        &self.components
    }
}

impl LoadedPrefab {
    pub(super) fn new(pool: usize, entry: &PrefabPool, pack: &Pack) -> Self {
        let prefab = &pack.prefabs[entry.prefab.index()];
        let mut components = Components::default();
        components.add(0, &prefab.components, &prefab.disabled);
        let mut written = Vec::new();
        for &id in &entry.writes.fields {
            if components.owner_of(pack.field(id)).is_some() {
                components.add_cell(pack.field(id), written.len());
                written.push((id, pack.field(id).name.clone()));
            }
        }
        Self {
            pool,
            name: prefab.name.clone(),
            setting: entry.setting.clone(),
            instance_of: prefab.instance_of.clone(),
            budget: entry.budget,
            tags: prefab.tags,
            retagged: entry.writes.tags,
            wide_tag_sets: if written.is_empty() { Vec::new() } else { pack.header.wide_tag_sets.clone() },
            written,
            enabled_setting: prefab.enabled_setting.map(|word| word as usize),
            scale: prefab.scale.unwrap_or(Vec2::ONE),
            rules: prefab.rules.clone(),
            subscriptions: Subscriptions::of(&prefab.rules),
            parts: Vec::new(),
            needs: Vec::new(),
            attachable: entry.writes.parent,
            is_named: false,
            adopts: false,
            movers_switch: false,
            has_children: !prefab.parts.is_empty(),
            has_body: false,
            has_stand_in: false,
            has_joints: false,
            solver_bytes: 0,
            variants: 1,
            layers: 0,
            collider_layers: CollisionLayers::NONE,
            collider_mask: CollisionLayers::NONE,
            always_upright: true,
            pieces: Config::default(),
            route: Config::default(),
            has_shapes: false,
            polygon_meshes: Vec::new(),
            rigs: Vec::new(),
            has_constraints: false,
            rig_pieces: 0,
            script_words: 0,
            components,
        }
    }

    /// Stores one more field for each entity, of a component that it has. Nothing that was worked out at load may
    /// depend on that field.
    pub fn store_field(&mut self, id: FieldId, field: &FieldSpec) {
        self.components.add_cell(field, self.written.len());
        self.written.push((id, field.name.clone()));
    }

    pub(super) fn add_variant(&mut self, placement: &Placement) -> u32 {
        if placement.overrides.is_empty() {
            return 0;
        }
        self.components.add(self.variants, &placement.overrides, &placement.disabled);
        self.variants += 1;
        self.variants - 1
    }

    /// Works out what depends on every variant.
    pub(super) fn finish(&mut self, needs: Vec<(usize, usize)>, default_layer: LayerId) {
        let layers = self.sprite.versions().iter().map(|sprite| 1 << sprite.layer.unwrap_or(default_layer).0);
        self.layers = layers.fold(0, |all, layer: u64| all | layer);
        for collider in self.components.collider.versions() {
            self.collider_layers.0 |= collider.layers.0;
            self.collider_mask.0 |= collider.mask.0;
        }
        if self.writes("Sprite.layer") {
            self.layers = u64::MAX;
        }
        if self.writes("Collider.layers") {
            self.collider_layers = CollisionLayers::ALL;
        }
        if self.writes("Collider.mask") {
            self.collider_mask = CollisionLayers::ALL;
        }
        let reshaped = self.writes("Path.repeat") || self.writes("Path.smooth");
        self.route = self.path.map(|path| Routes::new(path, reshaped));
        self.movers_switch = self.movers().iter().any(|mover| mover.switches());
        let has_joints = self.joints().next().is_some();
        (self.needs, self.has_joints) = (needs, has_joints);
    }

    /// Call it when every variant has been added.
    pub(super) fn add_shapes(&mut self, pack: &Pack) {
        self.pieces = self.collider.map(|collider| ColliderPieces::new(collider, pack));
        self.has_shapes = self.shapes().iter().any(|shape| shape.exists());
        self.polygon_meshes = PolygonMesh::of_variants(self, pack);
        let reshaped =
            ["Collider.shape", "Collider.turns", "Collider.angle"].iter().any(|it| self.writes(it));
        self.always_upright = !reshaped
            && !self.rigid_body.exists()
            && self.collider.versions().iter().all(|it| it.has_upright_shape() && it.more.is_empty());
    }

    /// The handle must be of one of its entities.
    pub fn compound(&self, handle: CompoundHandle) -> Compound<'_> {
        handle.bind(self.pieces.get(handle.variant()).expect("only a collider has a handle"))
    }

    /// The most convex pieces and chain segments that one of its entities can have.
    pub fn most_pieces(&self) -> usize {
        self.pieces.versions().iter().map(ColliderPieces::most_pieces).max().unwrap_or(0)
    }

    pub(super) fn add_scripts(&mut self, pack: &Pack, prepared: &[PreparedScript]) {
        for script in self.components.script.versions() {
            self.script_words =
                self.script_words.max(pack.scripts.programs[script.name.index()].memory.len());
            prepared[script.name.index()].awaited().for_each(|what| self.subscriptions.add(what));
        }
    }

    /// Whether its entities store a field, such as "Health.max". It searches, so it is for loading.
    pub fn writes(&self, field: &str) -> bool {
        self.written.iter().any(|(_, name)| name == field)
    }

    /// Every tag that one of its entities can come to have.
    pub fn possible_tags(&self) -> Tags {
        if self.retagged { Tags::ALL } else { self.tags }
    }

    /// Whether something steers it, step by step, to a speed of its own.
    pub fn is_steered(&self) -> bool {
        self.top_down.exists() || self.platformer.exists() || self.patrol.exists() || self.chase.exists()
    }

    pub fn has_velocity(&self) -> bool {
        self.has_mover() || self.rigid_body.exists()
    }

    /// Whether it has a component, other than `RigidBody`, that gives it a velocity.
    pub fn has_mover(&self) -> bool {
        self.is_steered() || self.projectile.exists() || self.body.exists() || self.magnet.exists()
    }

    pub fn has_footing(&self) -> bool {
        let lands =
            || [EventKind::Land, EventKind::Wall].into_iter().any(|it| self.subscriptions.includes(it));
        self.is_steered()
            || self.body.exists() && self.collider.exists() && !self.projectile.exists()
            || self.rigid_body.exists() && lands()
    }

    /// Whether it can pin a mover, and must then remember what it was denied.
    pub fn can_be_held_back(&self) -> bool {
        self.solid.exists()
            || self.rigid_body.exists() && (self.path.exists() || self.sine.exists() || self.orbit.exists())
    }

    /// Whether a rule has to remember when it last fired.
    pub fn has_rule_cooldowns(&self) -> bool {
        self.rules.iter().any(|rule| rule.once || rule.cooldown > 0.0)
    }
}
