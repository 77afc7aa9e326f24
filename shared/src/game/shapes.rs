//! Components that draw lines and shapes.
//!
//! A list's default is always empty, since an entity's written fields are copied into a default in the frame.

use glam::Vec2;

use crate::ids::{CollisionLayers, FrameId, LayerId, Tags};
use crate::schema::{Quantity, units::*};
use crate::{Color, choice, record};

/// The most widths, and the most colours, along one line.
pub const MAX_STOPS: usize = 16;

pub(crate) const DRAW_ORDER: Quantity = Quantity::new("", -32_768.0, 32_767.0);
pub(crate) const SWEEP: Quantity = Quantity::new("°", -360.0, 360.0);
const STOPS: Quantity = Quantity::ANY.at_most(MAX_STOPS);
const FRAME_SCALE: Quantity = Quantity::new("×", 0.001, 1000.0);

choice! {
    /// How a line turns a corner.
    #[derive(Copy, Eq)]
    pub enum LineJoin {
        /// With an arc.
        Round,
        /// With a point. One that would be over four widths long is cut off.
        Miter,
        /// With the point cut off.
        Bevel,
    }

    /// How a line or a dash ends.
    #[derive(Copy, Eq)]
    pub enum LineCap {
        /// With half a circle.
        Round,
        /// Right at its end.
        Butt,
        /// Half of its width past its end.
        Square,
    }
}

record! {
    /// Draws a line through points.
    pub struct Line {
        /// From the entity.
        points: Vec<Vec2> => POSITION.at_most(1024),
        /// Joins the last point to the first.
        closed: bool = false,
        /// Curves through the points.
        smooth: bool = false,
        /// At its start. A line that is thinner than a pixel is drawn fainter.
        width: f32 = 4.0 => LENGTH,
        /// The width at its end, as a share of `width`.
        taper: f32 = 1.0 => FACTOR,
        /// Shares of its width, spread evenly from its start to its end.
        widths: Vec<f32> = Vec::new() => FACTOR.at_most(MAX_STOPS),
        /// Its colour, which multiplies `colors` and the picture.
        tint: Color = Color::WHITE,
        /// Spread evenly from its start to its end.
        colors: Vec<Color> = Vec::new() => STOPS,
        /// Its corners.
        join: LineJoin = LineJoin::Round,
        /// Its ends, and those of its dashes.
        cap: LineCap = LineCap::Round,
        /// The length of a dash, with its caps. At 0 the line is unbroken.
        dash: f32 = 0.0 => LENGTH,
        /// Between two dashes. At 0 it is as long as a dash.
        gap: f32 = 0.0 => LENGTH,
        /// Repeats along it from left to right, as high as the line is wide.
        frame: Option<FrameId> = None,
        /// Stretches the picture once over its whole length.
        stretch: bool = false,
        /// How fast the picture and the dashes move towards its end.
        scroll: f32 = 0.0 => VELOCITY,
        /// The drawing layer. With none, that of the entity's sprite, or else the usual one.
        layer: Option<LayerId> = None,
        /// As a sprite's. It is drawn over the entity's sprite if that has the same order.
        order: i32 = 0 => DRAW_ORDER,
        /// Adds light to what is behind, instead of covering it.
        additive: bool = false,
    }

    /// Draws a ribbon where the entity has been. A teleport breaks it, and it outlasts the entity. Rules cannot see it.
    pub struct Trail {
        /// How long each part of it lasts.
        seconds: f32 = 0.3 => Quantity::new("s", 0.01, 60.0),
        /// While it is false nothing is added, and what there is runs out.
        emitting: bool = true,
        /// From the entity, turning with it.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// At its head.
        width: f32 = 8.0 => LENGTH,
        /// The width at its tail, as a share of `width`.
        taper: f32 = 0.0 => FACTOR,
        /// Shares of its width, spread evenly from its head to its tail.
        widths: Vec<f32> = Vec::new() => FACTOR.at_most(MAX_STOPS),
        /// Its colour, which multiplies `colors` and the picture.
        tint: Color = Color::WHITE,
        /// Spread evenly from its head to its tail.
        colors: Vec<Color> = Vec::new() => STOPS,
        /// Fades towards its tail.
        fade: bool = true,
        /// Lies along it, with its right side at the head.
        frame: Option<FrameId> = None,
        /// Stretches the picture once over its whole length. If not, it repeats and stays where it was laid.
        stretch: bool = true,
        /// The drawing layer. With none, that of the entity's sprite, or else the usual one.
        layer: Option<LayerId> = None,
        /// As a sprite's. It is drawn behind the entity's sprite if that has the same order.
        order: i32 = 0 => DRAW_ORDER,
        /// Adds light to what is behind, instead of covering it.
        additive: bool = false,
    }

