//! What surrounds the panels: the menus and toolbar, the status bar, and cards for progress and news.

use std::time::Duration;

use eframe::egui::{self, Align2, Button, Frame, Id, Margin, ProgressBar, Rect, Ui, vec2};
use lucide_icons::Icon;

use super::features::Features;
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::commands::Command::*;
use crate::context::log::Level;
use crate::context::panels::Panel;
use crate::ui::commands::{ARRANGE, NEW_FILES, menu_items};
use crate::ui::{icons, theme, widgets};
use crate::wording;

/// Each menu's groups, which have lines between them.
const MENUS: &[(&str, &[&[Command]])] = &[
    ("File", &[&[Open, Save, Reload], &[Import, Export], &[Settings, Preferences, SetUpGit], &[Close, Quit]]),
    (
        "Edit",
        &[
            &[Undo, Redo, History],
            &[Cut, Copy, Paste, Duplicate, Delete],
            &[SelectAll, SelectNone],
            &[FindInScript, SearchProject],
            &[DeleteScene],
        ],
    ),
    (
        "Entity",
        &[
            &[MoveTool, RotateTool, ScaleTool, ShapeTool, TerrainPen, RegionTool],
            &[TraceOutline],
            &[RenameEntity, Group, Unparent],
            &[Hide, Lock, ShowAll],
            &[MakePrefab, MakeVariant, EditPrefab, ApplyOverrides, RevertOverrides, Unpack],
        ],
    ),
    ("Arrange", ARRANGE),
    ("Add", &[&[NewEntity, NewTileMap, NewLevel], NEW_FILES]),
    (
        "View",
        &[
            &[FrameAll, FrameSelection, ActualSize, Overview],
            &[Snap, SnapToEntities],
            &[ShowGrid, OutlineColliders, ShowLights, ShowParallax, AnimateParticles],
            &[NextTab, CloseTab],
            &[Palette, Maximise, FoldBelow, ResetLayout],
        ],
    ),
    (
        "Run",
        &[
            &[Play, PlayGame, PlayFromCursor, PlayFromSave, Restart],
            &[Pause, Step, Stop],
            &[Colliders, Inspect],
            &[RunInWindow, RunOnPhone, Phones],
            &[Connect, Disconnect],
            &[RunTests, RecordTest, KeepRun, KeepSave],
            &[SaveCapture, ExportTrace, FitBudgets],
        ],
    ),
    (
        "Debug",
        &[
            &[Continue, RunBack],
            &[StepOver, StepInto, StepOut, StepBack, StepBackInto],
            &[ToggleBreakpoint, RemoveBreakpoints],
            &[PlotValue],
        ],
    ),
    (
        "Help",
        &[&[Help, Manual, SearchManual], &[Tutorial, ComponentReference, ScriptReference], &[ReleaseNotes]],
    ),
];

/// How long news stays. An error stays until it is dismissed.
const NOTICE_SECONDS: f64 = 10.0;
/// For a task that ends sooner, a card would only flicker.
const CARD_DELAY: Duration = Duration::from_millis(300);
const CARD_WIDTH: f32 = 360.0;

fn bar(panel: egui::Panel, margin: Margin) -> egui::Panel {
    panel
        .resizable(false)
        .show_separator_line(false)
        .frame(Frame::new().fill(theme::backdrop()).inner_margin(margin))
}

