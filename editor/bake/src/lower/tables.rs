//! Decides what goes into the pack, and gives each name its index.
//!
//! What a scene reaches always comes first, in the order of its names. So the editor's pack, which keeps
//! everything, and the exported one agree on every index that a game can meet.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use tickloft_project::document::{DECLARED, Document};
use tickloft_project::{Project, values};
use tickloft_shared::bytecode::{Native, Word};
use tickloft_shared::game::{Effect, FieldInfo, WIDGET_PARAMETER, widget_field};
use tickloft_shared::ids::{MaterialId, RefKind, SoundId, Tags};
use tickloft_shared::pack::{RIG_PARTS, builtin};
use tickloft_shared::schema::{DescribedRecord, Fields, Resolve, Type};

use super::{Keep, held_frames, language_pictures, reached};
use crate::art::{BUILTIN_NAMES, Library};
use crate::check::Checked;
use crate::plan::{Plan, References, ScenePlan, style_references};

pub struct Tables {
    /// The names of each kind, in the order of their indices. The built-in frames are not listed.
    lists: BTreeMap<RefKind, Vec<String>>,
    indices: BTreeMap<RefKind, HashMap<String, u16>>,
    /// The plan's kinds that are kept, in the pack's order, and the index of each.
    pub kinds: Vec<usize>,
    pub kind_indices: HashMap<usize, u16>,
    /// For each scene, the frames that it can draw.
    pub scene_frames: Vec<BTreeSet<String>>,
    /// By the name of a scene, the materials that it reaches.
    pub scene_materials: BTreeMap<String, Vec<MaterialId>>,
    /// All that some scene reaches.
    pub reached: References,
    /// The names by which the timelines among that find entities.
    pub entity_names: BTreeSet<String>,
    /// The project's settings, with the values that its scripts declare.
    pub settings: Fields,
    /// In the order of their indices.
    pub fields: Vec<FieldInfo>,
    /// By their keys: the sets that have been resolved so far, and that a word cannot hold.
    wide_sets: RefCell<BTreeMap<u64, Tags>>,
}

