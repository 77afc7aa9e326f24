//! The audio focus: asking for it, giving it up, and hearing that another app has taken it.

use std::ffi::c_void;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use android_activity::AndroidApp;
use jni::errors::Result;
use jni::objects::{JClass, JObject, JValue};
use jni::refs::Global;
use jni::{Env, NativeMethod, jni_sig, jni_str};
use tickloft_player::AudioFocus;

use crate::java::{call, go_without, service, string, with_activity};
use crate::listener_class;

/// `AudioManager`'s constants.
pub const STREAM_MUSIC: i32 = 3;
const REQUEST_FAILED: i32 = 0;
const GAIN: i32 = 1;
const LOSS: i32 = -1;
const LOSS_TRANSIENT: i32 = -2;
const LOSS_TRANSIENT_CAN_DUCK: i32 = -3;

/// The last focus change that the listener got. It can be global, since one game at a time has the speakers.
static CHANGE: AtomicI32 = AtomicI32::new(GAIN);

/// Requests the audio focus. False if Android refuses.
pub fn take(android: &AndroidApp) -> bool {
    let listener = listener(android);
    CHANGE.store(GAIN, Relaxed);
    let answer = with_activity(android, |env, activity| {
        let audio = service(env, activity, "audio")?;
        call!(
            env,
            &audio,
            "requestAudioFocus",
            "(Landroid/media/AudioManager$OnAudioFocusChangeListener;II)I",
            listener,
            STREAM_MUSIC,
            GAIN
        )?
        .i()
    });
    answer.inspect_err(|why| go_without("the audio focus", why)) != Ok(REQUEST_FAILED)
}

pub fn release(android: &AndroidApp) {
    let listener = listener(android);
    // Android also releases it when the process ends.
    let _ = with_activity(android, |env, activity| {
        let audio = service(env, activity, "audio")?;
        call!(
            env,
            &audio,
            "abandonAudioFocus",
            "(Landroid/media/AudioManager$OnAudioFocusChangeListener;)I",
            listener
        )?
        .i()
    });
}

pub fn heard() -> AudioFocus {
    match CHANGE.load(Relaxed) {
        LOSS | LOSS_TRANSIENT => AudioFocus::Lost,
        // Android ducks other kinds of player automatically, but not AAudio streams.
        LOSS_TRANSIENT_CAN_DUCK => AudioFocus::Ducked,
        _ => AudioFocus::Held,
    }
}

/// The process's one focus listener, by which Android identifies a request. It is null if it cannot be made.
fn listener(android: &AndroidApp) -> &'static JObject<'static> {
    static LISTENER: OnceLock<Global<JObject<'static>>> = OnceLock::new();
    LISTENER.get_or_init(|| {
        with_activity(android, make_listener).unwrap_or_else(|why| {
            go_without("hearing of other apps' sound", &why);
            Global::null()
        })
    })
}

fn make_listener(env: &mut Env, activity: &JObject) -> Result<Global<JObject<'static>>> {
    let bytes = JObject::from(env.byte_array_from_slice(&listener_class::dex())?);
    let dex = call!(env, class "java/nio/ByteBuffer", "wrap", "([B)Ljava/nio/ByteBuffer;", &bytes)?.l()?;
    let parent = call!(env, activity, "getClassLoader", "()Ljava/lang/ClassLoader;")?.l()?;
    let loader = env.new_object(
        jni_str!("dalvik/system/InMemoryDexClassLoader"),
        jni_sig!("(Ljava/nio/ByteBuffer;Ljava/lang/ClassLoader;)V"),
        &[JValue::Object(&dex), JValue::Object(&parent)],
    )?;
    let name = string(env, listener_class::NAME)?;
    let class = call!(env, &loader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", &name)?.l()?;
    let class = env.cast_local::<JClass>(class)?;
    // SAFETY: `on_change` takes what an instance method with one `int` is given, and returns nothing.
    unsafe {
        let method = NativeMethod::from_raw_parts(
            jni_str!("onAudioFocusChange"),
            jni_str!("(I)V"),
            on_change as *mut c_void,
        );
        env.register_native_methods(&class, &[method])?;
    }
    let listener = env.alloc_object(&class)?;
    env.new_global_ref(listener)
}

/// Runs on Java's main thread.
extern "system" fn on_change(_: *mut jni::sys::JNIEnv, _: jni::sys::jobject, change: i32) {
    CHANGE.store(change, Relaxed);
}
