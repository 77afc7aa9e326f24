//! The atlas panel: pages, frames, clips, the images that they come from, and a scene's draw calls.

mod background;
mod batch_breaks;
mod canvas;
mod clips;
mod draw_calls;
mod edits;
mod frame;
mod frame_list;
mod images;
mod loss;
mod pages;
mod slicer;
mod timeline;

use eframe::egui::{self, Button, DragValue, Rect, Response, Ui, UiBuilder};
use lucide_icons::Icon;
use tickloft_project::{Asset, AssetKind};
use tickloft_shared::ids::RefKind;

use crate::context::Context;
use crate::context::commands::Command;
use crate::ui::theme::{self, GAP, ROW};
use crate::ui::widgets;

/// The height of a row with a thumbnail, in points.
const LINE: f32 = 26.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Pages,
    Frames,
    Clips,
    Images,
    DrawCalls,
}

const TABS: [(Tab, &str, &str); 5] = [
    (Tab::Pages, "Pages", "The packed pages, and what they cost"),
    (Tab::Frames, "Frames", "Pivots and nine-slice borders"),
    (Tab::Clips, "Clips", "Animations, with their timing and signals"),
    (Tab::Images, "Images", "Add, remove and slice images"),
    (Tab::DrawCalls, "Draw calls", "The scene's batches, and why each one ends"),
];

#[derive(Default)]
pub struct AtlasView {
    tab: Tab,
    /// Whether it is shown large, over the other panels.
    enlarged: bool,
    list: frame_list::FrameList,
    pages: pages::Pages,
    frame: frame::FrameEditor,
    clips: clips::Clips,
    images: images::Images,
    draw_calls: draw_calls::DrawCalls,
}

impl AtlasView {
    /// Selects a frame or a clip, and switches to its tab.
    pub fn open(&mut self, Asset { kind, name }: &Asset) {
        if *kind == AssetKind::Ref(RefKind::Clip) {
            self.clips.select(name);
            self.tab = Tab::Clips;
        } else {
            (self.list.selected, self.tab) = (vec![name.clone()], Tab::Frames);
        }
    }

    pub fn follow_rename(&mut self, old: &Asset, new: &Asset) {
        let names = match old.kind {
            AssetKind::Ref(RefKind::Clip) => std::slice::from_mut(&mut self.clips.selected),
            AssetKind::Ref(RefKind::Frame) => &mut self.list.selected[..],
            _ => return,
        };
        names.iter_mut().filter(|name| **name == old.name).for_each(|name| name.clone_from(&new.name));
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        if !self.enlarged {
            return self.contents(ui, cx);
        }
        let is_busy = ui.ctx().text_edit_focused() || ui.ctx().any_popup_open() || cx.shell.has_dialog();
        self.enlarged = is_busy || !ui.input(|input| input.key_pressed(egui::Key::Escape));
        let screen = ui.ctx().content_rect();
        let room = screen.shrink2(screen.size() * 0.07);
        egui::Area::new(ui.scope_id().with("enlarged")).fixed_pos(room.min).show(ui.ctx(), |ui| {
            widgets::card().fill(theme::panel()).shadow(ui.visuals().window_shadow).show(ui, |ui| {
                let (_, rect) = ui.allocate_space(room.size() - egui::Vec2::splat(22.0));
                self.contents(&mut part(ui, rect, "large"), cx);
            });
        });
    }

    fn contents(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (header, body) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + ROW + GAP);
        widgets::within(ui, header.with_max_y(header.top() + ROW), |ui| self.header(ui, cx));
        let ui = &mut part(ui, body, "body");
        let doc = cx.history.doc();
        let has_art = !(doc.atlases.is_empty() && doc.tile_sets.is_empty());
        if self.tab == Tab::Images {
            return self.images.show(ui, cx);
        }
        let Some(pictures) = cx.baking.pictures.clone().filter(|_| has_art || self.tab == Tab::DrawCalls)
        else {
            let (title, advice) = match has_art {
                true => ("Nothing to show yet", "Frames appear once the project has no errors."),
                false => ("No images yet", "Drop images, Aseprite files or sheets on the window."),
            };
            return widgets::empty_state(ui, Icon::Images, title, advice, |ui| {
                Command::Import.button(ui, cx)
            });
        };
        match self.tab {
            Tab::Clips => self.clips.show(ui, cx, &pictures, &self.list.selected),
            Tab::DrawCalls => self.draw_calls.show(ui, cx, &pictures),
            _ => {
                let (mut left, mut right) = beside_list(ui);
                if self.list.show(&mut left, cx, &pictures) {
                    self.tab = Tab::Frames;
                }
                if self.tab == Tab::Pages {
                    if self.pages.show(&mut right, cx, &pictures, &mut self.list) {
                        self.tab = Tab::Frames;
                    }
                } else if let Some((atlas, image)) =
                    self.frame.show(&mut right, cx, &pictures, &self.list.selected)
                {
                    self.images.open(atlas, image);
                    self.tab = Tab::Images;
                }
            }
        }
    }

    fn header(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (tab, title, about) in TABS {
            let button = ui.add(Button::selectable(self.tab == tab, title));
            if button
                .accessible_name(format!("Atlas {}", title.to_lowercase()))
                .on_hover_text(about)
                .clicked()
            {
                self.tab = tab;
            }
        }
        widgets::from_right(ui, |ui| {
            let (icon, name) = match self.enlarged {
                true => (Icon::Minimize2, "Put the atlas panel back"),
                false => (Icon::Maximize2, "Enlarge the atlas panel"),
            };
            self.enlarged ^= widgets::icon_button(ui, icon, name).clicked();
            let selected = &self.list.selected;
            if matches!(self.tab, Tab::Pages | Tab::Frames) && selected.len() > 1 {
                let make = widgets::button(ui, Icon::Film, &format!("Clip from {} frames", selected.len()));
                if make.clicked() {
                    self.clips.create(cx, selected);
                    self.tab = Tab::Clips;
                }
            }
        });
    }
}

/// A child `Ui` that is laid out in `rect` and clipped to it.
fn part(ui: &mut Ui, rect: Rect, name: &str) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(name));
    child.shrink_clip_rect(rect.expand(2.0));
    child
}

/// A narrow column for a list, and the rest.
fn beside_list(ui: &mut Ui) -> (Ui, Ui) {
    let all = ui.available_rect_before_wrap();
    let (list, rest) = all.split_left_right_at_x(all.left() + (all.width() * 0.27).clamp(110.0, 280.0));
    (part(ui, list, "list"), part(ui, rest.with_min_x(rest.left() + 10.0), "rest"))
}

/// A number with a short label inside it. `name` is what it is called in full.
fn number(ui: &mut Ui, field: DragValue, label: &str, name: &str, width: f32) -> Response {
    let field = field.prefix(if label.is_empty() { String::new() } else { format!("{label} ") });
    let field = field.clamp_existing_to_range(false).update_while_editing(false).clip_text(true);
    ui.add_sized([width, ROW], field).accessible_name(name).on_hover_text(name)
}
