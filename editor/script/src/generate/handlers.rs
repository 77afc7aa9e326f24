//! Writes a script: each of its handlers, and the layout of its memory.

use std::collections::BTreeSet;

use tickloft_shared::bytecode as code;
use tickloft_shared::bytecode::{MAX_HANDLERS, MAX_MEMORY, On, Op, SEQUENCE_WORDS, button_key};
use tickloft_shared::game::Trigger;
use tickloft_shared::hints::suggest;
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::units::{LENGTH, PERIOD};

use super::emit::Routine;
use super::{At, Declared, FUEL, Frame, Generator, Lazy, Slot, Val};
use crate::compiled::Draft;
use crate::events::{Argument, EVENTS, Event};
use crate::flaw::{Flaw, Span};
use crate::settings::Setting;
use crate::syntax::lexer::unescape;
use crate::syntax::tree::{Expr, Handler, Is, Storage};
use crate::types::{Const, Ty};

impl<'a> Generator<'a> {
    pub(super) fn script(&mut self, file: usize) -> Draft {
        let (tree, mut entered) = (&self.units[file].tree, BTreeSet::from([0]));
        (self.frame, self.fuel) = (Frame { file, ..Frame::default() }, FUEL);
        for function in &tree.functions {
            self.draft = Draft { file, ..Draft::default() };
            self.try_out(function);
            entered.append(&mut self.draft.entered);
        }
        self.draft = Draft { file, entered, memory: self.memories[file].clone(), ..Draft::default() };
        self.draft.program.name = self.listing().name.clone();
        self.draft.program.states = tree.states.iter().map(|state| state.text.clone()).collect();
        self.variables(file);
        // Outside any state, `on enter` and `on exit` belong to each.
        let mut handlers = tree.handlers.iter().flat_map(|handler| {
            let is_for_each = handler.state == 0 && matches!(handler.event.text.as_str(), "enter" | "exit");
            let states =
                if is_for_each { 1..=tree.states.len().max(1) } else { handler.state..=handler.state };
            states.map(move |state| (handler, state))
        });
        handlers.by_ref().take(MAX_HANDLERS).for_each(|(handler, state)| self.handler(handler, state));
        let extra = handlers.next().map(|(handler, _)| &handler.event).or(tree.states.get(MAX_HANDLERS));
        if let Some(extra) = extra {
            let flaw = Flaw::new(
                extra.span,
                format!("a script has at most {MAX_HANDLERS} handlers, and as many states"),
            );
            self.report(flaw.help("give some of them to a child entity"));
        }
        for (at, state) in tree.states.iter().enumerate() {
            if !self.draft.entered.contains(&at) && self.flaws[file].iter().all(|flaw| flaw.is_warning) {
                let flaw = Flaw::new(state.span, format!("nothing goes to the state `{}`", state.text));
                self.warn(flaw.help(format!("write `go {}` somewhere, or delete it", state.text)));
            }
        }
        let path = |&file: &usize| crate::path(&self.units[file].listing.name);
        self.draft.program.files = self.draft.files.iter().map(path).collect();
        std::mem::take(&mut self.draft)
    }

    fn variables(&mut self, file: usize) {
        let own = self.units[file].tree.variables.iter().enumerate();
        for (at, variable) in own.filter(|(_, it)| matches!(it.storage, Storage::Instance | Storage::Setting))
        {
            let name = &variable.binding.name;
            let Declared { val, start } = self.declared(Lazy::Variable(file, at), name);
            let (At::Slot(Slot::Memory(word)) | At::Array(code::Span { first: word, .. })) = val.at else {
                continue;
            };
            let fields = self.fields.get(name.text.as_str()).into_iter().flatten();
            let field = fields
                .into_iter()
                .find(|(ty, _)| *ty == val.ty && val.len().is_none())
                .map(|(_, field)| *field);
            let (ty, len) = (self.baked_type(val.ty), start.len() as u16);
            self.draft.program.variables.push(code::Variable {
                name: name.text.clone(),
                ty,
                word,
                len,
                field,
            });
            if variable.storage == Storage::Setting {
                let doc = self.listing().comment_on(variable.span);
                self.draft.settings.push(Setting::new(
                    &name.text,
                    doc,
                    (val.ty, val.len()),
                    word,
                    &start,
                    &self.enums,
                ));
            }
        }
    }

