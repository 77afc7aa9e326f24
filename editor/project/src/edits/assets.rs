//! Making and naming a project's files.

use tickloft_shared::game::Settings;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{DescribedRecord, Type, Value};

use super::entities::sprite;
use super::selection::{Focus, GraphPart, Isolated, RigPart, Selection};
use crate::document::{DECLARED, Document, File, Material, Prefab, Script, Timeline};
use crate::{Asset, AssetKind, Project, StringTable};

/// What a new file starts as.
#[derive(Clone, Debug)]
pub enum NewFile {
    Scene,
    Effect,
    /// For what the viewport shows.
    Timeline,
    Prefab,
    PrefabOfFrame(String),
    /// The selected entities become one instance of it.
    PrefabOfSelection,
    /// A prefab with this base.
    Variant(String),
    /// The selected instance gives it its overrides, and becomes an instance of it.
    VariantOfSelection,
}

impl NewFile {
    pub fn kind(&self) -> AssetKind {
        AssetKind::Ref(match self {
            Self::Scene => RefKind::Scene,
            Self::Effect => RefKind::Effect,
            Self::Timeline => RefKind::Timeline,
            Self::Prefab | Self::PrefabOfFrame(_) | Self::PrefabOfSelection => RefKind::Prefab,
            Self::Variant(_) | Self::VariantOfSelection => RefKind::Prefab,
        })
    }

    pub fn noun(&self) -> &'static str {
        self.kind().noun()
    }
}

/// Adds a file, and turns the focus to it.
pub fn create(doc: &mut Document, focus: &mut Focus, what: &NewFile, name: String) {
    match what {
        NewFile::Scene => {
            focus.open_scene(&name);
            doc.scenes.insert(name, File::default());
        }
        NewFile::Effect => {
            doc.effects.insert(name.clone(), File::default());
            focus.open_isolated(Isolated::Effect(name));
        }
        NewFile::Timeline => {
            doc.timelines
                .insert(name, File::new(Timeline { made_for: focus.made_for(), ..Timeline::default() }));
        }
        NewFile::PrefabOfFrame(frame) => {
            let prefab = Prefab { components: vec![sprite(frame)], ..Prefab::default() };
            doc.prefabs.insert(name.clone(), File::new(prefab));
            focus.selection = Selection::Prefab(name);
        }
        NewFile::Variant(base) => {
            doc.prefabs
                .insert(name.clone(), File::new(Prefab { base: Some(base.clone()), ..Prefab::default() }));
            focus.open_isolated(Isolated::Prefab(name));
        }
        NewFile::Prefab | NewFile::PrefabOfSelection | NewFile::VariantOfSelection => {
            doc.prefabs.insert(name.clone(), File::default());
            focus.open_isolated(Isolated::Prefab(name));
        }
    }
}

/// Adds an empty file, or declares a name. A sound, a font or a recording needs its `bytes`.
pub fn add(project: &Project, doc: &mut Document, asset: &Asset, bytes: Option<Vec<u8>>) {
    let name = asset.name.clone();
    match asset.kind {
        AssetKind::Ref(RefKind::Screen) => drop(doc.screens.insert(name, File::default())),
        AssetKind::Ref(RefKind::Timeline) => drop(doc.timelines.insert(name, File::default())),
        AssetKind::Ref(RefKind::TileSet) => drop(doc.tile_sets.insert(name, File::default())),
        AssetKind::Ref(RefKind::Rig) => drop(doc.rigs.insert(name, File::new(super::rigs::first()))),
        AssetKind::Ref(RefKind::Graph) => drop(doc.graphs.insert(name, File::default())),
        AssetKind::Ref(RefKind::Script) => {
            drop(doc.scripts.insert(name, File::new(Script { text: FIRST_TEXT.into() })))
        }
        AssetKind::Ref(RefKind::Material) => {
            // One that takes the place of a ready material starts as a copy of it.
            let material = Material::ready(&name).cloned();
            doc.materials
                .insert(name, File::new(material.unwrap_or_else(|| Material::new(FIRST_MATERIAL.into()))));
        }
        AssetKind::Atlas => drop(doc.atlases.insert(name, File::default())),
        AssetKind::Ref(RefKind::Sound) | AssetKind::Font | AssetKind::StringTable | AssetKind::Recording => {
            let bytes = bytes.unwrap_or_else(|| StringTable::default().to_bytes());
            project.write_data(doc, &project.path_of(asset).unwrap_or_default(), Some(bytes.into()));
        }
        AssetKind::Ref(kind) => {
            let setting = DECLARED.iter().find(|(own, _)| *own == kind);
            let Some(field) = setting.and_then(|(_, name)| Settings::RECORD.field(name)) else { return };
            let (Some(Value::List(mut items)), Type::List(item)) =
                (doc.project.setting(field.name), field.ty)
            else {
                return;
            };
            items.push(match crate::values::blank(item, &field.quantity) {
                Value::Record(mut fields) => {
                    fields.set("name", Value::Text(name));
                    Value::Record(fields)
                }
                _ => Value::Text(name),
            });
            doc.project.edit().settings.set(field.name, Value::List(items));
        }
    }
}

