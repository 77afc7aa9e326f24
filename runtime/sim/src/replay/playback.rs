//! A place in a recording. It says what to do next, and notes whether the game does as it did.

use std::sync::Arc;

use glam::Vec2;
use tickloft_shared::ids::SceneId;
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::{
    Command, Edit, Expectation, Gesture, HASH_EVERY, Hold, Place, Replay, ReplayError, Span, TEXT_FINGERS,
    TickInput, Tweak,
};

use super::virtual_input::VirtualInput;
use super::{expectations, places};
use crate::error::LoadError;
use crate::game::Game;
use crate::input::{InputEvent, PointerPhase, Screen, WallClock};

/// `press` waits this many seconds for its widget, and a finger for its place, since menus fade and scenes load.
const WIDGET_PATIENCE: u32 = 5;

type MakeTweak<'a> = dyn FnMut(&mut Game, &Arc<Tweak>) -> Result<(), ReplayError> + 'a;

/// What whoever drives the game must do next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "nearly every move is a step")]
pub enum Move {
    Load(SceneId),
    Step(TickInput),
}

/// It borrows neither the recording nor the game, so a recording can grow while it is played, and a clone
/// goes with a snapshot. Unlike a frame, it allocates.
#[derive(Clone)]
pub struct Playback {
    virtual_input: VirtualInput,
    /// Places in the recording's lists.
    command: usize,
    check: usize,
    hash: usize,
    /// Ticks that the command has taken.
    spent: u32,
    /// What a `press` has put down, and whether it has been let go.
    pressing: Option<(Pressed, bool)>,
    /// A `type` has taken its tick.
    has_typed: bool,
    /// Where each finger came down or last stopped.
    fingers: [Vec2; TEXT_FINGERS],
    /// Where the fingers of a slide are going.
    targets: Vec<(u8, Vec2)>,
    latest_hash: Option<(u64, u64)>,
    /// This run's own hashes, if they are wanted.
    kept: Option<Vec<(u64, u64)>>,
    confirmed: u64,
    mismatch: Option<(u64, u64)>,
    unmet: Vec<ReplayError>,
    unmet_at: u64,
}

#[derive(Clone, Copy)]
enum Pressed {
    Input(Hold),
    Widget(Vec2),
}

impl Playback {
    /// For a game that has just begun as [`Options::starting_as`](crate::Options::starting_as) says.
    pub fn new(pack: &Pack) -> Self {
        Self {
            virtual_input: VirtualInput::new(pack.settings().view),
            command: 0,
            check: 0,
            hash: 0,
            spent: 0,
            pressing: None,
            has_typed: false,
            fingers: [Vec2::ZERO; TEXT_FINGERS],
            targets: Vec::new(),
            latest_hash: None,
            kept: None,
            confirmed: 0,
            mismatch: None,
            unmet: Vec::new(),
            unmet_at: 0,
        }
    }

    /// Also hashes the run as a recorder does, for [`Self::hashes`].
    pub fn keeping_hashes(self) -> Self {
        Self { kept: Some(Vec::new()), ..self }
    }

    /// `None` at the end of the recording.
    pub fn next(&mut self, replay: &Replay, game: &mut Game) -> Option<Move> {
        self.next_with(replay, game, &mut |game, tweak| game.tweak(tweak))
    }

    /// As [`Self::next`], for a driver that makes the recording's tweaks itself, so that it can record them again.
    pub fn next_with(&mut self, replay: &Replay, game: &mut Game, make: &mut MakeTweak) -> Option<Move> {
        self.compare_hash(replay, game);
        let due = self.kept.is_some() && game.tick() > 0 && game.tick().is_multiple_of(HASH_EVERY);
        if due || game.pending_scene().is_some() {
            self.state_hash(game);
        }
        if let Some(scene) = game.pending_scene() {
            return Some(Move::Load(scene));
        }
        while let Some(check) = replay.checks.get(self.check).filter(|check| check.tick <= game.tick()) {
            self.check += 1;
            self.expect(&check.expectation, check.line, game);
        }
        while let Some((line, command)) = replay.commands.get(self.command) {
            if self.obey(command, *line, game) {
                self.spent += 1;
                return Some(Move::Step(self.virtual_input.read(game)));
            }
            (self.command, self.spent) = (self.command + 1, 0);
            if let Command::Set(tweak) = command {
                self.state_hash(game);
                if let Err(mut why) = make(game, tweak) {
                    why.message = format!("cannot `{tweak}` at tick {}: {}", game.tick(), why.message);
                    self.fail(game, why.at(*line, &tweak.name));
                }
            }
            if let Command::Go(name) = command
                && let Some(scene) = game.pack().scene_named(name)
            {
                self.state_hash(game);
                return Some(Move::Load(scene));
            }
        }
        (self.check < replay.checks.len()).then(|| Move::Step(self.virtual_input.read(game)))
    }

