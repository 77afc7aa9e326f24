//! The Debugger panel: its commands, the chain of whys, the calls, the variables and the breakpoints.

use eframe::egui::{Label, RichText, ScrollArea, Sense, Ui};
use lucide_icons::Icon;
use tickloft_debugger::{Focus, Moment, Origin, Place, Stop, Subject};

use super::session::{self, Session};
use super::variables::{self, Action, section};
use super::{DebugMode, answers};
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::debugging::Question;
use crate::context::log::Level;
use crate::context::requests::Request;
use crate::ui::widgets::{self, Row};
use crate::ui::{debugging, icons, theme};
use crate::wording;

/// An answer that comes sooner than this, in seconds, is not announced.
const PATIENCE: f64 = 0.25;

/// What the user has chosen in this frame.
enum Choice {
    Row(Action),
    Moment(Moment),
    Frame(usize),
    /// Why a link's subject was as it was before that.
    Earlier(usize),
}

pub fn show(ui: &mut Ui, mode: &mut DebugMode, cx: &mut Context) {
    toolbar(ui, mode.session.as_ref(), cx);
    let mut area = ScrollArea::vertical().auto_shrink(false);
    if mode.session.as_mut().is_some_and(|session| std::mem::take(&mut session.has_news)) {
        area = area.vertical_scroll_offset(0.0);
    }
    area.show(ui, |ui| {
        let mut choice = None;
        if let Some(session) = &mut mode.session {
            status(ui, session, cx);
            choice = trail(ui, session, cx);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        match mode.session.as_ref().and_then(|session| Some((session, session.stop.as_ref()?))) {
            Some((session, stop)) => choice = at_stop(ui, stop, &session.focus, &mut mode.watch).or(choice),
            None => {
                let advice = "Click the question mark beside a value in Live to see why it is so, or a line's number \
                              in a script to stop there.";
                ui.add(Label::new(RichText::new(advice).color(theme::weak())).wrap());
            }
        }
        breakpoints(ui, cx);
        mode.session.iter_mut().zip(choice).for_each(|(session, choice)| choose(session, cx, choice));
    });
}

fn choose(session: &mut Session, cx: &mut Context, choice: Choice) {
    let from = session.moment(cx);
    match choice {
        Choice::Row(Action::Ask(question, subject)) => super::ask(session, cx, from, question, subject),
        Choice::Row(Action::Fold(fold)) => {
            if !session.focus.unfolded.remove(&fold) {
                session.focus.unfolded.insert(fold);
            }
            session.refresh(cx, false);
        }
        Choice::Row(Action::Unwatch(index)) if index < session.focus.watches.len() => {
            session.focus.watches.remove(index);
            session.refresh(cx, false);
        }
        Choice::Row(Action::Unwatch(_)) => {}
        Choice::Moment(moment) => session.go_to(cx, moment),
        Choice::Frame(frame) => {
            session.focus.frame = frame;
            session.refresh(cx, true);
        }
        Choice::Earlier(link) => {
            let cause = &session.trail[link].cause;
            session.ask(cx, answers::why(cause.moment, session.focus.clone(), cause.subject.clone()));
        }
    }
}

fn toolbar(ui: &mut Ui, session: Option<&Session>, cx: &mut Context) {
    use Command::{Continue, RunBack, StepBack, StepInto, StepOut, StepOver};
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        [RunBack, StepBack, StepOver, StepInto, StepOut, Continue, Command::PlotValue]
            .into_iter()
            .for_each(|it| it.tool(ui, cx));
        let stop = session.and_then(|session| Some((session.run, session.stop.as_ref()?)));
        let picture = |ui: &mut Ui| widgets::icon_button(ui, Icon::Image, "Show the game at this tick");
        if ui.add_enabled(stop.is_some(), picture).clicked()
            && let Some((run, stop)) = stop
        {
            cx.shell.request(Request::FollowDebugger {
                run,
                tick: stop.moment.tick,
                entity: stop.entity,
                opens: true,
            });
        }
    });
}

/// What the worker is doing, and what it last had to say.
pub fn progress(ui: &mut Ui, session: &mut Session) {
    if let Some(since) = session.asked_at {
        ui.ctx().request_repaint_after_secs(0.1);
        if ui.input(|input| input.time) - since > PATIENCE {
            ui.horizontal(|ui| {
                let is_stopped = widgets::icon_button(ui, Icon::X, "Stop searching").clicked();
                ui.weak(match session.worker.is_starved() {
                    true => format!("The recording ends at tick {} so far", session.worker.indexed()),
                    false => "Playing the run again…".to_owned(),
                });
                if is_stopped {
                    session.cancel();
                }
            });
        }
    }
    if let Some((level, text)) = &session.note {
        let (glyph, color) = icons::level(*level);
        widgets::message(ui, glyph, color, text);
    }
}

fn status(ui: &mut Ui, session: &mut Session, cx: &mut Context) {
    let at = session.stop.as_ref().map_or(String::new(), |stop| format!("At tick {}  ·  ", stop.moment.tick));
    ui.add(Label::new(RichText::new(format!("{at}{}", session.name)).color(theme::weak())).truncate());
    progress(ui, session);
    if let Some((agreed, differed)) = session.mismatch.filter(|_| session.stop.is_some()) {
        let (glyph, color) = icons::level(Level::Warning);
        let text =
            format!("This is not what was recorded: the runs part in ticks {} to {differed}.", agreed + 1);
        widgets::message(ui, glyph, color, &text);
    }
    if let Some(stop) =
        session.stop.as_ref().filter(|stop| stop.frames.is_empty() && session.link().is_none())
    {
        actor(ui, cx, &stop.actor, stop.origin.as_ref());
    }
}

