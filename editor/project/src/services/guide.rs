//! A RON file, broken or not, with the type that each of its parts should have.

use std::ops::Range;
use std::sync::Arc;

use tickloft_script::{Compiled, Setting};
use tickloft_shared::game::FieldCatalog;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{Record, Type};

use crate::Project;
use crate::document::{DeclaredParameter, SCRIPT_COMPONENT, script_of};
use crate::ron::watch::{Expected, Watch};
use crate::ron::{Item, Node, NodeKind, Reader, lenient};

pub struct Guide<'a> {
    pub project: &'a Project,
    pub text: &'a str,
    pub root: Node,
    watch: Watch,
    scripts: Arc<Compiled>,
    fields: FieldCatalog,
}

/// One item of a struct, a list or a map, with the way to it.
pub struct Spot<'a> {
    pub item: &'a Item,
    pub owner: &'a Node,
    /// The item whose value the owner is.
    pub up: Option<&'a Spot<'a>>,
    /// Of its value, less any `Option`.
    pub ty: Option<Type>,
    pub is_optional: bool,
}

impl Spot<'_> {
    /// The key so many levels up. It is empty for an item of a list.
    pub fn key_above(&self, levels: usize) -> Option<&str> {
        if levels == 0 { Some(&self.item.key) } else { self.up?.key_above(levels - 1) }
    }

    pub fn is_component(&self) -> bool {
        self.item.key.is_empty() && self.key_above(1) == Some("components")
    }
}

pub fn items(node: &Node) -> &[Item] {
    if let NodeKind::Group(group) = &node.kind { &group.items } else { &[] }
}

/// The word that a value starts with, such as a component's name, and its bytes.
pub fn word(node: &Node) -> Option<(&str, Range<usize>)> {
    let NodeKind::Group(group) = &node.kind else { return None };
    group.name.as_deref().map(|name| (name, node.span.start..node.span.start + name.len()))
}

pub fn text_of(node: &Node) -> Option<&str> {
    if let NodeKind::Text(text) = &node.kind { Some(text) } else { None }
}

/// A cursor is on what it touches at either end.
pub fn touches(span: &Range<usize>, offset: usize) -> bool {
    (span.start..=span.end).contains(&offset)
}

impl<'a> Guide<'a> {
    pub fn new(project: &'a Project, path: &str, text: &'a str) -> Self {
        let (root, _) = lenient::parse(text);
        let mut reader = Reader::new(path, text, project.catalog());
        reader.watch = Some(Watch::default());
        project.doc.go_through(&mut reader, &root);
        let watch = reader.watch.unwrap_or_default();
        Self { project, text, root, watch, scripts: project.scripts(), fields: project.fields() }
    }

    /// Visits the items in the order of the text: all of them, or those that the byte `only` is in.
    pub fn visit(&self, only: Option<usize>, each: &mut dyn FnMut(&Spot)) {
        self.visit_below(&self.root, None, only, each);
    }

    fn visit_below(&self, owner: &Node, up: Option<&Spot>, only: Option<usize>, each: &mut dyn FnMut(&Spot)) {
        let is_wanted =
            |item: &&Item| only.is_none_or(|at| touches(&(item.head.start..item.node.span.end), at));
        for item in items(owner).iter().filter(is_wanted) {
            let mut spot = Spot { item, owner, up, ty: None, is_optional: false };
            (spot.ty, spot.is_optional) = match self.type_of(&spot) {
                Some(Type::Optional(inner)) => (Some(*inner), true),
                ty => (ty, false),
            };
            each(&spot);
            self.visit_below(&item.node, Some(&spot), only, each);
        }
    }

    fn type_of(&self, spot: &Spot) -> Option<Type> {
        let is_head =
            || self.expected(spot).is_some_and(|it| matches!(it.record, "EntityHead" | "PrefabHead"));
        match (
            spot.up.and_then(|up| up.ty),
            spot.item.key.as_str(),
            self.watch.types.get(&spot.item.node.span.start),
        ) {
            (Some(Type::Set(kind)), ..) => Some(Type::Ref(kind)),
            (Some(Type::List(inner)), ..) => Some(*inner),
            // An entity holds these as plain text.
            (_, "prefab" | "base", _) if is_head() => Some(Type::Ref(RefKind::Prefab)),
            (_, "tags", _) if is_head() => Some(Type::Set(RefKind::Tag)),
            (_, _, Some(Type::OfField | Type::Optional(Type::OfField))) => {
                self.fields.described(spot.owner.field("field").and_then(text_of)).map(|(ty, _)| ty)
            }
            (_, key, watched) => {
                let of_setting =
                    self.settings(spot).into_iter().find(|(_, it)| it.name == key).map(|(_, it)| it.ty);
                let of_parameter = || {
                    self.parameters(spot).iter().find(|it| it.spec.name == key).map(|it| it.spec.kind.ty())
                };
                of_setting.or(watched.copied()).or_else(of_parameter)
            }
        }
    }

    /// The description of the component that an item is.
    pub fn component(&self, spot: &Spot) -> Option<&'static Record> {
        let (name, _) = word(&spot.item.node).filter(|_| spot.is_component())?;
        Some(self.project.catalog().component(name)?.record)
    }

    /// The described fields of the struct that an item is in.
    pub fn expected(&self, spot: &Spot) -> Option<Expected> {
        let of_component = || Some(Expected::new(self.component(spot.up?)?, &[]));
        self.watch.structs.get(&spot.owner.span.start).cloned().or_else(of_component)
    }

    /// The settings that can stand beside an item of a `Script` component, each with its script. Where the file does not
    /// tell which script is meant, they are those of every script.
    pub fn settings(&self, spot: &Spot) -> Vec<(&str, &Setting)> {
        let Some(component) =
            spot.up.filter(|up| self.component(up).is_some_and(|it| it.name == SCRIPT_COMPONENT))
        else {
            return Vec::new();
        };
        let doc = &self.project.doc;
        let inherited = || {
            let entity = component.up?.owner;
            let prefab = entity.field("prefab").or(entity.field("base")).and_then(text_of)?;
            doc.lineage(prefab).find_map(|(_, prefab)| script_of(&prefab.components))
        };
        let meant = spot.owner.field("name").and_then(text_of).or_else(inherited);
        let scripts = doc.scripts.keys().filter(|name| meant.is_none_or(|meant| meant == *name));
        scripts
            .flat_map(|name| self.scripts.settings(name).iter().map(move |it| (name.as_str(), it)))
            .collect()
    }

    /// The parameters that can stand beside an item of a use of a material.
    pub fn parameters(&self, spot: &Spot) -> Vec<DeclaredParameter> {
        let name = spot.owner.field("name").and_then(text_of);
        let name = name.filter(|_| self.expected(spot).is_some_and(|it| it.has_parameters));
        name.and_then(|name| self.project.doc.material(name)).map_or(Vec::new(), |it| it.parameters.clone())
    }
}
