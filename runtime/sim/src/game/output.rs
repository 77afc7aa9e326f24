//! What a frame leaves for the player: requests, volumes and scripts' log lines.

use tickloft_shared::bytecode::Program;
use tickloft_shared::ids::{BusId, ValueId};

use super::Game;
use crate::scene::effects::{Request, SoundChange};
use crate::scene::{HandlerTimes, ScriptMessage, Stopwatch};

impl Game {
    /// Hands over what scripts have logged, and each line's first fault, since the last call. It does not
    /// allocate. Call it after each frame, before a pending scene is loaded.
    pub fn drain_script_log(&mut self, read: impl FnMut(ScriptMessage)) {
        self.stage.console.drain(&self.stage.level.pack, read);
    }

    /// Makes room to time the scene's handlers, and gives their programs in the order of the times.
    pub fn prepare_handler_times(&mut self) -> impl Iterator<Item = &Program> {
        self.stage.console.handler_times = HandlerTimes::new(&self.stage.level);
        self.stage.level.programs()
    }

    /// With no stopwatch, handlers are not timed.
    pub fn time_handlers(&mut self, stopwatch: Option<Stopwatch>) {
        self.stage.console.handler_times.stopwatch = stopwatch;
    }

    /// The index and the nanoseconds of each handler that has run since the last call. It does not allocate.
    pub fn drain_handler_times(&mut self) -> impl Iterator<Item = (u32, u32)> {
        self.stage.console.handler_times.drain()
    }

    /// How often a fault has stopped a handler, over all scenes.
    pub fn script_faults(&self) -> u32 {
        self.stage.console.faults
    }

    /// What rules asked for in the last frame, in order. A scene's first frame has those of its start too.
    pub fn requests(&self) -> impl Iterator<Item = Request<'_>> {
        self.stage.effects.requests.offered()
    }

    /// What the last frame did to held sounds and to buses. These come after its requests.
    pub fn sound_changes(&self) -> &[SoundChange] {
        self.stage.effects.sounds.changes()
    }

    /// How loud a bus is now, with the game's own volume; or with no bus, that volume alone.
    pub fn gain(&self, bus: Option<BusId>) -> f32 {
        let settings = self.pack().settings();
        let of = |value: Option<ValueId>| {
            value.map_or(1.0, |value| settings.values[value.index()].gain(self.value(value)[0]))
        };
        let bus = bus.and_then(|bus| settings.buses.get(bus.index()));
        of(settings.volume_value) * bus.map_or(1.0, |bus| bus.volume * of(bus.value))
    }
}
