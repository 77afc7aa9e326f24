//! The way into Java, from any thread.

use android_activity::AndroidApp;
use jni::errors::Result;
use jni::objects::JObject;
use jni::refs::Global;
use jni::{Env, JavaVM, jni_sig, jni_str};

/// Afterwards it frees the local references, and turns any exception into an error.
pub fn with_activity<T>(
    android: &AndroidApp,
    work: impl FnOnce(&mut Env, &JObject) -> Result<T>,
) -> Result<T> {
    let activity = android.activity_as_ptr() as jni::sys::jobject;
    JavaVM::singleton()?.attach_current_thread(|env| {
        // SAFETY: this is a global reference that lives as long as `android`, and the cast only borrows it.
        let activity = unsafe { env.as_cast_raw::<Global<JObject>>(&activity)? };
        work(env, &activity)
    })
}

/// The root of the activity's views. Use it only on Java's main thread.
pub fn decor_view<'local>(env: &mut Env<'local>, activity: &JObject) -> Result<JObject<'local>> {
    let window =
        env.call_method(activity, jni_str!("getWindow"), jni_sig!("()Landroid/view/Window;"), &[])?.l()?;
    env.call_method(&window, jni_str!("getDecorView"), jni_sig!("()Landroid/view/View;"), &[])?.l()
}
