//! The icons that stand for assets, widgets and messages.

use eframe::egui::Color32;
use lucide_icons::Icon;
use tickloft_project::AssetKind;
use tickloft_project::document::Widget;
use tickloft_project::edits::screens::WidgetKind;
use tickloft_shared::ids::RefKind;

use super::theme;
use crate::context::log::Level;

pub fn asset(kind: AssetKind) -> Icon {
    match kind {
        AssetKind::Ref(RefKind::Scene) => Icon::Clapperboard,
        AssetKind::Ref(RefKind::Prefab) => Icon::Box,
        AssetKind::Ref(RefKind::Effect) => Icon::Sparkles,
        AssetKind::Ref(RefKind::Timeline) => Icon::ChartNoAxesGantt,
        AssetKind::Ref(RefKind::Screen) => Icon::PanelsTopLeft,
        AssetKind::Ref(RefKind::TileSet) => Icon::Grid3x3,
        AssetKind::Ref(RefKind::Graph) => Icon::Workflow,
        AssetKind::Ref(RefKind::Sound) => Icon::AudioLines,
        AssetKind::Ref(RefKind::Script) => Icon::FileCode,
        AssetKind::Ref(RefKind::Material) => Icon::Blend,
        AssetKind::Ref(RefKind::Frame) => Icon::Image,
        AssetKind::Ref(RefKind::Clip) => Icon::Film,
        AssetKind::Ref(RefKind::Signal) => Icon::Radio,
        AssetKind::Ref(RefKind::Value) => Icon::Variable,
        AssetKind::Ref(RefKind::Rig) => Icon::Bone,
        AssetKind::Ref(_) => Icon::Tag,
        AssetKind::Atlas => Icon::Images,
        AssetKind::Font => Icon::Type,
        AssetKind::StringTable => Icon::Languages,
        AssetKind::Recording => Icon::FlaskConical,
    }
}

/// The icon and the colour of a message's level.
pub fn level(level: Level) -> (Icon, Color32) {
    match level {
        Level::Info => (Icon::Info, theme::weak()),
        Level::Success => (Icon::CircleCheck, theme::good()),
        Level::Warning => (Icon::TriangleAlert, theme::warning()),
        Level::Error => (Icon::CircleX, theme::error()),
    }
}

/// A widget's icon, and the name of its kind.
pub fn widget(widget: &Widget) -> (Icon, &'static str) {
    let kind = WidgetKind::of(widget);
    let icon = match kind {
        WidgetKind::Bar => Icon::BatteryMedium,
        WidgetKind::Toggle => Icon::ToggleRight,
        WidgetKind::Slider => Icon::SlidersHorizontal,
        WidgetKind::TextField => Icon::TextCursorInput,
        WidgetKind::Button => Icon::SquareMousePointer,
        WidgetKind::Row => Icon::Columns3,
        WidgetKind::Column => Icon::Rows3,
        WidgetKind::Grid => Icon::LayoutGrid,
        WidgetKind::Text => Icon::Type,
        WidgetKind::Picture => Icon::Image,
        WidgetKind::Group => Icon::Component,
        WidgetKind::Panel => Icon::RectangleHorizontal,
    };
    (icon, kind.name())
}