impl Tables {
    pub fn new(project: &Project, checked: &Checked, plan: &Plan, keep: Keep) -> Self {
        let (doc, library) = (&project.doc, &checked.library);
        // A script can place any tile of a map's set.
        let sets_tiles = |scene: &ScenePlan| {
            let mut scripts = scene.references.iter().filter(|(kind, _)| *kind == RefKind::Script);
            scripts.any(|(_, script)| {
                Native::TILE_EDITS.iter().any(|&native| plan.scripts.calls(script, native))
            })
        };
        let mut reached: Vec<_> =
            plan.scenes.iter().map(|scene| art_of(scene, doc, library, sets_tiles(scene))).collect();
        let starting_frames = held_frames::follow(checked, plan, &mut reached);
        let pooled: BTreeSet<_> =
            plan.scenes.iter().flat_map(|scene| &scene.pools).map(|pool| pool.kind).collect();
        let unpooled =
            (0..plan.kinds.len()).filter(|kind| keep == Keep::Everything && !pooled.contains(kind));
        let kinds: Vec<_> = pooled.iter().copied().chain(unpooled).collect();

        let mut lists: BTreeMap<_, _> =
            DECLARED.iter().map(|&(kind, setting)| (kind, doc.project.declared(setting))).collect();
        lists.entry(RefKind::Value).or_default().extend(checked.scripts.values().map(str::to_owned));
        lists.insert(RefKind::Scene, doc.scenes.keys().cloned().collect());
        lists.insert(RefKind::Tag, checked.tags.clone());
        lists.insert(RefKind::Signal, checked.signals.clone());
        let mut anywhere: References =
            reached.iter().flatten().cloned().chain(style_references(doc)).chain(starting_frames).collect();
        let tags = pooled.iter().flat_map(|&kind| &plan.kinds[kind].tags);
        anywhere.extend(tags.map(|&tag| (RefKind::Tag, tag.to_owned())));
        let settings = reached::follow_values(project, checked, &mut anywhere);
        let settings = if keep == Keep::Everything { checked.settings.clone() } else { settings };
        // A variant's field is reached through its choice.
        let (fields, mut named_fields) = (&plan.fields, checked.fields.clone());
        for field in fields.all().iter().rev() {
            if let Some((choice, _)) = field.within.as_ref().filter(|_| named_fields.contains(&field.name)) {
                named_fields.insert(choice.clone());
                if anywhere.contains(&(RefKind::Field, field.name.clone())) {
                    anywhere.insert((RefKind::Field, choice.clone()));
                }
            }
        }
        // Frames that only languages name come last, so that the numbers in the state do not depend on them.
        let translated = language_pictures::unreached(doc, &anywhere);
        let mut frames = Vec::from_iter(library.frames.keys().map(String::as_str));
        frames.sort_by_cached_key(|&name| {
            !translated.is_empty() && translated.contains(&(RefKind::Frame, name.to_owned()))
        });
        anywhere.extend(translated);
        // Ready materials are packed only when something names them.
        let of_kinds = kinds.iter().flat_map(|&kind| &plan.kinds[kind].references).chain(&anywhere);
        let materials = of_kinds.filter(|(kind, _)| *kind == RefKind::Material).map(|(_, name)| name);
        let materials: BTreeSet<_> = materials.chain(&checked.materials).map(String::as_str).collect();
        let mut list = |kind, all: Vec<&str>| {
            let (first, rest): (Vec<_>, Vec<_>) = all
                .into_iter()
                .map(|name| (kind, name.to_owned()))
                .partition(|named| anywhere.contains(named));
            let kept = first.into_iter().chain(rest.into_iter().filter(|_| keep == Keep::Everything));
            lists.insert(kind, kept.map(|(_, name)| name).collect());
        };
        list(RefKind::Frame, frames);
        let mut texts = Vec::from_iter(&checked.words.texts);
        texts.sort_by_key(|text| text.only_floats);
        list(RefKind::Text, texts.into_iter().map(|text| text.name.as_str()).collect());
        list(RefKind::Sound, checked.sounds.keys().map(String::as_str).collect());
        list(RefKind::Clip, library.clips.keys().map(String::as_str).collect());
        list(RefKind::Screen, doc.screens.keys().map(String::as_str).collect());
        list(RefKind::Script, doc.scripts.keys().map(String::as_str).collect());
        list(RefKind::Material, materials.into_iter().collect());
        list(RefKind::Effect, doc.effects.keys().map(String::as_str).collect());
        list(RefKind::Timeline, doc.timelines.keys().map(String::as_str).collect());
        list(RefKind::TileSet, doc.tile_sets.keys().map(String::as_str).collect());
        list(RefKind::Graph, doc.graphs.keys().map(String::as_str).collect());
        list(RefKind::Rig, doc.rigs.keys().map(String::as_str).collect());
        RIG_PARTS.into_iter().for_each(|kind| list(kind, doc.rig_parts(kind).into_iter().collect()));
        list(
            RefKind::Field,
            fields
                .all()
                .iter()
                .filter(|it| named_fields.contains(&it.name))
                .map(|it| it.name.as_str())
                .collect(),
        );
        lists.insert(RefKind::Terrain, doc.terrains().into_iter().collect());
        let fields = lists[&RefKind::Field].iter().filter_map(|name| fields.get(name)).cloned().collect();

        let mut indices: BTreeMap<_, HashMap<_, _>> = BTreeMap::new();
        for (&kind, names) in &lists {
            let first = if kind == RefKind::Frame { builtin::COUNT } else { 0 };
            indices.insert(kind, names.iter().cloned().zip((first..).map(|index| index as u16)).collect());
        }
        indices
            .entry(RefKind::Frame)
            .or_default()
            .extend(BUILTIN_NAMES.map(|(name, id)| (name.to_owned(), id.0)));
        let kind_indices: HashMap<_, _> = kinds.iter().copied().zip(0..=u16::MAX).collect();
        let named = kind_indices.iter().filter(|(kind, _)| plan.kinds[**kind].derived_from.is_none());
        indices.insert(
            RefKind::Prefab,
            named.map(|(&kind, &index)| (plan.kinds[kind].name.clone(), index)).collect(),
        );

        // The editor paints any tile of a set into a scene that is already loaded.
        for (scene, reached) in plan.scenes.iter().zip(&mut reached).filter(|_| keep == Keep::Everything) {
            reached.extend(art_of(scene, doc, library, true));
        }
        reached.iter_mut().for_each(|reached| language_pictures::follow(doc, reached));
        let materials_of = |(scene, reached): (&ScenePlan, &References)| {
            let names = reached.iter().filter(|(kind, _)| *kind == RefKind::Material);
            let ids = names.filter_map(|(kind, name)| indices[kind].get(name).copied().map(MaterialId));
            (scene.name.to_owned(), ids.collect())
        };
        let scene_materials = plan.scenes.iter().zip(&reached).map(materials_of).collect();
        let frames = |all: References| {
            all.into_iter().filter(|(kind, _)| *kind == RefKind::Frame).map(|(_, name)| name).collect()
        };
        let scene_frames = reached.into_iter().map(frames).collect();
        let timelines = plan.scenes.iter().flat_map(|scene| plan.timelines_of(scene));
        Self {
            entity_names: timelines.flat_map(|timeline| timeline.entity_names()).collect(),
            lists,
            indices,
            kinds,
            kind_indices,
            scene_frames,
            scene_materials,
            reached: anywhere,
            settings,
            fields,
            wide_sets: RefCell::default(),
        }
    }