pub fn top(ui: &mut Ui, cx: &mut Context) {
    bar(egui::Panel::top("toolbar"), Margin::symmetric(8, 6)).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 26.0;
        let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), egui::Sense::hover());
        let menus_end = widgets::within(ui, whole, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (title, groups) in MENUS {
                let button = ui.add(Button::new(*title).frame_when_inactive(false));
                egui::Popup::menu(&button).show(|ui| {
                    // A low window or a large scale must not put a menu's end out of reach.
                    let room = ui.ctx().content_rect().height() - 90.0;
                    ui.set_max_height(room + 50.0);
                    egui::ScrollArea::vertical().max_height(room).show(ui, |ui| menu_items(ui, cx, groups));
                    if *title == "View" {
                        panels_menu(ui, cx);
                    } else if *title == "Help" {
                        ui.weak(concat!("Tickloft ", env!("CARGO_PKG_VERSION")));
                    }
                });
            }
            ui.add(egui::Separator::default().spacing(14.0).shrink(4.0));
            [Save, Undo, Redo].into_iter().for_each(|command| command.tool(ui, cx));
            ui.spacing_mut().item_spacing.x = theme::GAP;
            let menus_end = ui.min_rect().right();
            widgets::from_right(ui, |ui| {
                Export.button(ui, cx);
                RunOnPhone.button(ui, cx);
            });
            menus_end
        });
        let transport = Rect::from_center_size(whole.center(), vec2(4.0 * 26.0 + 3.0 * 2.0, 26.0));
        let transport =
            transport.translate(vec2((menus_end + 2.0 * theme::GAP - transport.left()).max(0.0), 0.0));
        let fill = if cx.runs.is_playing() { theme::primary() } else { theme::control() };
        ui.painter().rect_filled(transport.expand(1.0), 5, fill);
        widgets::within(ui, transport, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            [Play, Pause, Step, Stop].into_iter().for_each(|command| command.tool(ui, cx));
        });
    });
}

fn panels_menu(ui: &mut Ui, cx: &mut Context) {
    let arrow = widgets::icon(Icon::ChevronRight);
    let button = Button::new((widgets::icon(Icon::PanelsTopLeft), "Panels")).right_text(arrow).gap(8.0);
    let (button, _) = egui::containers::menu::SubMenuButton::from_button(button).ui(ui, |ui| {
        let mut panels = Panel::ALL.to_vec();
        panels.sort_by_key(|panel| panel.title());
        // In one column they would not fit a low window.
        ui.set_width(260.0);
        ui.columns(2, |columns| {
            for (ui, half) in columns.iter_mut().zip(panels.chunks(panels.len().div_ceil(2))) {
                cx.shell.reveal_all(half.iter().copied().filter(|panel| ui.button(panel.title()).clicked()));
            }
        });
    });
    button.accessible_name("Panels");
}

pub fn status(ui: &mut Ui, features: &Features, cx: &mut Context) {
    bar(egui::Panel::bottom("status"), Margin::symmetric(10, 1)).show(ui, |ui| {
        ui.style_mut().override_font_id = Some(theme::small());
        widgets::from_right(ui, |ui| {
            let errors = cx.baking.errors();
            let warnings = cx.baking.problems.len() - errors;
            let (level, text) = match (errors, warnings) {
                _ if cx.baking.is_behind(&cx.history) => (Level::Info, "Checking…".into()),
                (0, 0) => (Level::Success, "No problems".into()),
                (0, _) => (Level::Warning, wording::count(warnings, "warning", "warnings")),
                _ => (Level::Error, wording::count(errors, "error", "errors")),
            };
            let (glyph, color) = icons::level(level);
            let button =
                Button::new((widgets::icon(glyph).color(color), text.as_str())).frame_when_inactive(false);
            if ui.add(button.min_size(vec2(104.0, 0.0))).accessible_name(text).clicked() {
                cx.shell.reveal(Panel::Problems);
            }
            match cx.history.is_unsaved() {
                true => ui.colored_label(theme::warning(), "Unsaved edits"),
                false => ui.weak("Saved"),
            };
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.label(cx.history.project().name())
                    .on_hover_text(cx.history.project().root().to_string_lossy());
                let hint = hint(ui, features, cx);
                ui.add_space(theme::GAP);
                ui.add(egui::Label::new(egui::RichText::new(hint).weak()).truncate());
            });
        });
    });
}

