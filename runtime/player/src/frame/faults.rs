//! Watches the frames of a recording for allocations, overflows, script faults and peak counts.

use tickloft_shared::replay::{Count, ReplayError};

use super::Player;

#[derive(Default)]
pub(crate) struct FaultMonitor {
    /// The peak of each [`Count`], and the tick at which it was reached.
    pub most: [(u64, u64); Count::ALL.len()],
    /// The number of the last frame that `most` took in.
    counted: u64,
    allocated: bool,
    /// The tick and scene of the first script fault, in words.
    pub script_fault: Option<String>,
    pub script_fault_tick: u64,
    /// The scene and pool names of the overflows already reported.
    overflowed: Vec<(String, String)>,
    pub faults: Vec<ReplayError>,
}

impl FaultMonitor {
    pub fn frame(&mut self, player: &Player) {
        let (game, scene) = (player.game(), &player.timings().scene().scene);
        let Some(frame) = player.timings().frames().back() else { return };
        let place = format_args!("at tick {}, in the scene `{scene}`", frame.tick);
        let entities = game.pools().filter(|pool| pool.prefab.is_some()).map(|pool| pool.live).sum();
        // A baseline holds the draw calls that the game's content causes. A loading screen leaves no new frame.
        let draw_calls = frame.draw_calls.saturating_sub(game.draw_list().geometry_breaks() as u32);
        let is_new = std::mem::replace(&mut self.counted, frame.number) != frame.number;
        for (most, now) in self.most.iter_mut().zip([entities, frame.sprites, draw_calls]) {
            if is_new && u64::from(now) > most.0 {
                *most = (now.into(), frame.tick);
            }
        }
        if frame.allocations.engine > 0 && !std::mem::replace(&mut self.allocated, true) {
            let error = ReplayError::new(format!("the game allocated {place}")).at_tick(frame.tick);
            self.faults.push(
                error.help("look for it in the game's plugins; if it has none, the engine is at fault"),
            );
        }
        if game.script_faults() > 0 && self.script_fault.is_none() {
            (self.script_fault, self.script_fault_tick) = (Some(place.to_string()), frame.tick);
        }
        for pool in game.pools().filter(|pool| pool.overflows > 0) {
            if !self.overflowed.iter().any(|(seen_in, seen)| seen_in == scene && seen == pool.name) {
                self.overflowed.push((scene.clone(), pool.name.to_owned()));
                let cause = game
                    .blame(&pool)
                    .map(|(_, cause)| format!("\nthe spawn came from {cause}"))
                    .unwrap_or_default();
                let error = ReplayError::new(format!("{place}, {}{cause}", pool.overflow_message()))
                    .at_tick(frame.tick);
                self.faults.push(error.help("`tickloft budgets --fit` finds how much it needs"));
            }
        }
    }
}
