//! The phone as a platform: its language, its browser and its haptic tick. None needs a permission.

use android_activity::AndroidApp;
use jni::objects::{JString, JValue};
use jni::{jni_sig, jni_str};
use tickloft_player::Platform;

use crate::java::{decor_view, with_activity};

/// `HapticFeedbackConstants.VIRTUAL_KEY`.
const TICK: i32 = 1;

pub struct Phone(pub AndroidApp);

impl Platform for Phone {
    fn language(&self) -> Option<String> {
        let tag = with_activity(&self.0, |env, _| {
            let (class, getter) = (jni_str!("java/util/Locale"), jni_str!("getDefault"));
            let locale = env.call_static_method(class, getter, jni_sig!("()Ljava/util/Locale;"), &[])?.l()?;
            let tag = env
                .call_method(&locale, jni_str!("toLanguageTag"), jni_sig!("()Ljava/lang/String;"), &[])?
                .l()?;
            env.cast_local::<JString>(tag)?.try_to_string(env)
        });
        tag.ok().or_else(|| self.0.config().language())
    }

    /// With no browser on the phone, `startActivity` throws, and that is the error.
    fn open_url(&mut self, url: &str) -> Result<(), String> {
        // Android matches a scheme only in lower case.
        let (scheme, rest) = url.split_once(':').unwrap_or_default();
        let url = format!("{}:{rest}", scheme.to_ascii_lowercase());
        let opened = with_activity(&self.0, |env, activity| {
            let (url, view) = (env.new_string(url)?, env.new_string("android.intent.action.VIEW")?);
            let parse = jni_sig!("(Ljava/lang/String;)Landroid/net/Uri;");
            let uri = env
                .call_static_method(
                    jni_str!("android/net/Uri"),
                    jni_str!("parse"),
                    parse,
                    &[JValue::Object(&url)],
                )?
                .l()?;
            let intent = env.new_object(
                jni_str!("android/content/Intent"),
                jni_sig!("(Ljava/lang/String;Landroid/net/Uri;)V"),
                &[JValue::Object(&view), JValue::Object(&uri)],
            )?;
            let start = jni_sig!("(Landroid/content/Intent;)V");
            env.call_method(activity, jni_str!("startActivity"), start, &[JValue::Object(&intent)])?.v()
        });
        opened.map_err(|error| error.to_string())
    }

    fn haptic(&mut self) -> Result<(), String> {
        let android = self.0.clone();
        self.0.run_on_java_main_thread(Box::new(move || {
            let ticked = with_activity(&android, |env, activity| {
                let view = decor_view(env, activity)?;
                env.call_method(
                    &view,
                    jni_str!("performHapticFeedback"),
                    jni_sig!("(I)Z"),
                    &[JValue::Int(TICK)],
                )?
                .z()
            });
            if let Err(error) = ticked {
                log::warn!("No haptic tick: {error}");
            }
        }));
        Ok(())
    }
}
