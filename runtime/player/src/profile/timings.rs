//! A ring of the latest measured frames, and their summary. `bench`, `stats` and the editor's graph share it.

use std::collections::VecDeque;

use tickloft_shared::alloc::Counts;
use tickloft_shared::draw::PassKind;
use tickloft_shared::link::{DisplayInfo, FrameStats, Message, PoolSample, Sample, SceneInfo};

/// A ring of frames. Adding a frame never allocates.
#[derive(Clone, Debug)]
pub struct Timings {
    capacity: usize,
    scene: SceneInfo,
    pub(crate) display: Option<DisplayInfo>,
    frames: VecDeque<FrameStats>,
    /// A row of `scene.lines.len()` for each frame.
    lines: VecDeque<u32>,
    pools: Vec<PoolSample>,
    /// The pool reports of the run's earlier scenes, merged.
    earlier_pools: Vec<PoolReport>,
    dropped: u64,
}

/// In milliseconds. A percentile is the smallest value that at least that share of frames do not exceed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread {
    pub mean: f64,
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub p999: f64,
    pub max: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LineReport {
    pub name: String,
    pub mean_ms: f64,
    pub p99_ms: f64,
    /// Its share of the mean frame time, from 0 to 1.
    pub share: f64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PoolReport {
    pub name: String,
    pub capacity: u32,
    pub bytes: u64,
    pub live: u32,
    pub peak: u32,
    pub overflows: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub frames: usize,
    /// Samples that the link lost.
    pub dropped: u64,
    pub frame_ms: Spread,
    pub cpu_ms: Spread,
    /// `None` unless the GPU was timed, which needs timestamp queries, and a studio on the link or the full overlay.
    pub gpu_ms: Option<Spread>,
    /// The kinds of pass that the timed frames had. A share is of the GPU's mean time.
    pub passes: Vec<LineReport>,
    /// Frames begun in a second, leaving out loads and pauses. 0 if there are too few to tell.
    pub fps: f64,
    pub lines: Vec<LineReport>,
    /// `graphics` is over these frames, and `engine` over every frame of the run.
    pub allocations: Counts,
    /// The most in one frame, as are `sprites` and `uploaded_bytes`.
    pub draw_calls: u32,
    pub sprites: u32,
    pub uploaded_bytes: u64,
    /// The scene's pools, and then those that only earlier scenes had.
    pub pools: Vec<PoolReport>,
}

impl Spread {
    pub fn of(nanos: impl Iterator<Item = u64>) -> Self {
        let mut sorted: Vec<u64> = nanos.collect();
        if sorted.is_empty() {
            return Self::default();
        }
        sorted.sort_unstable();
        let at = |per_mille: usize| sorted[(sorted.len() * per_mille).div_ceil(1000) - 1] as f64 / 1e6;
        let mean = sorted.iter().map(|&nanos| nanos as f64).sum::<f64>() / sorted.len() as f64 / 1e6;
        Self { mean, p50: at(500), p95: at(950), p99: at(990), p999: at(999), max: at(1000) }
    }
}

impl LineReport {
    pub(crate) fn of(name: &str, nanos: impl Iterator<Item = u64>, frame_ms: f64) -> Self {
        let spread = Spread::of(nanos);
        let share = if frame_ms > 0.0 { spread.mean / frame_ms } else { 0.0 };
        Self { name: name.to_owned(), mean_ms: spread.mean, p99_ms: spread.p99, share }
    }

    /// One for each kind of pass that the GPU spent time in, over those of the frames that bring a time.
    pub(crate) fn of_passes<'a>(frames: impl Iterator<Item = &'a FrameStats> + Clone) -> Vec<Self> {
        let gpu_ms = Spread::of(frames.clone().filter_map(|frame| Some(frame.gpu?.1))).mean;
        let timed = frames.filter(|frame| frame.gpu.is_some());
        let report = |kind: PassKind| {
            Self::of(kind.name(), timed.clone().map(|frame| frame.gpu_passes[kind as usize].into()), gpu_ms)
        };
        PassKind::ALL.into_iter().map(report).filter(|pass| pass.mean_ms > 0.0).collect()
    }
}

/// Whether a frame of this length is nearer to two periods of the display than to one, and so missed a refresh.
pub(crate) fn is_late(nanos: u64, period: u64) -> bool {
    nanos > period + period / 2
}

/// How often the display showed a frame again, between two that began `interval` apart.
#[cfg(feature = "link")]
pub(crate) fn missed_refreshes(interval: u64, period: u64) -> u64 {
    if is_late(interval, period) { interval.saturating_add(period / 2) / period - 1 } else { 0 }
}

/// The display's period, or that of 60 Hz if it is not known.
#[cfg(feature = "link")]
pub(crate) fn period_ms(display: Option<&DisplayInfo>) -> f64 {
    let hz = display.and_then(|display| display.granted_hz).filter(|hz| (1.0..=1000.0).contains(hz));
    1000.0 / f64::from(hz.unwrap_or(60.0))
}

