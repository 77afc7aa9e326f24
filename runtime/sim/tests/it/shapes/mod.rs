//! Turned shapes, polygons and chains: their contacts, and the queries that find them.

mod bodies;
mod contacts;
mod fields;
mod oracle;
mod queries;

use crate::play::Play;

/// Concave: a cup that is open at the top, 60 px across, with walls of 10 px.
const CUP: &str = "Polygon(points: [(-30, -30), (-20, -30), (-20, 20), (20, 20), (20, -30), (30, -30), (30, 30), (-30, 30)])";

/// A scene with a script of its own.
fn scripted(entities: &str, script: &str) -> Play {
    Play::new(&format!(r#"(script: "main", entities: [{entities}])"#), &[("scripts/main.tick", script)])
}
