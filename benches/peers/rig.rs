//! What the Rust peers share: the sprites' starting places, and the clock. README.md has the rules of a run.

use std::time::Duration;

pub const VIEW: [f32; 2] = [160.0, 120.0];
pub const DT: f32 = 1.0 / 60.0;
pub const BACKGROUND: [u8; 4] = [0x14, 0x16, 0x1c, 0xff];
pub const TINT: [u8; 4] = [0x3f, 0xd4, 0xe0, 0x60];

fn setting(name: &str, default: usize) -> usize {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number"));
    std::env::var(name).map_or(default, parse)
}

/// Each sprite's position and velocity, from the same random numbers as Tickloft's scene.
pub fn sprites() -> impl Iterator<Item = ([f32; 2], [f32; 2])> {
    let mut state = 0u64;
    let mut unit = move || {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 40) as f32 / (1 << 24) as f32
    };
    (0..setting("COUNT", 10_000)).map(move |_| {
        let (sin, cos) = ((unit() - 0.5) * std::f32::consts::TAU).sin_cos();
        let position = VIEW.map(|side| unit() * side);
        let speed = 10.0 + unit() * 50.0;
        (position, [cos * speed, sin * speed])
    })
}

/// One step along one axis, which runs from 0 to `side`.
#[inline]
pub fn bounce(position: &mut f32, velocity: &mut f32, side: f32) {
    let moved = *position + *velocity * DT;
    let above_zero = if moved < 0.0 { 0.0 } else { moved };
    *position = if above_zero > side { side } else { above_zero };
    *velocity = if *position == moved { *velocity } else { -*velocity };
}

fn thread_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// Times frames on the calling thread's CPU clock.
pub struct Stopwatch {
    warmup: usize,
    frames: usize,
    began: Duration,
    times: Vec<Duration>,
}

impl Stopwatch {
    pub fn from_env() -> Self {
        let (warmup, frames) = (setting("WARMUP", 20), setting("FRAMES", 100).max(1));
        Self { warmup, frames, began: Duration::ZERO, times: Vec::with_capacity(warmup + frames) }
    }

    pub fn start(&mut self) {
        self.began = thread_time();
    }

    /// After the last frame, prints the result and returns true.
    pub fn stop(&mut self, sprites: usize) -> bool {
        self.times.push(thread_time() - self.began);
        let over = self.times.len() == self.warmup + self.frames;
        if over {
            let measured = &mut self.times[self.warmup..];
            measured.sort_unstable();
            let median = measured[(measured.len() - 1) / 2].as_secs_f64() * 1e3;
            println!(r#"{{"ms": {median}, "sprites": {sprites}}}"#);
            std::thread::sleep(Duration::from_secs(setting("HOLD", 0) as u64));
        }
        over
    }
}
