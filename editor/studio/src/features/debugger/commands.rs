//! The commands that step and run in both directions, and that set breakpoints.

use tickloft_debugger::{Direction, Step};

use super::{DebugMode, answers};
use crate::context::Context;
use crate::context::commands::{Command, Commands, DebugCommand};
use crate::context::panels::Panel;

impl Commands for DebugMode {
    type Own = DebugCommand;

    fn is_enabled(&self, command: DebugCommand, cx: &Context) -> bool {
        let (session, has_breakpoints) = (self.session.as_ref(), !cx.debugging.breakpoints.is_empty());
        match command {
            DebugCommand::ToggleBreakpoint => {
                cx.shell.focused == Panel::Scripts && cx.debugging.cursor.is_some()
            }
            DebugCommand::RemoveBreakpoints => has_breakpoints,
            DebugCommand::PlotValue => true,
            DebugCommand::RunBack => session.is_some() && has_breakpoints,
            DebugCommand::Continue => session
                .is_some_and(|it| it.stop.is_some() || it.is_live(cx) && cx.shell.command(Command::Pause).on),
            _ => session.is_some(),
        }
    }

    fn run(&mut self, command: DebugCommand, cx: &mut Context) {
        let way = match command {
            DebugCommand::ToggleBreakpoint => {
                return cx.debugging.cursor.clone().into_iter().for_each(|place| cx.toggle_breakpoint(place));
            }
            DebugCommand::RemoveBreakpoints => return cx.debugging.breakpoints.clear(),
            DebugCommand::PlotValue => return cx.shell.reveal(Panel::Plot),
            DebugCommand::Continue => Way::Run(Direction::Forwards),
            DebugCommand::RunBack => Way::Run(Direction::Backwards),
            DebugCommand::StepOver => Way::Step(Step::Over),
            DebugCommand::StepInto => Way::Step(Step::Into),
            DebugCommand::StepOut => Way::Step(Step::Out),
            DebugCommand::StepBack => Way::Step(Step::Back),
            DebugCommand::StepBackInto => Way::Step(Step::BackInto),
        };
        let Some(session) = &mut self.session else { return };
        let (from, focus) = (session.moment(cx), session.focus.clone());
        let job = match way {
            Way::Run(direction) => answers::run(from, focus, direction, cx.debugging.in_force()),
            Way::Step(step) => answers::step(from, focus, step),
        };
        session.ask(cx, job);
        cx.shell.reveal(Panel::Debugger);
    }
}

enum Way {
    Run(Direction),
    Step(Step),
}
