//! Draws one component, trail or call of a script with a pen.

use glam::{Affine2, Vec2};
use tickloft_shared::game::{Circle, LineCap, LineJoin, Rectangle};

use super::fill::{self, Filler, Paint};
use super::path::{LineStyle, Path};
use super::pen::Pen;
use super::scroll::Scrolls;
use super::{rounded, skeleton};
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::{MinMax, Rect};
use crate::core::pose::Pose;
use crate::scene::World;
use crate::scene::effects::{Drawing, Figure, Ribbon, TRAIL_SAMPLES};
use crate::scene::level::{Level, LoadedPrefab};
use crate::scene::shapes::{ShapeKind, beam_ends, polygon_mesh};
use crate::skeleton::Poser;

/// When and where a shape is drawn.
#[derive(Clone, Copy)]
pub(super) struct Placing {
    pub blend: f32,
    /// Added to the shape's place: its layer's parallax, and the camera's carry.
    pub offset: Vec2,
}

impl Placing {
    fn pose(self, world: &World, at: EntityRow) -> Pose {
        let pose = world.tables[at.pool].blended_pose(at.row, self.blend);
        Pose { position: pose.position + self.offset, ..pose }
    }

    /// The share of the last step that the picture has yet to show.
    fn behind(self, world: &World) -> f32 {
        if world.state.stopped() { 0.0 } else { 1.0 - self.blend }
    }
}

/// The default has no room set aside, and is for tools.
#[derive(Default)]
pub(super) struct Figures {
    path: Path,
    filler: Filler,
    scrolls: Scrolls,
    poser: Option<Box<Poser>>,
}

impl Figures {
    /// `drawn_points` is the most that a script can give to one call.
    pub fn new(level: &Level, drawn_points: usize) -> Self {
        let of_prefab = |prefab: &LoadedPrefab| {
            let lines = prefab.line.versions().iter().map(|line| line.points.len());
            let meshes = prefab.polygon_meshes.iter().map(|mesh| mesh.most_points());
            lines.chain(meshes).fold(TRAIL_SAMPLES + 1, usize::max)
        };
        let most_points = level.prefabs.iter().map(of_prefab).fold(drawn_points, usize::max) + 1;
        Self {
            path: Path::new(most_points),
            filler: Filler::new(most_points),
            scrolls: Scrolls::new(level),
            poser: Some(Box::new(Poser::new(&level.rigs))),
        }
    }

