//! An armature's bones and IK constraints.

use std::f64::consts::{PI, TAU};

use glam::Vec2;
use tickloft_project::Problem;
use tickloft_project::document::{Bone, Constraint, Rig};
use tickloft_shared::game::{ConstraintKind, Inherit};

use super::{Source, name_of, tidy, tidy_pair};
use crate::maps::Item;

/// Angles are in radians, and as exact as the runtime has them: which way a turn of 180° goes depends on their rounding.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    pub position: Vec2,
    pub rotation: f64,
    pub skew: f64,
    pub scale: Vec2,
}

/// A field that is in degrees.
pub(super) fn radians(owner: Item, key: &str) -> f64 {
    owner.number(key).and(owner.get(key).as_number()).unwrap_or(0.0) * (PI / 180.0)
}

pub(super) fn degrees(radians: f64) -> f32 {
    tidy(radians.to_degrees())
}

/// The same direction, within half a turn of 0.
pub(super) fn wrapped(radians: f64) -> f64 {
    let turned = (radians + PI) % TAU;
    if turned > 0.0 { turned - PI } else { turned + PI }
}

impl Transform {
    /// That of a bone, a display or a frame. Older files give the turn of each axis, as `skX` and `skY`.
    pub fn of(owner: Item) -> Self {
        let transform = owner.get("transform");
        let angle = |key| wrapped(radians(transform, key));
        let (rotation, skew) = match transform.has("rotate") || transform.has("skew") {
            true => (angle("rotate"), angle("skew")),
            false => (angle("skY"), angle("skX") - angle("skY")),
        };
        let (position, scale) = (transform.pair("x", "y", 0.0), transform.pair("scX", "scY", 1.0));
        Self { position: tidy_pair(position), rotation, skew, scale: tidy_pair(scale) }
    }
}

/// With each parent before its children.
pub(super) fn read(source: &Source, armature: Item) -> Result<Vec<Bone>, Problem> {
    let mut waiting: Vec<Bone> = Vec::new();
    for item in armature.list("bone") {
        let name = name_of(item);
        if waiting.iter().any(|bone| bone.name == name) {
            source.omit("bones that repeat an earlier one's name were left out", name);
            continue;
        }
        if item.text("type").eq_ignore_ascii_case("surface") || item.get("type").as_number() == Some(1.0) {
            source
                .omit("surfaces became plain bones, so what is on them is misplaced and does not bend", name);
        }
        if item.number("alpha").is_some_and(|alpha| alpha != 1.0) {
            source.omit("the opacity of bones was left out", name);
        }
        let (Transform { position, rotation, skew, scale }, takes) =
            (Transform::of(item), |key| item.flag(key).unwrap_or(true));
        let parent = armature.list("bone").map(name_of).find(|&it| it == item.text("parent"));
        if parent.is_none() && !item.text("parent").is_empty() {
            source.omit("parents that the armature lacks were left out of the bones", name);
        }
        waiting.push(Bone {
            name: name.to_owned(),
            parent: parent.map(str::to_owned),
            position,
            rotation: degrees(rotation),
            scale,
            skew: degrees(skew),
            length: tidy(item.number("length").unwrap_or(0.0).abs().into()),
            inherit: Inherit {
                position: takes("inheritTranslation"),
                rotation: takes("inheritRotation"),
                scale: takes("inheritScale"),
                mirroring: takes("inheritReflection"),
            },
        });
    }
    let mut bones: Vec<Bone> = Vec::new();
    while !waiting.is_empty() {
        let is_ready =
            |bone: &Bone| bone.parent.as_ref().is_none_or(|it| bones.iter().any(|own| own.name == *it));
        let Some(next) = waiting.iter().position(is_ready) else {
            return Err(armature
                .refusal(&format!("the parents of the bone `{}` go round in a circle", waiting[0].name)));
        };
        bones.push(waiting.remove(next));
    }
    Ok(bones)
}

/// A chain of one bone is a `LookAt`.
pub(super) fn constraints(source: &Source, armature: Item, rig: &Rig) -> Vec<Constraint> {
    let mut constraints: Vec<Constraint> = Vec::new();
    for item in armature.list("ik") {
        let (name, bone, target) = (name_of(item), item.text("bone"), item.text("target"));
        let is_new = constraints.iter().all(|own| own.name() != name);
        let Some(at) = rig.bone(bone).filter(|_| is_new && rig.bone(target).is_some()) else {
            source.omit("IK constraints that repeat a name or lack a bone were left out", name);
            continue;
        };
        let kind = match item.number("chain").unwrap_or(0.0) > 0.0 && rig.bones[at].parent.is_some() {
            true => ConstraintKind::TwoBone { clockwise: item.flag("bendPositive").unwrap_or(true) },
            false => ConstraintKind::LookAt { forward: 0.0, limit: 180.0 },
        };
        constraints.push(Constraint {
            bone: bone.to_owned(),
            kind,
            target: Some(target.to_owned()),
            weight: tidy(item.number("weight").unwrap_or(1.0).clamp(0.0, 1.0).into()),
            name: (name != bone).then(|| name.to_owned()),
        });
    }
    armature.list("path").for_each(|path| source.omit("path constraints were left out", name_of(path)));
    constraints
}
