//! What some frames cost, as trees: lines by group, handlers by script, and the GPU's passes.

use std::collections::BTreeMap;
use std::ops::Range;

use tickloft_player::profile::{Capture, Frame, Summary};
use tickloft_player::{LineReport, Spread};
use tickloft_shared::draw::PassKind;

use super::groups::Group;
use super::ms;
use crate::context::log::Location;
use crate::wording;

/// A line is idle if it takes less than the first share of the mean frame's work, and at its p99 less than the second.
const IDLE: [f64; 2] = [0.005, 0.05];

#[derive(Default)]
pub struct Cost {
    pub name: String,
    /// Milliseconds: the mean and the p99, or with a frame picked, that frame's and the mean.
    pub figures: [f64; 2],
    pub group: Option<Group>,
    /// A handler's.
    pub place: Option<Location>,
    /// It holds what costs next to nothing, and comes last in any order.
    pub is_idle: bool,
    pub parts: Vec<Cost>,
}

#[derive(Default)]
pub struct Costs {
    pub lines: Vec<Cost>,
    pub waiting: Cost,
    pub scripts: Vec<Cost>,
    pub passes: Vec<Cost>,
    /// The milliseconds that shares are of: the frame without its waiting, and the GPU's time.
    pub work: f64,
    pub gpu: f64,
    /// The work that all but the slowest frames stay within.
    pub usual_work: f64,
}

impl Costs {
    /// `summary` is of the frames in `range`, and `picked` is the index of any frame.
    pub fn of(capture: &Capture, summary: &Summary, range: Range<usize>, picked: Option<usize>) -> Self {
        let (groups, here) = (Group::of_lines(&capture.lines), picked.map(|at| &capture.frames[at]));
        let frames = || capture.frames.range(range.clone());
        let cost = |name: &str, mean: f64, p99: f64, nanos: Option<u64>| Cost {
            name: name.to_owned(),
            figures: nanos.map_or([mean, p99], |nanos| [ms(nanos), mean]),
            ..Cost::default()
        };
        let reported = |it: &LineReport, nanos: Option<u64>| cost(&it.name, it.mean_ms, it.p99_ms, nanos);
        let measured = |name: &str, nanos: &dyn Fn(&Frame) -> u64| {
            let spread = Spread::of(frames().map(nanos));
            cost(name, spread.mean, spread.p99, here.map(nanos))
        };

        let sums: Vec<_> = frames().map(|frame| Group::sums(&groups, &frame.lines)).collect();
        let sums_here = here.map(|frame| Group::sums(&groups, &frame.lines));
        let spread = Spread::of(sums.iter().map(Group::work));
        let work = sums_here.map_or(spread.mean, |sums| ms(Group::work(&sums)));
        let of_group = |group: Group| {
            let spread = Spread::of(sums.iter().map(|sums| sums[group as usize]));
            let lines = summary.lines.iter().enumerate().filter(|&(at, _)| groups[at] == group);
            let parts =
                lines.map(|(at, line)| reported(line, here.map(|frame| frame.lines[at].into()))).collect();
            let whole =
                cost(group.name(), spread.mean, spread.p99, sums_here.map(|sums| sums[group as usize]));
            Cost { group: Some(group), parts, ..whole }
        };
        let is_idle = |line: &Cost| line.figures[0] <= work * IDLE[0] && line.figures[1] <= work * IDLE[1];
        let (mut lines, mut idle) = (Vec::new(), Vec::new());
        for mut group in Group::WORK.map(of_group) {
            let (resting, busy): (Vec<_>, Vec<_>) = group.parts.drain(..).partition(is_idle);
            if busy.is_empty() {
                idle.extend(resting);
            } else {
                group.parts = busy.into_iter().chain(fold_idle(resting)).collect();
                lines.push(group);
            }
        }
        lines.extend(fold_idle(idle));

        let mut handlers = BTreeMap::<&str, Vec<(usize, &LineReport)>>::new();
        summary.scripts.iter().for_each(|script| drop(handlers.insert(&script.name, Vec::new())));
        for (index, report) in &summary.handlers {
            handlers.entry(&capture.handlers[*index].script).or_default().push((*index, report));
        }
        let of_script = |(script, own): (&str, Vec<(usize, &LineReport)>)| {
            let handler_nanos = |frame: &Frame, is_wanted: &dyn Fn(usize) -> bool| -> u64 {
                let ran = frame.handlers.iter().filter(|(handler, _)| is_wanted(*handler as usize));
                ran.map(|&(_, nanos)| u64::from(nanos)).sum()
            };
            // Its column has the search for handlers that are due, and no events. A capture may have no handlers.
            let column = capture.scripts.iter().position(|name| name == script);
            let whole = measured(script, &|frame| {
                let in_handlers =
                    handler_nanos(frame, &|handler| own.iter().any(|&(index, _)| index == handler));
                in_handlers.max(column.map_or(0, |column| frame.scripts[column].into()))
            });
            let part = |&(index, report): &(usize, &LineReport)| {
                let (about, nanos) =
                    (&capture.handlers[index], here.map(|it| handler_nanos(it, &|own| own == index)));
                Cost { place: Some(Location::line(&about.file, about.line)), ..reported(report, nanos) }
            };
            Cost { parts: own.iter().map(part).collect(), ..whole }
        };
        let scripts = handlers.into_iter().map(of_script).collect();

        let passes_here = picked.map(|at| capture.passes(at).unwrap_or_default());
        let of_pass = |pass: &LineReport| {
            let kind = PassKind::ALL.iter().position(|kind| kind.name() == pass.name);
            reported(pass, passes_here.zip(kind).map(|(passes, kind)| passes[kind].into()))
        };
        Self {
            lines,
            waiting: of_group(Group::Waiting),
            scripts,
            passes: summary.passes.iter().map(of_pass).collect(),
            work,
            gpu: here
                .map_or(summary.gpu_ms.map_or(0.0, |gpu| gpu.mean), |frame| ms(frame.gpu_ns.unwrap_or(0))),
            usual_work: spread.p95,
        }
    }
}

fn fold_idle(parts: Vec<Cost>) -> Option<Cost> {
    (!parts.is_empty()).then(|| Cost {
        name: wording::count(parts.len(), "idle system", "idle systems"),
        figures: [0, 1].map(|at| parts.iter().map(|part| part.figures[at]).sum()),
        is_idle: true,
        parts,
        ..Cost::default()
    })
}
