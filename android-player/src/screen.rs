//! What only Java knows of the screen: the system's bars, cut-outs and refresh rates.
//!
//! A NativeActivity is told of no change in these, and not of a half turn of the phone, so Java is asked now and then.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use android_activity::AndroidApp;
use jni::errors::Result;
use jni::objects::{JFloatArray, JObject, JValue};
use jni::signature::FieldSignature;
use jni::strings::JNIStr;
use jni::{Env, jni_sig, jni_str};
use tickloft_player::Event;

use crate::java::{self, call, call_method, decor_view, go_without, on_main_thread, with_activity};
use crate::mailbox::Mailbox;

pub const INTERVAL: Duration = Duration::from_millis(500);
/// Android 9 brought cut-outs, and Android 11 the insets controller.
const ANDROID_9: i32 = 28;
const ANDROID_11: i32 = 30;

/// The insets and the refresh rate last read from Java. If a call fails, they stay as they were.
#[derive(Debug, Default)]
pub struct Measured {
    /// Pixels that are covered at the left, top, right and bottom.
    insets: Mutex<[u32; 4]>,
    /// The refresh rate as the bits of an `f32`, or 0 until it is known.
    hertz: AtomicU32,
    /// Whether a failure to read the insets, and the rate, has been logged.
    warned: [AtomicBool; 2],
}

impl Measured {
    pub fn hertz(&self) -> f32 {
        f32::from_bits(self.hertz.load(Relaxed))
    }

    fn measure(&self, android: &AndroidApp, mailbox: &Mailbox) {
        let insets = with_activity(android, covered).map(|found| {
            let mut insets = self.insets.lock().unwrap_or_else(PoisonError::into_inner);
            if std::mem::replace(&mut *insets, found) != found {
                mailbox.send(Event::Insets(found));
            }
        });
        let hertz = with_activity(android, |env, activity| {
            let display = display(env, activity)?;
            self.hertz.store(call!(env, &display, "getRefreshRate", "()F")?.f()?.to_bits(), Relaxed);
            Ok(())
        });
        let outcomes = [("its safe area", insets), ("knowing the display's rate", hertz)];
        for ((feature, outcome), warned) in outcomes.iter().zip(&self.warned) {
            if let Err(why) = outcome
                && !warned.swap(true, Relaxed)
            {
                go_without(feature, why);
            }
        }
    }
}

#[derive(Default)]
pub struct Screen {
    pub measured: Arc<Measured>,
    asked: Option<Instant>,
}

impl Screen {
    /// Asks Java if it is time to. The game is told when the insets have changed.
    pub fn watch(&mut self, android: &AndroidApp, mailbox: &Arc<Mailbox>) {
        if self.asked.is_none_or(|asked| asked.elapsed() >= INTERVAL) {
            self.asked = Some(Instant::now());
            let (theirs, measured, mailbox) = (android.clone(), self.measured.clone(), mailbox.clone());
            android.run_on_java_main_thread(Box::new(move || measured.measure(&theirs, &mailbox)));
        }
    }

    pub fn ask_again(&mut self) {
        self.asked = None;
    }
}

/// Before Android 15, a full-screen window is otherwise kept out of a cut-out by a black bar.
pub fn draw_round_cutouts(android: &AndroidApp) {
    // `LAYOUT_IN_DISPLAY_CUTOUT_MODE_` `SHORT_EDGES` and `ALWAYS`.
    let mode = match AndroidApp::sdk_version() {
        ..ANDROID_9 => return,
        ANDROID_9..ANDROID_11 => 1,
        _ => 3,
    };
    on_main_thread(android, "drawing round a cut-out", move |env, activity| {
        set_attribute(env, activity, jni_str!("layoutInDisplayCutoutMode"), jni_sig!("I"), JValue::Int(mode))
    });
}

