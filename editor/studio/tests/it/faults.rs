//! Real processes that are killed, or run out of disk, while they write. What remains is the old state or the new.
//!
//! `scripts/faults` raises the number of moments to 200.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Barrier;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use tempfile::TempDir;
use tickloft_export::write_desktop_game;
use tickloft_player::{Player, Services};
use tickloft_project::{Catalog, Project};
use tickloft_shared::ids::ValueId;

use crate::cli_driver::{succeeds, with_stand_in_player};
use crate::folder::{Files, contents, paths};
use crate::games::bake;
use crate::own_process::{test_name, this_test};
use crate::readers::write;
use crate::{stderr, tickloft};

const MOMENTS: &str = "TICKLOFT_TEST_MOMENTS";
/// Set for a test that runs itself as the process that writes.
const WRITER: &str = "TICKLOFT_TEST_WRITER";
const PAGE: usize = 4096;

/// A command that runs in a folder, and takes it from an old state to a new one.
struct Writing<'a, S> {
    command: Command,
    /// The folder as the next program to open it finds it.
    state: &'a dyn Fn(&Path) -> S,
    old_files: Files,
    folder: TempDir,
}

impl<'a, S: PartialEq> Writing<'a, S> {
    fn reset(&self) -> &Path {
        let root = self.folder.path();
        fs::remove_dir_all(root).and_then(|()| fs::create_dir(root)).unwrap();
        self.old_files.iter().for_each(|(path, bytes)| write(root, path.to_str().unwrap(), bytes));
        root
    }

    fn check(folder: TempDir, mut command: Command, state: &'a dyn Fn(&Path) -> S) {
        command.current_dir(folder.path()).stdin(Stdio::null());
        let mut writing = Self { command, state, old_files: contents(folder.path()), folder };
        let old = state(writing.reset());
        succeeds(&mut writing.command);
        let (new_files, new) = (contents(writing.folder.path()), state(writing.folder.path()));
        assert!(old != new, "the command changes nothing");
        let moments = env::var(MOMENTS).map_or(10, |count| count.parse().unwrap());
        writing.kill(moments, [&old, &new], &new_files);
        writing.fill_disk(moments, [&old, &new], &new_files);
    }

    /// Starts the command, and calls `go_on` with the time since it first and since it last changed a file.
    fn watch(&mut self, mut go_on: impl FnMut(Option<(Duration, Duration)>) -> bool) {
        let root = self.reset().to_owned();
        let (mut seen, mut changed) = (paths(&root), None::<(Instant, Instant)>);
        let mut child = self.command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        loop {
            let (is_over, now) = (child.try_wait().unwrap().is_some(), paths(&root));
            if now != seen {
                (seen, changed) = (now, Some((changed.map_or(Instant::now(), |it| it.0), Instant::now())));
            }
            if !go_on(changed.map(|(first, last)| (first.elapsed(), last.elapsed()))) || is_over {
                return child.kill().and_then(|()| child.wait()).map(drop).unwrap();
            }
            thread::sleep(Duration::from_micros(200));
        }
    }

    /// Most of a run passes before anything is written, so moments count from the first change.
    fn kill(&mut self, moments: u64, states: [&S; 2], new_files: &Files) {
        let mut window = Duration::ZERO;
        for _ in 0..3 {
            self.watch(|since| {
                window = window.max(since.map_or(Duration::ZERO, |(first, last)| first.saturating_sub(last)));
                true
            });
        }
        let (mut rng, mut outcomes, mut midway) = (fastrand::Rng::with_seed(1), [0; 2], 0);
        while outcomes[0] + outcomes[1] < moments || midway == 0 {
            assert!(outcomes[0] + outcomes[1] < moments + 500, "no kill landed in the middle of a write");
            let moment = window.mul_f32(1.1 * rng.f32().powi(2));
            self.watch(|since| since.is_none_or(|(first, _)| first < moment));
            let left = contents(self.folder.path());
            midway += u64::from(left != self.old_files && left != *new_files);
            let found = (self.state)(self.folder.path());
            let outcome = states.iter().position(|&state| *state == found);
            outcomes[outcome.unwrap_or_else(|| panic!("a kill left {:#?}", left.keys()))] += 1;
        }
        eprintln!("{}: kills left {outcomes:?} old and new, {midway} of them midway", test_name());
    }

