//! What frames that spawn something cost, against the frames around them.

use tickloft_shared::link::FrameStats;

/// How many frames on each side a spawning frame is compared with. Few enough that the game is as busy in them.
const REACH: usize = 5;

#[derive(Debug, PartialEq)]
pub(super) struct SpawnCost {
    /// How many frames spawned and had a nearby frame that did not.
    pub frames: usize,
    /// Percentiles of the ratio of each such frame's CPU time to the median of its quiet neighbours.
    pub p50: f64,
    pub p95: f64,
}

impl SpawnCost {
    /// `None` if no frame spawned, or all of them did.
    pub fn of(frames: &[FrameStats]) -> Option<Self> {
        // A frame with no interval is the first after a load, and is no neighbour of those before it.
        let stretches = frames.chunk_by(|_, next| next.interval_ns > 0);
        let mut ratios: Vec<f64> =
            stretches.flat_map(|stretch| (0..stretch.len()).filter_map(|at| ratio(stretch, at))).collect();
        ratios.sort_unstable_by(f64::total_cmp);
        let percentile = |share: usize| Some(ratios[(ratios.len() * share).div_ceil(100).checked_sub(1)?]);
        Some(Self { frames: ratios.len(), p50: percentile(50)?, p95: percentile(95)? })
    }
}

fn ratio(frames: &[FrameStats], at: usize) -> Option<f64> {
    let frame = Some(&frames[at]).filter(|frame| frame.spawns > 0)?;
    let around = &frames[at.saturating_sub(REACH)..frames.len().min(at + REACH + 1)];
    let quiet = around.iter().filter(|other| other.spawns == 0 && other.steps == frame.steps);
    let mut nanos: Vec<u64> = quiet.map(|other| other.cpu_ns).collect();
    nanos.sort_unstable();
    let usual = *nanos.get(nanos.len() / 2).filter(|&&usual| usual > 0)?;
    Some(frame.cpu_ns as f64 / usual as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(cpu_ns: u64, spawns: u32) -> FrameStats {
        FrameStats { cpu_ns, spawns, steps: 1, interval_ns: 1, ..Default::default() }
    }

    #[test]
    fn a_spawning_frame_is_judged_by_its_neighbours_and_not_by_the_whole_run() {
        let mut frames = [[frame(100, 0); 20], [frame(1000, 0); 20]].concat();
        (frames[8], frames[30], frames[31]) = (frame(200, 1), frame(1000, 3), frame(1250, 1));
        assert_eq!(SpawnCost::of(&frames), Some(SpawnCost { frames: 3, p50: 1.25, p95: 2.0 }));
    }

    #[test]
    fn frames_of_another_scene_or_with_no_step_are_no_measure() {
        let first = FrameStats { interval_ns: 0, ..frame(300, 1) };
        let idle = FrameStats { steps: 0, ..frame(10, 0) };
        let frames = [frame(10, 0), frame(10, 0), frame(10, 0), first, idle, idle, frame(200, 0)];
        assert_eq!(SpawnCost::of(&frames), Some(SpawnCost { frames: 1, p50: 1.5, p95: 1.5 }));
    }

    #[test]
    fn there_is_no_figure_without_both_kinds_of_frame() {
        assert_eq!(SpawnCost::of(&[frame(1, 0); 9]), None);
        assert_eq!(SpawnCost::of(&[frame(1, 1); 9]), None);
    }
}
