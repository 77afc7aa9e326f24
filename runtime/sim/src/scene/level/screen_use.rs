//! Which screen effects a scene's settings, rules, menus and scripts can turn on.

use tickloft_shared::bytecode::Native;
use tickloft_shared::draw::EffectRoom;
use tickloft_shared::game::{Action, SceneTransition};

use super::Level;

#[derive(Default)]
pub(crate) struct ScreenUse {
    /// Without what materials need.
    pub room: EffectRoom,
    /// Those of its `Transition` actions.
    pub transitions: Vec<SceneTransition>,
}

impl ScreenUse {
    pub(super) fn of(level: &Level) -> Self {
        let (settings, calls) =
            (level.settings(), |native| level.programs().any(|own| own.calls(native) > 0));
        let mut blooms = settings.bloom.is_some() || calls(Native::Bloom);
        let mut grades =
            settings.color_table.is_some() || calls(Native::ColorTable) || calls(Native::ShockWave);
        let mut transitions = Vec::new();
        for action in actions(level) {
            match action {
                Action::Bloom { .. } => blooms = true,
                Action::ColorTable { .. } | Action::ShockWave { .. } => grades = true,
                &Action::Transition { ref material, seconds, ease } => {
                    transitions.push(SceneTransition { material: material.clone(), seconds, ease })
                }
                _ => {}
            }
        }
        let blurs = (0..level.trees.len()).any(|tree| level.screen(tree).settings.blur > 0.0);
        // A value can lead to any scene.
        let entries = level.pack.scenes.iter().map(|scene| &scene.settings.transition);
        let mut all =
            entries.chain(std::iter::once(&level.project().transition)).flatten().chain(&transitions);
        let previous = all.any(|transition| transition.seconds > 0.0) || calls(Native::Transition);
        let (full_post, chain, spare) = (blooms || grades, blooms || blurs, blurs || previous);
        Self { room: EffectRoom { full_post, chain, spare, previous, behind: false }, transitions }
    }
}

/// Those of the scene's rules, its prefabs', its screens' and its timelines'.
pub(super) fn actions(level: &Level) -> impl Iterator<Item = &Action> {
    let rules = level.prefabs.iter().flat_map(|prefab| &prefab.rules).chain(&level.settings().rules);
    let screens = (0..level.trees.len()).flat_map(move |tree| {
        let widgets = (0..level.trees[tree].nodes.len()).map(move |node| level.widget_at(tree, node).widget);
        let lists = widgets.flat_map(|widget| [&widget.press, &widget.drag, &widget.drop, &widget.receive]);
        lists.chain(&level.screen(tree).settings.back).flatten()
    });
    rules.flat_map(|rule| &rule.then).chain(screens).chain(level.timelines.actions())
}