    /// Draws a straight line from the entity to a point, a target or the first wall. Rules cannot see it.
    pub struct Beam {
        /// Where it starts: from the entity, turning with it.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// Where it ends: from the entity, turning with it.
        to: Vec2 = Vec2::new(200.0, 0.0) => POSITION,
        /// `to` is a point of the world.
        world: bool = false,
        /// It ends at the nearest entity with one of these tags instead, and is not drawn while there is none.
        target: Tags = Tags::NONE,
        /// Solid tiles, `Solid` entities and rigid bodies cut it short.
        blocked: bool = true,
        /// Colliders on these layers cut it short.
        mask: CollisionLayers = CollisionLayers::NONE,
        /// At its start.
        width: f32 = 8.0 => LENGTH,
        /// The width at its end, as a share of `width`.
        taper: f32 = 1.0 => FACTOR,
        /// Its ends.
        cap: LineCap = LineCap::Round,
        /// Its colour, which multiplies the pictures.
        tint: Color = Color::WHITE,
        /// Repeats along it from left to right, as high as the beam is wide.
        frame: Option<FrameId> = None,
        /// Stretches the picture once over its whole length.
        stretch: bool = false,
        /// How fast the picture moves towards its end.
        scroll: f32 = 0.0 => VELOCITY,
        /// Drawn over its start, facing along it.
        start_frame: Option<FrameId> = None,
        /// Drawn over its end, facing along it.
        end_frame: Option<FrameId> = None,
        /// Scales those two.
        end_scale: f32 = 1.0 => FACTOR,
        /// The drawing layer. With none, that of the entity's sprite, or else the usual one.
        layer: Option<LayerId> = None,
        /// As a sprite's. It is drawn over the entity's sprite if that has the same order.
        order: i32 = 0 => DRAW_ORDER,
        /// Adds light to what is behind, instead of covering it.
        additive: bool = false,
    }

    /// Fills an outline with a colour or a repeating picture, and can lay strips such as grass along its edges.
    pub struct Polygon {
        /// Its corners, convex or concave. With none, it has the outline that the entity's `Collider` starts with.
        points: Vec<Vec2> = Vec::new() => POSITION.at_most(256),
        /// Its colour, which multiplies the picture. Its alpha applies to the edges too.
        tint: Color = Color::WHITE,
        /// Repeats over it, from the entity's position.
        frame: Option<FrameId> = None,
        /// Scales the picture.
        frame_scale: Vec2 = Vec2::ONE => FRAME_SCALE,
        /// Moves the picture.
        frame_offset: Vec2 = Vec2::ZERO => POSITION,
        /// How fast the picture moves.
        scroll: Vec2 = Vec2::ZERO => VELOCITY,
        /// Each edge of the outline takes the first of these that faces its way. Earlier ones are drawn on top.
        edges: Vec<PolygonEdge> = Vec::new() => Quantity::ANY.at_most(8),
        /// How far the fill reaches below the lowest point of a collider's open `Chain`. At 0 only the edges are drawn.
        depth: f32 = 128.0 => LENGTH,
        /// Smooths its outline. Turn it off for polygons that must meet with no seam.
        antialias: bool = true,
        /// The drawing layer. With none, that of the entity's sprite, or else the usual one.
        layer: Option<LayerId> = None,
        /// As a sprite's. It is drawn over the entity's sprite if that has the same order.
        order: i32 = 0 => DRAW_ORDER,
        /// Adds light to what is behind, instead of covering it.
        additive: bool = false,
    }

