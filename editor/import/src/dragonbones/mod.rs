//! Imports DragonBones' JSON, from version 4.0 on. Each armature becomes a rig.
//!
//! Where its runtime and its documents differ, this follows the runtime, since that is what an animator has seen.

mod bone_keys;
mod bones;
mod clips;
mod events;
mod frames;
mod meshes;
mod pictures;
mod slots;
mod store;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec2;
use pictures::Pictures;
use tickloft_bake::formats;
use tickloft_project::Problem;
use tickloft_project::document::Rig;
use tickloft_shared::pack::rig_limits::{MAX_BONES, MAX_CONSTRAINTS, MAX_RIG_CLIPS, MAX_SLOTS};

use crate::maps::{File, Item, Omissions};
use crate::staging::{Import, refusal};

const MAX_ARMATURES: usize = 1024;
/// Of a whole file, with those that stand for curves. Each point of a mesh's key counts as one.
const MAX_KEYS: usize = 1 << 22;

/// What all the armatures of one file share.
struct Source<'a> {
    root: Item<'a>,
    pictures: Pictures,
    /// Each armature by its name, with the name of its rig.
    armatures: BTreeMap<&'a str, (Item<'a>, String)>,
    omitted: RefCell<Omissions>,
    keys: Cell<usize>,
}

impl Source<'_> {
    fn omit(&self, what: &'static str, name: impl Into<String>) {
        self.omitted.borrow_mut().add(what, name);
    }

    /// Counts keys, and says whether the file is still within its limit.
    fn has_room_for(&self, keys: usize) -> bool {
        self.keys.set(self.keys.get().saturating_add(keys));
        self.keys.get() <= MAX_KEYS
    }
}

/// To five decimals, which keeps a file readable. It is never -0, which a file cannot hold.
fn tidy(number: f64) -> f32 {
    ((number * 1e5).round() / 1e5) as f32 + 0.0
}

fn tidy_pair(pair: Vec2) -> Vec2 {
    pair.map(|part| tidy(part.into()))
}

/// A skin or an animation with no name has this one.
fn name_of(item: Item<'_>) -> &str {
    Some(item.text("name")).filter(|name| !name.is_empty()).unwrap_or("default")
}

fn numbers_in(item: Item, key: &str) -> Vec<f32> {
    let numbers = |json: &serde_json::Value| -> Option<Vec<f32>> {
        json.as_array()?.iter().map(|it| Some(it.as_f64()? as f32)).collect()
    };
    item.read(key, "a list of numbers", numbers).unwrap_or_default()
}

pub(super) fn import(import: &mut Import, path: &Path) -> Result<(), Problem> {
    let file = File::new(path, formats::json(&path.to_string_lossy(), &import.text(path)?)?);
    let root = file.root();
    check_version(root)?;
    let mut listed: Vec<Item> = Vec::new();
    let mut omitted = Omissions::default();
    for armature in root.list("armature") {
        check_counts(armature, listed.len())?;
        match listed.iter().any(|it| name_of(*it) == name_of(armature)) {
            true => {
                omitted.add("armatures that repeat an earlier one's name were left out", name_of(armature))
            }
            false => listed.push(armature),
        }
    }
    file.check()?;
    if listed.is_empty() {
        return Err(refusal(path, "it has no armature"));
    }
    let names = store::names(import, path, &listed);
    let source = Source {
        root,
        pictures: Pictures::import(import, path, root, &mut omitted)?,
        armatures: listed.iter().zip(&names).map(|(&it, name)| (name_of(it), (it, name.clone()))).collect(),
        omitted: omitted.into(),
        keys: Cell::new(0),
    };
    let rigs = listed.iter().map(|&armature| rig_of(&source, armature)).collect::<Result<Vec<_>, _>>()?;
    file.check()?;
    if !source.has_room_for(0) {
        return Err(refusal(path, &format!("its animations have more than {MAX_KEYS} keys")));
    }
    store::check(path, &names, &rigs)?;
    for ((armature, name), rig) in listed.into_iter().zip(names).zip(rigs) {
        store::keep(import, path, name_of(armature), name, rig);
    }
    source.omitted.into_inner().tell(import, path);
    Ok(())
}

fn check_version(root: Item) -> Result<(), Problem> {
    let version =
        root.get("version").as_number().or_else(|| root.text("version").split('.').next()?.parse().ok());
    match version {
        Some(version) if version < 4.0 => Err(root
            .refusal(&format!(
                "it is in version {version} of DragonBones' format, and 4.0 is the oldest that is read"
            ))
            .help("open it in DragonBones, and export it as 5.5".to_owned())),
        _ => Ok(()),
    }
}

fn check_counts(armature: Item, earlier: usize) -> Result<(), Problem> {
    if earlier == MAX_ARMATURES {
        return Err(armature.refusal(&format!("it has more than {MAX_ARMATURES} armatures")));
    }
    let limits = [
        ("bone", "bones", MAX_BONES),
        ("slot", "slots", MAX_SLOTS),
        ("ik", "IK constraints", MAX_CONSTRAINTS),
        ("animation", "animations", MAX_RIG_CLIPS),
    ];
    match limits.into_iter().find(|&(key, _, most)| armature.list(key).count() > most) {
        Some((_, noun, most)) => {
            Err(armature.refusal(&format!("`{}` has more than {most} {noun}", name_of(armature))))
        }
        None => Ok(()),
    }
}

fn rig_of<'a>(source: &Source<'a>, armature: Item<'a>) -> Result<Rig, Problem> {
    let mut rig = Rig { bones: bones::read(source, armature)?, ..Rig::default() };
    rig.constraints = bones::constraints(source, armature, &rig);
    let displays = slots::read(source, armature, &mut rig);
    for animation in armature.list("animation") {
        match rig.clip(name_of(animation)) {
            Some(_) => {
                source.omit("animations that repeat an earlier one's name were left out", name_of(animation))
            }
            None => rig.clips.push(clips::read(source, armature, animation, &rig, &displays)),
        }
    }
    if [source.root, armature].iter().any(|it| it.has("userData")) {
        source.omit("user data was left out of", name_of(armature));
    }
    Ok(rig)
}
