//! The pools of the running scene, or else of the open one: how large each is and why, and how full it gets in play.

use eframe::egui::{Align, DragValue, Layout, Rect, ScrollArea, Sense, Ui};
use lucide_icons::Icon;
use tickloft_bake::{BudgetRow, BudgetSource, PoolKind};
use tickloft_project::document::{BudgetSetting, Budgets};
use tickloft_shared::game::{MAX_CAPACITY, Policy};
use tickloft_shared::schema::Value;

use super::BudgetsPanel;
use super::pool_use::PoolUse;
use crate::context::Context;
use crate::context::commands::Command;
use crate::operations::budgets::Survey;
use crate::ui::table::{self, Column};
use crate::ui::{overflow, theme, widgets};
use crate::wording::{self, MEGABYTE};

const COLUMNS: [Column; 8] = [
    Column::text("Pool", 86.0, "Each prefab has a pool, and the engine has some of its own"),
    Column::text("Capacity", 72.0, "The most that are alive at once"),
    Column::text("When full", 90.0, "Refuse the newcomer and report an overflow, or recycle the oldest"),
    Column::text("Set by", 118.0, "Where the capacity comes from"),
    Column::number(
        "Needs",
        56.0,
        "What is placed, or where rates and lifetimes are known, the most that can be alive",
    ),
    Column::text(
        "Use",
        110.0,
        "How many were alive through the run's last stay in this scene. The top is the capacity",
    ),
    Column::number("Peak", 62.0, "The most that were alive at once in that stay"),
    Column::number("Memory", 72.0, "Of the pool at its capacity"),
];

/// Which file's budgets an edit goes to.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Scene,
    Project,
}

pub fn show(ui: &mut Ui, budgets: &mut BudgetsPanel, cx: &mut Context) {
    let scene = &budgets.scene(cx);
    let rows = budgets.rows.of(scene, cx);
    budgets.keep_surveyed(cx);
    if let Some(chosen) = toolbar(ui, cx, budgets.survey.as_ref(), scene) {
        budgets.pin(cx, chosen);
    }
    other_overflows(ui, cx, scene, rows.as_deref().unwrap_or_default());
    let Some(rows) = rows else { return };
    if rows.is_empty() {
        let advice = "Budgets belong to a scene of this project. Open one.";
        return widgets::empty_state(ui, Icon::Gauge, "No pools to show", advice, |_| {});
    }
    let uses = rows.iter().map(|row| PoolUse::of(row, scene, cx, budgets.survey.as_ref()));
    let mut rows: Vec<_> = rows.iter().zip(uses).collect();
    // A pool that has overflowed comes first, since it is what the user is here for.
    rows.sort_by_key(|(_, used)| !used.has_overflowed());
    let wanted = budgets.wanted.take();
    ui.spacing_mut().item_spacing.y = 0.0;
    table::header(ui, &COLUMNS);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (at, (row, used)) in rows.into_iter().enumerate() {
            let cells = table::row(ui, &COLUMNS, 24.0, at % 2 == 0);
            if wanted.as_ref() == Some(&row.name) {
                ui.scroll_to_rect(cells[0], Some(Align::TOP));
            }
            let id = ui.make_persistent_id((&row.name, row.kind == PoolKind::Prefab));
            let child = &mut ui.new_child(eframe::egui::UiBuilder::new().scope_id(id));
            settings(child, cx, scene, row, &cells);
            used.show(child, row, [cells[4], cells[5], cells[6], cells[7]]);
            used.overflow(ui, cx);
        }
    });
}

/// The shown run's latest overflows that no row tells of, such as those of scenes that it has left.
fn other_overflows(ui: &mut Ui, cx: &mut Context, scene: &str, rows: &[BudgetRow]) {
    const MOST: usize = 3;
    let Some((_, capture)) = cx.runs.shown() else { return };
    let (mut told, mut followed) = (Vec::new(), None);
    for it in capture.overflows.iter().rev() {
        let has_row = it.scene == scene && rows.iter().any(|row| row.name == it.pool);
        if !has_row && told.len() < MOST && !told.contains(&(&it.scene, &it.pool)) {
            told.push((&it.scene, &it.pool));
            let text = format!("{} overflowed in {}", it.pool, it.scene);
            followed = ui.scope(|ui| overflow::line(ui, &text, capture.run, it)).inner.or(followed);
        }
    }
    followed.into_iter().for_each(|link| link.follow(cx));
}

