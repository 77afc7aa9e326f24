//! Bakes a rig: turns the names by which its parts know each other into places. Checking runs the same code, and
//! reports the flaws that it finds on the way.

mod clips;
mod meshes;

use tickloft_project::document::{Attachment, Constraint, Rig, RigLayer, Slot, Spring};
use tickloft_project::problems::Step;
use tickloft_shared::game::ConstraintKind;
use tickloft_shared::hints::suggest;
use tickloft_shared::ids::{BoneId, CollisionLayers, FrameId, RefKind, RigClipId, RigId, RigLayerId, SkinId};
use tickloft_shared::pack::rig_limits::MAX_SKINS;
use tickloft_shared::pack::{self, RigPicture, RigTransform};
use tickloft_shared::schema::Resolve;

/// Something wrong with a rig, and the way to it from the top of its file.
pub struct Flaw {
    pub steps: Vec<Step>,
    pub message: String,
    pub help: Option<String>,
}

/// Bakes one rig, or says the first thing that is wrong with it. It is quick enough for a tool to call on each edit.
pub fn lower_rig(rig: &Rig, names: &mut dyn Resolve) -> Result<pack::Rig, String> {
    lower(rig, names).map_err(|mut flaws| flaws.swap_remove(0).message)
}

/// The error has at least one flaw.
pub fn lower(rig: &Rig, names: &mut dyn Resolve) -> Result<pack::Rig, Vec<Flaw>> {
    let mut lowering = RigLowering { rig, names, skins: rig.skins(), steps: Vec::new(), flaws: Vec::new() };
    let baked = lowering.all();
    if lowering.flaws.is_empty()
        && let Err(why) = baked.check_structure()
    {
        match baked.pose_order() {
            Err(at) => {
                lowering.steps = vec![Step::Field("constraints"), Step::Index(at)];
                let message = format!("`{}` moves its own target", rig.constraints[at].name());
                lowering.flaw("target", message, "give the target a parent that no such constraint turns");
            }
            Ok(_) => lowering.flaws.push(Flaw { steps: Vec::new(), message: why.to_owned(), help: None }),
        }
    }
    if lowering.flaws.is_empty() { Ok(baked) } else { Err(lowering.flaws) }
}

struct RigLowering<'a> {
    rig: &'a Rig,
    names: &'a mut dyn Resolve,
    skins: Vec<&'a str>,
    /// To what is being baked.
    steps: Vec<Step>,
    flaws: Vec<Flaw>,
}

impl<'a> RigLowering<'a> {
    fn report(&mut self, field: &'static str, message: String, help: Option<String>) {
        let steps = self.steps.iter().cloned().chain([Step::Field(field)]).collect();
        self.flaws.push(Flaw { steps, message, help });
    }

    fn flaw(&mut self, field: &'static str, message: String, help: &str) {
        self.report(field, message, Some(help.to_owned()));
    }

    /// Bakes each item of the list in `field`.
    fn each<T, U>(
        &mut self,
        field: &'static str,
        items: &'a [T],
        mut bake: impl FnMut(&mut Self, usize, &'a T) -> U,
    ) -> Vec<U> {
        let baked = items.iter().enumerate().map(|(at, item)| {
            self.steps.extend([Step::Field(field), Step::Index(at)]);
            let baked = bake(self, at, item);
            self.steps.truncate(self.steps.len() - 2);
            baked
        });
        baked.collect()
    }

    /// The place of a name among `all`. A missing one is reported, and gives `None`.
    fn find<'n>(
        &mut self,
        field: &'static str,
        noun: &str,
        name: &str,
        all: impl Iterator<Item = &'n str> + Clone,
    ) -> Option<u16> {
        let place = all.clone().position(|own| own == name);
        if place.is_none() {
            // Finding a near name is slow, and nobody reads this many.
            let help = (self.flaws.len() < 50).then(|| suggest(name, all)).flatten();
            self.report(field, format!("there is no {noun} `{name}` here"), help);
        }
        place.map(|place| place as u16)
    }

    fn bone(&mut self, field: &'static str, name: &str) -> Option<u16> {
        let bones = &self.rig.bones;
        self.find(field, "bone", name, bones.iter().map(|bone| bone.name.as_str()))
    }

