//! The short form of `benches/editor memory`.

#[path = "../../benches/editor/linked.rs"]
mod linked;
#[path = "../../benches/editor/window.rs"]
mod window;

use std::process::Command;

use linked::Linked;

const NAME: &str = "editor_memory::a_linked_editor_keeps_only_each_frames_timings_and_nothing_of_old_reloads";

#[test]
fn a_linked_editor_keeps_only_each_frames_timings_and_nothing_of_old_reloads() {
    // The heap is the whole process's, so this takes a process with no other test in it.
    if !std::env::args().any(|word| word == "--exact") {
        let alone = Command::new(std::env::current_exe().unwrap()).args([NAME, "--exact"]).output().unwrap();
        let said = String::from_utf8_lossy(&alone.stdout);
        return assert!(said.contains("1 passed"), "{said}");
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
    let grown = -after_ten() + after_ten();
    assert!(grown < 300, "10 reloads kept {grown} kB");
}
