//! Names and times the scene's script handlers, for a studio on the link.

use std::sync::LazyLock;
use std::time::Instant;

use tickloft_shared::bytecode::{Handler, On, Program};
use tickloft_shared::game::Trigger;
use tickloft_shared::ids::RefKind;
use tickloft_shared::link::{HandlerInfo, MAX_HANDLERS};
use tickloft_shared::pack::Pack;
use tickloft_sim::Stopwatch;

use super::Player;

impl Player {
    /// Call it as a scene begins.
    pub(super) fn list_handlers(&mut self) -> Vec<HandlerInfo> {
        let pack = self.game.pack().clone();
        let programs = self.game.prepare_handler_times();
        let all = programs.flat_map(|program| program.handlers.iter().map(move |handler| (program, handler)));
        let all: Vec<_> =
            all.take(MAX_HANDLERS).map(|(program, handler)| describe(&pack, program, handler)).collect();
        self.sample.handlers = Vec::with_capacity(all.len());
        all
    }

    pub(super) fn start_timing_handlers(&mut self) {
        self.game.time_handlers(self.outlets.is_watched().then_some(nanoseconds as Stopwatch));
    }

    pub(super) fn sample_handlers(&mut self) {
        let listed = self.timings.scene().handlers.len();
        self.sample.handlers.clear();
        if self.outlets.is_watched() {
            let times = self.game.drain_handler_times();
            self.sample.handlers.extend(times.filter(|&(handler, _)| (handler as usize) < listed));
        }
    }
}

fn nanoseconds() -> u64 {
    static BEGAN: LazyLock<Instant> = LazyLock::new(Instant::now);
    BEGAN.elapsed().as_nanos() as u64
}

fn describe(pack: &Pack, program: &Program, handler: &Handler) -> HandlerInfo {
    let state = usize::from(handler.state).checked_sub(1).and_then(|state| program.states.get(state));
    let state = state.map(|state| format!(" in {state}")).unwrap_or_default();
    let (file, line) = program.lines.get(usize::from(handler.code.start)).copied().unwrap_or_default();
    HandlerInfo {
        script: program.name.clone(),
        name: format!("on {}{state}", event(pack, handler.on)),
        file: program.files.get(usize::from(file)).cloned().unwrap_or_default(),
        line,
    }
}

/// As a script spells it.
fn event(pack: &Pack, on: On) -> String {
    let named = |event, kind, index| format!("{event} \"{}\"", pack.name_of(kind, index).unwrap_or_default());
    let variant = match on {
        On::Rule(Trigger::Always) => return "tick".into(),
        On::Rule(Trigger::Timer { every }) => return format!("every {every}"),
        On::Rule(Trigger::Pressed { action }) => return named("press", RefKind::Action, action.index()),
        On::Rule(Trigger::Released { action }) => return named("release", RefKind::Action, action.index()),
        On::Rule(Trigger::Signal { signal }) => return named("signal", RefKind::Signal, signal.index()),
        On::Rule(trigger) => format!("{trigger:?}"),
        On::Widget(event, _) => format!("{event:?}"),
        other => format!("{other:?}"),
    };
    // Any other is its variant's name in snake case.
    let mut name = String::new();
    for letter in variant.chars().take_while(char::is_ascii_alphabetic) {
        name.extend((letter.is_ascii_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}
