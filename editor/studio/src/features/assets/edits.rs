//! The edits that the dialogs make, and finding an asset's uses.

use tickloft_project::edits::assets::{self, NewFile};
use tickloft_project::edits::prefabs;
use tickloft_project::edits::selection::Selection;
use tickloft_project::{Asset, AssetKind, Use};
use tickloft_shared::ids::RefKind;

use crate::context::Context;
use crate::context::panels::Panel;
use crate::context::requests::Request;

/// Every use of an asset. An atlas is used through its frames and clips, which the last bake knows.
pub fn find_uses(cx: &Context, asset: &Asset) -> Vec<Use> {
    let (project, mut sought) = (cx.history.project(), vec![asset.clone()]);
    let own = project.path_of(asset).unwrap_or_default();
    if let Some(pictures) = cx.baking.pictures.as_ref().filter(|_| asset.kind == AssetKind::Atlas) {
        let debug = &pictures.baked.debug;
        for (kind, origins) in [(RefKind::Frame, &debug.frames), (RefKind::Clip, &debug.clips)] {
            sought.extend(origins.iter().filter(|it| it.file == own).map(|it| Asset::new(kind, &it.name)));
        }
    }
    project.uses(&sought).into_iter().filter(|place| place.file != own).collect()
}

pub fn copy_asset(cx: &mut Context, asset: &Asset, name: &str) -> Result<(), String> {
    let mut copied = cx.history.doc().clone();
    cx.history.project().duplicate(&mut copied, asset, name)?;
    cx.edit(&format!("Duplicate {}", asset.name), None, |doc, _| *doc = copied);
    let copy = Asset { kind: asset.kind, name: name.to_owned() };
    // All that a font opens is the list of its uses, and a copy has none.
    cx.shell.request(if asset.kind == AssetKind::Font { Request::Show(copy) } else { Request::Edit(copy) });
    Ok(())
}

pub fn delete_asset(cx: &mut Context, asset: &Asset) {
    let project = cx.history.project().clone();
    cx.viewport.placing = None;
    cx.at_rest(|cx| {
        cx.edit(&format!("Delete {}", asset.name), None, |doc, focus| {
            project.delete(doc, asset);
            if assets::selection(asset).as_ref() == Some(&focus.selection) {
                focus.selection = Selection::Scene;
            }
        })
    });
}

pub fn create(cx: &mut Context, what: &NewFile, name: &str) {
    if matches!(what, NewFile::PrefabOfSelection) {
        let top = cx.history.top();
        return cx.edit_stage("Make prefab", None, |doc, scene, selection| {
            prefabs::make(doc, scene, selection, name, top)
        });
    }
    if matches!(what, NewFile::VariantOfSelection) {
        return cx
            .edit_selected("Make variant", None, |doc, entity| prefabs::make_variant(doc, entity, name));
    }
    if matches!(what, NewFile::Timeline) {
        cx.shell.open(&Asset::new(RefKind::Timeline, name));
    }
    let name = name.to_owned();
    cx.shell.reveal(Panel::Inspector);
    cx.shell.reveal_all((!matches!(what, NewFile::PrefabOfFrame(_))).then_some(Panel::Scene));
    cx.edit(&format!("New {}", what.noun()), None, |doc, focus| assets::create(doc, focus, what, name));
}
