//! Screens: HUDs and menus, the widgets on them, and the styles that they are drawn in.

use glam::Vec2;

use super::{Action, Alphabet, Anchor, Compare, Ease, Material, Settings, WidgetMask};
use crate::ids::{FrameId, LayerId, ScreenId, StyleId, Tags, TextId, TimelineId, ValueId};
use crate::schema::{Quantity, units::*};
use crate::{Color, choice, record};

/// The most widgets on one screen, counting every copy.
pub const MAX_WIDGETS: usize = 8192;
/// The most parents above a widget.
pub const MAX_WIDGET_DEPTH: usize = 16;
/// The most characters that a text field takes.
pub const MAX_FIELD_LENGTH: usize = 100;

const ACTIONS: Quantity = Quantity::ANY.at_most(64);
const TESTS: Quantity = Quantity::ANY.at_most(16);
const SPACE: Quantity = Quantity::new("px", 0.0, 8192.0);
const STROKE: Quantity = Quantity::new("px", 0.0, 32.0);

record! {
    /// A HUD or a menu.
    pub struct ScreenSettings {
        /// Whether it takes the input.
        role: Role = Role::Menu,
        /// Pauses the world while it is open.
        pause: bool = false,
        /// Covers the whole view, behind its widgets.
        backdrop: Color = Color::CLEAR,
        /// Blurs all that is under it, over about this radius.
        blur: f32 = 0.0 => super::SPREAD,
        /// How it comes and goes.
        transition: Transition = Transition::Fade,
        /// How long that takes.
        seconds: f32 = 0.18 => Quantity::new("s", 0.0, 10.0),
        /// How that gathers and loses speed.
        ease: Ease = Ease::Out,
        /// It plays each time that the screen opens.
        timeline: Option<TimelineId> = None,
        /// What Back does. With none, it closes a menu that an action opened.
        back: Option<Vec<Action>> = None => ACTIONS,
    }

    /// A box on a screen. It can show a text or a picture, hold other widgets, and be pressed.
    pub struct Widget {
        /// What a script's `on button` and a recording's `press` call it.
        name: String = String::new(),
        /// It is a copy of this screen's widgets, changed by its own fields and by those in its `with`.
        group: Option<ScreenId> = None,
        /// Where its screen is used as a group, `with` changes it by this name. "children" takes that widget's children.
        parameter: String = String::new(),
        /// A plain box, or one that shows a value.
        kind: WidgetKind = WidgetKind::Box,
        /// How it is drawn.
        style: Option<StyleId> = None,
        /// Words, with values in braces, or `@key` for a row of the string tables.
        text: Option<TextId> = None,
        /// Types its text out at this rate. 0 shows it at once.
        reveal: f32 = 0.0 => PER_SECOND,
        /// A picture, scaled to fit and tinted by `color`.
        icon: Option<FrameId> = None,
        /// A value of the kind `Frame`. While it holds one, that is the icon.
        icon_value: Option<ValueId> = None,
        /// Shows the world a second time, as a minimap does.
        camera: Option<WidgetCamera> = None,
        /// Where it sits in the room that its parent gives it, or in the safe area.
        anchor: Anchor = Anchor::Center,
        /// Moves it from there.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// Width and height. 0 fits what it holds. It shrinks to the room that there is.
        size: Vec2 = Vec2::ZERO => SPACE,
        /// Draws it and its children larger or smaller, about its middle. The layout and fingers take no notice.
        scale: f32 = 1.0 => Quantity::new("×", 0.0, 8.0),
        /// Of it and its children.
        opacity: f32 = 1.0 => FRACTION,
        /// Takes all the room that there is.
        stretch: Stretch = Stretch::No,
        /// How its children are arranged.
        layout: Flow = Flow::Stack,
        /// In a language that runs from right to left, so does all that is in it. Turn it off for a board, a map or a d-pad.
        mirror: bool = true,
        /// Between its children.
        gap: f32 = 0.0 => SPACE,
        /// Clips its children and scrolls them: sideways for a row, and otherwise up and down.
        scroll: bool = false,
        /// Repeats it, with its children.
        repeat: Option<Copies> = None,
        /// It is there only while all of these hold.
        shown: Vec<Test> = Vec::new() => TESTS,
        /// It and its children are dimmed, and cannot be pressed, unless all of these hold.
        enabled: Vec<Test> = Vec::new() => TESTS,
        /// It is filled with its style's accent while all of these hold, as the chosen one of several.
        selected: Vec<Test> = Vec::new() => TESTS,
        /// Makes it a button. A toggle or a slider does these after each change.
        press: Vec<Action> = Vec::new() => ACTIONS,
        /// A finger can drag it. So it can if it has `drag` or `drop`, or a script waits for those.
        draggable: bool = false,
        /// Done as it is picked up.
        drag: Vec<Action> = Vec::new() => ACTIONS,
        /// Done when it is dropped on the world. `Pointer` is the place, and `Other` the entity there.
        drop: Vec<Action> = Vec::new() => ACTIONS,
        /// The names of the widgets that can be dropped on it. With none, any can if it has `receive`.
        accepts: Vec<String> = Vec::new() => TESTS,
        /// Done when a widget is dropped on it.
        receive: Vec<Action> = Vec::new() => ACTIONS,
        /// Keeps fingers from the world behind it. With neither, it does if it is a control or has a fill or a frame.
        blocks: Option<bool> = None,
        /// It has the focus when its menu opens.
        focus: bool = false,
        /// In place of its style's.
        color: Option<Color> = None,
        /// In place of its style's.
        fill: Option<Color> = None,
        /// A value of the kind `Color`, in place of `color` once it holds one.
        color_value: Option<ValueId> = None,
        /// A value of the kind `Color`, in place of `fill` once it holds one.
        fill_value: Option<ValueId> = None,
        /// In place of its style's.
        padding: Option<Vec2> = None => SPACE,
        /// In place of its style's.
        align: Option<Anchor> = None,
        /// Shades its box and its icon, or its text if it has neither.
        material: Option<Material> = None,
        /// Cuts it and its children to a shape.
        mask: Option<WidgetMask> = None,
    }