    /// On a small disk in a mount namespace of its own, or where there can be none, with a limit on a file's size.
    fn fill_disk(&mut self, moments: u64, states: [&S; 2], new_files: &Files) {
        const ON_A_SMALL_DISK: &str = r#"work=$PWD disk=$1; mount -t tmpfs -o "size=$2" tmpfs "$disk" || exit 99
            shift 2; cp -a . "$disk" && cd "$disk" || exit 99; "$@"; status=$?
            find "$work" -mindepth 1 -delete && cp -a . "$work" || exit 99; exit $status"#;
        const WITH_SMALL_FILES: &str = r#"trap '' XFSZ; ulimit -f "$1"; shift; exec "$@""#;
        let unshare = || {
            let mut command = Command::new("unshare");
            command.args(["--map-root-user", "--mount", "sh", "-c"]);
            command
        };
        let disk = TempDir::new().unwrap();
        let probe = unshare().args([r#"mount -t tmpfs tmpfs "$0""#]).arg(disk.path()).output();
        let has_disk = probe.is_ok_and(|output| output.status.success());
        let pages = |files: &Files| files.values().map(|bytes| bytes.len().div_ceil(PAGE)).sum::<usize>();
        let (used, enough, mut outcomes) = (pages(&self.old_files), pages(new_files) + 4, [0; 2]);
        for free in (0..enough).step_by(enough.div_ceil(moments as usize)).chain([enough]) {
            let mut limited = if has_disk { unshare() } else { Command::new("sh") };
            match has_disk {
                true => limited
                    .args([ON_A_SMALL_DISK, "sh"])
                    .arg(disk.path())
                    .arg(((used + free) * PAGE).to_string()),
                false => limited.args(["-c", WITH_SMALL_FILES, "sh"]).arg((free * PAGE / 512).to_string()),
            };
            limited.arg(self.command.get_program()).args(self.command.get_args()).current_dir(self.reset());
            limited.envs(self.command.get_envs().filter_map(|(name, value)| Some((name, value?))));
            let (output, found) = (limited.output().unwrap(), (self.state)(self.folder.path()));
            let said = stderr(&output);
            let is_full = said.contains("No space left") || said.contains("File too large");
            assert!(
                matches!(output.status.code(), Some(0 | 1)) && (is_full || output.status.success()),
                "{said}"
            );
            assert!(found == *states[usize::from(!is_full)], "with {free} pages free: {said}");
            outcomes[usize::from(!is_full)] += 1;
        }
        assert!(!outcomes.contains(&0), "{outcomes:?}");
        eprintln!("{}: full disks (real: {has_disk}) left {outcomes:?} old and new", test_name());
    }
}

/// A command that runs this test again, as far as here, to do `work` in the current folder.
fn writer<E: std::fmt::Display>(work: impl FnOnce() -> Result<(), E>) -> Command {
    if env::var_os(WRITER).is_some() {
        std::process::exit(work().inspect_err(|why| eprintln!("{why}")).is_err().into());
    }
    let mut command = this_test();
    command.env(WRITER, "1");
    command
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let least = [("project.ron", r#"(name: "Game", start: "main")"#), ("scenes/main.ron", "()")];
    least.iter().chain(files).for_each(|(path, text)| write(folder.path(), path, text.as_bytes()));
    folder
}

/// With nothing left over, hidden or not.
fn project(root: &Path) -> Files {
    Project::open(root, Catalog::default()).unwrap();
    contents(root)
}

/// An export that is killed leaves its hidden draft.
fn exported(root: &Path) -> Files {
    let mut files = contents(root);
    files.retain(|path, _| !path.iter().any(|part| part.as_encoded_bytes().starts_with(b".")));
    files
}

fn noise(seed: u64, bytes: usize) -> Vec<u8> {
    let mut noise = vec![0; bytes];
    fastrand::Rng::with_seed(seed).fill(&mut noise);
    noise
}

#[test]
fn a_save_of_several_files_happens_whole_or_not_at_all() {
    let save = writer(|| {
        let mut project = Project::open(".".as_ref(), Catalog::default())?;
        project.doc.prefabs.values_mut().for_each(|prefab| prefab.edit().tags = vec!["edited".into()]);
        let moved = project.doc.prefabs.remove("0").unwrap();
        project.doc.prefabs.insert("new/folder/0".into(), moved);
        project.save().map(drop)
    });
    let folder = folder_with(&[]);
    let prefab = format!("// {}\n()", "A long note. ".repeat(600));
    (0..12).for_each(|name| write(folder.path(), &format!("prefabs/{name}.ron"), prefab.as_bytes()));
    Writing::check(folder, save, &project);
}

#[test]
fn an_import_happens_whole_or_not_at_all() {
    let (folder, art) = (folder_with(&[]), TempDir::new().unwrap());
    let draw = |names: std::ops::Range<u64>, seed: u64| {
        for name in names {
            let image = image::RgbaImage::from_raw(48, 48, noise(seed + name, 48 * 48 * 4)).unwrap();
            image.save(art.path().join(format!("sprite{name}.png"))).unwrap();
        }
    };
    let mut import = tickloft();
    import.args(["import", ".", "--replace"]).arg(art.path()).current_dir(folder.path());
    draw(0..4, 0);
    succeeds(&mut import);
    draw(2..8, 100);
    Writing::check(folder, import, &project);
}

#[test]
fn an_apk_replaces_the_last_one_whole_or_not_at_all() {
    let (folder, tools) = (folder_with(&[("out/game.apk", "the last export")]), TempDir::new().unwrap());
    let mut export = tickloft();
    with_stand_in_player(&mut export, tools.path(), &noise(0, 400_000));
    export.args(["export", "apk", ".", "-o", "out/game.apk"]);
    // The first export makes the debug key, and fills the project's cache.
    succeeds(export.current_dir(folder.path()));
    write(folder.path(), "out/game.apk", b"the last export");
    Writing::check(folder, export, &exported);
}

#[test]
fn a_desktop_game_replaces_the_last_one_whole_or_not_at_all() {
    let export = |folder: &Path, name: &str, seed: u64| {
        let (binary, notices) = (noise(seed, 300_000), format!("Thanks from {name}."));
        let player = tickloft_export::Player { binary, notices, ..Default::default() };
        write_desktop_game(&folder.join("out"), name, &player, &noise(seed + 1, 100_000)).map(drop)
    };
    let (command, folder) = (writer(|| export(".".as_ref(), "New", 2)), TempDir::new().unwrap());
    export(folder.path(), "Old", 0).unwrap();
    Writing::check(folder, command, &exported);
}

#[test]
fn an_autosave_holds_the_old_values_or_the_new() {
    let values = r#"(name: "a", scope: Save), (name: "list", scope: Save, count: 4000, index: "a"), (name: "z", scope: Save)"#;
    let game = folder_with(&[
        ("project.ron", &format!(r#"(name: "Game", start: "main", values: [{values}])"#)),
        (
            "scenes/main.ron",
            r#"(rules: [(on: Start, then: [Add(value: "a"), Add(value: "z")]), (on: Always, then: [Quit])])"#,
        ),
    ]);
    let (baked, folder) = (bake(game.path()), TempDir::new().unwrap());
    write(game.path(), "game.pack", &baked.to_bytes());
    let mut play = tickloft();
    play.arg("play").arg(game.path().join("game.pack")).args(["--no-window", "--save-to", "game.save"]);
    succeeds(play.current_dir(folder.path()));
    let loaded = |root: &Path| {
        let services = Services { save_file: Some(root.join("game.save")), ..Services::default() };
        let player = Player::with_services(baked.pack.clone().into(), Default::default(), services).unwrap();
        [0, 2].map(|value| player.game().value(ValueId(value))[0])
    };
    assert_eq!(loaded(folder.path()), [2.0; 2], "1 from the save, and 1 from this start");
    Writing::check(folder, play, &loaded);
}

#[test]
fn of_editors_that_save_at_the_same_moment_one_wins_and_the_others_are_told() {
    const EDITORS: usize = 4;
    let folder = folder_with(&[("prefabs/a.ron", "()"), ("prefabs/b.ron", "()")]);
    let (open, start) = (|| Project::open(folder.path(), Catalog::default()).unwrap(), Barrier::new(EDITORS));
    for round in 0..25 {
        let save = |mut project: Project, tag: String| {
            project.doc.prefabs.values_mut().for_each(|prefab| prefab.edit().tags = vec![tag.clone()]);
            start.wait();
            project.save().map(|_| tag).map_err(|problems| problems.to_string())
        };
        let editors: [_; EDITORS] = std::array::from_fn(|editor| (open(), format!("{round}-{editor}")));
        let results = thread::scope(|scope| {
            editors
                .map(|(project, tag)| scope.spawn(|| save(project, tag)))
                .map(|editor| editor.join().unwrap())
        });
        let (won, told): (Vec<_>, Vec<_>) = results.into_iter().partition(Result::is_ok);
        let won: Vec<_> = won.into_iter().flatten().collect();
        assert!(
            open().doc.prefabs.values().all(|prefab| prefab.tags == won),
            "{won:?} each believe that they saved"
        );
        assert!(
            told.iter().all(|why| why.as_ref().is_err_and(|why| why.contains("another program changed")))
        );
    }
}