/// The scene, its memory against the project's limit, and Fit. Returns another scene that was chosen.
fn toolbar(ui: &mut Ui, cx: &mut Context, survey: Option<&Survey>, shown: &str) -> Option<String> {
    let mut chosen = None;
    let before = cx.history.doc().project.setting("memory_limit").and_then(|limit| limit.as_number());
    let scenes = survey.iter().flat_map(|survey| &survey.scenes);
    let memory = scenes.filter(|scene| scene.name == shown).map(|scene| scene.memory).next();
    let mut limit = before.unwrap_or(0.0);
    widgets::from_right(ui, |ui| {
        Command::FitBudgets.button(ui, cx);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let mut names = Vec::from_iter(cx.history.doc().scenes.keys());
            let picker =
                widgets::combo("scene").width(130.0).truncate().selected_text(shown).show_ui(ui, |ui| {
                    names.sort_by(|a, b| wording::by_name(a, b));
                    for name in names {
                        if ui.selectable_label(name == shown, name).clicked() {
                            chosen = Some(name.clone());
                        }
                    }
                });
            let about = "It follows the running scene, or else the open one";
            picker.response.accessible_name(format!("Budgets of {shown}")).on_hover_text(about);
            if let Some(memory) = memory {
                let over =
                    before.is_some_and(|megabytes| memory.total() as f64 > megabytes * MEGABYTE as f64);
                let total = wording::bytes(memory.total());
                let low = (memory.saved_on_low > 0)
                    .then_some(("textures on the low tier", memory.textures_on_low()));
                let parts = memory.parts().into_iter().chain(low);
                let parts: Vec<_> =
                    parts.map(|(name, bytes)| format!("{name}: {}", wording::bytes(bytes))).collect();
                let text =
                    format!("This scene takes {total}{}", if over { ", over the limit." } else { "." });
                ui.colored_label(if over { theme::error() } else { theme::text() }, text)
                    .on_hover_text(parts.join("\n"));
            }
            ui.weak("Limit");
            let words = |megabytes: f64, _| {
                if megabytes < 1.0 { "None".into() } else { format!("{megabytes:.0} MB") }
            };
            let field =
                DragValue::new(&mut limit).range(0..=65_536).fixed_decimals(0).custom_formatter(words);
            let number = |text: &str| {
                text.trim().trim_end_matches(char::is_alphabetic).trim().parse().ok().or(Some(0.0))
            };
            ui.add(field.custom_parser(number)).accessible_name("Memory limit");
        });
    });
    if limit.round() != before.unwrap_or(0.0) {
        cx.edit("Change memory limit", cx.gesture(), |doc, _| {
            let settings = &mut doc.project.edit().settings;
            match limit.round() {
                0.0 => drop(settings.remove("memory_limit")),
                limit => settings.set("memory_limit", Value::Number(limit)),
            }
        });
    }
    chosen
}

fn setting_in(budgets: &Budgets, row: &BudgetRow) -> Option<BudgetSetting> {
    if row.kind == PoolKind::Prefab { &budgets.prefabs } else { &budgets.engine }.get(&row.name).copied()
}

