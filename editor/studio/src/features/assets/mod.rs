//! The asset browser: every file, frame and clip of the project, as a list or as thumbnails.

mod choosing;
mod commands;
mod dialogs;
mod edits;
mod menu;
mod preview;

use std::collections::HashSet;

use eframe::egui::{self, Align2, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use tickloft_project::edits::entities::Placeable;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use self::menu::menu;
use self::preview::{thumbnail, tooltip};
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::panels::Panel;
use crate::context::requests::{AssetDialog, Request};
use crate::ui::commands::NEW_FILES;
use crate::ui::theme::{self, GAP, ROW};
use crate::ui::widgets;
use crate::wording;

const GROUPS: &[(&str, AssetKind)] = &[
    ("Prefabs", AssetKind::Ref(RefKind::Prefab)),
    ("Scenes", AssetKind::Ref(RefKind::Scene)),
    ("Scripts", AssetKind::Ref(RefKind::Script)),
    ("Materials", AssetKind::Ref(RefKind::Material)),
    ("Effects", AssetKind::Ref(RefKind::Effect)),
    ("Timelines", AssetKind::Ref(RefKind::Timeline)),
    ("Rigs", AssetKind::Ref(RefKind::Rig)),
    ("Graphs", AssetKind::Ref(RefKind::Graph)),
    ("Screens", AssetKind::Ref(RefKind::Screen)),
    ("Sounds", AssetKind::Ref(RefKind::Sound)),
    ("Frames", AssetKind::Ref(RefKind::Frame)),
    ("Clips", AssetKind::Ref(RefKind::Clip)),
    ("Tile sets", AssetKind::Ref(RefKind::TileSet)),
    ("Atlases", AssetKind::Atlas),
    ("Fonts", AssetKind::Font),
    ("String tables", AssetKind::StringTable),
    ("Recordings", AssetKind::Recording),
    ("Values", AssetKind::Ref(RefKind::Value)),
    ("Tags", AssetKind::Ref(RefKind::Tag)),
    ("Signals", AssetKind::Ref(RefKind::Signal)),
];
const LINE: f32 = 26.0;
/// The least size of a thumbnail with its name.
const TILE: egui::Vec2 = vec2(68.0, 76.0);
/// Of a longer group, only what is in sight is laid out.
const SHORT_GROUP: usize = 100;

#[derive(Default)]
pub struct Assets {
    query: String,
    tiles: bool,
    /// The one kind that is shown, if not all are.
    only: Option<AssetKind>,
    /// The groups that the user has toggled from their default: unfolded for files, and folded for the rest.
    turned: HashSet<AssetKind>,
    /// What F2 and Delete are for. It is always in the list, so they never act on what cannot be seen.
    pub chosen: Option<Asset>,
    scrolls_to_chosen: bool,
    /// Whether plain keys were this panel's in the last frame.
    had_keys: bool,
}

impl Assets {
    pub fn ask(&self, cx: &mut Context, dialog: AssetDialog) {
        dialogs::ask(cx, dialog);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            egui::Popup::menu(&widgets::icon_button(ui, Icon::Plus, "New asset")).show(|ui| {
                ui.set_min_width(200.0);
                NEW_FILES.iter().for_each(|command| command.menu_item(ui, cx));
                ui.separator();
                Command::Import.menu_item(ui, cx);
            });
            let (glyph, other) = match self.tiles {
                true => (Icon::List, "Show as a list"),
                false => (Icon::LayoutGrid, "Show as thumbnails"),
            };
            self.tiles ^= widgets::icon_button(ui, glyph, other).clicked();
            let filter = widgets::tool(ui, Icon::ListFilter, "Kind of asset", self.only.is_some());
            egui::Popup::menu(&filter.on_hover_text("Show one kind of asset")).show(|ui| {
                ui.selectable_value(&mut self.only, None, "Every kind");
                GROUPS
                    .iter()
                    .for_each(|&(title, kind)| _ = ui.selectable_value(&mut self.only, Some(kind), title));
            });
            widgets::search(ui, &mut self.query, "Search assets");
        });
        let (files, searching, mut any) = (cx.asset_files(), !self.query.trim().is_empty(), false);
        let (step, mut listed, mut has_chosen) = (self.take_keys(ui, cx), Vec::new(), false);
        // Each search starts at the top, and the whole list is as it was left.
        ScrollArea::vertical().id_salt((self.query.trim(), self.only)).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let pictures = cx.baking.pictures.clone();
            let only = self.only;
            for &(title, kind) in GROUPS.iter().filter(|(_, kind)| only.is_none_or(|only| only == *kind)) {
                let mut names: Vec<&str> = match (kind, pictures.as_deref()) {
                    (AssetKind::Ref(RefKind::Frame), Some(all)) => {
                        all.frames.keys().map(|it| &**it).collect()
                    }
                    (AssetKind::Ref(RefKind::Clip), Some(all)) => {
                        all.baked.debug.clips.iter().map(|clip| &*clip.name).collect()
                    }
                    (AssetKind::Ref(RefKind::Value), Some(all)) => {
                        // The fields of a script's data are listed once, as that data.
                        let (header, scripts) = (&all.baked.pack.header, &all.baked.pack.scripts);
                        let data = |value: &str| {
                            scripts.variables.iter().find(|data| value.split('.').next() == Some(&data.name))
                        };
                        let mut names: Vec<_> = header
                            .settings
                            .values
                            .iter()
                            .map(|it| data(&it.name).map_or(&*it.name, |data| &data.name))
                            .collect();
                        names.dedup();
                        names
                    }
                    (AssetKind::Ref(RefKind::Tag), Some(all)) => {
                        all.baked.pack.header.tags.iter().map(|it| &**it).collect()
                    }
                    (AssetKind::Ref(RefKind::Signal), Some(all)) => {
                        all.baked.pack.header.signals.iter().map(|it| &**it).collect()
                    }
                    _ => files.iter().filter(|(_, it)| it.kind == kind).map(|(_, it)| &*it.name).collect(),
                };
                names.retain(|name| !name.contains('#'));
                if searching {
                    names.retain(|name| widgets::matches(&format!("{name} {}", kind.noun()), &self.query));
                }
                any |= !names.is_empty();
                if !names.is_empty() && self.header(ui, title, kind, names.len(), searching) {
                    let names = wording::sorted(names);
                    has_chosen |=
                        self.chosen.as_ref().is_some_and(|it| it.kind == kind && names.contains(&&*it.name));
                    listed.extend(
                        step.iter().flat_map(|_| &names).map(|&name| Asset { kind, name: name.into() }),
                    );
                    self.group(ui, cx, kind, &names);
                }
            }
            if !any {
                let advice = "Search by name or by kind, as in \"coin sound\".";
                widgets::empty_state(ui, Icon::SearchX, "No asset matches", advice, |_| {});
            }
        });
        // Frames, clips and names come from the bake, which may not know a new name yet.
        self.chosen
            .take_if(|asset| !has_chosen && (asset.kind.is_file() || !cx.baking.is_behind(&cx.history)));
        self.had_keys = cx.has_keys(Panel::Assets);
        if let Some(by) = step {
            self.step(cx, &listed, by);
        }
    }

    /// Returns whether the group is unfolded.
    fn header(&mut self, ui: &mut Ui, title: &str, kind: AssetKind, count: usize, searching: bool) -> bool {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::click());
        if response.clicked() && !self.turned.remove(&kind) {
            self.turned.insert(kind);
        }
        let open = searching || self.only.is_some() || kind.is_file() != self.turned.contains(&kind);
        response.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, open, title));
        let color = if response.hovered() { theme::strong() } else { theme::weak() };
        let chevron = if open { Icon::ChevronDown } else { Icon::ChevronRight };
        widgets::paint_icon(ui, rect.left_center() + vec2(8.0, 0.0), chevron, color);
        let text = rect.with_min_x(rect.left() + 18.0).with_max_x(rect.right() - 12.0);
        widgets::paint_text(ui, text, Align2::LEFT_CENTER, title, theme::bold(11.5), color);
        widgets::paint_text(
            ui,
            text,
            Align2::RIGHT_CENTER,
            &count.to_string(),
            theme::small(),
            theme::weak(),
        );
        open
    }

    fn group(&mut self, ui: &mut Ui, cx: &mut Context, kind: AssetKind, names: &[&str]) {
        let width = ui.available_width();
        let columns = if self.tiles { ((width / TILE.x) as usize).max(1) } else { 1 };
        let cell = vec2(width / columns as f32, if self.tiles { TILE.y } else { LINE });
        let (_, whole) = ui.allocate_space(vec2(width, cell.y * names.len().div_ceil(columns) as f32));
        for (at, name) in names.iter().enumerate() {
            let rect = Rect::from_min_size(
                whole.min + cell * vec2((at % columns) as f32, (at / columns) as f32),
                cell,
            );
            if self.scrolls_to_chosen
                && self.chosen.as_ref().is_some_and(|it| it.kind == kind && it.name == *name)
            {
                ui.scroll_to_rect_animation(rect, None, egui::style::ScrollAnimation::none());
                self.scrolls_to_chosen = false;
            }
            if names.len() <= SHORT_GROUP || ui.is_rect_visible(rect) {
                self.item(ui, cx, rect, Asset { kind, name: (*name).to_owned() });
            }
        }
    }

    fn item(&mut self, ui: &mut Ui, cx: &mut Context, rect: Rect, asset: Asset) {
        let response = ui.interact(rect, ui.make_persistent_id(&asset), Sense::click_and_drag());
        let selected = self.chosen.as_ref() == Some(&asset);
        let name = format!("{} {}", wording::capitalised(asset.kind.noun()), asset.name);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, &name));
        if response.drag_started() {
            response.dnd_set_drag_payload(asset.clone());
            cx.viewport.placing = None;
        }
        response.context_menu(|ui| menu(ui, cx, &asset));
        if response.double_clicked() {
            cx.shell.request(Request::Edit(asset.clone()));
        } else if response.clicked() {
            cx.shell.request(Request::Show(asset.clone()));
        }
        if !ui.is_rect_visible(rect) {
            return;
        }
        if selected || response.contains_pointer() || response.has_focus() {
            ui.painter().rect_filled(
                rect,
                theme::RADIUS,
                if selected { theme::selected() } else { theme::control() },
            );
        }
        let color = if selected { theme::strong() } else { theme::text() };
        if self.tiles {
            let (picture, label) = rect.shrink(3.0).split_top_bottom_at_y(rect.bottom() - 19.0);
            ui.painter().rect_filled(picture, theme::RADIUS, theme::sunken());
            thumbnail(ui, cx, picture.shrink(GAP), &asset, response.hovered());
            let short =
                asset.name.rsplit('/').next().filter(|it| it.parse::<u32>().is_err()).unwrap_or(&asset.name);
            widgets::paint_text(ui, label, Align2::CENTER_CENTER, short, theme::small(), color);
        } else {
            let picture = Rect::from_center_size(rect.left_center() + vec2(16.0, 0.0), vec2(20.0, 20.0));
            thumbnail(ui, cx, picture, &asset, response.hovered());
            let label = rect.with_min_x(rect.left() + 34.0).with_max_x(rect.right() - ROW - 8.0);
            widgets::paint_text(ui, label, Align2::LEFT_CENTER, &asset.name, theme::body(), color);
            end_button(ui, cx, &response, &asset);
        }
        response.on_hover_ui(|ui| tooltip(ui, cx, &asset));
    }
}

