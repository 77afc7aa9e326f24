//! The names that a reference can have, for menus and for completion.

use tickloft_project::document::declaring_setting;
use tickloft_shared::ids::RefKind;

use super::Context;
use crate::wording;

/// The names of one kind. Those of files come from the document, and the rest from the last bake that worked.
///
/// They are sorted, except for those that the project's settings list in an order of the user's own.
pub fn known(cx: &Context, kind: RefKind) -> Vec<String> {
    let names = unsorted(cx, kind);
    if declaring_setting(kind).is_some() || kind == RefKind::Field { names } else { wording::sorted(names) }
}

fn unsorted(cx: &Context, kind: RefKind) -> Vec<String> {
    let doc = cx.history.doc();
    let Some(pictures) = &cx.baking.pictures else { return Vec::new() };
    let (header, debug) = (&pictures.baked.pack.header, &pictures.baked.debug);
    let settings = &header.settings;
    let names: Vec<&String> = match kind {
        RefKind::Prefab => doc.prefabs.keys().collect(),
        RefKind::Scene => doc.scenes.keys().collect(),
        RefKind::Effect => doc.effects.keys().collect(),
        RefKind::Timeline => doc.timelines.keys().collect(),
        RefKind::TileSet => doc.tile_sets.keys().collect(),
        RefKind::Graph => doc.graphs.keys().collect(),
        RefKind::Frame => pictures.frames.keys().collect(),
        RefKind::Clip => debug.clips.iter().map(|clip| &clip.name).collect(),
        RefKind::Tag => header.tags.iter().collect(),
        RefKind::Signal => header.signals.iter().collect(),
        RefKind::Layer => settings.layers.iter().map(|layer| &layer.name).collect(),
        RefKind::CollisionLayer => settings.collision_layers.iter().collect(),
        RefKind::Action => settings.actions.iter().map(|action| &action.name).collect(),
        RefKind::Axis => settings.axes.iter().map(|axis| &axis.name).collect(),
        RefKind::Value => settings.values.iter().map(|value| &value.name).collect(),
        RefKind::Screen => doc.screens.keys().collect(),
        RefKind::Style => settings.styles.iter().map(|style| &style.name).collect(),
        RefKind::Script => doc.scripts.keys().collect(),
        RefKind::Bus => settings.buses.iter().map(|bus| &bus.name).collect(),
        RefKind::Sound => return cx.history.project().sounds(),
        RefKind::Terrain => return doc.terrains().into_iter().collect(),
        RefKind::Material => return doc.material_names().into_iter().collect(),
        RefKind::Field => {
            let fields = cx.history.project().fields();
            return fields.all().iter().filter(|it| it.fixed.is_none()).map(|it| it.name.clone()).collect();
        }
        RefKind::Rig => doc.rigs.keys().collect(),
        RefKind::RigClip | RefKind::Bone | RefKind::Skin | RefKind::RigLayer => {
            return doc.rig_parts(kind).into_iter().map(str::to_owned).collect();
        }
        RefKind::Text => Vec::new(),
        RefKind::Item => settings.items.iter().map(|item| &item.name).collect(),
    };
    names.into_iter().filter(|name| !name.contains('#')).cloned().collect()
}
