//! What holds for every command.

use crate::{json, stderr, tickloft};

#[test]
fn an_unknown_flag_is_wrong_usage() {
    let output = tickloft().arg("--no-such-flag").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("--no-such-flag"));
}

#[test]
fn a_failure_is_one_json_object_too() {
    let output = tickloft().arg("--json").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(json(&output)["error"].is_string());
}
