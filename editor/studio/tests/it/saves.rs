//! Which save each command reads and writes, and what a save means to a later version of its game.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use tickloft_player::{Advance, Platform, Player, Services};
use tickloft_shared::ids::ValueId;

use crate::cli_driver::exits;
use crate::folder::Folder;
use crate::games::bake;
use crate::stderr;

/// A game that counts its launches, and quits at once on the first two.
const PROJECT: &str = r#"(name: "Count", start: "main", values: [(name: "launches", scope: Save)])"#;
const SCENE: &str = r#"(rules: [
    (on: Start, then: [Add(value: "launches")]),
    (on: Always, when: [Value(value: "launches", is: AtMost, number: 2)], then: [Quit]),
])"#;

fn launches(file: &Path) -> f64 {
    // The one number is the file's last eight bytes.
    f64::from_le_bytes(*fs::read(file).unwrap().last_chunk().unwrap())
}

#[test]
fn run_starts_from_a_chosen_save_without_changing_it_and_tools_touch_no_save() {
    let folder = Folder::with(&[("game/project.ron", PROJECT), ("game/scenes/main.ron", SCENE)]);
    let path = |name: &str| folder.path(name);
    let run = |line: &str, status| exits(folder.studio(line).env("XDG_DATA_HOME", path("data")), status);
    for line in [
        "run game --no-window --save-to first.save",
        "run game --no-window --save first.save --save-to second.save",
        "run game --no-window --save first.save",
        "run game --no-window",
        "bench game --frames 100 --warmup 0",
        "shot game --tick 100 -o shot.png",
    ] {
        run(line, 0);
    }
    assert_eq!([launches(&path("first.save")), launches(&path("second.save"))], [1.0, 2.0]);
    assert!(!path("data/tickloft").exists());

    for file in ["missing.save", "shot.png"] {
        let said = stderr(&run(&format!("run game --no-window --save {file}"), 1));
        assert!(said.contains(file), "{said}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn each_app_id_and_its_development_runs_have_a_save_that_starts_as_a_copy_of_the_one_by_name() {
    let project = |id: &str| PROJECT.replace("start:", &format!(r#"app: (id: "org.{id}.count"), start:"#));
    let (one, two) = (project("one"), project("two"));
    let scene = SCENE.replace("number: 2", "number: 99");
    let folder = Folder::with(&[
        ("one/project.ron", &one),
        ("two/project.ron", &two),
        ("one/scenes/main.ron", &scene),
        ("two/scenes/main.ron", &scene),
    ]);
    // Where the first release kept the save of any game called "Count".
    let (saves, earlier) = (folder.path("data/tickloft/saves"), "data/tickloft/saves/count-e1e7b894.save");
    folder.run(&format!("run one --no-window --save-to {earlier}"), 0);
    folder.run("export pack one -o one.pack", 0);
    folder.run("export pack two -o two.pack", 0);
    // The game starts before its window opens, and saves as it ends, so this needs no display.
    let launch = |line: &str| {
        let mut command = folder.studio(line);
        exits(
            command
                .env("XDG_DATA_HOME", folder.path("data"))
                .env_remove("DISPLAY")
                .env_remove("WAYLAND_DISPLAY"),
            1,
        )
    };
    let file = |within: &str, id: &str| {
        let all = fs::read_dir(saves.join(within)).unwrap().map(|entry| entry.unwrap().path());
        all.into_iter()
            .find(|path| path.to_string_lossy().contains(id) && path.extension().unwrap() == "save")
    };
    for line in ["play one.pack --mute", "play two.pack --mute", "run one --mute"] {
        launch(line);
    }
    let files = [("apps", "orgone"), ("apps", "orgtwo"), ("development", "orgone")]
        .map(|(within, id)| file(within, id).unwrap());
    assert_eq!(files.each_ref().map(|file| launches(file)), [2.0; 3]);

    // The copy is made once, so that deleting a save still resets the game.
    fs::remove_file(&files[0]).unwrap();
    launch("play one.pack --mute");
    assert_eq!([launches(&files[0]), launches(&folder.path(earlier))], [1.0; 2]);
}

/// A device that is set to a language.
struct Speaking(&'static str);

impl Platform for Speaking {
    fn language(&self) -> Option<String> {
        Some(self.0.into())
    }

    fn open_url(&mut self, _: &str) -> Result<(), String> {
        Err("there is no browser".into())
    }

    fn haptic(&mut self) -> Result<(), String> {
        Ok(())
    }
}

/// Plays a step of one version of a game on a German device. `start` is what its first scene does.
fn release(save: &Path, levels: u32, scenes: &[&str], strings: &str, start: &str) -> Player {
    let folder = Folder::with(&[("strings/main.csv", strings)]);
    let values = format!(
        r#"(name: "stars", scope: Save, count: {levels}, index: "level", start: -1),
        (name: "reached", scope: Save, kind: Scene),
        (name: "rank", scope: Save, kind: Text),
        (name: "language", scope: Save, kind: Language),
        (name: "level", scope: Run, start: {levels})"#
    );
    folder.write("project.ron", format!(r#"(name: "Levels", start: "main", values: [{values}])"#));
    // A pack has only the texts that something names.
    let unfired = r#"(on: RoundOver, then: [SetText(value: "rank", to: "@hero")])"#;
    folder.write("scenes/main.ron", format!("(rules: [(on: Start, then: [{start}]), {unfired}])"));
    scenes.iter().for_each(|scene| folder.write(&format!("scenes/{scene}.ron"), "()"));
    let baked = bake(folder.root());
    let platform = Some(Box::new(Speaking("de-AT")) as _);
    let services = Services { save_file: Some(save.to_owned()), platform, ..Services::default() };
    let mut player = Player::with_services(Arc::new(baked.pack), Default::default(), services).unwrap();
    player.frame(Advance::Step, None).unwrap();
    player
}

/// The name of the scene or the text that a value holds.
fn held(player: &Player, value: u16) -> Option<&str> {
    let (game, value) = (player.game(), ValueId(value));
    game.pack().name_in(game.pack().settings().values[value.index()].kind, game.value(value)[0])
}

#[test]
fn a_save_survives_more_levels_and_reordered_scenes_texts_and_languages() {
    let folder = tempfile::TempDir::new().unwrap();
    let save = folder.path().join("game.save");
    let (old, new) =
        ("key,en,de,fr\nhero,Hero,Held,Héros\n", "key,en,fr,de\nace,Ace,As,Ass\nhero,Hero,Héros,Held\n");
    let stars = |player: &Player| player.game().value(ValueId(0))[28..].to_vec();
    assert_eq!(release(&save, 30, &[], old, "").game().language(), Some("de"));

    let progress = r#"Set(value: "stars", to: 3), SetScene(value: "reached", to: "cave"),
        SetText(value: "rank", to: "@hero"), Language(to: "fr")"#;
    let first = release(&save, 30, &["cave"], old, progress);
    let (scene, rank) = (first.game().value(ValueId(1))[0], held(&first, 2).unwrap().to_owned());
    drop(first);

    let second = release(&save, 40, &["beach", "cave"], new, r#"Set(value: "stars", to: 2)"#);
    assert_eq!(stars(&second), [[-1.0, 3.0].as_slice(), &[-1.0; 9], &[2.0]].concat());
    assert_ne!(second.game().value(ValueId(1))[0], scene, "the scenes were not reordered");
    assert_eq!((held(&second, 1), held(&second, 2)), (Some("cave"), Some(rank.as_str())));
    assert_eq!(second.game().language(), Some("fr"));
    drop(second);

    // Without the cave the value holds no scene, rather than another. It and the last ten levels are kept.
    assert_eq!(held(&release(&save, 30, &["beach"], old, r#"Set(value: "stars", to: 1)"#), 1), None);
    let last = release(&save, 40, &["cave"], new, "");
    assert_eq!(held(&last, 1), Some("cave"));
    assert_eq!(stars(&last), [[-1.0, 1.0].as_slice(), &[-1.0; 9], &[2.0]].concat());
}

#[test]
fn a_saved_text_outlasts_two_renames_of_its_key() {
    let folder = Folder::with(&[
        ("project.ron", r#"(name: "Ranks", start: "main")"#),
        ("scenes/main.ron", r#"(script: "main")"#),
        ("strings/all.csv", "key,en\nnovice,Novice\nhero,Hero\n"),
        (
            "scripts/main.tick",
            "save var rank: text = \"@novice\"\non start {\n log(\"{rank}\")\n rank = \"@hero\"\n}",
        ),
    ]);
    let run = |flag| crate::stderr(&folder.run(&format!("run . --no-window --frames 2 {flag} a.save"), 0));
    assert!(run("--save-to").contains("Novice"));
    for (old, new) in [("@hero", "@top rank"), ("@top rank", "@best")] {
        let mut project = crate::editor_driver::on_disk(folder.root());
        let key = tickloft_project::Asset::new(tickloft_shared::ids::RefKind::Text, old);
        project.doc = project.renamed(&key, new).unwrap();
        project.save().unwrap();
    }
    assert_eq!(folder.read("strings/all.csv"), "key,en,was\nnovice,Novice,\nbest,Hero,hero + top rank\n");
    folder.run("check . --strict", 0);
    assert!(run("--save").contains("Hero"));
}
