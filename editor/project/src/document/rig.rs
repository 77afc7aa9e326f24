//! Rigs: bones, the pictures on them, and the clips that move them.

use glam::Vec2;
use tickloft_shared::game::{ConstraintKind, Inherit, Key, MAX_CHAIN_LINKS, Repeat};
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::rig_limits::*;
use tickloft_shared::schema::Quantity;
use tickloft_shared::schema::units::*;
use tickloft_shared::{Color, record};

use super::{CollisionLayerName, FrameName, RigName, SignalName};

const fn up_to(most: usize) -> Quantity {
    Quantity::ANY.at_most(most)
}

const KEYS: Quantity = up_to(MAX_KEYS);

record! {
    /// A jointed character. Its parts name each other, and angles are clockwise.
    pub struct Rig {
        /// At rest. A parent comes before its children.
        bones: Vec<Bone> = Vec::new() => up_to(MAX_BONES),
        /// The places for pictures, from the back to the front.
        slots: Vec<Slot> = Vec::new() => up_to(MAX_SLOTS),
        /// Turn bones to a target, after the clips have posed them.
        constraints: Vec<Constraint> = Vec::new() => up_to(MAX_CONSTRAINTS),
        /// Bones that swing. That is only drawn: rules cannot see it.
        springs: Vec<Spring> = Vec::new() => up_to(MAX_SPRINGS),
        /// Each plays a clip of its own over the base layer, and over those before it.
        layers: Vec<RigLayer> = Vec::new() => up_to(MAX_RIG_LAYERS - 1),
        /// Its animations.
        clips: Vec<RigClip> = Vec::new() => up_to(MAX_RIG_CLIPS),
    }

    /// A bone lies along its own x axis.
    pub struct Bone {
        /// What slots, clips and scripts call it.
        name: String,
        /// With none, it hangs from the entity.
        parent: Option<String> = None,
        /// From its parent.
        position: Vec2 = Vec2::ZERO => RIG_POSITION,
        /// From its parent.
        rotation: f32 = 0.0 => ANGLE,
        /// A negative scale mirrors.
        scale: Vec2 = Vec2::ONE => SCALE,
        /// Turns its y axis alone.
        skew: f32 = 0.0 => ANGLE,
        /// To its tip, which is what `TwoBone` puts on the target.
        length: f32 = 0.0 => LENGTH,
        /// What it takes from its parent.
        inherit: Inherit = Inherit::default(),
    }

    /// A place on a bone that shows one picture at a time.
    pub struct Slot {
        /// What clips call it.
        name: String,
        /// What carries it.
        bone: String,
        /// What it can show.
        attachments: Vec<Attachment> = Vec::new() => up_to(MAX_ATTACHMENTS),
        /// The name of the attachment that it shows at rest. With none, the first.
        shows: Option<String> = None,
        /// It shows nothing at rest.
        hidden: bool = false,
        /// Multiplies its colours and alpha.
        tint: Color = Color::WHITE,
        /// Adds light to what is behind, instead of covering it.
        additive: bool = false,
    }

    /// A picture, a mesh or another rig, in a slot.
    pub struct Attachment {
        /// What clips call it. The only one of a slot needs none.
        name: String = String::new(),
        /// While this skin is worn, it stands in for the slot's attachment of the same name.
        skin: Option<String> = None,
        /// The picture, whose pivot goes at `position`. With neither this nor `rig`, it shows nothing.
        frame: Option<FrameName> = None,
        /// From the slot's bone.
        position: Vec2 = Vec2::ZERO => RIG_POSITION,
        /// From the slot's bone.
        rotation: f32 = 0.0 => ANGLE,
        /// A negative scale mirrors.
        scale: Vec2 = Vec2::ONE => SCALE,
        /// Turns its y axis alone.
        skew: f32 = 0.0 => ANGLE,
        /// Cuts the picture into triangles that can bend.
        mesh: Option<Mesh> = None,
        /// Another rig, in place of a picture. It is only drawn: rules cannot see it.
        rig: Option<RigName> = None,
        /// What that rig plays while it has no clip of the name that this one plays.
        clip: Option<String> = None,
    }

