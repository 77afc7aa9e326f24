//! Android's performance hints, from Android 13 on. Told how long each frame's work takes and may take, the system
//! sets the processor's speed for the game's thread by that, and not by a load that it notices late.

use std::ffi::c_void;
use std::ptr::NonNull;

use tickloft_player::App;

use crate::newer;

/// The system slows the processor until the work just fits its target, so that leaves room for an uneven frame.
const SHARE_OF_PERIOD: f64 = 0.8;
/// The refresh rate to assume until the display's is known.
const USUAL_HZ: f32 = 60.0;

// As in <android/performance_hint.h>. Times are in nanoseconds.
type GetManager = unsafe extern "C" fn() -> Option<NonNull<c_void>>;
type CreateSession = unsafe extern "C" fn(NonNull<c_void>, *const i32, usize, i64) -> Option<NonNull<c_void>>;
type SendDuration = unsafe extern "C" fn(NonNull<c_void>, i64) -> i32;
type CloseSession = unsafe extern "C" fn(NonNull<c_void>);

/// A session may be used by only one thread at a time, so this is not `Send`.
pub struct Hints {
    session: NonNull<c_void>,
    update_target: SendDuration,
    report_actual: SendDuration,
    close: CloseSession,
    target: i64,
    /// The number of the frame that was reported last.
    reported: u64,
}

impl Hints {
    /// None before Android 13, and on a phone whose maker has left them out.
    pub fn for_this_thread() -> Option<Self> {
        const LIBRARY: &std::ffi::CStr = c"libandroid.so";
        let target = target_for(USUAL_HZ);
        // SAFETY: each type is its function's, the manager lives as long as the process, and the list has one thread.
        unsafe {
            let get_manager: GetManager = newer::find(LIBRARY, c"APerformanceHint_getManager")?;
            let create: CreateSession = newer::find(LIBRARY, c"APerformanceHint_createSession")?;
            Some(Self {
                update_target: newer::find(LIBRARY, c"APerformanceHint_updateTargetWorkDuration")?,
                report_actual: newer::find(LIBRARY, c"APerformanceHint_reportActualWorkDuration")?,
                close: newer::find(LIBRARY, c"APerformanceHint_closeSession")?,
                session: create(get_manager()?, &libc::gettid(), 1, target)?,
                target,
                reported: 0,
            })
        }
    }

    /// Reports the newest frame's processor time, which leaves out its wait for the display.
    pub fn report(&mut self, app: &App) {
        let Some(frame) = app.player().timings().frames().back() else { return };
        if std::mem::replace(&mut self.reported, frame.number) == frame.number || !app.is_playing() {
            return;
        }
        let target = target_for(app.display_hz().unwrap_or(USUAL_HZ));
        // SAFETY: the session is open, and both durations are positive, as Android requires.
        unsafe {
            if std::mem::replace(&mut self.target, target) != target {
                (self.update_target)(self.session, target);
            }
            (self.report_actual)(self.session, frame.cpu_ns.max(1) as i64);
        }
    }
}

fn target_for(hertz: f32) -> i64 {
    (SHARE_OF_PERIOD * 1e9 / f64::from(hertz)) as i64
}

impl Drop for Hints {
    fn drop(&mut self) {
        // SAFETY: the session is open, and is not used again.
        unsafe { (self.close)(self.session) };
    }
}
