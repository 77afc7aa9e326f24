//! The handle through which a long task reports progress and learns that it should stop.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

/// What a job is doing now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// A phrase such as "Signing".
    pub step: String,
    /// Parts done and parts in all, where the step can tell.
    pub count: Option<(usize, usize)>,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.step)?;
        self.count.map_or(Ok(()), |(done, total)| write!(f, " ({done}/{total})"))
    }
}

/// Clones share one job: keep one to cancel with, and give one to the thread that does the work.
#[derive(Clone)]
pub struct Job {
    cancelled: Arc<AtomicBool>,
    on_progress: Arc<dyn Fn(Progress) + Send + Sync>,
}

impl Job {
    /// `on_progress` is called on the working thread.
    pub fn new(on_progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { cancelled: Arc::default(), on_progress: Arc::new(on_progress) }
    }

    /// A job whose progress nobody watches.
    pub fn quiet() -> Self {
        Self::new(drop)
    }

    /// Makes the work end with [`Error::Cancelled`], stopping any program that it is waiting for.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails if the job was cancelled.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Announces the next step, unless the job was cancelled.
    pub fn step(&self, step: impl Into<String>) -> Result<()> {
        self.check()?;
        (self.on_progress)(Progress { step: step.into(), count: None });
        Ok(())
    }

    pub(crate) fn count(&self, step: &str, done: usize, total: usize) {
        (self.on_progress)(Progress { step: step.into(), count: Some((done, total)) });
    }
}
