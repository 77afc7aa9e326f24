//! Gathers what the overview shows, on a thread of its own: each scene's picture, and where it leads.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use eframe::egui::{Rect, Ui};
use glam::UVec2;
use tickloft_bake::BakeExt;
use tickloft_project::edits::levels::LevelTable;
use tickloft_render::{FORMAT, Offscreen, RenderError, Renderer};
use tickloft_shared::ids::SceneId;
use tickloft_sim::{Game, Options, Screen};

use crate::context::Context;
use crate::context::graphics::EguiTexture;
use crate::context::log::Level;
use crate::context::tasks::threads;

/// The size of a scene's picture, in pixels.
const PICTURE: UVec2 = UVec2::new(384, 216);
/// A scene is pictured after this many steps, when it has faded in and its scripts have built it.
const STEPS: u32 = 40;

enum Finding {
    Exits(BTreeMap<String, BTreeSet<String>>),
    Scene(String, Box<Game>),
}

#[derive(Default)]
pub struct Survey {
    /// For each scene, the others that it names.
    pub exits: BTreeMap<String, BTreeSet<String>>,
    /// The scenes of each table of levels, in order.
    pub levels: Vec<Vec<String>>,
    pictures: BTreeMap<String, (Offscreen, EguiTexture)>,
    /// The revision of the document that it is of.
    revision: u64,
    /// While it is under way. The renderer goes with it, so that no scene's pages stay on the GPU.
    running: Option<Box<(Receiver<Finding>, Renderer)>>,
}

impl Survey {
    /// Takes in one finding, and starts again if the document has changed.
    pub fn update(&mut self, cx: &mut Context) {
        let Some((findings, renderer)) = self.running.as_deref_mut() else { return self.start(cx) };
        match findings.try_recv() {
            Ok(Finding::Exits(exits)) => self.exits = exits,
            Ok(Finding::Scene(name, game)) => match draw(renderer, &game) {
                Ok(picture) => {
                    drop(self.pictures.insert(name, (picture, EguiTexture::new(&cx.host.graphics))))
                }
                Err(why) => cx.log.add(Level::Warning, format!("The scene {name} cannot be pictured: {why}")),
            },
            Err(TryRecvError::Empty) => return,
            Err(TryRecvError::Disconnected) => self.running = None,
        }
        cx.egui.request_repaint();
    }

    fn start(&mut self, cx: &Context) {
        // Behind the editor's own bake, it finds its work in the cache.
        if self.revision == cx.history.revision() || cx.baking.is_behind(&cx.history) {
            return;
        }
        let (project, plugins, egui) =
            (cx.history.project().clone(), cx.host.plugins.clone(), cx.egui.clone());
        self.revision = cx.history.revision();
        self.levels = LevelTable::all(&project.doc).iter().map(|table| table.scenes().collect()).collect();
        self.pictures.retain(|name, _| project.doc.scenes.contains_key(name));
        // The channel has room for one scene, so that they are never all in memory.
        let (bake, (sender, findings)) = (cx.baking.for_player(&project), mpsc::sync_channel(1));
        threads::spawn("overview", move || {
            let pack = bake().map(|baked| Arc::new(baked.pack.clone())).ok();
            let scenes =
                pack.iter().flat_map(|pack| (0..).map(SceneId).zip(&pack.scenes).map(move |it| (pack, it)));
            let games = scenes.filter_map(|(pack, (id, scene))| {
                let options = Options { scene: Some(id), plugins: plugins.clone(), ..Options::default() };
                let mut game = Box::new(Game::new(pack.clone(), options).ok()?);
                game.set_screen(Screen { size: PICTURE, insets: [0; 4] });
                for _ in 0..STEPS {
                    if game.pending_scene().is_none() {
                        game.step_frame(&mut ());
                    }
                }
                Some(Finding::Scene(scene.name.clone(), game))
            });
            for finding in std::iter::once(Finding::Exits(project.scene_exits())).chain(games) {
                if sender.send(finding).is_err() {
                    break;
                }
                egui.request_repaint();
            }
            drop(sender);
            egui.request_repaint();
        });
        let graphics = &cx.host.graphics;
        self.running = Some(Box::new((findings, Renderer::new(&graphics.device, &graphics.queue, FORMAT))));
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// False if the scene has no picture yet.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, scene: &str) -> bool {
        self.pictures
            .get_mut(scene)
            .map(|(picture, texture)| texture.paint(ui, rect, picture.view()))
            .is_some()
    }
}

fn draw(renderer: &mut Renderer, game: &Game) -> Result<Offscreen, RenderError> {
    renderer.load(game.pack(), &game.pages())?;
    let picture = Offscreen::new(renderer, PICTURE)?;
    renderer.draw(game.draw_list(), picture.view(), PICTURE)?;
    Ok(picture)
}
