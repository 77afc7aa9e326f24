//! An armature's slots, and what its skins put in them.

use std::collections::BTreeMap;

use glam::{Mat2, Vec2};
use tickloft_project::document::{Attachment, Rig, Slot};
use tickloft_shared::Color;
use tickloft_shared::pack::rig_limits::{MAX_ATTACHMENTS, MAX_SKINS};

use super::bones::{Transform, degrees};
use super::pictures::path_of;
use super::{Source, meshes, name_of, tidy_pair};
use crate::maps::Item;
use crate::staging::naming::numbered;

/// What animations need to know of one slot.
#[derive(Default)]
pub(super) struct Displays<'a> {
    /// The name of the attachment at each display index.
    names: Vec<String>,
    /// One for each of the slot's attachments.
    pub origins: Vec<Origin<'a>>,
    pub alpha: f32,
    pub z_index: i32,
}

pub(super) struct Origin<'a> {
    pub skin: &'a str,
    pub display: Item<'a>,
    /// The display that has its vertices, which is another if it shares them.
    pub geometry: Item<'a>,
    /// The armature that it shows.
    pub inner: Option<Item<'a>>,
}

impl Displays<'_> {
    /// An index past the end means the last, and a negative one nothing.
    pub fn name_at(&self, index: f32) -> Option<&String> {
        self.names.get(index as usize).or(self.names.last()).filter(|_| index >= 0.0)
    }
}

/// Multipliers are percentages.
pub(super) fn tint(source: &Source, color: Item, alpha: f32, slot: &str) -> Color {
    let shares = ["rM", "gM", "bM", "aM"].map(|key| color.number(key).unwrap_or(100.0) / 100.0);
    let has_offset = ["rO", "gO", "bO", "aO"].iter().any(|key| color.number(key).is_some_and(|it| it != 0.0));
    if has_offset || shares.iter().any(|&share| share > 1.0) {
        source.omit("colour offsets, and multipliers over 100%, were left out of the slots", slot);
    }
    let [red, green, blue, own] = shares;
    Color([red, green, blue, own * alpha].map(|share| (share * 255.0).round() as u8))
}

/// The animation that a list of actions starts.
fn started_by<'a>(owner: Item<'a>, key: &str) -> Option<&'a str> {
    let name = |action: Item<'a>| action.text(if action.has("gotoAndPlay") { "gotoAndPlay" } else { "name" });
    owner.get(key).json.as_str().or_else(|| owner.list(key).map(name).rfind(|name| !name.is_empty()))
}

pub(super) fn has_animation(armature: Item, name: &str) -> bool {
    armature.list("animation").any(|animation| name_of(animation) == name)
}

/// Adds the slots to the rig, and gives the displays of each by its name.
pub(super) fn read<'a>(
    source: &Source<'a>,
    armature: Item<'a>,
    rig: &mut Rig,
) -> BTreeMap<&'a str, Displays<'a>> {
    // The skin that is worn at first goes first.
    let mut skins = Vec::from_iter(armature.list("skin"));
    skins.sort_by_key(|&skin| name_of(skin) != "default");
    let mut seen = std::collections::BTreeSet::new();
    skins.retain(|&skin| {
        let is_kept = seen.len() <= MAX_SKINS && seen.insert(name_of(skin));
        if !is_kept {
            source.omit("skins that repeat a name, or are too many, were left out", name_of(skin));
        }
        is_kept
    });

    let mut all = BTreeMap::new();
    for item in armature.list("slot") {
        let (name, bone) = (name_of(item), item.text("parent"));
        if all.contains_key(name) || rig.bone(bone).is_none() {
            source.omit("slots that repeat a name or lack a bone were left out", name);
            continue;
        }
        let (alpha, z_index) =
            (item.number("alpha").unwrap_or(1.0), item.number("zIndex").unwrap_or(0.0) as i32);
        let (mut displays, mut attachments) =
            (Displays { alpha, z_index, ..Displays::default() }, Vec::new());
        for (at, &skin) in skins.iter().enumerate() {
            let own =
                skin.list("slot").filter(|slot| name_of(*slot) == name).flat_map(|slot| slot.list("display"));
            for (index, display) in own.enumerate() {
                if attachments.len() == MAX_ATTACHMENTS {
                    source.omit("displays past the 256th were left out of the slots", name);
                    break;
                }
                if index == displays.names.len() {
                    let is_free = |it: &String| !displays.names.contains(it);
                    displays.names.extend(numbered(name_of(display)).find(is_free));
                }
                let origin = Origin::of(source, name_of(skin), display, &skins);
                attachments.push(Attachment {
                    name: displays.names[index].clone(),
                    skin: (at > 0).then(|| name_of(skin).to_owned()),
                    ..attachment(source, armature, item, &origin)
                });
                displays.origins.push(origin);
            }
        }
        let blend = item.text("blendMode").to_lowercase();
        let number = item.get("blendMode").as_number().unwrap_or(0.0);
        let additive = blend == "add" || number == 1.0;
        if !additive && (number != 0.0 || !matches!(&*blend, "" | "normal")) {
            source.omit("blend modes other than normal and add were left out of the slots", name);
        }
        let shown = displays.name_at(item.number("displayIndex").unwrap_or(0.0));
        rig.slots.push(Slot {
            name: name.to_owned(),
            bone: bone.to_owned(),
            shows: shown.filter(|&it| Some(it) != displays.names.first()).cloned(),
            hidden: shown.is_none() && !attachments.is_empty(),
            attachments,
            tint: tint(source, item.get("color"), alpha, name),
            additive,
        });
        all.insert(name, displays);
    }
    rig.slots.sort_by_key(|slot| all[slot.name.as_str()].z_index);
    all
}

