//! All that a player has told of one run: its frames, its console, its overflows, its recording and its pack.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use tickloft_shared::draw::PassTimes;
use tickloft_shared::link::{
    DeviceInfo, DisplayInfo, FrameStats, HandlerInfo, LogLine, Message, News, Overflow, PoolSample, Sample,
    SceneInfo,
};
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::{Decoder, MAX_REPLAY_BYTES, Replay};

use super::timings::Timings;

/// Beyond this much memory in frames and scenes the oldest are dropped, which is after about ten minutes at 60 Hz.
const FRAME_BYTES: usize = 16 << 20;
/// How many console lines are kept, and how many overflows.
const KEPT_NEWS: usize = 1000;
/// Once a run has met this many handlers, those of later scenes are left out.
const KEPT_HANDLERS: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub stats: FrameStats,
    /// An index into [`Capture::visits`].
    pub visit: usize,
    /// The GPU's time for this frame, once it is known.
    pub gpu_ns: Option<u64>,
    /// Nanoseconds for each of [`Capture::lines`], and for each of [`Capture::scripts`].
    pub lines: Box<[u32]>,
    pub scripts: Box<[u32]>,
    /// Each of [`Capture::handlers`] that ran, by its index, with its nanoseconds.
    pub handlers: Box<[(u32, u32)]>,
    /// The live count of each of its scene's pools.
    pub live: Box<[u32]>,
    /// How many times the pools overflowed since the frame before.
    pub refused: u32,
}

/// One scene, from its load to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Visit {
    pub scene: SceneInfo,
    /// The number of the first of its frames that was received.
    pub first_frame: Option<u64>,
    /// Each pool's counts at the visit's latest frame.
    pub pools: Vec<PoolSample>,
}

#[derive(Clone, Default)]
pub struct Capture {
    pub run: u64,
    pub game: String,
    pub device: DeviceInfo,
    pub display: Option<DisplayInfo>,
    pub lines: Vec<String>,
    pub scripts: Vec<String>,
    /// Those of every scene that the run has visited.
    pub handlers: Vec<HandlerInfo>,
    /// For each handler of the latest scene, its index in `handlers`.
    pub(super) scene_handlers: Vec<u32>,
    /// From oldest to newest.
    pub frames: VecDeque<Frame>,
    pub visits: VecDeque<Visit>,
    /// Frames that the link lost.
    pub dropped: u64,
    pub overflows: VecDeque<Overflow<'static>>,
    pub log: VecDeque<LogLine<'static>>,
    /// The recording's bytes.
    pub(super) tape: Vec<u8>,
    pub(super) decoder: Decoder,
    /// A piece was damaged, so the recording ends before it.
    pub(super) tape_is_torn: bool,
    pub(super) pack: Option<Arc<Pack>>,
    /// It was read from a file that has no pack which this release can play, for this reason.
    pub(super) why_no_pack: Option<&'static str>,
    pub(super) bytes: usize,
}

impl Frame {
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + 4 * (self.lines.len() + self.scripts.len() + self.live.len() + 2 * self.handlers.len())
    }
}

impl Visit {
    pub(super) fn bytes(&self) -> usize {
        let SceneInfo { scene, pools, .. } = &self.scene;
        size_of::<Self>() + scene.len() + pools.iter().map(|pool| 64 + pool.name.len()).sum::<usize>()
    }
}

impl Capture {
    /// Takes in a message of its run. What does not fit the scene, or has been heard before, is ignored.
    pub fn apply(&mut self, message: Message<'static>) {
        fn keep<T>(list: &mut VecDeque<T>, item: T) {
            list.push_back(item);
            list.drain(..list.len().saturating_sub(KEPT_NEWS));
        }
        match message {
            Message::Scene(scene) => self.visit(scene.into_owned()),
            Message::Frame(sample) => self.push(sample.into_owned()),
            Message::Display(display) => self.display = Some(display.into_owned()),
            Message::Device(device) => self.device = device,
            Message::News { news: News::Log(line), .. } => keep(&mut self.log, line),
            Message::News { news: News::Overflow(overflow), .. } => keep(&mut self.overflows, overflow),
            Message::Tape { offset, bytes } => self.splice(offset, &bytes),
            _ => {}
        }
        self.forget_oldest();
    }

    fn splice(&mut self, offset: u64, bytes: &[u8]) {
        let heard = (self.tape.len() as u64).checked_sub(offset);
        let new = heard.and_then(|heard| bytes.get(heard as usize..)).unwrap_or_default();
        if self.tape_is_torn || self.tape.len() + new.len() > MAX_REPLAY_BYTES {
            return;
        }
        if self.decoder.feed(new).is_ok() {
            self.tape.extend_from_slice(new);
        } else {
            // The decoder consumed part of the damaged piece, so rebuild it from the good bytes.
            (self.tape_is_torn, self.decoder) = (true, Decoder::default());
            self.decoder.feed(&self.tape).expect("it has been read once");
        }
    }

    fn visit(&mut self, mut scene: SceneInfo) {
        if self.visits.back().is_some_and(|last| last.scene.load == scene.load) {
            return;
        }
        let names = (
            std::mem::take(&mut scene.game),
            std::mem::take(&mut scene.lines),
            std::mem::take(&mut scene.scripts),
        );
        if self.visits.is_empty() {
            (self.game, self.lines, self.scripts) = names;
        }
        self.list_handlers(std::mem::take(&mut scene.handlers));
        let visit = Visit { pools: vec![PoolSample::default(); scene.pools.len()], scene, first_frame: None };
        self.bytes += visit.bytes();
        self.visits.push_back(visit);
    }

