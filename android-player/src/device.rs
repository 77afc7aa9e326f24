//! The phone as the profiler names it: its model, and how hard it is throttled.

use android_activity::AndroidApp;
use jni::jni_str;
use tickloft_player::link::Device;
use tickloft_shared::link::Thermal;

use crate::java::{build, call, service, with_activity};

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
        let (maker, model) = (build(env, jni_str!("MANUFACTURER"))?, build(env, jni_str!("MODEL"))?);
        Ok(format!("{maker} {model}, API {}", AndroidApp::sdk_version()))
    });
    model.ok()
}

fn thermal(android: &AndroidApp) -> Option<Thermal> {
    if AndroidApp::sdk_version() < THERMAL_API {
        return None;
    }
    let status = with_activity(android, |env, activity| {
        let power = service(env, activity, "power")?;
        call!(env, &power, "getCurrentThermalStatus", "()I")?.i()
    });
    Thermal::ALL.get(usize::try_from(status.ok()?).ok()?).copied()
}
