//! What `check` says of graphs of states.

use tickloft_bake::{BakeExt, Baker, Keep};

use crate::*;

/// A project with the graph `g`, whose second line is `line`, and a prefab that has these components.
fn with(line: &str, components: &str) -> Folder {
    Folder::with(&[
        ("graphs/g.ron", &format!("(\n{line}\n)")),
        ("rigs/r.ron", r#"(layers: [(name: "top")], clips: [(name: "idle"), (name: "run")])"#),
        ("rigs/other.ron", r#"(clips: [(name: "swim")])"#),
        ("prefabs/p.ron", &format!(r#"(components: [AnimationGraph(graph: "g"), {components}])"#)),
        ("scenes/main.ron", r#"(entities: [(prefab: "p")])"#),
    ])
}

const SKELETON: &str = r#"Skeleton(rig: "r")"#;

#[test]
fn each_slip_in_a_graph_gives_one_problem_at_its_place() {
    for (line, words) in [
        (r#"states: [(name: "a"), (name: "a")]"#, "another state is named `a`"),
        (r#"states: [(name: "a"), (name: "b")]"#, "no transition leads to the state `b`"),
        (r#"states: [(name: "a", clip: "rum")]"#, "`rum`"),
        (r#"states: [(name: "a", clip: "run", blend: [(clip: "idle")])]"#, "has both"),
        (r#"states: [(name: "a", blend: [(at: 1)])]"#, "needs a `clip` or a `flipbook`"),
        (r#"states: [(name: "a", blend: [(clip: "idle"), (clip: "run")])]"#, "more than the one before"),
        (r#"states: [(name: "walk")], transitions: [(to: "wakl")]"#, "there is no state `wakl`"),
        (
            r#"states: [(name: "a"), (name: "b", layer: "top")], transitions: [(from: ["a"], to: "b")]"#,
            "different layers",
        ),
    ] {
        assert_problems(&with(line, SKELETON).open(), &[("graphs/g.ron:2", words)]);
    }
    let swims = r#"states: [(name: "a", clip: "swim")]"#;
    assert_problems(&with(swims, SKELETON).open(), &[("prefabs/p.ron", "which the rig `r` lacks")]);
    assert_problems(&with(swims, "").open(), &[("prefabs/p.ron", "has no Skeleton")]);
}

#[test]
fn any_graph_without_an_error_bakes() {
    let (mut random, mut baked) = (fastrand::Rng::with_seed(1), 0);
    let plays = [
        "",
        r#"clip: "run""#,
        r#"clip: "swim""#,
        r#"layer: "top""#,
        r#"blend: [(clip: "idle")], by: Heading"#,
    ];
    let ways = [
        "",
        r#"from: ["s0"]"#,
        r#"from: ["s1", "s1"], on: ClipEnd"#,
        r#"when: [Field(field: "Skeleton.rig", to: "other")]"#,
    ];
    let mut baker = Baker::default();
    for _ in 0..24 {
        let states = String::from_iter(
            (0..2).map(|at| format!(r#"(name: "s{at}", {}),"#, random.choice(plays).unwrap())),
        );
        let mut way = |_| format!(r#"(to: "s{}", {}),"#, random.u8(0..2), random.choice(ways).unwrap());
        let line = format!("states: [{states}], transitions: [{}]", String::from_iter((0..2).map(&mut way)));
        let folder = with(&line, SKELETON);
        let project = folder.open();
        if !project.check().iter().any(|problem| problem.is_error()) {
            baker
                .bake(&project, Keep::Reached)
                .unwrap_or_else(|why| panic!("{line}: {why}"))
                .pack
                .validate()
                .unwrap();
            baked += 1;
        }
    }
    assert!(baked >= 8, "{baked}");
}

#[test]
fn the_examples_in_the_page_on_graphs_work() {
    let folder = crate::manual::examples_of(include_str!("../../../../docs/graphs.md"));
    let clips = |names: &str, more: &str| {
        String::from_iter(names.split(' ').map(|name| format!("(name: {name:?}, {more}),")))
    };
    folder.write(
        "rigs/r.ron",
        format!(r#"(layers: [(name: "arms")], clips: [{}])"#, clips("idle walk run fall flinch shoot", "")),
    );
    folder.draw("assets/dot.png", 2, 2, |_, _| RED);
    let flipbooks = clips("up right down left", r#"frames: ["dot"]"#);
    folder.write("atlases/main.ron", format!(r#"(images: ["assets/dot.png"], clips: [{flipbooks}])"#));
    let project = folder.open();
    assert_eq!(project.doc.graphs.len(), 2);
    assert_problems(&project, &[]);
}
