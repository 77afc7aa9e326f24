//! A tree of costs as a table that sorts and folds.

use std::collections::BTreeSet;

use eframe::egui::{Align2, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::costs::Cost;
use crate::context::log::Location;
use crate::ui::table::{self, Column};
use crate::ui::{theme, widgets};
use crate::wording;

const NAME: Column = Column::text("Name", 70.0, "Click a heading to sort by it");
const SHARE: Column = Column::number("Share", 50.0, "Of the work, which leaves out waiting");
const SUMMARY: [Column; 4] = [
    NAME,
    Column::number("Mean", 54.0, "Milliseconds in the mean frame"),
    Column::number("p99", 52.0, "Milliseconds that 99% of frames stay within"),
    SHARE,
];
const ONE_FRAME: [Column; 4] = [
    NAME,
    Column::number("Here", 54.0, "Milliseconds in this frame"),
    Column::number("Mean", 52.0, "Milliseconds in the mean frame"),
    SHARE,
];
const INDENT: f32 = 12.0;

pub struct CostTable {
    /// The column, and whether its order is turned round.
    sort: (usize, bool),
    /// The paths of the folds that the user has turned.
    turned: BTreeSet<String>,
}

impl Default for CostTable {
    fn default() -> Self {
        Self { sort: (1, false), turned: BTreeSet::new() }
    }
}

/// What one table shows.
pub struct Shown<'a> {
    pub costs: &'a [Cost],
    /// It stands below the rest, and has no share.
    pub apart: Option<&'a Cost>,
    /// The milliseconds that shares are of.
    pub whole: f64,
    pub is_one_frame: bool,
    /// Whether folds start open.
    pub is_unfolded: bool,
}

impl CostTable {
    /// Returns the place of a handler that was clicked.
    pub fn show(&mut self, ui: &mut Ui, shown: &Shown) -> Option<Location> {
        ui.spacing_mut().item_spacing.y = 0.0;
        table::sorting_header(ui, if shown.is_one_frame { &ONE_FRAME } else { &SUMMARY }, &mut self.sort);
        let mut place = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.rows(ui, shown, shown.costs, "", &mut place);
            if let Some(apart) = shown.apart {
                ui.add(eframe::egui::Separator::default().spacing(5.0));
                self.rows(ui, &Shown { whole: 0.0, ..*shown }, std::slice::from_ref(apart), "", &mut place);
            }
        });
        place
    }

    fn rows(
        &mut self,
        ui: &mut Ui,
        shown: &Shown,
        costs: &[Cost],
        above: &str,
        place: &mut Option<Location>,
    ) {
        let ((column, is_turned), mut costs) = (self.sort, Vec::from_iter(costs));
        costs.sort_by(|a, b| {
            let figure = usize::from(column == 2);
            let order = match column {
                0 => wording::by_name(&a.name, &b.name),
                _ => b.figures[figure].total_cmp(&a.figures[figure]),
            };
            a.is_idle.cmp(&b.is_idle).then(if is_turned { order.reverse() } else { order })
        });
        for (at, cost) in costs.into_iter().enumerate() {
            // How many are idle changes from moment to moment, so that is no part of the path.
            let path = format!("{above}\n{}", if cost.is_idle { "idle" } else { &cost.name });
            let is_open = self.turned.contains(&path) != (shown.is_unfolded && !cost.is_idle);
            let depth = above.matches('\n').count() as f32;
            let rect = row(ui, cost, shown.whole, depth * INDENT, is_open);
            let id = ui.make_persistent_id((&path, cost.place.as_ref().map(|_| at)));
            let response = ui.interact(rect, id, Sense::click());
            let spoken = || format!("{} takes {:.3} ms", cost.name, cost.figures[0]);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, spoken()));
            let tip = cost
                .place
                .as_ref()
                .map_or(cost.name.clone(), |place| format!("{}. Click to open {place}", cost.name));
            if response.on_hover_text(tip).clicked() {
                place.clone_from(&cost.place);
                if !self.turned.remove(&path) {
                    self.turned.insert(path.clone());
                }
            }
            if is_open {
                self.rows(ui, shown, &cost.parts, &path, place);
            }
        }
    }
}

/// With a `whole` of 0 it has no share.
fn row(ui: &mut Ui, cost: &Cost, whole: f64, indent: f32, is_open: bool) -> Rect {
    let cells = table::row(ui, &SUMMARY, 19.0, false);
    let (rect, color) = (cells[0].union(cells[3]), cost.group.map_or(theme::weak(), |group| group.color()));
    if ui.rect_contains_pointer(rect) {
        ui.painter().rect_filled(rect, theme::RADIUS, theme::control());
    }
    if whole > 0.0 {
        let share = cost.figures[0] / whole;
        table::meter(ui, rect, share as f32, color);
        let text = if share < 0.005 { "<1%".into() } else { format!("{:.0}%", share * 100.0) };
        table::number(ui, cells[3], &text, theme::weak());
    }
    let mut name = cells[0].with_min_x(cells[0].left() + indent);
    if !cost.parts.is_empty() {
        let glyph = if is_open { Icon::ChevronDown } else { Icon::ChevronRight };
        widgets::paint_icon(ui, name.left_center() + vec2(5.0, 0.0), glyph, theme::weak());
    }
    name.min.x += 14.0;
    if cost.group.is_some() {
        ui.painter().rect_filled(
            Rect::from_center_size(name.left_center() + vec2(4.0, 0.0), vec2(8.0, 8.0)),
            2,
            color,
        );
        name.min.x += 13.0;
    }
    let ink = if cost.is_idle { theme::weak() } else { theme::text() };
    name.min.x +=
        widgets::paint_text(ui, name, Align2::LEFT_CENTER, &cost.name, theme::body(), ink) + theme::GAP;
    // A closed fold still names its costliest part.
    let costliest =
        cost.parts.iter().filter(|part| !part.is_idle).max_by(|a, b| a.figures[0].total_cmp(&b.figures[0]));
    let detail = match (&cost.place, costliest) {
        (Some(place), _) => format!("line {}", place.line),
        (_, Some(part)) if !is_open && !cost.is_idle => part.name.clone(),
        _ => String::new(),
    };
    if name.width() > theme::ROW {
        widgets::paint_text(ui, name, Align2::LEFT_CENTER, &detail, theme::small(), theme::weak());
    }
    let time = |ms: f64| if ms < 10.0 { format!("{ms:.3}") } else { format!("{ms:.1}") };
    table::number(ui, cells[1], &time(cost.figures[0]), ink);
    table::number(ui, cells[2], &time(cost.figures[1]), theme::weak());
    rect
}
