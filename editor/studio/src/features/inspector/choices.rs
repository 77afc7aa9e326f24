//! Menus for the texts that name something in the same file, such as a rig's bones and a graph's states.

use eframe::egui::Ui;
use tickloft_shared::schema::{Type, Value};

use super::controls::drop_down;
use super::form::Form;
use super::menu::Entry;
use crate::ui::theme;

impl Form<'_> {
    /// The names that the text being drawn may be, if they are known.
    pub(super) fn offered(&self) -> Option<&[String]> {
        let field = self.path.first()?;
        self.choices.iter().find(|(own, _)| own == field).map(|(_, names)| &names[..])
    }

    pub(super) fn choose_name(&mut self, ui: &mut Ui, name: &str, ty: &Type, value: &mut Value) {
        let (current, is_optional) =
            (value.as_text().unwrap_or_default().to_owned(), matches!(ty, Type::Optional(_)));
        let (shown, color) =
            if current.is_empty() { ("None", theme::weak()) } else { (&*current, theme::text()) };
        let entries = || {
            let offered = self.offered().unwrap_or_default().iter().filter(|name| !name.is_empty()).cloned();
            let all = is_optional.then(String::new).into_iter().chain(offered);
            all.map(|name| Entry { selected: name == current, name, ..Entry::default() }).collect()
        };
        if let Some(chosen) =
            self.menu(&drop_down(ui, name, shown, color, ui.available_width()), None, false, entries)
        {
            *value = if chosen.is_empty() { Value::None } else { Value::Text(chosen) };
        }
    }
}
