//! The performance overlay that a player draws over its game. Nothing here allocates after `new`.

use std::collections::VecDeque;
use std::fmt::Display;

use glam::{UVec2, Vec2};
use tickloft_shared::Color;
use tickloft_shared::draw::{Batch, DrawList, Instance, Viewport};
use tickloft_shared::game::Policy;
use tickloft_shared::link::{DisplayInfo, FrameStats, OverlayLevel};
use tickloft_shared::pack::{Frame, builtin};
use tickloft_shared::sentence::Sentence;
use tickloft_sim::{Game, PoolUse};

use super::timings::{is_late, low_1_percent};

const SECOND: u64 = 1_000_000_000;
/// The graph's span, and how many frames of it are kept: enough at 240 Hz.
const SPAN: u64 = 10 * SECOND;
const KEPT: usize = 2400;
const BARS: usize = 100;
/// How often the overlay is rebuilt. Numbers that changed in every frame could not be read.
const REFRESH: u64 = SECOND / 4;
const COLUMNS: usize = 28;
const POOLS: usize = 3;
/// The most sprites that it draws.
pub(crate) const MOST_SPRITES: usize = (6 + POOLS) * COLUMNS + BARS + 2;

const PANEL: Color = Color([8, 10, 16, 228]);
const PLAIN: Color = Color::rgb(0xe8ecf4);
const GOOD: Color = Color::rgb(0x6fdc8c);
const BAD: Color = Color::rgb(0xff6b6b);
const RULE: Color = Color([255, 255, 255, 110]);

/// What has been measured since the figures were last worked out.
#[derive(Default)]
struct Sums {
    frames: u64,
    cpu_ns: u64,
    gpu_frames: u64,
    gpu_ns: u64,
}

pub(crate) struct Overlay {
    level: OverlayLevel,
    /// Each frame's start, and the time from the one before.
    frames: VecDeque<(u64, u64)>,
    scratch: Vec<u64>,
    last: FrameStats,
    sums: Sums,
    sprites: Vec<Instance>,
    /// When the sprites were made, and for which viewport and insets.
    made: Option<(u64, Viewport, [u32; 4])>,
}

impl Overlay {
    pub fn new() -> Self {
        Self {
            level: OverlayLevel::Off,
            frames: VecDeque::with_capacity(KEPT),
            scratch: Vec::with_capacity(KEPT),
            last: FrameStats::default(),
            sums: Sums::default(),
            sprites: Vec::with_capacity(MOST_SPRITES),
            made: None,
        }
    }

    pub fn level(&self) -> OverlayLevel {
        self.level
    }

    pub fn set_level(&mut self, level: OverlayLevel) {
        (self.level, self.made) = (level, None);
    }

    /// Takes in a frame, also while it is off, so that it has the last ten seconds when it comes on.
    pub fn note(&mut self, frame: &FrameStats) {
        while self.frames.len() == KEPT
            || self.frames.front().is_some_and(|(start, _)| start + SPAN < frame.start_ns)
        {
            self.frames.pop_front();
        }
        self.frames.extend((frame.interval_ns > 0).then_some((frame.start_ns, frame.interval_ns)));
        self.last = *frame;
        if self.level != OverlayLevel::Off {
            self.sums.frames += 1;
            self.sums.cpu_ns += frame.cpu_ns;
            self.sums.gpu_frames += u64::from(frame.gpu.is_some());
            self.sums.gpu_ns = self.sums.gpu_ns.saturating_add(frame.gpu.map_or(0, |(_, nanos)| nanos));
        }
    }

    /// Adds one batch to the game's draw list, which must have room for it.
    pub fn draw(&mut self, game: &mut Game, target: UVec2, insets: [u32; 4], display: Option<&DisplayInfo>) {
        if self.level == OverlayLevel::Off {
            return;
        }
        let (now, viewport) = (self.last.start_ns, game.draw_list().viewport);
        if self.made.is_none_or(|made| made.0 + REFRESH <= now || (made.1, made.2) != (viewport, insets)) {
            self.made = Some((now, viewport, insets));
            self.make(game, target, insets, display);
        }
        let list = game.draw_list_mut();
        let first = list.sprites();
        list.instances.extend_from_slice(&self.sprites);
        list.screen_batches.push(Batch::sprites(builtin::PAGE, first..list.sprites()));
    }

