//! The names that a reference can have, for menus and for completion.

use tickloft_project::document::declaring_setting;
use tickloft_shared::ids::RefKind;

use super::Context;
use crate::wording;

/// The names of one kind. Those of files and settings come from the document, and the rest from the last bake that worked.
///
/// They are sorted, except for those that the project's settings list in an order of the user's own.
pub fn known(cx: &Context, kind: RefKind) -> Vec<String> {
    let names = unsorted(cx, kind);
    if declaring_setting(kind).is_some() || kind == RefKind::Field { names } else { wording::sorted(names) }
}

fn unsorted(cx: &Context, kind: RefKind) -> Vec<String> {
    let doc = cx.history.doc();
    // A project that was opened with errors has no bake, and needs these lists to mend them.
    let pictures = cx.baking.pictures.as_deref();
    let header = pictures.iter().map(|it| &it.baked.pack.header);
    let names: Vec<&String> = match kind {
        RefKind::Prefab => doc.prefabs.keys().collect(),
        RefKind::Scene => doc.scenes.keys().collect(),
        RefKind::Effect => doc.effects.keys().collect(),
        RefKind::Timeline => doc.timelines.keys().collect(),
        RefKind::TileSet => doc.tile_sets.keys().collect(),
        RefKind::Graph => doc.graphs.keys().collect(),
        RefKind::Frame => pictures.iter().flat_map(|it| it.frames.keys()).collect(),
        RefKind::Clip => {
            pictures.iter().flat_map(|it| &it.baked.debug.clips).map(|clip| &clip.name).collect()
        }
        RefKind::Tag => header.flat_map(|it| &it.tags).collect(),
        RefKind::Signal => header.flat_map(|it| &it.signals).collect(),
        // Scripts declare values too.
        RefKind::Value if pictures.is_some() => {
            header.flat_map(|it| &it.settings.values).map(|it| &it.name).collect()
        }
        RefKind::Layer
        | RefKind::CollisionLayer
        | RefKind::Action
        | RefKind::Axis
        | RefKind::Value
        | RefKind::Style
        | RefKind::Bus
        | RefKind::Item => {
            return cx.history.project().declared(kind);
        }
        RefKind::Screen => doc.screens.keys().collect(),
        RefKind::Script => doc.scripts.keys().collect(),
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
    };
    names.into_iter().filter(|name| !name.contains('#')).cloned().collect()
}
