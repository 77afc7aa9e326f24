//! Sound through AAudio, at the device's own rate and with its shortest safe buffer.

use std::any::Any;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use android_activity::{AndroidApp, ndk_sys as sys};
use tickloft_player::{AudioFocus, Feed, Speakers};

use crate::java::{call, service, with_activity};
use crate::{focus, newer};

/// `AudioManager`'s constants.
const MODE_RINGTONE: i32 = 1;
const MODE_IN_CALL: i32 = 2;

/// The buffer's starting size, in the device's bursts. It grows by one burst after each underrun.
const BURSTS: i32 = 2;
/// On some phones a callback still comes just after its stream has been told to stop.
const LAST_CALLBACK: Duration = Duration::from_millis(20);

pub struct AAudio(pub AndroidApp);

impl Speakers for AAudio {
    fn open(&self, feed: Feed, lost: Arc<AtomicBool>) -> Result<Box<dyn Any>, String> {
        let playing = Box::into_raw(Box::new(Playing { feed, underruns: 0 }));
        let mut stream = Stream { raw: null_mut(), playing };
        stream.start(lost).map_err(|code| format!("AAudio gave error {code}"))?;
        Ok(Box::new(stream))
    }

    fn take_focus(&self) -> bool {
        focus::take(&self.0)
    }

    fn release_focus(&self) {
        focus::release(&self.0);
    }

    fn focus(&self) -> AudioFocus {
        focus::heard()
    }

    /// A VoIP chat has another audio mode and does not count, since people play during those.
    fn on_call(&self) -> bool {
        let mode = with_activity(&self.0, |env, activity| {
            let audio = service(env, activity, "audio")?;
            call!(env, &audio, "getMode", "()I")?.i()
        });
        matches!(mode, Ok(MODE_RINGTONE | MODE_IN_CALL))
    }
}

/// What only the data callback touches, while the stream is open.
struct Playing {
    feed: Feed,
    underruns: i32,
}

/// Owns what its data callback points to.
struct Stream {
    /// Null until it is open.
    raw: *mut sys::AAudioStream,
    playing: *mut Playing,
}

type SetUsage = unsafe extern "C" fn(*mut sys::AAudioStreamBuilder, sys::aaudio_usage_t);

impl Stream {
    /// Opens and starts the stream. It requests no sample rate, since any but the device's own loses low latency.
    /// AAudio falls back to shared mode where exclusive mode is not available.
    fn start(&mut self, lost: Arc<AtomicBool>) -> Result<(), i32> {
        let check = |code: i32| if code < 0 { Err(code) } else { Ok(()) };
        let mut builder = null_mut();
        // An error can be reported after its stream has closed, so these few bytes are never freed.
        let lost = Arc::into_raw(lost);
        // SAFETY: the builder and the stream are each used only once they have been made, and `SetUsage` is as in
        // <aaudio/AAudio.h>. `playing` lives until `drop` has closed the stream, and is not used before the format
        // has been checked.
        unsafe {
            check(sys::AAudio_createStreamBuilder(&mut builder))?;
            sys::AAudioStreamBuilder_setFormat(builder, sys::AAUDIO_FORMAT_PCM_FLOAT as _);
            sys::AAudioStreamBuilder_setChannelCount(builder, 2);
            sys::AAudioStreamBuilder_setPerformanceMode(
                builder,
                sys::AAUDIO_PERFORMANCE_MODE_LOW_LATENCY as _,
            );
            sys::AAudioStreamBuilder_setSharingMode(builder, sys::AAUDIO_SHARING_MODE_EXCLUSIVE as _);
            if let Some(set_usage) = newer::find::<SetUsage>(c"libaaudio.so", c"AAudioStreamBuilder_setUsage")
            {
                set_usage(builder, sys::AAUDIO_USAGE_GAME as _);
            }
            sys::AAudioStreamBuilder_setDataCallback(builder, Some(fill), self.playing.cast());
            sys::AAudioStreamBuilder_setErrorCallback(builder, Some(fail), lost as _);
            let mut raw = null_mut();
            let opened = sys::AAudioStreamBuilder_openStream(builder, &mut raw);
            sys::AAudioStreamBuilder_delete(builder);
            check(opened)?;
            self.raw = raw;
            let format = (sys::AAudioStream_getFormat(raw), sys::AAudioStream_getChannelCount(raw));
            if format != (sys::AAUDIO_FORMAT_PCM_FLOAT as _, 2) {
                return Err(sys::AAUDIO_ERROR_INVALID_FORMAT as _);
            }
            if sys::AAudioStream_getPerformanceMode(raw) == sys::AAUDIO_PERFORMANCE_MODE_LOW_LATENCY as i32 {
                sys::AAudioStream_setBufferSizeInFrames(
                    raw,
                    BURSTS * sys::AAudioStream_getFramesPerBurst(raw),
                );
            }
            check(sys::AAudioStream_requestStart(raw))
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: the stream is open, and this is no callback's thread. Once it is closed nothing else points to
        // `playing`, which came from a box. A stream that has lost its device fails these calls, and still closes.
        unsafe {
            if !self.raw.is_null() {
                sys::AAudioStream_requestStop(self.raw);
                std::thread::sleep(LAST_CALLBACK);
                sys::AAudioStream_close(self.raw);
            }
            drop(Box::from_raw(self.playing));
        }
    }
}

unsafe extern "C" fn fill(
    stream: *mut sys::AAudioStream,
    playing: *mut c_void,
    samples: *mut c_void,
    frames: i32,
) -> i32 {
    // SAFETY: AAudio makes one such call at a time, with the pointer from `start` and room for `frames` pairs of
    // floats, and allows these calls on the stream from within it.
    unsafe {
        let playing = &mut *playing.cast::<Playing>();
        if frames > 0 {
            let frames = std::slice::from_raw_parts_mut(samples.cast(), frames as usize);
            playing.feed.fill(frames, sys::AAudioStream_getSampleRate(stream) as u32);
        }
        let underruns = sys::AAudioStream_getXRunCount(stream);
        if underruns > std::mem::replace(&mut playing.underruns, underruns.max(0)) {
            let size = sys::AAudioStream_getBufferSizeInFrames(stream);
            sys::AAudioStream_setBufferSizeInFrames(
                stream,
                size + sys::AAudioStream_getFramesPerBurst(stream),
            );
        }
    }
    sys::AAUDIO_CALLBACK_RESULT_CONTINUE as _
}

/// AAudio's error callback, also called when the device changes. It only sets a flag, since a stream must not be closed
/// from its own callback.
unsafe extern "C" fn fail(_: *mut sys::AAudioStream, lost: *mut c_void, _: i32) {
    // SAFETY: this is the pointer from `start`, whose flag is never freed.
    unsafe { &*lost.cast::<AtomicBool>() }.store(true, Relaxed);
}