fn actor(ui: &mut Ui, cx: &mut Context, actor: &str, origin: Option<&Origin>) {
    let text =
        if let Some(Origin::Line(_)) = origin { actor.to_owned() } else { wording::capitalised(actor) };
    match origin {
        Some(origin) if ui.link(&text).clicked() => session::open(cx, origin),
        Some(_) => {}
        None => _ = ui.add(Label::new(text).wrap()),
    }
}

/// Every answer so far as a row, but the one that it stands at, which is spelled out.
fn trail(ui: &mut Ui, session: &Session, cx: &mut Context) -> Option<Choice> {
    let (mut choice, current) = (None, session.link());
    for (at, link) in session.trail.iter().enumerate() {
        let text = link.cause.to_string();
        if Some(at) != current {
            let row = Row::new(&text, false).with_icon(ui, Icon::CornerDownRight, theme::weak());
            let row =
                row.on_hover_text(format!("{text}\n{}, at tick {}", link.actor, link.cause.moment.tick));
            choice = row.clicked().then_some(Choice::Moment(link.cause.moment)).or(choice);
            continue;
        }
        widgets::card().inner_margin(8).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.spacing_mut().interact_size.y = 0.0;
            ui.add(Label::new(widgets::bold(text)).wrap());
            actor(ui, cx, &link.actor, link.origin.as_ref());
            if !link.cause.is_first() && ui.link("And before that?").clicked() {
                choice = Some(Choice::Earlier(at));
            }
        });
    }
    choice
}

fn at_stop(ui: &mut Ui, stop: &Stop, focus: &Focus, watch: &mut String) -> Option<Choice> {
    let mut choice = None;
    let mut take = |made: Option<Choice>| choice = made.or(choice.take());
    if !stop.inputs.is_empty() || !stop.results.is_empty() {
        section(ui, "inputs", "What it reads", |ui| {
            for (function, moment) in &stop.results {
                let text = format!("What {function} returns");
                let row = Row::new(&text, false).with_icon(ui, Icon::CornerDownRight, theme::accent());
                take(row.clicked().then_some(Choice::Moment(*moment)));
            }
            take(variables::list(ui, &stop.inputs, focus, false).map(Choice::Row));
        });
    }
    if !stop.frames.is_empty() {
        section(ui, "calls", "Call stack", |ui| take(calls(ui, stop, focus)));
    }
    if !stop.locals.is_empty() {
        section(ui, "locals", "Locals", |ui| {
            take(variables::list(ui, &stop.locals, focus, false).map(Choice::Row))
        });
    }
    section(ui, "watches", "Watches", |ui| {
        take(variables::list(ui, &stop.watches, focus, true).map(Choice::Row));
        take(new_watch(ui, watch));
    });
    for (id, title, rows) in
        [("own", &*wording::capitalised(&stop.owner), &stop.own), ("shared", "Shared", &stop.shared)]
    {
        if !rows.is_empty() {
            section(ui, id, title, |ui| take(variables::list(ui, rows, focus, false).map(Choice::Row)));
        }
    }
    choice
}

fn calls(ui: &mut Ui, stop: &Stop, focus: &Focus) -> Option<Choice> {
    /// A deep recursion shows only its innermost calls.
    const MOST: usize = 64;
    let mut choice = None;
    for (at, frame) in stop.frames.iter().enumerate().take(MOST) {
        let place = short(&frame.place);
        let row = Row { detail: &place, margins: (18.0, 0.0), ..Row::new(&frame.name, at == focus.frame) };
        let row = row.show(ui, Sense::click()).accessible_name(format!("{} at {}", frame.name, frame.place));
        choice = row.clicked().then_some(Choice::Frame(at)).or(choice);
    }
    if stop.frames.len() > MOST {
        ui.weak(format!("and {} more calls", stop.frames.len() - MOST));
    }
    choice
}

fn short(place: &Place) -> String {
    format!("{}:{}", place.file.rsplit('/').next().unwrap_or_default(), place.line)
}

fn new_watch(ui: &mut Ui, text: &mut String) -> Option<Choice> {
    ui.add_space(2.0);
    let field = widgets::text_field(ui, text, "Add a watch", "Add a watch", ui.available_width());
    match Subject::parse(text) {
        _ if text.trim().is_empty() => None,
        Ok(subject) => widgets::entered(&field).then(|| {
            text.clear();
            Choice::Row(Action::Ask(Question::Watch, subject))
        }),
        Err(why) => {
            if !field.has_focus() {
                widgets::message(ui, Icon::CircleX, theme::error(), &wording::capitalised(&why));
            }
            None
        }
    }
}

fn breakpoints(ui: &mut Ui, cx: &mut Context) {
    if cx.debugging.breakpoints.is_empty() {
        return;
    }
    section(ui, "breakpoints", "Breakpoints", |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut removed = None;
        for index in 0..cx.debugging.breakpoints.len() {
            let place = cx.debugging.breakpoints[index].breakpoint.place.clone();
            ui.horizontal(|ui| {
                if widgets::icon_button(ui, Icon::X, &format!("Remove the breakpoint at {place}")).clicked() {
                    removed = Some(index);
                }
                ui.checkbox(&mut cx.debugging.breakpoints[index].is_enabled, "")
                    .accessible_name(format!("Stop at {place}"));
                if ui.link(short(&place)).clicked() {
                    session::open(cx, &Origin::Line(place.clone()));
                }
            });
            debugging::condition(ui, &mut cx.debugging, index, ui.available_width());
        }
        removed.into_iter().for_each(|index| _ = cx.debugging.breakpoints.remove(index));
    });
}
