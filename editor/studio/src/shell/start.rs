//! The start page: make a project from a template, or open one.

use std::path::{Path, PathBuf};

use eframe::egui::{
    self, Align2, CentralPanel, Frame, Rect, RichText, ScrollArea, Sense, TextureHandle, Ui, vec2,
};
use lucide_icons::Icon;
use tickloft_project::{Problem, Problems, Template, check_file_name};

use super::recent::Recent;
use crate::context::commands::Command;
use crate::features::manual::Manual;
use crate::ui::path_field::{PathField, Wanted};
use crate::ui::{theme, widgets};
use crate::wording;

const WIDTH: f32 = 1020.0;
/// The page's height when it has one row of templates.
const HEIGHT: f32 = 520.0;
const MOST_ACROSS: usize = 7;

pub struct StartPage {
    template: usize,
    /// Each template's picture, loaded when the page is first drawn.
    pictures: Vec<Option<TextureHandle>>,
    mark: Option<TextureHandle>,
    name: String,
    location: PathField,
    open: PathField,
    pub error: Option<String>,
    /// It covers the page while it is open.
    manual: Option<Box<Manual>>,
}

/// Why a project could not be made or opened.
pub fn why(problems: &Problems) -> String {
    problems.0.iter().map(Problem::summary).collect::<Vec<_>>().join("\n")
}

impl StartPage {
    pub fn new(recent: &Recent) -> Self {
        let beside_last = recent.folders.first().and_then(|last| last.parent()).map(Path::to_owned);
        let location = beside_last.or_else(std::env::home_dir).unwrap_or_default();
        Self {
            template: 0,
            pictures: Vec::new(),
            mark: None,
            name: "My game".into(),
            location: PathField::new(Wanted::Folder, &location),
            open: PathField::new(Wanted::Folder, Path::new("")),
            error: None,
            manual: None,
        }
    }

    /// Returns the project that the user wants opened.
    pub fn show(&mut self, ui: &mut Ui, recent: &mut Recent) -> Option<PathBuf> {
        if Command::Help.take_keys(ui.ctx()) {
            self.manual.get_or_insert_default();
        }
        if let Some(manual) = &mut self.manual {
            let page = CentralPanel::no_frame().frame(Frame::new().inner_margin(10)).show(ui, |ui| {
                let is_left = widgets::button(ui, Icon::House, "Start page").clicked();
                manual.show(ui);
                is_left
            });
            self.manual.take_if(|_| page.inner);
            return None;
        }
        let mut wanted = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        CentralPanel::no_frame().frame(Frame::new().fill(theme::backdrop())).show(ui, |ui| {
            let room = ui.available_size();
            let margin = vec2((room.x - WIDTH) / 2.0, (room.y - HEIGHT) * 0.4).max(vec2(16.0, 16.0));
            let page =
                Rect::from_min_max(ui.max_rect().min + margin, ui.max_rect().max - vec2(margin.x, 0.0));
            let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(page));
            ui.spacing_mut().interact_size.y = 26.0;
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.banner(ui);
                ui.add_space(18.0);
                ui.spacing_mut().item_spacing.x = 16.0;
                let width = ui.available_width() - 16.0;
                ui.horizontal_top(|ui| {
                    let made = column(ui, width * 0.64, "New project", |ui| self.new_project(ui));
                    let opened =
                        column(ui, width * 0.36, "Open a project", |ui| self.open_project(ui, recent));
                    wanted = made.or(opened).or(wanted.take());
                });
                if let Some(error) = &self.error {
                    ui.add_space(12.0);
                    ui.spacing_mut().item_spacing.x = theme::GAP;
                    widgets::message(ui, Icon::CircleX, theme::error(), error);
                }
            });
        });
        wanted
    }

    fn banner(&mut self, ui: &mut Ui) {
        self.mark = self.mark.take().or_else(|| picture(ui.ctx(), theme::MARK));
        ui.horizontal(|ui| {
            let (_, rect) = ui.allocate_space(vec2(56.0, 56.0));
            self.mark.iter().for_each(|mark| egui::Image::new(mark).paint_at(ui, rect));
            ui.add_space(theme::GAP);
            ui.vertical(|ui| {
                ui.label(RichText::new("Tickloft").font(theme::bold(28.0)).color(theme::strong()));
                ui.weak("Design a level, run it on a phone, and watch its frame times live.");
            });
            if widgets::from_right(ui, |ui| widgets::button(ui, Icon::BookOpen, "Manual")).clicked() {
                self.manual = Some(Box::default());
            }
        });
    }

    fn new_project(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        if self.pictures.is_empty() {
            self.pictures =
                Template::ALL.iter().map(|template| picture(ui.ctx(), template.picture?)).collect();
        }
        let across = Template::ALL.len().clamp(3, MOST_ACROSS);
        let width = (ui.available_width() + theme::GAP) / across as f32 - theme::GAP;
        ui.horizontal_wrapped(|ui| {
            for (at, (template, picture)) in Template::ALL.iter().zip(&self.pictures).enumerate() {
                if card(ui, width.floor(), template, picture.as_ref(), at == self.template).clicked() {
                    self.template = at;
                }
            }
        });
        ui.label(Template::ALL[self.template].about);
        ui.add_space(theme::GAP);
        ui.weak("Name");
        let name = widgets::text_field(ui, &mut self.name, "Project name", "", ui.available_width());
        ui.weak("Location");
        let location = self.location.show(ui, "Location", "The folder that will hold the project's folder");
        ui.add_space(theme::GAP);
        let entered = widgets::entered(&name) || widgets::entered(&location);
        let clicked = widgets::from_right(ui, |ui| widgets::primary(ui, "Create project", true)).clicked();
        (clicked || entered).then(|| self.create())?.map_err(|why| self.error = Some(why)).ok()
    }

    fn create(&self) -> Result<PathBuf, String> {
        let name = self.name.trim();
        let checked = if name.contains('/') { Err("it has a /".into()) } else { check_file_name(name) };
        checked.map_err(|why| format!("Give the project a name that a folder can have: {why}."))?;
        let folder = self.location.path().ok_or("Choose a location for the project.")?.join(name);
        Template::ALL[self.template].create(&folder).map_err(|problems| why(&problems))?;
        Ok(folder)
    }

    fn open_project(&mut self, ui: &mut Ui, recent: &mut Recent) -> Option<PathBuf> {
        let mut wanted = None;
        if recent.folders.is_empty() {
            ui.weak("The projects that you open will be listed here.");
        }
        for folder in recent.folders.clone() {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let row = recent_row(ui, &name, &folder);
            let end = row.rect.with_min_x(row.rect.right() - 30.0);
            if row.contains_pointer()
                && widgets::within(ui, end, |ui| widgets::icon_button(ui, Icon::X, "Remove from the list"))
                    .clicked()
            {
                recent.forget(&folder);
            } else if row.clicked() {
                wanted = Some(folder);
            }
        }
        ui.add_space(theme::GAP);
        ui.weak("Folder");
        let field = self.open.show(ui, "Project folder", "A folder with a project.ron");
        ui.add_space(theme::GAP);
        let path = self.open.path();
        let clicked =
            widgets::from_right(ui, |ui| widgets::primary(ui, "Open project", path.is_some())).clicked();
        let entered = widgets::entered(&field);
        wanted.or(path.filter(|_| clicked || entered))
    }
}

