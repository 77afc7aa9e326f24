//! Says what an edit changed, by comparing the document before it with the one after.

use std::collections::{BTreeSet, HashMap};

use super::entities::title;
use super::{screens, staging};
use crate::document::{Document, Entity, ProjectFile, Scene, ScreenFile};
use crate::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

/// Such as "coin in the scene main", "the sound jump" or "3 files". Empty if nothing changed.
pub fn subject(before: &Document, after: &Document) -> String {
    let paths =
        [before, after].into_iter().flat_map(|doc| doc.files().into_keys().chain(doc.data.keys().cloned()));
    let changed: BTreeSet<_> = paths.filter(|path| !before.agrees_on(path, after)).collect();
    match &Vec::from_iter(changed)[..] {
        [] => String::new(),
        [path] => file(before, after, path),
        [first, second] => format!("{} and {}", file(before, after, first), file(before, after, second)),
        all => format!("{} files", all.len()),
    }
}

fn file(before: &Document, after: &Document, path: &str) -> String {
    let Some(Asset { kind, name }) = Asset::at(path) else {
        return if path == ProjectFile::PATH { "the project's settings" } else { path }.to_owned();
    };
    let part = || match kind {
        AssetKind::Ref(RefKind::Scene) => scene(before.scenes.get(&name)?, after.scenes.get(&name)?),
        AssetKind::Ref(RefKind::Prefab) => {
            let [old, new] = [before.prefabs.get(&name)?, after.prefabs.get(&name)?];
            (old.children != new.children).then(|| scene(&staging::unfold(old), &staging::unfold(new)))?
        }
        AssetKind::Ref(RefKind::Screen) => widget(before.screens.get(&name)?, after.screens.get(&name)?),
        _ => None,
    };
    let whole = format!("the {} {name}", kind.noun());
    part().map_or_else(|| whole.clone(), |part| format!("{part} in {whole}"))
}

fn scene(before: &Scene, after: &Scene) -> Option<String> {
    // An entity that kept its place and its pointer is the same, which spares comparing thousands.
    let mut old: HashMap<_, _> =
        before.entities.changed_from(&after.entities).map(|(_, it)| (it.id, it)).collect();
    let new = after.entities.changed_from(&before.entities).map(|(_, entity)| entity);
    let mut changed: Vec<&Entity> = new
        .filter(|&new| old.remove(&new.id).is_none_or(|old| !std::ptr::eq(old, new) && old != new))
        .collect();
    changed.extend(old.into_values());
    match changed[..] {
        [] => tile_map(before, after),
        [entity] => Some(title(entity).to_owned()),
        [first, ..] if changed.iter().all(|other| title(other) == title(first)) => {
            Some(format!("{} × {}", changed.len(), title(first)))
        }
        _ => Some(format!("{} entities", changed.len())),
    }
}

fn tile_map(before: &Scene, after: &Scene) -> Option<String> {
    let (old, new) = (&before.tile_maps, &after.tile_maps);
    let longer = if old.len() > new.len() { old } else { new };
    let settings = &longer[(0..longer.len()).find(|&at| old.get(at) != new.get(at))?].settings;
    Some(settings.name.clone().unwrap_or_else(|| format!("the map of {}", settings.tile_set.0)))
}

/// The first widget that differs, in the version that has more of them.
fn widget(before: &ScreenFile, after: &ScreenFile) -> Option<String> {
    let (old, new) = (screens::paths(before), screens::paths(after));
    let (paths, longer, other) =
        if old.len() > new.len() { (old, before, after) } else { (new, after, before) };
    paths.iter().find_map(|path| {
        let own = screens::find(longer, path)?;
        let is_same =
            screens::find(other, path).is_some_and(|it| it.fields == own.fields && it.with == own.with);
        (!is_same).then(|| screens::title(own))
    })
}
