//! HUDs and menus: which are open, and what is focused, held, scrolled and typed on them.
//!
//! All of that is state. Where the widgets lie is not: `ui` works it out from the state when that changes.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tickloft_shared::game::{EnginePool, Role};
use tickloft_shared::ids::ScreenId;
use tickloft_shared::replay::MAX_FINGERS;
use tickloft_text::PlacedLetter;

use super::Editing;
use super::layout::{LayoutBox, ScreenLayout};
use crate::core::math::Rect;
use crate::core::persist::{Misfit, Persist, Reader, Writer};
use crate::core::pool::{PoolUse, Queue};
use crate::scene::level::Level;
use crate::scene::text::revealed;

/// A screen that is open, or on its way out.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct OpenScreen {
    /// A place in [`Level::trees`].
    #[serde(rename = "sheet")]
    pub tree: usize,
    /// The step in which it began to come or go. None for one that the scene began with.
    pub since: Option<u32>,
    pub closing: bool,
    pub focus: Option<usize>,
}

/// What moves in one widget.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct WidgetMotion {
    pub scroll: f32,
    pub scroll_before: f32,
    /// In pixels a second.
    pub speed: f32,
    /// How many graphemes have been typed out, and a digest of the text that they belong to.
    pub typed: f32,
    pub digest: u64,
}

impl WidgetMotion {
    /// A text that has changed since the last step has not begun yet.
    pub fn graphemes_shown(&self, reveal: f32, layout_box: &LayoutBox) -> usize {
        match reveal {
            0.0 => layout_box.graphemes,
            _ if self.digest == layout_box.digest => layout_box.graphemes.min(self.typed as usize),
            _ => 0,
        }
    }
}

/// A finger that is on a screen.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct PointerCapture {
    #[serde(rename = "sheet")]
    pub tree: usize,
    pub control: Option<usize>,
    pub list: Option<usize>,
    pub start: Vec2,
    pub last: Vec2,
    pub scrolling: bool,
    /// It is still over its control.
    pub inside: bool,
    /// Real seconds for which it has been on a widget that it could drag.
    pub held: f32,
}

/// A widget that a finger has picked up. There is one at a time.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct DraggedWidget {
    pub tree: usize,
    pub node: usize,
    /// Its finger's place in [`Menus::captures`]. None once it has been let go, and is on its way back.
    pub finger: Option<usize>,
    /// From its own place, after this step and the one before.
    pub offset: Vec2,
    pub offset_before: Vec2,
    /// The tree and the node that would receive it.
    pub over: Option<(usize, usize)>,
    /// Of its way back.
    pub seconds_left: f32,
}

pub(crate) struct Menus {
    /// From the bottom to the top. A tree is in it at most once.
    pub stack: Queue<OpenScreen>,
    /// By tree and node.
    pub motions: Vec<Vec<WidgetMotion>>,
    /// The finger that gestures tell of, and then those of the step's touches.
    pub captures: [Option<PointerCapture>; 1 + MAX_FINGERS],
    pub dragged: Option<DraggedWidget>,
    /// The number of the copy that was last picked up.
    pub dragged_copy: f64,
    /// The text field that has the keyboard.
    pub editing: Option<Editing>,
    /// Some open screen pauses the world.
    pub pausing: bool,
    /// By tree. Not saved, since it follows from the rest.
    pub laid_out: Vec<ScreenLayout>,
    /// How many times a screen has been laid out. A report, and no part of the state.
    pub layouts: u64,
}

impl Menus {
    pub fn new(level: &Level) -> Self {
        let mut menus = Self {
            stack: Queue::new(level.scene.budget(EnginePool::Menus)),
            motions: level.trees.iter().map(|tree| vec![WidgetMotion::default(); tree.nodes.len()]).collect(),
            captures: [None; _],
            dragged: None,
            dragged_copy: 0.0,
            editing: None,
            pausing: false,
            laid_out: level.trees.iter().map(ScreenLayout::new).collect(),
            layouts: 0,
        };
        for tree in level.settings().screens.iter().filter_map(|&screen| level.tree_of(screen)) {
            if menus.stack.iter().all(|shown| shown.tree != tree) {
                menus.stack.push(OpenScreen { tree, since: None, closing: false, focus: None });
            }
        }
        menus.pausing = menus.pauses(level);
        menus
    }

