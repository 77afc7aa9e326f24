//! A start by Firebase Test Lab's game-loop intent, which `tickloft test --android` sends too: the game plays one of the
//! APK's recordings, and leaves the result where the sender looks for it.

use std::ffi::CString;
use std::sync::Arc;

use android_activity::AndroidApp;
use jni::objects::JObject;
use tickloft_player::Scenario;
use tickloft_player::plugins::PLUGINS;
use tickloft_shared::pack::Pack;

use crate::game::{self, Outcome};
use crate::java::{call, string, text, with_activity};
use crate::mailbox::Mailbox;

const ACTION: &str = "com.google.intent.action.TEST_LOOP";

/// The scenario that the activity was started to play, counted from 1.
pub fn scenario(android: &AndroidApp) -> Option<i32> {
    let asked = with_activity(android, |env, activity| {
        let intent = call!(env, activity, "getIntent", "()Landroid/content/Intent;")?.l()?;
        let action = call!(env, &intent, "getAction", "()Ljava/lang/String;")?.l()?;
        if action.is_null() || text(env, action.into())? != ACTION {
            return Ok(None);
        }
        let name = string(env, "scenario")?;
        Ok(Some(call!(env, &intent, "getIntExtra", "(Ljava/lang/String;I)I", &name, 1)?.i()?.max(1)))
    });
    asked.ok()?
}

/// Plays scenario `number` and writes its result. One that cannot be played has a result too, which says why.
pub fn play(android: &AndroidApp, mailbox: &Mailbox, pack: Outcome<Arc<Pack>>, number: i32) -> Outcome {
    let files = android.internal_data_path().ok_or("the app has no folder for the scenario's result")?;
    let played = pack.and_then(|pack| {
        let name = CString::new(format!("scenarios/{number}.replay"))?;
        let (scenario, player) =
            game::read_asset(android, &name, |file| Ok(Scenario::start(pack, PLUGINS, file)?))?;
        Ok(scenario.finish(&mut game::play(android, mailbox, player)?))
    });
    let result = played.unwrap_or_else(Scenario::failure);
    log::info!("Scenario {number}: {result}");
    write_to_sender(android, &result)
        .map_err(|why| format!("cannot hand over the scenario's result: {why}"))?;
    // The studio polls for the file, so it is written by a rename and never seen half done.
    let staged = files.join("scenario.new");
    std::fs::write(&staged, result)?;
    Ok(std::fs::rename(staged, files.join(format!("scenario-{number}.json")))?)
}

/// Test Lab gives the address of a file as the intent's data, and shows that file with the test's results.
fn write_to_sender(android: &AndroidApp, result: &str) -> Result<(), String> {
    with_activity(android, |env, activity| {
        let intent = call!(env, activity, "getIntent", "()Landroid/content/Intent;")?.l()?;
        let uri = call!(env, &intent, "getData", "()Landroid/net/Uri;")?.l()?;
        if uri.is_null() {
            return Ok(());
        }
        let resolver =
            call!(env, activity, "getContentResolver", "()Landroid/content/ContentResolver;")?.l()?;
        let file =
            call!(env, &resolver, "openOutputStream", "(Landroid/net/Uri;)Ljava/io/OutputStream;", &uri)?
                .l()?;
        let bytes = JObject::from(env.byte_array_from_slice(result.as_bytes())?);
        call!(env, &file, "write", "([B)V", &bytes)?;
        call!(env, &file, "close", "()V")?.v()
    })
}
