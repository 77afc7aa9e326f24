//! The way into Java, from any thread. Every call is made for one feature, and a failure costs that feature alone.

use android_activity::AndroidApp;
use jni::errors::Result;
use jni::objects::{JObject, JString, JValue, JValueOwned};
use jni::refs::Global;
use jni::signature::MethodSignature;
use jni::strings::JNIStr;
use jni::{Env, JavaVM};

/// `call!(env, object, "name", "signature", arguments..)`, or with `class "a/b/C"` for a static method.
macro_rules! call {
    ($env:expr, class $class:literal, $name:literal, $signature:literal $(, $argument:expr)*) => {
        $crate::java::call_static(
            $env,
            jni::jni_str!($class),
            jni::jni_str!($name),
            jni::jni_sig!($signature),
            &[$(jni::objects::JValue::from($argument)),*],
        )
    };
    ($env:expr, $object:expr, $name:literal, $signature:literal $(, $argument:expr)*) => {
        $crate::java::call_method(
            $env,
            $object,
            jni::jni_str!($name),
            jni::jni_sig!($signature),
            &[$(jni::objects::JValue::from($argument)),*],
        )
    };
}
pub(crate) use call;

// The `jni` crate's calls are generic and large, so each is compiled once, here.
#[inline(never)]
pub fn call_method<'local>(
    env: &mut Env<'local>,
    object: &JObject,
    name: &JNIStr,
    signature: MethodSignature,
    arguments: &[JValue],
) -> Result<JValueOwned<'local>> {
    env.call_method(object, name, signature, arguments)
}

#[inline(never)]
pub fn call_static<'local>(
    env: &mut Env<'local>,
    class: &JNIStr,
    name: &JNIStr,
    signature: MethodSignature,
    arguments: &[JValue],
) -> Result<JValueOwned<'local>> {
    env.call_static_method(class, name, signature, arguments)
}

/// Runs JNI calls with the activity, then frees the local references. A Java exception is cleared and returned.
pub fn with_activity<T>(
    android: &AndroidApp,
    mut work: impl FnMut(&mut Env, &JObject) -> Result<T>,
) -> std::result::Result<T, String> {
    let mut answer = None;
    attached(android, &mut |env, activity| work(env, activity).map(|done| answer = Some(done)))?;
    answer.ok_or_else(String::new)
}

type Work<'a> = &'a mut dyn FnMut(&mut Env, &JObject) -> Result<()>;

#[inline(never)]
fn attached(android: &AndroidApp, work: Work) -> std::result::Result<(), String> {
    let activity = android.activity_as_ptr() as jni::sys::jobject;
    let run = |env: &mut Env| {
        // SAFETY: this is a global reference that lives as long as `android`, and the cast only borrows it.
        let activity = unsafe { env.as_cast_raw::<Global<JObject>>(&activity)? };
        work(env, &activity)
    };
    JavaVM::singleton().and_then(|vm| vm.attach_current_thread(run)).map_err(|error| error.to_string())
}

/// Views may be touched only on Java's main thread. It returns at once, since that thread may be waiting for this one.
pub fn on_main_thread(
    android: &AndroidApp,
    feature: &'static str,
    mut work: impl FnMut(&mut Env, &JObject) -> Result<()> + Send + 'static,
) {
    let theirs = android.clone();
    android.run_on_java_main_thread(Box::new(move || {
        attached(&theirs, &mut work).unwrap_or_else(|why| go_without(feature, &why));
    }));
}

#[inline(never)]
pub fn go_without(feature: &str, why: &str) {
    log::warn!("The game goes on without {feature}: {why}");
}

#[inline(never)]
pub fn string<'local>(env: &mut Env<'local>, text: &str) -> Result<JObject<'local>> {
    Ok(env.new_string(text)?.into())
}

#[inline(never)]
pub fn text(env: &mut Env, value: JValueOwned) -> Result<String> {
    env.cast_local::<JString>(value.l()?)?.try_to_string(env)
}

/// One of `android.os.Build`'s strings.
#[inline(never)]
pub fn build(env: &mut Env, field: &JNIStr) -> Result<String> {
    let value =
        env.get_static_field(jni::jni_str!("android/os/Build"), field, jni::jni_sig!("Ljava/lang/String;"))?;
    text(env, value)
}

#[inline(never)]
pub fn service<'local>(env: &mut Env<'local>, activity: &JObject, name: &str) -> Result<JObject<'local>> {
    let name = string(env, name)?;
    call!(env, activity, "getSystemService", "(Ljava/lang/String;)Ljava/lang/Object;", &name)?.l()
}

pub fn window<'local>(env: &mut Env<'local>, activity: &JObject) -> Result<JObject<'local>> {
    call!(env, activity, "getWindow", "()Landroid/view/Window;")?.l()
}

/// The root of the activity's views.
#[inline(never)]
pub fn decor_view<'local>(env: &mut Env<'local>, activity: &JObject) -> Result<JObject<'local>> {
    let window = window(env, activity)?;
    call!(env, &window, "getDecorView", "()Landroid/view/View;")?.l()
}