    fn make(&mut self, game: &Game, target: UVec2, insets: [u32; 4], display: Option<&DisplayInfo>) {
        let period = (1e9 / display.and_then(|display| display.granted_hz).unwrap_or(60.0)) as u64;
        let (now, sums) = (self.last.start_ns, std::mem::take(&mut self.sums));
        let glyph = &game.pack().art.frames[builtin::FIRST_GLYPH.index()];
        let mut pen = Pen::new(&mut self.sprites, glyph, game.draw_list(), target, insets);

        let recent = self.frames.iter().rev().take_while(|(start, _)| start + SECOND >= now);
        let (count, nanos) = recent.fold((0, 0), |(count, sum), (_, interval)| (count + 1, sum + interval));
        match nanos.checked_div(count) {
            Some(mean) => {
                let color = if mean > period + period / 20 { BAD } else { GOOD };
                pen.line(format_args!("{:.0} FPS  {:.1} ms", 1e9 / mean as f64, mean as f64 / 1e6), color);
            }
            None => pen.line("-- FPS", PLAIN),
        }
        if self.level >= OverlayLevel::Graph {
            self.scratch.clear();
            self.scratch.extend(self.frames.iter().map(|(_, interval)| interval));
            pen.line(format_args!("1% low {:.0} FPS", low_1_percent(&mut self.scratch)), PLAIN);
            let mut worst = [0; BARS];
            for &(start, interval) in &self.frames {
                let bar = BARS - 1 - (((now - start) * BARS as u64 / SPAN) as usize).min(BARS - 1);
                worst[bar] = interval.max(worst[bar]);
            }
            pen.graph(&worst, period);
        }
        if self.level == OverlayLevel::Full {
            let ms = |nanos: u64, frames: u64| nanos as f64 / frames.max(1) as f64 / 1e6;
            pen.line(format_args!("CPU {:.2} ms", ms(sums.cpu_ns, sums.frames)), PLAIN);
            match sums.gpu_frames {
                0 if display.is_some_and(|display| display.gpu_timing) => pen.line("GPU --", PLAIN),
                0 => pen.line("GPU not available", PLAIN),
                frames => pen.line(format_args!("GPU {:.2} ms", ms(sums.gpu_ns, frames)), PLAIN),
            }
            let FrameStats { draw_calls, sprites, allocations, engine_allocations_so_far: engine, .. } =
                self.last;
            pen.line(format_args!("Draws {draw_calls}  sprites {sprites}"), PLAIN);
            let color = if engine > 0 { BAD } else { PLAIN };
            pen.line(format_args!("Allocations {engine}  wgpu {}", allocations.graphics), color);
            for pool in fullest(game).into_iter().flatten() {
                let amount = Sentence::<16>::new(format_args!("{}/{}", pool.live, pool.capacity));
                let width = COLUMNS - 1 - amount.as_str().len();
                let color = if pool.overflows > 0 { BAD } else { PLAIN };
                pen.line(format_args!("{:width$.width$} {}", pool.name, amount.as_str()), color);
            }
        }
        pen.finish();
    }
}

/// The fullest pools, overflowed ones first. One that recycles, or is exactly full of what was placed, ranks last.
fn fullest(game: &Game) -> [Option<PoolUse<'_>>; POOLS] {
    let rank = |pool: &PoolUse| {
        let at_risk = pool.policy == Policy::Refuse && pool.live < pool.capacity;
        (pool.overflows > 0, at_risk, u64::from(pool.live) * 1000 / u64::from(pool.capacity.max(1)))
    };
    let mut best = [None; POOLS];
    for pool in game.pools().filter(|pool| pool.live > 0 || pool.overflows > 0) {
        if let Some(at) =
            best.iter().position(|other| other.as_ref().is_none_or(|other| rank(&pool) > rank(other)))
        {
            best[at..].rotate_right(1);
            best[at] = Some(pool);
        }
    }
    best
}