    fn list_handlers(&mut self, of_scene: Vec<HandlerInfo>) {
        self.scene_handlers.clear();
        if self.handlers.len() >= KEPT_HANDLERS || of_scene.is_empty() {
            return;
        }
        let known: HashMap<_, u32> = self.handlers.iter().zip(0..).collect();
        let places: Vec<_> = of_scene.iter().map(|handler| known.get(handler).copied()).collect();
        for (handler, place) in of_scene.into_iter().zip(places) {
            self.scene_handlers.push(place.unwrap_or(self.handlers.len() as u32));
            self.handlers.extend(place.is_none().then_some(handler));
        }
    }

    fn push(&mut self, Sample { frame: stats, lines, scripts, pools, handlers }: Sample) {
        let last = self.frames.back().map(|frame| frame.stats.number);
        let Some(visit) = self.visits.back_mut() else { return };
        let shape = (lines.len(), scripts.len(), pools.len());
        if shape != (self.lines.len(), self.scripts.len(), visit.pools.len()) || last >= Some(stats.number) {
            return;
        }
        self.dropped = self.dropped.saturating_add(last.map_or(0, |last| stats.number - last - 1));
        // Overflows from before the studio connected are not charged to the first frame that it received.
        let refused = pools
            .iter()
            .zip(&visit.pools)
            .map(|(now, before)| now.overflows.saturating_sub(before.overflows));
        let refused = if last.is_some() { refused.fold(0, u32::saturating_add) } else { 0 };
        let live = pools.iter().map(|pool| pool.live).collect();
        visit.first_frame.get_or_insert(stats.number);
        visit.pools = pools;
        if let Some((number, nanos)) = stats.gpu
            && let Ok(at) = self.frames.binary_search_by_key(&number, |frame| frame.stats.number)
        {
            self.frames[at].gpu_ns = Some(nanos);
        }
        let (visit, lines, scripts) = (self.visits.len() - 1, lines.into(), scripts.into());
        let listed =
            |(handler, nanos): (u32, u32)| Some((*self.scene_handlers.get(handler as usize)?, nanos));
        let handlers = handlers.into_iter().filter_map(listed).collect();
        let frame = Frame { stats, visit, gpu_ns: None, lines, scripts, handlers, live, refused };
        self.bytes += frame.bytes();
        self.frames.push_back(frame);
    }

    /// Drops an eighth of the frames when over the limit: in bulk, since every frame's `visit` must be renumbered.
    fn forget_oldest(&mut self) {
        if self.bytes <= FRAME_BYTES {
            return;
        }
        self.frames.drain(..self.frames.len().div_ceil(8));
        let gone = self.frames.front().map_or(self.visits.len() - 1, |frame| frame.visit);
        self.visits.drain(..gone);
        self.frames.iter_mut().for_each(|frame| frame.visit -= gone);
        self.count_bytes();
    }

    pub(super) fn count_bytes(&mut self) {
        self.bytes = self.frames.iter().map(Frame::bytes).chain(self.visits.iter().map(Visit::bytes)).sum();
    }

    /// The GPU's time in each kind of pass, for the frame at an index. It came with one of the next few frames.
    pub fn passes(&self, at: usize) -> Option<PassTimes> {
        let number = self.frames.get(at).filter(|frame| frame.gpu_ns.is_some())?.stats.number;
        let mut later = self.frames.range(at..).map(|frame| &frame.stats);
        later.find(|stats| stats.gpu.is_some_and(|gpu| gpu.0 == number)).map(|stats| stats.gpu_passes)
    }

    /// The display's period, or that of 60 Hz if it is not known.
    pub fn budget_ms(&self) -> f64 {
        super::timings::period_ms(self.display.as_ref())
    }

    /// The run from its first tick, however late the studio came. `None` until its start has come.
    pub fn replay(&self) -> Option<&Replay> {
        self.decoder.replay()
    }

    /// How many ticks the recording has so far.
    pub fn ticks(&self) -> u64 {
        self.decoder.ticks()
    }

    /// The very pack that the player ran, once it has been fetched.
    pub fn pack(&self) -> Option<&Arc<Pack>> {
        self.pack.as_ref()
    }

    /// Why a capture from a file will never have a pack.
    pub fn why_no_pack(&self) -> Option<&'static str> {
        self.why_no_pack
    }

    /// All of its frames, as a studio that had watched the run would have them.
    pub fn timings(&self) -> Timings {
        let (mut timings, mut frames) = (Timings::new(self.frames.len()), self.frames.iter().peekable());
        timings.display.clone_from(&self.display);
        for (at, Visit { scene, pools, .. }) in self.visits.iter().enumerate() {
            let (game, lines, scripts) = (self.game.clone(), self.lines.clone(), self.scripts.clone());
            timings.set_scene(&SceneInfo { game, lines, scripts, ..scene.clone() });
            while let Some(frame) = frames.next_if(|frame| frame.visit == at) {
                let (lines, scripts) = (frame.lines.to_vec(), frame.scripts.to_vec());
                timings.push(&Sample {
                    frame: frame.stats,
                    lines,
                    scripts,
                    pools: pools.clone(),
                    handlers: Vec::new(),
                });
            }
        }
        timings
    }

    /// The frames in this range of indices, clamped to those that exist.
    pub(super) fn span(&self, range: std::ops::Range<usize>) -> impl Iterator<Item = &Frame> + Clone {
        let end = range.end.min(self.frames.len());
        self.frames.range(range.start.min(end)..end)
    }
}
