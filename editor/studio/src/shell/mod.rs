//! The editor's window: a start page, or an open project with its menus, dock and dialogs.
//!
//! The shell is the only part that knows every feature. It draws their panels, and routes commands and requests.

mod bars;
mod commands;
mod dock;
mod features;
mod folding;
mod git;
mod help;
mod layout;
mod modal;
mod open_project;
mod palette;
mod preferences;
mod recent;
mod requests;
mod saving;
mod session;
mod start;

use std::path::{Path, PathBuf};

use eframe::egui::{self, Ui, ViewportCommand};
use tickloft_project::{Catalog, Project};
use tickloft_sim::Plugin;

use self::dock::Dock;
use self::layout::Layout;
use self::open_project::OpenProject;
use self::preferences::Preferences;
use self::recent::Recent;
use self::saving::Leave;
use self::start::StartPage;
use crate::context::graphics::{self, Graphics};
use crate::context::log::Level;
use crate::ui::theme;

/// What the editor starts with.
#[derive(Default)]
pub struct Setup {
    pub plugins: Vec<Plugin>,
    /// With the plugins' components.
    pub catalog: Catalog,
    /// With none, it shows the start page.
    pub project: Option<Project>,
    /// Play makes sound.
    pub speakers: bool,
    /// The studio's own program. With none, no game can be run in a window.
    pub program: Option<PathBuf>,
    /// Where preferences, recent projects, the layout and drafts of unsaved edits are kept. With none, they are not.
    pub config_folder: Option<PathBuf>,
}

pub struct Editor {
    graphics: Graphics,
    setup: Setup,
    preferences: Preferences,
    recent: Recent,
    start: StartPage,
    /// Boxed, since it is large enough to strain a stack.
    open: Option<(Box<OpenProject>, Dock)>,
    /// What the window is called. It is empty until the theme's fonts can be used.
    title: String,
    quitting: bool,
}

/// Opens the window, and returns when it is closed.
pub(crate) fn run(plugins: &[Plugin], catalog: Catalog, project: Option<Project>) -> Result<(), String> {
    let setup = Setup {
        plugins: plugins.to_vec(),
        catalog,
        project,
        speakers: true,
        program: std::env::current_exe().ok(),
        config_folder: tickloft_export::config_folder().ok(),
    };
    let size = Layout::load(setup.config_folder.as_deref()).window().unwrap_or(egui::vec2(1440.0, 900.0));
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("tickloft")
        .with_icon(eframe::icon_data::from_png_bytes(theme::MARK).unwrap_or_default())
        .with_inner_size(size)
        .with_min_inner_size([900.0, 560.0]);
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let state = creation.wgpu_render_state.as_ref().ok_or("there is no GPU")?;
        let (device, queue, egui) = (state.device.clone(), state.queue.clone(), state.renderer.clone());
        Ok(Box::new(Editor::new(Graphics { device, queue, egui }, setup)))
    });
    eframe::run_native(
        "Tickloft",
        eframe::NativeOptions {
            viewport,
            dithering: false,
            wgpu_options: graphics::wgpu_options(),
            ..Default::default()
        },
        create,
    )
    .map_err(|why| {
        let advice =
            "It needs a desktop and a GPU driver; `tickloft --help` lists the commands that work without";
        match why {
            // winit's errors name its own source files, which are of no use to the user, so they are left out.
            eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => {
                format!("cannot open the editor's window. {advice}")
            }
            why => format!("cannot open the editor ({why}). {advice}"),
        }
    })
}

impl Editor {
    pub fn new(graphics: Graphics, setup: Setup) -> Self {
        let recent = Recent::load(setup.config_folder.as_deref());
        let start = StartPage::new(&recent);
        let preferences = Preferences::new(setup.config_folder.as_deref());
        Self {
            graphics,
            setup,
            preferences,
            recent,
            start,
            open: None,
            title: String::new(),
            quitting: false,
        }
    }

    /// Draws one frame of the whole window.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        if self.title.is_empty() {
            theme::install(&ctx);
            self.preferences.load(&ctx);
            self.title = "Tickloft".into();
            return ctx.request_repaint();
        }
        self.preferences.keep(&ctx);
        if let Some(project) = self.setup.project.take() {
            self.enter(&ctx, project);
        }
        // Leaving waits for the next frame, since this one's picture still uses the project's textures.
        match self.open.as_mut().and_then(|(open, _)| open.saving.take_leaving()) {
            Some(Leave::Quit) => {
                self.quitting = true;
                self.forget_draft();
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Some(Leave::Close) => {
                self.forget_draft();
                (self.open, self.start) = (None, StartPage::new(&self.recent));
            }
            Some(Leave::Open(path)) => self.open_folder(&ctx, &path),
            Some(Leave::Reload) => self.open.iter_mut().for_each(|(open, _)| saving::reload(&mut open.cx)),
            None => {}
        }
        match &mut self.open {
            Some((open, dock)) => {
                let closing = ctx.input(|input| input.viewport().close_requested());
                if closing && !self.quitting && open.cx.history.is_unsaved() {
                    ctx.send_viewport_cmd(ViewportCommand::CancelClose);
                    open.saving.leave(&mut open.cx, Leave::Quit);
                }
                open.show(ui, dock);
            }
            None => {
                if let Some(path) = self.start.show(ui, &mut self.recent) {
                    self.open_folder(&ctx, &path);
                }
            }
        }
        self.retitle(&ctx);
    }

    /// How many bakes have been asked for since the project was opened.
    pub fn bakes_asked(&self) -> u64 {
        self.open.as_ref().map_or(0, |(open, _)| open.cx.baking.count)
    }

    /// The game that Play is running.
    pub fn game(&self) -> Option<&tickloft_sim::Game> {
        self.open.as_ref()?.0.features.play.game()
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.open.as_ref().is_some_and(|(open, _)| open.cx.history.is_unsaved())
    }

    fn open_folder(&mut self, ctx: &egui::Context, path: &Path) {
        ctx.request_repaint();
        match (Project::open(path, self.setup.catalog.clone()), &mut self.open) {
            (Ok(project), _) => self.enter(ctx, project),
            (Err(problems), Some((open, _))) => open.cx.log.announce(Level::Error, start::why(&problems)),
            (Err(problems), None) => self.start.error = Some(start::why(&problems)),
        }
    }

    fn enter(&mut self, ctx: &egui::Context, project: Project) {
        self.forget_draft();
        self.recent.add(project.root());
        let mut open = Box::new(OpenProject::new(ctx, &self.graphics, &self.setup, project));
        open.restore_session();
        let layout = Layout::load(self.setup.config_folder.as_deref());
        open.dock.folded = layout.is_folded().unwrap_or(ctx.content_rect().height() < folding::LOW_WINDOW);
        self.open = Some((open, Dock::new(ctx.content_rect().size(), layout)));
    }

    /// The user has saved the open project's edits, or chosen to lose them.
    fn forget_draft(&mut self) {
        if let Some((open, _)) = &mut self.open {
            open.saving.forget_draft();
        }
    }

    fn retitle(&mut self, ctx: &egui::Context) {
        let title = self.open.as_ref().map_or("Tickloft".into(), |(open, _)| {
            let cx = &open.cx;
            let mark = if cx.history.is_unsaved() { "• " } else { "" };
            format!("{mark}{} – Tickloft", cx.history.project().name())
        });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    /// Clears to the panels' colour, so that they need paint no background, which without a GPU takes most of a frame.
    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::panel().to_normalized_gamma_f32()
    }
}