    /// A second view of the world, inside a widget's padding. No light falls on it.
    pub struct WidgetCamera {
        /// It looks at the middle of the entities with any of these tags. With none, it looks where the main camera does.
        follow: Tags = Tags::NONE,
        /// Shows all of the scene's bounds, or else of its tile maps, in place of `follow` and `zoom`.
        whole: bool = false,
        /// Moves what it looks at.
        offset: Vec2 = Vec2::ZERO => POSITION,
        /// The widget's pixels for one of the world's.
        zoom: f32 = 0.1 => Quantity::new("×", 0.001, 64.0),
        /// The layers that it draws. With none, those of the main camera.
        layers: Vec<LayerId> = Vec::new() => ACTIONS,
        /// Behind them.
        background: Color = Color::CLEAR,
    }

    /// Numbered copies of a widget.
    #[derive(Copy)]
    pub struct Copies {
        /// How many.
        count: u32 => Quantity::new("", 1.0, 4096.0),
        /// Within a copy this value reads as the copy's number, from 1. A press sets it to that number.
        value: ValueId,
        /// Only so many of the copies are there as this value says.
        length: Option<ValueId> = None,
    }

    /// Compares a value with a number, or with another value.
    #[derive(Copy)]
    pub struct Test {
        /// Which value.
        value: ValueId,
        /// The comparison.
        is: Compare = Compare::AtLeast,
        /// What it is compared with.
        number: f64 = 1.0 => NUMBER,
        /// Compares it with this value in place of the number.
        other: Option<ValueId> = None,
    }

    /// How widgets are drawn.
    pub struct Style {
        /// What widgets call it.
        name: String,
        /// A font file, tried before the project's `fonts`.
        font: Option<String> = None,
        /// Fonts that are tried before `font`, each in one language.
        language_fonts: Vec<LanguageFont> = Vec::new() => Quantity::ANY.at_most(256),
        /// The font's size.
        size: f32 = 16.0 => Quantity::new("px", 4.0, 512.0),
        /// The same as a `weight` of 700.
        bold: bool = false,
        /// 400 is regular and 700 bold. A font that has no such weight is thickened to it.
        weight: Option<u32> = None => Quantity::new("", 1.0, 1000.0),
        /// For a pixel font: draws it at its size with no smoothing, and enlarges it sharply.
        pixelated: bool = false,
        /// From one line to the next, as a multiple of the size.
        line_height: f32 = 1.25 => Quantity::new("×", 0.5, 4.0),
        /// Of text, icons and knobs.
        color: Color = Color::WHITE,
        /// The width of a line round the letters.
        outline: f32 = 0.0 => STROKE,
        /// Of that line.
        outline_color: Color = Color::BLACK,
        /// Where text, or a row or column of children, sits in the box.
        align: Anchor = Anchor::Center,
        /// Between the box's edges and what it holds: at the sides, and at the top and bottom.
        padding: Vec2 = Vec2::ZERO => SPACE,
        /// The box's colour, or the tint of its frame.
        fill: Option<Color> = None,
        /// A picture stretched over the box, in nine slices if it has borders.
        frame: Option<FrameId> = None,
        /// Rounds the box's corners.
        radius: f32 = 0.0 => Quantity::new("px", 0.0, 256.0),
        /// The width of a line inside the box's edge.
        border: f32 = 0.0 => STROKE,
        /// Of that line.
        border_color: Color = Color::WHITE,
        /// The full part of a bar or a slider, a toggle that is on, and a selected box.
        accent: Color = Color::rgb(0x3d8bfd),
        /// The fill while it is held. With none, it is darkened.
        pressed: Option<Color> = None,
        /// The ring that shows the focus.
        focus: Color = Color::WHITE,
        /// Its opacity while it is disabled.
        disabled: f32 = 0.4 => FRACTION,
    }

