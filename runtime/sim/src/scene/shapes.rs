//! What the components that draw lines and shapes have in common: their layer, their order and their extent.

use glam::Vec2;
use tickloft_shared::game::Beam;
use tickloft_shared::ids::{FrameId, LayerId};

use super::World;
use super::level::{ConfigLayout, LoadedPrefab, PolygonMesh};
use crate::core::entity::EntityRow;
use crate::core::math::{MinMax, Rect};

/// Where a shape is drawn among the sprites.
#[derive(Clone, Copy)]
pub(crate) struct Depth {
    pub layer: LayerId,
    pub order: i32,
}

macro_rules! shape_kinds {
    ($($kind:ident $field:ident,)*) => {
        /// Those of one entity that have the same order are drawn in this one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum ShapeKind {
            $($kind,)*
        }

        impl ShapeKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn config(self, prefab: &LoadedPrefab) -> &ConfigLayout {
                match self { $(Self::$kind => &prefab.$field,)* }
            }

            /// Whether scripts or rules can write one of its fields. It allocates, so it is for loading.
            pub fn is_written(self, prefab: &LoadedPrefab, field: &str) -> bool {
                prefab.writes(&format!("{self:?}.{field}"))
            }

            /// One bit for each layer that it can be on.
            pub fn layers(self, prefab: &LoadedPrefab, default_layer: LayerId) -> u64 {
                let usual = if prefab.sprite.exists() { prefab.layers } else { 1 << default_layer.0 };
                let add = |all: u64, layer: Option<LayerId>| all | layer.map_or(usual, |layer| 1 << layer.0);
                match self {
                    _ if self.is_written(prefab, "layer") => u64::MAX,
                    $(Self::$kind => prefab.$field.versions().iter().map(|own| own.layer).fold(0, add),)*
                }
            }

            /// `None` if the entity lacks it, or it is disabled.
            pub fn depth(self, world: &World, at: EntityRow) -> Option<Depth> {
                let (layer, order) = match self {
                    $(Self::$kind => world.fields(at, |prefab| &prefab.$field).map(|own| (own.layer, own.order))?,)*
                };
                let of_sprite = || Some(LayerId(world.tables[at.pool].sprite.get(at.row)?.layer.into()));
                Some(Depth { layer: layer.or_else(of_sprite).unwrap_or(world.level.default_layer), order })
            }
        }
    };
}

shape_kinds! {
    TiledSprite tiled_sprite,
    Polygon polygon,
    Rectangle rectangle,
    Circle circle,
    Skeleton skeleton,
    Line line,
    Beam beam,
    Trail trail,
}

impl ShapeKind {
    /// Those of a prefab that lie at their entity, which is all but its trail.
    pub fn attached(prefab: &LoadedPrefab) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&kind| kind != Self::Trail && kind.config(prefab).exists())
    }

    /// Holds all that it draws, in the entity's own space. A beam and a trail have none, as they lie in the world.
    pub fn local_bounds(self, world: &World, at: EntityRow) -> Option<Rect> {
        Some(match self {
            Self::TiledSprite => world
                .fields(at, |prefab| &prefab.tiled_sprite)
                .map(|own| Rect::around(own.offset, 0.5 * own.size))?,
            Self::Rectangle => world
                .fields(at, |prefab| &prefab.rectangle)
                .map(|own| Rect::around(own.offset, 0.5 * own.size))?,
            Self::Circle => world
                .fields(at, |prefab| &prefab.circle)
                .map(|own| Rect::around(own.offset, Vec2::splat(own.radius)))?,
            Self::Polygon => {
                let (depth, mesh) =
                    (world.fields(at, |prefab| &prefab.polygon)?.depth, polygon_mesh(world, at));
                let hangs = mesh.fills.iter().any(|fill| fill.bottom.is_some());
                mesh.bounds.swept(Vec2::new(0.0, if hangs { depth } else { 0.0 }))
            }
            Self::Line => {
                let (own, baked) =
                    (world.fields(at, |it| &it.line)?, world.shared_fields(at, |it| &it.line)?);
                let points = Rect::of_points(&baked.points);
                let widest =
                    baked.widths.iter().copied().fold(1.0, MinMax::at_least) * own.taper.at_least(1.0);
                // A curve strays from its chord by a quarter of that at most.
                let bulge = if own.smooth { 0.25 * points.size().length() } else { 0.0 };
                points.grown(Vec2::splat(2.0 * own.width * widest + bulge))
            }
            Self::Skeleton => {
                let rig = world.level.rigs.get(world.fields(at, |prefab| &prefab.skeleton)?.rig);
                Rect::around(Vec2::ZERO, Vec2::splat(rig.reach))
            }
            Self::Beam | Self::Trail => return None,
        })
    }
}

/// The entity must have a `Polygon`.
pub(crate) fn polygon_mesh<'w>(world: &World<'w>, at: EntityRow) -> &'w PolygonMesh {
    let table = &world.tables[at.pool];
    &table.prefab.polygon_meshes[table.variant(at.row) as usize]
}

/// Those of an entity's shapes that are enabled.
pub(crate) fn depths(world: &World, at: EntityRow) -> impl Iterator<Item = Depth> {
    let kinds = if world.tables[at.pool].prefab.has_shapes { ShapeKind::ALL } else { &[] };
    kinds.iter().filter_map(move |kind| kind.depth(world, at))
}

/// Where a beam starts, and where it would end if nothing cut it short. `None` while it has no target.
pub(crate) fn beam_ends(world: &World, at: EntityRow, beam: &Beam, blend: f32) -> Option<[Vec2; 2]> {
    let pose = world.tables[at.pool].blended_pose(at.row, blend);
    let end = if !beam.target.is_empty() {
        let target = world.closest(world.place(at), beam.target, Some(at))?;
        world.tables[target.pool].blended_pose(target.row, blend).position
    } else if beam.world {
        beam.to
    } else {
        pose.point(beam.to)
    };
    Some([pose.point(beam.offset), end])
}

/// How far a beam reaches from the line between its ends, for an entity of scale 1.
pub(crate) fn beam_reach(world: &World, beam: &Beam) -> f32 {
    let radius = |frame: FrameId| world.level.pack.art.frames[frame.index()].radius() * beam.end_scale;
    let pictures = [beam.start_frame, beam.end_frame].into_iter().flatten().map(radius);
    pictures.fold(beam.width * beam.taper.at_least(1.0), MinMax::at_least)
}
