//! Timelines: tracks of keys on entities, widgets, values and the camera, and of things that happen at set times.

use std::sync::LazyLock;

use glam::Vec2;

use super::{Action, ComponentType, FieldCatalog, FieldInfo, Key, Repeat, Widget, first_out_of_order};
use crate::ids::{
    ActionId, ClipId, EffectId, FieldId, RigClipId, RigLayerId, ScreenId, SignalId, SoundId, ValueId,
};
use crate::schema::{DescribedRecord, FieldValue, Quantity, units::*};
use crate::{Color, choice, record};

/// The most tracks in a timeline.
pub const MAX_TRACKS: usize = 512;
/// Below 0 a timeline runs backwards, and at 0 it holds still.
pub const TIMELINE_SPEED: Quantity = Quantity::new("×", -100.0, 100.0);
/// What comes before the name of a parameter of a widget's material.
pub const WIDGET_PARAMETER: &str = "material.";
/// The fields of a widget that can have keys. A scene builds its screens from the others as it loads.
pub const KEYED_WIDGET_FIELDS: &[&str] = &[
    "offset",
    "size",
    "scale",
    "opacity",
    "color",
    "fill",
    "text",
    "icon",
    "anchor",
    "align",
    "padding",
    "gap",
    "stretch",
    "layout",
    "layout.columns",
    "mirror",
];

record! {
    /// An animation of anything in a scene or on a screen.
    pub struct Timeline {
        /// Its length.
        seconds: f32 = 2.0 => Quantity::new("s", 0.01, 86_400.0),
        /// After its end.
        repeat: Repeat = Repeat::Once,
        /// When it ends or is stopped, all that it changed is put back.
        restore: bool = false,
        /// It runs while the world is paused. With neither, it does if it animates widgets and nothing in the world.
        while_paused: Option<bool> = None,
        /// While it runs, no input action or axis reaches the game.
        blocks_input: bool = false,
        /// The input actions that skip to its end.
        skip: Vec<ActionId> = Vec::new() => Quantity::ANY.at_most(64),
        /// What it animates.
        tracks: Vec<Track> = Vec::new() => Quantity::ANY.at_most(MAX_TRACKS),
    }
}

choice! {
    /// The keys of one thing. `on` is an entity's name, or names from parent to child as in "hero/arm". With none, it is
    /// the entity that plays the timeline.
    pub enum Track {
        /// An entity's position, within its parent if it has one.
        Position {
            /// Whose.
            on: String = String::new(),
            /// The keys are added to where it is, on top of any other movement.
            relative: bool = false,
            /// In pixels.
            keys: Vec<Key<Vec2>> = Vec::new(),
        },
        /// An entity's rotation, within its parent if it has one.
        Rotation {
            /// Whose.
            on: String = String::new(),
            /// The keys are added to how it is turned.
            relative: bool = false,
            /// In degrees, clockwise. From 0 to 720 is two turns.
            keys: Vec<Key<f32>> = Vec::new(),
        },
        /// An entity's scale.
        Scale {
            /// Whose.
            on: String = String::new(),
            /// A negative x mirrors it.
            keys: Vec<Key<Vec2>> = Vec::new(),
        },
        /// A field of an entity's component, or a parameter of its material.
        Field {
            /// Whose.
            on: String = String::new(),
            /// Which field, as in "Sprite.tint" or "Material.amount".
            field: FieldId,
            /// Written as the component has it. What is no number, vector or colour changes in steps.
            keys: Vec<Key<FieldValue>> = Vec::new(),
        },
        /// A field of a widget, or a parameter of its material.
        Widget {
            /// The screen that it is on.
            screen: ScreenId,
            /// The widget's name.
            on: String,
            /// Which field, as in "offset" or "material.amount".
            field: String,
            /// Written as the widget has it.
            keys: Vec<Key<FieldValue>> = Vec::new(),
        },
        /// A value.
        Value {
            /// Whose, for an instance value.
            on: String = String::new(),
            /// Which value.
            value: ValueId,
            /// Its numbers.
            keys: Vec<Key<f64>> = Vec::new(),
        },
        /// The centre of the view. The camera follows nothing else meanwhile.
        Camera {
            /// In the world.
            keys: Vec<Key<Vec2>> = Vec::new(),
        },
        /// The camera's zoom.
        Zoom {
            /// Above 1 is closer.
            keys: Vec<Key<f32>> = Vec::new(),
        },
        /// A colour over the whole picture.
        Fade {
            /// Alpha is the strength.
            keys: Vec<Key<Color>> = Vec::new(),
        },
        /// Flipbook clips on an entity's sprite, in step with the timeline.
        Clip {
            /// Whose.
            on: String = String::new(),
            /// Each starts at its key. `None` hands back to the `Animator`.
            keys: Vec<Key<Option<ClipId>>> = Vec::new(),
        },
        /// Clips of an entity's skeleton, in step with the timeline.
        Animate {
            /// Whose.
            on: String = String::new(),
            /// On which of the rig's layers. With none, the base.
            layer: Option<RigLayerId> = None,
            /// The cross-fade into each.
            fade: f32 = super::USUAL_FADE => SECONDS,
            /// Each starts at its key. `None` hands back to the `Skeleton`.
            keys: Vec<Key<Option<RigClipId>>> = Vec::new(),
        },
        /// Sound effects.
        Sound {
            /// At whom.
            on: String = String::new(),
            /// 1 is as they were recorded.
            volume: f32 = 1.0 => GAIN,
            /// Each plays at its key.
            keys: Vec<Key<SoundId>> = Vec::new(),
        },
        /// Bursts of particles.
        Burst {
            /// At whom.
            on: String = String::new(),
            /// From that entity, turning with it.
            offset: Vec2 = Vec2::ZERO => POSITION,
            /// Each goes off at its key.
            keys: Vec<Key<EffectId>> = Vec::new(),
        },
        /// Signals.
        Signal {
            /// To whom. With no entity, to the scene and every entity.
            on: String = String::new(),
            /// Each is sent at its key.
            keys: Vec<Key<SignalId>> = Vec::new(),
        },
        /// Anything that a rule can do.
        Do {
            /// The actions' `Me`.
            on: String = String::new(),
            /// Each is done at its key.
            keys: Vec<Key<Action>> = Vec::new(),
        },
    }
}