    /// A style's font for one language.
    pub struct LanguageFont {
        /// A tag such as "ja". "zh" serves "zh-Hant" too.
        language: String,
        /// A font file.
        font: String,
    }
}

impl Style {
    pub fn font_weight(&self) -> u16 {
        self.weight.map_or(if self.bold { 700 } else { 400 }, |weight| weight as u16)
    }
}

choice! {
    /// Whether a screen takes the input.
    #[derive(Copy, Eq)]
    pub enum Role {
        /// It takes every touch and key while it is the top menu.
        Menu,
        /// It takes only the touches on its own buttons and lists.
        Hud,
    }

    /// How a screen comes and goes.
    #[derive(Copy)]
    pub enum Transition {
        /// It fades.
        Fade,
        /// It fades and grows.
        Pop,
        /// It fades and moves.
        Slide {
            /// Where it comes from.
            from: Vec2 = Vec2::new(0.0, 40.0) => POSITION,
        },
    }

    /// What a widget shows in its box.
    pub enum WidgetKind {
        /// Only its text, icon and children.
        Box,
        /// Fills from the left as a value rises.
        Bar {
            /// Which value.
            value: ValueId,
            /// It is full at this number.
            full: f64 = 1.0 => Quantity::new("", 1e-6, 1e9),
            /// It is full at this value, in place of the number.
            of: Option<ValueId> = None,
        },
        /// A switch at the right of the box, which sets a value to 0 or 1.
        Toggle {
            /// Which value.
            value: ValueId,
        },
        /// A knob on a track, which sets a value.
        Slider {
            /// Which value.
            value: ValueId,
            /// At the left.
            min: f64 = 0.0 => NUMBER,
            /// At the right.
            max: f64 = 1.0 => NUMBER,
            /// How many steps lie between the two.
            steps: u32 = 20 => Quantity::new("", 1.0, 10_000.0),
        },
        /// A line that the player types. The widget's `text` is its hint, and Enter does its `press`.
        TextField {
            /// A value of the kind `Letters`, such as a script's shared `text<N>`.
            value: ValueId,
            /// The most characters that it takes. With none, as many as the value has room for, up to 100.
            length: Option<u32> = None => Quantity::new("", 1.0, MAX_FIELD_LENGTH as f64),
            /// What it takes. With none: Latin, digits, punctuation and the alphabets of the game's languages.
            alphabets: Vec<Alphabet> = Vec::new() => ACTIONS,
            /// Other characters that it takes.
            also: String = String::new(),
            /// Turns small letters into capitals.
            capitals: bool = false,
        },
    }

    /// The directions in which a widget takes all the room.
    #[derive(Copy, Eq)]
    pub enum Stretch {
        /// Neither.
        No,
        /// From side to side.
        Wide,
        /// From top to bottom.
        Tall,
        /// Both.
        Both,
    }

    /// How a widget's children are arranged.
    #[derive(Copy, Eq)]
    pub enum Flow {
        /// Over one another, each at its anchor.
        Stack,
        /// From left to right.
        Row,
        /// From top to bottom.
        Column,
        /// In rows of equal cells.
        Grid {
            /// Cells in a row.
            columns: u32 = 4 => Quantity::new("", 1.0, 256.0),
        },
    }
}

impl WidgetCamera {
    /// The layers that it draws, as bits.
    pub fn layer_bits(&self, settings: &Settings) -> u64 {
        let named = self.layers.iter().fold(0, |bits, layer| bits | 1 << layer.0);
        if named == 0 { settings.main_camera_layers() } else { named }
    }
}

impl Style {
    /// For floating text and controls that name none.
    pub fn floating() -> Self {
        Self {
            size: 20.0,
            bold: true,
            outline: 1.5,
            outline_color: Color([16, 16, 24, 255]),
            ..Self::default()
        }
    }
}

impl Widget {
    /// Whether a finger or the focus can rest on it.
    pub fn is_control(&self) -> bool {
        !self.press.is_empty() || !matches!(self.kind, WidgetKind::Box | WidgetKind::Bar { .. })
    }

    pub fn is_text_field(&self) -> bool {
        matches!(self.kind, WidgetKind::TextField { .. })
    }
}
