//! The dope sheet's transport, the fields of the selected key, and the menu of keys.

use eframe::egui::{DragValue, Popup, PopupCloseBehavior, Ui};
use lucide_icons::Icon;
use tickloft_shared::game::Curve;
use tickloft_shared::schema::Value;

use super::curves::handles;
use super::edits::{parts, retime, set_part};
use super::{DopeSheet, Frame};
use crate::context::commands::{Command, SheetCommand};
use crate::context::playhead::Playhead;
use crate::ui::{theme, widgets};

const FIELD: [f32; 2] = [52.0, theme::ROW];
const CURVES: [(&str, Curve); 8] = [
    ("Linear", Curve::Linear),
    ("Step", Curve::Step),
    ("In", Curve::In),
    ("Out", Curve::Out),
    ("In and out", Curve::InOut),
    ("Back", Curve::Back),
    ("Elastic", Curve::Elastic),
    ("Bounce", Curve::Bounce),
];
const BEZIER: &str = "Bezier";

fn tool(ui: &mut Ui, playhead: &mut Playhead, own: SheetCommand, glyph: Icon, is_on: bool) {
    let command = Command::from(own);
    let tip = format!("{}  {}\n{}", command.name(), command.keys(ui), command.about());
    let response = widgets::tool(ui, glyph, command.name(), is_on).on_hover_text(tip);
    if own == SheetCommand::RecordKeys {
        let radius = if is_on { 6.0 } else { 3.5 };
        ui.painter().circle_filled(response.rect.center(), radius, theme::error());
    }
    if response.clicked() {
        playhead.command = Some(own);
    }
}

fn seconds_field(ui: &mut Ui, seconds: &mut f32, least: f32, name: &str) -> bool {
    let field = DragValue::new(seconds).speed(0.01).range(least..=86_400.0).max_decimals(3).suffix(" s");
    ui.add_sized(FIELD, field.update_while_editing(false)).accessible_name(name).on_hover_text(name).changed()
}

fn options(ui: &mut Ui, playhead: &mut Playhead) {
    let onion = &mut playhead.onion;
    for (name, number, most) in [
        ("Frames a second", &mut playhead.rate, 240),
        ("Onion skins on each side", &mut onion.count, 8),
        ("Frames between onion skins", &mut onion.spacing, 60),
    ] {
        ui.horizontal(|ui| {
            ui.add_sized(FIELD, DragValue::new(number).speed(0.1).range(1..=most)).accessible_name(name);
            ui.label(name);
        });
    }
    ui.checkbox(&mut playhead.looping, "Loop while playing here");
}

impl DopeSheet {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let playhead = &mut *frame.playhead;
        let play = if playhead.playing { Icon::Pause } else { Icon::Play };
        for (own, glyph, is_on) in [
            (SheetCommand::ToStart, Icon::SkipBack, false),
            (SheetCommand::PlayKeys, play, playhead.playing),
            (SheetCommand::RecordKeys, Icon::Circle, playhead.recording),
        ] {
            tool(ui, playhead, own, glyph, is_on);
        }
        seconds_field(ui, &mut playhead.time, 0.0, "Playhead");
        ui.weak("/");
        if seconds_field(ui, &mut frame.sheet.seconds, 0.01, "Length") {
            frame.outcome.edit = Some("Change length");
        }
        for (own, glyph, is_on) in [
            (SheetCommand::ShowCurves, Icon::ChartSpline, self.shows_curves),
            (SheetCommand::OnionSkins, Icon::Ghost, playhead.onion.is_on),
            (SheetCommand::FitKeys, Icon::Maximize, false),
        ] {
            tool(ui, playhead, own, glyph, is_on);
        }
        let more = widgets::icon_button(ui, Icon::Ellipsis, "Options of the dope sheet");
        Popup::menu(&more)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| options(ui, playhead));
        ui.add_space(theme::GAP);
        self.key_fields(ui, frame);
    }

    fn key_fields(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let places = self.selected.places(frame.sheet);
        if let Some(&(row, key)) = places.iter().find(|(row, _)| frame.sheet.rows[*row].blends) {
            let now = frame.sheet.rows[row].keys[key].curve;
            let name = CURVES.iter().find(|(_, curve)| *curve == now).map_or(BEZIER, |(name, _)| name);
            let button =
                ui.button(name).accessible_name("Curve").on_hover_text("How it gets to the next key");
            Popup::menu(&button).show(|ui| curve_menu(ui, self, frame));
        }
        let [(row, key)] = places[..] else { return };
        let own = &mut frame.sheet.rows[row].keys[key];
        let (mut time, before) = (own.at, own.value.clone());
        let is_retimed = seconds_field(ui, &mut time, 0.0, "Time of the key");
        match &mut own.value {
            Value::Bool(flag) => _ = ui.checkbox(flag, "On"),
            Value::Color(color) => {
                ui.name_inputs("Colour of the key", |ui| {
                    ui.color_edit_button_srgba_unmultiplied(&mut color.0)
                });
            }
            value => {
                for (part, mut number) in parts(value).into_iter().enumerate() {
                    let speed = (number.abs() * 0.005).clamp(0.01, 1.0);
                    let field = DragValue::new(&mut number).speed(speed).range(-1e9..=1e9).max_decimals(3);
                    let name =
                        if matches!(value, Value::Vec2(_)) { ["Key x", "Key y"][part] } else { "Key value" };
                    if ui.add_sized(FIELD, field).accessible_name(name).changed() {
                        set_part(value, part, number);
                    }
                }
            }
        }
        if own.value != before {
            frame.outcome.edit = Some("Change key");
        } else if is_retimed {
            retime(frame.sheet, &mut self.selected, |_| time);
            frame.outcome.edit = Some("Move key");
        }
    }
}

fn curve_menu(ui: &mut Ui, sheet: &DopeSheet, frame: &mut Frame) {
    let first =
        sheet.selected.places(frame.sheet).first().map(|&(row, key)| frame.sheet.rows[row].keys[key].curve);
    let like = first.and_then(handles).or(handles(Curve::InOut));
    let bezier = like.map(|[leave, arrive]| (BEZIER, Curve::Bezier { leave, arrive }));
    for (name, curve) in CURVES.into_iter().chain(bezier) {
        if ui.selectable_label(first == Some(curve), name).clicked() {
            sheet.set_curve(curve, frame);
        }
    }
}

pub(super) fn key_menu(ui: &mut Ui, sheet: &DopeSheet, frame: &mut Frame) {
    let has_keys = !sheet.selected.places(frame.sheet).is_empty();
    if has_keys {
        ui.menu_button("Curve", |ui| curve_menu(ui, sheet, frame));
    }
    for (own, is_enabled) in [
        (SheetCommand::CutKeys, has_keys),
        (SheetCommand::CopyKeys, has_keys),
        (SheetCommand::PasteKeys, !sheet.copied.is_empty()),
        (SheetCommand::DeleteKeys, has_keys),
        (SheetCommand::SelectAllKeys, true),
    ] {
        let command = Command::from(own);
        if ui.add_enabled_ui(is_enabled, |ui| widgets::menu_button(ui, command.icon(), command.name())).inner
        {
            frame.playhead.command = Some(own);
        }
    }
}
