//! The debugger's answers, asked of small games without a window.

mod history;
mod stepping;
mod why;

use std::path::Path;
use std::sync::Arc;

use tickloft_bake::{Baker, Keep};
use tickloft_debugger::{Debugger, Focus, Moment, Place, Stop, Subject};
use tickloft_project::{Catalog, Project};
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::Replay;

use crate::folder::Folder;

fn bake(root: &Path, keep: Keep) -> Arc<Pack> {
    let project = Project::open(root, Catalog::default()).unwrap_or_else(|problems| panic!("{problems}"));
    Arc::new(Baker::default().bake(&project, keep).unwrap_or_else(|why| panic!("{why}")).pack)
}

/// A scene `main` with a `hero` that runs `hero.tick`, unless the files say otherwise.
fn game(files: &[(&str, &str)]) -> Arc<Pack> {
    let folder = Folder::with(&[
        (
            "project.ron",
            r#"(name: "T", start: "main", values: [(name: "score"), (name: "best", scope: Run)])"#,
        ),
        ("scenes/main.ron", r#"(entities: [(id: "7k2m9xq4tb", prefab: "hero")])"#),
        ("prefabs/hero.ron", r#"(components: [Script(name: "hero")])"#),
    ]);
    files.iter().for_each(|(path, text)| folder.write(path, text));
    bake(folder.root(), Keep::Reached)
}

fn replay(text: &str) -> Replay {
    Replay::from_bytes(text.as_bytes()).unwrap()
}

/// With the end of its run.
fn debug(pack: &Arc<Pack>, recording: &str) -> (Debugger, Moment) {
    let mut debugger = Debugger::new(pack.clone(), &[], replay(recording), Arc::default()).unwrap();
    while debugger.index().unwrap() {}
    let end = Moment::end_of(debugger.indexed());
    (debugger, end)
}

fn subject(text: &str) -> Subject {
    Subject::parse(text).unwrap()
}

fn hero_line(line: u32) -> Place {
    Place { file: "scripts/hero.tick".into(), line }
}

fn stop(debugger: &mut Debugger, moment: Moment) -> Stop {
    debugger.inspect(moment, &Focus::default()).unwrap()
}

/// The text of some expressions' values, or why they have none.
fn values(debugger: &mut Debugger, moment: Moment, frame: usize, texts: &[&str]) -> Vec<String> {
    let focus =
        Focus { frame, watches: texts.iter().map(|text| subject(text)).collect(), ..Focus::default() };
    let rows = debugger.inspect(moment, &focus).unwrap().watches;
    rows.into_iter().map(|row| row.value.unwrap_or_else(|why| why)).collect()
}