    pub(super) fn note_entity(&mut self, span: Span, what: &str) {
        if self.draft.needs_entity.is_none() {
            let script = &self.units[self.draft.file].listing.name;
            let flaw = Flaw::new(span, format!("{what} needs an entity, and `{script}` is a scene's script"));
            let flaw = flaw.help("find an entity with `nearest`, or give the script to a prefab");
            self.draft.needs_entity = Some(self.listing().diagnostic(flaw.warning()));
        }
    }

    fn handler(&mut self, handler: &'a Handler, state: usize) {
        let (name, first) = (&handler.event, self.draft.program.code.len());
        let Some(event) = Event::named(&name.text) else {
            let meant = match name.text.as_str() {
                "update" | "process" | "frame" | "step" => "tick",
                "ready" | "init" | "create" => "spawn",
                "collide" | "collision" | "contact" => "touch",
                "timer" => "every",
                other => other,
            };
            let help = suggest(meant, EVENTS.iter().map(|event| event.name));
            return drop(self.report(
                Flaw::new(name.span, format!("there is no event `{}`", name.text)).maybe_help(help),
            ));
        };
        if event.needs_entity {
            self.note_entity(name.span, &format!("`on {}`", event.name));
        }
        let given = [("other", Ty::Entity, event.has_other), ("amount", Ty::Number, event.has_amount)];
        let given = given.into_iter().zip(0..).filter(|((_, _, has), _)| *has);
        let locals: Vec<_> =
            given.map(|((name, ty, _), at)| (name.to_owned(), Val::slot(ty, Slot::Local(at)))).collect();
        self.routine =
            Routine::starting_at(locals.last().map_or(0, |(name, _)| if name == "other" { 1 } else { 2 }));
        let frame = Frame {
            file: self.frame.file,
            body: Some(&handler.body),
            locals,
            event: Some(event.name),
            ..Frame::default()
        };
        let (on, awaited) = self.in_frame(frame, |this| {
            this.site = name.span;
            let waits_for = this.handler_code(handler, event);
            this.emit(Op::Return);
            waits_for
        });
        self.shorten_jumps(first);
        let Routine { registers, kept, constants, .. } = std::mem::take(&mut self.routine);
        let sequence = kept.map(|kept| {
            let place = self.draft.memory.len();
            self.draft.memory.resize(place + usize::from(SEQUENCE_WORDS) + kept, Const::ZERO);
            place as u16
        });
        if self.draft.memory.len() > MAX_MEMORY {
            let flaw = Flaw::new(
                name.span,
                format!("with this handler, each entity needs more than {MAX_MEMORY} words"),
            );
            self.halt(flaw.help("make an array shorter"));
        } else if kept.is_some() && matches!(event.name, "exit" | "destroyed") {
            let flaw = Flaw::new(name.span, format!("`on {}` never goes on after a `wait`", event.name));
            self.warn(flaw.help("wait before it happens, or let another state or entity wait"));
        }
        self.draft.handlers.push((constants, awaited));
        let end = self.draft.program.code.len();
        self.draft.program.handlers.push(code::Handler {
            on,
            state: state as u16,
            code: first as u16..end as u16,
            registers: registers as u8,
            kept: kept.unwrap_or(0) as u8,
            constants: Vec::new(),
            sequence,
            always: handler.always,
            restarts: handler.restarts,
        });
    }

