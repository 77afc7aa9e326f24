//! Visits every name that a document refers to, by the descriptions of its types.

use std::collections::BTreeMap;
use std::sync::Arc;

use tickloft_script::Compiled;
use tickloft_shared::game::{self, FieldCatalog, Rule, SceneSettings, ScreenSettings, Settings};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Described, DescribedRecord, Fields, Record, Type, Value};

use crate::document::{
    Budgets, Component, Document, Entity, EntityId, File, Material, PartChange, ProjectFile,
    SCRIPT_COMPONENT, Timeline, Widget, from_value, script_of,
};
use crate::ron::Format;
use crate::{Project, values};

/// Where a reference stands.
#[derive(Default)]
pub struct Site {
    pub file: String,
    pub entity: Option<EntityId>,
    /// That entity's name as lists show it.
    pub owner: String,
    /// The component, rule or other record, and its field.
    pub field: (&'static str, &'static str),
}

/// Called with each name that is referred to. It returns a new name to replace it, or `None`.
pub type Visitor<'a> = &'a mut dyn FnMut(&Site, RefKind, &str) -> Option<String>;

struct Walk<'a> {
    /// The project as it was before the walk, for the descriptions of its components and scripts.
    project: &'a Project,
    scripts: Arc<Compiled>,
    catalog: FieldCatalog,
    visitor: Visitor<'a>,
    site: Site,
    changes: usize,
}

/// Returns the document with the names that the visitor changed. The scripts' own text is not visited.
pub fn walk(project: &Project, visitor: Visitor<'_>) -> Document {
    let mut doc = project.doc.clone();
    let mut walk = Walk {
        project,
        scripts: project.scripts(),
        catalog: project.fields(),
        visitor,
        site: Site::default(),
        changes: 0,
    };
    walk.file(ProjectFile::PATH.to_owned(), &mut doc.project, |walk, project| {
        walk.fields(&mut project.settings, &Settings::RECORD);
        walk.budgets(&mut project.budgets);
    });
    walk.folder(&mut doc.scenes, |walk, scene| {
        walk.fields(&mut scene.settings, &SceneSettings::RECORD);
        walk.budgets(&mut scene.budgets);
        scene.tile_maps.iter_mut().for_each(|map| walk.typed(&mut map.settings));
        for entity in scene.entities.iter_mut() {
            let (mut copy, before) = (Entity::clone(entity), walk.changes);
            walk.entity(&mut copy);
            if walk.changes != before {
                *entity = Arc::new(copy);
            }
        }
    });
    walk.folder(&mut doc.prefabs, |walk, prefab| {
        let base = prefab.base.as_deref().and_then(|name| project.doc.prefab(name)).unwrap_or_default();
        walk.site.field = ("Variant", "base");
        prefab.base.iter_mut().for_each(|name| walk.name(RefKind::Prefab, name));
        walk.parts(script_of(&base.components), &mut prefab.tags, &mut prefab.components, &mut prefab.rules);
        walk.part_changes(&mut prefab.parts, &base.children);
        prefab.children.iter_mut().for_each(|child| walk.entity(child));
    });
    walk.folder(&mut doc.atlases, Walk::typed);
    walk.folder(&mut doc.tile_sets, Walk::typed);
    walk.folder(&mut doc.graphs, |walk, graph| walk.fields(&mut graph.fields, &game::Graph::RECORD));
    walk.folder(&mut doc.rigs, Walk::typed);
    walk.folder(&mut doc.effects, |walk, effect| walk.fields(&mut effect.fields, &game::Effect::RECORD));
    walk.folder(&mut doc.timelines, Walk::timeline);
    walk.folder(&mut doc.screens, |walk, screen| {
        walk.fields(&mut screen.settings, &ScreenSettings::RECORD);
        walk.widgets(&mut screen.widgets);
    });
    for (name, file) in &mut doc.materials {
        walk.file(Material::path(name), file, Walk::material);
    }
    doc
}

