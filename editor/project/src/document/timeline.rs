//! A timeline, and its tracks as tools read and change them.

use tickloft_shared::choice;
use tickloft_shared::game::{self, Curve, FieldCatalog, Key, WIDGET_PARAMETER, path_names};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Described, DescribedRecord, Fields, Quantity, Record, Type, Value};

use super::{PrefabName, SceneName, ScreenName};
use crate::values;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub made_for: Option<MadeFor>,
    /// Fields of [`Timeline`](game::Timeline).
    pub fields: Fields,
}

choice! {
    /// What the editor shows a timeline on, and where its names are checked.
    pub enum MadeFor {
        /// A scene, which is its owner whoever plays it.
        Scene {
            /// Which.
            name: SceneName,
        },
        /// A prefab. Any entity can play it.
        Prefab {
            /// Which.
            name: PrefabName,
        },
        /// A screen. The scene is its owner whoever plays it.
        Screen {
            /// Which.
            name: ScreenName,
        },
    }
}

impl MadeFor {
    pub fn target(&self) -> (RefKind, &str) {
        match self {
            Self::Scene { name } => (RefKind::Scene, &name.0),
            Self::Prefab { name } => (RefKind::Prefab, &name.0),
            Self::Screen { name } => (RefKind::Screen, &name.0),
        }
    }
}

/// One [`Track`](game::Track), with its keys apart from its other fields.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// The name of its variant.
    pub kind: String,
    pub fields: Fields,
    pub keys: Vec<Key<Value>>,
}

impl Track {
    pub fn new(kind: &str) -> Self {
        Self { kind: kind.to_owned(), fields: Fields::default(), keys: Vec::new() }
    }

    /// An empty text is left out.
    pub fn with(mut self, field: &str, text: &str) -> Self {
        if !text.is_empty() {
            self.fields.set(field, Value::Text(text.to_owned()));
        }
        self
    }

    /// What cannot be read as a track has no kind, and such a key is at 0.
    pub fn read(value: &Value) -> Self {
        let Value::Variant(kind, fields) = value else { return Self::new("") };
        let mut fields = fields.clone();
        let keys = fields.remove("keys");
        let key = |key: &Value| {
            let field = |name| key.as_fields().and_then(|fields| fields.get(name));
            Key {
                at: field("at").and_then(Value::as_number).unwrap_or(0.0) as f32,
                value: field("value").cloned().unwrap_or(Value::None),
                curve: field("curve").and_then(values::unresolved).unwrap_or(Curve::Linear),
            }
        };
        let keys = keys.iter().filter_map(Value::as_list).flatten().map(key).collect();
        Self { kind: kind.clone(), fields, keys }
    }

    pub fn to_value(&self) -> Value {
        let key = |key: &Key<Value>| {
            let mut fields =
                Fields(vec![("at".into(), key.at.to_value()), ("value".into(), key.value.clone())]);
            if key.curve != Curve::Linear {
                fields.set("curve", key.curve.to_value());
            }
            Value::Record(fields)
        };
        let mut fields = self.fields.clone();
        fields.set("keys", Value::List(self.keys.iter().map(key).collect()));
        Value::Variant(self.kind.clone(), fields)
    }

    /// One of its fields that is a name or a text. Empty if it is not given.
    pub fn text(&self, field: &str) -> &str {
        self.fields.get(field).and_then(Value::as_text).unwrap_or_default()
    }

    pub fn is_relative(&self) -> bool {
        self.fields.get("relative") == Some(&Value::Bool(true))
    }

    pub fn record(&self) -> Option<&'static Record> {
        let Type::Choice(choice) = game::Track::TYPE else { return None };
        choice.variant(&self.kind)
    }

    /// The path of its entity, if it is of a kind that has one.
    pub fn entity(&self) -> Option<&str> {
        self.record()?.field("on").filter(|_| self.kind != "Widget").map(|_| self.text("on"))
    }

    /// The type of its keys' values. `None` for a parameter of a widget's material, and for a field that there is not.
    pub fn key_type(&self, catalog: &FieldCatalog) -> Option<(Type, Quantity)> {
        let Type::List(Type::Record(key)) = self.record()?.field("keys")?.ty else { return None };
        match key.field("value")?.ty {
            Type::OfField => catalog.described(self.fields.named_field()),
            ty => Some((ty, Quantity::ANY)),
        }
    }

    /// The type of its keys' values, if that is its field's, as far as is needed to find the names in them.
    pub fn type_of_field(&self, catalog: &FieldCatalog) -> Option<Type> {
        match self.fields.named_field()? {
            // Of a material's parameters, only a texture is given as a text.
            field if field.starts_with(WIDGET_PARAMETER) => Some(Type::Ref(RefKind::Frame)),
            field => catalog.described(Some(field)).map(|(ty, _)| ty),
        }
    }
}

impl Timeline {
    pub fn seconds(&self) -> f32 {
        let given = self.fields.get("seconds").and_then(Value::as_number);
        given.map_or_else(|| game::Timeline::default().seconds, |seconds| seconds as f32)
    }

    pub fn tracks(&self) -> Vec<Track> {
        self.fields
            .get("tracks")
            .and_then(Value::as_list)
            .unwrap_or_default()
            .iter()
            .map(Track::read)
            .collect()
    }

    /// It changes nothing if they are the tracks that it has.
    pub fn set_tracks(&mut self, tracks: &[Track]) {
        if self.tracks() != tracks {
            self.fields.set("tracks", Value::List(tracks.iter().map(Track::to_value).collect()));
        }
    }

    pub fn is_made_for(&self, kind: RefKind, name: &str) -> bool {
        self.made_for.as_ref().is_some_and(|made_for| made_for.target() == (kind, name))
    }

    /// The names that its tracks find entities by.
    pub fn entity_names(&self) -> Vec<String> {
        let tracks = self.tracks();
        tracks.iter().filter_map(Track::entity).flat_map(path_names).map(str::to_owned).collect()
    }

    /// All that playing it needs.
    pub fn references(&self, catalog: &FieldCatalog, found: &mut impl FnMut(RefKind, &str)) {
        values::field_references(&self.fields, &game::Timeline::RECORD, &mut |kind, name| found(kind, name));
        for track in self.tracks() {
            let Some(ty) = track.type_of_field(catalog) else { continue };
            for key in &track.keys {
                values::references(&key.value, &ty, &mut |kind, name| found(kind, name));
            }
        }
    }
}