    /// Plays without drawing, up to a tick or the end. A scene that the last tick asks for is left pending.
    pub fn skip_to(&mut self, tick: u64, replay: &Replay, game: &mut Game) -> Result<(), LoadError> {
        while game.tick() < tick {
            match self.next(replay, game) {
                Some(Move::Load(scene)) => game.load_scene(scene)?,
                Some(Move::Step(input)) => game.skip(input),
                None => break,
            }
        }
        self.compare_hash(replay, game);
        Ok(())
    }

    /// The hash after the last step, from before any scene was loaded.
    pub fn state_hash(&mut self, game: &mut Game) -> u64 {
        let tick = game.tick();
        if let Some((_, hash)) = self.latest_hash.filter(|&(hashed, _)| hashed == tick) {
            return hash;
        }
        let hash = game.hash();
        self.latest_hash = Some((tick, hash));
        self.kept.iter_mut().for_each(|kept| kept.push((tick, hash)));
        hash
    }

    /// Every [`HASH_EVERY`] ticks, before each load, and wherever [`Self::state_hash`] was called.
    pub fn hashes(&self) -> &[(u64, u64)] {
        self.kept.as_deref().unwrap_or_default()
    }

    /// Compares the game with the recording, if that has a hash for this tick. `next` does so by itself.
    pub fn compare_hash(&mut self, replay: &Replay, game: &mut Game) {
        while let Some(&(tick, hash)) =
            replay.outcome.comparable_hashes().get(self.hash).filter(|(tick, _)| *tick <= game.tick())
        {
            self.hash += 1;
            if tick == game.tick() && self.mismatch.is_none() {
                // A recording's own ticks must not creep into those that are kept.
                let own = self.latest_hash.filter(|&(hashed, _)| hashed == tick).map(|(_, own)| own);
                if own.unwrap_or_else(|| game.hash()) == hash {
                    self.confirmed = tick;
                } else {
                    self.mismatch = Some((self.confirmed, tick));
                }
            }
        }
    }

    /// The last tick whose hash agreed, with none before it that did not.
    pub fn confirmed(&self) -> u64 {
        self.confirmed
    }

    /// The run agreed after the first of these ticks, or began there, and differed after the second.
    pub fn mismatch(&self) -> Option<(u64, u64)> {
        self.mismatch
    }

    /// The expectations that failed first. Later ones mostly follow from those.
    pub fn unmet(&self) -> &[ReplayError] {
        &self.unmet
    }

    /// A screen that shows what the recorded one did.
    pub fn screen(&self) -> Screen {
        self.virtual_input.screen()
    }

    /// Whether an expectation is met now. If not, what was found instead.
    pub fn judge(&self, expectation: &Expectation, game: &mut Game) -> Result<(), String> {
        expectations::judge(expectation, game, &self.virtual_input.input)
    }

    fn expect(&mut self, expectation: &Expectation, line: u32, game: &mut Game) {
        if let Err(found) = self.judge(expectation, game) {
            let (text, tick) = (&expectation.text, game.tick());
            let when = match self.spent {
                0 => format!("at tick {tick}"),
                spent => format!("between ticks {} and {tick}", tick - u64::from(spent)),
            };
            self.fail(
                game,
                ReplayError::new(format!("expected `{text}` {when}, but {found}")).at(line, text),
            );
        }
    }