fn column<R>(ui: &mut Ui, width: f32, title: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let card = widgets::card().fill(theme::panel()).inner_margin(16).show(ui, |ui| {
        ui.vertical(|ui| {
            ui.set_width(width - 34.0);
            ui.spacing_mut().item_spacing.x = theme::GAP;
            ui.label(RichText::new(title).heading().color(theme::strong()));
            ui.add_space(theme::GAP);
            contents(ui)
        })
    });
    card.inner.inner
}

fn picture(ctx: &egui::Context, png: &[u8]) -> Option<TextureHandle> {
    let image = image::load_from_memory(png).ok()?.into_rgba8();
    let pixels =
        egui::ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image);
    Some(ctx.load_texture("start page", pixels, Default::default()))
}

/// A template: its picture, which is 4 by 3, over its name.
fn card(
    ui: &mut Ui,
    width: f32,
    template: &Template,
    picture: Option<&TextureHandle>,
    selected: bool,
) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, (width - 8.0) * 0.75 + 32.0), Sense::click());
    response
        .widget_info(|| egui::WidgetInfo::selected(egui::Role::RadioButton, true, selected, template.name));
    let (fill, edge) = match (selected, response.hovered() || response.has_focus()) {
        (true, _) => (theme::selected(), theme::accent()),
        (_, true) => (theme::hovered(), theme::border()),
        _ => (theme::raised(), theme::border()),
    };
    ui.painter().rect(rect, 6, fill, (1.0, edge), egui::StrokeKind::Inside);
    let (top, label) = rect.shrink(4.0).split_top_bottom_at_y(rect.bottom() - 28.0);
    match picture {
        Some(picture) => egui::Image::new(picture).corner_radius(theme::RADIUS).paint_at(ui, top),
        None => widgets::paint_icon(ui, top.center(), Icon::Gamepad2, theme::accent()),
    }
    let name = wording::capitalised(template.name);
    widgets::paint_text(ui, label, Align2::CENTER_CENTER, &name, theme::bold(12.5), theme::strong());
    response.on_hover_text(template.about)
}

/// A row for a recent project. It leaves room at its right for a button.
fn recent_row(ui: &mut Ui, name: &str, folder: &Path) -> egui::Response {
    let row = widgets::Row { height: 42.0, ..widgets::Row::new("", false) }.show(ui, Sense::click());
    let text = row.rect.shrink(5.0).with_min_x(row.rect.left() + 36.0).with_max_x(row.rect.right() - 35.0);
    let (glyph, color, about) = match folder.exists() {
        true => (Icon::Folder, theme::accent(), folder.to_string_lossy()),
        false => (Icon::FolderX, theme::warning(), format!("Not found: {}", folder.display()).into()),
    };
    widgets::paint_icon(ui, row.rect.left_center() + vec2(18.0, 0.0), glyph, color);
    widgets::paint_text(ui, text, Align2::LEFT_TOP, name, theme::bold(12.5), theme::strong());
    widgets::paint_text(ui, text, Align2::LEFT_BOTTOM, &about, theme::small(), theme::weak());
    row.accessible_name(name).on_hover_text(about)
}
