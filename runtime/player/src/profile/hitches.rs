//! Finds a capture's slow frames, and says what was different about each.

use std::fmt;
use std::ops::Range;

use super::timings::is_late;
use super::{Capture, Frame};

/// A frame is compared with the median of up to this many frames before it, or at a run's start of those after.
const NEIGHBOURS: usize = 60;
/// A game that is slow throughout has more hitches than anyone reads. The newest are kept.
const MOST_HITCHES: usize = 500;
/// A profiler line is reported as an overrun if it explains this share of the frame's time over budget.
const TELLING_SHARE: f64 = 0.1;
/// Fewer spawns or deaths than this never count as a burst.
const LEAST_BURST: u32 = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Hitch {
    /// An index into [`Capture::frames`].
    pub index: usize,
    pub tick: u64,
    /// The time from this frame's start to the next frame's.
    pub ms: f64,
    /// Lines, and then scripts, that ran over their usual cost, worst first.
    pub lines: Vec<Overrun>,
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Overrun {
    /// The profiler line's name, or `script NAME` for a script.
    pub name: String,
    pub ms: f64,
    pub usual_ms: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Spawns {
        count: u32,
        usual: u32,
    },
    Deaths {
        count: u32,
        usual: u32,
    },
    /// It ran extra steps to make up for a slow frame before it.
    CatchUp {
        steps: u32,
    },
    SceneLoad(String),
    /// Pools overflowed in this frame. `pool` names one if this was its first overflow.
    Overflow {
        refused: u32,
        pool: Option<String>,
    },
    /// The GPU's own time, which was over the budget.
    Gpu {
        ms: f64,
    },
    /// It waited this much longer than usual for the display or the GPU.
    Waited {
        ms: f64,
    },
    /// Time lost between two frames, or while the system kept the game's thread off the processor.
    Outside {
        ms: f64,
    },
    /// Nothing stands out, since the frames round it are as slow.
    Steady,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spawns { count, usual } => write!(f, "a burst of {count} spawns (usually {usual})"),
            Self::Deaths { count, usual } => write!(f, "a burst of {count} deaths (usually {usual})"),
            Self::CatchUp { steps } => write!(f, "{steps} steps, to catch up"),
            Self::SceneLoad(scene) => write!(f, "the first frame after loading `{scene}`"),
            Self::Overflow { refused, pool: Some(pool) } => {
                write!(f, "the pool `{pool}` overflowed by {refused}")
            }
            Self::Overflow { refused, pool: None } => write!(f, "full pools refused {refused}"),
            Self::Gpu { ms } => write!(f, "the GPU took {ms:.1} ms"),
            Self::Waited { ms } => write!(f, "{ms:.1} ms more than usual waiting for the display or the GPU"),
            Self::Outside { ms } => write!(f, "{ms:.1} ms went outside the game"),
            Self::Steady => f.write_str("the frames round it are as slow"),
        }
    }
}

fn ms(nanos: u64) -> f64 {
    nanos as f64 / 1e6
}

impl Capture {
    /// The frames in `range` of [`Self::frames`] that made the display miss a refresh, from oldest to newest.
    pub fn hitches(&self, range: Range<usize>) -> Vec<Hitch> {
        let period = (self.budget_ms() * 1e6) as u64;
        let slow = (range.start..range.end.min(self.frames.len()))
            .rev()
            .filter(|&at| is_late(self.length_ns(at), period));
        let mut hitches: Vec<_> = slow.take(MOST_HITCHES).map(|index| self.explain(index)).collect();
        hitches.reverse();
        hitches
    }

    /// The time from the start of the frame at `index` to the next's, or to its own end where that is not known.
    pub fn length_ns(&self, index: usize) -> u64 {
        let own = &self.frames[index].stats;
        let next = self.frames.get(index + 1).filter(|next| next.stats.number - own.number == 1);
        own.wall_ns.max(next.map_or(0, |next| next.stats.interval_ns))
    }