impl Walk<'_> {
    fn folder<T: Format + Clone>(
        &mut self,
        files: &mut BTreeMap<String, File<T>>,
        visit: impl Fn(&mut Self, &mut T),
    ) {
        files.iter_mut().for_each(|(name, file)| self.file(T::path(name), file, &visit));
    }

    fn file<T: Clone>(&mut self, path: String, file: &mut File<T>, visit: impl Fn(&mut Self, &mut T)) {
        self.site = Site { file: path, ..Site::default() };
        let (mut copy, before) = (T::clone(file), self.changes);
        visit(self, &mut copy);
        if self.changes != before {
            *file.edit() = copy;
        }
    }

    fn name(&mut self, kind: RefKind, name: &mut String) {
        if let Some(new) = (self.visitor)(&self.site, kind, name) {
            *name = new;
            self.changes += 1;
        }
    }

    fn value(&mut self, value: &mut Value, ty: &Type) {
        match (values::record_of(value, ty), ty, value) {
            (_, Type::Optional(inner), value) => self.value(value, inner),
            (_, Type::Ref(kind), Value::Text(name)) => self.name(*kind, name),
            (_, Type::Set(kind), Value::List(names)) => {
                names.iter_mut().for_each(|name| self.value(name, &Type::Ref(*kind)));
            }
            (_, Type::List(inner), Value::List(items)) => {
                items.iter_mut().for_each(|item| self.value(item, inner));
            }
            (Some(record), _, Value::Record(fields) | Value::Variant(_, fields)) => {
                self.fields(fields, record);
            }
            _ => {}
        }
    }

    fn fields(&mut self, fields: &mut Fields, record: &Record) {
        let of_field = self.catalog.described(fields.named_field());
        for (name, value) in &mut fields.0 {
            if let Some(field) = record.field(name) {
                self.site.field = (record.name, field.name);
                let of_field = of_field.filter(|_| matches!(field.ty, Type::OfField));
                self.value(value, &of_field.map_or(field.ty, |(ty, _)| ty));
            } else if record.has_parameters() {
                self.site.field = (record.name, "parameter");
                self.value(value, &Type::Ref(RefKind::Frame));
            }
        }
    }

    fn typed<T: Described>(&mut self, subject: &mut T) {
        let (mut value, before) = (subject.to_value(), self.changes);
        self.value(&mut value, &T::TYPE);
        if self.changes != before
            && let Ok(edited) = from_value(&value)
        {
            *subject = edited;
        }
    }

    /// The frames that its textures have by default.
    fn material(&mut self, material: &mut Material) {
        self.site.field = ("Texture", "frame");
        let mut text = material.text().to_owned();
        for span in material.declarations().parameters.iter().rev().filter_map(|it| it.frame_span.clone()) {
            let mut frame = text[span.clone()].to_owned();
            self.name(RefKind::Frame, &mut frame);
            text.replace_range(span, &frame);
        }
        *material = Material::new(text);
    }

    fn timeline(&mut self, timeline: &mut Timeline) {
        self.typed(&mut timeline.made_for);
        self.fields(&mut timeline.fields, &game::Timeline::RECORD);
        let mut tracks = timeline.tracks();
        self.site.field = ("Key", "value");
        for track in &mut tracks {
            let Some(ty) = track.type_of_field(&self.catalog) else { continue };
            track.keys.iter_mut().for_each(|key| self.value(&mut key.value, &ty));
        }
        timeline.set_tracks(&tracks);
    }

    fn budgets(&mut self, budgets: &mut Budgets) {
        self.site.field = ("Budgets", "prefabs");
        for (mut name, budget) in std::mem::take(&mut budgets.prefabs) {
            self.name(RefKind::Prefab, &mut name);
            budgets.prefabs.insert(name, budget);
        }
    }

    fn entity(&mut self, entity: &mut Entity) {
        self.site.entity = Some(entity.id);
        self.site.owner = entity.name.clone().or(entity.prefab.clone()).unwrap_or_else(|| "Entity".into());
        self.site.field = ("Entity", "prefab");
        let project = self.project;
        let prefab = entity.prefab.as_ref().and_then(|name| project.doc.prefab(name));
        let prefab = prefab.as_deref();
        let inherited = prefab.and_then(|prefab| script_of(&prefab.components));
        entity.prefab.iter_mut().for_each(|name| self.name(RefKind::Prefab, name));
        self.parts(inherited, &mut entity.tags, &mut entity.components, &mut entity.rules);
        self.part_changes(&mut entity.parts, prefab.map_or(&[], |prefab| &prefab.children));
        entity.children.iter_mut().for_each(|child| self.entity(child));
    }

    fn part_changes(&mut self, changes: &mut [PartChange], children: &[Entity]) {
        for change in changes {
            let base = Entity::among(children, change.part).map(|part| {
                let prefab = part.prefab.as_ref().and_then(|name| self.project.doc.prefab(name));
                part.as_base(prefab.as_deref())
            });
            let base = base.unwrap_or_default();
            self.parts(script_of(&base.components), &mut [], &mut change.components, &mut []);
            self.part_changes(&mut change.parts, &base.children);
        }
    }

    /// Visits an entity's tags, components and rules. `script` is the one that an instance has from its prefab.
    fn parts(
        &mut self,
        script: Option<&str>,
        tags: &mut [String],
        components: &mut [Component],
        rules: &mut [Value],
    ) {
        self.site.field = ("Entity", "tags");
        tags.iter_mut().for_each(|tag| self.name(RefKind::Tag, tag));
        for component in components {
            if component.name == SCRIPT_COMPONENT {
                let scripts = self.scripts.clone();
                for setting in scripts.settings(script_of([&*component]).or(script).unwrap_or_default()) {
                    self.site.field = (SCRIPT_COMPONENT, "setting");
                    component
                        .fields
                        .get_mut(&setting.name)
                        .into_iter()
                        .for_each(|it| self.value(it, &setting.ty));
                }
            }
            if let Some(known) = self.project.catalog().component(&component.name) {
                self.fields(&mut component.fields, known.record);
            }
        }
        rules.iter_mut().for_each(|rule| self.value(rule, &Rule::TYPE));
    }

    fn widgets(&mut self, widgets: &mut [Widget]) {
        for widget in widgets {
            self.fields(&mut widget.fields, &game::Widget::RECORD);
            widget.with.iter_mut().for_each(|change| self.fields(change, &game::Widget::RECORD));
            self.widgets(&mut widget.children);
        }
    }
}
