//! The editor's one theme: colours by role, type and spacing.

use std::sync::Arc;

use eframe::egui::{
    self, Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Stroke, TextStyle,
    vec2,
};
use eframe::epaint::text::VariationCoords;

/// Behind and between the panels.
pub const BACKDROP: Color32 = Color32::from_rgb(0x0f, 0x11, 0x15);
pub const PANEL: Color32 = Color32::from_rgb(0x1a, 0x1d, 0x23);
/// Menus, dialogs, cards and section headers.
pub const RAISED: Color32 = Color32::from_rgb(0x22, 0x26, 0x2e);
pub const CONTROL: Color32 = Color32::from_rgb(0x2b, 0x30, 0x3a);
pub const HOVERED: Color32 = Color32::from_rgb(0x38, 0x3f, 0x4c);
/// Text fields and graphs.
pub const SUNKEN: Color32 = Color32::from_rgb(0x12, 0x14, 0x19);
pub const BORDER: Color32 = Color32::from_rgb(0x30, 0x35, 0x40);

pub const TEXT: Color32 = Color32::from_rgb(0xd3, 0xd8, 0xe0);
pub const STRONG: Color32 = Color32::from_rgb(0xf4, 0xf6, 0xfa);
pub const WEAK: Color32 = Color32::from_rgb(0x8f, 0x97, 0xa6);

pub const ACCENT: Color32 = Color32::from_rgb(0x6a, 0xa8, 0xff);
/// The button that a dialog is for.
pub const PRIMARY: Color32 = Color32::from_rgb(0x2f, 0x6b, 0xd8);
/// The button that loses something.
pub const DANGER: Color32 = Color32::from_rgb(0xb8, 0x3a, 0x40);
/// Behind a selected row.
pub const SELECTED: Color32 = Color32::from_rgb(0x25, 0x3f, 0x6a);
/// Round what is selected in a picture. It is warm, to stand out from skies and space.
pub const OUTLINE: Color32 = Color32::from_rgb(0xff, 0xb0, 0x3b);
/// A value that an instance sets in place of its prefab's.
pub const OVERRIDE: Color32 = Color32::from_rgb(0xc9, 0xa2, 0xff);
/// Lines over a picture that are no part of it.
pub const GUIDE: Color32 = Color32::from_rgba_premultiplied(0x78, 0x7e, 0x88, 0x90);
/// Behind a line over a picture, so that it shows on light art.
pub const SHADE: Color32 = Color32::from_black_alpha(0x70);
pub const AXIS_X: Color32 = Color32::from_rgb(0xff, 0x6b, 0x6b);
pub const AXIS_Y: Color32 = Color32::from_rgb(0x7c, 0xdc, 0x6a);
/// Colliders and areas.
pub const SHAPE: Color32 = Color32::from_rgb(0x4f, 0xe3, 0xc1);
/// Paths, ranges and lines that something snaps to.
pub const ROUTE: Color32 = Color32::from_rgb(0xff, 0x7a, 0xd9);
/// Joints, and their limits.
pub const JOINT: Color32 = Color32::from_rgb(0xff, 0xe0, 0x66);
pub const GRID: Color32 = Color32::from_rgba_premultiplied(0x10, 0x11, 0x13, 0x18);

pub const GOOD: Color32 = Color32::from_rgb(0x5f, 0xd3, 0x8d);
pub const WARNING: Color32 = Color32::from_rgb(0xf2, 0xc1, 0x4e);
pub const ERROR: Color32 = Color32::from_rgb(0xff, 0x7b, 0x7b);

pub const CODE_COMMENT: Color32 = Color32::from_rgb(0x7a, 0x84, 0x96);
pub const CODE_NUMBER: Color32 = Color32::from_rgb(0xff, 0xab, 0x70);
pub const CODE_TEXT: Color32 = Color32::from_rgb(0x9b, 0xd6, 0x8a);
pub const CODE_PROPERTY: Color32 = Color32::from_rgb(0x72, 0xd5, 0xdc);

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
    ctx.set_theme(egui::Theme::Dark);
    ctx.style_mut_of(egui::Theme::Dark, style);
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
    visuals.panel_fill = PANEL;
    visuals.window_fill = RAISED;
    visuals.window_stroke = Stroke::new(1.0, BORDER);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.menu_corner_radius = CornerRadius::same(6);
    visuals.extreme_bg_color = SUNKEN;
    visuals.faint_bg_color = RAISED.gamma_multiply(0.5);
    visuals.weak_text_color = Some(WEAK);
    visuals.hyperlink_color = ACCENT;
    visuals.warn_fg_color = WARNING;
    visuals.error_fg_color = ERROR;
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    // A blinking cursor would repaint an idle editor.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, CONTROL, TEXT),
        (&mut widgets.hovered, HOVERED, STRONG),
        (&mut widgets.active, SELECTED, STRONG),
        (&mut widgets.open, HOVERED, STRONG),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        (widget.bg_stroke, widget.fg_stroke) = (Stroke::NONE, Stroke::new(1.3, text));
        (widget.corner_radius, widget.expansion) = (CornerRadius::same(RADIUS), 0.0);
    }
    // Check boxes and radio buttons have to show on a dialog too.
    widgets.inactive.bg_fill = HOVERED;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, BORDER);
}
