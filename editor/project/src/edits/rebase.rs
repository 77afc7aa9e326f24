//! Carries changes that were made to an older document, as by an import, over to the current one.

use std::collections::BTreeMap;

use crate::document::Document;

/// Makes in `now` the changes from `before` to `after`. False if the user has edited one of those files since.
pub fn carry_over(before: &Document, after: &Document, now: &mut Document) -> bool {
    fn files<T: Clone + PartialEq>(
        before: &BTreeMap<String, T>,
        after: &BTreeMap<String, T>,
        now: &mut BTreeMap<String, T>,
    ) -> bool {
        let names = after.keys().chain(before.keys().filter(|name| !after.contains_key(*name)));
        names.filter(|name| before.get(*name) != after.get(*name)).all(|name| {
            let old = match after.get(name) {
                Some(file) => now.insert(name.clone(), file.clone()),
                None => now.remove(name),
            };
            old.as_ref() == before.get(name)
        })
    }
    (before.project == after.project
        || std::mem::replace(&mut now.project, after.project.clone()) == before.project)
        && files(&before.scenes, &after.scenes, &mut now.scenes)
        && files(&before.prefabs, &after.prefabs, &mut now.prefabs)
        && files(&before.atlases, &after.atlases, &mut now.atlases)
        && files(&before.tile_sets, &after.tile_sets, &mut now.tile_sets)
        && files(&before.imports, &after.imports, &mut now.imports)
        && files(&before.data, &after.data, &mut now.data)
}
