//! Chooses the graphics API, and remembers on a phone which one killed the game.
//!
//! A driver that crashes gives no warning. So a marker file says, at every moment, what the next launch should start
//! with if the process were to die now.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use tickloft_render::{Gpu, RenderError};
use tickloft_shared::game::GraphicsApi;
use wgpu::Backends;

use crate::Window;

/// A back end is given up after this many failures with no good stretch of frames between them.
const TRIES: u32 = 2;
const GOOD_STRETCH: u32 = 600;
/// Until it has drawn this many frames, one death is enough to blame a back end.
const TRIAL: u32 = 120;

/// The marker's first line, by `gles_first` and `struck`. They are equally long, so that each overwrites the last.
const PLANS: [[&str; 2]; 2] = [["vulkan 0\n", "vulkan 1\n"], ["gles   0\n", "gles   1\n"]];

pub(crate) struct Drivers {
    allowed: Backends,
    gles_first: bool,
    /// The last launch died in play. That has other causes, such as a flat battery, so it takes two in a row.
    struck: bool,
    /// With the plan that is in it.
    marker: Option<(File, &'static str)>,
    on_gles: bool,
    /// Drawn since the GPU was opened.
    frames: u32,
    failures: u32,
}

impl Drivers {
    pub fn new(allowed: Backends) -> Self {
        Self {
            allowed,
            gles_first: false,
            struck: false,
            marker: None,
            on_gles: false,
            frames: 0,
            failures: 0,
        }
    }

    /// A marker that is missing, damaged or from another `system` says nothing.
    pub fn for_phone(api: GraphicsApi, marker: Option<&Path>, system: &str) -> Self {
        let mut drivers = Self::new(match api {
            GraphicsApi::Auto => Backends::VULKAN | Backends::GL,
            GraphicsApi::Vulkan => return Self::new(Backends::VULKAN),
            GraphicsApi::Gles => return Self::new(Backends::GL),
        });
        let open = |path| File::options().read(true).write(true).create(true).truncate(false).open(path).ok();
        let Some(mut file) = marker.and_then(open) else { return drivers };
        let mut found = [0; PLANS[0][0].len()];
        let mut rest = Vec::new();
        if file.read_exact(&mut found).is_ok()
            && file.read_to_end(&mut rest).is_ok()
            && rest == system.as_bytes()
        {
            drivers.gles_first = PLANS[1].iter().any(|plan| plan.as_bytes() == found);
            drivers.struck = PLANS.iter().any(|plans| plans[1].as_bytes() == found);
        } else if file.set_len(0).and_then(|()| file.rewind()).is_ok() {
            let _ = write!(file, "{}{system}", PLANS[0][0]);
        }
        drivers.marker = Some((file, ""));
        drivers
    }

    /// Whether an earlier launch has put GLES before Vulkan.
    pub fn gles_first(&self) -> bool {
        self.gles_first
    }

    /// Also gives the reason why its first choice was passed over, if it was.
    pub fn open(
        &mut self,
        window: &Arc<dyn Window>,
    ) -> Result<(Gpu, wgpu::Surface<'static>, Option<String>), RenderError> {
        let mut refusal = None;
        for gles in [self.gles_first, !self.gles_first] {
            let backends = self.allowed & if gles { Backends::GL } else { !Backends::GL };
            if backends.is_empty() && !self.allowed.is_empty() {
                continue;
            }
            (self.on_gles, self.frames) = (gles, 0);
            self.watch(true, true);
            refusal = match (Gpu::for_window(backends, window.clone()), refusal) {
                (Ok((gpu, surface)), refusal) => return Ok((gpu, surface, refusal)),
                (Err(RenderError::NoGpu(why)), Some(first)) if why != first => {
                    Some(format!("{first}; {why}"))
                }
                (Err(RenderError::NoGpu(why)), _) => Some(why),
                (Err(error), _) => return Err(error),
            };
        }
        Err(RenderError::NoGpu(refusal.unwrap_or_default()))
    }

    pub fn note_frame(&mut self) {
        self.frames = self.frames.saturating_add(1);
        if self.frames == GOOD_STRETCH {
            self.failures = 0;
        }
    }

    /// False if that leaves no back end to go on with.
    pub fn note_failure(&mut self, backend: wgpu::Backend) -> bool {
        self.failures += 1;
        if self.failures < TRIES {
            return true;
        }
        (self.allowed, self.failures) = (self.allowed - backend.into(), 0);
        // GL is the last resort, unless it was chosen first.
        self.allowed.contains(Backends::GL) || self.gles_first && !self.allowed.is_empty()
    }

    /// Brings the marker up to date, without allocating. Out of sight no death counts: that is where Android ends
    /// apps, and where users swipe them away.
    pub fn watch(&mut self, drawing: bool, playing: bool) {
        let blamed = drawing && self.frames < TRIAL || playing && self.struck;
        let plan = match blamed {
            true => PLANS[usize::from(!self.on_gles)][0],
            false => PLANS[usize::from(self.gles_first)][usize::from(playing)],
        };
        if let Some((file, written)) = self.marker.as_mut().filter(|(_, written)| *written != plan) {
            *written = plan;
            // The kernel keeps what a dying process wrote, so there is no wait for the disk.
            let _ = file.rewind().and_then(|()| file.write_all(plan.as_bytes()));
        }
    }
}

/// Ending with an error is no crash, but unwinding from a panic is.
impl Drop for Drivers {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.watch(false, false);
        }
    }
}