/// Hides the system bars (immersive mode). Android can bring them back while the game lacks the focus.
pub fn hide_bars(android: &AndroidApp) {
    /// `View.SYSTEM_UI_FLAG_` `IMMERSIVE_STICKY`, `LAYOUT_FULLSCREEN`, `LAYOUT_HIDE_NAVIGATION`, `FULLSCREEN` and
    /// `HIDE_NAVIGATION`.
    const IMMERSIVE: i32 = 0x1000 | 0x400 | 0x200 | 0x4 | 0x2;
    const SHOW_TRANSIENT_BARS_BY_SWIPE: i32 = 2;

    on_main_thread(android, "the full screen", |env, activity| {
        if AndroidApp::sdk_version() < ANDROID_11 {
            let view = decor_view(env, activity)?;
            return call!(env, &view, "setSystemUiVisibility", "(I)V", IMMERSIVE)?.v();
        }
        let window = java::window(env, activity)?;
        call!(env, &window, "setDecorFitsSystemWindows", "(Z)V", false)?;
        let insets =
            call!(env, &window, "getInsetsController", "()Landroid/view/WindowInsetsController;")?.l()?;
        call!(env, &insets, "setSystemBarsBehavior", "(I)V", SHOW_TRANSIENT_BARS_BY_SWIPE)?;
        let bars = call!(env, class "android/view/WindowInsets$Type", "systemBars", "()I")?.i()?;
        call!(env, &insets, "hide", "(I)V", bars)?.v()
    });
}

/// The rates that the display offers at its usual resolution.
pub fn rates(android: &AndroidApp) -> Vec<f32> {
    let rates = with_activity(android, |env, activity| {
        let display = display(env, activity)?;
        let array = call!(env, &display, "getSupportedRefreshRates", "()[F")?.l()?;
        let array = env.cast_local::<JFloatArray>(array)?;
        let mut rates = vec![0.0; array.len(env)?];
        array.get_region(env, 0, &mut rates)?;
        Ok(rates)
    });
    rates.inspect_err(|why| go_without("the display's list of rates", why)).unwrap_or_default()
}

/// Requests a refresh rate in the way that works before Android 11. It has to be one of [`rates`].
pub fn prefer_rate(android: &AndroidApp, hertz: f32) {
    on_main_thread(android, "choosing the display's rate", move |env, activity| {
        set_attribute(env, activity, jni_str!("preferredRefreshRate"), jni_sig!("F"), JValue::Float(hertz))
    });
}

#[inline(never)]
fn set_attribute(
    env: &mut Env,
    activity: &JObject,
    name: &JNIStr,
    kind: FieldSignature,
    value: JValue,
) -> Result<()> {
    let window = java::window(env, activity)?;
    let all = call!(env, &window, "getAttributes", "()Landroid/view/WindowManager$LayoutParams;")?.l()?;
    env.set_field(&all, name, kind, value)?;
    call!(env, &window, "setAttributes", "(Landroid/view/WindowManager$LayoutParams;)V", &all)?.v()
}

#[inline(never)]
fn display<'local>(env: &mut Env<'local>, activity: &JObject) -> Result<JObject<'local>> {
    let windows = call!(env, activity, "getWindowManager", "()Landroid/view/WindowManager;")?.l()?;
    call!(env, &windows, "getDefaultDisplay", "()Landroid/view/Display;")?.l()
}

/// The insets that a cut-out covers, and any system bars that stay, as in a split screen.
fn covered(env: &mut Env, activity: &JObject) -> Result<[u32; 4]> {
    let view = decor_view(env, activity)?;
    let insets = call!(env, &view, "getRootWindowInsets", "()Landroid/view/WindowInsets;")?.l()?;
    let bars = [
        jni_str!("getSystemWindowInsetLeft"),
        jni_str!("getSystemWindowInsetTop"),
        jni_str!("getSystemWindowInsetRight"),
        jni_str!("getSystemWindowInsetBottom"),
    ];
    let mut covered = [0; 4];
    widen(&mut covered, env, &insets, bars)?;
    if !insets.is_null() && AndroidApp::sdk_version() >= ANDROID_9 {
        let cutout = call!(env, &insets, "getDisplayCutout", "()Landroid/view/DisplayCutout;")?.l()?;
        let sides = [
            jni_str!("getSafeInsetLeft"),
            jni_str!("getSafeInsetTop"),
            jni_str!("getSafeInsetRight"),
            jni_str!("getSafeInsetBottom"),
        ];
        widen(&mut covered, env, &cutout, sides)?;
    }
    Ok(covered)
}

/// Raises each inset to at least what its getter returns. A null `source` changes nothing.
#[inline(never)]
fn widen(covered: &mut [u32; 4], env: &mut Env, source: &JObject, getters: [&JNIStr; 4]) -> Result<()> {
    for (side, getter) in covered.iter_mut().zip(getters).filter(|_| !source.is_null()) {
        *side = (*side).max(call_method(env, source, getter, jni_sig!("()I"), &[])?.i()?.max(0) as u32);
    }
    Ok(())
}
