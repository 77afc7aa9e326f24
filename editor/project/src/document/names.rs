//! References as the document holds them, described so that they are checked and get pickers.

use serde::{Deserialize, Serialize};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Described, Fields, Quantity, Resolve, Type, Value, Visit};

macro_rules! names {
    ($($name:ident $kind:ident;)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub struct $name(pub String);

        impl From<&str> for $name {
            fn from(name: &str) -> Self {
                Self(name.to_owned())
            }
        }

        impl Described for $name {
            const TYPE: Type = Type::Ref(RefKind::$kind);

            fn blank() -> Self {
                Self::default()
            }

            fn to_value(&self) -> Value {
                self.0.to_value()
            }

            fn lower(value: &Value, names: &mut dyn Resolve) -> Result<Self, String> {
                String::lower(value, names).map(Self)
            }

            fn visit(&self, _: &'static str, _: &Quantity, _: &mut dyn Visit) {}
        }
    )*};
}

names! {
    FrameName Frame;
    ClipName Clip;
    SceneName Scene;
    PrefabName Prefab;
    ScreenName Screen;
    SignalName Signal;
    LayerName Layer;
    TileSetName TileSet;
    RigName Rig;
    CollisionLayerName CollisionLayer;
}

/// A use of a material, with only the fields and the parameters that were given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MaterialUse(pub Fields);

impl Described for MaterialUse {
    const TYPE: Type = tickloft_shared::game::Material::TYPE;

    fn blank() -> Self {
        Self::default()
    }

    fn to_value(&self) -> Value {
        Value::Record(self.0.clone())
    }

    fn lower(value: &Value, _: &mut dyn Resolve) -> Result<Self, String> {
        value.as_fields().cloned().map(Self).ok_or_else(|| "expected a material".into())
    }

    fn visit(&self, _: &'static str, _: &Quantity, _: &mut dyn Visit) {}
}

/// Turns a value back into a type of the document, such as an [`Atlas`](super::Atlas) that was edited
/// through its description.
pub fn from_value<T: Described>(value: &Value) -> Result<T, String> {
    struct NoPack;
    impl Resolve for NoPack {
        fn resolve(&mut self, kind: RefKind, _: &str) -> Result<u16, String> {
            Err(format!("a {} has no index outside a pack", kind.noun()))
        }
    }
    T::lower(value, &mut NoPack)
}
