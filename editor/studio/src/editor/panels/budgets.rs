//! The open scene's pools: how large each is and why, and how full it gets in play.

use eframe::egui::{DragValue, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo};
use lucide_icons::Icon;
use tickloft_player::PoolReport;
use tickloft_project::document::{BudgetSetting, Budgets};
use tickloft_project::{BudgetRow, BudgetSource, PoolKind};
use tickloft_shared::game::{MAX_CAPACITY, Policy};

use super::table::{self, Column};
use crate::editor::history::Gesture;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};

const COLUMNS: [Column; 9] = [
    Column::text("Pool", 86.0, "Each prefab has a pool, and the engine has some of its own"),
    Column::text("Capacity", 80.0, "The most that are alive at once"),
    Column::text("When full", 94.0, "Refuse the newcomer and report an overflow, or recycle the oldest"),
    Column::text("Set by", 126.0, "Where the capacity comes from"),
    Column::number("Placed", 52.0, "How much of it is taken when the scene starts"),
    Column::number("Live", 52.0, "Alive now"),
    Column::number("Peak", 72.0, "The most that were alive at once in this run"),
    Column::number("Overflows", 70.0, "How often it refused in this run"),
    Column::number("Memory", 72.0, "As the running game reports it"),
];

/// Which file's budgets an edit goes to.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Scene,
    Project,
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let rows = workspace.baking.budgets.clone();
    if rows.is_empty() {
        return widgets::empty_state(
            ui,
            Icon::Gauge,
            "No pools to show",
            "Budgets belong to a scene. Open one.",
            |_| {},
        );
    }
    let running = workspace.live.timings().map(|(_, timings)| timings);
    let other = running
        .map(|timings| timings.scene().scene.clone())
        .filter(|scene| *scene != workspace.history.focus.scene);
    let mut used = running.filter(|_| other.is_none()).map(|timings| timings.pools()).unwrap_or_default();
    if let Some(scene) = other.filter(|scene| !scene.is_empty() && workspace.live.is_running()) {
        ui.weak(format!("The game is in the scene \"{scene}\". Open that scene to see its pools fill."));
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    table::header(ui, &COLUMNS);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (at, row) in rows.iter().enumerate() {
            // A prefab can share its name with an engine's pool. Both lists have the prefab first.
            let report = used.iter().position(|pool| pool.name == row.name).map(|at| used.remove(at));
            let cells = table::row(ui, &COLUMNS, 24.0, at % 2 == 0);
            let ui = &mut ui
                .new_child(eframe::egui::UiBuilder::new().id_salt((&row.name, row.kind == PoolKind::Prefab)));
            settings(ui, workspace, row, &cells);
            if let Some(report) = report {
                usage(ui, &report, &cells);
            }
        }
    });
}

fn setting_in(budgets: &Budgets, row: &BudgetRow) -> Option<BudgetSetting> {
    if row.kind == PoolKind::Prefab { &budgets.prefabs } else { &budgets.engine }.get(&row.name).copied()
}

fn settings(ui: &mut Ui, workspace: &mut Workspace, row: &BudgetRow, cells: &[Rect; 9]) {
    let (glyph, about) = match row.kind {
        PoolKind::Prefab => (Icon::Box, "The instances of this prefab, placed or spawned."),
        PoolKind::Derived => {
            (Icon::CircleDot, "Entities that have no prefab, or add to theirs. It sizes itself.")
        }
        PoolKind::Engine(pool) => (Icon::Settings, pool.doc().trim()),
    };
    let color = if row.kind == PoolKind::Prefab { theme::ACCENT } else { theme::WEAK };
    widgets::paint_icon(ui, cells[0].left_center() + eframe::egui::vec2(7.0, 0.0), glyph, color);
    table::text(ui, cells[0].with_min_x(cells[0].left() + 20.0), &row.name, theme::TEXT);
    ui.interact(cells[0], ui.make_persistent_id("name"), Sense::hover()).on_hover_text(about);
    if !matches!(row.kind, PoolKind::Engine(_)) {
        table::number(ui, cells[4], &row.placed.to_string(), theme::TEXT);
    }
    if row.kind == PoolKind::Derived {
        table::text(ui, cells[1].shrink2([8.0, 0.0].into()), &row.budget.capacity.to_string(), theme::WEAK);
        return table::text(ui, cells[3].shrink2([8.0, 0.0].into()), "Automatic", theme::WEAK);
    }

    // The row is from the last bake, and the document may be ahead of it.
    let history = &workspace.history;
    let in_scene =
        history.scene().and_then(|scene| setting_in(&scene.budgets, row)).map(|set| (Owner::Scene, set));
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
            (None, BudgetSource::Placed) => "Placed count",
            (None, BudgetSource::Parts) => "Its owners",
            (None, _) => "The default",
        };
        let color = if owner.is_some() { theme::STRONG } else { theme::WEAK };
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
    workspace.edit("Change budget", Gesture::current(ui.ctx()), |doc, focus| {
        let write = |budgets: &mut Budgets, setting: Option<BudgetSetting>| {
            let pools = if row.kind == PoolKind::Prefab { &mut budgets.prefabs } else { &mut budgets.engine };
            pools.remove(&row.name);
            pools.extend(setting.map(|setting| (row.name.clone(), setting)));
        };
        if let Some(scene) = doc.scenes.get_mut(&focus.scene) {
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

fn usage(ui: &Ui, pool: &PoolReport, cells: &[Rect; 9]) {
    let (full, overflowed) = (pool.peak as f32 / pool.capacity.max(1) as f32, pool.overflows > 0);
    table::number(ui, cells[5], &pool.live.to_string(), theme::TEXT);
    table::meter(ui, cells[6], full, if overflowed { theme::ERROR } else { theme::ACCENT });
    table::number(ui, cells[6], &pool.peak.to_string(), theme::TEXT);
    table::number(
        ui,
        cells[7],
        &pool.overflows.to_string(),
        if overflowed { theme::ERROR } else { theme::WEAK },
    );
    table::number(ui, cells[8], &widgets::bytes(pool.bytes), theme::WEAK);
    let summary = format!("{}: {} live, peak {} of {}", pool.name, pool.live, pool.peak, pool.capacity);
    let cells = ui.interact(cells[5].union(cells[6]), ui.make_persistent_id("usage"), Sense::hover());
    cells.widget_info(|| WidgetInfo::labeled(Role::Meter, true, &summary));
    cells.on_hover_text(summary);
}