/// The button at a row's end, which places a prefab or a frame, or plays a sound.
fn end_button(ui: &mut Ui, cx: &mut Context, row: &Response, asset: &Asset) {
    let (is_sound, placeable) = (asset.kind == AssetKind::Ref(RefKind::Sound), Placeable::of(asset));
    let (glyph, verb, on, about) = match &placeable {
        Some(_) => (
            Icon::Crosshair,
            "Place",
            cx.viewport.placing == placeable,
            "Place one with each click in the scene",
        ),
        None if is_sound && cx.assets.is_playing(&asset.name) => (Icon::Square, "Silence", true, "Stop"),
        None if is_sound => (Icon::Play, "Hear", false, "Play the sound"),
        None => return,
    };
    let button = widgets::within(ui, row.rect.with_min_x(row.rect.right() - ROW - 8.0), |ui| {
        ui.multiply_opacity(if on || row.contains_pointer() { 1.0 } else { 0.35 });
        widgets::tool(ui, glyph, &format!("{verb} {}", asset.name), on)
    });
    match button.on_hover_text(about).clicked() {
        true if is_sound => cx.shell.open(asset),
        true => {
            cx.viewport.placing = placeable.filter(|_| !on);
            cx.shell.reveal(Panel::Scene);
        }
        false => {}
    }
}
