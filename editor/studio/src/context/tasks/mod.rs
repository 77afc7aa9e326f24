//! Slow work on other threads, with progress and a way to cancel it.
//!
//! A task ends with a closure that runs on the UI thread. One that needs its feature gets it through [`Callbacks`].

pub mod callbacks;
pub mod threads;

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Instant;

use eframe::egui;
use tickloft_export::{Error, Job, Progress};

use super::Context;

/// What is left to do on the UI thread once the work is done.
pub type Finish = Box<dyn FnOnce(&mut Context) + Send>;

pub fn finish(then: impl FnOnce(&mut Context) + Send + 'static) -> Result<Finish, Error> {
    Ok(Box::new(then))
}

pub fn failed(why: impl std::fmt::Display) -> Error {
    Error::Failed(why.to_string())
}

/// At most one task of each kind runs at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    Play,
    Reload,
    Import,
    Export,
    Key,
    Phone,
    Window,
    Send,
    Capture,
    Travel,
    Git,
    Survey,
    Fit,
}

impl TaskKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Play | Self::Window => "Starting the game",
            Self::Reload => "Bringing edits to the game",
            Self::Import => "Importing",
            Self::Export => "Exporting",
            Self::Key => "Making a release key",
            Self::Phone => "Running on the phone",
            Self::Send => "Sending the change to the game",
            Self::Capture => "Reading or writing a capture",
            Self::Travel => "Baking the project for time travel",
            Self::Git => "Setting up git",
            Self::Survey => "Measuring the scenes",
            Self::Fit => "Fitting budgets",
        }
    }

    pub fn failure(self) -> &'static str {
        match self {
            Self::Play | Self::Window => "The game did not start.",
            Self::Reload | Self::Send => "The game goes on as it was.",
            Self::Import => "Nothing was imported.",
            Self::Travel => "That tick cannot be shown.",
            Self::Git => "Git was not set up.",
            Self::Export => "Nothing was exported.",
            Self::Key => "No key was made.",
            Self::Phone => "The game is not running on the phone.",
            Self::Capture => "The capture was not read or written.",
            Self::Survey => "The scenes were not measured.",
            Self::Fit => "No budget was changed.",
        }
    }
}

pub struct Task {
    pub kind: TaskKind,
    pub job: Job,
    pub started: Instant,
    progress: Arc<Mutex<Option<Progress>>>,
    result: Receiver<Result<Finish, Error>>,
    thread: JoinHandle<()>,
}

impl Task {
    pub fn progress(&self) -> Option<Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

pub struct Tasks {
    egui: egui::Context,
    running: Vec<Task>,
}

impl Tasks {
    pub fn new(egui: &egui::Context) -> Self {
        Self { egui: egui.clone(), running: Vec::new() }
    }

    pub fn spawn(
        &mut self,
        kind: TaskKind,
        work: impl FnOnce(&Job) -> Result<Finish, Error> + Send + 'static,
    ) {
        let progress = Arc::new(Mutex::new(None));
        let (latest, wake) = (progress.clone(), self.egui.clone());
        let job = Job::new(move |now| {
            *latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(now);
            wake.request_repaint();
        });
        let ((sender, result), theirs, wake) = (mpsc::channel(), job.clone(), self.egui.clone());
        let thread = threads::spawn("task", move || {
            // Sending fails only once the project is closed, when the result is not wanted.
            let _ = sender.send(work(&theirs));
            wake.request_repaint();
        });
        self.running.push(Task { kind, job, started: Instant::now(), progress, result, thread });
    }

    pub fn running(&self) -> &[Task] {
        &self.running
    }

    pub fn get(&self, kind: TaskKind) -> Option<&Task> {
        self.running.iter().find(|task| task.kind == kind)
    }

    pub fn is_running(&self, kind: TaskKind) -> bool {
        self.get(kind).is_some()
    }

    /// Removes the tasks that have ended, and returns their results.
    pub fn finished(&mut self) -> Vec<(TaskKind, Result<Finish, Error>)> {
        let mut finished = Vec::new();
        self.running.retain(|task| {
            let result = match task.result.try_recv() {
                Ok(result) => result,
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Disconnected) => {
                    Err(Error::Failed("The work stopped unexpectedly.".into()))
                }
            };
            finished.push((task.kind, result));
            false
        });
        finished
    }
}

impl Drop for Tasks {
    /// Cancels the tasks and waits for them, so that no compiler or adb is left running and no file half written.
    fn drop(&mut self) {
        self.running.iter().for_each(|task| task.job.cancel());
        self.running.drain(..).for_each(|task| drop(task.thread.join()));
    }
}