    /// Gives what sets the handler off, and the name or the tags that belong in that.
    fn handler_code(&mut self, handler: &Handler, event: &Event) -> (On, Const) {
        let (span, in_state) = (handler.event.span, handler.state > 0);
        let has_states = !self.units[self.frame.file].tree.states.is_empty();
        match event.name {
            "spawn" | "start" if in_state => {
                let flaw = Flaw::new(span, format!("`on {}` comes before any state", event.name));
                self.report(flaw.help("write `on enter`, or move it out of the state"));
            }
            "enter" | "exit" if !has_states => {
                let flaw =
                    Flaw::new(span, format!("`on {}` needs a state, and this script has none", event.name));
                self.report(flaw.help("put it in `state NAME { … }`, or write `on spawn` or `on destroyed`"));
            }
            _ => {}
        }
        let (mut on, mut awaited) = (event.on, Const::ZERO);
        let beginning = if in_state { On::Enter } else { On::Rule(Trigger::Start) };
        match (event.argument, &handler.argument) {
            (Argument::Nothing | Argument::Tags | Argument::Margin, None) => {}
            (Argument::Nothing, Some(extra)) => {
                self.report(
                    Flaw::new(extra.span, format!("nothing follows `on {}`", event.name))
                        .help("test it with `if`, inside"),
                );
            }
            (Argument::Tags, Some(tags)) => awaited = self.constant_argument(tags, Ty::Set(RefKind::Tag)),
            (Argument::Name(kind), Some(name)) if !matches!(name.kind, Is::None) => {
                awaited = self.constant_argument(name, Ty::Ref(kind));
                self.await_signal(name.span);
            }
            (Argument::Margin, Some(margin)) => {
                let pixels = self.constant_argument(margin, Ty::Number).word().as_number();
                if !LENGTH.admits(pixels) {
                    self.report(Flaw::new(margin.span, format!("the margin is from 0 to {} px", LENGTH.max)));
                }
                on = On::LeaveView(pixels as f32);
            }
            (Argument::Widget, Some(Expr { kind: Is::Text(inside), .. })) => {
                let name = unescape(self.written(*inside));
                on = on.for_widget(button_key(&name));
                let flaw = Flaw::new(*inside, format!("no widget has the name `{name}`")).warning();
                self.draft.buttons.push((name, self.listing().diagnostic(flaw)));
            }
            (Argument::Delay, Some(seconds)) => {
                let seconds = self.seconds(seconds);
                self.wait(&seconds, 0);
                (on, self.routine.top) = (beginning, 0);
            }
            (Argument::Period, Some(seconds)) => {
                return (self.timer(handler, seconds).unwrap_or(beginning), awaited);
            }
            _ => {
                _ = self.report(
                    Flaw::new(span, format!("`on {}` needs more", event.name))
                        .help(format!("write `{}`", event.example())),
                )
            }
        }
        self.block(&handler.body.block);
        (on, awaited)
    }

    fn constant_argument(&mut self, expr: &Expr, ty: Ty) -> Const {
        let val = self.typed(expr, ty, None);
        self.at_bake(&val, expr.span).unwrap_or(Const::ZERO)
    }

    /// The machine's timers have a fixed period and stop with the world. Any other is a loop that waits, and
    /// gives no trigger.
    fn timer(&mut self, handler: &Handler, period: &Expr) -> Option<On> {
        let target = self.here();
        let seconds = self.seconds(period);
        if let Some(seconds) = seconds.known_number().filter(|&seconds| !PERIOD.admits(seconds)) {
            let flaw = Flaw::new(period.span, format!("a timer cannot run every {seconds} s"));
            self.report(
                flaw.help(format!("give a time from {} to {} s, or write `on tick`", PERIOD.min, PERIOD.max)),
            );
        }
        if let Some(every) = seconds.known_number().filter(|_| !handler.always) {
            self.block(&handler.body.block);
            return Some(On::Rule(Trigger::Timer { every }));
        }
        self.wait_with(|a| Op::Every { a }, &seconds, 0);
        let next = self.label();
        (self.frame.exit, self.routine.top) = (Some(next), 0);
        self.block(&handler.body.block);
        self.bind(next);
        self.emit(Op::Jump { target });
        None
    }
}
