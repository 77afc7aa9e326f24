//! What Live lists of a game: the selected entity, the shared values, the scene's script, and every entity.

use std::collections::BTreeMap;

use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_debugger::Subject;
use tickloft_shared::game::Scope;
use tickloft_shared::ids::{RefKind, ValueId};
use tickloft_shared::pack::DebugMap;
use tickloft_sim::{Dial, Entity, Game};

use super::rows::{Change, Rows, title};
use super::{MOST_LISTED, words};
use crate::context::debugging::Question;
use crate::context::log::Location;
use crate::ui::theme::{self, GAP, ROW};
use crate::ui::widgets::{self, Row};

#[derive(Default)]
pub struct Sheet {
    /// The prefab whose entities are listed.
    unfolded: String,
    query: String,
    /// A question for the debugger, with the tick and the entity that it is about.
    pub asked: Option<(Question, Subject, u64, Option<Entity>)>,
}

impl Sheet {
    /// With no `changes`, nothing can be set. Returns the line of a script that the user wants to see.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        (game, chosen, debug): (&mut Game, &mut Option<Entity>, Option<&DebugMap>),
        mut changes: Option<&mut Vec<Change>>,
    ) -> Option<Location> {
        let mut place = None;
        widgets::search(ui, &mut self.query, "Search values and entities");
        let query = &self.query.clone();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            match *chosen {
                Some(entity) => {
                    let rows = &mut Rows::new(game, Some(entity), query, changes.as_deref_mut());
                    place = selected(ui, rows, game, debug, entity);
                    self.asked =
                        rows.asked.take().map(|(question, it)| (question, it, game.tick(), Some(entity)));
                }
                None => drop(
                    ui.weak("Choose an entity below, or click it in the game. While that runs, hold Ctrl."),
                ),
            }
            let rows = &mut Rows::new(game, None, query, changes);
            shared(ui, rows, game);
            place = script(ui, rows, game, Entity::NONE, "Scene script").or(place.take());
            self.asked = rows
                .asked
                .take()
                .map(|(question, it)| (question, it, game.tick(), None))
                .or(self.asked.take());
            title(ui, "Entities");
            let mut prefabs = BTreeMap::<String, Vec<Entity>>::new();
            for (prefab, entities) in game.live_entities() {
                prefabs.entry(words::shown_name(&prefab).to_owned()).or_default().extend(entities);
            }
            let mut prefabs = Vec::from_iter(prefabs);
            prefabs.retain(|(prefab, _)| widgets::matches(prefab, query));
            prefabs.sort_by(|a, b| crate::wording::by_name(&a.0, &b.0));
            for (prefab, entities) in prefabs {
                self.prefab(ui, chosen, &prefab, &entities);
            }
        });
        place
    }

    fn prefab(&mut self, ui: &mut Ui, chosen: &mut Option<Entity>, name: &str, entities: &[Entity]) {
        let (open, count) = (self.unfolded == name, format!("× {}", entities.len()));
        let mut choose = |ui: &mut Ui, text: &str, indent: f32, entity| {
            let row = Row { margins: (ROW + GAP + indent, GAP), ..Row::new(text, *chosen == Some(entity)) };
            if row
                .with_icon(ui, Icon::CircleDot, theme::weak())
                .accessible_name(format!("Live {text}"))
                .clicked()
            {
                *chosen = Some(entity);
            }
        };
        if let [only] = *entities {
            return choose(ui, name, 0.0, only);
        }
        let glyph = if open { Icon::ChevronDown } else { Icon::ChevronRight };
        let row = Row { detail: &count, ..Row::new(name, false) }.with_icon(ui, glyph, theme::weak());
        if row.accessible_name(format!("Live {name}")).clicked() {
            self.unfolded = if open { String::new() } else { name.to_owned() };
        }
        for (number, &entity) in (1..).zip(entities).take(if open { MOST_LISTED } else { 0 }) {
            choose(ui, &format!("{name} {number}"), 14.0, entity);
        }
    }
}

