//! A graph of states, which is checked, baked and played on a flipbook and on a skeleton.

use tempfile::TempDir;
use tickloft_project::{Catalog, Project};
use tickloft_sim::Options;

use super::games::{play, write};
use super::{Reader, Sample, samples};

pub const READER: Reader = Reader { seeds, read };

const SEED: &str = r#"(
    states: [
        (name: "a", clip: "idle", flipbook: "spin", pace: 40, sends: "s"),
        (name: "b", by: Heading, lag: 0.1, blend: [(at: -90, clip: "idle"), (at: 0, clip: "run", flipbook: "spin")]),
        (name: "c", layer: "top", clip: "run", finishes: true),
    ],
    transitions: [(from: ["a"], to: "b", on: ClipEnd), (to: "a", on: Timer(every: 0.1), when: [Motion]), (to: "c", on: Signal(signal: "s"))],
)"#;

const FILES: [(&str, &str); 4] = [
    ("project.ron", r#"(name: "Graph", start: "main")"#),
    ("atlases/main.ron", r#"(clips: [(name: "spin", frames: ["builtin/disc", "builtin/ring"])])"#),
    (
        "rigs/r.ron",
        r#"(bones: [(name: "b")], layers: [(name: "top")], clips: [(name: "idle", seconds: 0.05), (name: "run")])"#,
    ),
    (
        "scenes/main.ron",
        r#"(entities: [(components: [Sprite, Animator(clip: "spin"), Skeleton(rig: "r"), AnimationGraph(graph: "g"), Body(velocity: (50, 9))])])"#,
    ),
];

fn seeds(sample: &Sample) -> Vec<Vec<u8>> {
    Vec::from_iter(sample.is_first.then(|| SEED.into()))
}

fn read(_: &Sample, text: &[u8]) -> bool {
    let folder = TempDir::new().unwrap();
    FILES.iter().for_each(|(path, text)| write(folder.path(), path, text.as_bytes()));
    write(folder.path(), "graphs/g.ron", text);
    let pack =
        Project::open(folder.path(), Catalog::default()).ok().and_then(|project| samples()[0].bake(&project));
    pack.map(|pack| play(pack, Options::default())).is_some()
}
