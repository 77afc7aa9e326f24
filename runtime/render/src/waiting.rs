//! The two ways to wait for the GPU.

use std::time::{Duration, Instant};

use tickloft_shared::alloc::graphics;

use crate::{Gpu, RenderError};

/// Between looks at a GPU that is behind, and until it is given up as hung.
const LOOK_AGAIN: Duration = Duration::from_micros(500);
const HUNG: Duration = Duration::from_secs(20);

pub(crate) enum Waiting {
    /// In the driver, which costs no processor time. wgpu panics if the device is lost meanwhile.
    Blocked(wgpu::Device),
    /// By empty submissions, which collect what the GPU has finished, and report a lost device as an error.
    Looking(Gpu),
}

impl Waiting {
    /// Until `submission` has finished, or with none all of them, of which `done` tells.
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
