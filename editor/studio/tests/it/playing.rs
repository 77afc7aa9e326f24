//! `run`, `bench` and `stats`: playing a game and reporting its timings, through the real binary.

use serde_json::Value;

use crate::cli_driver::{Running, fails_saying, is_wrong_usage, succeeds};
use crate::games::squares;
use crate::{json, stderr, tickloft};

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
    let project = squares();
    for gpu in ["", " --gpu"] {
        let output = succeeds(
            &mut project.studio(&format!("bench . --scene flood --frames 50 --warmup 10 --json{gpu}")),
        );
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
    is_wrong_usage(&mut project.studio("bench . --frames 0"), "--frames");
}

#[test]
fn a_trace_has_each_measured_frame_with_its_lines_inside_it() {
    let project = squares();
    let output = succeeds(&mut project.studio("bench . --frames 7 --warmup 3 --trace trace.json"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("Allocations: engine 0"));
    let trace: Value = serde_json::from_slice(&project.bytes("trace.json")).unwrap();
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
    let project = squares();
    let mut command = project.studio("bench . --scene flood --frames 30 --warmup 0");
    assert!(command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().success());
}

#[test]
fn stats_reads_a_run_at_the_address_that_it_printed() {
    let project = squares();
    let (_game, address) = Running::start(&mut project.studio("run . --no-window"));
    let command = format!("stats --connect {address}");

    let report = json(&succeeds(&mut project.studio(&format!("{command} --frames 20 --json"))));
    assert_report(&report, 20);
    assert_eq!(report["scene"], "main");
    fails_saying(&mut project.studio(command.split('/').next().unwrap()), "token");
}

#[test]
fn stats_says_so_when_no_game_answers() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap().to_string();
    fails_saying(tickloft().args(["stats", "--timeout", "1", "--connect", &address]), "no game answers");
    is_wrong_usage(tickloft().args(["stats", "--connect", "my-phone"]), "127.0.0.1:");
}

#[cfg(target_os = "linux")]
#[test]
fn a_game_runs_in_a_window_on_both_back_ends_and_says_when_there_is_no_display() {
    let project = squares();
    let in_window = |line: &str, backend| {
        let mut command = std::process::Command::new("xvfb-run");
        command.arg("-a").arg(tickloft().get_program()).args(line.split(' '));
        succeeds(
            command.current_dir(project.root()).env("WGPU_BACKEND", backend).env_remove("WAYLAND_DISPLAY"),
        )
    };
    for backend in ["vulkan", "gl"] {
        let report = json(&in_window("bench . --present --frames 70 --warmup 5 --json", backend));
        assert_report(&report, 70);
        assert!(report["display"]["gpu"].as_str().unwrap().ends_with(&format!("({backend})")));
        assert_eq!(report["display"]["size"], serde_json::json!([64, 48]));
        in_window("run . --frames 10 --mute --no-save", backend);
    }
    fails_saying(project.studio("run .").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"), "no display");
}
