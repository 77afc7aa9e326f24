//! The input that screens take from the game, queued so that each step hears one thing and none is lost.

use std::collections::VecDeque;

use glam::Vec2;
use tickloft_shared::game::Button;
use tickloft_shared::replay::{Gesture, Key};

use super::PointerPhase;

/// A second of steps: more than anyone does within one frame.
const BACKLOG: usize = 64;
/// A held direction repeats after the first of these many seconds, and then at the second.
const REPEAT: [f32; 2] = [0.4, 0.1];

/// What a button means to a menu.
pub(super) fn key_of(button: Button) -> Option<Key> {
    use Button as B;
    Some(match button {
        B::Left | B::A | B::PadLeft => Key::Left,
        B::Right | B::D | B::PadRight => Key::Right,
        B::Up | B::W | B::PadUp => Key::Up,
        B::Down | B::S | B::PadDown => Key::Down,
        B::Tab => Key::Next,
        B::Enter | B::Space | B::PadSouth => Key::Confirm,
        B::Escape | B::Back | B::PadEast | B::PadStart => Key::Back,
        _ => return None,
    })
}

#[derive(Clone)]
pub(crate) struct Gestures {
    queue: VecDeque<Gesture>,
    /// The one finger that screens follow.
    pub finger: Option<u64>,
    /// The direction that is held, and the seconds until it repeats.
    held: Option<(Key, f32)>,
    /// Where the left stick points.
    tilt: Option<Key>,
    /// The focus shows until a finger is used, and again with the next key.
    pub keyed: bool,
}

impl Gestures {
    pub fn new() -> Self {
        Self { queue: VecDeque::with_capacity(BACKLOG), finger: None, held: None, tilt: None, keyed: true }
    }

    pub fn push(&mut self, gesture: Gesture) {
        let full = self.queue.len() == BACKLOG;
        match (self.queue.back_mut(), gesture) {
            (Some(last @ Gesture::Move(_)), Gesture::Move(_) | Gesture::Up(_)) => *last = gesture,
            (Some(Gesture::Wheel(sum)), Gesture::Wheel(more)) => *sum += more,
            // No finger stays down for want of room.
            (Some(last), _) if full => *last = Gesture::Cancel,
            _ => self.queue.push_back(gesture),
        }
    }

    pub fn key_down(&mut self, key: Key) {
        self.push(Gesture::Key(key));
        self.held = matches!(key, Key::Left | Key::Right | Key::Up | Key::Down).then_some((key, REPEAT[0]));
    }

    pub fn key_up(&mut self, key: Option<Key>) {
        self.held = self.held.filter(|&(held, _)| Some(held) != key);
    }

    /// A stick counts as a key from 0.6 of the way out until it is back within 0.4.
    pub fn stick(&mut self, value: Vec2, in_menu: bool) {
        let reach = if self.tilt.is_some() { 0.4 } else { 0.6 };
        let keys = if value.x.abs() > value.y.abs() { [Key::Left, Key::Right] } else { [Key::Up, Key::Down] };
        let tilt = (value.length() > reach).then_some(keys[usize::from(value.x + value.y > 0.0)]);
        if tilt != self.tilt {
            self.key_up(self.tilt);
            self.tilt = tilt;
            if let Some(key) = tilt.filter(|_| in_menu) {
                self.keyed = true;
                self.key_down(key);
            }
        }
    }

    /// Says whether the event is kept from the game. `claimed` is whether a screen lies under the point.
    pub fn pointer(&mut self, id: u64, phase: PointerPhase, point: Vec2, claimed: bool) -> bool {
        let (own, sound) = (self.finger == Some(id), point.abs().cmplt(Vec2::splat(1e6)).all());
        match phase {
            PointerPhase::Down => {
                self.keyed = false;
                if claimed && sound && (own || self.finger.is_none()) {
                    self.finger = Some(id);
                    self.push(Gesture::Down(point));
                } else if own {
                    self.cancel();
                }
                return claimed;
            }
            _ if !own => {}
            PointerPhase::Move if sound => self.push(Gesture::Move(point)),
            PointerPhase::Move => {}
            PointerPhase::Up if sound => {
                self.finger = None;
                self.push(Gesture::Up(point));
            }
            PointerPhase::Up | PointerPhase::Cancel => self.cancel(),
        }
        own
    }

    fn cancel(&mut self) {
        self.finger = None;
        self.push(Gesture::Cancel);
    }

    pub fn release_all(&mut self) {
        (self.held, self.tilt) = (None, None);
        if self.finger.is_some() {
            self.cancel();
        }
    }

    /// Drops what is queued.
    pub fn forget(&mut self) {
        if !self.queue.is_empty() {
            self.queue.clear();
            self.cancel();
        }
    }

    /// For the next step, which lasts `seconds`.
    pub fn read(&mut self, seconds: f32) -> Option<Gesture> {
        self.queue.pop_front().or_else(|| {
            let (key, wait) = self.held.as_mut()?;
            *wait -= seconds;
            (*wait <= 0.0).then(|| {
                *wait = REPEAT[1];
                Gesture::Key(*key)
            })
        })
    }
}
