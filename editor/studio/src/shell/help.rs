//! Decides what Help is about, from what the user is pointing at, typing in or has selected.

use tickloft_project::AssetKind;
use tickloft_project::edits::entities::prefab_of;
use tickloft_project::edits::selection::Selection;
use tickloft_shared::ids::RefKind;

use super::features::Features;
use crate::context::Context;
use crate::context::help::Topic;
use crate::context::panels::Panel;
use crate::features::manual::Manual;

pub fn open(cx: &mut Context, features: &mut Features) {
    let topic = match features.manual.attended.clone().unwrap_or(Topic::Panel(cx.shell.focused)) {
        Topic::Panel(Panel::Scripts) => features.scripts.help_topic().unwrap_or(Topic::Page("scripts.md")),
        Topic::Panel(panel) => {
            let chosen = features.assets.chosen.as_ref().filter(|_| panel == Panel::Assets);
            let selected = || of_selection(cx).filter(|_| panel.shows_selection());
            chosen.map(|asset| of_kind(asset.kind)).or_else(selected).unwrap_or(Topic::Panel(panel))
        }
        // A plugin's component, or a part of a form that has no heading of its own.
        topic if !Manual::describes(&topic) => {
            of_selection(cx).filter(Manual::describes).unwrap_or(Topic::Page("scenes.md#the-inspector"))
        }
        topic => topic,
    };
    features.manual.look_up(&topic);
    cx.shell.reveal(Panel::Manual);
}

fn of_selection(cx: &Context) -> Option<Topic> {
    let doc = cx.history.doc();
    Some(match &cx.history.focus.selection {
        // Components are listed from the common to the particular, so the last says most of what an entity is.
        Selection::Entities(ids) => {
            let stage = cx.history.stage()?;
            let entity = stage.entity(*ids.last()?)?;
            Topic::Name(entity.merged_components(prefab_of(doc, entity).as_deref()).pop()?.name)
        }
        Selection::Widget(..) => Topic::Page("ui.md#widgets"),
        Selection::TileMap(_) | Selection::TileSet(_) => of_kind(AssetKind::Ref(RefKind::TileSet)),
        Selection::Prefab(_) => of_kind(AssetKind::Ref(RefKind::Prefab)),
        Selection::Effect(_) => of_kind(AssetKind::Ref(RefKind::Effect)),
        Selection::Screen(_) => of_kind(AssetKind::Ref(RefKind::Screen)),
        Selection::Timeline(_) | Selection::Track(..) => of_kind(AssetKind::Ref(RefKind::Timeline)),
        Selection::Atlas(_) => of_kind(AssetKind::Atlas),
        Selection::Rig(..) => of_kind(AssetKind::Ref(RefKind::Rig)),
        Selection::Graph(..) => of_kind(AssetKind::Ref(RefKind::Graph)),
        Selection::Scene => return None,
    })
}

fn of_kind(kind: AssetKind) -> Topic {
    Topic::Page(match kind {
        AssetKind::Ref(RefKind::Scene) => "scenes.md",
        AssetKind::Ref(RefKind::Prefab) => "scenes.md#prefabs",
        AssetKind::Ref(RefKind::Effect) => "scenes.md#particle-effects",
        AssetKind::Ref(RefKind::Timeline) => "timelines.md",
        AssetKind::Ref(RefKind::Screen) => "ui.md",
        AssetKind::Ref(RefKind::Script) => "scripts.md",
        AssetKind::Ref(RefKind::Material) => "materials.md",
        AssetKind::Ref(RefKind::Sound) => "sound.md",
        AssetKind::Ref(RefKind::TileSet) => "maps.md",
        AssetKind::Ref(RefKind::Rig) => "rigging.md",
        AssetKind::Ref(RefKind::Graph) => "graphs.md",
        AssetKind::Ref(RefKind::Frame | RefKind::Clip) | AssetKind::Atlas => "assets.md",
        AssetKind::Ref(RefKind::Value) => "components.md#valuespec",
        AssetKind::Ref(RefKind::Tag | RefKind::Signal) => "components.md#rules",
        AssetKind::Font => "fonts.md",
        AssetKind::StringTable => "languages.md",
        AssetKind::Recording => "replays.md",
        AssetKind::Ref(_) => "editor.md#assets",
    })
}