    /// What was different about the frame at `index`, slow or not.
    pub fn explain(&self, index: usize) -> Hitch {
        let (frame, length) = (&self.frames[index], self.length_ns(index));
        let (stats, first) = (&frame.stats, index.saturating_sub(NEIGHBOURS));
        let usual = |measure: &dyn Fn(&Frame) -> u64| {
            let others =
                self.span(first..first + NEIGHBOURS + 1).filter(|other| other.stats.number != stats.number);
            let mut all: Vec<_> = others.map(measure).collect();
            let middle = all.len() / 2;
            if all.is_empty() { 0 } else { *all.select_nth_unstable(middle).1 }
        };
        let excess = (ms(length) - self.budget_ms()).max(self.budget_ms() / 2.0);
        let telling = |over: f64| over >= TELLING_SHARE * excess;
        let is_wait = |name: &str| matches!(name, "wait" | "present");
        let waited = |frame: &Frame| {
            self.lines
                .iter()
                .zip(&frame.lines)
                .filter(|(name, _)| is_wait(name))
                .map(|(_, &nanos)| u64::from(nanos))
                .sum()
        };

        let overruns = |names: &[String], prefix: &str, row: fn(&Frame) -> &[u32]| {
            let columns = names.iter().enumerate().filter(|&(at, name)| {
                telling(ms(row(frame)[at].into())) && (!prefix.is_empty() || !is_wait(name))
            });
            let overrun = |(at, name): (usize, &String)| Overrun {
                name: format!("{prefix}{name}"),
                ms: ms(row(frame)[at].into()),
                usual_ms: ms(usual(&|other| row(other)[at].into())),
            };
            let mut over: Vec<_> =
                columns.map(overrun).filter(|line| telling(line.ms - line.usual_ms)).collect();
            over.sort_by(|a, b| (b.ms - b.usual_ms).total_cmp(&(a.ms - a.usual_ms)));
            over
        };
        let lines = [
            overruns(&self.lines, "", |frame| &frame.lines),
            overruns(&self.scripts, "script ", |frame| &frame.scripts),
        ]
        .concat();

        let burst = |count: fn(&Frame) -> u32| {
            let (count, usual) = (count(frame), usual(&|other| count(other).into()) as u32);
            (count >= LEAST_BURST && count / stats.steps.max(1) > usual.saturating_mul(3))
                .then_some((count, usual))
        };
        let visit = &self.visits[frame.visit];
        let ticks = stats.tick.saturating_sub(stats.steps.into())..=stats.tick;
        let overflow = self.overflows.iter().find(|overflow| ticks.contains(&overflow.tick));
        let more_waiting = ms(waited(frame)) - ms(usual(&waited));
        let working = stats.wall_ns.saturating_sub(waited(frame));
        // A player with no display to wait for sleeps between its frames, up to the budget.
        let between = ms(length) - ms(stats.wall_ns).max(self.budget_ms());
        let outside = between.max(0.0) + ms(working.saturating_sub(stats.cpu_ns));
        let mut reasons: Vec<_> = [
            (stats.interval_ns == 0 && visit.first_frame == Some(stats.number))
                .then(|| Reason::SceneLoad(visit.scene.scene.clone())),
            burst(|frame| frame.stats.spawns).map(|(count, usual)| Reason::Spawns { count, usual }),
            burst(|frame| frame.stats.deaths).map(|(count, usual)| Reason::Deaths { count, usual }),
            (u64::from(stats.steps) > usual(&|other| other.stats.steps.into()).max(1))
                .then_some(Reason::CatchUp { steps: stats.steps }),
            (frame.refused > 0).then(|| Reason::Overflow {
                refused: frame.refused,
                pool: overflow.map(|overflow| overflow.pool.to_string()),
            }),
            frame.gpu_ns.map(ms).filter(|&ms| ms > self.budget_ms()).map(|ms| Reason::Gpu { ms }),
            (more_waiting >= excess / 2.0).then_some(Reason::Waited { ms: more_waiting }),
            (outside >= excess / 2.0).then_some(Reason::Outside { ms: outside }),
        ]
        .into_iter()
        .flatten()
        .collect();
        if reasons.is_empty() && lines.is_empty() && ms(length) > self.budget_ms() * 1.5 {
            reasons.push(Reason::Steady);
        }
        Hitch { index, tick: stats.tick, ms: ms(length), lines, reasons }
    }
}