/// The 1% low: the frame rate over the slowest hundredth of these intervals, or 0 with none. It does not allocate.
pub(crate) fn low_1_percent(intervals: &mut [u64]) -> f64 {
    let slowest = intervals.len().div_ceil(100);
    if slowest == 0 {
        return 0.0;
    }
    intervals.select_nth_unstable_by(slowest - 1, |a, b| b.cmp(a));
    1e9 * slowest as f64 / intervals[..slowest].iter().map(|&nanos| nanos as f64).sum::<f64>()
}

impl Timings {
    /// Keeps the last `capacity` frames.
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity: capacity.max(1),
            scene: SceneInfo::default(),
            display: None,
            frames: VecDeque::with_capacity(capacity.max(1)),
            lines: VecDeque::new(),
            pools: Vec::new(),
            earlier_pools: Vec::new(),
            dropped: 0,
        }
    }

    /// Takes in what a message from the link says about frames, the scene or the display.
    pub fn apply(&mut self, message: &Message<'_>) {
        match message {
            Message::Scene(scene) => self.set_scene(scene),
            Message::Frame(sample) => self.push(sample),
            Message::Display(display) => self.display = Some(display.clone().into_owned()),
            _ => {}
        }
    }

    /// Frames are kept through a change of scene, and forgotten when another run begins.
    pub(crate) fn set_scene(&mut self, scene: &SceneInfo) {
        if *scene == self.scene {
            return;
        }
        if scene.run == self.scene.run && scene.lines == self.scene.lines {
            self.earlier_pools = self.pools();
        } else {
            *self = Self { display: self.display.take(), ..Self::new(self.capacity) };
            self.lines.reserve_exact(self.capacity * scene.lines.len());
        }
        self.pools = vec![PoolSample::default(); scene.pools.len()];
        self.scene = scene.clone();
    }

    /// A sample that does not fit the scene is ignored.
    pub(crate) fn push(&mut self, sample: &Sample) {
        if sample.lines.len() != self.scene.lines.len() || sample.pools.len() != self.pools.len() {
            return;
        }
        if let Some(last) = self.frames.back() {
            let gap = sample.frame.number.saturating_sub(last.number).saturating_sub(1);
            self.dropped = self.dropped.saturating_add(gap);
        }
        if self.frames.len() == self.capacity {
            self.frames.pop_front();
            self.lines.drain(..sample.lines.len());
        }
        self.frames.push_back(sample.frame);
        self.lines.extend(&sample.lines);
        self.pools.copy_from_slice(&sample.pools);
    }

    /// Keeps the last `capacity` frames from now on.
    pub(crate) fn set_capacity(&mut self, capacity: usize) {
        self.capacity = capacity.max(1);
        self.frames = VecDeque::with_capacity(self.capacity);
        self.lines = VecDeque::with_capacity(self.capacity * self.scene.lines.len());
    }

    /// The scene of the latest frame. It is blank until one is known.
    pub fn scene(&self) -> &SceneInfo {
        &self.scene
    }

    pub fn display(&self) -> Option<&DisplayInfo> {
        self.display.as_ref()
    }

    /// From oldest to newest.
    pub fn frames(&self) -> &VecDeque<FrameStats> {
        &self.frames
    }

    /// Each line's name and nanoseconds in the frame at `index` of [`frames`](Self::frames).
    pub fn lines(&self, index: usize) -> impl Iterator<Item = (&str, u32)> {
        let row = self.lines.iter().skip(index.saturating_mul(self.scene.lines.len()));
        self.scene.lines.iter().map(String::as_str).zip(row.copied())
    }

    /// As [`Report::pools`], without the cost of the rest.
    pub fn pools(&self) -> Vec<PoolReport> {
        let current = self.scene.pools.iter().zip(&self.pools).map(|(info, sample)| PoolReport {
            name: info.name.clone(),
            capacity: info.capacity,
            bytes: info.bytes,
            live: sample.live,
            peak: sample.peak,
            overflows: sample.overflows.into(),
        });
        let mut pools: Vec<_> = current.collect();
        // A prefab can share its name with one of the engine's pools, so each is matched only once.
        let mut unmatched: Vec<_> = (0..pools.len()).collect();
        for earlier in &self.earlier_pools {
            match unmatched.iter().position(|&index| pools[index].name == earlier.name) {
                Some(found) => {
                    let pool = &mut pools[unmatched.remove(found)];
                    // Scenes can have their own budgets, so keep the capacity of the scene that had the highest peak.
                    if earlier.peak > pool.peak {
                        (pool.peak, pool.capacity, pool.bytes) =
                            (earlier.peak, earlier.capacity, earlier.bytes);
                    }
                    pool.overflows += earlier.overflows;
                }
                None => pools.push(PoolReport { live: 0, ..earlier.clone() }),
            }
        }
        pools
    }

    pub fn report(&self) -> Report {
        let frames = || self.frames.iter();
        let frame_ms = Spread::of(frames().map(|frame| frame.wall_ns));
        let interval = Spread::of(frames().map(|frame| frame.interval_ns).filter(|&nanos| nanos > 0));
        let gpu = || frames().filter_map(|frame| Some(frame.gpu?.1));
        let width = self.scene.lines.len();
        let lines = self.scene.lines.iter().enumerate().map(|(column, name)| {
            LineReport::of(
                name,
                self.lines.iter().skip(column).step_by(width).map(|&nanos| nanos.into()),
                frame_ms.mean,
            )
        });
        Report {
            frames: self.frames.len(),
            dropped: self.dropped,
            frame_ms,
            cpu_ms: Spread::of(frames().map(|frame| frame.cpu_ns)),
            gpu_ms: gpu().next().map(|_| Spread::of(gpu())),
            passes: LineReport::of_passes(frames()),
            fps: if interval.mean > 0.0 { 1000.0 / interval.mean } else { 0.0 },
            lines: lines.collect(),
            allocations: Counts {
                engine: self.frames.back().map_or(0, |frame| frame.engine_allocations_so_far),
                graphics: frames().fold(0, |sum, frame| frame.allocations.graphics.saturating_add(sum)),
            },
            draw_calls: frames().map(|frame| frame.draw_calls).max().unwrap_or(0),
            sprites: frames().map(|frame| frame.sprites).max().unwrap_or(0),
            uploaded_bytes: frames().map(|frame| frame.uploaded_bytes).max().unwrap_or(0),
            pools: self.pools(),
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use tickloft_shared::alloc;
    use tickloft_shared::game::Policy;
    use tickloft_shared::link::PoolInfo;

    use super::*;

    pub fn scene(run: u64, load: u64) -> SceneInfo {
        let pool =
            PoolInfo { name: "bullet".into(), prefab: true, capacity: 10, policy: Policy::Refuse, bytes: 80 };
        SceneInfo {
            run,
            load,
            lines: vec!["a".into(), "b".into()],
            pools: vec![pool],
            ..SceneInfo::default()
        }
    }

    /// A frame that takes as many milliseconds as its number, a quarter of them in its first line.
    pub fn sample(number: u32) -> Sample {
        Sample {
            frame: FrameStats {
                number: number.into(),
                wall_ns: u64::from(number) * 1_000_000,
                ..Default::default()
            },
            lines: vec![number.wrapping_mul(250_000), number.wrapping_mul(750_000)],
            scripts: Vec::new(),
            handlers: Vec::new(),
            pools: vec![PoolSample { live: 1, peak: number.min(10), overflows: number.saturating_sub(10) }],
        }
    }

    fn timings(capacity: usize, frames: impl IntoIterator<Item = u32>) -> Timings {
        let mut timings = Timings::new(capacity);
        timings.set_scene(&scene(1, 1));
        frames.into_iter().for_each(|number| timings.push(&sample(number)));
        timings
    }

    #[test]
    fn percentiles_agree_with_known_samples() {
        let report = timings(1000, (1..=1000).rev()).report();
        let expected = Spread { mean: 500.5, p50: 500.0, p95: 950.0, p99: 990.0, p999: 999.0, max: 1000.0 };
        assert_eq!(report.frame_ms, expected);
        assert_eq!(
            report.lines[0],
            LineReport { name: "a".into(), mean_ms: 125.125, p99_ms: 247.5, share: 0.25 }
        );
        assert_eq!(timings(9, [7]).report().frame_ms.p999, 7.0);
        assert_eq!(timings(9, []).report().frame_ms, Spread::default());
    }

    #[test]
    fn the_ring_keeps_the_newest_frames_without_allocating_and_counts_gaps() {
        let (mut timings, samples) = (timings(3, []), [1, 2, 3, 4, 8, 9].map(sample));
        assert_eq!(alloc::measure(|| samples.iter().for_each(|sample| timings.push(sample))).engine, 0);
        assert_eq!(timings.frames().iter().map(|frame| frame.number).collect::<Vec<_>>(), [4, 8, 9]);
        assert_eq!(timings.lines(1).collect::<Vec<_>>(), [("a", 2_000_000), ("b", 6_000_000)]);
        assert_eq!(timings.report().dropped, 3);
    }

    #[test]
    fn overflows_outlast_their_scene_but_not_their_run() {
        let mut timings = timings(9, [13]);
        timings.set_scene(&scene(1, 1));
        assert_eq!(timings.pools()[0].overflows, 3, "told again of one scene, as after a reconnection");
        timings.set_scene(&scene(1, 2));
        timings.push(&sample(14));
        assert_eq!((timings.frames().len(), timings.pools()[0].overflows), (2, 7));
        timings.set_scene(&scene(2, 1));
        assert_eq!((timings.frames().len(), timings.pools()[0].overflows), (0, 0));
    }
}
