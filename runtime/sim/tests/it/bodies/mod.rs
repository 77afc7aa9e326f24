//! Rigid bodies and joints, in games that are written as a user would write them.

mod budgets;
mod children;
mod events;
mod falling;
mod forces;
mod ground;
mod joints;
mod manual;
mod moving;

use glam::Vec2;

use crate::play::{Play, said};

/// Its top is at y = 200, from x = -1000 to 1000.
const FLOOR: &str =
    r#"(tags: ["floor"], position: (0, 216), components: [Collider(shape: Box(size: (2000, 32))), Solid])"#;

/// It has a mass of 1.
const BOX: &str = "Collider(shape: Box(size: (32, 32)))";
const BALL: &str = "Collider(shape: Circle(radius: 8))";

const WEIGHTLESS: &str = "gravity: (0, 0),";

fn entity(tag: &str, (x, y): (i32, i32), components: &str) -> String {
    format!(r#"(tags: ["{tag}"], position: ({x}, {y}), components: [{components}])"#)
}

/// `settings` end with a comma. The script "s" is for the entities or the settings to name.
fn scene(settings: &str, entities: &[&str], script: &str) -> Play {
    scene_with(settings, entities, script, &[])
}

fn scene_with(settings: &str, entities: &[&str], script: &str, files: &[(&str, &str)]) -> Play {
    let files = [files, &[("scripts/s.tick", script)]].concat();
    Play::new(&format!("({settings} entities: [{}])", entities.join(", ")), &files)
}

impl Play {
    #[track_caller]
    fn body_velocity(&mut self, tag: &str) -> Vec2 {
        let entity = self.all(tag)[0];
        self.game.inspect(|world| world.velocity(entity)).unwrap()
    }

    #[track_caller]
    fn body_rotation(&mut self, tag: &str) -> f32 {
        let entity = self.all(tag)[0];
        self.game.inspect(|world| world.rotation(entity)).unwrap()
    }

    #[track_caller]
    fn body_sleeps(&mut self, tag: &str) -> bool {
        let entity = self.all(tag)[0];
        self.game.inspect(|world| world.is_asleep(entity))
    }

    /// The values `a`, `b` and `c` of a script that has had no fault.
    #[track_caller]
    fn abc(&mut self) -> [f32; 3] {
        assert_eq!(said(self), [""; 0]);
        ["a", "b", "c"].map(|name| self.value(name) as f32)
    }
}