fn settings(ui: &mut Ui, cx: &mut Context, scene: &str, row: &BudgetRow, cells: &[Rect; 8]) {
    let (glyph, about) = match row.kind {
        PoolKind::Prefab => (Icon::Box, "The instances of this prefab, placed or spawned."),
        PoolKind::Derived => {
            (Icon::CircleDot, "Entities that have no prefab, or add to theirs. It sizes itself.")
        }
        PoolKind::Engine(pool) => (Icon::Settings, pool.doc().trim()),
    };
    let color = if row.kind == PoolKind::Prefab { theme::accent() } else { theme::weak() };
    widgets::paint_icon(ui, cells[0].left_center() + eframe::egui::vec2(7.0, 0.0), glyph, color);
    table::text(ui, cells[0].with_min_x(cells[0].left() + 20.0), &row.name, theme::text());
    ui.interact(cells[0], ui.make_persistent_id("name"), Sense::hover()).on_hover_text(about);
    if row.kind == PoolKind::Derived {
        table::text(ui, cells[1].shrink2([8.0, 0.0].into()), &row.budget.capacity.to_string(), theme::weak());
        return table::text(ui, cells[3].shrink2([8.0, 0.0].into()), "Automatic", theme::weak());
    }

    // The row is from the last bake, and the document may be ahead of it.
    let history = &cx.history;
    let in_scene = history
        .doc()
        .scenes
        .get(scene)
        .and_then(|scene| setting_in(&scene.budgets, row))
        .map(|set| (Owner::Scene, set));
    let in_project = setting_in(&history.doc().project.budgets, row).map(|set| (Owner::Project, set));
    let was = in_scene.or(in_project).map(|(owner, _)| owner);
    let before = in_scene.or(in_project).map_or(row.budget.capacity.into(), |(_, setting)| setting);
    let (mut owner, mut setting) = (was, before);

    widgets::within(ui, cells[1], |ui| {
        let capacity = DragValue::new(&mut setting.capacity).range(0..=MAX_CAPACITY).speed(0.5);
        ui.add_sized(cells[1].size(), capacity.clamp_existing_to_range(false))
            .accessible_name(format!("Capacity of {}", row.name));
    });
    widgets::within(ui, cells[2], |ui| {
        let name = |policy| if policy == Policy::Refuse { "Refuse" } else { "Recycle" };
        if matches!(row.kind, PoolKind::Engine(pool) if !pool.can_recycle()) {
            ui.disable();
        }
        let current = setting.policy.unwrap_or(row.budget.policy);
        let picker = widgets::combo("policy").width(cells[2].width()).selected_text(name(current));
        let picker = picker.show_ui(ui, |ui| {
            for policy in [Policy::Refuse, Policy::Recycle] {
                if ui.selectable_label(policy == current, name(policy)).clicked() && policy != current {
                    setting.policy = Some(policy);
                }
            }
        });
        picker.response.accessible_name(format!("Policy of {}", row.name));
    });
    widgets::within(ui, cells[3], |ui| {
        let name = |owner| match (owner, row.source) {
            (Some(Owner::Scene), _) => "This scene",
            (Some(Owner::Project), _) => "The project",
            (None, BudgetSource::Placed) => "Placed",
            (None, BudgetSource::Parts) => "Its owners",
            (None, _) => "The default",
        };
        let color = if owner.is_some() { theme::strong() } else { theme::weak() };
        let shown = eframe::egui::RichText::new(name(owner)).color(color);
        let picker = widgets::combo("owner").width(cells[3].width()).truncate().selected_text(shown);
        let picker = picker.show_ui(ui, |ui| {
            ui.selectable_value(&mut owner, Some(Owner::Scene), "This scene");
            ui.selectable_value(&mut owner, Some(Owner::Project), "The project");
            ui.selectable_value(&mut owner, None, "Automatic");
        });
        picker.response.accessible_name(format!("Source of {}", row.name));
    });
    if setting != before {
        owner.get_or_insert(Owner::Scene);
    }
    if (owner, setting) == (was, before) {
        return;
    }
    cx.edit("Change budget", cx.gesture(), |doc, _| {
        let write = |budgets: &mut Budgets, setting: Option<BudgetSetting>| {
            let pools = if row.kind == PoolKind::Prefab { &mut budgets.prefabs } else { &mut budgets.engine };
            pools.remove(&row.name);
            pools.extend(setting.map(|setting| (row.name.clone(), setting)));
        };
        if let Some(scene) = doc.scenes.get_mut(scene) {
            write(&mut scene.edit().budgets, (owner == Some(Owner::Scene)).then_some(setting));
        }
        // Other scenes rely on the project's budget, so leaving a scene's own does not change it.
        match (was, owner) {
            (Some(Owner::Scene), Some(Owner::Project)) if in_project.is_some() => {}
            (_, Some(Owner::Project)) => write(&mut doc.project.edit().budgets, Some(setting)),
            (Some(Owner::Project), None) => write(&mut doc.project.edit().budgets, None),
            _ => {}
        }
    });
}
