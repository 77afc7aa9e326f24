//! `run`, `shot`, `bench` and `stats`, through the real binary.

use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

use image::{Rgba, RgbaImage};
use serde_json::Value;
use tempfile::TempDir;

use crate::{json, stderr, tickloft};

const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);
const GREEN: Rgba<u8> = Rgba([0, 255, 0, 255]);
const WHITE: Rgba<u8> = Rgba([255; 4]);

const FILES: [(&str, &str); 8] = [
    ("project.ron", r#"(version: 1, name: "Squares", start: "main", view: (64, 48))"#),
    ("atlases/art.ron", r#"(version: 1, images: ["assets"])"#),
    ("tilesets/ground.ron", r#"(version: 1, size: (8, 8), frames: ["green"])"#),
    ("prefabs/red.ron", r#"(version: 1, components: [Sprite(frame: "red"), Projectile(speed: 60)])"#),
    (
        "scenes/main.ron",
        r##"(
            version: 1,
            background: "#fff",
            tile_maps: [(tile_set: "ground", offset: (0, 32), rows: ["0 0"])],
            entities: [(prefab: "red", position: (10, 10))],
        )"##,
    ),
    (
        "scenes/tall.ron",
        r#"(version: 1, entities: [
            (prefab: "red", position: (-100, -5000)),
            (position: (-90, 15000), components: [Sprite(frame: "green")]),
        ])"#,
    ),
    (
        "scenes/scaled.ron",
        r##"(version: 1, background: "#fff", entities: [
            (prefab: "red", position: (10.3, 10.6), scale: (1.37, 1.37)),
            (position: (40.3, 10.6), scale: (1.37, 1.37), rotation: 20, components: [Sprite(frame: "green")]),
        ])"##,
    ),
    (
        "scenes/flood.ron",
        r#"(
            version: 1,
            budgets: (prefabs: {"red": 5}),
            entities: [(position: (10, 10), components: [Spawner(prefab: "red", every: 0.02)])],
        )"#,
    ),
];

/// Red and green squares of 8 px, packed side by side.
fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in FILES {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    std::fs::create_dir(folder.path().join("assets")).unwrap();
    for (name, color) in [("red", RED), ("green", GREEN)] {
        RgbaImage::from_pixel(8, 8, color).save(folder.path().join(format!("assets/{name}.png"))).unwrap();
    }
    folder
}

/// Runs a command line, which has no spaces within its words, in the project's folder.
fn within(project: &TempDir, line: &str) -> Command {
    let mut command = tickloft();
    command.current_dir(project).args(line.split(' '));
    command
}

#[track_caller]
fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    output
}

#[track_caller]
fn assert_fails(command: &mut Command, status: i32, expected: &str) {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{}", stderr(&output));
    assert!(stderr(&output).contains(expected), "{}", stderr(&output));
}

#[track_caller]
fn shot(project: &TempDir, flags: &str, backend: &str) -> RgbaImage {
    let mut command = within(project, &format!("shot . -o out/shot.png {flags}"));
    succeed(if cfg!(target_os = "linux") { command.env("WGPU_BACKEND", backend) } else { &mut command });
    image::open(project.path().join("out/shot.png")).unwrap().into_rgba8()
}

/// The corners of the pixels of that colour.
fn place_of(picture: &RgbaImage, color: Rgba<u8>) -> Option<[(u32, u32); 2]> {
    let mut found = picture.enumerate_pixels().filter(|pixel| *pixel.2 == color).map(|(x, y, _)| (x, y));
    Some([found.next()?, found.last()?])
}

#[test]
fn shot_shows_the_view_at_a_tick_on_both_back_ends() {
    let project = project();
    for backend in ["vulkan", "gl"] {
        let picture = shot(&project, "--tick 0", backend);
        assert_eq!(picture.dimensions(), (64, 48));
        assert_eq!(place_of(&picture, RED), Some([(6, 6), (13, 13)]));
        assert_eq!(place_of(&picture, GREEN), Some([(0, 32), (15, 39)]));
        assert_eq!(place_of(&shot(&project, "--tick 30", backend), RED), Some([(36, 6), (43, 13)]));
    }
}

