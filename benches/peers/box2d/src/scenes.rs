//! The four scenes, described once for both engines. Lengths are metres, and y is down.

use glam::Vec2;

#[derive(Clone, Copy)]
pub enum Shape {
    Box { centre: Vec2, half: Vec2 },
    Capsule { a: Vec2, b: Vec2, radius: f32 },
    Circle { radius: f32 },
}

#[derive(Clone)]
pub struct Body {
    pub position: Vec2,
    pub shapes: Vec<Shape>,
    pub moves: bool,
    /// Radians a second.
    pub spin: f32,
    pub density: f32,
    /// A body on this layer passes through the others that are on it.
    pub apart: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Hinge {
    pub bodies: [usize; 2],
    /// In the world.
    pub anchor: Vec2,
    pub limits: Option<[f32; 2]>,
    pub motor_speed: f32,
    /// 0 for no motor.
    pub motor_torque: f32,
}

#[derive(Default)]
pub struct Scene {
    pub bodies: Vec<Body>,
    pub hinges: Vec<Hinge>,
    pub sleeps: bool,
    pub steps: usize,
}

pub const GRAVITY: Vec2 = Vec2::new(0.0, 10.0);
pub const FRICTION: f32 = 0.6;
pub const DT: f32 = 1.0 / 60.0;
pub const SUB_STEPS: u32 = 4;
pub const NAMES: [&str; 4] = ["pyramid", "tumbler", "joint-grid", "ragdolls"];

pub fn named(name: &str) -> Option<Scene> {
    let scenes: [fn() -> Scene; 4] = [pyramid, tumbler, joint_grid, ragdolls];
    NAMES.iter().position(|&known| known == name).map(|index| scenes[index]())
}

impl Scene {
    fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }
}

fn moving(x: f32, y: f32, shapes: &[Shape]) -> Body {
    Body {
        position: Vec2::new(x, y),
        shapes: shapes.to_vec(),
        moves: true,
        spin: 0.0,
        density: 1.0,
        apart: None,
    }
}

fn fixed(x: f32, y: f32, shapes: &[Shape]) -> Body {
    Body { moves: false, ..moving(x, y, shapes) }
}

fn block(x: f32, y: f32, half_width: f32, half_height: f32) -> Shape {
    Shape::Box { centre: Vec2::new(x, y), half: Vec2::new(half_width, half_height) }
}

fn free_hinge(bodies: [usize; 2], anchor: Vec2) -> Hinge {
    Hinge { bodies, anchor, limits: None, motor_speed: 0.0, motor_torque: 0.0 }
}

/// 5,050 boxes in 100 rows, kept awake.
fn pyramid() -> Scene {
    let mut scene = Scene { steps: 300, ..Scene::default() };
    scene.add(fixed(0.0, 1.0, &[block(0.0, 0.0, 100.0, 1.0)]));
    for row in 0..100 {
        for column in 0..100 - row {
            let x = column as f32 + 0.5 * row as f32 - 49.5;
            scene.add(moving(x, -0.5 - row as f32, &[block(0.0, 0.0, 0.5, 0.5)]));
        }
    }
    scene
}

/// 2,025 small boxes in a square drum that a motor turns.
fn tumbler() -> Scene {
    let mut scene = Scene { steps: 750, sleeps: true, ..Scene::default() };
    let walls = [-10.0, 10.0].map(|side| [block(side, 0.0, 0.5, 10.0), block(0.0, side, 10.0, 0.5)]);
    let stand = scene.add(fixed(0.0, 0.0, &[]));
    let drum = scene.add(Body { density: 50.0, ..moving(0.0, 0.0, walls.as_flattened()) });
    let motor_speed = 25f32.to_radians();
    scene.hinges.push(Hinge { motor_speed, motor_torque: 1e8, ..free_hinge([stand, drum], Vec2::ZERO) });
    for index in 0..45 * 45 {
        let [x, y] = [index % 45, index / 45].map(|place| 0.4 * (place as f32 - 22.0));
        scene.add(moving(x, y, &[block(0.0, 0.0, 0.125, 0.125)]));
    }
    scene
}

