//! The game's language, and its screens as tools and tests see them.

use glam::Vec2;
use tickloft_text::PlacedLetter;

use super::Game;
use crate::error::LoadError;
use crate::scene::state::{current_language, follow_language};

/// A widget on an open screen, as of the last frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShownWidget {
    pub screen: String,
    /// Its place in its screen's list of widgets, which its copies share.
    pub index: usize,
    pub name: String,
    /// With its values filled in, as far as it has been typed out.
    pub text: String,
    /// The `@key` of its text, if that has one.
    pub key: String,
    /// Its text, shaped and placed, in the order of reading.
    pub letters: Vec<PlacedLetter>,
    /// Its corners, in the target's pixels.
    pub min: Vec2,
    pub max: Vec2,
    /// Its middle is not scrolled out of sight.
    pub in_view: bool,
    /// Its anchor and its offset count from the other side, as the language runs from right to left.
    pub is_placed_mirrored: bool,
    pub enabled: bool,
    pub focused: bool,
}

impl Game {
    /// Tells it the device's language, such as `pt-BR` or `de_DE.UTF-8`. One that was chosen in play stays.
    pub fn set_language(&mut self, tag: &str) {
        self.input.language = self.pack().art.ui.language_for(tag).unwrap_or(0) as u16;
        follow_language(&self.stage.level, &mut self.stage.state, self.input.language);
    }

    /// The tag of the language that texts are shown in, if the game has string tables.
    pub fn language(&self) -> Option<&str> {
        let language = current_language(&self.stage.level, &self.stage.state, self.input.language);
        self.pack().art.ui.languages.get(language).map(String::as_str)
    }

    /// How often this scene has read a language from the pack. The frame in which that changes counts as a load.
    pub fn language_loads(&self) -> u32 {
        self.stage.state.text.loads
    }

    /// Fails once a language could not be read, after which the game cannot go on.
    pub fn check_language(&self) -> Result<(), LoadError> {
        self.stage.state.text.failure.clone().map_or(Ok(()), |failure| Err(LoadError::Pack(failure)))
    }

    /// The size of the block in which text is shaped in play, and the most of it that has been in use.
    pub fn shaping_bytes(&self) -> (usize, usize) {
        self.stage.state.text.scratch_bytes()
    }

    /// How many times a screen has been laid out in this scene.
    pub fn layouts(&self) -> u64 {
        self.stage.state.menus.layouts
    }

    /// From the bottom screen to the top, in the order of drawing. It allocates.
    pub fn widgets(&self) -> Vec<ShownWidget> {
        let (level, menus, layout) = (&self.stage.level, &self.stage.state.menus, self.input.layout());
        let mut all = Vec::new();
        for shown in menus.stack.iter().filter(|shown| !shown.closing) {
            let (tree, laid_out) = (shown.tree, &menus.laid_out[shown.tree]);
            for (node, layout_box) in
                laid_out.boxes.iter().enumerate().filter(|(_, layout_box)| layout_box.shown)
            {
                let part = self.stage.state.timelines.widgets.widget_at(level, tree, node);
                let (rect, clip) = menus.place(level, tree, node, 1.0);
                let letters = menus.letters_shown(level, tree, node);
                let [min, max] = [rect.min, rect.max].map(|corner| {
                    (corner - Vec2::Y * self.input.typing.lift) * layout.scale
                        + layout.viewport.origin.as_vec2()
                });
                let key = part.widget.text.map(|text| &level.pack.art.ui.texts[text.index()].name);
                all.push(ShownWidget {
                    screen: level.screen(tree).name.clone(),
                    index: part.node.widget,
                    name: part.widget.name.clone(),
                    text: letters
                        .iter()
                        .map(|placed| placed.letter.character)
                        .filter(|&it| it != '\0')
                        .collect(),
                    key: key.filter(|key| key.starts_with('@')).cloned().unwrap_or_default(),
                    letters: letters.to_vec(),
                    min,
                    max,
                    in_view: clip.is_none_or(|clip| clip.contains(rect.center())),
                    is_placed_mirrored: laid_out.boxes[part.node.parent.unwrap_or(node)].mirrored,
                    enabled: layout_box.enabled,
                    focused: shown.focus == Some(node),
                });
            }
        }
        all
    }
}
