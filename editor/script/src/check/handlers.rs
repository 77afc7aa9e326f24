//! A script's handlers, and what sets each off.

use tickloft_shared::bytecode::{MAX_HANDLERS, On, button_key};
use tickloft_shared::game::Trigger;
use tickloft_shared::hints::suggest;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::units::{LENGTH, PERIOD};

use super::{Checker, Frame, LocalFacts};
use crate::events::{Argument, EVENTS, Event};
use crate::flaw::{Flaw, Span};
use crate::syntax::lexer::unescape;
use crate::syntax::tree::{self, Is, Name};
use crate::typed::{Handler, Script, Timer};
use crate::types::{Const, Ty};

impl<'a> Checker<'a> {
    pub(super) fn script(&mut self, file: usize) -> Script {
        let tree = &self.units[file].tree;
        self.turn_to(file);
        let handlers: Vec<_> = tree.handlers.iter().filter_map(|handler| self.handler(handler)).collect();
        self.check_functions(file);
        let each = handlers.iter().flat_map(|handler| handler.states.clone().map(|_| &handler.event));
        if let Some(extra) = each.into_iter().nth(MAX_HANDLERS).or(tree.states.get(MAX_HANDLERS)) {
            let flaw = Flaw::new(
                extra.span,
                format!("a script has at most {MAX_HANDLERS} handlers, and as many states"),
            );
            self.report(flaw.help("give some of them to a child entity"));
        }
        Script { states: tree.states.iter().map(|state| state.text.clone()).collect(), handlers }
    }

    fn handler(&mut self, handler: &'a tree::Handler) -> Option<Handler> {
        let (name, file) = (&handler.event, self.frame.file);
        let Some(event) = Event::named(&name.text) else {
            let meant = match name.text.as_str() {
                "update" | "process" | "frame" | "step" => "tick",
                "ready" | "init" | "create" => "spawn",
                "collide" | "collision" | "contact" => "touch",
                "timer" => "every",
                "click" | "clicked" => "tap",
                other => other,
            };
            let help = suggest(meant, EVENTS.iter().map(|event| event.name));
            self.report(Flaw::new(name.span, format!("there is no event `{}`", name.text)).maybe_help(help));
            return None;
        };
        self.check_place(handler, event);
        let frame = Frame {
            file,
            assigned: Some(&handler.body.assigned),
            event: Some(event.name),
            ..Frame::default()
        };
        let ((given, (on, awaited, timer), block), frame) = self.in_frame(frame, |this| {
            let given = [("other", Ty::Entity, event.has_other), ("amount", Ty::Number, event.has_amount)]
                .map(|(text, ty, has)| {
                    has.then(|| {
                        this.add_local(
                            &Name { text: text.into(), span: name.span },
                            ty,
                            LocalFacts::default(),
                        )
                    })
                });
            (given, this.trigger(handler, event), this.block(&handler.body.block))
        });
        // Outside any state, `on enter` and `on exit` belong to each.
        let is_for_each = handler.state == 0 && matches!(event.name, "enter" | "exit");
        let states = if is_for_each {
            1..=self.units[file].tree.states.len().max(1)
        } else {
            handler.state..=handler.state
        };
        let &tree::Handler { always, restarts, .. } = handler;
        Some(Handler {
            event: name.clone(),
            on,
            awaited,
            states,
            timer,
            always,
            restarts,
            given,
            body: frame.into_body(block),
        })
    }

    fn check_place(&mut self, handler: &tree::Handler, event: &Event) {
        let (message, help) = match event.name {
            "spawn" | "start" if handler.state > 0 => {
                ("comes before any state", "write `on enter`, or move it out of the state")
            }
            "enter" | "exit" if self.units[self.frame.file].tree.states.is_empty() => (
                "needs a state, and this script has none",
                "put it in `state NAME { … }`, or write `on spawn` or `on destroyed`",
            ),
            _ => return,
        };
        self.report(Flaw::new(handler.event.span, format!("`on {}` {message}", event.name)).help(help));
    }

    /// What sets the handler off, the name or the tags that belong in that, and any timer of its own.
    fn trigger(&mut self, handler: &tree::Handler, event: &Event) -> (On, Const, Option<Timer>) {
        let (mut on, mut awaited) = (event.on, Const::ZERO);
        let beginning = if handler.state > 0 { On::Enter } else { On::Rule(Trigger::Start) };
        match (event.argument, &handler.argument) {
            (Argument::Nothing | Argument::Tags | Argument::Margin, None) => {}
            (Argument::Nothing, Some(extra)) => {
                let flaw = Flaw::new(extra.span, format!("nothing follows `on {}`", event.name));
                self.report(flaw.help("test it with `if`, inside"));
            }
            (Argument::Tags, Some(tags)) => awaited = self.constant_argument(tags, Ty::Set(RefKind::Tag)),
            (Argument::Name(kind), Some(name)) if !matches!(name.kind, Is::None) => {
                awaited = self.constant_argument(name, Ty::Ref(kind));
                self.note_awaited(name.span);
            }
            (Argument::Margin, Some(margin)) => {
                let pixels = self.constant_argument(margin, Ty::Number).word().as_number();
                if !LENGTH.admits(pixels) {
                    self.report(Flaw::new(margin.span, format!("the margin is from 0 to {} px", LENGTH.max)));
                }
                on = On::LeaveView(pixels as f32);
            }
            (Argument::Widget, Some(tree::Expr { kind: Is::Text(inside), .. })) => {
                let name = unescape(self.written(*inside));
                on = on.for_widget(button_key(&name));
                let warning = self
                    .listing()
                    .diagnostic(Flaw::new(*inside, format!("no widget has the name `{name}`")).warning());
                self.notes.buttons.entry(self.frame.file).or_default().push((name, warning));
            }
            (Argument::Delay, Some(seconds)) => {
                return (beginning, awaited, Some(Timer::After(self.seconds(seconds))));
            }
            (Argument::Period, Some(period)) => {
                let seconds = self.seconds(period);
                // The machine's timers have a fixed period and stop with the world.
                match self.known_number(&seconds) {
                    Some(every) if !PERIOD.admits(every) => {
                        let help = format!(
                            "give a time from {} to {} s, or write `on tick`",
                            PERIOD.min, PERIOD.max
                        );
                        self.report(
                            Flaw::new(period.span, format!("a timer cannot run every {every} s")).help(help),
                        );
                    }
                    Some(every) if !handler.always => on = On::Rule(Trigger::Timer { every }),
                    _ => return (beginning, awaited, Some(Timer::Every(seconds))),
                }
            }
            _ => {
                let flaw = Flaw::new(handler.event.span, format!("`on {}` needs more", event.name));
                self.report(flaw.help(format!("write `{}`", event.example())));
            }
        }
        (on, awaited, None)
    }

    fn constant_argument(&mut self, expr: &tree::Expr, ty: Ty) -> Const {
        let value = self.typed(expr, ty);
        self.at_bake(&value).map_or(Const::ZERO, |known| known.constant())
    }

    /// Notes that the name in `span` is waited for by a handler.
    fn note_awaited(&mut self, span: Span) {
        let key = |start, end| (self.frame.file, Span::new(start, end), RefKind::Frame);
        let within = self.notes.mentions.range_mut(key(span.start, 0)..key(span.end, span.end));
        within.for_each(|(_, mention)| mention.is_awaited = true);
    }
}