/// What can be done in the panel that was in the middle in the last frame.
fn hint(ui: &Ui, features: &Features, cx: &Context) -> String {
    let keys = |tips: &[(Command, &str)]| {
        let bound =
            tips.iter().map(|(command, does)| (command.keys(ui), does)).filter(|(keys, _)| !keys.is_empty());
        Vec::from_iter(bound.map(|(keys, does)| format!("{keys} {does}"))).join("  ·  ")
    };
    let tips: &[&str] = match (cx.shell.middle, &cx.viewport.placing) {
        (Some(Panel::Scene), Some(placeable)) => {
            return format!("Click in the scene to place {}. Escape ends placing.", placeable.name());
        }
        (Some(Panel::Scene), None) => &[features.scene.hint(cx)],
        (Some(Panel::Game), _) if cx.runs.is_playing() => {
            &["Edits reach the running game", "Ctrl and a click selects a live entity"]
        }
        (Some(Panel::Scripts), _) => {
            return keys(&[
                (Complete, "completes"),
                (FindInScript, "finds"),
                (GoToDefinition, "goes to a definition"),
                (Help, "explains a word"),
            ]);
        }
        _ => {
            return keys(&[
                (Palette, "finds any command, panel or asset"),
                (Help, "explains what you point at"),
            ]);
        }
    };
    tips.join("  ·  ")
}

pub fn cards(ctx: &egui::Context, features: &mut Features, cx: &mut Context) {
    let now = ctx.input(|input| input.time);
    if let Some(notice) = cx.log.notice.as_mut().filter(|notice| notice.level != Level::Error) {
        match *notice.since.get_or_insert(now) + NOTICE_SECONDS - now {
            ..=0.0 => cx.log.notice = None,
            left => ctx.request_repaint_after(Duration::from_secs_f64(left)),
        }
    }
    let ages = cx.tasks.running().iter().map(|task| task.started.elapsed());
    let (tasks, young): (Vec<_>, Vec<_>) = ages.partition(|&age| age >= CARD_DELAY);
    if !young.is_empty() || cx.baking.is_busy() {
        ctx.request_repaint_after(CARD_DELAY);
    }
    let baking = cx.baking.stage();
    if tasks.is_empty() && baking.is_none() && cx.log.notice.is_none() && !features.importer.has_offer() {
        return;
    }
    let area = egui::Area::new(Id::unique("cards")).order(egui::Order::Foreground);
    area.anchor(Align2::RIGHT_BOTTOM, vec2(-14.0, -34.0)).show(ctx, |ui| {
        ui.set_width(CARD_WIDTH);
        let card = widgets::card().shadow(ui.visuals().popup_shadow);
        if let Some(stage) = baking {
            card.show(ui, |ui| {
                ui.label(widgets::bold("Baking"));
                ui.weak(format!("{}: {} of {}", stage.label, stage.done, stage.total));
                ui.add(ProgressBar::new(stage.share).desired_height(4.0).fill(theme::accent()));
            });
        }
        for task in cx.tasks.running().iter().filter(|task| task.started.elapsed() >= CARD_DELAY) {
            card.show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label(widgets::bold(task.kind.title()));
                    if widgets::from_right(ui, |ui| {
                        ui.add_enabled(task.job.check().is_ok(), Button::new("Cancel"))
                    })
                    .clicked()
                    {
                        task.job.cancel();
                    }
                });
                let Some(progress) = task.progress() else { return };
                ui.weak(progress.to_string());
                if let Some((done, total)) = progress.count {
                    ui.add(
                        ProgressBar::new(done as f32 / total.max(1) as f32)
                            .desired_height(4.0)
                            .fill(theme::accent()),
                    );
                }
            });
        }
        if features.importer.has_offer() {
            card.show(ui, |ui| features.importer.show_offer(ui, cx));
        }
        let dismissed = cx.log.notice.as_ref().is_some_and(|notice| {
            let (glyph, color) = icons::level(notice.level);
            let shown = card.show(ui, |ui| {
                ui.set_min_width(ui.available_width());
                let corner =
                    Rect::from_min_size(ui.max_rect().right_top() + vec2(-18.0, -3.0), vec2(22.0, 22.0));
                ui.allocate_ui(vec2(ui.available_width() - theme::ROW, 0.0), |ui| {
                    widgets::message(ui, glyph, color, &notice.text)
                });
                widgets::within(ui, corner, |ui| widgets::icon_button(ui, Icon::X, "Dismiss").clicked())
            });
            shown.inner
        });
        if dismissed {
            cx.log.notice = None;
        }
    });
}
