//! The phone as a platform: its language, its browser, its haptic tick and its speakers. None needs a permission.

use std::sync::Arc;

use android_activity::AndroidApp;
use jni::objects::JValue;
use jni::{jni_sig, jni_str};
use tickloft_player::{PhoneInfo, Platform, Speakers};

use crate::focus::STREAM_MUSIC;
use crate::java::{self, call, decor_view, on_main_thread, string, text, with_activity};
use crate::speakers::AAudio;

/// `HapticFeedbackConstants.VIRTUAL_KEY`.
const TICK: i32 = 1;
/// `Toast.LENGTH_LONG`.
const LONG: i32 = 1;

pub struct Phone(pub AndroidApp);

impl Platform for Phone {
    fn language(&self) -> Option<String> {
        let tag = with_activity(&self.0, |env, _| {
            let locale = call!(env, class "java/util/Locale", "getDefault", "()Ljava/util/Locale;")?.l()?;
            let tag = call!(env, &locale, "toLanguageTag", "()Ljava/lang/String;")?;
            text(env, tag)
        });
        tag.ok().or_else(|| self.0.config().language())
    }

    /// With no browser on the phone, `startActivity` throws, and that is the error.
    fn open_url(&mut self, url: &str) -> Result<(), String> {
        // Android matches a scheme only in lower case.
        let (scheme, rest) = url.split_once(':').unwrap_or_default();
        let url = format!("{}:{rest}", scheme.to_ascii_lowercase());
        with_activity(&self.0, |env, activity| {
            let (url, view) = (string(env, &url)?, string(env, "android.intent.action.VIEW")?);
            let uri =
                call!(env, class "android/net/Uri", "parse", "(Ljava/lang/String;)Landroid/net/Uri;", &url)?
                    .l()?;
            let intent = env.new_object(
                jni_str!("android/content/Intent"),
                jni_sig!("(Ljava/lang/String;Landroid/net/Uri;)V"),
                &[JValue::Object(&view), JValue::Object(&uri)],
            )?;
            call!(env, activity, "startActivity", "(Landroid/content/Intent;)V", &intent)?.v()
        })
    }

    fn haptic(&mut self) -> Result<(), String> {
        on_main_thread(&self.0, "a haptic tick", |env, activity| {
            let view = decor_view(env, activity)?;
            call!(env, &view, "performHapticFeedback", "(I)Z", TICK).map(drop)
        });
        Ok(())
    }

    fn speakers(&self) -> Option<Arc<dyn Speakers>> {
        Some(Arc::new(AAudio(self.0.clone())))
    }
}

/// Makes the volume keys control the media volume. Android 8 otherwise sets the ringer's whenever nothing is sounding.
pub fn claim_volume_keys(android: &AndroidApp) {
    on_main_thread(android, "the volume keys", |env, activity| {
        call!(env, activity, "setVolumeControlStream", "(I)V", STREAM_MUSIC)?.v()
    });
}

pub fn describe(android: &AndroidApp) -> PhoneInfo {
    let system = with_activity(android, |env, _| java::build(env, jni_str!("FINGERPRINT")));
    // Android puts each install in a folder with a random name.
    let install = with_activity(android, |env, activity| {
        let path = call!(env, activity, "getPackageCodePath", "()Ljava/lang/String;")?;
        text(env, path)
    });
    PhoneInfo {
        api_level: AndroidApp::sdk_version().try_into().ok(),
        marker: android.internal_data_path().map(|folder| folder.join("graphics.marker")),
        system: system.unwrap_or_default(),
        install: install.unwrap_or_default(),
    }
}

/// Asks Android to close the activity. One that it has destroyed is left alone: Android may have made it anew, as for a
/// change of theme, and would close the new one.
pub fn finish(android: &AndroidApp) {
    on_main_thread(android, "closing by itself", |env, activity| {
        if !call!(env, activity, "isDestroyed", "()Z")?.z()? {
            call!(env, activity, "finish", "()V")?;
        }
        Ok(())
    });
}

/// Shows a toast, which stays on screen after the activity has closed.
pub fn toast(android: &AndroidApp, line: String) {
    on_main_thread(android, "showing that", move |env, activity| {
        let line = string(env, &line)?;
        let toast = call!(
            env,
            class "android/widget/Toast",
            "makeText",
            "(Landroid/content/Context;Ljava/lang/CharSequence;I)Landroid/widget/Toast;",
            activity,
            &line,
            LONG
        )?;
        call!(env, &toast.l()?, "show", "()V")?.v()
    });
}
