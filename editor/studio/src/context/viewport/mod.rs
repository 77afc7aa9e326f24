//! What the editors of scenes, tile maps and screens share, since they work on one picture.

pub mod marks;
mod painted;
mod parallax;
pub mod pieces;
mod posing;
pub mod preview;
pub mod renderer;

use std::collections::BTreeMap;

use eframe::egui::{self, Rect, Ui};
use tickloft_project::edits::entities::Placeable;
use tickloft_project::edits::selection::Focus;
use tickloft_project::values::unresolved;
use tickloft_shared::game::Layer;

use self::marks::{Marks, SceneItem};
use self::preview::Preview;
use self::renderer::{PreviewMode, PreviewRenderer};
use super::graphics::Graphics;
use super::history::History;
use super::log::{Level, Log};

pub struct Viewport {
    /// The shown scene, from the last bake that worked.
    pub preview: Option<Preview>,
    pub renderer: PreviewRenderer,
    /// Whether drags snap to the grid.
    pub snap: bool,
    /// The side of the grid's cells, in pixels.
    pub grid: f32,
    /// The phone whose frame is shown, as an index into the list of phones.
    pub phone: Option<usize>,
    /// Where the pointer is in the world, or else the middle of the viewport.
    pub cursor: glam::Vec2,
    /// What a click places.
    pub placing: Option<Placeable>,
    /// Set by a tool in each frame of a drag that the preview can show without a bake, so that baking waits.
    pub defers_bake: bool,
    /// Whether plain keys were the viewport's in the last frame, and whether they are in this one.
    pub has_keys: [bool; 2],
    /// The onion skins that are wanted of the timeline that is open.
    pub ghosts: Vec<super::playhead::Ghost>,
    /// What is hidden and locked, by the name of the shown scene.
    pub marks_by_scene: BTreeMap<String, Marks>,
}

impl Viewport {
    pub fn new(graphics: &Graphics) -> Self {
        Self {
            preview: None,
            renderer: PreviewRenderer::new(graphics),
            snap: false,
            grid: 16.0,
            phone: None,
            cursor: glam::Vec2::ZERO,
            placing: None,
            defers_bake: false,
            has_keys: [false; 2],
            ghosts: Vec::new(),
            marks_by_scene: BTreeMap::new(),
        }
    }

    /// What is hidden and locked in the shown scene.
    pub fn marks(&mut self, focus: &Focus) -> &mut Marks {
        self.marks_by_scene.entry(focus.shown()).or_default()
    }

    /// Hides the layers that only a widget's camera draws, such as a minimap's, in a scene that is new to the editor.
    fn hide_side_layers(&mut self, history: &History) {
        let focus = &history.focus;
        if focus.isolated.is_none() && !self.marks_by_scene.contains_key(&focus.scene) {
            let layers = history.doc().project.setting("layers");
            let layers: Vec<Layer> = layers.as_ref().and_then(unresolved).unwrap_or_default();
            let aside = layers.into_iter().filter(|layer| !layer.main_camera);
            self.marks(focus).hidden.extend(aside.map(|layer| SceneItem::Layer(layer.name)));
        }
    }

    /// Brings the preview up to the document, the selection and what is hidden.
    pub fn follow(&mut self, history: &History) {
        self.hide_side_layers(history);
        let shown = history.focus.shown();
        let Some(preview) = self.preview.as_mut().filter(|preview| preview.scene() == shown) else { return };
        let pose = posing::Pose::wanted(history, preview, &self.ghosts);
        let is_posed_anew = preview.pose != pose;
        if is_posed_anew && preview.pose.is_some() {
            preview.set_pose(None);
        }
        if let Some(stage) = history.stage() {
            preview.follow(history.revision(), history.doc(), stage);
        }
        if is_posed_anew {
            preview.set_pose(pose);
            posing::follow_keys(preview, history);
        }
        preview.select(&history.focus.selection);
        preview.mark(self.marks_by_scene.entry(shown).or_default());
    }

    /// Makes room on the GPU for a running game, if the preview is out of sight.
    pub fn rest(&mut self, ctx: &egui::Context) {
        // Whatever fails here fails again when the preview is painted, and is reported then.
        let _ = self.preview.as_ref().map(|it| self.renderer.rest(it.game(), ctx.cumulative_pass_nr()));
    }

    /// Draws the preview in `rect`. One that cannot be drawn is dropped until the next bake.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, look: PreviewMode, log: &mut Log) {
        if let Some(Err(why)) =
            self.preview.as_mut().map(|preview| self.renderer.paint(ui, rect, preview, look))
        {
            self.preview = None;
            log.announce(Level::Error, format!("The scene cannot be drawn.\n{why}"));
        }
    }
}
