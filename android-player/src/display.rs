//! The display's refresh rates, which only Java knows. A call that fails gives `None`, and the game goes on.

use android_activity::AndroidApp;
use jni::errors::Result;
use jni::objects::{JFloatArray, JObject};
use jni::refs::Global;
use jni::{Env, JavaVM, jni_sig, jni_str};

/// The rate that the display runs at now, in hertz.
pub fn rate(android: &AndroidApp) -> Option<f32> {
    with_display(android, |env, display| {
        env.call_method(display, jni_str!("getRefreshRate"), jni_sig!("()F"), &[])?.f()
    })
}

/// The highest rate that the display offers at its usual resolution.
pub fn best_rate(android: &AndroidApp) -> Option<f32> {
    with_display(android, |env, display| {
        let array =
            env.call_method(display, jni_str!("getSupportedRefreshRates"), jni_sig!("()[F"), &[])?.l()?;
        let array = env.cast_local::<JFloatArray>(array)?;
        let mut rates = vec![0.0; array.len(env)?];
        array.get_region(env, 0, &mut rates)?;
        Ok(rates.into_iter().reduce(f32::max))
    })?
}

fn with_display<T>(android: &AndroidApp, ask: impl FnOnce(&mut Env, &JObject) -> Result<T>) -> Option<T> {
    let activity = android.activity_as_ptr() as jni::sys::jobject;
    // This frees the local references, and clears any exception.
    let answer = JavaVM::singleton().ok()?.attach_current_thread(|env| {
        // SAFETY: this is a global reference that lives as long as `android`, and the cast only borrows it.
        let activity = unsafe { env.as_cast_raw::<Global<JObject>>(&activity)? };
        let windows = env
            .call_method(
                &activity,
                jni_str!("getWindowManager"),
                jni_sig!("()Landroid/view/WindowManager;"),
                &[],
            )?
            .l()?;
        let display = env
            .call_method(&windows, jni_str!("getDefaultDisplay"), jni_sig!("()Landroid/view/Display;"), &[])?
            .l()?;
        ask(env, &display)
    });
    answer.ok()
}
