//! An app on a phone: starting it, and finding out how it fared.

use super::{COMMAND_LIMIT, Phone};
use crate::android::{ACTIVITY, GAME_LOOP_ACTION, GAME_LOOP_TYPE};
use crate::error::{Result, failed};
use crate::{AppId, Job};

/// How many lines of the crash log are shown. A report gives the cause first, and then lists every thread.
const LOG_LINES: usize = 60;

/// One start of an app.
#[derive(Clone, Debug)]
pub struct Launch {
    phone: Phone,
    app: AppId,
    /// In seconds since 1970, by the phone's clock.
    began: u64,
}

impl Phone {
    /// Starts the app afresh, stopping it first if it is running.
    pub fn launch(&self, app: &AppId, job: &Job) -> Result<Launch> {
        self.start(app, "", job)
    }

    /// As [`Self::launch`], to play a scenario of its game loop. The scenario's earlier result is removed.
    pub fn launch_scenario(&self, app: &AppId, number: usize, job: &Job) -> Result<Launch> {
        self.shell(&format!("run-as {app} rm -f {}", result_file(number)), "reach the game's files", job)?;
        self.start(app, &format!("-a {GAME_LOOP_ACTION} -t {GAME_LOOP_TYPE} --ei scenario {number} "), job)
    }

    fn start(&self, app: &AppId, intent: &str, job: &Job) -> Result<Launch> {
        let clock = self.shell("date +%s", "read the clock", job)?;
        let began = clock.trim().parse();
        let began = began.map_err(|_| failed!("The clock of {} reads {:?}.", self.device, clock.trim()))?;
        let mut output =
            self.run(&["shell", &format!("am start -S {intent}-n {app}/{ACTIVITY}")], COMMAND_LIMIT, job)?;
        // Some versions of `am` report a failure and still exit with 0.
        output.success &=
            !output.stdout.lines().chain(output.stderr.lines()).any(|line| line.starts_with("Error"));
        self.check(output, "start the game").map(|_| Launch { phone: self.clone(), app: app.clone(), began })
    }
}

impl Launch {
    /// Whether the app has a process. It takes Android a moment to give it one.
    pub fn is_running(&self, job: &Job) -> Result<bool> {
        let output = self.phone.run(&["shell", &format!("pidof {}", self.app)], COMMAND_LIMIT, job)?;
        // With no such process, `pidof` fails and says nothing.
        if !output.success && !output.timed_out && output.stderr.trim().is_empty() {
            return Ok(false);
        }
        self.phone.check(output, "look for the game's process").map(|ids| !ids.trim().is_empty())
    }

    /// The player's warnings and the system's crash reports since this start. The phone's log is left as it is.
    pub fn crash_log(&self, job: &Job) -> Result<String> {
        let tags = "Tickloft:W DEBUG:F libc:F AndroidRuntime:E";
        let command = format!("logcat -d -b main -b crash -v tag -T {}.000 -s {tags}", self.began);
        let log = self.phone.shell(&command, "read the log", job)?;
        let lines = log.lines().filter(|line| !line.starts_with("--------- ")).take(LOG_LINES);
        // Any app can write to the log, so strip control characters before they reach the terminal.
        Ok(lines.map(|line| line.replace(char::is_control, " ")).collect::<Vec<_>>().join("\n"))
    }

    /// The JSON that the app has written for a scenario, once it has.
    pub fn result(&self, scenario: usize, job: &Job) -> Result<Option<String>> {
        let command = format!("run-as {} cat {}", self.app, result_file(scenario));
        let output = self.phone.run(&["shell", &command], COMMAND_LIMIT, job)?;
        if !output.success && output.stderr.contains("No such file") {
            return Ok(None);
        }
        self.phone.check(output, "read the test's result").map(Some)
    }
}

/// The result's path within the app's own folder. The player writes it atomically.
fn result_file(scenario: usize) -> String {
    format!("files/scenario-{scenario}.json")
}
