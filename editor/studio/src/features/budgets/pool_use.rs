//! How one pool was used in the run that is shown: over time, at its peak, and where it overflowed.

use eframe::egui::{Rect, RichText, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2};
use lucide_icons::Icon;
use tickloft_bake::{BudgetRow, PoolKind};
use tickloft_shared::link::{Overflow, PoolSample};

use crate::context::Context;
use crate::operations::budgets::Survey;
use crate::ui::{overflow, table, theme, widgets};
use crate::wording;

/// The sparkline of a pool's use has this many points, each the highest of up to `LOOKS` sampled frames.
const POINTS: usize = 50;
const LOOKS: usize = 8;

#[derive(Default)]
pub struct PoolUse {
    bytes: Option<u64>,
    /// The pool's counts, with the capacity that it had in the run.
    sample: Option<(PoolSample, u32)>,
    history: Vec<u32>,
    /// With its run.
    overflow: Option<(u64, Overflow<'static>)>,
}

impl PoolUse {
    pub fn of(row: &BudgetRow, scene: &str, cx: &Context, survey: Option<&Survey>) -> Self {
        let prefab = !matches!(row.kind, PoolKind::Engine(_));
        let scenes = survey.iter().flat_map(|survey| &survey.scenes);
        let mut pools = scenes.filter(|it| it.name == scene).flat_map(|scene| &scene.pools);
        let bytes = pools.find(|pool| pool.name == row.name && pool.prefab == prefab).map(|pool| pool.bytes);
        let played = || {
            let (_, capture) = cx.runs.shown()?;
            let stay = capture.visits.iter().rposition(|visit| visit.scene.scene == scene)?;
            let visit = &capture.visits[stay];
            let pool =
                visit.scene.pools.iter().position(|pool| pool.name == row.name && pool.prefab == prefab)?;
            let [first, end] =
                [stay, stay + 1].map(|stay| capture.frames.partition_point(|frame| frame.visit < stay));
            let each = (end - first).div_ceil(POINTS).max(1);
            let highest = |from: usize| {
                let frames = (from..end.min(from + each)).step_by(each.div_ceil(LOOKS));
                frames.map(|at| capture.frames[at].live[pool]).max().unwrap_or(0)
            };
            let is_ours = |it: &&Overflow| it.scene == scene && it.pool == row.name && it.prefab == prefab;
            Some(Self {
                bytes,
                sample: Some((visit.pools[pool], visit.scene.pools[pool].capacity)),
                history: (first..end).step_by(each).map(highest).collect(),
                overflow: capture
                    .overflows
                    .iter()
                    .rfind(is_ours)
                    .map(|overflow| (capture.run, overflow.clone())),
            })
        };
        played().unwrap_or(Self { bytes, ..Self::default() })
    }

    pub fn show(&self, ui: &Ui, row: &BudgetRow, [needs, history, peak, memory]: [Rect; 4]) {
        if let Some(needed) = row.bound.or((!matches!(row.kind, PoolKind::Engine(_))).then_some(row.placed)) {
            let color = if needed > row.budget.capacity { theme::warning() } else { theme::text() };
            table::number(
                ui,
                needs,
                &needed.to_string(),
                if row.bound.is_some() { color } else { theme::weak() },
            );
        }
        self.bytes
            .into_iter()
            .for_each(|bytes| table::number(ui, memory, &wording::bytes(bytes), theme::weak()));
        let Some((sample, capacity)) = self.sample else { return };
        let (color, share) = (
            if sample.overflows > 0 { theme::error() } else { theme::accent() },
            1.0 / capacity.max(1) as f32,
        );
        table::meter(ui, peak, sample.peak as f32 * share, color);
        table::number(ui, peak, &sample.peak.to_string(), theme::text());
        let plot = history.shrink(2.0);
        ui.painter().rect_filled(history, 2, theme::sunken());
        let point = |(at, &live): (usize, &u32)| {
            let along = at as f32 / (self.history.len().max(2) - 1) as f32;
            pos2(
                plot.left() + plot.width() * along,
                plot.bottom() - plot.height() * (live as f32 * share).min(1.0),
            )
        };
        ui.painter()
            .add(Shape::line(self.history.iter().enumerate().map(point).collect(), Stroke::new(1.0, color)));
        let summary = format!("{}: {} live, peak {} of {capacity}", row.name, sample.live, sample.peak);
        let cells = ui.interact(history.union(peak), ui.make_persistent_id("usage"), Sense::hover());
        cells.widget_info(|| WidgetInfo::labeled(Role::Meter, true, &summary));
        cells.on_hover_text(summary);
    }

    pub fn has_overflowed(&self) -> bool {
        self.overflow.is_some()
    }

    /// Shows a pool's overflow under its row, with links to the tick and to the script.
    pub fn overflow(&self, ui: &mut Ui, cx: &mut Context) {
        let (Some((run, it)), Some((sample, _))) = (&self.overflow, self.sample) else { return };
        ui.horizontal(|ui| {
            ui.add_space(24.0);
            ui.label(widgets::icon(Icon::TriangleAlert).color(theme::error()));
            let text = match sample.overflows {
                0 => format!("{} overflowed in an earlier stay in this scene, at", it.pool),
                refused => format!("{} refused {refused}, first at", it.pool),
            };
            ui.label(RichText::new(text).color(theme::error()));
            overflow::origin(ui, *run, it).into_iter().for_each(|link| link.follow(cx));
        });
    }
}
