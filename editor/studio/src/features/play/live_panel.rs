//! The live panel: the values of the running game or of a past tick, its entities, and the one that is selected.

use std::collections::BTreeMap;

use eframe::egui::{self, Align2, ScrollArea, Sense, Ui, vec2};
use glam::Vec2;
use lucide_icons::Icon;
use tickloft_shared::Color;
use tickloft_shared::bytecode::Word;
use tickloft_shared::game::{FieldType, Scope, ValueKind};
use tickloft_shared::ids::{RefKind, ValueId};
use tickloft_shared::pack::{DebugMap, Pack};
use tickloft_sim::{Entity, Game};

use super::session::Play;
use super::time_travel::TimeTravel;
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::log::Location;
use crate::context::panels::Panel;
use crate::ui::theme::{self, GAP, ROW};
use crate::ui::widgets::{self, Row};

/// The most that are listed of a prefab's entities (the oldest) and of a list's items (the first).
const MOST_LISTED: usize = 24;

#[derive(Default)]
pub struct LiveView {
    /// The prefab whose entities are listed.
    unfolded: String,
}

impl LiveView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        play: Option<&mut Play>,
        time_travel: Option<&mut TimeTravel>,
    ) {
        let time_travel = time_travel.filter(|_| cx.shell.middle == Some(Panel::TimeTravel));
        let time_travel =
            time_travel.map(|time_travel| (time_travel.travel.game_mut(), &mut time_travel.selected, None));
        let Some((game, chosen, debug)) = time_travel.or(play.map(|play| play.parts())) else {
            let advice = "While the game runs, its values and entities show here as they change.";
            return widgets::empty_state(ui, Icon::Activity, "The game is not running", advice, |ui| {
                Command::Play.button(ui, cx);
            });
        };
        let mut cause = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            match *chosen {
                Some(entity) => cause = selected(ui, game, debug, entity),
                None => drop(
                    ui.weak("Choose an entity below, or click it in the game. While that runs, hold Ctrl."),
                ),
            }
            let pack = game.pack().clone();
            // The values that are fields of a script's data are shown together, as that data.
            let data = game.inspect(|world| world.shared_variables());
            let is_field = |value: &str| data.iter().any(|(name, _)| value.split('.').next() == Some(name));
            let shared = (0..)
                .map(ValueId)
                .zip(&pack.settings().values)
                .filter(|(_, spec)| spec.scope != Scope::Instance && !is_field(&spec.name));
            for (at, (id, spec)) in shared.enumerate() {
                if at == 0 {
                    title(ui, "Values");
                }
                let items: Vec<_> =
                    game.value(id).iter().take(MOST_LISTED).map(|&it| value(&pack, spec.kind, it)).collect();
                line(ui, &spec.name, &items.join(", "));
            }
            if !data.is_empty() {
                title(ui, "Shared data");
            }
            data.iter().for_each(|(name, text)| variable(ui, name, text));
            cause = script(ui, game, Entity::NONE, "Scene script").or(cause.take());
            title(ui, "Entities");
            let mut prefabs = BTreeMap::<String, Vec<Entity>>::new();
            for (prefab, entities) in game.live_entities() {
                prefabs.entry(shown_name(&prefab).to_owned()).or_default().extend(entities);
            }
            for (prefab, entities) in prefabs {
                self.prefab(ui, chosen, &prefab, &entities);
            }
        });
        cause.into_iter().for_each(|cause| cx.shell.go_to(&cause));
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

/// A prefab's name without the `#` suffix that the bake adds to tell variants and parts apart.
fn shown_name(prefab: &str) -> &str {
    prefab.split('#').next().filter(|name| !name.is_empty()).unwrap_or("Entity")
}

fn selected(ui: &mut Ui, game: &mut Game, debug: Option<&DebugMap>, entity: Entity) -> Option<Location> {
    let Some(it) = game.watch(entity) else {
        ui.weak("The selected entity is gone. Choose another below.");
        return None;
    };
    let (pack, seconds) = (game.pack().clone(), game.step_seconds());
    title(ui, shown_name(&it.prefab));
    line(ui, "Position", &pair(it.transform.position));
    line(ui, "Rotation", &format!("{}°", number(it.transform.rotation.into())));
    line(ui, "Scale", &pair(it.transform.scale));
    it.velocity.into_iter().for_each(|velocity| line(ui, "Velocity", &format!("{} px/s", pair(velocity))));
    it.health.into_iter().for_each(|health| line(ui, "Health", &number(health)));
    if let Some(clip) = it.clip.and_then(|clip| debug?.clips.get(clip.index())) {
        line(ui, "Clip", &clip.name);
    }
    line(ui, "Age", &format!("{:.1} s", f64::from(it.age) * seconds));
    for (id, held) in it.values {
        let spec = &pack.settings().values[id.index()];
        line(ui, &spec.name, &value(&pack, spec.kind, held));
    }
    if let Some(tags) = it.tags {
        line(ui, "Tags", &names(&pack, RefKind::Tag, tags.bits()));
    }
    if !it.fields.is_empty() {
        title(ui, "Written fields");
    }
    for (field, word) in it.fields {
        let field = pack.field(field);
        line(ui, &field.name, &field_value(&pack, debug, &field.ty, word));
    }
    script(ui, game, entity, "Script")
}

