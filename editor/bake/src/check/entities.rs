//! Checks prefabs and entities: their components, their ids and their parents.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use glam::Vec2;
use tickloft_project::document::{Component, Entity, EntityId, PartChange, Prefab, SCRIPT_COMPONENT, Scene};
use tickloft_project::problems::Step;
use tickloft_shared::game::{COMPONENT_NEEDS, MAX_ENTITY_RULES, RIVAL_COMPONENTS, Rule};
use tickloft_shared::hints::{closest, suggest};
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::MAX_DEPTH;
use tickloft_shared::schema::{Described, Quantity, Value, units};

use super::{Checker, MOST_SUGGESTIONS};

/// The prefab that something names, if it names one. The inner is `None` for one that is missing or broken.
type Inherited<'a> = Option<Option<Cow<'a, Prefab>>>;

/// The ids and names that a file has used so far.
#[derive(Default)]
struct Taken<'a> {
    ids: HashSet<EntityId>,
    names: HashSet<&'a str>,
}

impl<'a> Checker<'a> {
    pub(super) fn prefab(&mut self, prefab: &'a Prefab) {
        self.scale(prefab.scale);
        let base = self.inherit("base", prefab.base.as_deref());
        self.overrides(&prefab.tags, &prefab.components, &prefab.rules, &prefab.parts, &base);
        let inherited = base.iter().flatten().flat_map(|base| &base.children);
        for child in inherited.filter(|child| Entity::among(&prefab.children, child.id).is_some()) {
            let message = format!("its base has a part `{}` too, so a change to one reaches both", child.id);
            self.found.warning(
                &self.place.field("children"),
                message,
                "give this one another `id`".to_owned(),
            );
        }
        self.children(&prefab.children, &mut Taken::default());
    }

    fn children(&mut self, children: &'a [Entity], taken: &mut Taken<'a>) {
        self.items("children", children, |checker, child| {
            checker.entity(child, taken);
            if child.parent.is_some() {
                let help = "list it in that entity's `children`".to_owned();
                checker.error_in("parent", "`parent` is for scenes, not prefabs".into(), help);
            }
            checker.children(&child.children, taken);
        });
    }

    pub(super) fn scene_entities(&mut self, scene: &'a Scene) {
        let parents: HashMap<_, _> = scene.entities.iter().map(|entity| (entity.id, entity.parent)).collect();
        let mut taken = Taken::default();
        self.items("entities", &scene.entities, |checker, entity| {
            checker.entity(entity, &mut taken);
            checker.ancestors(entity, &parents, scene);
            if !entity.children.is_empty() {
                let help = format!("list them in `entities`, each with `parent: \"{}\"`", entity.id);
                checker.error_in("children", "`children` is for prefabs, not scenes".into(), help);
            }
        });
    }

    fn ancestors(&mut self, entity: &Entity, parents: &HashMap<EntityId, Option<EntityId>>, scene: &Scene) {
        let Some(parent) = entity.parent else { return };
        if !parents.contains_key(&parent) {
            let named = || scene.entities.iter().find(|other| other.name.as_deref() == Some(parent.as_str()));
            let near = || closest(parent.as_str(), parents.keys().map(EntityId::as_str));
            let meant = (self.found.len() < MOST_SUGGESTIONS)
                .then(|| named().map(|named| named.id.as_str()).or_else(near));
            let help = meant.flatten().map(|id| format!("did you mean `{id}`?"));
            return self.error_in("parent", format!("no entity of this scene has the id `{parent}`"), help);
        }
        let above: Vec<_> =
            std::iter::successors(Some(parent), |id| *parents.get(id)?).take(MAX_DEPTH + 1).collect();
        if let Some(end) = above.iter().position(|&id| id == entity.id) {
            let ring: Vec<_> = [&entity.id].into_iter().chain(&above[..=end]).map(EntityId::as_str).collect();
            let message = format!("this entity is its own parent: {}", ring.join(" → "));
            self.error_in("parent", message, "take `parent` off one of them".to_owned());
        } else if above.len() + entity.prefab.as_deref().map_or(0, |name| self.nesting.depth(name))
            > MAX_DEPTH
        {
            let message =
                format!("this entity, or a child in its prefab, has more than {MAX_DEPTH} parents above it");
            self.error_in("parent", message, None);
        }
    }

    fn entity(&mut self, entity: &'a Entity, taken: &mut Taken<'a>) {
        if !taken.ids.insert(entity.id) {
            let help = "delete this `id` to have a new one made; or, if a merge kept two versions of one entity, delete one";
            self.error_in("id", format!("another entity has the id `{}`", entity.id), help.to_owned());
        } else if let Some(name) =
            entity.name.as_deref().filter(|name| !name.is_empty() && !taken.names.insert(name))
        {
            self.found.warning(
                &self.place.field("name"),
                format!("another entity is named `{name}`"),
                "rename one".to_owned(),
            );
        }
        self.plain("position", &entity.position, &units::POSITION);
        if entity.rotation != 0.0 {
            self.plain("rotation", &entity.rotation, &units::ANGLE);
        }
        self.scale(entity.scale);
        let prefab = self.inherit("prefab", entity.prefab.as_deref());
        self.overrides(&entity.tags, &entity.components, &entity.rules, &entity.parts, &prefab);
    }

