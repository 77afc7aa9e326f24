//! The measured part of a frame. Nothing in it allocates.

use std::borrow::Cow;

use tickloft_shared::alloc;
use tickloft_shared::link::{FrameStats, LogLevel, Message, News, Overflow, OverlayLevel, PoolSample};
use tickloft_shared::sentence::Sentence;
use tickloft_sim::Hook;

use super::probe::FrameProbe;
use super::{Advance, Player};
use crate::host::clock::thread_time;
use crate::host::log::Entry;
use crate::profile::laps::{Laps, PlayerLine};
use crate::{Canvas, PlayerError};

impl Player {
    pub(super) fn play(
        &mut self,
        advance: Advance,
        mut canvas: Option<&mut Canvas>,
    ) -> Result<(), PlayerError> {
        let mut laps = Laps::start();
        let (start, allocated, cpu) = (laps.last, alloc::counts(), thread_time());
        let outlet = canvas.as_deref_mut().map(Canvas::begin_frame).transpose()?.flatten();
        laps.lap(PlayerLine::Wait);
        self.host.tell_date(&mut self.game);
        #[cfg(feature = "link")]
        self.start_timing_handlers();
        let mut listener = FrameProbe::new(&mut laps, &mut self.recorder, &mut self.sample.scripts, outlet);
        let (counts, seconds) = match advance {
            Advance::Seconds(seconds) => (self.game.frame(seconds, &mut listener), seconds),
            Advance::Step => (self.game.step_frame(&mut listener), self.game.step_seconds()),
        };
        self.game.check_language()?;
        self.recorder.end_frame(&mut self.game);
        laps.lap(PlayerLine::Recording);
        self.host.serve(&self.game, seconds);
        laps.lap(PlayerLine::Requests);
        self.game.run_hook(Hook::PreRender);
        laps.lap(PlayerLine::PreRender);
        // Counted before the overlay is drawn, so that its own sprites are left out.
        let list = self.game.draw_list();
        let (sprites, draw_calls) =
            (list.sprites() + list.shading.sprites.len() as u32 + list.tiles.count, list.draw_calls() as u32);
        let target = canvas.as_ref().map_or(list.viewport.size, |canvas| canvas.size());
        self.overlay.draw(&mut self.game, target, self.insets, self.timings.display());
        laps.lap(PlayerLine::Overlay);
        let drawn = match canvas {
            Some(canvas) => {
                canvas.set_timing(self.overlay.level() == OverlayLevel::Full || self.outlets.is_watched());
                canvas.draw(self.game.draw_list(), &mut laps)?
            }
            None => Default::default(),
        };
        self.game.run_hook(Hook::PostRender);
        laps.lap(PlayerLine::PostRender);
        self.watch_pools();
        #[cfg(feature = "link")]
        self.sample_handlers();
        self.pass_on_script_log();
        let cpu = thread_time().saturating_sub(cpu);
        laps.lap(PlayerLine::Timings);

        let sampled = alloc::counts();
        let mut allocations = sampled - allocated;
        allocations += self.owed;
        // No sample is taken while a tool has the game paused, so the profiler's graph stands still.
        if self.game.paused() && counts.steps == 0 {
            self.owed = allocations;
            self.interrupt();
            return Ok(());
        }
        self.frames += 1;
        self.sample.lines.copy_from_slice(&laps.nanos);
        self.sample.frame = FrameStats {
            number: self.frames,
            tick: self.game.tick(),
            start_ns: (start - self.began).as_nanos() as u64,
            interval_ns: self.last_start.replace(start).map_or(0, |last| (start - last).as_nanos() as u64),
            wall_ns: (laps.last - start).as_nanos() as u64,
            cpu_ns: cpu.as_nanos() as u64,
            gpu: drawn.gpu_time.map(|time| (self.frames.saturating_sub(time.draws_ago.into()), time.nanos)),
            gpu_passes: drawn.gpu_time.map_or_else(Default::default, |time| time.passes),
            steps: counts.steps,
            spawns: counts.spawns,
            deaths: counts.deaths,
            sprites,
            draw_calls,
            uploaded_bytes: drawn.uploaded_bytes,
            allocations,
            engine_allocations_so_far: self.sample.frame.engine_allocations_so_far + allocations.engine,
            quality: self.game.quality(),
        };
        self.timings.push(&self.sample);
        self.overlay.note(&self.sample.frame);
        self.outlets.send(&Message::Frame(Cow::Borrowed(&self.sample)));
        self.owed = alloc::counts() - sampled;
        Ok(())
    }

    /// Samples the pools, and tells of each one's first overflow in the scene.
    pub(super) fn watch_pools(&mut self) {
        for ((pool, sample), warned) in self.game.pools().zip(&mut self.sample.pools).zip(&mut self.warned) {
            if pool.overflows > 0 && sample.overflows == 0 {
                let (tick, cause) = self.game.blame(&pool).unzip();
                self.outlets.tell(News::Overflow(Overflow {
                    tick: tick.unwrap_or(self.game.tick()),
                    scene: self.timings.scene().scene.as_str().into(),
                    pool: pool.name.into(),
                    prefab: pool.prefab.is_some(),
                    cause,
                }));
            }
            *sample = PoolSample { live: pool.live, peak: pool.peak, overflows: pool.overflows };
            if pool.overflows > 0 && !*warned {
                // While the log is full, it is tried again in each frame.
                let text = Sentence::new(pool.overflow_message());
                *warned = self.outlets.say(Entry { level: LogLevel::Overflow, source: None, text });
            }
        }
    }

    pub(super) fn pass_on_script_log(&mut self) {
        self.game.drain_script_log(|said| {
            let level = match (said.is_fault, said.trace) {
                (true, _) => LogLevel::Error,
                (false, "") => LogLevel::Info,
                (false, _) => LogLevel::Warning,
            };
            self.outlets.say(Entry {
                level,
                source: Some((Sentence::new(said.file), said.line)),
                text: Sentence::new(said),
            });
        });
    }
}