    /// A strip along those edges of a polygon that face one way.
    pub struct PolygonEdge {
        /// Repeats along the edge, with its top outwards.
        frame: Option<FrameId> = None,
        /// Its colour, which multiplies the picture.
        tint: Color = Color::WHITE,
        /// Which way its edges face, within the entity. -90 is up.
        facing: f32 = -90.0 => ANGLE,
        /// The range of directions about `facing`. 360 takes every edge.
        spread: f32 = 120.0 => ARC,
        /// At 0, the picture's height, or 4 with no picture.
        width: f32 = 0.0 => LENGTH,
        /// How far its middle lies outside the edge.
        offset: f32 = 0.0 => Quantity::new("px", -1e6, 1e6),
        /// How far it goes on past its ends.
        overhang: f32 = 0.0 => LENGTH,
    }

    /// Draws a disc, a ring, an arc or a pie.
    pub struct Circle {
        /// To its outer edge.
        radius: f32 = 16.0 => LENGTH,
        /// Of a ring or an arc, inwards from the radius. At 0 it is filled.
        thickness: f32 = 0.0 => LENGTH,
        /// Where an arc or a pie starts.
        start: f32 = 0.0 => ANGLE,
        /// How far it goes round, clockwise.
        sweep: f32 = 360.0 => SWEEP,
        /// The thickness at its start, as a share of that at its end.
        taper: f32 = 1.0 => FRACTION,
        /// Adds half a circle to each end of an arc.
        round_ends: bool = false,
        /// From the entity to its centre.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// Its colour, which multiplies the picture.
        tint: Color = Color::WHITE,
        /// Its colour goes from `tint` at its start to this at its end.
        end_tint: Option<Color> = None,
        /// Stretched over the square round it.
        frame: Option<FrameId> = None,
        /// The drawing layer. With none, that of the entity's sprite, or else the usual one.
        layer: Option<LayerId> = None,
        /// As a sprite's. It is drawn over the entity's sprite if that has the same order.
        order: i32 = 0 => DRAW_ORDER,
        /// Adds light to what is behind, instead of covering it.
        additive: bool = false,
    }

    /// Draws a box or its outline, with square or round corners.
    pub struct Rectangle {
        /// Width and height.
        size: Vec2 = Vec2::splat(32.0) => LENGTH,
        /// Of its corners.
        radius: f32 = 0.0 => LENGTH,
        /// Of an outline, inwards from the edge. At 0 it is filled.
        thickness: f32 = 0.0 => LENGTH,
        /// From the entity to its middle.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// Its colour, which multiplies the picture.
        tint: Color = Color::WHITE,
        /// Stretched over it.
        frame: Option<FrameId> = None,
        /// The drawing layer. With none, that of the entity's sprite, or else the usual one.
        layer: Option<LayerId> = None,
        /// As a sprite's. It is drawn over the entity's sprite if that has the same order.
        order: i32 = 0 => DRAW_ORDER,
        /// Adds light to what is behind, instead of covering it.
        additive: bool = false,
    }

    /// Repeats a picture over a box.
    pub struct TiledSprite {
        /// It starts at the top left corner.
        frame: FrameId,
        /// Width and height.
        size: Vec2 = Vec2::splat(64.0) => LENGTH,
        /// From the entity to its middle.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// Multiplies the picture's colours and alpha.
        tint: Color = Color::WHITE,
        /// Scales the picture.
        frame_scale: Vec2 = Vec2::ONE => FRAME_SCALE,
        /// Moves the picture.
        frame_offset: Vec2 = Vec2::ZERO => POSITION,
        /// How fast the picture moves.
        scroll: Vec2 = Vec2::ZERO => VELOCITY,
        /// The drawing layer. With none, that of the entity's sprite, or else the usual one.
        layer: Option<LayerId> = None,
        /// As a sprite's. It is drawn over the entity's sprite if that has the same order.
        order: i32 = 0 => DRAW_ORDER,
        /// Adds light to what is behind, instead of covering it.
        additive: bool = false,
    }
}