/// A net of 10,000 discs with a hinge between neighbours, which hangs from the middle of its top row, kept awake.
fn joint_grid() -> Scene {
    const SIDE: usize = 100;
    let mut scene = Scene { steps: 300, ..Scene::default() };
    for index in 0..SIDE * SIDE {
        let (column, row) = (index / SIDE, index % SIDE);
        let disc = moving(column as f32, row as f32, &[Shape::Circle { radius: 0.4 }]);
        let place = disc.position;
        scene.add(Body { moves: row > 0 || column.abs_diff(SIDE / 2) > 3, apart: Some(0), ..disc });
        for (has_neighbour, back, towards) in [(row > 0, 1, Vec2::NEG_Y), (column > 0, SIDE, Vec2::NEG_X)] {
            if has_neighbour && (scene.bodies[index].moves || scene.bodies[index - back].moves) {
                scene.hinges.push(free_hinge([index - back, index], place + 0.5 * towards));
            }
        }
    }
    scene
}

/// 1,000 figures of 11 bones each, which fall in 40 columns into bins and pile up.
fn ragdolls() -> Scene {
    let mut scene = Scene { steps: 600, sleeps: true, ..Scene::default() };
    for column in 0..40 {
        let x = 6.0 * (column as f32 - 20.0);
        let floor = (0..12).map(|tile| block(0.5 * tile as f32 - 2.75, 0.25, 0.25, 0.25));
        let sides = [-2.9, 2.9].map(|side| block(side, -3.0, 0.1, 3.0));
        scene.add(fixed(x, 0.0, &floor.chain(sides).collect::<Vec<_>>()));
        for figure in 0..25 {
            // Uneven, so that no two bins fill alike.
            let wobble = ((column * 25 + figure) * 37 % 101) as f32 / 50.0 - 1.0;
            ragdoll(
                &mut scene,
                Vec2::new(x + 1.5 * wobble, -1.0 - 2.2 * figure as f32),
                figure,
                3.0 * wobble,
            );
        }
    }
    scene
}

/// A figure that stands at `feet`. Its joints have limits, and friction from motors that try to keep them still.
fn ragdoll(scene: &mut Scene, feet: Vec2, layer: u32, spin: f32) {
    let mut bone = |parent: Option<usize>, from: [f32; 2], to: [f32; 2], radius: f32, limits: [f32; 2]| {
        let (from, to) = (feet + Vec2::from(from), feet + Vec2::from(to));
        let (middle, arm) = (0.5 * (from + to), 0.5 * (to - from));
        let body = moving(middle.x, middle.y, &[Shape::Capsule { a: -arm, b: arm, radius }]);
        let index = scene.add(Body { spin, apart: Some(layer), ..body });
        let hinge = parent.map(|parent| free_hinge([parent, index], from));
        scene.hinges.extend(hinge.map(|hinge| Hinge { limits: Some(limits), motor_torque: 0.02, ..hinge }));
        Some(index)
    };
    let hips = bone(None, [0.0, -0.95], [0.0, -1.1], 0.11, [0.0; 2]);
    let chest = bone(hips, [0.0, -1.1], [0.0, -1.45], 0.11, [-0.5, 0.5]);
    bone(chest, [0.0, -1.6], [0.0, -1.7], 0.1, [-0.6, 0.6]);
    for side in [-1.0, 1.0] {
        let thigh = bone(hips, [0.06 * side, -0.92], [0.12 * side, -0.5], 0.07, [-1.2, 0.6]);
        bone(thigh, [0.12 * side, -0.5], [0.14 * side, -0.06], 0.055, [-0.05, 1.9]);
        let arm = bone(chest, [0.1 * side, -1.45], [0.3 * side, -1.22], 0.045, [-2.0, 2.0]);
        bone(arm, [0.3 * side, -1.22], [0.42 * side, -0.95], 0.04, [-2.0, 0.05]);
    }
}