#[test]
fn shot_can_leave_entities_out_and_show_another_screen() {
    let picture = shot(&project(), "--no-entities --size 200x96", "vulkan");
    assert_eq!(place_of(&picture, RED), None);
    assert_eq!(place_of(&picture, GREEN), Some([(36, 64), (67, 79)]));
    assert_eq!((picture[(35, 0)], picture[(36, 0)]), (Rgba([0, 0, 0, 255]), WHITE));
}

#[test]
fn a_whole_shot_reaches_beyond_any_texture_on_a_transparent_background() {
    let project = project();
    let picture = shot(&project, "--whole --scene tall", "gl");
    assert_eq!(picture.dimensions(), (18, 20_008));
    assert_eq!(place_of(&picture, RED), Some([(0, 0), (7, 7)]));
    assert_eq!(place_of(&picture, GREEN), Some([(10, 20_000), (17, 20_007)]));
    assert_eq!(picture.pixels().filter(|pixel| pixel[3] > 0).count(), 128);
    assert_eq!(shot(&project, "--whole --no-entities", "vulkan"), RgbaImage::from_pixel(16, 8, GREEN));
}

#[test]
fn baked_neighbours_never_bleed_into_a_scaled_sprite() {
    let project = project();
    for backend in ["vulkan", "gl"] {
        let picture = shot(&project, "--scene scaled", backend);
        assert!(picture.pixels().all(|pixel| [RED, GREEN, WHITE].contains(pixel)), "{backend}");
        assert!(place_of(&picture, RED).is_some() && place_of(&picture, GREEN).is_some());
    }
}

#[test]
fn a_shot_that_fails_says_why_and_keeps_the_old_file() {
    let project = project();
    std::fs::write(project.path().join("old.png"), "old").unwrap();
    let files = || std::fs::read_dir(&project).unwrap().count();
    let before = files();
    assert_fails(&mut within(&project, "shot . -o old.png --scene mian"), 1, "main");
    assert_fails(
        &mut within(&project, "shot . -o old.png --scene tall --whole --no-entities"),
        1,
        "no tile maps",
    );
    assert_fails(within(&project, "shot . -o old.png").env("WGPU_BACKEND", "none"), 1, "graphics driver");
    assert_fails(&mut within(&project, "shot . -o old.png/new.png"), 1, "cannot write old.png/new.png");
    assert_fails(&mut within(&project, "shot . -o old.png --size 0x9"), 2, "1280x720");
    assert_fails(&mut within(&project, "shot nowhere -o old.png"), 1, "nowhere");
    assert_eq!(std::fs::read(project.path().join("old.png")).unwrap(), b"old");
    assert_eq!(files(), before);
}

/// Holds a report to its documented keys.
#[track_caller]
fn assert_report(report: &Value, frames: u64) {
    assert_eq!(report["frames"], frames);
    for time in ["frame_ms", "cpu_ms"] {
        let spread = ["p50", "p95", "p99", "p999", "max"].map(|key| report[time][key].as_f64().unwrap());
        assert!(spread.is_sorted() && report[time]["mean"].as_f64().unwrap() > 0.0, "{time}");
    }
    let lines = report["lines"].as_array().unwrap();
    assert!(
        lines
            .iter()
            .all(|line| line["name"].is_string() && line["mean_ms"].is_f64() && line["p99_ms"].is_f64())
    );
    assert!((lines.iter().map(|line| line["share"].as_f64().unwrap()).sum::<f64>() - 1.0).abs() < 1e-6);
    assert_eq!(report["allocations"]["engine"], 0);
    assert_eq!(report["draw_calls"], 1);
}