    /// Checks the name of the prefab in `field`, if there is one.
    fn inherit(&mut self, field: &'static str, name: Option<&str>) -> Inherited<'a> {
        let (name, doc) = (name?, self.doc);
        self.within(Step::Field(field), |checker| checker.reference(RefKind::Prefab, name));
        Some(doc.sound_prefab(name))
    }

    /// What an entity or a variant has of its own.
    fn overrides(
        &mut self,
        tags: &[String],
        components: &[Component],
        rules: &[Value],
        changes: &[PartChange],
        prefab: &Inherited,
    ) {
        self.parts(tags, components, rules, prefab.as_ref().map(Option::as_deref));
        match prefab {
            Some(Some(prefab)) => self.part_changes(changes, &prefab.children),
            Some(None) => {}
            None => self.part_changes(changes, &[]),
        }
    }

    fn part_changes(&mut self, changes: &[PartChange], children: &[Entity]) {
        self.items("parts", changes.iter().enumerate(), |checker, (at, change)| {
            let id = change.part;
            // Deleting a part of a prefab must not stop the game.
            let Some(part) = Entity::among(children, id) else {
                let named = children.iter().find(|child| child.name.as_deref() == Some(id.as_str()));
                let help =
                    named.map_or("delete this change".to_owned(), |it| format!("its id is `{}`", it.id));
                let message = format!("the prefab has no part `{id}`, so this changes nothing");
                return checker.found.warning(&checker.place, message, help);
            };
            if changes[..at].iter().any(|earlier| earlier.part == id) {
                checker.error(format!("the part `{id}` is changed twice"), "join the two".to_owned());
            }
            checker.plain("position", &change.position, &units::POSITION);
            checker.plain("rotation", &change.rotation, &units::ANGLE);
            checker.scale(change.scale);
            let doc = checker.doc;
            let prefab = part.prefab.as_ref().map(|name| doc.sound_prefab(name));
            if !matches!(prefab, Some(None)) {
                let base = part.as_base(prefab.flatten().as_deref());
                checker.parts(&[], &change.components, &[], Some(Some(&base)));
                checker.part_changes(&change.parts, &base.children);
            }
        });
    }

    fn plain<T: Described>(&mut self, field: &'static str, value: &T, quantity: &Quantity) {
        self.within(Step::Field(field), |checker| {
            checker.value(field, &value.to_value(), &T::TYPE, quantity)
        });
    }

    fn scale(&mut self, scale: Option<Vec2>) {
        self.plain("scale", &scale, &units::SCALE);
    }

    /// `prefab` is `Some(None)` for an instance of one that is missing or broken, of which nothing is known.
    fn parts(
        &mut self,
        tags: &[String],
        components: &[Component],
        rules: &[Value],
        prefab: Option<Option<&Prefab>>,
    ) {
        self.items("tags", tags, |checker, tag| {
            if !tag.is_empty() {
                checker.give_tag(tag);
            } else if !checker.place.is_broken() {
                checker.error("a tag cannot be empty".into(), None);
            }
        });
        self.items("rules", rules, |checker, rule| checker.value("rules", rule, &Rule::TYPE, &Quantity::ANY));
        let count = rules.len() + prefab.flatten().map_or(0, |prefab| prefab.rules.len());
        if count > MAX_ENTITY_RULES && !rules.is_empty() {
            let message = format!("an entity has at most {MAX_ENTITY_RULES} rules, and this has {count}");
            self.error_in("rules", message, "join rules that have the same trigger".to_owned());
        }

        let inherited = prefab.flatten().map_or(&[][..], |prefab| &prefab.components);
        let known = |component: &Component| self.catalog.component(&component.name).is_some();
        let whole = !matches!(prefab, Some(None)) && components.iter().all(known);
        if whole {
            self.body_components(components, inherited);
            self.mask_component(components, inherited);
            self.items("rules", rules, |checker, rule| {
                checker.own_writes(rule, inherited.iter().chain(components))
            });
        }
        self.items("components", components.iter().enumerate(), |checker, (at, component)| {
            let name = component.name.as_str();
            let Some(ty) = checker.catalog.component(name) else {
                if !checker.place.is_broken() {
                    checker.error(
                        format!("there is no component `{name}`"),
                        suggest(name, checker.catalog.names()),
                    );
                }
                return;
            };
            let base = inherited.iter().find(|base| base.name == name).map(|base| &base.fields);
            let unknown_base = matches!(prefab, Some(None)).then_some(&component.fields);
            match name {
                SCRIPT_COMPONENT => checker.script_component(component, ty.record, base.or(unknown_base)),
                _ => checker.fields(&component.fields, ty.record, base.or(unknown_base)),
            }
            checker.drawn_points(component, whole.then(|| inherited.iter().chain(components)));
            let earlier = || inherited.iter().chain(&components[..at]).map(|other| other.name.as_str());
            if components[..at].iter().any(|other| other.name == name) {
                checker.error(format!("{name} is given twice"), "join the two".to_owned());
            } else if base.is_none() {
                let has = |needed: &str| inherited.iter().chain(components).any(|other| other.name == needed);
                for (_, needed) in
                    COMPONENT_NEEDS.iter().filter(|(who, needed)| whole && *who == name && !has(needed))
                {
                    checker
                        .error(format!("{name} does nothing without a {needed}"), format!("add `{needed}`"));
                }
                let is_rival = |name: &&str| RIVAL_COMPONENTS.contains(name);
                if let Some(rival) = earlier().find(is_rival).filter(|_| is_rival(&name)) {
                    checker.error(
                        format!("{name} and {rival} would both steer this entity"),
                        "keep one of them".to_owned(),
                    );
                }
            }
        });
    }
}
