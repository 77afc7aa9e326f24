//! The resource table, in an APK's form and in a bundle's. It holds the adaptive icon and its two layers.

use super::bytes::Put;
use super::chunk::{ResourceId, StringPool, Value, chunk, utf16};
use super::proto::{Message, message};
use super::xml::{Attribute, Element};
use crate::App;

pub const ICON_PATH: &str = "res/mipmap-anydpi/icon.xml";
pub const FOREGROUND_PATH: &str = "res/drawable-xxxhdpi/icon_foreground.png";

// Package, type and entry. Each is the only entry of its type, and types count from 1 in `table`'s order.
const BACKGROUND: ResourceId = ResourceId(0x7f01_0000);
const FOREGROUND: ResourceId = ResourceId(0x7f02_0000);
pub const ICON: ResourceId = ResourceId(0x7f03_0000);

const TABLE: u16 = 0x0002;
const PACKAGE: u16 = 0x0200;
const TYPE: u16 = 0x0201;
const TYPE_SPEC: u16 = 0x0202;
const APP_PACKAGE_ID: u32 = 0x7f;
const PACKAGE_HEADER_BYTES: usize = 288;
const PACKAGE_NAME_BYTES: usize = 256;
const CONFIG_BYTES: usize = 64;
const TYPE_HEADER_BYTES: usize = 20 + CONFIG_BYTES;

const DEFAULT_DENSITY: u16 = 0;
const XXXHDPI: u16 = 640;
const ANY_DENSITY: u16 = 0xfffe;

pub fn adaptive_icon() -> Element {
    let layer =
        |name, id| Element::new(name).with(Attribute::Android(0x0101_0199, "drawable"), Value::Reference(id));
    Element::new("adaptive-icon")
        .child(layer("background", BACKGROUND))
        .child(layer("foreground", FOREGROUND))
}

/// Each resource's type, name, density and value. A text value is a file's path.
fn resources(app: &App) -> [(&'static str, &'static str, u16, Value); 3] {
    let [red, green, blue] = app.icon_background;
    [
        (
            "color",
            "icon_background",
            DEFAULT_DENSITY,
            Value::Colour(u32::from_be_bytes([255, red, green, blue])),
        ),
        ("drawable", "icon_foreground", XXXHDPI, Value::Text(FOREGROUND_PATH.into())),
        ("mipmap", "icon", ANY_DENSITY, Value::Text(ICON_PATH.into())),
    ]
}

/// A `ResourceTable` of aapt2's `Resources.proto`. Its package, types and entries all have an id, a name, and then
/// what they hold.
pub fn proto(app: &App) -> Message {
    let (package, kind_field, entry, config_value, config, density_field) = (2, 3, 3, 6, 1, 18);
    let (value_field, item_field, file, path_field, file_type, png, proto_xml) = (2, 4, 5, 1, 2, 1, 3);
    let named = |id: u32, name: &str| message().message(1, message().number(1, id)).text(2, name);
    let kinds = resources(app).into_iter().zip(1..).map(|((kind, name, density, value), id)| {
        let item = match &value {
            Value::Text(path) => {
                let format = if path.ends_with(".png") { png } else { proto_xml };
                message().message(file, message().text(path_field, path).number(file_type, format))
            }
            plain => plain.item(),
        };
        let value = message()
            .message(config, message().number(density_field, density.into()))
            .message(value_field, message().message(item_field, item));
        named(id, kind).message(entry, named(0, name).message(config_value, value))
    });
    message().message(package, named(APP_PACKAGE_ID, app.id.as_str()).repeated(kind_field, kinds))
}

pub fn table(app: &App) -> Vec<u8> {
    let [mut types, mut keys, mut values] = <[StringPool; 3]>::default();
    let mut chunks = Vec::new();
    for (kind, name, density, value) in resources(app) {
        // The type's id, flags, a reserved field and the number of entries.
        let mut header = Vec::new();
        header.u8(types.index(kind) as u8 + 1).u8(0).u16(0).u32(1);
        chunks.raw(&chunk(TYPE_SPEC, &header, &[0; 4]));

        // Where the entries start, then a configuration that names nothing but a density.
        header
            .size32(TYPE_HEADER_BYTES + 4)
            .size32(CONFIG_BYTES)
            .zeros(10)
            .u16(density)
            .zeros(CONFIG_BYTES - 16);
        // The entry's offset, then its size, flags, name and value.
        let mut entries = Vec::new();
        entries.u32(0).u16(8).u16(0).u32(keys.index(name)).raw(&value.encode(&mut values));
        chunks.raw(&chunk(TYPE, &header, &entries));
    }

    // The field may cut the name short, which is harmless: Android takes the id from the manifest.
    let mut name = utf16(app.id.as_str());
    name.resize(PACKAGE_NAME_BYTES - 2, 0);
    let (types, keys) = (types.encode(), keys.encode());
    let mut header = Vec::new();
    header.u32(APP_PACKAGE_ID).raw(&name).u16(0);
    header.size32(PACKAGE_HEADER_BYTES).u32(0).size32(PACKAGE_HEADER_BYTES + types.len()).u32(0).u32(0);
    let package = chunk(PACKAGE, &header, &[types, keys, chunks].concat());
    chunk(TABLE, &1u32.to_le_bytes(), &[values.encode(), package].concat())
}
