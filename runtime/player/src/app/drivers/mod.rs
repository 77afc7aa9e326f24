//! Chooses the graphics API, and changes to the other one when a driver fails or kills the game.

mod blocklist;
mod marker;

use std::path::PathBuf;
use std::sync::Arc;

use marker::{Marker, Plan};
use tickloft_render::{Gpu, RenderError};
use tickloft_shared::game::GraphicsApi;
use wgpu::Backends;

use crate::Window;

/// A back end is given up after this many failures with no good stretch of frames between them.
const TRIES: u32 = 2;
const GOOD_STRETCH: u32 = 600;
/// A crash within this many frames of opening the GPU is blamed on the back end at once.
const TRIAL: u32 = 120;

/// What a phone's choice of graphics API depends on.
#[derive(Clone, Debug, Default)]
pub struct PhoneInfo {
    /// Android's API level.
    pub api_level: Option<u32>,
    /// The file that remembers a driver's crash from one launch to the next.
    pub marker: Option<PathBuf>,
    /// Identifies the system build, so it changes whenever the graphics driver may have been updated.
    pub system: String,
    /// Changes each time that the app is installed.
    pub install: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Api {
    /// Vulkan, or on a desktop the system's own.
    Native,
    Gles,
}

impl Api {
    fn backends(self) -> Backends {
        if self == Self::Gles { Backends::GL } else { !Backends::GL }
    }

    fn other(self) -> Self {
        if self == Self::Gles { Self::Native } else { Self::Gles }
    }
}

pub(crate) struct Drivers {
    allowed: Backends,
    /// The plan read from the crash marker at launch.
    plan: Plan,
    marker: Option<Marker>,
    /// Set on a phone that may use either API, where some Vulkan drivers are passed over.
    phone: Option<PhoneInfo>,
    in_use: Api,
    /// Frames drawn since the GPU was opened.
    frames: u32,
    failures: u32,
}

/// An open GPU with a surface on the window.
pub(crate) struct Opened {
    pub gpu: Gpu,
    pub surface: wgpu::Surface<'static>,
    /// Why the first choice failed, if it did.
    pub refusal: Option<String>,
}

impl Drivers {
    pub fn new(allowed: Backends) -> Self {
        let plan = Plan::default();
        Self { allowed, plan, marker: None, phone: None, in_use: Api::Native, frames: 0, failures: 0 }
    }

    pub fn for_phone(api: GraphicsApi, phone: &PhoneInfo) -> Self {
        let mut drivers = Self::new(match api {
            GraphicsApi::Auto => Backends::VULKAN | Backends::GL,
            GraphicsApi::Vulkan => return Self::new(Backends::VULKAN),
            GraphicsApi::Gles => return Self::new(Backends::GL),
        });
        drivers.phone = Some(phone.clone());
        if let Some((marker, plan)) = Marker::open(phone) {
            (drivers.marker, drivers.plan) = (Some(marker), plan);
        }
        drivers
    }

    /// A line for the log, if an earlier launch's death has decided which API comes first.
    pub fn change_of_plan(&self) -> Option<&'static str> {
        self.plan.first.map(|first| match first {
            Api::Gles => "an earlier launch died while drawing with Vulkan, so OpenGL ES is tried first",
            Api::Native => "an earlier launch died while drawing with OpenGL ES, so Vulkan is tried first",
        })
    }

    /// Tries the APIs in turn. A Vulkan driver on the blocklist comes after OpenGL ES, as the last resort.
    pub fn open(&mut self, window: &Arc<dyn Window>) -> Result<Opened, RenderError> {
        let undecided = self.phone.as_ref().filter(|_| self.plan.first.is_none());
        let too_old = undecided.is_some_and(|phone| blocklist::has_api_level(phone.api_level));
        let first = self.plan.first.unwrap_or(if too_old { Api::Gles } else { Api::Native });
        let mut screens_gpu = undecided.is_some() && !too_old && self.allowed.contains(Backends::GL);

        let (mut order, mut refusals) = (vec![first.other(), first], Vec::new());
        while let Some(api) = order.pop() {
            let backends = self.allowed & api.backends();
            if backends.is_empty() && !self.allowed.is_empty() {
                continue;
            }
            (self.in_use, self.frames) = (api, 0);
            self.watch(true, true);
            let (screens_gpu, mut listed) = (std::mem::take(&mut screens_gpu), false);
            let accept = |gpu: &wgpu::AdapterInfo| {
                listed = screens_gpu && blocklist::has_gpu(gpu.vendor, &gpu.name);
                !listed
            };
            match Gpu::for_window(backends, window.clone(), accept) {
                Ok((gpu, surface)) => return Ok(Opened { gpu, surface, refusal: refusals.pop() }),
                // On a dead window every API would fail, or the second choice would open and be kept for no good
                // reason.
                Err(error) if window.is_dead() => return Err(error),
                Err(_) if listed => order.insert(0, api),
                Err(RenderError::NoGpu(why)) => refusals.push(why),
                Err(error) => return Err(error),
            }
        }
        refusals.dedup();
        Err(RenderError::NoGpu(refusals.join("; ")))
    }

    /// Whether this is a phone's Vulkan, and OpenGL ES could take over from it.
    pub fn can_leave_vulkan(&self) -> bool {
        self.phone.is_some() && self.in_use == Api::Native && self.allowed.contains(Backends::GL)
    }

    pub fn give_up(&mut self, backend: wgpu::Backend) {
        (self.allowed, self.failures) = (self.allowed - backend.into(), 0);
    }

    pub fn note_frame(&mut self) {
        self.frames = self.frames.saturating_add(1);
        if self.frames == GOOD_STRETCH {
            self.failures = 0;
        }
    }

    /// Counts a failure of `backend`, and gives it up after `TRIES`. False if no back end is left.
    pub fn note_failure(&mut self, backend: wgpu::Backend) -> bool {
        self.failures += 1;
        if self.failures < TRIES {
            return true;
        }
        self.give_up(backend);
        // On a desktop GL is the last resort. A phone may have begun with it.
        self.allowed.contains(Backends::GL) || self.phone.is_some() && !self.allowed.is_empty()
    }

    /// Updates the crash marker, without allocating. A death in the background never counts as a crash, since that is
    /// where Android kills apps and users swipe them away.
    pub fn watch(&mut self, drawing: bool, playing: bool) {
        let blamed = drawing && self.frames < TRIAL || playing && self.plan.died_in_play;
        let plan = match blamed {
            true => Plan { first: Some(self.in_use.other()), died_in_play: false },
            false => Plan { first: self.plan.first, died_in_play: playing },
        };
        self.marker.iter_mut().for_each(|marker| marker.write(plan));
    }
}

/// Clears the crash marker on a clean exit or an error, but not while unwinding from a panic.
impl Drop for Drivers {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.watch(false, false);
        }
    }
}