/// Returns the line that the user wants to see.
fn script(ui: &mut Ui, game: &mut Game, entity: Entity, heading: &str) -> Option<Location> {
    let script = game.inspect(|world| world.script(entity))?;
    title(ui, &format!("{heading} {}", script.script));
    script.state.iter().for_each(|state| line(ui, "State", state));
    script.variables.iter().for_each(|(name, text)| variable(ui, name, text));
    let mut waits = script.waiting.iter().map(|(file, line)| Location::line(file, *line));
    waits.find(|place| {
        Row::new(&format!("Waits at {place}"), false)
            .with_icon(ui, Icon::Hourglass, theme::accent())
            .clicked()
    })
}

fn field_value(pack: &Pack, debug: Option<&DebugMap>, ty: &FieldType, word: Word) -> String {
    match *ty {
        FieldType::Bool => (if word.as_flag() { "Yes" } else { "No" }).into(),
        FieldType::Integer | FieldType::Number => number(word.as_number()),
        FieldType::Vector => pair(word.as_vector()),
        FieldType::Color => Color(word.as_color()).to_string(),
        FieldType::Set(kind) => names(pack, kind, pack.tags_of(word).bits()),
        FieldType::Choice { ref members, .. } => {
            members.get(word.as_number() as usize).cloned().unwrap_or_default()
        }
        FieldType::Ref { kind, .. } => word.as_reference().map_or("None".into(), |index| {
            let origins = match (kind, debug) {
                (RefKind::Frame, Some(debug)) => &debug.frames[..],
                (RefKind::Clip, Some(debug)) => &debug.clips,
                (RefKind::Effect, Some(debug)) => &debug.effects,
                _ => &[],
            };
            let name = pack.name_of(kind, index).or(origins.get(index).map(|origin| origin.name.as_str()));
            name.map_or_else(|| format!("{} {index}", kind.noun()), str::to_owned)
        }),
    }
}

/// The members of a set.
fn names(pack: &Pack, kind: RefKind, bits: u128) -> String {
    let names: Vec<_> = (0..kind.limit())
        .filter(|bit| bits >> bit & 1 == 1)
        .filter_map(|bit| pack.name_of(kind, bit))
        .collect();
    if names.is_empty() { "None".into() } else { names.join(", ") }
}

fn number(number: f64) -> String {
    ((number * 100.0).round() / 100.0 + 0.0).to_string()
}

fn pair(vector: Vec2) -> String {
    format!("{}, {}", number(vector.x.into()), number(vector.y.into()))
}

fn value(pack: &Pack, kind: ValueKind, held: f64) -> String {
    let named = (held as usize).checked_sub(1);
    match kind {
        ValueKind::Flag => (if held > 0.0 { "Yes" } else { "No" }).into(),
        ValueKind::Scene => {
            named.and_then(|at| pack.scenes.get(at)).map_or("None".into(), |it| it.name.clone())
        }
        ValueKind::Text => {
            named.and_then(|at| pack.art.ui.texts.get(at)).map_or("None".into(), |it| it.name.clone())
        }
        ValueKind::Frame => named.map_or("None".into(), |at| format!("Frame {at}")),
        ValueKind::Color => named.map_or("None".into(), |_| format!("#{:08x}", held as u32)),
        _ => number(held),
    }
}

fn title(ui: &mut Ui, text: &str) {
    ui.add_space(if ui.min_rect().height() > 0.0 { 10.0 } else { 0.0 });
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 24.0));
    ui.painter().rect_filled(rect, theme::RADIUS, theme::control());
    widgets::paint_text(
        ui,
        rect.shrink2(vec2(8.0, 0.0)),
        Align2::LEFT_CENTER,
        text,
        theme::bold(12.5),
        theme::strong(),
    );
    ui.add_space(3.0);
}

/// A list or a struct seldom fits beside its name, so a long value is wrapped below it, and can be folded away.
fn variable(ui: &mut Ui, name: &str, text: &str) {
    const SHORT: usize = 20;
    /// One that is longer when it is first seen starts folded.
    const LONG: usize = 400;
    if text.chars().count() <= SHORT {
        return line(ui, name, text);
    }
    let header = egui::CollapsingHeader::new(egui::RichText::new(name).color(theme::weak()));
    header.default_open(text.len() <= LONG).show(ui, |ui| {
        ui.add(egui::Label::new(egui::RichText::new(text).color(theme::text())).wrap());
    });
}

fn line(ui: &mut Ui, name: &str, text: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{name}: {text}")));
    if ui.is_rect_visible(rect) {
        let (left, right) = rect.shrink2(vec2(8.0, 0.0)).split_left_right_at_fraction(0.4);
        widgets::paint_text(ui, left, Align2::LEFT_CENTER, name, theme::body(), theme::weak());
        widgets::paint_text(ui, right, Align2::LEFT_CENTER, text, theme::body(), theme::text());
        response.on_hover_text(format!("{name}: {text}"));
    }
}
