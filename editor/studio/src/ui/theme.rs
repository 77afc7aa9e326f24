//! The editor's dark and light themes: colours by role, type and spacing.
//!
//! A colour that depends on the theme is a function. The constants are for drawing over the game's art, which is the
//! same in both.

use std::cell::Cell;
use std::sync::Arc;

use eframe::egui::{
    self, Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Stroke, TextStyle,
    vec2,
};
use eframe::epaint::text::VariationCoords;
use tickloft_project::script::Highlight;

thread_local! {
    /// An editor draws on one thread, and tests run several editors at once.
    static IS_LIGHT: Cell<bool> = const { Cell::new(false) };
}

fn themed(dark: u32, light: u32) -> Color32 {
    let [_, red, green, blue] = if IS_LIGHT.get() { light } else { dark }.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

macro_rules! roles {
    ($($(#[$about:meta])* $role:ident $dark:literal $light:literal;)*) => {
        $($(#[$about])* pub fn $role() -> Color32 { themed($dark, $light) })*
    };
}

// The role, its colour in the dark theme, and its colour in the light one.
roles! {
    /// Behind and between the panels.
    backdrop 0x0f1115 0xdcdfe5;
    panel 0x1a1d23 0xf3f4f7;
    /// Menus, dialogs, cards and section headers.
    raised 0x22262e 0xe9ebf0;
    control 0x2b303a 0xdadee6;
    hovered 0x383f4c 0xc9cfda;
    /// Text fields and graphs.
    sunken 0x121419 0xffffff;
    border 0x303540 0xc3c8d2;

    text 0xd3d8e0 0x262b35;
    strong 0xf4f6fa 0x0c0e13;
    weak 0x8f97a6 0x565e6d;

    accent 0x6aa8ff 0x1759c4;
    /// The button that a dialog is for.
    primary 0x2f6bd8 0x9dc0fa;
    /// The button that loses something.
    danger 0xb83a40 0xf5a9ab;
    /// Behind a selected row.
    selected 0x253f6a 0xc2d7fa;
    /// A value that an instance sets in place of its prefab's.
    overridden 0xc9a2ff 0x7136c9;

    good 0x5fd38d 0x136e3a;
    warning 0xf2c14e 0x855a00;
    error 0xff7b7b 0xbb2029;
    /// One more hue, for a graph of many series.
    pink 0xff8ac6 0xb3247a;

    code_comment 0x7d8799 0x646d7c;
    code_number 0xffab70 0xa84800;
    code_text 0x9bd68a 0x2a701c;
    code_property 0x72d5dc 0x056b78;
}

/// A role's colour for drawing over the game's art, where the light theme's deep ones would be lost.
pub fn over_art(role: fn() -> Color32) -> Color32 {
    let was_light = IS_LIGHT.replace(false);
    let color = role();
    IS_LIGHT.set(was_light);
    color
}

pub fn syntax(kind: Highlight) -> Color32 {
    match kind {
        Highlight::Comment => code_comment(),
        Highlight::Keyword => overridden(),
        Highlight::Number => code_number(),
        Highlight::Text => code_text(),
        Highlight::Type => warning(),
        Highlight::Function => accent(),
        Highlight::Property => code_property(),
    }
}

/// The edge of a handle over a picture, and the plate behind a label there.
pub const INK: Color32 = Color32::from_rgb(0x0f, 0x11, 0x15);
/// What is under the pointer in a picture, and text on [`INK`].
pub const CHALK: Color32 = Color32::from_rgb(0xf4, 0xf6, 0xfa);
/// Round what is selected in a picture. It is warm, to stand out from skies and space.
pub const OUTLINE: Color32 = Color32::from_rgb(0xff, 0xb0, 0x3b);
/// Lines over a picture that are no part of it.
pub const GUIDE: Color32 = Color32::from_rgba_premultiplied(0x78, 0x7e, 0x88, 0x90);
/// Behind a line over a picture, so that it shows on light art.
pub const SHADE: Color32 = Color32::from_black_alpha(0x70);
pub const AXIS_X: Color32 = Color32::from_rgb(0xff, 0x6b, 0x6b);
pub const AXIS_Y: Color32 = Color32::from_rgb(0x7c, 0xdc, 0x6a);
/// Behind tiles, so that both dark and light ones show.
pub const BACKING: Color32 = Color32::from_rgb(0x38, 0x3f, 0x4c);
/// Colliders and areas.
pub const SHAPE: Color32 = Color32::from_rgb(0x4f, 0xe3, 0xc1);
/// Paths, ranges and lines that something snaps to.
pub const ROUTE: Color32 = Color32::from_rgb(0xff, 0x7a, 0xd9);
/// Joints, and their limits.
pub const JOINT: Color32 = Color32::from_rgb(0xff, 0xe0, 0x66);
pub const GRID: Color32 = Color32::from_rgba_premultiplied(0x10, 0x11, 0x13, 0x18);

/// Tickloft's mark, as a PNG: a tick under a roof.
pub const MARK: &[u8] = include_bytes!("mark.png");

/// The height of a control and of a row in a list, in points.
pub const ROW: f32 = 22.0;
pub const GAP: f32 = 6.0;
pub const RADIUS: u8 = 4;

pub fn body() -> FontId {
    FontId::proportional(12.5)
}

pub fn small() -> FontId {
    FontId::proportional(11.0)
}

pub fn code() -> FontId {
    FontId::monospace(13.0)
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// Icons have a family of their own, since the text font has other glyphs at their code points.
pub fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// The fonts apply from the next frame.
pub fn install(ctx: &egui::Context) {
    ctx.set_fonts(fonts());
    for theme in [egui::Theme::Light, egui::Theme::Dark] {
        follow(theme);
        ctx.style_mut_of(theme, style);
    }
}

/// Makes the colours' functions answer for `theme`.
pub fn follow(theme: egui::Theme) {
    IS_LIGHT.set(theme == egui::Theme::Light);
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let text = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE);
    let mut heavy = text.clone();
    heavy.tweak.coords = VariationCoords::new([(b"wght", 600.0)]);
    for (name, family, data) in [
        ("text", FontFamily::Proportional, text),
        ("bold", bold(0.0).family, heavy),
        ("icons", icons(0.0).family, FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES)),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(data));
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    fonts
}

fn style(style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Small, small()),
        (TextStyle::Body, body()),
        (TextStyle::Button, body()),
        (TextStyle::Heading, bold(16.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(GAP, 4.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(ROW, ROW);
    spacing.menu_margin = Margin::same(6);
    spacing.tooltip_width = 340.0;
    spacing.combo_height = 360.0;

    let visuals = &mut style.visuals;
    visuals.panel_fill = panel();
    visuals.window_fill = raised();
    visuals.window_stroke = Stroke::new(1.0, border());
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.menu_corner_radius = CornerRadius::same(6);
    visuals.extreme_bg_color = sunken();
    visuals.faint_bg_color = raised().gamma_multiply(0.5);
    visuals.weak_text_color = Some(weak());
    visuals.hyperlink_color = accent();
    visuals.warn_fg_color = warning();
    visuals.error_fg_color = error();
    visuals.selection.bg_fill = selected();
    visuals.selection.stroke = Stroke::new(1.0, accent());
    // A blinking cursor would repaint an idle editor.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill, ink) in [
        (&mut widgets.noninteractive, panel(), text()),
        (&mut widgets.inactive, control(), text()),
        (&mut widgets.hovered, hovered(), strong()),
        (&mut widgets.active, selected(), strong()),
        (&mut widgets.open, hovered(), strong()),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        (widget.bg_stroke, widget.fg_stroke) = (Stroke::NONE, Stroke::new(1.3, ink));
        (widget.corner_radius, widget.expansion) = (CornerRadius::same(RADIUS), 0.0);
    }
    // Check boxes and radio buttons have to show on a dialog too.
    widgets.inactive.bg_fill = hovered();
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, border());
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the Web Content Accessibility Guidelines reckon it, from 1 to 21.
    fn contrast(colors: [Color32; 2]) -> f32 {
        let [a, b] =
            colors.map(egui::Rgba::from).map(|it| 0.2126 * it.r() + 0.7152 * it.g() + 0.0722 * it.b() + 0.05);
        a.max(b) / a.min(b)
    }

    #[test]
    fn every_colour_of_text_can_be_read_in_both_themes() {
        for theme in [egui::Theme::Dark, egui::Theme::Light] {
            follow(theme);
            let inks = [text(), weak(), accent(), overridden(), good(), warning(), error()];
            let code = [code_comment(), code_number(), code_text(), code_property()];
            let plain =
                inks.into_iter().flat_map(|ink| [panel(), raised(), sunken()].map(|paper| [ink, paper]));
            let code = code.into_iter().flat_map(|ink| [panel(), sunken()].map(|paper| [ink, paper]));
            let buttons = [primary(), danger(), selected(), hovered()].map(|paper| [strong(), paper]);
            for pair in plain.chain(code).chain(buttons) {
                assert!(contrast(pair) >= 4.5, "{pair:?} in {theme:?}");
            }
        }
    }
}