#[test]
fn bench_reports_lines_pools_and_no_engine_allocation_with_and_without_a_gpu() {
    let project = project();
    for gpu in ["", " --gpu"] {
        let output = succeed(&mut within(
            &project,
            &format!("bench . --scene flood --frames 50 --warmup 10 --json{gpu}"),
        ));
        let report = json(&output);
        assert_report(&report, 50);
        assert_eq!(report["allocations"]["graphics"] == 0, gpu.is_empty());
        assert_eq!(report["first_frame_ms"].is_null(), gpu.is_empty());
        assert_eq!(report["heap_bytes"].is_u64(), gpu.is_empty());
        assert_eq!(report["sprites"], 5);
        let pool = report["pools"].as_array().unwrap().iter().find(|pool| pool["name"] == "red").unwrap();
        assert_eq!((&pool["capacity"], &pool["peak"]), (&5.into(), &5.into()));
        assert!(pool["overflows"].as_u64().unwrap() > 1);
        assert_eq!(
            stderr(&output)
                .lines()
                .filter(|line| line.starts_with("warning:") && line.contains("red"))
                .count(),
            1
        );
    }
    assert_fails(&mut within(&project, "bench . --frames 0"), 2, "--frames");
}

#[test]
fn a_trace_has_each_measured_frame_with_its_lines_inside_it() {
    let project = project();
    let output = succeed(&mut within(&project, "bench . --frames 7 --warmup 3 --trace trace.json"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("Allocations: engine 0"));
    let trace: Value =
        serde_json::from_slice(&std::fs::read(project.path().join("trace.json")).unwrap()).unwrap();
    let (mut ticks, mut frame) = (Vec::new(), 0.0..0.0);
    for slice in trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X") {
        let start = slice["ts"].as_f64().unwrap();
        let end = start + slice["dur"].as_f64().unwrap();
        if slice["name"] == "frame" {
            ticks.push(slice["args"]["tick"].as_u64().unwrap());
            frame = start..end + 0.001;
        }
        assert!(frame.contains(&start) && frame.contains(&end), "{slice}");
    }
    assert_eq!(ticks, [4, 5, 6, 7, 8, 9, 10]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let project = project();
    let mut command = within(&project, "bench . --scene flood --frames 30 --warmup 0");
    assert!(command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().success());
}

#[test]
fn stats_reads_a_run_at_the_address_that_it_printed() {
    let project = project();
    // The frames only end it if the test fails before it does.
    let mut game =
        within(&project, "run . --no-window --frames 3600").stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(game.stderr.take().unwrap()).lines().map(Result::unwrap);
    let command = lines.find_map(|line| Some(line.split_once("tickloft ")?.1.to_owned())).unwrap();

    let report = json(&succeed(&mut within(&project, &format!("{command} --frames 20 --json"))));
    assert_report(&report, 20);
    assert_eq!(report["scene"], "main");
    assert_fails(&mut within(&project, command.split('/').next().unwrap()), 1, "token");
    game.kill().unwrap();
    game.wait().unwrap();
}

#[test]
fn stats_says_so_when_no_game_answers() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap().to_string();
    assert_fails(tickloft().args(["stats", "--timeout", "1", "--connect", &address]), 1, "no game answers");
    assert_fails(tickloft().args(["stats", "--connect", "my-phone"]), 2, "127.0.0.1:");
}

#[cfg(target_os = "linux")]
#[test]
fn a_game_runs_in_a_window_on_both_back_ends_and_says_when_there_is_no_display() {
    let project = project();
    let in_window = |line: &str, backend| {
        let mut command = Command::new("xvfb-run");
        command.arg("-a").arg(tickloft().get_program()).args(line.split(' '));
        succeed(command.current_dir(&project).env("WGPU_BACKEND", backend).env_remove("WAYLAND_DISPLAY"))
    };
    for backend in ["vulkan", "gl"] {
        let report = json(&in_window("bench . --present --frames 70 --warmup 5 --json", backend));
        assert_report(&report, 70);
        assert!(report["display"]["gpu"].as_str().unwrap().ends_with(&format!("({backend})")));
        assert_eq!(report["display"]["size"], serde_json::json!([64, 48]));
        in_window("run . --frames 10 --mute --no-save", backend);
    }
    assert_fails(
        within(&project, "run .").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"),
        1,
        "no display",
    );
}