    fn fail(&mut self, game: &Game, error: ReplayError) {
        if self.unmet.is_empty() || self.unmet_at == game.tick() && self.unmet.len() < 20 {
            self.unmet_at = game.tick();
            self.unmet.push(error.at_tick(game.tick()));
        }
    }

    /// Says whether the command takes another tick. A name that the pack lacks is passed over.
    fn obey(&mut self, command: &Command, line: u32, game: &mut Game) -> bool {
        let (pack, virtual_input) = (game.pack(), &mut self.virtual_input);
        let rate = pack.settings().tick_rate;
        match command {
            Command::Wait(span) => return self.spent < span.ticks(rate),
            Command::Hold(name) | Command::Release(name) => {
                let down = matches!(command, Command::Hold(_));
                Hold::named(pack, name).into_iter().for_each(|what| virtual_input.hold(what, down));
            }
            Command::ReleaseAll => virtual_input.release_all(),
            Command::Axis(name, value) => {
                pack.axis_named(name)
                    .into_iter()
                    .for_each(|axis| virtual_input.input.axes[axis.index()] = *value);
            }
            &Command::Drag(drag) => virtual_input.input.drag = drag,
            &Command::Gesture(gesture) => virtual_input.input.gesture = Some(gesture),
            Command::Edit(edit) => virtual_input.input.edit = Some(**edit),
            Command::Type(edit) => return self.type_in(edit, line, game),
            Command::Suspend => virtual_input.input.suspended = true,
            Command::Back => virtual_input.input.back = true,
            &Command::Resume(away) => virtual_input.input.resumed = Some(away),
            &Command::Restart(away) => virtual_input.input.restarted = Some(away),
            &Command::Clock { date, runs } => virtual_input.clock = WallClock::new(date, runs),
            &Command::AdvanceClock(seconds) => virtual_input.clock.advance(seconds),
            &Command::View(view) => {
                (virtual_input.input.view, virtual_input.input.safe) = (view, [Vec2::ZERO, view])
            }
            &Command::Safe(safe) => virtual_input.input.safe = safe,
            Command::Language(tag) => {
                virtual_input.input.language = pack.art.ui.language_for(tag).unwrap_or(0) as u16
            }
            &Command::Button(button, down) => virtual_input.event(game, InputEvent::Button { button, down }),
            &Command::Touch(finger, touch) => {
                virtual_input.input.touches.fingers[usize::from(finger)] = Some(touch)
            }
            &Command::Cursor(at) => virtual_input.input.touches.cursor = at,
            &Command::Scroll(notches) => virtual_input.input.touches.wheel = notches,
            Command::Put(finger, place) => {
                return self.reach(Some(*finger), PointerPhase::Down, place, line, game);
            }
            Command::Shift(finger, place) => {
                return self.reach(Some(*finger), PointerPhase::Move, place, line, game);
            }
            Command::Slide(moves, span) => return self.slide(moves, *span, line, game),
            &Command::Lift(finger) => self.move_finger(game, finger, PointerPhase::Up, None),
            &Command::Cancel(finger) => self.move_finger(game, finger, PointerPhase::Cancel, None),
            Command::Hover(Some(place)) => return self.reach(None, PointerPhase::Move, place, line, game),
            Command::Hover(None) => {
                virtual_input.finger(game, InputEvent::MOUSE, PointerPhase::Cancel, Vec2::ZERO)
            }
            &Command::Wheel(notches) => virtual_input.event(game, InputEvent::Wheel(notches)),
            Command::Press { name, quoted, nth } => return self.press(name, *quoted, *nth, line, game),
            Command::Go(_) | Command::Set(_) => {}
            Command::Expect(expectation, within) if self.spent < within.ticks(rate) => {
                return self.judge(expectation, game).is_err();
            }
            Command::Expect(expectation, _) => self.expect(expectation, line, game),
        }
        false
    }

    fn move_finger(&mut self, game: &mut Game, finger: u8, phase: PointerPhase, to: Option<Vec2>) {
        let at = &mut self.fingers[usize::from(finger)];
        *at = to.unwrap_or(*at);
        self.virtual_input.finger(game, finger.into(), phase, *at);
    }

