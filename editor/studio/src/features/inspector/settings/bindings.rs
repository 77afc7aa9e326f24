//! The input map's control: the buttons of an action or a direction, and binding one more.

use eframe::egui::{self, Align2, Event, Popup, PopupCloseBehavior, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use tickloft_shared::game::Button;
use tickloft_shared::schema::{Described, Field, Fields, Type, Value};

use crate::ui::keys::button_of;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets;
use crate::wording;

const LABEL: f32 = 72.0;
const GROUPS: [&str; 3] = ["Gamepad", "Mouse and touch", "Keyboard"];

pub fn is_buttons(ty: &Type) -> bool {
    matches!((ty, Button::TYPE), (Type::List(Type::Choice(own)), Type::Choice(button)) if own.name == button.name)
}

/// A button's place in [`GROUPS`], its icon, and what people call it.
fn describe(name: &str) -> (usize, Icon, String) {
    let spaced = |name: &str| -> String {
        let letters = name.char_indices().flat_map(|(at, letter)| match at > 0 && letter.is_uppercase() {
            true => vec![' ', letter.to_ascii_lowercase()],
            false => vec![letter],
        });
        letters.collect()
    };
    match name {
        "Touch" | "Back" => (1, Icon::Smartphone, name.to_owned()),
        _ if name.starts_with("Mouse") => (1, Icon::Mouse, spaced(name)),
        _ if name.starts_with("Pad") => (0, Icon::Gamepad2, spaced(name)),
        _ => (2, Icon::Keyboard, name.trim_start_matches("Digit").to_owned()),
    }
}

/// Returns the new list, if the user changed it.
pub fn show(ui: &mut Ui, owner: &str, field: &Field, buttons: &[Value]) -> Option<Vec<Value>> {
    let mut edited = buttons.to_vec();
    ui.horizontal_top(|ui| {
        let (_, label) = ui.allocate_space(vec2(LABEL, ROW));
        let (label, caption) = (label.with_min_x(label.left() + 15.0), wording::capitalised(field.name));
        widgets::paint_text(ui, label, Align2::LEFT_CENTER, &caption, theme::body(), theme::weak());
        ui.horizontal_wrapped(|ui| {
            edited.retain(|button| {
                let Value::Variant(name, _) = button else { return true };
                let (_, glyph, name) = describe(name);
                let cross =
                    egui::RichText::new(Icon::X.unicode()).font(theme::icons(10.0)).color(theme::weak());
                let chip = ui.add(egui::Button::new((
                    widgets::icon(glyph).color(theme::weak()),
                    name.as_str(),
                    cross,
                )));
                !chip
                    .accessible_name(format!("Unbind {name} from {owner}"))
                    .on_hover_text("Click to unbind it")
                    .clicked()
            });
            let name = format!("Bind to {owner} {}", field.name);
            let add = ui.add_enabled(buttons.len() < field.quantity.most, |ui: &mut Ui| {
                widgets::tool(ui, Icon::Plus, &name, false)
            });
            let menu = Popup::menu(&add.on_hover_text("Bind a key or a button"));
            let chosen = menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(picker);
            edited.extend(chosen.and_then(|menu| menu.inner).filter(|button| !buttons.contains(button)));
        });
    });
    (edited != buttons).then_some(edited)
}

fn picker(ui: &mut Ui) -> Option<Value> {
    let Type::Choice(choice) = Button::TYPE else { return None };
    ui.set_width(330.0);
    ui.label(widgets::bold("Press a key, or choose a button"));
    let pressed = |event: &Event| match *event {
        // Escape closes the list, so it can be bound only by choosing it from the list.
        Event::Key { key, physical_key, pressed: true, .. } if key != egui::Key::Escape => {
            button_of(physical_key.unwrap_or(key))
        }
        _ => None,
    };
    let mut chosen = ui.input(|input| input.events.iter().find_map(pressed)).map(|button| button.to_value());
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        for (group, title) in GROUPS.into_iter().enumerate() {
            ui.weak(title);
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
                for variant in choice.variants.iter().filter(|variant| describe(variant.name).0 == group) {
                    let mut button = ui.add(
                        egui::Button::new(describe(variant.name).2)
                            .fill(theme::control())
                            .min_size(vec2(ROW, ROW)),
                    );
                    if !variant.doc.is_empty() {
                        button = button.on_hover_text(variant.doc.trim());
                    }
                    if button.clicked() {
                        chosen = Some(Value::Variant(variant.name.to_owned(), Fields::default()));
                    }
                }
            });
        }
    });
    chosen.inspect(|_| ui.close())
}
