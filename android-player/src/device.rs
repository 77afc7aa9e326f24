//! The phone as the profiler names it: its model, and how hard it is throttled.

use android_activity::AndroidApp;
use jni::objects::{JString, JValue};
use jni::{jni_sig, jni_str};
use tickloft_player::link::Device;
use tickloft_shared::link::Thermal;

use crate::java::with_activity;

/// `PowerManager.getCurrentThermalStatus` came with Android 10.
const THERMAL_API: i32 = 29;

pub fn describe(android: &AndroidApp) -> Device {
    let theirs = android.clone();
    Device {
        model: model(android).unwrap_or_else(|| "Android".into()),
        thermal: Box::new(move || thermal(&theirs)),
    }
}

fn model(android: &AndroidApp) -> Option<String> {
    let model = with_activity(android, |env, _| {
        let mut field = |name| {
            let text = env
                .get_static_field(jni_str!("android/os/Build"), name, jni_sig!("Ljava/lang/String;"))?
                .l()?;
            env.cast_local::<JString>(text)?.try_to_string(env)
        };
        let (maker, model) = (field(jni_str!("MANUFACTURER"))?, field(jni_str!("MODEL"))?);
        Ok(format!("{maker} {model}, API {}", AndroidApp::sdk_version()))
    });
    model.ok()
}

fn thermal(android: &AndroidApp) -> Option<Thermal> {
    if AndroidApp::sdk_version() < THERMAL_API {
        return None;
    }
    let status = with_activity(android, |env, activity| {
        let (name, find) = (env.new_string("power")?, jni_sig!("(Ljava/lang/String;)Ljava/lang/Object;"));
        let power =
            env.call_method(activity, jni_str!("getSystemService"), find, &[JValue::Object(&name)])?.l()?;
        env.call_method(&power, jni_str!("getCurrentThermalStatus"), jni_sig!("()I"), &[])?.i()
    });
    Thermal::ALL.get(usize::try_from(status.ok()?).ok()?).copied()
}
