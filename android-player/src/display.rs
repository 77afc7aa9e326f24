//! The display's refresh rates, which only Java knows. A call that fails gives `None`, and the game goes on.

use android_activity::AndroidApp;
use jni::errors::Result;
use jni::objects::{JFloatArray, JObject};
use jni::{Env, jni_sig, jni_str};

use crate::java::with_activity;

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
    let answer = with_activity(android, |env, activity| {
        let windows = env
            .call_method(
                activity,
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
