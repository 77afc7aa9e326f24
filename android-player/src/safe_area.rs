//! Keeps the system's bars hidden, and finds the edges that they and a cut-out still cover.
//!
//! A NativeActivity is told of neither, and not of a half turn of the phone, so Java is asked now and then.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use android_activity::AndroidApp;
use jni::errors::Result;
use jni::objects::{JObject, JValue};
use jni::strings::JNIStr;
use jni::{Env, jni_sig, jni_str};
use tickloft_shared::alloc::graphics;

use crate::java::{decor_view, with_activity};

const INTERVAL: Duration = Duration::from_millis(500);
/// `View.SYSTEM_UI_FLAG_` `IMMERSIVE_STICKY`, `LAYOUT_FULLSCREEN`, `LAYOUT_HIDE_NAVIGATION`, `FULLSCREEN` and
/// `HIDE_NAVIGATION`.
const IMMERSIVE: i32 = 0x1000 | 0x400 | 0x200 | 0x4 | 0x2;
/// Android 9 brought cut-outs.
const FIRST_WITH_CUTOUTS: i32 = 28;

#[derive(Default)]
pub struct SafeArea {
    insets: Arc<[AtomicU32; 4]>,
    asked: Option<Instant>,
}

impl SafeArea {
    /// Pixels at the left, top, right and bottom, as last measured. If Java fails, they stay as they were.
    pub fn insets(&mut self, android: &AndroidApp) -> [u32; 4] {
        if self.asked.is_none_or(|asked| asked.elapsed() >= INTERVAL) {
            self.asked = Some(Instant::now());
            let (theirs, insets) = (android.clone(), self.insets.clone());
            let ask = move || {
                if let Ok(found) = with_activity(&theirs, measure) {
                    insets.iter().zip(found).for_each(|(inset, found)| inset.store(found, Relaxed));
                }
            };
            graphics(|| android.run_on_java_main_thread(Box::new(ask)));
        }
        self.insets.each_ref().map(|inset| inset.load(Relaxed))
    }
}

fn measure(env: &mut Env, activity: &JObject) -> Result<[u32; 4]> {
    let view = decor_view(env, activity)?;
    // Android clears these flags whenever the app leaves the screen, and ignores them if they are set already.
    env.call_method(&view, jni_str!("setSystemUiVisibility"), jni_sig!("(I)V"), &[JValue::Int(IMMERSIVE)])?;
    let getter = jni_sig!("()Landroid/view/WindowInsets;");
    let insets = env.call_method(&view, jni_str!("getRootWindowInsets"), getter, &[])?.l()?;
    let bars = [
        jni_str!("getSystemWindowInsetLeft"),
        jni_str!("getSystemWindowInsetTop"),
        jni_str!("getSystemWindowInsetRight"),
        jni_str!("getSystemWindowInsetBottom"),
    ];
    let mut covered = [0; 4];
    widen(&mut covered, env, &insets, bars)?;
    if !insets.is_null() && AndroidApp::sdk_version() >= FIRST_WITH_CUTOUTS {
        let getter = jni_sig!("()Landroid/view/DisplayCutout;");
        let cutout = env.call_method(&insets, jni_str!("getDisplayCutout"), getter, &[])?.l()?;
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

/// A null `source` covers nothing.
fn widen(covered: &mut [u32; 4], env: &mut Env, source: &JObject, getters: [&JNIStr; 4]) -> Result<()> {
    for (side, getter) in covered.iter_mut().zip(getters).filter(|_| !source.is_null()) {
        *side = (*side).max(env.call_method(source, getter, jni_sig!("()I"), &[])?.i()?.max(0) as u32);
    }
    Ok(())
}
