//! A game's levels are the rows of a script's table that is named `levels` or has a column of scenes.

use std::collections::BTreeMap;

use tickloft_script::written_tables;
use tickloft_shared::ids::RefKind;

use super::entities::remove_at;
use super::pose::EntityTree;
use super::regions::is_still;
use crate::document::{Document, Entity, File, Scene, TileGrid};
use crate::{Asset, Project};

#[derive(Clone, Debug, PartialEq)]
pub struct LevelTable {
    pub script: String,
    pub name: String,
    /// The comment above it.
    pub about: String,
    /// Each column's name and type.
    pub columns: Vec<(String, String)>,
    /// Each cell as it is written.
    pub rows: Vec<Vec<String>>,
    /// The byte of the script after the last row's last word.
    end: usize,
}

/// A level that is about to be added.
#[derive(Clone, Debug, PartialEq)]
pub struct NewLevel {
    /// The row that it starts as.
    pub model: usize,
    /// Its row, with each cell as a script writes it.
    pub cells: Vec<String>,
    /// Its scene has all of the model's tiles and entities, and not only what the levels have in common.
    pub is_copy: bool,
}

/// A text as a script writes it.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The text of a cell that is one in quotes, with no escape but those of [`quoted`].
pub fn unquoted(cell: &str) -> Option<String> {
    let text = cell.strip_prefix('"')?.strip_suffix('"')?.replace("\\\"", "\"").replace("\\\\", "\\");
    (quoted(&text) == cell).then_some(text)
}

fn comment_above(text: &str, at: usize) -> String {
    let above = text[..text[..at].rfind('\n').unwrap_or(0)].lines().rev();
    let mut lines: Vec<_> = above.map_while(|line| Some(line.trim().strip_prefix("//")?.trim())).collect();
    lines.reverse();
    lines.join(" ")
}

impl LevelTable {
    /// Those that are named `levels` come first.
    pub fn all(doc: &Document) -> Vec<Self> {
        let mut all = Vec::new();
        for (script, file) in doc.scripts.iter().filter(|(_, file)| file.text.contains("table")) {
            all.extend(written_tables(&file.text).into_iter().map(|table| {
                let cells =
                    |row: Vec<_>| row.into_iter().map(|cell: std::ops::Range<_>| file.text[cell].to_owned());
                let rows = table.rows.into_iter().map(|row| cells(row).collect()).collect();
                Self {
                    script: script.clone(),
                    about: comment_above(&file.text, table.start),
                    name: table.name,
                    columns: table.columns,
                    rows,
                    end: table.end,
                }
            }));
        }
        all.retain(|table| table.name == "levels" || table.column_of("scene").is_some());
        all.sort_by_key(|table| table.name != "levels");
        all
    }

    /// The first column of a type.
    pub fn column_of(&self, ty: &str) -> Option<usize> {
        self.columns.iter().position(|(_, own)| own == ty)
    }

    /// The scene that a row names. A game that builds its levels in play has none.
    pub fn scene_in(&self, row: &[String]) -> Option<String> {
        unquoted(&row[self.column_of("scene")?])
    }

    pub fn scenes(&self) -> impl Iterator<Item = String> {
        self.rows.iter().filter_map(|row| self.scene_in(row))
    }

    /// The project's document with a level after the others, or why it cannot have it.
    pub fn with_level(&self, project: &Project, level: &NewLevel) -> Result<Document, String> {
        let mut doc = project.doc.clone();
        if let Some(name) = self.scene_in(&level.cells) {
            project.refuses_name(&Asset::new(RefKind::Scene, &name), None).map_or(Ok(()), Err)?;
            let model = self.scene_in(&self.rows[level.model]).and_then(|name| project.doc.scenes.get(&name));
            let model = model.filter(|file| !file.is_broken());
            let mut scene =
                Scene::clone(model.ok_or("That level's scene is missing, or has errors in its text.")?);
            // Players' saves would take it for its model by that one's former names, and an import for its map.
            scene.settings.remove("was");
            scene.tile_maps.iter_mut().for_each(|map| map.settings.source = None);
            if !level.is_copy {
                self.keep_common(&project.doc, &mut scene);
            }
            doc.scenes.insert(name, File::new(scene));
        }
        let text = &mut doc.scripts.get_mut(&self.script).ok_or("Its script is gone.")?.edit().text;
        let start = text[..self.end].rfind('\n').map_or(0, |at| at + 1);
        let indent: String = text[start..].chars().take_while(|c| matches!(c, ' ' | '\t')).collect();
        // After any comment on the last row, and before a brace that closes the table on its line.
        let rest = text[self.end..].lines().next().unwrap_or_default();
        let code = rest.split("//").next().unwrap_or_default();
        let at = self.end + code.find('}').unwrap_or(rest.len());
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        text.insert_str(at, &format!("{line_end}{indent}{}", level.cells.join(", ")));

        let mut edited = project.clone();
        edited.doc = doc;
        match edited.scripts().diagnostics.iter().find(|it| !it.is_warning) {
            Some(error) => Err(crate::script::problem(&edited.doc, error).summary()),
            None => Ok(edited.doc),
        }
    }

    /// Empties a level's maps but for its backdrops, and keeps the entities that every level has equally many of.
    fn keep_common(&self, doc: &Document, scene: &mut Scene) {
        for map in scene.tile_maps.iter_mut().filter(|map| is_still(doc, map)) {
            map.grid = TileGrid::new(map.grid.size());
            map.settings.auto.iter_mut().for_each(|auto| auto.kept_patches.clear());
        }
        let kind = |entity: &Entity| entity.prefab.clone().or(entity.name.clone());
        let census = |scene: &Scene| {
            let mut counts = BTreeMap::<_, usize>::new();
            let tops = scene.entities.iter().filter(|entity| entity.parent.is_none());
            tops.for_each(|entity| *counts.entry(kind(entity)).or_default() += 1);
            counts
        };
        let levels: Vec<_> = self.scenes().filter_map(|name| Some(census(doc.scenes.get(&name)?))).collect();
        let is_common = |entity: &Entity| {
            let counts = || levels.iter().map(|counts| counts.get(&kind(entity)));
            // A game of one level has nothing to compare, so it keeps what there is one of.
            counts().min() == counts().max() && (levels.len() > 1 || counts().eq([Some(&1)]))
        };
        let rare = scene.entities.iter().filter(|entity| entity.parent.is_none() && !is_common(entity));
        let doomed = EntityTree::of(scene).branches(&Vec::from_iter(rare.map(|entity| entity.id)));
        remove_at(scene, doomed.into_iter().map(|(at, _)| at));
    }
}
