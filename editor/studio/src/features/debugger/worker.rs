//! The thread that owns a run's [`Debugger`]. It answers the latest question, and between questions indexes the run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use eframe::egui;
use tickloft_debugger::{Debugger, Error};
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::{Command, Replay};
use tickloft_sim::Plugin;

use super::answers::Answer;
use crate::context::tasks::threads;

/// While it gives `None`, or asks about a tick that has not come, it is tried again each time that the recording grows.
pub type Job = Box<dyn FnMut(&mut Debugger) -> Result<Option<Answer>, Error> + Send>;

enum Message {
    Extend(Vec<(u32, Command)>, Vec<(u64, u64)>),
    /// It takes the place of the job before it. Each has a number, so that a late answer can be told.
    Work(u64, Option<Job>),
}

#[derive(Default)]
struct Progress {
    indexed: AtomicU64,
    /// The job asks about a tick after the end of the recording.
    is_starved: AtomicBool,
}

pub struct Worker {
    messages: Sender<Message>,
    answers: Receiver<(u64, Answer)>,
    interrupt: Arc<AtomicBool>,
    progress: Arc<Progress>,
    job: u64,
    /// How many of the recording's commands and hashes it has.
    sent: (usize, usize),
}

impl Worker {
    pub fn start(pack: Arc<Pack>, replay: &Replay, plugins: &[Plugin], egui: &egui::Context) -> Self {
        let ((messages, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        let (interrupt, progress) = (Arc::<AtomicBool>::default(), Arc::<Progress>::default());
        let thread = Thread {
            inbox,
            outbox,
            interrupt: interrupt.clone(),
            progress: progress.clone(),
            egui: egui.clone(),
        };
        let (plugins, copy) = (plugins.to_vec(), replay.clone());
        threads::spawn("debugger", move || {
            thread.run(Debugger::new(pack, &plugins, copy, thread.interrupt.clone()))
        });
        let sent = (replay.commands.len(), replay.outcome.hashes.len());
        Self { messages, answers, interrupt, progress, job: 0, sent }
    }

    /// Passes on what the same recording has gained.
    pub fn extend(&mut self, longer: &Replay) {
        let commands = longer.commands.get(self.sent.0..).unwrap_or_default();
        let hashes = longer.outcome.hashes.get(self.sent.1..).unwrap_or_default();
        if !commands.is_empty() || !hashes.is_empty() {
            self.sent = (self.sent.0 + commands.len(), self.sent.1 + hashes.len());
            self.send(Message::Extend(commands.to_vec(), hashes.to_vec()));
        }
    }

    /// Stops the job that it has, and starts another, or none.
    pub fn work(&mut self, job: Option<Job>) {
        self.job += 1;
        self.interrupt.store(true, Ordering::SeqCst);
        self.send(Message::Work(self.job, job));
    }

    fn send(&self, message: Message) {
        // The thread ends early only by a panic, which has been reported.
        let _ = self.messages.send(message);
    }

    pub fn answer(&self) -> Option<Answer> {
        self.answers.try_iter().find(|(job, _)| *job == self.job).map(|(_, answer)| answer)
    }

    pub fn indexed(&self) -> u64 {
        self.progress.indexed.load(Ordering::Relaxed)
    }

    pub fn is_starved(&self) -> bool {
        self.progress.is_starved.load(Ordering::Relaxed)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.interrupt.store(true, Ordering::SeqCst);
    }
}

struct Thread {
    inbox: Receiver<Message>,
    outbox: Sender<(u64, Answer)>,
    interrupt: Arc<AtomicBool>,
    progress: Arc<Progress>,
    egui: egui::Context,
}

impl Thread {
    fn run(&self, debugger: Result<Debugger, Error>) {
        let mut debugger = debugger.map_err(|why| why.to_string());
        let (mut job, mut is_due, mut is_indexed) = (None::<(u64, Job)>, false, false);
        loop {
            let message = match self.inbox.try_recv() {
                Err(TryRecvError::Empty) if is_due || !is_indexed => None,
                Ok(message) => Some(message),
                Err(_) => match self.inbox.recv() {
                    Ok(message) => Some(message),
                    Err(_) => return,
                },
            };
            match (message, &mut debugger) {
                (Some(Message::Work(number, next)), _) => {
                    self.interrupt.store(false, Ordering::SeqCst);
                    self.progress.is_starved.store(false, Ordering::Relaxed);
                    (job, is_due) = (next.map(|next| (number, next)), true);
                }
                (Some(Message::Extend(commands, hashes)), Ok(debugger)) => {
                    debugger.extend(commands, hashes);
                    (is_due, is_indexed) = (true, false);
                }
                (_, Err(why)) => {
                    job.take()
                        .into_iter()
                        .for_each(|(number, _)| self.tell(number, Answer::Failed(why.clone())));
                    (is_due, is_indexed) = (false, true);
                }
                (None, Ok(debugger)) if is_due => {
                    is_due = false;
                    job = job.take().and_then(|(number, mut job)| {
                        self.attempt(debugger, number, &mut job).then_some((number, job))
                    });
                }
                // A scene that cannot be loaded ends the index, and the next question that gets there says so.
                (None, Ok(debugger)) => is_indexed = !debugger.index().unwrap_or(false),
            }
            debugger
                .iter()
                .for_each(|debugger| self.progress.indexed.store(debugger.indexed(), Ordering::Relaxed));
        }
    }

    /// Says whether the job is to be tried again.
    fn attempt(&self, debugger: &mut Debugger, number: u64, job: &mut Job) -> bool {
        let outcome = job(debugger);
        let is_starved = matches!(outcome, Err(Error::NotRecorded { .. }));
        self.progress.is_starved.store(is_starved, Ordering::Relaxed);
        match outcome {
            Ok(Some(answer)) => self.tell(number, answer),
            Ok(None) | Err(Error::NotRecorded { .. } | Error::Interrupted) => return true,
            Err(why) => self.tell(number, Answer::Failed(why.to_string())),
        }
        false
    }

    fn tell(&self, job: u64, answer: Answer) {
        if self.outbox.send((job, answer)).is_ok() {
            self.egui.request_repaint();
        }
    }
}
