//! The longest that a text can become, so that room for its letters is reserved at load.

use tickloft_shared::bytecode::Native;
use tickloft_shared::game::{Action, Control, ValueKind};
use tickloft_shared::ids::{TextId, ValueId};
use tickloft_shared::pack::{MAX_TEXT, Pack, Text};
use tickloft_text::FixedShaper;

use super::Level;

/// A text can show a value's text, and that another's.
pub(crate) const MAX_TEXT_DEPTH: u32 = 2;

/// What a scene can ask of text.
#[derive(Default)]
pub(crate) struct TextUse {
    /// It can show floating text.
    pub floats: bool,
    /// The most letters that a value's text comes to.
    longest_held: usize,
}

impl TextUse {
    /// Before the level has its screens, whose buttons can show floating text too.
    pub(super) fn of(level: &Level) -> Self {
        let pack = &level.pack;
        let of_prefabs = level.scene.pools.iter().flat_map(|pool| &pack.prefabs[pool.prefab.index()].rules);
        let of_rules = level.settings().rules.iter().chain(of_prefabs).flat_map(|rule| &rule.then);
        let mut actions = of_rules.chain(level.timelines.actions());
        let longest = |inner| {
            pack.art.ui.texts.iter().filter(|text| text.stored).map(move |text| length(pack, text, inner))
        };
        Self {
            floats: !pack.header.plugins.is_empty()
                || actions.any(|action| matches!(action, Action::Text { .. }))
                || level.programs().any(|program| program.calls(Native::Popup) > 0),
            longest_held: (0..MAX_TEXT_DEPTH).fold(0, |inner, _| longest(inner).max().unwrap_or(0)),
        }
    }
}

fn length(pack: &Pack, text: &Text, inner: usize) -> usize {
    let held = text.values.iter().map(|&value| match pack.settings().values[value.index()].kind {
        ValueKind::Text => inner,
        ValueKind::Letters => FixedShaper::most_letters(pack.letters_each(value)),
        _ => 0,
    });
    held.fold(text.room as usize, usize::saturating_add).min(MAX_TEXT)
}

impl Level {
    /// The most letters that a text can come to in any language.
    pub fn most_letters(&self, id: TextId) -> usize {
        length(&self.pack, &self.pack.art.ui.texts[id.index()], self.text_use.longest_held)
    }

    /// The values that a text can depend on, through the texts that those hold too.
    pub fn values_in(&self, id: TextId) -> impl Iterator<Item = &ValueId> {
        let texts = &self.pack.art.ui.texts;
        let own = &texts[id.index()].values;
        let nests = own.iter().any(|value| self.project().values[value.index()].kind == ValueKind::Text);
        own.iter().chain(
            texts[..if nests { texts.len() } else { 0 }]
                .iter()
                .filter(|text| text.stored)
                .flat_map(|text| &text.values),
        )
    }
}

pub(super) fn shows_text(level: &Level) -> bool {
    let is_labelled = |control: &Control| matches!(control, Control::Button { label: Some(_), .. });
    level.text_use.floats
        || level.settings().controls.iter().any(is_labelled)
        || level.prefabs.iter().any(|prefab| prefab.label.exists() || prefab.bar.exists())
}
