//! The two ways to wait for the GPU.

use std::time::{Duration, Instant};

use tickloft_shared::alloc::graphics;

use crate::{Gpu, RenderError};

/// How often a busy GPU is polled. After `HUNG` it is given up.
const LOOK_AGAIN: Duration = Duration::from_micros(500);
const HUNG: Duration = Duration::from_secs(20);

pub(crate) enum Waiting {
    /// Blocks in the driver, which costs no processor time. wgpu panics if the device is lost meanwhile.
    Blocked(wgpu::Device),
    /// Polls with empty submissions, which collect what the GPU has finished, and report a lost device as an error.
    Looking(Gpu),
}

impl Waiting {
    /// Waits for `submission`, or for all work if it is `None`. When polling, `done` says whether that has finished.
    pub fn until(
        &self,
        submission: Option<wgpu::SubmissionIndex>,
        done: impl Fn() -> bool,
    ) -> Result<(), RenderError> {
        let gpu = match self {
            Self::Looking(gpu) => gpu,
            Self::Blocked(device) => {
                let wait = wgpu::PollType::Wait { submission_index: submission, timeout: None };
                let waited = graphics(|| device.poll(wait));
                return waited.map(drop).map_err(|error| RenderError::Device(error.to_string()));
            }
        };
        let began = Instant::now();
        loop {
            graphics(|| gpu.queue.submit([]));
            gpu.check()?;
            if done() {
                return Ok(());
            } else if began.elapsed() > HUNG {
                return Err(RenderError::Device("it stopped answering".into()));
            }
            std::thread::sleep(LOOK_AGAIN);
        }
    }
}