    /// Any but a trail.
    pub fn component(
        &mut self,
        pen: &mut Pen,
        world: &World,
        at: EntityRow,
        kind: ShapeKind,
        placing: Placing,
    ) -> Option<()> {
        let pose = placing.pose(world, at);
        let (space, scale) = (pose.to_affine(), pose.mean_scale());
        let flipped = (pose.scale.x < 0.0) != (pose.scale.y < 0.0);
        let steps = f64::from(world.state.now.time) - f64::from(placing.behind(world));
        let seconds = steps.at_least(0.0) / f64::from(world.level.rate);
        let mut scrolled = |speed: Vec2| self.scrolls.distance(world.entity(at), kind, speed, seconds);
        match kind {
            ShapeKind::Skeleton => {
                let poser = self.poser.get_or_insert_with(|| Box::new(Poser::new(&world.level.rigs)));
                skeleton::draw(pen, poser, world, at, space, placing.blend)?;
            }
            ShapeKind::Circle => {
                let own = world.fields(at, |prefab| &prefab.circle)?;
                pen.brush.additive = own.additive;
                rounded::circle(pen, space, &own);
            }
            ShapeKind::Rectangle => {
                let own = world.fields(at, |prefab| &prefab.rectangle)?;
                pen.brush.additive = own.additive;
                rounded::rectangle(pen, space, &own);
            }
            ShapeKind::TiledSprite => {
                let own = world.fields(at, |prefab| &prefab.tiled_sprite)?;
                let area = Rect::around(own.offset, 0.5 * own.size);
                let (frame_offset, scrolled) = (area.min + own.frame_offset, scrolled(own.scroll));
                let paint = Paint {
                    color: own.tint,
                    frame: Some(own.frame),
                    frame_scale: own.frame_scale,
                    frame_offset,
                    scrolled,
                };
                pen.brush.additive = own.additive;
                fill::tiled(pen, space, area, paint);
            }
            ShapeKind::Polygon => {
                let (own, mesh) = (world.fields(at, |prefab| &prefab.polygon)?, polygon_mesh(world, at));
                let (frame_offset, scrolled) = (own.frame_offset, scrolled(own.scroll));
                let paint = Paint {
                    color: own.tint,
                    frame: own.frame,
                    frame_scale: own.frame_scale,
                    frame_offset,
                    scrolled,
                };
                pen.brush.additive = own.additive;
                for fill in mesh.fills.iter().filter(|fill| fill.bottom.is_none() || own.depth > 0.0) {
                    let hangs =
                        |corner: usize| fill.bottom.is_some_and(|first| (first..first + 2).contains(&corner));
                    let lowered = |(corner, &point): (usize, &Vec2)| {
                        point + Vec2::Y * if hangs(corner) { own.depth } else { 0.0 }
                    };
                    let outline = fill.outline.iter().enumerate().map(lowered);
                    self.filler.fill(pen, space, outline, Some(&fill.triangles), paint, own.antialias);
                }
                for strip in &mesh.strips {
                    let tint = strip.style.tint.faded(own.tint.to_unit()[3]);
                    let plain = LineStyle::plain(strip.style.width * scale, tint, strip.style.frame);
                    let style = LineStyle {
                        closed: strip.closed,
                        join: LineJoin::Miter,
                        cap: LineCap::Butt,
                        flipped,
                        ..plain
                    };
                    if pen.sees(bounds_in_world(pose, strip.bounds)) {
                        self.path.draw(
                            pen,
                            strip.points.iter().map(|&point| space.transform_point2(point)),
                            &style,
                        );
                    }
                }
            }
            ShapeKind::Line => {
                let (own, baked) =
                    (world.fields(at, |it| &it.line)?, world.shared_fields(at, |it| &it.line)?);
                let style = LineStyle {
                    closed: own.closed,
                    smooth: own.smooth,
                    taper: own.taper,
                    widths: &baked.widths,
                    colors: &baked.colors,
                    join: own.join,
                    cap: own.cap,
                    dash: own.dash * scale,
                    gap: own.gap * scale,
                    stretch: own.stretch,
                    scrolled: scrolled(Vec2::X * own.scroll)[0] * f64::from(scale),
                    flipped,
                    ..LineStyle::plain(own.width * scale, own.tint, own.frame)
                };
                pen.brush.additive = own.additive;
                self.path.draw(pen, baked.points.iter().map(|&point| space.transform_point2(point)), &style);
            }
            ShapeKind::Beam => {
                let own = world.fields(at, |prefab| &prefab.beam)?;
                let [start, aim] = beam_ends(world, at, &own, placing.blend)?.map(|end| end + placing.offset);
                let end = start.lerp(aim, world.effects.beam_shares[at.pool][at.row]);
                let style = LineStyle {
                    taper: own.taper,
                    cap: own.cap,
                    stretch: own.stretch,
                    scrolled: scrolled(Vec2::X * own.scroll)[0] * f64::from(scale),
                    flipped,
                    ..LineStyle::plain(own.width * scale, own.tint, own.frame)
                };
                pen.brush.additive = own.additive;
                self.path.draw(pen, [start, end].into_iter(), &style);
                let way = (aim - start).normalize_or(Vec2::X) * own.end_scale * scale;
                for (frame, point) in [(own.start_frame, start), (own.end_frame, end)] {
                    let space =
                        Affine2::from_cols(way, if flipped { -way.perp() } else { way.perp() }, point);
                    frame.into_iter().for_each(|frame| pen.picture(frame, space, own.tint));
                }
            }
            ShapeKind::Trail => {}
        }
        Some(())
    }

