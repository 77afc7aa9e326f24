//! Time travel: the game at any tick of a run, played again from its recording.

use std::sync::Arc;

use eframe::egui::{Rect, Ui};
use glam::UVec2;
use tickloft_player::PlayerError;
use tickloft_player::profile::{Capture, Travel};
use tickloft_shared::ids::SceneId;
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::{Replay, SIMULATION_VERSION};
use tickloft_sim::Entity;

use super::PlayMode;
use crate::context::Context;
use crate::context::log::Level;
use crate::context::panels::Panel;
use crate::context::tasks::TaskKind;
use crate::context::viewport::renderer::PreviewRenderer;

pub struct TimeTravel {
    pub run: u64,
    pub travel: Travel,
    /// Why the picture may not be what the player showed, whatever the hashes say.
    pub caveat: Option<String>,
    /// The tick that is asked for. The picture follows once the run has been played that far.
    pub wanted: u64,
    /// The playback rate: 1 forwards, -1 backwards, 0 still.
    pub direction: f64,
    /// The part of a tick that playing has left over.
    carried: f64,
    pub selected: Option<Entity>,
    /// Which of the run's scene loads the selection is of. In another, its handle would name another entity.
    pub load: Option<u64>,
    renderer: PreviewRenderer,
    loaded: Option<SceneId>,
    /// The tick and the available size that the texture was drawn for, and the picture's own size.
    drawn: Option<(u64, UVec2, UVec2)>,
}

/// Shows a tick of the run that the profiler shows. A capture without a pack that can be played is played
/// with the project as it is now.
pub fn travel_to(mode: &mut PlayMode, cx: &mut Context, tick: u64) {
    let Some((_, capture)) = cx.runs.shown() else { return };
    let (run, pack) = (capture.run, capture.pack().cloned());
    let is_open = mode.time_travel.as_ref().is_some_and(|time_travel| time_travel.run == run);
    if is_open || capture.why_no_pack().is_none() {
        return show_tick(mode, cx, run, pack, tick);
    }
    let (bake, callbacks) = (cx.baking.for_player(cx.history.project()), mode.callbacks.clone());
    cx.tasks.spawn(TaskKind::Travel, move |_| {
        let pack = Arc::new(bake()?.pack.clone());
        callbacks.finish(move |mode, cx| show_tick(mode, cx, run, Some(pack), tick))
    });
}

fn show_tick(mode: &mut PlayMode, cx: &mut Context, run: u64, pack: Option<Arc<Pack>>, tick: u64) {
    if let Some(time_travel) = open(mode, cx, run, pack) {
        (time_travel.wanted, time_travel.direction) = (tick, 0.0);
        cx.shell.reveal_all([Panel::TimeTravel, Panel::Live]);
    }
}

/// Goes to the tick at which the debugger stands. Unless it `opens`, only if that run is shown already.
pub fn follow_debugger(
    mode: &mut PlayMode,
    cx: &mut Context,
    (run, tick): (u64, u64),
    entity: Option<Entity>,
    opens: bool,
) {
    let is_open = mode.time_travel.as_ref().is_some_and(|time_travel| time_travel.run == run);
    let pack = cx.runs.run(run).and_then(|(_, capture)| capture.pack().cloned());
    if (is_open || opens)
        && let Some(time_travel) = open(mode, cx, run, pack)
    {
        (time_travel.wanted, time_travel.direction) = (tick, 0.0);
        (time_travel.selected, time_travel.load) = (entity, None);
        cx.shell.reveal_all(opens.then_some(Panel::TimeTravel));
    }
}

fn open<'m>(
    mode: &'m mut PlayMode,
    cx: &mut Context,
    run: u64,
    pack: Option<Arc<Pack>>,
) -> Option<&'m mut TimeTravel> {
    if mode.time_travel.as_ref().is_none_or(|time_travel| time_travel.run != run) {
        let opened = match cx.debugging.recording.as_ref().filter(|recording| recording.run == run) {
            Some(recording) => TimeTravel::new(run, recording.pack.clone(), &recording.replay, None, cx),
            None => TimeTravel::of(cx.runs.run(run)?.1, pack, cx),
        };
        let refusal = |why: &String| format!("That tick cannot be shown: {why}");
        mode.time_travel =
            Some(opened.inspect_err(|why| cx.log.announce(Level::Warning, refusal(why))).ok()?);
    }
    mode.time_travel.as_mut()
}

impl TimeTravel {
    fn of(capture: &Capture, pack: Option<Arc<Pack>>, cx: &Context) -> Result<Self, String> {
        let missing = "its recording and its game have not come from the player.";
        let (pack, replay) = pack.zip(capture.replay()).ok_or(missing)?;
        let is_older = replay.outcome.made_with.is_some_and(|then| then.simulation != SIMULATION_VERSION);
        let caveat = match capture.why_no_pack() {
            Some(why) => Some(format!("This is the project as it is now, with the capture's input: {why}")),
            None if is_older => {
                Some("Another release made this capture, so its hashes confirm nothing".into())
            }
            None => None,
        };
        Self::new(capture.run, pack, replay, caveat, cx)
    }

    fn new(
        run: u64,
        pack: Arc<Pack>,
        replay: &Replay,
        caveat: Option<String>,
        cx: &Context,
    ) -> Result<Self, String> {
        Ok(Self {
            run,
            travel: Travel::new(pack, &cx.host.plugins, replay).map_err(|why| why.to_string())?,
            caveat,
            wanted: 0,
            direction: 0.0,
            carried: 0.0,
            selected: None,
            load: None,
            renderer: PreviewRenderer::new(&cx.host.graphics),
            loaded: None,
            drawn: None,
        })
    }

    /// Lets real time pass, up to the run's `last` tick. False while the wanted tick is out of reach.
    pub fn advance(&mut self, seconds: f64, last: u64) -> Result<bool, PlayerError> {
        if self.travel.tick() == self.wanted && self.direction != 0.0 {
            self.carried += self.direction * seconds / self.travel.game_mut().step_seconds();
            self.wanted = self.wanted.saturating_add_signed(self.carried as i64).min(last);
            self.carried = self.carried.fract();
            if self.wanted == if self.direction < 0.0 { 0 } else { last } {
                self.direction = 0.0;
            }
        }
        Ok(self.travel.tick() == self.wanted || self.travel.seek(self.wanted)?)
    }

    /// Shows the game as large as `room` allows, in the shape of the player's screen. Gives where, and in how
    /// many pixels.
    pub fn paint(&mut self, ui: &Ui, room: Rect) -> Result<(Rect, UVec2), PlayerError> {
        let (tick, pixels, scene) =
            (self.travel.tick(), self.renderer.pixels(ui, room), self.travel.game_mut().scene());
        if self.loaded.replace(scene) != Some(scene) {
            self.renderer.load(self.travel.game_mut())?;
        }
        let size = match self.drawn {
            Some((at, within, size)) if (at, within) == (tick, pixels) => size,
            _ => {
                let size = self.travel.draw_within(pixels);
                self.renderer.draw(self.travel.game_mut().draw_list(), size)?;
                self.drawn.insert((tick, pixels, size)).2
            }
        };
        let rect =
            Rect::from_center_size(room.center(), (size.as_vec2() / ui.pixels_per_point()).to_array().into());
        self.renderer.show(ui, rect);
        Ok((rect, size))
    }
}