    /// For the pack's header, once all else has been lowered.
    pub fn wide_tag_sets(&self) -> Vec<Tags> {
        self.wide_sets.borrow().values().copied().collect()
    }

    pub fn sounds_of(&self, scene: &ScenePlan) -> Vec<SoundId> {
        let names = scene.references.iter().filter(|(kind, _)| *kind == RefKind::Sound);
        names.filter_map(|(kind, name)| self.index(*kind, name).map(SoundId)).collect()
    }

    pub fn list(&self, kind: RefKind) -> &[String] {
        self.lists.get(&kind).map_or(&[], Vec::as_slice)
    }

    pub fn index(&self, kind: RefKind, name: &str) -> Option<u16> {
        self.indices.get(&kind)?.get(name).copied()
    }
}

impl Resolve for &Tables {
    fn resolve(&mut self, kind: RefKind, name: &str) -> Result<u16, String> {
        self.index(kind, name).ok_or_else(|| format!("there is no {} `{name}`", kind.noun()))
    }

    fn note_set(&mut self, bits: u128) {
        let word = Word::set(bits);
        if word.as_number() < 0.0 {
            self.wide_sets.borrow_mut().insert(word.0, Tags(bits));
        }
    }

    fn type_of_field(&self, name: &str) -> Option<Type> {
        match self.index(RefKind::Field, name) {
            Some(index) => Some(self.fields[usize::from(index)].described),
            // Of a material's parameters, only a texture is given as a text.
            None if name.starts_with(WIDGET_PARAMETER) => Some(Type::Ref(RefKind::Frame)),
            None => widget_field(name).map(|field| field.described),
        }
    }
}

/// What a scene names, followed through its tiles, effects, materials and clips down to frames.
fn art_of(scene: &ScenePlan, doc: &Document, library: &Library, every_tile: bool) -> References {
    let mut all = scene.references.clone();
    for map in &scene.scene.tile_maps {
        let name = &map.settings.tile_set.0;
        let frames = &library.tiles[name.as_str()];
        let mut used = vec![every_tile; frames.len()];
        if !every_tile {
            map.grid.numbers().for_each(|tile| used[tile] = true);
            if let Some(tiler) = doc.tiler(map, &scene.scene.tile_maps) {
                tiler
                    .rules()
                    .iter()
                    .flat_map(|rule| rule.numbers())
                    .for_each(|tile| used[tile as usize] = true);
            }
        }
        all.insert((RefKind::TileSet, name.clone()));
        all.extend(
            frames
                .iter()
                .zip(&used)
                .filter(|(_, used)| **used)
                .map(|(frame, _)| (RefKind::Frame, frame.clone())),
        );
        let tiles = doc.tile_sets[name].tiles.iter().filter(|tile| used[tile.tile as usize]);
        all.extend(tiles.filter_map(|tile| Some((RefKind::Clip, tile.clip.clone()?.0))));
    }
    let mut unvisited: Vec<_> = all.iter().cloned().collect();
    while let Some((kind, name)) = unvisited.pop() {
        let mut add = |kind, name: &str| {
            if all.insert((kind, name.to_owned())) {
                unvisited.push((kind, name.to_owned()));
            }
        };
        match kind {
            RefKind::Effect => {
                values::field_references(&doc.effects[&name].fields, &Effect::RECORD, &mut add)
            }
            RefKind::Material => {
                for parameter in doc.material(&name).iter().flat_map(|it| &it.parameters) {
                    values::references(&parameter.default, &parameter.spec.kind.ty(), &mut add);
                }
            }
            RefKind::Rig => doc.rigs[&name].references(&mut add),
            RefKind::Clip => {
                library.clips[name.as_str()].1.frames.iter().for_each(|frame| add(RefKind::Frame, &frame.0))
            }
            _ => {}
        }
    }
    all
}