    /// Puts a screen on top. One that is open already stays where it is. True if it has opened now.
    pub fn open(&mut self, level: &Level, screen: ScreenId, step: u32) -> bool {
        let Some(tree) = level.tree_of(screen) else { return false };
        if self.stack.iter().any(|shown| shown.tree == tree && !shown.closing) {
            return false;
        }
        // Screens on their way out never cost a new one its place in the budget.
        let full = self.stack.len() >= self.usage().capacity as usize;
        self.stack.retain(|shown| shown.tree != tree && !(full && shown.closing));
        let fits = self.stack.push(OpenScreen { tree, since: Some(step), closing: false, focus: None });
        if fits {
            self.motions[tree].fill(WidgetMotion::default());
            self.settle(level);
        }
        fits
    }

    /// With none, closes the top menu. Gives the screen that it has closed.
    pub fn close(&mut self, level: &Level, screen: Option<ScreenId>, step: u32) -> Option<ScreenId> {
        let named = |screen| {
            self.stack.iter().position(|shown| level.trees[shown.tree].screen == screen && !shown.closing)
        };
        let at = screen.map_or(self.top_menu(level), named)?;
        let shown = &mut self.stack[at];
        (shown.closing, shown.since) = (true, Some(step));
        self.settle(level);
        Some(level.trees[self.stack[at].tree].screen)
    }

    /// Follows a change to the stack: a finger lets go of a screen that it can no longer reach, and the world pauses
    /// or resumes.
    fn settle(&mut self, level: &Level) {
        let reachable = &self.stack[self.top_menu(level).unwrap_or(0)..];
        for slot in &mut self.captures {
            slot.take_if(|capture| {
                !reachable.iter().any(|shown| shown.tree == capture.tree && !shown.closing)
            });
        }
        self.pausing = self.pauses(level);
    }

