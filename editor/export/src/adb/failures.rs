//! Puts adb's and the package manager's failures in plain words, with the next step.

use crate::error::{Result, failed};
use crate::process::Output;

/// Known failures: substrings to look for in adb's output, and the advice to give if any is found.
const KNOWN: [(&[&str], &str); 12] = [
    (
        &["INSTALL_FAILED_UPDATE_INCOMPATIBLE"],
        "The copy on the phone was signed with another key, perhaps on another computer. Use that key, or \
         uninstall the game from the phone yourself, which deletes its saved games.",
    ),
    (
        &["INSTALL_FAILED_INSUFFICIENT_STORAGE", "not enough space", "No space left"],
        "The phone has no room for it. Free some storage and try again.",
    ),
    (&["INSTALL_FAILED_OLDER_SDK"], "Its Android is too old. Use a phone with Android 8 or later."),
    (
        &["INSTALL_FAILED_NO_MATCHING_ABIS"],
        "The app has no player for its processor. Export with --armv7 for a 32-bit phone, or --x86-64 for an emulator.",
    ),
    (
        &["INSTALL_FAILED_VERSION_DOWNGRADE"],
        "The phone has a later version of the game. Raise the version code in project.ron.",
    ),
    (
        &["INSTALL_FAILED_USER_RESTRICTED", "INSTALL_FAILED_ABORTED", "INSTALL_FAILED_VERIFICATION"],
        "The phone declined. Unlock it, allow \"Install via USB\" in Developer options, and accept its prompt.",
    ),
    (
        &["unknown command pair"],
        "This adb is too old to pair. Install Android's Platform-Tools 30 or later, and put their adb first on PATH or \
         set TICKLOFT_ADB to it.",
    ),
    (&["Wrong password"], "The code is wrong or has expired. Have the phone show a new one."),
    (
        &["Unable to start pairing client", "failed to connect to '"],
        "Nothing answers there. Keep the phone on the same Wi-Fi as this computer with that screen open, and check the \
         address and the port.",
    ),
    (
        &["unauthorized"],
        "The phone has not authorised this computer. Unlock it and accept \"Allow USB debugging?\".",
    ),
    (
        &["device offline", "' not found", "no devices", "error: closed"],
        "The phone was disconnected. Check its cable or Wi-Fi and try again.",
    ),
    (
        &["cannot connect to daemon", "failed to start daemon"],
        "adb's server did not start. Run `adb kill-server`, then `adb devices` to see why.",
    ),
];

/// adb's standard output if it succeeded. `action` completes "Could not …".
pub(super) fn check(output: Output, action: &str) -> Result<String> {
    if output.timed_out {
        return Err(failed!(
            "Could not {action}: adb did not answer. Unlock the phone and look for a prompt, or run \
             `adb kill-server` and try again."
        ));
    }
    if output.success {
        return Ok(output.stdout);
    }
    let said = format!("{}{}", output.stdout, output.stderr);
    match KNOWN.iter().find(|(marks, _)| marks.iter().any(|mark| said.contains(mark))) {
        Some((_, meaning)) => Err(failed!("Could not {action}. {meaning}")),
        None => Err(failed!("Could not {action}. adb said:\n{}", said.trim())),
    }
}
