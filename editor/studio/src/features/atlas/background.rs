//! Keeps slow work for the atlas panel off the UI thread.

use std::sync::mpsc::{self, Receiver};

use eframe::egui::Ui;

use crate::context::tasks::threads;

/// The result of slow work, which another thread makes again whenever its key changes.
pub struct Background<K, T> {
    /// The key of the work in progress, or else of `value`.
    key: Option<K>,
    coming: Option<Receiver<T>>,
    value: Option<T>,
}

impl<K, T> Default for Background<K, T> {
    fn default() -> Self {
        Self { key: None, coming: None, value: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Background<K, T> {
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
            let receiver = threads::compute("atlas panel", ui.ctx(), work());
            (self.key, self.coming) = (Some(key), Some(receiver));
        }
        (self.value.as_ref(), self.coming.is_none())
    }
}
