//! The live panel: the values and entities of the game that is running, here or on the link, or of a past tick.
//! What the user changes goes to the game as recorded input.

mod mirror;
mod rows;
mod sheet;
mod words;

use eframe::egui::Ui;
use lucide_icons::Icon;
use tickloft_shared::link::Order;

use self::mirror::Mirror;
use self::sheet::Sheet;
use super::session::Play;
use super::time_travel::TimeTravel;
use crate::context::Context;
use crate::context::commands::Command;
use crate::context::debugging::DebugRequest;
use crate::context::log::{Level, Location};
use crate::context::panels::Panel;
use crate::context::requests::Request;
use crate::context::runs::link::Link;
use crate::ui::{theme, widgets};

/// The most that are listed of a prefab's entities (the oldest) and of a list's items (the first).
const MOST_LISTED: usize = 24;

#[derive(Default)]
pub struct LiveView {
    sheet: Sheet,
    /// The linked player's run, and its game or why that cannot be played here.
    mirror: Option<(u64, Result<Box<Mirror>, String>)>,
}

impl LiveView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        play: Option<&mut Play>,
        time_travel: Option<&mut TimeTravel>,
    ) {
        self.mirror.take_if(|_| cx.runs.link.is_none());
        let mut run = cx.runs.followed().map(|capture| capture.run);
        let place = if let Some(past) = time_travel.filter(|_| cx.shell.middle == Some(Panel::TimeTravel)) {
            run = Some(past.run);
            self.sheet.show(ui, (past.travel.game_mut(), &mut past.selected, None), None)
        } else if let Some(link) = cx.runs.followed_link() {
            self.show_linked(ui, cx, link)
        } else if let Some(play) = play {
            let mut changes = Vec::new();
            let place = self.sheet.show(ui, play.parts(), Some(&mut changes));
            if let Err(why) = changes.into_iter().try_for_each(|(tweak, serial)| play.tweak(tweak, serial)) {
                cx.log.announce(Level::Warning, format!("Nothing was changed: {why}."));
            }
            place
        } else {
            let advice = "While the game runs, its values and entities show here, and you can change them.";
            return widgets::empty_state(ui, Icon::Activity, "The game is not running", advice, |ui| {
                Command::Play.button(ui, cx);
            });
        };
        place.into_iter().for_each(|place| cx.shell.go_to(&place));
        if let Some(((question, subject, tick, entity), run)) = self.sheet.asked.take().zip(run) {
            cx.shell.request(Request::Debug(DebugRequest::Ask { question, subject, run, tick, entity }));
        }
    }

    fn show_linked(&mut self, ui: &mut Ui, cx: &Context, link: &Link) -> Option<Location> {
        let mut instead = |title: &str, why: &str| {
            widgets::empty_state(ui, Icon::Activity, title, why, |_| {});
            None
        };
        let capture = link.session.capture();
        self.mirror.take_if(|(run, _)| capture.is_none_or(|capture| capture.run != *run));
        self.mirror = self.mirror.take().or_else(|| {
            let mirror = Mirror::of(capture?, &cx.host.plugins)?;
            Some((capture?.run, mirror.map(Box::new).map_err(|why| why.to_string())))
        });
        let (Some(capture), Some((_, outcome))) = (capture, &mut self.mirror) else {
            return instead(
                &format!("Waiting for {}", link.name),
                "Its game and its input have yet to arrive.",
            );
        };
        if let Some(why) = outcome.as_mut().ok().and_then(|mirror| mirror.follow(capture).err()) {
            *outcome = Err(why.to_string());
        }
        let mirror = match outcome {
            Ok(mirror) => mirror,
            Err(why) => return instead("The linked game cannot be followed", why),
        };
        let (tick, rate) = (mirror.game.tick(), u64::from(mirror.game.pack().settings().tick_rate));
        if tick < capture.ticks() {
            cx.egui.request_repaint();
        }
        if tick + rate < capture.ticks() {
            return instead(
                "Catching up",
                &format!("The editor has played {tick} of its {} ticks.", capture.ticks()),
            );
        }
        let scene = &mirror.game.pack().scenes[mirror.game.scene().index()].name;
        ui.weak(format!("{}  ·  {scene}  ·  tick {tick}", link.name));
        if let Some(tick) = mirror.differs_at() {
            let text = format!("Since tick {tick} or a little before, this is not what the player has.");
            widgets::message(ui, Icon::TriangleAlert, theme::warning(), &text);
        }
        let mut changes = Vec::new();
        let place = self.sheet.show(ui, (&mut mirror.game, &mut mirror.selected, None), Some(&mut changes));
        changes.into_iter().for_each(|(tweak, serial)| link.client().order(Order::Set { tweak, serial }));
        place
    }
}
