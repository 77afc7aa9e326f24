//! A linked editor's heap grows only by what it means to keep. `benches/editor memory` is the long form.

#[path = "../../benches/editor/linked.rs"]
mod linked;
#[path = "../../benches/editor/window.rs"]
mod window;

use linked::Linked;

use crate::own_process::{passes, this_test};

const ALONE: &str = "TICKLOFT_TEST_ALONE";

#[test]
fn a_linked_editor_keeps_only_each_frames_timings_and_nothing_of_old_reloads() {
    // The heap is the whole process's, so this takes a process with no other test in it.
    if std::env::var_os(ALONE).is_none() {
        return passes(this_test().env(ALONE, "1"));
    }
    let mut linked = Linked::start();
    linked.play(1000, 50);
    let before = linked.heap();
    linked.play(1000, 50);
    let grown = linked.heap() - before;
    assert!(grown < 1200, "1,000 frames kept {grown} kB");

    let mut after_ten = || {
        (0..10).for_each(|_| linked.reload());
        linked.heap()
    };
    let before = after_ten();
    let grown = after_ten() - before;
    assert!(grown < 300, "10 reloads kept {grown} kB");
}
