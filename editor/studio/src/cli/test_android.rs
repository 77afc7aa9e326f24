//! `tickloft test --android`: plays recordings on phones, drawn and in real time, and prints one table.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, thread};

use serde_json::{Value, json};
use tickloft_bake::Baked;
use tickloft_export::adb::{Adb, Device, DeviceState, Phone};
use tickloft_export::{Job, Result};
use tickloft_player::{Recording, Verdict};
use tickloft_project::Project;

use super::report::printable;
use super::{Context, Failure, Outcome, job};
use crate::operations::phone::scenarios::{self, Expected, Played};
use crate::operations::phone::{self, DebugApk};

/// One recording on one phone.
struct Row<'a> {
    device: &'a Device,
    name: &'a str,
    played: Played,
}

pub(super) fn run(
    (project, baked): (&Project, &Baked),
    files: &[(String, PathBuf)],
    serial: Option<&str>,
    budget_ms: Option<f64>,
    context: &Context,
) -> Outcome {
    if files.is_empty() {
        return Err("replays/ has no recordings to play; make one with `tickloft run --record`".into());
    }
    let job = job::start();
    let phones = find_phones(serial, &job, context)?;

    job.step("Playing the recordings on this computer")?;
    let (pack, mut recordings, mut tests) = (Arc::new(baked.pack.clone()), Vec::new(), Vec::new());
    for (name, path) in files {
        job.check()?;
        let recording = Recording::open(path)?;
        let Verdict { state_hash, ticks, .. } = Verdict::of(&recording, &pack, &context.plugins)?;
        let length = Duration::from_secs_f64(ticks as f64 / f64::from(pack.settings().tick_rate));
        tests.push((name.as_str(), Expected { state_hash, length }));
        recordings.push(recording.bytes);
    }
    let export = |phone| phone::export_for(phone, project, baked, recordings.clone(), &job);
    let apks: Vec<_> = phones.iter().map(export).collect();

    let seconds = tests.iter().map(|(_, expected)| expected.length).sum::<Duration>().as_secs();
    job.step(format!(
        "The recordings take {} min {} s. Keep each phone unlocked",
        seconds / 60,
        seconds % 60
    ))?;
    let rows: Vec<_> = thread::scope(|scope| {
        let (tests, job) = (&tests, &job);
        let start = |(phone, apk)| scope.spawn(move || play_all(phone, apk, tests, budget_ms, job));
        let threads: Vec<_> = phones.iter().zip(apks).map(start).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().expect("a phone's thread does not panic"))
            .collect()
    });
    job.check()?;
    print(&rows, context)
}

fn find_phones(serial: Option<&str>, job: &Job, context: &Context) -> Result<Vec<Phone>> {
    job.step("Looking for phones")?;
    let adb = Adb::find()?;
    if serial.is_some() {
        return Ok(vec![adb.phone(serial, job)?]);
    }
    let (ready, others): (Vec<_>, Vec<_>) =
        adb.devices(job)?.into_iter().partition(|device| device.state == DeviceState::Ready);
    if ready.is_empty() {
        // With no phone ready, this fails with advice for each listed one.
        return Ok(vec![adb.phone(None, job)?]);
    }
    for device in others {
        let advice = device.state.advice().unwrap_or_default();
        context.note(format_args!("warning: {device} is left out, since it is {advice}"));
    }
    ready.iter().map(|device| adb.phone(Some(&device.serial), job)).collect()
}

/// Trouble with one phone fails the recordings that it has left, and no other phone's.
fn play_all<'a>(
    phone: &'a Phone,
    apk: Result<DebugApk>,
    tests: &[(&'a str, Expected)],
    budget_ms: Option<f64>,
    job: &Job,
) -> Vec<Row<'a>> {
    let (device, mut rows) = (phone.device(), Vec::new());
    let play_each = || {
        let app = apk?.install(phone, job)?;
        for (number, (name, expected)) in (1..).zip(tests) {
            job.step(format!("Playing {} on {device}", printable(name)))?;
            let played = scenarios::play((phone, &app), number, expected, budget_ms, job)?;
            rows.push(Row { device, name, played });
        }
        Result::Ok(())
    };
    if let Err(why) = play_each() {
        let left = tests[rows.len()..].iter();
        rows.extend(left.map(|(name, _)| Row { device, name, played: Played::failed(&why) }));
    }
    rows
}

fn print(rows: &[Row], context: &Context) -> Outcome {
    let mut last = None;
    for row in rows {
        // A phone's trouble is told once, however many recordings it cost.
        if last.replace((row.device, &row.played.problems)) == Some((row.device, &row.played.problems))
            && row.played.result.is_null()
        {
            continue;
        }
        for problem in &row.played.problems {
            let problem = problem.lines().map(printable).collect::<Vec<_>>().join("\n");
            context.note(format_args!("error: {} on {}: {problem}", printable(row.name), row.device));
        }
    }
    let failed = rows.iter().filter(|row| !row.played.problems.is_empty()).count();
    let passed = rows.len() - failed;
    context.result(
        json!({ "passed": passed, "failed": failed, "replays": Vec::from_iter(rows.iter().map(Row::json)) }),
        format_args!("{}{passed} passed, {failed} failed.", fmt::from_fn(|f| write_table(f, rows))),
    );
    if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
}

impl Row<'_> {
    /// The phone's JSON result, with this computer's verdict in place of the phone's.
    fn json(&self) -> Value {
        let Played { result, matches, problems } = &self.played;
        let mut row = result.as_object().cloned().unwrap_or_default();
        let verdict = [
            ("name", json!(self.name)),
            ("device", json!({ "serial": self.device.serial, "model": self.device.model })),
            ("passed", json!(problems.is_empty())),
            ("matches", json!(matches)),
            ("problems", json!(problems)),
        ];
        row.extend(verdict.map(|(key, value)| (key.to_owned(), value)));
        row.into()
    }

    fn cells(&self) -> [String; 10] {
        let Played { result, matches, problems } = &self.played;
        let millis = |value: &Value| value.as_f64().map_or("-".into(), |ms| format!("{ms:.2}"));
        let count = |value: &Value| value.as_u64().map_or("-".into(), |count| count.to_string());
        [
            printable(&self.device.to_string()),
            printable(self.name),
            (if problems.is_empty() { "ok" } else { "FAILED" }).into(),
            matches.map_or("-", |matches| if matches { "match" } else { "DIFFER" }).into(),
            millis(&result["frame_ms"]["p50"]),
            millis(&result["frame_ms"]["p95"]),
            millis(&result["frame_ms"]["p99"]),
            millis(&result["cpu_ms"]["p99"]),
            count(&result["missed_refreshes"]),
            count(&result["allocations"]),
        ]
    }
}

fn write_table(f: &mut fmt::Formatter<'_>, rows: &[Row]) -> fmt::Result {
    /// The columns before this are words, and the rest numbers.
    const FIRST_NUMBER: usize = 4;
    let titles = [
        "Phone",
        "Recording",
        "Result",
        "Hashes",
        "p50 ms",
        "p95 ms",
        "p99 ms",
        "CPU p99",
        "Missed",
        "Allocations",
    ];
    let lines: Vec<_> = [titles.map(String::from)].into_iter().chain(rows.iter().map(Row::cells)).collect();
    for line in &lines {
        for (column, cell) in line.iter().enumerate() {
            let width = lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
            match column {
                0 => write!(f, "{cell:width$}")?,
                1..FIRST_NUMBER => write!(f, "  {cell:width$}")?,
                _ => write!(f, "  {cell:>width$}")?,
            }
        }
        writeln!(f)?;
    }
    Ok(())
}
