//! Plays recordings on a phone, as the scenarios of a game loop, and judges what the phone reports.

use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tickloft_export::adb::Phone;
use tickloft_export::{AppId, Error, Job, Result};

use super::{Process, with_log};

/// Extra time allowed for starting the app and loading scenes.
const SPARE_TIME: Duration = Duration::from_secs(60);
/// A recording may take this many times its length, on a slow phone or in the game's own slow motion.
const SLOWEST: u32 = 5;
/// How often to poll for the result. Each poll runs a program on the phone, which must not disturb the measurement.
const LOOK_EVERY: Duration = Duration::from_secs(1);

/// How a recording plays on this computer.
pub(crate) struct Expected {
    pub state_hash: u64,
    pub length: Duration,
}

/// How one recording played on one phone.
pub(crate) struct Played {
    /// As the phone wrote it, or null if it wrote none.
    pub result: Value,
    /// Whether the phone had each hash of the recording, and ended on this computer's. `None` if it did not get so far.
    pub matches: Option<bool>,
    pub problems: Vec<String>,
}

impl Played {
    pub fn failed(why: impl ToString) -> Self {
        Self { result: Value::Null, matches: None, problems: vec![why.to_string()] }
    }

    /// `budget_ms` is for the 99th percentile of the frame time.
    fn judge(result: &str, expected: &Expected, budget_ms: Option<f64>) -> Self {
        let result: Value = match serde_json::from_str(result) {
            Ok(result) => result,
            Err(error) => return Self::failed(format!("the phone's result is not JSON: {error}")),
        };
        if let Some(why) = result["error"].as_str() {
            return Self::failed(why);
        }
        let (Some(hash), Some(p99)) = (result["state_hash"].as_str(), result["frame_ms"]["p99"].as_f64())
        else {
            return Self::failed("the phone's result has no state hash or no frame times");
        };
        let reported = result["problems"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let mut problems: Vec<_> = reported.map(String::from).collect();
        let (here, span) = (format!("{:016x}", expected.state_hash), &result["mismatch"]);
        let matches = if !span.is_null() {
            problems.push(format!(
                "the run first differs from the recording in ticks {} to {}",
                span["from"], span["to"]
            ));
            Some(false)
        } else if result["finished"] != true {
            None
        } else {
            // Compare the final hash with this computer's, which also checks a recording that has no hashes of its own.
            problems.extend(
                (hash != here)
                    .then(|| format!("it ended on the hash {hash}, and on this computer on {here}")),
            );
            Some(hash == here)
        };
        if let Some(budget) = budget_ms.filter(|&budget| p99 > budget) {
            problems.push(format!("its p99 frame time of {p99:.2} ms is over the budget of {budget} ms"));
        }
        if problems.is_empty() && matches.is_none() {
            problems.push("it did not play to the end".into());
        }
        Self { result, matches, problems }
    }
}

/// Plays scenario `number` of an installed app. A crash fails the scenario; an error is the phone's or adb's.
pub(crate) fn play(
    (phone, app): (&Phone, &AppId),
    number: usize,
    expected: &Expected,
    budget_ms: Option<f64>,
    job: &Job,
) -> Result<Played> {
    let launch = phone.launch_scenario(app, number, job)?;
    let (mut process, began) = (Process::default(), Instant::now());
    let limit = SPARE_TIME + expected.length * SLOWEST;
    loop {
        thread::sleep(LOOK_EVERY);
        // Check the process before the result, or a game that writes it and exits in between would seem to
        // have crashed.
        let ended = process.has_ended(&launch, job)?;
        if let Some(result) = launch.result(number, job)? {
            return Ok(Played::judge(&result, expected, budget_ms));
        } else if ended {
            return Ok(Played::failed(with_log("the game died before the recording's end.", &launch, job)?));
        } else if began.elapsed() > limit {
            let why = format!(
                "the game gave no result in {} seconds. Keep the phone unlocked, with the game in front.",
                limit.as_secs()
            );
            return Err(Error::Failed(with_log(&why, &launch, job)?));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_finished_run_on_this_computers_hash_and_within_its_budget_passes() {
        let expected = Expected { state_hash: 0xab, length: Duration::ZERO };
        let judge = |key: &str, value: Value| {
            let mut result = json!({
                "finished": true, "state_hash": "00000000000000ab", "mismatch": null, "problems": [],
                "frame_ms": { "p99": 20.0 },
            });
            result[key] = value;
            let played = Played::judge(&result.to_string(), &expected, Some(20.0));
            (played.matches, played.problems.join("; "))
        };
        assert_eq!(judge("ticks", json!(5)), (Some(true), String::new()));
        for (key, value, matches, why) in [
            ("state_hash", json!("00000000000000ac"), Some(false), "on this computer on 00000000000000ab"),
            ("mismatch", json!({ "from": 61, "to": 120 }), Some(false), "in ticks 61 to 120"),
            ("frame_ms", json!({ "p99": 20.01 }), Some(true), "20.01 ms is over the budget of 20 ms"),
            ("problems", json!(["the game allocated"]), Some(true), "the game allocated"),
            ("finished", json!(false), None, "did not play to the end"),
            ("error", json!("no usable GPU"), None, "no usable GPU"),
            ("frame_ms", json!(7), None, "no frame times"),
        ] {
            let (found, problems) = judge(key, value);
            assert!(found == matches && problems.contains(why), "{key}: {found:?}, {problems}");
        }
        for damaged in ["", "{\"finished\": tr", "[]", "null"] {
            assert_eq!(Played::judge(damaged, &expected, None).problems.len(), 1);
        }
    }
}