impl Track {
    /// The path of its entity, if it is of a kind that has one.
    pub fn entity(&self) -> Option<&str> {
        match self {
            Self::Widget { .. } | Self::Camera { .. } | Self::Zoom { .. } | Self::Fade { .. } => None,
            Self::Position { on, .. }
            | Self::Rotation { on, .. }
            | Self::Scale { on, .. }
            | Self::Field { on, .. }
            | Self::Value { on, .. }
            | Self::Clip { on, .. }
            | Self::Animate { on, .. }
            | Self::Sound { on, .. }
            | Self::Burst { on, .. }
            | Self::Signal { on, .. }
            | Self::Do { on, .. } => Some(on),
        }
    }

    pub fn is_in_order(&self) -> bool {
        let misplaced = match self {
            Self::Position { keys, .. } | Self::Scale { keys, .. } | Self::Camera { keys } => {
                first_out_of_order(keys)
            }
            Self::Rotation { keys, .. } | Self::Zoom { keys } => first_out_of_order(keys),
            Self::Field { keys, .. } | Self::Widget { keys, .. } => first_out_of_order(keys),
            Self::Value { keys, .. } => first_out_of_order(keys),
            Self::Fade { keys } => first_out_of_order(keys),
            Self::Clip { keys, .. } => first_out_of_order(keys),
            Self::Animate { keys, .. } => first_out_of_order(keys),
            Self::Sound { keys, .. } => first_out_of_order(keys),
            Self::Burst { keys, .. } => first_out_of_order(keys),
            Self::Signal { keys, .. } => first_out_of_order(keys),
            Self::Do { keys, .. } => first_out_of_order(keys),
        };
        misplaced.is_none()
    }
}

impl Timeline {
    /// Those of its `Do` tracks.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        let keys = self.tracks.iter().flat_map(|track| match track {
            Track::Do { keys, .. } => &keys[..],
            _ => &[],
        });
        keys.map(|key| &key.value)
    }
}

/// The names in a track's `on`, from the outermost.
pub fn path_names(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    path.split('/').filter(|name| !name.is_empty())
}

/// One of [`KEYED_WIDGET_FIELDS`].
pub fn widget_field(name: &str) -> Option<&'static FieldInfo> {
    static FIELDS: LazyLock<FieldCatalog> = LazyLock::new(|| {
        let record = &Widget::RECORD;
        let widget = ComponentType { record, own: record, is_plugin: true, lower: |_, _| Err(String::new()) };
        FieldCatalog::new(&[widget])
    });
    KEYED_WIDGET_FIELDS.contains(&name).then(|| FIELDS.get(&format!("Widget.{name}"))).flatten()
}