    fn id(&mut self, field: &'static str, kind: RefKind, name: &str) -> u16 {
        self.names.resolve(kind, name).unwrap_or_else(|why| {
            self.report(field, why, None);
            0
        })
    }

    /// Reports a name that is empty, or one of `earlier`.
    fn unique<'n>(
        &mut self,
        field: &'static str,
        noun: &str,
        name: &str,
        mut earlier: impl Iterator<Item = &'n str>,
    ) {
        if name.is_empty() {
            self.flaw(field, format!("a {noun} has no name"), "give it one");
        } else if earlier.any(|own| own == name) {
            self.flaw(field, format!("another {noun} is called `{name}`"), "give each its own name");
        }
    }

    fn all(&mut self) -> pack::Rig {
        let rig = self.rig;
        let bones = self.each("bones", &rig.bones, |this, at, bone| {
            this.unique("name", "bone", &bone.name, rig.bones[..at].iter().map(|it| it.name.as_str()));
            let parent = bone.parent.as_ref().and_then(|parent| this.bone("parent", parent));
            if parent.is_some_and(|parent| usize::from(parent) >= at) {
                this.flaw(
                    "parent",
                    format!("`{}` does not come after its parent", bone.name),
                    "move it down the list",
                );
            }
            pack::RigBone {
                id: BoneId(this.id("name", RefKind::Bone, &bone.name)),
                parent: parent.filter(|&parent| usize::from(parent) < at),
                rest: RigTransform {
                    position: bone.position,
                    rotation: bone.rotation,
                    scale: bone.scale,
                    skew: bone.skew,
                },
                length: bone.length,
                inherit: bone.inherit,
            }
        });
        if self.skins.len() > MAX_SKINS {
            self.report(
                "slots",
                format!("it has {} skins, and can have {MAX_SKINS}", self.skins.len()),
                None,
            );
        }
        pack::Rig {
            slots: self.each("slots", &rig.slots, Self::slot),
            skins: rig
                .skins()
                .into_iter()
                .map(|skin| SkinId(self.id("slots", RefKind::Skin, skin)))
                .collect(),
            constraints: self.each("constraints", &rig.constraints, Self::constraint),
            springs: self.each("springs", &rig.springs, |this, _, spring| this.spring(spring)),
            layers: self.each("layers", &rig.layers, |this, at, layer| this.layer(at, layer, &bones)),
            clips: self.each("clips", &rig.clips, Self::clip),
            bones,
        }
    }

    /// The choice that an attachment's name stands for: the place of the slot's first attachment of that name.
    fn choice(&mut self, field: &'static str, slot: &Slot, name: &str) -> Option<u16> {
        self.find(field, "attachment", name, slot.attachments.iter().map(|it| it.name.as_str()))
    }

    fn slot(&mut self, at: usize, slot: &'a Slot) -> pack::RigSlot {
        let earlier = &self.rig.slots[..at];
        self.unique("name", "slot", &slot.name, earlier.iter().map(|it| it.name.as_str()));
        let bone = self.bone("bone", &slot.bone).unwrap_or(0);
        let shows = slot.shows.as_ref().and_then(|name| self.choice("shows", slot, name)).unwrap_or(0);
        let attachments = self.each("attachments", &slot.attachments, |this, at, own| {
            if slot.attachments[..at].iter().any(|it| (&it.name, &it.skin) == (&own.name, &own.skin)) {
                let message = format!("another attachment of `{}` has this name and skin", slot.name);
                this.flaw("name", message, "give it a `name` for clips to choose it by, or a `skin`");
            }
            if own.skin.as_deref() == Some("") {
                this.flaw("skin", "a skin has no name".into(), "give it one, or leave `skin` out");
            }
            let skin = this.skins.iter().position(|&skin| own.skin.as_deref() == Some(skin));
            pack::RigAttachment {
                choice: this.choice("name", slot, &own.name).unwrap_or(0),
                skin: skin.map(|skin| skin as u8),
                transform: RigTransform {
                    position: own.position,
                    rotation: own.rotation,
                    scale: own.scale,
                    skew: own.skew,
                },
                picture: this.picture(own, bone),
            }
        });
        pack::RigSlot {
            bone,
            attachments,
            shows: (!slot.hidden).then_some(shows),
            tint: slot.tint,
            additive: slot.additive,
        }
    }

    fn picture(&mut self, attachment: &'a Attachment, bone: u16) -> RigPicture {
        let frame =
            attachment.frame.as_ref().map(|frame| FrameId(self.id("frame", RefKind::Frame, &frame.0)));
        match (frame, &attachment.mesh, &attachment.rig) {
            (None, None, None) => RigPicture::Nothing,
            (Some(frame), None, None) => RigPicture::Sprite(frame),
            (Some(frame), Some(mesh), None) => RigPicture::Mesh(frame, self.mesh(mesh, bone)),
            (None, None, Some(rig)) => RigPicture::Rig(
                RigId(self.id("rig", RefKind::Rig, &rig.0)),
                attachment.clip.as_ref().map(|clip| RigClipId(self.id("clip", RefKind::RigClip, clip))),
            ),
            (None, Some(_), None) => {
                self.flaw("mesh", "a mesh has no picture".into(), "add `frame`");
                RigPicture::Nothing
            }
            (_, _, Some(_)) => {
                self.flaw(
                    "rig",
                    "an attachment is both a picture and a rig".into(),
                    "give each its own slot",
                );
                RigPicture::Nothing
            }
        }
    }

    fn constraint(&mut self, at: usize, constraint: &'a Constraint) -> pack::RigConstraint {
        let (rig, Constraint { kind, weight, .. }) = (self.rig, constraint);
        self.unique(
            "bone",
            "constraint",
            constraint.name(),
            rig.constraints[..at].iter().map(Constraint::name),
        );
        let bone = self.bone("bone", &constraint.bone);
        if let (Some(bone), ConstraintKind::TwoBone { .. }) = (bone, kind)
            && rig.bones[usize::from(bone)].parent.is_none()
        {
            let message = format!("`{}` has no parent to bend with", constraint.bone);
            self.flaw("bone", message, "name the lower of the two bones, or use `LookAt`");
        }
        let target = constraint.target.as_ref().and_then(|target| self.bone("target", target));
        pack::RigConstraint { bone: bone.unwrap_or(0), kind: *kind, target, weight: *weight }
    }

    fn spring(&mut self, spring: &'a Spring) -> pack::RigSpring {
        let (rig, Spring { stiffness, damping, gravity, width, .. }) = (self.rig, spring);
        let bones: Vec<_> = spring.bones.iter().filter_map(|name| self.bone("bones", name)).collect();
        let bone = |at: u16| &rig.bones[usize::from(at)];
        match bones.last() {
            _ if bones.len() < spring.bones.len() => {}
            None => self.flaw("bones", "a spring has no bones".into(), "list those that swing"),
            Some(&last) if bone(last).length == 0.0 => self.flaw(
                "bones",
                format!("`{}` has no length to swing with", bone(last).name),
                "give it a `length`",
            ),
            Some(_) => {
                for pair in
                    bones.windows(2).filter(|it| bone(it[1]).parent.as_ref() != Some(&bone(it[0]).name))
                {
                    let message = format!("`{}` is no child of `{}`", bone(pair[1]).name, bone(pair[0]).name);
                    self.flaw("bones", message, "list one chain, from its root to its tip");
                }
            }
        }
        let bits = spring.avoids.iter().map(|layer| self.id("avoids", RefKind::CollisionLayer, &layer.0));
        let avoids = CollisionLayers(bits.fold(0, |all, bit| all | 1u32.unbounded_shl(bit.into())));
        pack::RigSpring {
            bones,
            stiffness: *stiffness,
            damping: *damping,
            gravity: *gravity,
            width: *width,
            avoids,
        }
    }

    fn layer(&mut self, at: usize, layer: &'a RigLayer, bones: &[pack::RigBone]) -> pack::RigLayer {
        let earlier = &self.rig.layers[..at];
        self.unique("name", "layer", &layer.name, earlier.iter().map(|it| it.name.as_str()));
        let mut mask = vec![layer.bones.is_empty(); bones.len()];
        for bone in layer.bones.iter().filter_map(|name| self.bone("bones", name)) {
            mask[usize::from(bone)] = true;
        }
        for (at, bone) in bones.iter().enumerate() {
            mask[at] |= bone.parent.is_some_and(|parent| mask[usize::from(parent)]);
        }
        let id = RigLayerId(self.id("name", RefKind::RigLayer, &layer.name));
        pack::RigLayer { id, mask, additive: layer.additive, weight: layer.weight }
    }
}
