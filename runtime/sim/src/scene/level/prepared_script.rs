//! What is worked out from each script at load: its fused code, and which handlers run when.

use tickloft_shared::bytecode::{Handler, Items, Native, On, Program};
use tickloft_shared::game::Trigger;
use tickloft_shared::pack::Pack;

use super::fused::{self, Fused};
use crate::scene::events::EventKind;

/// A program's handlers, sorted by what sets them off.
pub(crate) struct PreparedScript {
    /// Those that each step looks at: they wait, or the clock or the input sets them off.
    pub stepped: Vec<usize>,
    pub events: Vec<(EventKind, usize)>,
    /// By handler: it sets the time scale, so it goes on while that is 0. Otherwise nothing might start the world
    /// again.
    pub sets_time_scale: Vec<bool>,
    /// Some handler runs while the world stands still.
    pub runs_while_stopped: bool,
    /// The only one of `stepped`, if that is an `on tick` of every state that never waits.
    pub only_tick: Option<usize>,
    pub code: Vec<Fused>,
    /// By layout.
    pub items: Vec<Items>,
}

impl PreparedScript {
    pub fn all(pack: &Pack) -> Vec<Self> {
        let of = |program: &Program| {
            let handlers = || program.handlers.iter().enumerate();
            let event = |handler: &Handler| match handler.on {
                On::Rule(trigger) => EventKind::awaited_by(trigger),
                On::Button(key) => Some(EventKind::Button(key)),
                On::Widget(event, key) => Some(EventKind::Widget(event, key)),
                On::Suspend => Some(EventKind::Suspend),
                On::Resume => Some(EventKind::Resume),
                On::Back => Some(EventKind::Back),
                On::Enter | On::Exit | On::LeaveView(_) => None,
            };
            let polled =
                |handler: &Handler| event(handler).is_none() && !matches!(handler.on, On::Enter | On::Exit);
            let stepped = handlers().filter(|(_, handler)| handler.sequence.is_some() || polled(handler));
            let stepped: Vec<_> = stepped.map(|(index, _)| index).collect();
            let is_tick = |&index: &usize| {
                matches!(
                    program.handlers[index],
                    Handler { on: On::Rule(Trigger::Always), state: 0, sequence: None, .. }
                )
            };
            let sets_time_scale = handlers().map(|(_, handler)| program.reaches(handler, Native::TimeScale));
            Self {
                sets_time_scale: sets_time_scale.collect(),
                only_tick: stepped.first().copied().filter(|first| stepped.len() == 1 && is_tick(first)),
                code: fused::fuse(&program.code),
                items: (0..=u16::MAX)
                    .take(program.types.layouts.len())
                    .map(|layout| program.types.items(layout))
                    .collect(),
                stepped,
                events: handlers().filter_map(|(index, handler)| Some((event(handler)?, index))).collect(),
                runs_while_stopped: program.handlers.iter().any(|handler| handler.always)
                    || program.calls(Native::TimeScale) > 0,
            }
        };
        pack.scripts.programs.iter().map(of).collect()
    }

    /// The events that it subscribes to. Every script gets `Start`, which enters its first state.
    pub fn awaited(&self) -> impl Iterator<Item = EventKind> {
        self.events.iter().map(|&(what, _)| what).chain([EventKind::Start])
    }
}
