//! Fingers on their way to the steps, queued so that each does one thing in a step and no tap is lost.

use std::collections::VecDeque;

use glam::Vec2;
use tickloft_shared::replay::{MAX_FINGERS, Touch, Touches};

use super::{InputEvent, PointerPhase};

/// With this many touches waiting, no finger comes down. Those that are down can still move and lift.
const BACKLOG: usize = 64;

#[derive(Clone)]
pub(super) struct TouchQueue {
    /// The device's id of the finger in each place, and where it was last.
    down: [Option<(u64, Vec2)>; MAX_FINGERS],
    queue: VecDeque<(usize, Touch)>,
    cursor: Option<Vec2>,
    mouse_is_down: bool,
    pub wheel: f32,
}

impl TouchQueue {
    pub fn new() -> Self {
        Self {
            down: [None; MAX_FINGERS],
            // Each finger that is down adds at most one more, since its moves and its lift merge.
            queue: VecDeque::with_capacity(BACKLOG + MAX_FINGERS),
            cursor: None,
            mouse_is_down: false,
            wheel: 0.0,
        }
    }

    /// Starts to follow a finger, in the lowest free place.
    pub fn press(&mut self, id: u64, touch: Touch) {
        let free = self.down.iter().position(Option::is_none).filter(|_| self.queue.len() < BACKLOG);
        if let (Some(finger), Some(point)) = (free, touch.point()) {
            self.down[finger] = Some((id, point));
            self.queue.push_back((finger, touch));
        }
    }

    /// Takes every event of every pointer, ahead of any [`Self::press`] for it. `point` is none if it is absurd.
    pub fn follow(&mut self, id: u64, phase: PointerPhase, point: Option<Vec2>) {
        self.follow_cursor(id, phase, point);
        let Some(finger) = self.down.iter().position(|down| down.is_some_and(|(own, _)| own == id)) else {
            return;
        };
        match (phase, point) {
            // Android reports every finger whenever one of them moves.
            (PointerPhase::Move, Some(point)) if self.down[finger] != Some((id, point)) => {
                self.down[finger] = Some((id, point));
                self.push(finger, Touch::Move(point));
            }
            (PointerPhase::Move, _) => {}
            (PointerPhase::Up, Some(point)) => self.end(finger, Touch::Up(point)),
            // A second `Down` for one id means that its `Up` was lost.
            _ => self.end(finger, Touch::Cancel),
        }
    }

    fn follow_cursor(&mut self, id: u64, phase: PointerPhase, point: Option<Vec2>) {
        match (id, phase) {
            (InputEvent::MOUSE, PointerPhase::Move) if self.mouse_is_down => {}
            (InputEvent::MOUSE, _) => {
                self.mouse_is_down = phase == PointerPhase::Down;
                self.cursor = point.filter(|_| phase != PointerPhase::Cancel);
            }
            (_, PointerPhase::Down) => self.cursor = None,
            _ => {}
        }
    }

    fn push(&mut self, finger: usize, touch: Touch) {
        match self.queue.iter_mut().rfind(|(own, _)| *own == finger) {
            Some((_, last @ Touch::Move(_))) => *last = touch,
            _ => self.queue.push_back((finger, touch)),
        }
    }

    fn end(&mut self, finger: usize, touch: Touch) {
        self.down[finger] = None;
        self.push(finger, touch);
    }

    pub fn release_all(&mut self) {
        (self.cursor, self.mouse_is_down) = (None, false);
        for finger in 0..MAX_FINGERS {
            if self.down[finger].is_some() {
                self.end(finger, Touch::Cancel);
            }
        }
    }

    /// Drops what is queued, and cancels the fingers that it was of.
    pub fn forget(&mut self) {
        let queued: [bool; MAX_FINGERS] =
            std::array::from_fn(|finger| self.queue.iter().any(|(own, _)| *own == finger));
        self.queue.clear();
        self.wheel = 0.0;
        (0..MAX_FINGERS).filter(|&finger| queued[finger]).for_each(|finger| self.end(finger, Touch::Cancel));
    }

    /// For the next step, with the cursor only if that is `wanted`.
    pub fn read(&mut self, wanted: bool) -> Touches {
        let mut fingers = [None; MAX_FINGERS];
        self.queue.retain(|&(finger, touch)| {
            let waits = fingers[finger].is_some();
            fingers[finger].get_or_insert(touch);
            waits
        });
        Touches { fingers, cursor: self.cursor.filter(|_| wanted), wheel: std::mem::take(&mut self.wheel) }
    }
}