/// Lays sprites out down a panel. Its lengths are in pixels of the target.
struct Pen<'a> {
    out: &'a mut Vec<Instance>,
    glyph: &'a Frame,
    /// The panel's top left corner in the draw list's screen space. `pixel` is one target pixel in that space.
    origin: Vec2,
    pixel: f32,
    /// The height of a capital, which is also the panel's margin.
    unit: f32,
    /// How far its content reaches.
    extent: Vec2,
}

impl<'a> Pen<'a> {
    fn new(
        out: &'a mut Vec<Instance>,
        glyph: &'a Frame,
        list: &DrawList,
        target: UVec2,
        insets: [u32; 4],
    ) -> Self {
        let pixel = list.screen.size.x / list.viewport.size.x.max(1) as f32;
        // The bitmap font is 7 texels high, and looks even only at a whole-number scale.
        let unit = 7.0 * (target.min_element() as f32 / 420.0).round().clamp(1.0, 4.0);
        let covered = UVec2::new(insets[0], insets[1]).saturating_sub(list.viewport.origin).as_vec2();
        let origin = list.screen.center - list.screen.size / 2.0 + (covered + (unit / 2.0).round()) * pixel;
        out.clear();
        // A placeholder for the panel's background, whose size `finish` fills in.
        out.push(Instance::new(builtin::PIXEL, Vec2::ZERO));
        Self { out, glyph, origin, pixel, unit, extent: Vec2::splat(unit) }
    }

    fn scale(&self) -> f32 {
        self.unit / self.glyph.pivot.y.max(1.0)
    }

    fn block(&self, corner: Vec2, size: Vec2, tint: Color) -> Instance {
        let center = self.origin + (corner + size / 2.0) * self.pixel;
        Instance { scale: size * self.pixel, tint, ..Instance::new(builtin::PIXEL, center) }
    }

    fn line(&mut self, text: impl Display, tint: Color) {
        let (text, advance) = (Sentence::<{ 4 * COLUMNS }>::new(text), self.glyph.size.x * self.scale());
        let mut place = Vec2::new(self.unit, self.extent.y + self.unit);
        for letter in text.as_str().chars().take(COLUMNS) {
            let sprite = Instance::new(
                builtin::glyph(letter.try_into().unwrap_or(b'?')),
                self.origin + place * self.pixel,
            );
            let scale = Vec2::splat(self.scale() * self.pixel);
            self.out.extend((letter != ' ').then_some(Instance { scale, tint, ..sprite }));
            place.x += advance;
        }
        self.extent = Vec2::new(self.extent.x.max(place.x), place.y + (self.unit * 0.7).round());
    }

    /// Draws the frame-time graph, with a rule at the display's period, a third of the way up.
    fn graph(&mut self, worst: &[u64; BARS], period: u64) {
        let size = Vec2::new(self.glyph.size.x * self.scale() * COLUMNS as f32, 4.5 * self.unit);
        let (width, bottom) = (size.x / BARS as f32, self.extent.y + size.y);
        for (bar, &nanos) in worst.iter().enumerate().filter(|(_, nanos)| **nanos > 0) {
            let height = (size.y * nanos as f32 / (3 * period) as f32).clamp(1.0, size.y);
            let corner = Vec2::new(self.unit + bar as f32 * width, bottom - height);
            self.out.push(self.block(
                corner,
                Vec2::new(width, height),
                if is_late(nanos, period) { BAD } else { GOOD },
            ));
        }
        self.out.push(self.block(Vec2::new(self.unit, bottom - size.y / 3.0), Vec2::new(size.x, 1.0), RULE));
        self.extent = Vec2::new(self.unit + size.x, (bottom + self.unit * 0.7).round());
    }

    fn finish(self) {
        self.out[0] = self.block(Vec2::ZERO, self.extent + Vec2::new(1.0, 0.3) * self.unit, PANEL);
    }
}
