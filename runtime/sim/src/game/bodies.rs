//! What a tool draws of the rigid bodies in a running game. This allocates.

use glam::Vec2;
use tickloft_physics::dynamics::{BodyId, Joint};
use tickloft_shared::draw::View;

use super::Game;
use crate::core::entity::{Entity, EntityRow};
use crate::core::math::Rect;
use crate::scene::level::JointType;
use crate::systems::physics::joints;

/// All of it is in the world.
#[derive(Clone, Debug, Default)]
pub struct BodyOverlay {
    pub contacts: Vec<ShownContact>,
    pub joints: Vec<ShownJoint>,
    /// Those that the solver moves.
    pub bodies: Vec<ShownBody>,
}

#[derive(Clone, Copy, Debug)]
pub struct ShownContact {
    pub point: Vec2,
    pub normal: Vec2,
    /// Of all the points of its pair of shapes, in the last step that solved it.
    pub impulse: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct ShownJoint {
    /// Such as "HingeJoint".
    pub component: &'static str,
    /// Where it holds its own body, and the other side.
    pub start: Vec2,
    pub end: Vec2,
    /// Their centres of mass. The world has none.
    pub own_center: Vec2,
    pub other_center: Option<Vec2>,
}

#[derive(Clone, Copy, Debug)]
pub struct ShownBody {
    pub entity: Entity,
    /// Of mass.
    pub center: Vec2,
    pub asleep: bool,
}

impl Game {
    /// The contacts, joints and bodies in a view. Joints are there once a step has run.
    pub fn body_overlay(&mut self, view: View) -> BodyOverlay {
        let (area, mut shown) = (Rect::around(view.center, view.size * 0.5), BodyOverlay::default());
        self.inspect(|world| {
            let Some(physics) = &world.state.physics else { return };
            let solver = &physics.world;
            for touch in solver.touches() {
                let (normal, impulse) = (touch.normal, touch.impulse);
                let points = touch.points().iter().filter(|&&point| area.contains(point));
                shown.contacts.extend(points.map(|&point| ShownContact { point, normal, impulse }));
            }
            let center = |body: BodyId| solver.body(body).map(|body| body.centre());
            let mut add_joint = |joint_type: JointType, joint: &Joint, start: Vec2, end: Vec2| {
                if area.meets(Rect::point(start).union(Rect::point(end))) {
                    shown.joints.push(ShownJoint {
                        component: joint_type.component(),
                        start,
                        end,
                        own_center: center(joint.def().body_b).unwrap_or(start),
                        other_center: joint.def().body_a.and_then(center),
                    });
                }
            };
            for (joint, reading) in
                physics.grips.iter().filter_map(|&id| solver.joint(id).zip(solver.joint_reading(id)))
            {
                add_joint(JointType::Drag, joint, reading.anchor_b, reading.anchor_a);
            }
            for (pool, table) in world.tables.iter().enumerate() {
                for row in 0..table.len() {
                    for held in joints::held(world, EntityRow { pool, row }) {
                        add_joint(held.joint_type, held.joint, held.reading.anchor_b, held.reading.anchor_a);
                    }
                    let body =
                        table.rigid.get(row).filter(|own| own.simulated).and_then(|own| solver.body(own.id));
                    let is_seen = || table.collider_outline(row).is_none_or(|own| own.bounds().meets(area));
                    shown.bodies.extend(body.filter(|_| is_seen()).map(|body| ShownBody {
                        entity: table.entity(row),
                        center: body.centre(),
                        asleep: !body.is_awake(),
                    }));
                }
            }
        });
        shown
    }
}
