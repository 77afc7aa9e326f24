//! `export`, `keygen`, `run --android` and `stats --device`, with the real arm64 player and the real adb.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use tempfile::TempDir;
use tickloft_shared::pack::Pack;

use crate::stand_in::{StandIn, adb, isolated};
use crate::{json, stderr, tickloft};

const DEBUG_ID: &str = "org.example.ships.debug";
const LIBRARY: &str = "lib/arm64-v8a/libtickloft_player.so";

/// A folder with a project called `game` in it.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::create_dir_all(desk.0.path().join("game/scenes")).unwrap();
        desk.write(
            "game/project.ron",
            r#"(version: 1, name: "Ships & \"海\"", start: "main", view: (360, 640),
                app: (id: "org.example.ships", version_name: "2.1", version_code: 9, icon: "icon.png"))"#,
        );
        desk.write("game/scenes/main.ron", "(version: 1)");
        desk.write("game/scenes/boss.ron", "(version: 1)");
        image::RgbaImage::new(8, 8).save(desk.0.path().join("game/icon.png")).unwrap();
        desk
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn studio(&self, arguments: &str) -> Command {
        let mut command = tickloft();
        command.current_dir(self.0.path()).args(arguments.split(' '));
        command
    }

    /// What another program prints, for a command line split at spaces.
    #[track_caller]
    fn tool(&self, line: &str) -> String {
        let mut words = line.split(' ');
        let output = succeeds(Command::new(words.next().unwrap()).args(words).current_dir(self.0.path()));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Starts `run --android`, and waits for its first second of timings.
    fn run_until_timings(&self) -> Child {
        let mut command = self.studio("run game --android --json");
        let mut run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(run.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("CPU mean")), "it ended with no timings");
        run
    }
}

#[track_caller]
fn succeeds(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", stderr(&output));
    output
}

#[track_caller]
fn fails_saying(command: &mut Command, expected: &str) {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", stderr(&output));
    assert_holds(&stderr(&output), expected);
}

#[track_caller]
fn assert_holds(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
}

