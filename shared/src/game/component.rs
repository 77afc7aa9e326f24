//! The list of components, and what a plugin says about its own.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::*;
use crate::ids::RefKind;
use crate::schema::{Described, DescribedRecord, Quantity, Record, Resolve, Value, Visit};
use crate::word::Word;

/// Calls `$then!` with every built-in component, as `field: Type,`.
#[doc(hidden)]
#[macro_export]
macro_rules! for_each_component {
    ($then:ident) => {
        $then! {
            sprite: Sprite,
            nine_slice: NineSlice,
            animator: Animator,
            emitter: Emitter,
            chain: Chain,
            top_down: TopDown,
            drag_move: DragMove,
            platformer: Platformer,
            projectile: Projectile,
            body: Body,
            path: Path,
            sine: Sine,
            orbit: Orbit,
            patrol: Patrol,
            magnet: Magnet,
            chase: Chase,
            collider: Collider,
            solid: Solid,
            health: Health,
            damage: Damage,
            stats: Stats,
            lifetime: Lifetime,
            off_screen: OffScreen,
            spawner: Spawner,
            pickup: Pickup,
            inventory: Inventory,
            variables: Variables,
            script: Script,
            draggable: Draggable,
            pan_zoom: PanZoom,
            label: Label,
            bar: Bar,
            rigid_body: RigidBody,
            hinge_joint: HingeJoint,
            slider_joint: SliderJoint,
            distance_joint: DistanceJoint,
            spring_joint: SpringJoint,
            weld_joint: WeldJoint,
            wheel_joint: WheelJoint,
            drag_joint: DragJoint,
            material: Material,
            mask: Mask,
            light: Light,
            shadow_caster: ShadowCaster,
            line: Line,
            trail: Trail,
            beam: Beam,
            polygon: Polygon,
            circle: Circle,
            rectangle: Rectangle,
            tiled_sprite: TiledSprite,
            full_screen: FullScreen,
            skeleton: Skeleton,
            on_bone: OnBone,
            animation_graph: AnimationGraph,
        }
    };
}

macro_rules! declare {
    ($($field:ident: $ty:ident,)*) => {
        /// One baked component.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Component {
            Plugin(PluginComponent),
            /// What a `Script`'s settings are given: words of its memory, and how they start.
            ScriptSettings(Vec<(u16, Word)>),
            $($ty($ty),)*
        }

        impl Component {
            pub const BUILT_IN: &[ComponentType] = &[$(ComponentType {
                // Beside a script's name stand its settings, so its `enabled` is read as one of those.
                record: if is_script::<$ty>() { &<$ty>::RECORD } else { &<$ty>::COMPONENT },
                own: &<$ty>::RECORD,
                is_plugin: false,
                lower: |value, names| <$ty>::lower(value, names).map(Self::$ty),
            },)*];

            pub fn name(&self) -> &str {
                match self {
                    Self::Plugin(component) => &component.name,
                    Self::ScriptSettings(_) => "a script's settings",
                    $(Self::$ty(_) => stringify!($ty),)*
                }
            }

            pub fn visit(&self, visitor: &mut dyn Visit) {
                match self {
                    Self::Plugin(component) => component.visit(visitor),
                    Self::ScriptSettings(_) => {}
                    $(Self::$ty(component) => component.visit("", &Quantity::ANY, visitor),)*
                }
            }
        }

        $(impl From<$ty> for Component {
            fn from(component: $ty) -> Self {
                Self::$ty(component)
            }
        })*
    };
}

for_each_component!(declare);

const fn is_script<T: DescribedRecord>() -> bool {
    T::RECORD.name.as_bytes().eq_ignore_ascii_case(Script::RECORD.name.as_bytes())
}

/// A component that does nothing without another, and that other.
pub const COMPONENT_NEEDS: &[(&str, &str)] = &[
    ("NineSlice", "Sprite"),
    ("FullScreen", "Material"),
    ("Animator", "Sprite"),
    ("Platformer", "Collider"),
    ("Solid", "Collider"),
    ("ShadowCaster", "Collider"),
    ("Damage", "Collider"),
    ("Pickup", "Collider"),
    ("Draggable", "Collider"),
    ("RigidBody", "Collider"),
];

/// Components that each set an entity's whole velocity, so that an entity has at most one of them.
pub const RIVAL_COMPONENTS: &[&str] =
    &["TopDown", "Platformer", "Projectile", "Path", "Orbit", "Patrol", "Chase"];

/// What the editor needs to know of a component: its fields, and how to bake it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ComponentType {
    /// With `enabled`.
    #[doc(hidden)]
    pub record: &'static Record,
    /// As it was declared.
    #[doc(hidden)]
    pub own: &'static Record,
    #[doc(hidden)]
    pub is_plugin: bool,
    /// Takes a [`Value::Record`] or a [`Value::Variant`].
    #[doc(hidden)]
    pub lower: fn(&Value, &mut dyn Resolve) -> Result<Component, String>,
}

impl ComponentType {
    /// The type of a plugin's component.
    pub const fn plugin<T: DescribedRecord + Serialize>() -> Self {
        Self {
            record: &T::COMPONENT,
            own: &T::RECORD,
            is_plugin: true,
            lower: |value, names| Ok(PluginComponent::new(&T::lower(value, names)?).into()),
        }
    }
}

/// A plugin's component, in a form that a pack can carry without knowing its type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PluginComponent {
    pub name: String,
    bytes: Vec<u8>,
    /// Its fields as scripts and rules read them.
    pub words: Vec<Word>,
    /// What it refers to, as a place in [`RefKind::ALL`] and an index.
    references: Vec<(u8, u16)>,
}

impl PluginComponent {
    pub fn new<T: DescribedRecord + Serialize>(component: &T) -> Self {
        struct Collect(Vec<(u8, u16)>);
        impl Visit for Collect {
            fn reference(&mut self, _: &'static str, kind: RefKind, index: u16) {
                self.0.push((kind as u8, index));
            }
        }
        let mut references = Collect(Vec::new());
        component.visit("", &Quantity::ANY, &mut references);
        let bytes = postcard::to_allocvec(component).expect("described types always serialise");
        let words = (0..T::WORDS).map(|place| component.word(place)).collect();
        Self { name: T::RECORD.name.to_owned(), bytes, words, references: references.0 }
    }

    /// `None` when the pack was baked with other fields than `T` has now.
    pub fn decode<T: DeserializeOwned>(&self) -> Option<T> {
        postcard::take_from_bytes(&self.bytes).ok().and_then(|(value, rest)| rest.is_empty().then_some(value))
    }

    fn visit(&self, visitor: &mut dyn Visit) {
        for &(kind, index) in &self.references {
            if let Some(&kind) = RefKind::ALL.get(usize::from(kind)) {
                visitor.reference("plugin field", kind, index);
            }
        }
    }
}

impl From<PluginComponent> for Component {
    fn from(component: PluginComponent) -> Self {
        Self::Plugin(component)
    }
}