/// Files have a kind's name or its number.
fn kind_of(display: Item) -> String {
    let number = display.get("type").as_number();
    let named = number.map(|it| *["image", "armature", "mesh"].get(it as usize).unwrap_or(&"other"));
    named.unwrap_or(display.text("type")).to_lowercase()
}

impl<'a> Origin<'a> {
    fn of(source: &Source<'a>, skin: &'a str, display: Item<'a>, skins: &[Item<'a>]) -> Self {
        let shared = || {
            let wanted = Some(display.text("skin")).filter(|name| !name.is_empty()).unwrap_or("default");
            let slots = skins.iter().filter(|it| name_of(**it) == wanted).flat_map(|it| it.list("slot"));
            slots
                .flat_map(|slot| slot.list("display"))
                .find(|it| it.text("name") == display.text("share") && !it.has("share"))
        };
        let inner = source.armatures.get(path_of(display)).filter(|_| kind_of(display) == "armature");
        let geometry = display.has("share").then(shared).flatten().unwrap_or(display);
        Self { skin, display, geometry, inner: inner.map(|it| it.0) }
    }
}

fn attachment(source: &Source, armature: Item, slot: Item, origin: &Origin) -> Attachment {
    let (display, Transform { position, rotation, skew, scale }) =
        (origin.display, Transform::of(origin.display));
    let (rotation, skew) = (degrees(rotation), degrees(skew));
    let placed = Attachment { position, rotation, scale, skew, ..Attachment::default() };
    let nothing = |what| {
        source.omit(what, path_of(display));
        Attachment::default()
    };
    match (kind_of(display).as_str(), source.pictures.get(display), origin.inner) {
        _ if display.json.is_null() => Attachment::default(),
        (_, _, Some(inner)) => {
            let asked = [(display, "actions"), (slot, "actions"), (inner, "defaultActions")];
            let asked = asked.into_iter().filter_map(|(owner, key)| started_by(owner, key));
            let clip =
                asked.chain(inner.list("animation").map(name_of)).find(|name| has_animation(inner, name));
            let mut frames = inner.list("animation").flat_map(|animation| animation.list("frame"));
            if frames.any(|frame| ["events", "event", "sound"].iter().any(|key| frame.has(key))) {
                source.omit(
                    "these armatures send their events only where they are not in another's slot",
                    name_of(inner),
                );
            }
            let rig = Some(source.armatures[name_of(inner)].1.as_str().into());
            Attachment { rig, clip: clip.map(str::to_owned), ..placed }
        }
        ("armature", ..) => nothing("displays of armatures that are not in the file were left out"),
        ("" | "image" | "mesh", None, _) => {
            nothing("no texture atlas or image beside the file has these pictures, so they were left out")
        }
        ("mesh", Some(picture), _) => match meshes::read(origin.geometry, picture, armature) {
            // The bones alone place a weighted mesh.
            Some(mesh) => {
                let placed = if mesh.bones.is_empty() { placed } else { Attachment::default() };
                source.has_room_for(mesh.points.len() * (1 + mesh.bones.len()) + mesh.triangles.len());
                Attachment {
                    frame: Some(picture.frame.as_str().into()),
                    mesh: source.has_room_for(0).then_some(mesh),
                    ..placed
                }
            }
            None => nothing(
                "meshes that are unsound or too large, or are weighted with no bind pose, were left out",
            ),
        },
        ("" | "image", Some(picture), _) => {
            let pivot = if display.has("pivot") {
                display.get("pivot").pair("x", "y", 0.0)
            } else {
                Vec2::splat(0.5)
            };
            let way = |degrees: f32| Vec2::from_angle(degrees.to_radians());
            let (scale, axes) =
                (scale * picture.scale, Mat2::from_cols(way(rotation), way(rotation + skew).perp()));
            let position = tidy_pair(position + axes * (scale * (picture.pivot - pivot) * picture.size));
            Attachment {
                frame: Some(picture.frame.as_str().into()),
                position,
                scale: tidy_pair(scale),
                ..placed
            }
        }
        _ => nothing("bounding boxes and paths were left out; put a child with a Collider on the bone"),
    }
}
