//! Keeps slow work for the atlas panel off the UI thread.

use std::sync::mpsc::{self, Receiver};

use eframe::egui::Ui;

/// The result of slow work, which another thread makes again whenever its key changes.
pub struct Derived<K, T> {
    /// What is being made, or else what `value` is of.
    key: Option<K>,
    coming: Option<Receiver<T>>,
    value: Option<T>,
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Self { key: None, coming: None, value: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Derived<K, T> {
    /// The newest result, and whether it is that of `key`.
    pub fn get<F: FnOnce() -> T + Send + 'static>(
        &mut self,
        ui: &Ui,
        key: K,
        work: impl FnOnce() -> F,
    ) -> (Option<&T>, bool) {
        match self.coming.as_ref().map(Receiver::try_recv) {
            None | Some(Err(mpsc::TryRecvError::Empty)) => {}
            Some(ended) => (self.coming, self.value) = (None, ended.ok()),
        }
        if self.coming.is_none() && self.key.as_ref() != Some(&key) {
            let ((sender, receiver), ctx, work) = (mpsc::channel(), ui.ctx().clone(), work());
            std::thread::spawn(move || {
                if sender.send(work()).is_ok() {
                    ctx.request_repaint();
                }
            });
            (self.key, self.coming) = (Some(key), Some(receiver));
        }
        (self.value.as_ref(), self.coming.is_none())
    }
}
