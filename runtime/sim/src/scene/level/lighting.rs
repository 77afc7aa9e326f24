//! Whether a scene has any use for light.

use tickloft_shared::Color;
use tickloft_shared::bytecode::Native;
use tickloft_shared::game::Action;

use super::Level;

impl Level {
    /// Whether its light can ever be other than plain white. It searches, so it is for loading.
    pub fn is_lit(&self) -> bool {
        let settings = self.settings();
        let rules = self.prefabs.iter().flat_map(|prefab| &prefab.rules).chain(&settings.rules);
        let of_screens = self.pack.art.ui.screens.iter().flat_map(|screen| {
            let lists =
                screen.widgets.iter().flat_map(|(_, it)| [&it.press, &it.drag, &it.drop, &it.receive]);
            lists.chain(&screen.settings.back).flatten()
        });
        let mut actions = rules.flat_map(|rule| &rule.then).chain(of_screens).chain(self.timelines.actions());
        settings.ambient != Color::WHITE
            || settings.day.as_ref().is_some_and(|day| !day.ambient.is_empty())
            || self.prefabs.iter().any(|prefab| prefab.light.exists())
            || actions.any(|action| matches!(action, Action::Ambient { .. }))
            || self.programs().any(|program| program.calls(Native::SetAmbient) > 0)
    }
}