    pub fn usage(&self) -> PoolUse<'static> {
        self.stack.usage(EnginePool::Menus)
    }

    pub fn pauses(&self, level: &Level) -> bool {
        self.stack.iter().any(|shown| !shown.closing && level.screen(shown.tree).settings.pause)
    }

    /// The place in the stack of the menu that takes the input.
    pub fn top_menu(&self, level: &Level) -> Option<usize> {
        self.stack
            .iter()
            .rposition(|shown| !shown.closing && level.screen(shown.tree).settings.role == Role::Menu)
    }

    /// A node's letters, in the order of reading.
    pub fn letters(&self, level: &Level, tree: usize, node: usize) -> &[PlacedLetter] {
        let laid_out = &self.laid_out[tree];
        &laid_out.letters[level.trees[tree].nodes[node].letters.start..][..laid_out.boxes[node].letters]
    }

    /// Those of them that have been typed out.
    pub fn letters_shown(&self, level: &Level, tree: usize, node: usize) -> &[PlacedLetter] {
        let (letters, reveal) = (self.letters(level, tree, node), level.widget_at(tree, node).widget.reveal);
        let count = self.motions[tree][node].graphemes_shown(reveal, &self.laid_out[tree].boxes[node]);
        if reveal > 0.0 { revealed(letters, count) } else { letters }
    }

    pub fn is_held(&self, tree: usize, node: usize) -> bool {
        let mut captures = self.captures.iter().flatten();
        captures.any(|capture| (capture.tree, capture.control) == (tree, Some(node)) && capture.inside)
    }

    /// Whether a finger that comes down here is for a screen rather than for the game. One that ends typing is.
    pub fn claims(&self, level: &Level, point: Vec2) -> bool {
        self.editing.is_some() || self.capture_at(level, point).is_some()
    }

    pub fn capture_at(&self, level: &Level, point: Vec2) -> Option<PointerCapture> {
        self.stack.iter().rev().filter(|shown| !shown.closing).find_map(|&OpenScreen { tree, .. }| {
            let boxes = &self.laid_out[tree].boxes;
            let control = self.under(level, tree, point, |node| {
                boxes[node].enabled && level.widget_at(tree, node).is_control()
            });
            let list = self.under(level, tree, point, |node| boxes[node].overflow > 0.0);
            let taken = control.or(list).is_some() || level.screen(tree).settings.role == Role::Menu;
            taken.then_some(PointerCapture {
                tree,
                control,
                list,
                start: point,
                last: point,
                scrolling: false,
                inside: true,
                held: 0.0,
            })
        })
    }

    /// The topmost of a screen's shown widgets at a point, of those that `wanted` accepts.
    pub fn under(
        &self,
        level: &Level,
        tree: usize,
        point: Vec2,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let boxes = &self.laid_out[tree].boxes;
        (0..boxes.len())
            .rev()
            .find(|&node| boxes[node].shown && wanted(node) && self.reaches(level, tree, node, point))
    }

    /// Whether a screen hides what is behind it at a point from fingers.
    pub fn screen_covers(&self, level: &Level, tree: usize, point: Vec2) -> bool {
        let (settings, boxes) = (&level.screen(tree).settings, &self.laid_out[tree].boxes);
        let blocks = |node: usize| {
            let part = level.widget_at(tree, node);
            let is_painted =
                part.style.frame.is_some() || boxes[node].fill.is_some_and(|fill| fill.alpha() > 0);
            part.widget.blocks.unwrap_or(is_painted || part.is_control() || boxes[node].overflow > 0.0)
        };
        settings.role == Role::Menu && settings.backdrop.alpha() > 0
            || self.under(level, tree, point, blocks).is_some()
    }

    /// Whether any screen hides the world there.
    pub fn covers(&self, level: &Level, point: Vec2) -> bool {
        self.stack.iter().any(|shown| !shown.closing && self.screen_covers(level, shown.tree, point))
    }

    fn reaches(&self, level: &Level, tree: usize, node: usize, point: Vec2) -> bool {
        let (rect, clip) = self.place(level, tree, node, 1.0);
        rect.contains(point) && clip.is_none_or(|clip| clip.contains(point))
    }

    /// Where a node is once its lists have scrolled, `blend` of the way through a step, and what clips it.
    pub fn place(&self, level: &Level, tree: usize, node: usize, blend: f32) -> (Rect, Option<Rect>) {
        let boxes = &self.laid_out[tree].boxes;
        let Some(list) = level.trees[tree].nodes[node].list else { return (boxes[node].rect, None) };
        let ((window, outer), motion) = (self.place(level, tree, list, blend), &self.motions[tree][list]);
        let mut moved = window.min - boxes[list].rect.min;
        let axis = level.widget_at(tree, list).scroll_axis();
        moved[axis] -= boxes[list].direction(axis)
            * (motion.scroll + (motion.scroll_before - motion.scroll) * (1.0 - blend));
        let clip =
            outer.map_or(window, |outer| Rect { min: outer.clamp(window.min), max: outer.clamp(window.max) });
        (boxes[node].rect.moved(moved), Some(clip))
    }
}

impl Persist for Menus {
    fn save(&self, out: &mut Writer) {
        let Self {
            stack,
            motions,
            captures,
            dragged,
            dragged_copy,
            editing,
            pausing,
            laid_out: _,
            layouts: _,
        } = self;
        let [first, others @ ..] = captures;
        stack.save(out);
        out.put("grip", first);
        out.put("grips", others);
        out.put("dragged", &(dragged, dragged_copy));
        out.put("pausing", pausing);
        out.put("editing", editing);
        motions.iter().enumerate().for_each(|(tree, motions)| out.item(tree).rows("motions", motions));
    }

    fn load(&mut self, input: &mut Reader) -> Result<(), Misfit> {
        let Self {
            stack,
            motions,
            captures,
            dragged,
            dragged_copy,
            editing: _,
            pausing,
            laid_out: _,
            layouts: _,
        } = self;
        stack.load(input)?;
        (*captures, *dragged, *dragged_copy, *pausing) = input.take()?;
        let editing: Option<Editing> = input.take()?;
        motions.iter_mut().try_for_each(|motions| input.fill(motions))?;
        self.set_editing(editing);
        Ok(())
    }
}