    /// `head` is where its owner is drawn, while that still adds to it.
    pub fn trail(
        &mut self,
        pen: &mut Pen,
        world: &World,
        ribbon: &Ribbon,
        head: Option<Vec2>,
        placing: Placing,
    ) -> Option<()> {
        let (own, baked) =
            (&ribbon.fields, world.level.prefabs[ribbon.owner.pool()].trail.get(ribbon.variant)?);
        let (samples, steps) = (ribbon.samples(), own.seconds * world.level.rate);
        // Ages are in steps. The newest sample's is negative while the picture has yet to reach it.
        let age = |time: u32| (world.state.now.time - time) as f32 - placing.behind(world);
        let (newest, oldest) = (age(ribbon.newest().time).at_least(0.0), age(samples[0].time).at_most(steps));
        (samples.len() > 1 && newest < oldest).then_some(())?;
        let at_age = |wanted: f32| {
            let next =
                samples.partition_point(|sample| age(sample.time) > wanted).clamp(1, samples.len() - 1);
            let (from, to) = (samples[next - 1], samples[next]);
            let share = (age(from.time) - wanted) / (to.time - from.time) as f32;
            (from.point.lerp(to.point, share), from.distance + (to.distance - from.distance) * share)
        };
        let ((front, distance), (tail, _)) = (at_age(newest), at_age(oldest));
        let all = samples.iter().rev().map(|sample| (sample.point, age(sample.time)));
        let points = [(head.unwrap_or(front), newest)]
            .into_iter()
            .chain(all.filter(|&(_, age)| newest < age && age < oldest))
            .chain([(tail, oldest)]);
        let style = LineStyle {
            smooth: true,
            taper: own.taper,
            widths: &baked.widths,
            colors: &baked.colors,
            fades: own.fade,
            cap: if own.frame.is_some() { LineCap::Butt } else { LineCap::Round },
            stretch: own.stretch,
            scrolled: if own.stretch { 0.0 } else { distance.into() },
            backwards: true,
            ..LineStyle::plain(own.width * ribbon.scale, own.tint, own.frame)
        };
        pen.brush.additive = own.additive;
        self.path.draw_with_shares(
            pen,
            points.map(|(point, age)| (point + placing.offset, age / steps)),
            &style,
        );
        Some(())
    }

    pub fn drawing(
        &mut self,
        pen: &mut Pen,
        world: &World,
        drawing: &Drawing,
        points: &[Vec2],
        placing: Placing,
    ) -> Option<()> {
        let Drawing { figure, origin, angle, color, frame, follow, .. } = *drawing;
        let above = if follow == Entity::NONE {
            Pose::at(placing.offset)
        } else {
            placing.pose(world, world.find(follow)?)
        };
        let space = above.to_affine() * Pose { rotation: angle, ..Pose::at(origin) }.to_affine();
        pen.brush.additive = drawing.additive;
        match figure {
            Figure::Line { width, dash, closed, smooth } => {
                let plain = LineStyle::plain(width * above.mean_scale(), color, frame);
                let style = LineStyle { closed, smooth, dash: dash * above.mean_scale(), ..plain };
                self.path.draw(pen, points.iter().map(|&point| space.transform_point2(point)), &style);
            }
            Figure::Polygon => {
                let paint = Paint {
                    color,
                    frame,
                    frame_scale: Vec2::ONE,
                    frame_offset: Vec2::ZERO,
                    scrolled: [0.0; 2],
                };
                self.filler.fill(pen, space, points.iter().copied(), None, paint, true);
            }
            Figure::Circle { radius, sweep, thickness } => rounded::circle(
                pen,
                space,
                &Circle { radius, sweep, thickness, tint: color, ..Circle::default() },
            ),
            Figure::Rectangle { size, radius, thickness } => rounded::rectangle(
                pen,
                space,
                &Rectangle { size, radius, thickness, tint: color, ..Rectangle::default() },
            ),
            Figure::Sprite { scale } => pen.picture(frame?, space * Affine2::from_scale(scale), color),
        }
        Some(())
    }
}

/// Holds a rectangle of a pose's own space. A width scales by the mean of the two axes, which the margin allows for.
pub(super) fn bounds_in_world(pose: Pose, local: Rect) -> Rect {
    let is_even = pose.scale.x.abs() == pose.scale.y.abs();
    let margin = if is_even { 0.0 } else { 0.5 * local.size().min_element() * pose.mean_scale() };
    let space = pose.to_affine();
    Rect::of_points(&local.corners().map(|corner| space.transform_point2(corner))).grown(Vec2::splat(margin))
}
