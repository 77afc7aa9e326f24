//! `AndroidManifest.xml`: one NativeActivity, no Java code and no permissions.

use super::chunk::ResourceId;
use super::chunk::Value::{self, Bool, Flags, Int, Reference};
use super::resources;
use super::xml::Attribute::{self, Android, Plain};
use super::xml::Element;
use super::{ACTIVITY, GAME_LOOP_ACTION, GAME_LOOP_TYPE};
use crate::{App, Orientation, Variant};

pub const LIBRARY: &str = "tickloft_player";

const THEME: Attribute = Android(0x0101_0000, "theme");
const LABEL: Attribute = Android(0x0101_0001, "label");
const ICON: Attribute = Android(0x0101_0002, "icon");
const NAME: Attribute = Android(0x0101_0003, "name");
const HAS_CODE: Attribute = Android(0x0101_000c, "hasCode");
const DEBUGGABLE: Attribute = Android(0x0101_000f, "debuggable");
const EXPORTED: Attribute = Android(0x0101_0010, "exported");
const LAUNCH_MODE: Attribute = Android(0x0101_001d, "launchMode");
const SCREEN_ORIENTATION: Attribute = Android(0x0101_001e, "screenOrientation");
const CONFIG_CHANGES: Attribute = Android(0x0101_001f, "configChanges");
const VALUE: Attribute = Android(0x0101_0024, "value");
const MIME_TYPE: Attribute = Android(0x0101_0026, "mimeType");
const MIN_SDK_VERSION: Attribute = Android(0x0101_020c, "minSdkVersion");
const VERSION_CODE: Attribute = Android(0x0101_021b, "versionCode");
const VERSION_NAME: Attribute = Android(0x0101_021c, "versionName");
const TARGET_SDK_VERSION: Attribute = Android(0x0101_0270, "targetSdkVersion");
const GL_ES_VERSION: Attribute = Android(0x0101_0281, "glEsVersion");
const REQUIRED: Attribute = Android(0x0101_028e, "required");
const EXTRACT_NATIVE_LIBS: Attribute = Android(0x0101_04ea, "extractNativeLibs");
const APP_CATEGORY: Attribute = Android(0x0101_0545, "appCategory");
const BACK_CALLBACK: Attribute = Android(0x0101_066c, "enableOnBackInvokedCallback");

/// `Theme.Black.NoTitleBar.Fullscreen`: no white flash before the first frame.
const BLACK_FULL_SCREEN: ResourceId = ResourceId(0x0103_000a);
/// Keeps the orientation lock on tablets.
const CATEGORY_GAME: u32 = 0;
/// One activity at a time, as one player owns the process.
const SINGLE_TASK: u32 = 2;
/// Every change of configuration up to API 36. Any that is left out restarts the game when it happens.
const ALL_CONFIG_CHANGES: u32 = 0xd000_ffff;
const GLES_3_0: u32 = 0x0003_0000;

/// Builds the manifest. With any `scenarios`, the app is also a Firebase Test Lab game loop.
pub fn manifest(app: &App, scenarios: usize) -> Element {
    // The `user…` values, which turn with the phone unless its owner has locked rotation.
    let orientation = match app.orientation {
        Orientation::Landscape => 11,
        Orientation::Portrait => 12,
        Orientation::Any => 13,
    };
    let launcher = Element::new("intent-filter")
        .child(Element::new("action").with(NAME, text("android.intent.action.MAIN")))
        .child(Element::new("category").with(NAME, text("android.intent.category.LAUNCHER")));
    let mut activity = Element::new("activity")
        .with(NAME, text(ACTIVITY))
        .with(EXPORTED, Bool(true))
        .with(LAUNCH_MODE, Int(SINGLE_TASK))
        .with(SCREEN_ORIENTATION, Int(orientation))
        .with(CONFIG_CHANGES, Flags(ALL_CONFIG_CHANGES))
        .child(Element::new("meta-data").with(NAME, text("android.app.lib_name")).with(VALUE, text(LIBRARY)))
        .child(launcher);
    let mut application = Element::new("application")
        .with(LABEL, text(&app.label))
        .with(ICON, Reference(resources::ICON))
        .with(THEME, Reference(BLACK_FULL_SCREEN))
        .with(HAS_CODE, Bool(false))
        .with(EXTRACT_NATIVE_LIBS, Bool(false))
        .with(APP_CATEGORY, Int(CATEGORY_GAME))
        // Otherwise Android 16's predictive back never sends the Back key to the game.
        .with(BACK_CALLBACK, Bool(false));
    if scenarios > 0 {
        activity = activity.child(
            Element::new("intent-filter")
                .child(Element::new("action").with(NAME, text(GAME_LOOP_ACTION)))
                .child(Element::new("category").with(NAME, text("android.intent.category.DEFAULT")))
                .child(Element::new("data").with(MIME_TYPE, text(GAME_LOOP_TYPE))),
        );
        let count = Element::new("meta-data").with(NAME, text("com.google.test.loops"));
        application = application.child(count.with(VALUE, Int(scenarios as u32)));
    }
    application = application.child(activity);
    if app.variant == Variant::Debug {
        application = application.with(DEBUGGABLE, Bool(true));
    }
    Element::new("manifest")
        .with(Plain("package"), text(app.id.as_str()))
        .with(VERSION_CODE, Int(app.version_code))
        .with(VERSION_NAME, text(&app.version_name))
        .child(
            Element::new("uses-sdk")
                .with(MIN_SDK_VERSION, Int(App::MIN_API))
                .with(TARGET_SDK_VERSION, Int(app.target_api)),
        )
        .child(Element::new("uses-feature").with(GL_ES_VERSION, Flags(GLES_3_0)).with(REQUIRED, Bool(true)))
        .child(application)
}

fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}