/// What the inspector shows for an asset, if it has a form there.
pub fn selection(Asset { kind, name }: &Asset) -> Option<Selection> {
    let select: fn(String) -> Selection = match kind {
        AssetKind::Ref(RefKind::Prefab) => Selection::Prefab,
        AssetKind::Ref(RefKind::Effect) => Selection::Effect,
        AssetKind::Ref(RefKind::Timeline) => Selection::Timeline,
        AssetKind::Ref(RefKind::Screen) => Selection::Screen,
        AssetKind::Ref(RefKind::TileSet) => Selection::TileSet,
        AssetKind::Atlas => Selection::Atlas,
        AssetKind::Ref(RefKind::Rig) => |name| Selection::Rig(name, RigPart::Whole),
        AssetKind::Ref(RefKind::Graph) => |name| Selection::Graph(name, GraphPart::Whole),
        _ => return None,
    };
    Some(select(name.clone()))
}

/// Keeps the user on what they were working on.
pub fn follow_rename(focus: &mut Focus, old: &Asset, new: &Asset) {
    if old.kind == AssetKind::Ref(RefKind::Scene) && focus.scene == old.name {
        focus.scene.clone_from(&new.name);
    }
    match (&mut focus.isolated, old.kind) {
        (Some(Isolated::Prefab(name)), AssetKind::Ref(RefKind::Prefab))
        | (Some(Isolated::Effect(name)), AssetKind::Ref(RefKind::Effect))
        | (Some(Isolated::Screen(name)), AssetKind::Ref(RefKind::Screen))
            if *name == old.name =>
        {
            name.clone_from(&new.name);
        }
        _ => {}
    }
    if let (Selection::Widget(name, _), AssetKind::Ref(RefKind::Screen))
    | (Selection::Rig(name, _), AssetKind::Ref(RefKind::Rig))
    | (Selection::Graph(name, _), AssetKind::Ref(RefKind::Graph)) = (&mut focus.selection, old.kind)
        && *name == old.name
    {
        name.clone_from(&new.name);
    }
    if let Some(renamed) = selection(new).filter(|_| selection(old).as_ref() == Some(&focus.selection)) {
        focus.selection = renamed;
    }
}

/// The suggestion, or if it is taken, with the next number that is free: `level_2` after `level`, and `cave10` after
/// `cave9`.
pub fn free_name(project: &Project, kind: AssetKind, wanted: &str) -> Asset {
    let stem = wanted.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let width = wanted.len() - stem.len();
    let numbered = |step: u64| match wanted[stem.len()..].parse::<u32>() {
        _ if step == 0 => wanted.to_owned(),
        Ok(number) => format!("{stem}{:0width$}", u64::from(number) + step),
        Err(_) => format!("{wanted}_{}", step + 1),
    };
    let mut all = (0..100).map(|step| Asset { kind, name: numbered(step) });
    let free = all.find(|asset| project.refuses_name(asset, None).is_none());
    free.unwrap_or(Asset { kind, name: String::new() })
}

/// What a new script says.
const FIRST_TEXT: &str = "\
// Give this to a prefab with the component Script, or to a scene with its setting `script`.
// Ctrl+Space lists what can come next.

on tick {
}
";

/// What a new material says.
const FIRST_MATERIAL: &str = "\
// Makes a picture pulse. Give this to an entity with the component Material.

// The colour that it pulses to.
var<private> glow = Color(1, 1, 1, 1);
// Pulses a second. @range(0, 10)
var<private> speed = 1.0;

fn shade(pixel: Pixel) -> Color {
    let pulse = 0.5 - 0.5 * cos(pixel.time * speed * TAU);
    return Color(mix(pixel.color.rgb, glow.rgb, pulse * glow.a), pixel.color.a);
}
";