    /// Takes a finger, or with none the mouse, to a place once that is there. Says whether it is still waiting.
    fn reach(
        &mut self,
        finger: Option<u8>,
        phase: PointerPhase,
        place: &Place,
        line: u32,
        game: &mut Game,
    ) -> bool {
        match (places::find(place, game, &self.virtual_input.input, line), finger) {
            (Ok(point), Some(finger)) => self.move_finger(game, finger, phase, Some(point)),
            (Ok(point), None) => self.virtual_input.finger(game, InputEvent::MOUSE, phase, point),
            (Err(_), _) if self.spent < WIDGET_PATIENCE * game.pack().settings().tick_rate => return true,
            (Err(error), _) => self.fail(game, error),
        }
        false
    }

    fn slide(&mut self, moves: &[(u8, Place)], span: Span, line: u32, game: &mut Game) -> bool {
        if self.spent == 0 {
            self.targets.clear();
            for (finger, place) in moves {
                match places::find(place, game, &self.virtual_input.input, line) {
                    Ok(point) => self.targets.push((*finger, point)),
                    Err(error) => self.fail(game, error),
                }
            }
        }
        let ticks = span.ticks(game.pack().settings().tick_rate);
        for &(finger, to) in &self.targets {
            let from = &mut self.fingers[usize::from(finger)];
            if self.spent < ticks {
                let point = from.lerp(to, (self.spent + 1) as f32 / ticks as f32);
                self.virtual_input.finger(game, finger.into(), PointerPhase::Move, point);
            } else {
                *from = to;
            }
        }
        self.spent < ticks
    }

    /// Waits for a field to have the keyboard, and then takes one tick.
    fn type_in(&mut self, edit: &Edit, line: u32, game: &Game) -> bool {
        if std::mem::take(&mut self.has_typed) {
            return false;
        } else if game.stage.state.menus.editing.is_some() {
            (self.virtual_input.input.edit, self.has_typed) = (Some(*edit), true);
        } else if self.spent >= WIDGET_PATIENCE * game.pack().settings().tick_rate {
            let message = format!("no text field had the keyboard within {WIDGET_PATIENCE} seconds");
            self.fail(game, ReplayError::new(message).at(line, "type").help("`press` the field first"));
            return false;
        }
        true
    }

    /// A tick down and a tick up.
    fn press(&mut self, name: &str, quoted: bool, nth: u32, line: u32, game: &mut Game) -> bool {
        let (pressed, down) = match self.pressing.take() {
            Some((_, true)) => return false,
            Some((pressed, false)) => (pressed, false),
            None => {
                let input = Hold::named(game.pack(), name).map(Pressed::Input);
                let labels = expectations::labels(game, &self.virtual_input.input);
                let pressable = || labels.iter().filter(|label| label.press_at.is_some());
                let mut called = pressable().filter(|label| label.is_called(name));
                let widget = called.nth(nth as usize).and_then(|label| label.press_at).map(Pressed::Widget);
                match if quoted { widget.or(input) } else { input.or(widget) } {
                    Some(pressed) => (pressed, true),
                    None if self.spent < WIDGET_PATIENCE * game.pack().settings().tick_rate => return true,
                    None => {
                        let since = game.tick() - u64::from(self.spent);
                        let message = format!(
                            "`{name}` is no action, and no button by that name was in view and enabled \
                             within {WIDGET_PATIENCE} seconds of tick {since}"
                        );
                        let buttons = pressable().flat_map(|label| &label.names[..2]);
                        let actions = game.pack().settings().actions.iter().map(|action| &action.name);
                        let names = buttons.chain(actions).map(String::as_str);
                        let error = ReplayError::new(message).at(line, name).suggest(name, names);
                        let is_point = !quoted && nth > 0 && name.parse::<f32>().is_ok();
                        self.fail(
                            game,
                            if is_point { error.help("to tap a point, write `tap at X Y`") } else { error },
                        );
                        return false;
                    }
                }
            }
        };
        self.pressing = Some((pressed, !down));
        match pressed {
            Pressed::Input(what) => self.virtual_input.hold(what, down),
            Pressed::Widget(at) => {
                self.virtual_input.input.gesture =
                    Some(if down { Gesture::Down(at) } else { Gesture::Up(at) })
            }
        }
        true
    }
}