    /// Triangles over a picture.
    pub struct Mesh {
        /// From the picture's pivot.
        points: Vec<Vec2> => RIG_POSITION.at_most(MAX_MESH_POINTS),
        /// Each three places in `points`, from 0, are a triangle.
        triangles: Vec<u32> => Quantity::new("", 0.0, MAX_MESH_POINTS as f64).at_most(MAX_MESH_CORNERS),
        /// For each point, a share of the picture. With none, a point shows the spot of the picture that it lies on.
        uvs: Vec<Vec2> = Vec::new() => UV.at_most(MAX_MESH_POINTS),
        /// The bones that pull the points. A point that none pulls stays on the slot's bone.
        bones: Vec<Binding> = Vec::new() => up_to(MAX_BONES),
    }

    /// How one bone pulls a mesh.
    pub struct Binding {
        /// Which bone.
        bone: String,
        /// One for each point. A point's weights are scaled to add up to 1.
        weights: Vec<f32> => FRACTION.at_most(MAX_MESH_POINTS),
        /// The mesh's x axis, y axis and origin as the bone sees them. With none, as they lie at rest.
        bound: Vec<Vec2> = Vec::new() => RIG_POSITION.at_most(3),
    }

    /// Turns bones to a target.
    pub struct Constraint {
        /// The bone that reaches or looks.
        bone: String,
        /// How.
        kind: ConstraintKind = ConstraintKind::default(),
        /// A bone that marks the target. With none, the target is what the entity aims at.
        target: Option<String> = None,
        /// At 0 it does nothing.
        weight: f32 = 1.0 => FRACTION,
        /// What clips call it. With none, its bone's name.
        name: Option<String> = None,
    }

    /// Bones that trail and swing, as hair, a cape or a tail does.
    pub struct Spring {
        /// Each is a child of the one before it. The last needs a `length`.
        bones: Vec<String> => up_to(MAX_CHAIN_LINKS),
        /// How hard it springs back to where the clips have it. 0 is a rope.
        stiffness: f32 = 0.1 => FRACTION,
        /// How soon it stops swinging.
        damping: f32 = 4.0 => PER_SECOND,
        /// Gravity and wind together.
        gravity: Vec2 = Vec2::new(0.0, 400.0) => ACCELERATION,
        /// How thick it is, where it meets something.
        width: f32 = 6.0 => SIZE,
        /// It slides round circle colliders on these layers. Solid tiles always stop it.
        avoids: Vec<CollisionLayerName> = Vec::new() => up_to(32),
    }

    /// Plays a clip on a part of the body.
    pub struct RigLayer {
        /// What scripts and rules call it.
        name: String,
        /// It moves only these and the bones below them. With none, any bone.
        bones: Vec<String> = Vec::new() => up_to(MAX_BONES),
        /// Its clips add to the layers under it, instead of taking their place.
        additive: bool = false,
        /// How much it counts at the start.
        weight: f32 = 1.0 => FRACTION,
    }

    /// An animation. What it has no keys for is left as it is.
    pub struct RigClip {
        /// What skeletons, scripts and rules call it.
        name: String,
        /// How long it lasts.
        seconds: f32 = 1.0 => PERIOD,
        /// After its end.
        repeat: Repeat = Repeat::Loop,
        /// In another rig's slot: the cross-fade into it when a `plays` key starts it. Both clips stand still meanwhile.
        fade_in: f32 = 0.0 => SECONDS,
        /// Move bones.
        bones: Vec<BoneTrack> = Vec::new() => up_to(MAX_BONES),
        /// Change what slots show.
        slots: Vec<SlotTrack> = Vec::new() => up_to(MAX_SLOTS),
        /// Each key lists slots from the back. They share out the places that they have at rest, and the others stay.
        order: Vec<Key<Vec<String>>> = Vec::new() => KEYS,
        /// Change constraints.
        constraints: Vec<ConstraintTrack> = Vec::new() => up_to(MAX_CONSTRAINTS),
        /// Move the points of meshes.
        deforms: Vec<DeformTrack> = Vec::new(),
        /// Sent to the entity as their times pass.
        signals: Vec<RigSignal> = Vec::new(),
    }