fn shared(ui: &mut Ui, rows: &mut Rows, game: &mut Game) {
    let pack = game.pack().clone();
    // The values that are fields of a script's data are shown together, as that data.
    let data = game.inspect(|world| world.shared_variables());
    let is_field = |value: &str| data.iter().any(|(name, _)| value.split('.').next() == Some(name));
    let values = (0..).map(ValueId).zip(&pack.settings().values);
    let values = values.filter(|(_, spec)| spec.scope != Scope::Instance && !is_field(&spec.name));
    for (at, (id, spec)) in values.enumerate() {
        if at == 0 {
            title(ui, "Values");
        }
        let items: Vec<_> =
            game.value(id).iter().take(MOST_LISTED).map(|&it| words::value(&pack, spec.kind, it)).collect();
        rows.line(ui, &spec.name, &spec.name, &items.join(", "));
        let item = |dial: &Dial| {
            dial.item.filter(|_| dial.name == spec.name).map(|item| format!("Item {}", item + 1))
        };
        rows.fold(ui, &format!("Items of {}", spec.name), item);
    }
    if !data.is_empty() {
        title(ui, "Shared data");
    }
    for (name, text) in &data {
        rows.variable(ui, name, name, text);
        // A list's length and a map's keys must agree with the rest, so only its script sets those.
        let is_plain = |field: &&str| !field.split('.').any(|part| matches!(part, "length" | "key"));
        rows.fold(ui, &format!("Parts of {name}"), |dial| {
            let rest = dial.name.strip_prefix(name.as_str())?;
            let field = rest
                .strip_prefix('.')
                .or(dial.item.filter(|_| rest.is_empty()).map(|_| "Item"))
                .filter(is_plain)?;
            Some(dial.item.map_or(field.to_owned(), |item| format!("{field} {}", item + 1)))
        });
    }
}

fn selected(
    ui: &mut Ui,
    rows: &mut Rows,
    game: &mut Game,
    debug: Option<&DebugMap>,
    entity: Entity,
) -> Option<Location> {
    let Some(it) = game.watch(entity) else {
        ui.weak("The selected entity is gone. Choose another below.");
        rows.life(ui, "What destroyed it?");
        return None;
    };
    let (pack, seconds) = (game.pack().clone(), game.step_seconds());
    title(ui, words::shown_name(&it.prefab));
    rows.line(ui, "Position", "position", &words::pair(it.transform.position));
    rows.line(ui, "Rotation", "rotation", &format!("{}°", words::number(it.transform.rotation.into())));
    rows.line(ui, "Scale", "scale", &words::pair(it.transform.scale));
    if let Some(velocity) = it.velocity {
        rows.line(ui, "Velocity", "velocity", &format!("{} px/s", words::pair(velocity)));
    }
    it.health.into_iter().for_each(|health| rows.line(ui, "Health", "health", &words::number(health)));
    if let Some(tint) = rows.dials.iter().find(|dial| dial.name == "tint").cloned() {
        rows.dial(ui, "Tint", &tint);
    }
    if let Some(clip) = it.clip.and_then(|clip| debug?.clips.get(clip.index())) {
        rows.line(ui, "Clip", "clip", &clip.name);
    }
    rows.line(ui, "Age", "age", &format!("{:.1} s", f64::from(it.age) * seconds));
    rows.life(ui, "What spawned it?");
    for (id, held) in it.values {
        let spec = &pack.settings().values[id.index()];
        rows.line(ui, &spec.name, &spec.name, &words::value(&pack, spec.kind, held));
    }
    if let Some(tags) = it.tags {
        rows.line(ui, "Tags", "tags", &words::names(&pack, RefKind::Tag, tags.bits()));
    }
    if !it.fields.is_empty() {
        title(ui, "Written fields");
    }
    for (field, word) in it.fields {
        let field = pack.field(field);
        rows.line(ui, &field.name, &field.name, &words::field_value(&pack, debug, &field.ty, word));
    }
    let states = game.inspect(|world| world.graph_states(entity));
    if !states.is_empty() {
        title(ui, "Graph");
        ui.label(states.join(", "));
    }
    let place = script(ui, rows, game, entity, "Script");
    components(ui, rows);
    place
}

/// A fold for each component that has fields which can be set.
fn components(ui: &mut Ui, rows: &mut Rows) {
    let mut components = Vec::new();
    for (component, _) in rows.dials.iter().filter_map(|dial| dial.name.split_once('.')) {
        if component != "Script" && !components.iter().any(|own| own == component) {
            components.push(component.to_owned());
        }
    }
    if !components.is_empty() {
        title(ui, "Components");
    }
    for component in components {
        rows.fold(ui, &component, |dial| {
            Some(dial.name.strip_prefix(&component)?.strip_prefix('.')?.to_owned())
        });
    }
}

/// Returns the line that the user wants to see.
fn script(ui: &mut Ui, rows: &mut Rows, game: &mut Game, entity: Entity, heading: &str) -> Option<Location> {
    let script = game.inspect(|world| world.script(entity))?;
    title(ui, &format!("{heading} {}", script.script));
    script.state.iter().for_each(|state| rows.line(ui, "State", "state", state));
    script.variables.iter().for_each(|(name, text)| rows.variable(ui, name, &format!("Script.{name}"), text));
    let mut waits = script.waiting.iter().map(|(file, line)| Location::line(file, *line));
    waits.find(|place| {
        Row::new(&format!("Waits at {place}"), false)
            .with_icon(ui, Icon::Hourglass, theme::accent())
            .clicked()
    })
}
