//! Names the rigs that an import makes, checks them, and puts them in the project without losing what was done there.

use std::path::Path;

use tickloft_bake::lower_rig;
use tickloft_project::Problem;
use tickloft_project::document::Rig;
use tickloft_project::files::paths::alike;
use tickloft_project::ron::Format;
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::rig_limits::MAX_RIG_DEPTH;
use tickloft_shared::pack::rig_sizes;
use tickloft_shared::schema::{Described, Quantity, Resolve, Visit};
use xxhash_rust::xxh3::xxh3_64;

use super::name_of;
use crate::Existing;
use crate::maps::{Item, plain_name};
use crate::staging::naming::{file_stem, numbered};
use crate::staging::{Import, refusal};

fn name_note(armature: &str) -> String {
    format!("rig {armature}")
}

/// The name of each armature's rig: the one that it had before, or else its own if that is free.
pub(super) fn names(import: &Import, file: &Path, armatures: &[Item]) -> Vec<String> {
    let stem = file_stem(file, "rig");
    let earlier = Vec::from_iter(armatures.iter().map(|&it| import.earlier(&name_note(name_of(it)))));
    let mut names: Vec<String> = Vec::new();
    for (&armature, known) in armatures.iter().zip(&earlier) {
        // DragonBones calls a new armature this, so it tells no two files apart.
        let own = if name_of(armature) == "Armature" {
            stem.strip_suffix("_ske").unwrap_or(&stem)
        } else {
            name_of(armature)
        };
        let is_free = |name: &String| {
            let there =
                import.doc.rigs.keys().filter(|_| import.existing == Existing::Keep).map(String::as_str);
            let taken =
                there.chain(names.iter().map(String::as_str)).chain(earlier.iter().flatten().copied());
            taken.map(alike).all(|other| other != alike(name))
        };
        let known = known.filter(|name| name.split('/').all(|part| plain_name(part, "rig") == part));
        let name = known.map(str::to_owned).or_else(|| numbered(&plain_name(own, "rig")).find(is_free));
        names.push(name.unwrap_or_default());
    }
    names
}

/// Keeps the first number or list that is out of its range.
#[derive(Default)]
struct OutOfRange(Option<String>);

impl Visit for OutOfRange {
    fn reference(&mut self, _: &'static str, _: RefKind, _: u16) {}

    fn number(&mut self, field: &'static str, number: f64, quantity: &Quantity) {
        if !quantity.admits(number) {
            self.0.get_or_insert_with(|| {
                format!("a `{field}` of {number} is outside {} to {}", quantity.min, quantity.max)
            });
        }
    }

    fn list(&mut self, field: &'static str, len: usize, quantity: &Quantity) {
        if len > quantity.most {
            self.0.get_or_insert_with(|| format!("`{field}` would have more than {} items", quantity.most));
        }
    }
}

/// Numbers rigs by their places here, and all else as 0.
struct RigPlaces<'a>(&'a [String]);

impl Resolve for RigPlaces<'_> {
    fn resolve(&mut self, kind: RefKind, name: &str) -> Result<u16, String> {
        Ok(self.0.iter().position(|own| kind == RefKind::Rig && own == name).unwrap_or(0) as u16)
    }
}

/// Refuses rigs that would be errors in the project.
pub(super) fn check(file: &Path, names: &[String], rigs: &[Rig]) -> Result<(), Problem> {
    let refused = |name: &str, why: &str| refusal(file, &format!("in `{name}`, {why}"));
    let mut baked = Vec::new();
    for (name, rig) in names.iter().zip(rigs) {
        let mut range = OutOfRange::default();
        rig.visit("", &Quantity::ANY, &mut range);
        range.0.map_or(Ok(()), |why| Err(refused(name, &why)))?;
        baked.push(lower_rig(rig, &mut RigPlaces(names)).map_err(|why| refused(name, &why))?);
    }
    match rig_sizes(&baked).iter().position(|size| !size.is_some_and(|size| size.is_within_limits())) {
        Some(at) => Err(refused(
            &names[at],
            &format!("armatures nest over {MAX_RIG_DEPTH} deep, or show too much at once"),
        )),
        None => Ok(()),
    }
}

/// Of all that an import makes. Springs and layers are the user's.
fn fingerprint(rig: &Rig) -> String {
    let bytes = postcard::to_allocvec(&(&rig.bones, &rig.slots, &rig.constraints, &rig.clips))
        .expect("it is plain data");
    format!("{:016x}", xxh3_64(&bytes))
}

pub(super) fn keep(import: &mut Import, file: &Path, armature: &str, name: String, mut rig: Rig) {
    let (note, mut made) = (format!("made {armature}"), fingerprint(&rig));
    import.result.rig_clips += rig.clips.len();
    let before = import.earlier(&note).map(str::to_owned);
    match import.doc.rigs.get_mut(&name) {
        None => _ = import.doc.rigs.insert(name.clone(), tickloft_project::document::File::new(rig)),
        Some(known) if import.existing == Existing::Replace || before == Some(fingerprint(known)) => {
            let has_all = |bones: &[String]| bones.iter().all(|name| rig.bone(name).is_some());
            let springs = known.springs.iter().filter(|it| has_all(&it.bones)).cloned().collect();
            let layers = known.layers.iter().filter(|it| has_all(&it.bones)).cloned().collect();
            (rig.springs, rig.layers) = (springs, layers);
            let lost = known.springs.len() + known.layers.len() - rig.springs.len() - rig.layers.len();
            if **known != rig {
                *known.edit() = rig;
            }
            if lost > 0 {
                import.warn(format!(
                    "{}: springs and layers on bones that are gone were removed",
                    Rig::path(&name)
                ));
            }
        }
        Some(known) if before.as_ref() == Some(&made) || made == fingerprint(known) => {}
        Some(_) => {
            made = before.unwrap_or_default();
            import.warn(format!(
                "{} and {} have both changed, and the rig was kept; `import --replace` takes the original",
                file.display(),
                Rig::path(&name)
            ));
        }
    }
    import.remember(note, made);
    import.remember(name_note(armature), name.clone());
    import.result.rigs.push(name);
}