    /// The keys of one bone, from its rest.
    pub struct BoneTrack {
        /// Which bone.
        bone: String,
        /// Adds to its position.
        position: Vec<Key<Vec2>> = Vec::new() => KEYS,
        /// Adds to its rotation. From 0 to 720 is two turns.
        rotation: Vec<Key<f32>> = Vec::new() => KEYS,
        /// Multiplies its scale.
        scale: Vec<Key<Vec2>> = Vec::new() => KEYS,
        /// Adds to its skew.
        skew: Vec<Key<f32>> = Vec::new() => KEYS,
    }

    /// The keys of one slot.
    pub struct SlotTrack {
        /// Which slot.
        slot: String,
        /// The name of an attachment, or `None` for nothing.
        shows: Vec<Key<Option<String>>> = Vec::new() => KEYS,
        /// In place of its own.
        tint: Vec<Key<Color>> = Vec::new() => KEYS,
        /// Starts a clip of the rig that it shows.
        plays: Vec<Key<String>> = Vec::new() => KEYS,
    }

    /// The keys of one constraint.
    pub struct ConstraintTrack {
        /// Its name.
        constraint: String,
        /// In place of its own.
        weight: Vec<Key<f32>> = Vec::new() => KEYS,
        /// Which way a `TwoBone` bends.
        clockwise: Vec<Key<bool>> = Vec::new() => KEYS,
    }

    /// The keys of one mesh.
    pub struct DeformTrack {
        /// The slot that it is in.
        slot: String,
        /// Its name there.
        attachment: String = String::new(),
        /// Its skin, if it has one.
        skin: Option<String> = None,
        /// Each key adds to the points, in their order. Those past its end stay.
        offsets: Vec<Key<Vec<Vec2>>> => KEYS,
    }

    /// A signal that a rig's clip sends.
    pub struct RigSignal {
        /// When.
        at: f32 => SECONDS,
        /// Which signal.
        signal: SignalName,
    }
}

impl Rig {
    pub fn bone(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    pub fn slot(&self, name: &str) -> Option<usize> {
        self.slots.iter().position(|slot| slot.name == name)
    }

    pub fn clip(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.name == name)
    }

    pub fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.slots.iter().flat_map(|slot| &slot.attachments)
    }

    /// Its skins, each once, in the order in which attachments name them.
    pub fn skins(&self) -> Vec<&str> {
        let mut skins = Vec::new();
        for skin in self.attachments().filter_map(|attachment| attachment.skin.as_deref()) {
            if !skins.contains(&skin) {
                skins.push(skin);
            }
        }
        skins
    }

    /// Its names of one of [`RIG_PARTS`](tickloft_shared::pack::RIG_PARTS).
    pub fn names(&self, kind: RefKind) -> Vec<&str> {
        match kind {
            RefKind::Bone => self.bones.iter().map(|bone| bone.name.as_str()).collect(),
            RefKind::RigClip => self.clips.iter().map(|clip| clip.name.as_str()).collect(),
            RefKind::RigLayer => self.layers.iter().map(|layer| layer.name.as_str()).collect(),
            RefKind::Skin => self.skins(),
            _ => Vec::new(),
        }
    }

    /// Calls `found` with all that a scene needs which can show it: what it names, and its own parts.
    pub fn references(&self, found: &mut impl FnMut(RefKind, &str)) {
        for attachment in self.attachments() {
            attachment.frame.iter().for_each(|frame| found(RefKind::Frame, &frame.0));
            attachment.rig.iter().for_each(|rig| found(RefKind::Rig, &rig.0));
        }
        self.clips.iter().flat_map(|clip| &clip.signals).for_each(|it| found(RefKind::Signal, &it.signal.0));
        for kind in tickloft_shared::pack::RIG_PARTS {
            self.names(kind).into_iter().for_each(|name| found(kind, name));
        }
    }
}

impl Constraint {
    pub fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.bone)
    }
}