#[test]
fn an_exported_apk_passes_androids_own_tools_and_holds_the_player_and_the_pack() {
    isolated(|| {
        let desk = Desk::new();
        let report = json(&succeeds(&mut desk.studio("export apk game -o game.apk --json")));
        assert_eq!(
            (&report["app_id"], &report["bytes"]),
            (&DEBUG_ID.into(), &desk.read("game.apk").len().into())
        );

        desk.tool("apksigner verify -Werr game.apk");
        let badging = desk.tool("aapt2 dump badging game.apk");
        assert_holds(&badging, "name='org.example.ships.debug' versionCode='9' versionName='2.1'");
        assert_holds(&badging, r#"application-label:'Ships & \"海\"'"#);
        assert_holds(&badging, "native-code: 'arm64-v8a'");
        let alignment = desk.tool("zipalign -c -v -p 4 game.apk");
        let offset = alignment.lines().find(|row| row.contains(LIBRARY)).unwrap().split_whitespace().next();
        assert_eq!(offset.unwrap().parse::<u64>().unwrap() % 16384, 0);

        desk.tool("unzip game.apk");
        let elf = desk.tool(&format!("readelf -W --file-header --segments --dyn-syms {LIBRARY}"));
        assert_holds(&elf, "AArch64");
        assert!(elf.lines().any(|row| row.ends_with(" ANativeActivity_onCreate") && !row.contains("UND")));
        assert!(elf.lines().any(|row| row.ends_with(" tickloft_verify") && !row.contains("UND")));
        let segments: Vec<_> = elf.lines().filter(|row| row.trim_start().starts_with("LOAD")).collect();
        assert!(!segments.is_empty() && segments.iter().all(|row| row.ends_with(" 0x4000")), "{segments:#?}");

        let notices = String::from_utf8(desk.read("assets/NOTICES.txt")).unwrap();
        assert!(notices.contains("\nwgpu-hal ") && notices.contains("Permission is hereby granted"));
        assert!(!notices.contains("\nsyn "), "a crate that only runs during the build is listed");

        succeeds(&mut desk.studio("export pack game -o game.pack"));
        assert!(desk.read("assets/game.pack") == desk.read("game.pack"));
        assert!(Pack::from_bytes(&desk.read("game.pack")).unwrap().scene_named("boss").is_some());
    });
}

#[test]
fn with_the_player_cached_export_needs_no_other_program_and_gives_the_same_bytes() {
    isolated(|| {
        let desk = Desk::new();
        succeeds(&mut desk.studio("export apk game -o first.apk"));
        let mut bare = desk.studio("export apk game -o out/second.apk");
        succeeds(bare.env("PATH", "").env_remove("JAVA_HOME").env_remove("CARGO_HOME"));
        assert!(desk.read("first.apk") == desk.read("out/second.apk"));
    });
}

#[test]
fn with_no_player_and_no_rust_export_names_what_to_install_and_keeps_the_old_file() {
    let desk = Desk::new();
    desk.write("game.apk", "yesterday's");
    let mut export = desk.studio("export apk game -o game.apk");
    export.env_clear().env("PATH", "").env("HOME", desk.0.path());
    fails_saying(&mut export, "rustup target add aarch64-linux-android");
    assert_eq!(desk.read("game.apk"), b"yesterday's");
}

#[test]
fn a_cached_player_of_another_version_or_a_damaged_one_is_never_used() {
    isolated(|| {
        let desk = Desk::new();
        succeeds(&mut desk.studio("export apk game -o game.apk"));
        let usual = Path::new(&std::env::var_os("XDG_CACHE_HOME").unwrap()).join("tickloft");
        let cache = std::env::var_os("TICKLOFT_CACHE_DIR").map_or(usual, Into::into);
        let (theirs, ours) = (cache.join("players"), desk.0.path().join("cache/players"));
        fs::create_dir_all(&ours).unwrap();
        let mut export = desk.studio("export apk game -o game.apk");
        export.env("TICKLOFT_CACHE_DIR", "cache").env("PATH", "").env("CARGO_HOME", "nowhere");
        let fill_cache = |rename: fn(String) -> String, cut: usize| {
            for file in fs::read_dir(&theirs).unwrap().flatten() {
                let name = file.file_name().into_string().unwrap();
                if name.starts_with("aarch64-linux-android-debug") {
                    fs::write(ours.join(rename(name)), &fs::read(file.path()).unwrap()[cut..]).unwrap();
                }
            }
        };
        fill_cache(|name| name.replace(".player", "0.player"), 0);
        fails_saying(&mut export, "needs Rust");
        fill_cache(|name| name, 1);
        fails_saying(&mut export, "needs Rust");
        fill_cache(|name| name, 0);
        succeeds(&mut export);
    });
}

#[test]
fn export_replaces_an_earlier_export_but_never_a_scene_or_a_key() {
    let desk = Desk::new();
    for name in ["game/scenes/main.ron", "key.pem"] {
        desk.write(name, "(version: 1)");
        fails_saying(&mut desk.studio(&format!("export pack game -o {name}")), "left alone");
        assert_eq!(desk.read(name), b"(version: 1)");
    }
    desk.write("game/game.pack", "yesterday's");
    succeeds(&mut desk.studio("export pack game -o game/game.pack"));
    Pack::from_bytes(&desk.read("game/game.pack")).unwrap();
}

#[test]
fn a_release_past_its_size_budget_fails_with_its_heaviest_assets_and_keeps_the_old_file() {
    let desk = Desk::new();
    let noise = image::RgbaImage::from_fn(64, 64, |x, y| {
        image::Rgba([(x * y * 7) as u8, (x ^ y) as u8, x as u8, 255])
    });
    fs::create_dir(desk.0.path().join("game/atlases")).unwrap();
    for name in ["used", "spare"] {
        noise.save(desk.0.path().join(format!("game/{name}.png"))).unwrap();
        desk.write(&format!("game/atlases/{name}.ron"), &format!(r#"(images: ["{name}.png"])"#));
    }
    desk.write("game/scenes/main.ron", r#"(entities: [(components: [Sprite(frame: "used")])])"#);
    let report = json(&succeeds(&mut desk.studio("export pack game --release -o game.pack --json")));
    let parts = report["parts"].as_array().unwrap().iter().map(|part| part["bytes"].as_u64().unwrap());
    assert_eq!(parts.sum::<u64>(), desk.read("game.pack").len() as u64);
    assert!(
        report["heaviest"].to_string().contains("used") && !report["heaviest"].to_string().contains("spare")
    );

    desk.write("game/project.ron", r#"(name: "Ships", start: "main", app: (size_budget: 0.01))"#);
    desk.write("game.pack", "yesterday's");
    for expected in ["over the project's budget of 0.01 MB", "atlas used"] {
        fails_saying(&mut desk.studio("export pack game --release -o game.pack"), expected);
    }
    assert_eq!(desk.read("game.pack"), b"yesterday's");
}

#[test]
fn a_bundle_is_signed_with_a_keystore_whose_password_is_never_printed() {
    isolated(|| {
        let desk = Desk::new();
        succeeds(&mut desk.studio("export apk game -o debug.apk"));
        desk.tool("unzip debug.apk");
        desk.tool("keytool -genkeypair -keyalg RSA -dname CN=Me -storepass open-sesame -keystore upload.p12");
        let mut export = desk.studio("export aab game --release --key upload.p12 -o game.aab");
        fails_saying(export.env("TICKLOFT_ANDROID_PLAYER", LIBRARY), "TICKLOFT_KEY_PASSWORD");
        let output = succeeds(export.env("TICKLOFT_KEY_PASSWORD", "open-sesame"));
        assert!(!format!("{output:?}").contains("open-sesame"));
        assert_holds(&desk.tool("jarsigner -verify -verbose game.aab"), r#"Signed by "CN=Me""#);
    });
}

#[test]
fn a_release_is_signed_with_the_users_key_and_fails_once_that_key_is_gone() {
    isolated(|| {
        let desk = Desk::new();
        // The release player takes minutes more to build, and is left to scripts/release-check.
        succeeds(&mut desk.studio("export apk game -o debug.apk"));
        desk.tool("unzip debug.apk");
        let mut export = desk.studio("export apk game --release -o game.apk");
        export.env("TICKLOFT_ANDROID_PLAYER", LIBRARY);

        let key = json(&succeeds(&mut desk.studio("keygen --json")));
        fails_saying(&mut desk.studio("keygen"), "already exists");
        succeeds(&mut export);
        let fingerprint = key["sha256"].as_str().unwrap().replace(':', "").to_lowercase();
        assert_holds(&desk.tool("apksigner verify --print-certs game.apk"), &fingerprint);
        assert_eq!(desk.tool("aapt2 dump packagename game.apk").trim(), "org.example.ships");

        let (released, key_file) = (desk.read("game.apk"), Path::new(key["file"].as_str().unwrap()));
        fs::remove_file(key_file).unwrap();
        fails_saying(&mut export, "There is no release key");
        assert!(!key_file.exists() && desk.read("game.apk") == released);
    });
}

#[test]
fn adb_installs_and_starts_the_game_and_stats_reads_its_timings() {
    isolated(|| {
        let (desk, phone) = (Desk::new(), StandIn::plug_in());
        let mut stats = desk.studio(&format!("stats --device {} --frames 20 --json", phone.serial));
        fails_saying(&mut stats, "No Tickloft game is running");

        let report = json(&succeeds(
            &mut desk.studio("run game --android --scene boss --frames 10 --record a.replay --json"),
        ));
        assert_eq!((&report["scene"], &report["frames"]), (&"boss".into(), &10.into()));
        assert!(phone.installed(DEBUG_ID).is_some());
        assert_eq!(json(&succeeds(&mut desk.studio("replay game a.replay --json")))["matches"], true);

        let report = json(&succeeds(&mut stats));
        assert_eq!((&report["game"], &report["frames"]), (&"Ships & \"海\"".into(), &20.into()));
        assert!(report["frame_ms"]["mean"].as_f64().unwrap() > 0.0);
        assert_eq!(report["allocations"]["engine"], 0);
        assert_eq!(adb(&["forward", "--list"]).trim(), "");
    });
}

#[test]
fn a_run_ends_with_a_report_and_no_open_port_after_ctrl_c_or_when_the_game_closes() {
    isolated(|| {
        let (desk, phone) = (Desk::new(), StandIn::plug_in());
        let interrupt =
            |run: &Child| drop(succeeds(Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())])));
        let endings: [&dyn Fn(&Child); 2] = [&interrupt, &|_| phone.close_game()];
        for end in endings {
            let run = desk.run_until_timings();
            assert_holds(&adb(&["forward", "--list"]), DEBUG_ID);
            end(&run);
            let output = run.wait_with_output().unwrap();
            assert!(output.status.success() && json(&output)["frames"].as_u64().unwrap() > 0, "{output:?}");
            assert_eq!(adb(&["forward", "--list"]).trim(), "");
        }
    });
}

#[test]
fn no_adb_no_phone_several_phones_and_a_refused_install_each_say_what_to_do() {
    isolated(|| {
        let desk = Desk::new();
        let run = || desk.studio("run game --android");
        fails_saying(
            run().env("PATH", "").env_remove("ANDROID_HOME").env_remove("ANDROID_SDK_ROOT"),
            "apt install adb",
        );
        fails_saying(&mut run(), "Turn on USB debugging");

        let phones = [StandIn::plug_in(), StandIn::plug_in()];
        fails_saying(&mut run(), &format!("Stand in ({}) is ready", phones[1].serial));
        fails_saying(run().args(["--device", "R58"]), "No phone with the serial R58");
        for (code, advice) in [
            ("INSTALL_FAILED_UPDATE_INCOMPATIBLE", "deletes its saved games"),
            ("INSTALL_FAILED_INSUFFICIENT_STORAGE", "Free some storage"),
            ("INSTALL_FAILED_OLDER_SDK", "Android 8 or later"),
            ("INSTALL_FAILED_NO_MATCHING_ABIS", "Use an arm64 phone"),
            ("INSTALL_FAILED_IN_A_NEW_WAY", "INSTALL_FAILED_IN_A_NEW_WAY"),
        ] {
            phones[1].refuse_installs(code);
            fails_saying(run().args(["--device", &phones[1].serial]), advice);
        }
        assert!(phones[0].installed(DEBUG_ID).is_none());
    });
}

#[test]
fn the_android_player_links_nothing_of_the_editor_or_the_desktop() {
    let tree = "tree --locked --package tickloft-android --target aarch64-linux-android --features link \
                --edges normal --prefix none";
    let tree = succeeds(Command::new(env!("CARGO")).args(tree.split_whitespace())).stdout;
    let tree = String::from_utf8(tree).unwrap();
    let crates: Vec<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(crates.contains(&"tickloft-sim"));
    for name in ["tickloft-project", "ron", "ron2", "egui", "image", "winit", "gilrs", "clap"] {
        assert!(!crates.contains(&name), "the player links {name}");
    }
}
