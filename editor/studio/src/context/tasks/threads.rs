//! Every thread of the editor starts here, with a name that a panic or a debugger shows.

use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};

use eframe::egui;

pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> JoinHandle<()> {
    thread::Builder::new().name(name.to_owned()).spawn(work).expect("the system refused to start a thread")
}

/// Does one piece of work, and repaints the window when its result is there. Dropping the receiver discards it.
pub fn compute<T: Send + 'static>(
    name: &str,
    egui: &egui::Context,
    work: impl FnOnce() -> T + Send + 'static,
) -> Receiver<T> {
    let ((sender, receiver), egui) = (mpsc::channel(), egui.clone());
    spawn(name, move || {
        if sender.send(work()).is_ok() {
            egui.request_repaint();
        }
    });
    receiver
}

/// Drops a value on another thread, for one whose `Drop` waits for a device or for another program.
pub fn drop_in_background(value: impl Send + 'static) {
    spawn("drop", move || drop(value));
}
