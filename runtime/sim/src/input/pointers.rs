//! Fingers and the mouse: which on-screen control each one holds, and dragging.

use glam::Vec2;
use tickloft_shared::game::Control;

use super::screen::ViewLayout;
use super::{InputEvent, PointerPhase};

/// A control answers this much further out than it is drawn, since a thumb hides what it aims at.
const REACH: f32 = 1.25;

/// Positions are in pixels of the view.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    id: u64,
    control: Option<usize>,
    pub position: Vec2,
    /// The centre of the stick that it holds.
    pub origin: Vec2,
}

#[derive(Clone)]
pub(crate) struct Pointers {
    down: [Option<Pointer>; 10],
    /// Since the last step, by the first pointer that holds no control.
    pub drag: Vec2,
    /// On-screen controls hide once keys or a gamepad are used, and come back with a touch.
    pub in_use: bool,
}

impl Default for Pointers {
    fn default() -> Self {
        Self { down: [None; 10], drag: Vec2::ZERO, in_use: true }
    }
}

impl Pointers {
    fn all(&self) -> impl Iterator<Item = &Pointer> {
        self.down.iter().flatten()
    }

    pub fn holding(&self, control: usize) -> Option<&Pointer> {
        self.all().find(|pointer| pointer.control == Some(control))
    }

    /// Where a pointer is, if it is down and holds no control.
    pub fn free(&self, id: u64) -> Option<Vec2> {
        self.all()
            .find(|pointer| pointer.id == id && pointer.control.is_none())
            .map(|pointer| pointer.position)
    }

    pub fn take(
        &mut self,
        controls: &[Control],
        layout: &ViewLayout,
        id: u64,
        phase: PointerPhase,
        position: Vec2,
    ) {
        let known = self.down.iter().position(|slot| slot.is_some_and(|pointer| pointer.id == id));
        let position = layout.touched(position);
        if let (Some(slot), Some(position), PointerPhase::Move | PointerPhase::Up) = (known, position, phase)
        {
            self.follow(controls, layout, slot, position);
        }
        // A second `Down` for one id means that its `Up` was lost.
        if let Some(slot) = known.filter(|_| phase != PointerPhase::Move) {
            self.down[slot] = None;
        }
        if let (Some(position), PointerPhase::Down) = (position, phase) {
            self.press(controls, layout, id, position);
        }
    }

    fn press(&mut self, controls: &[Control], layout: &ViewLayout, id: u64, position: Vec2) {
        self.in_use |= id != InputEvent::MOUSE;
        let mut pointer = Pointer { id, control: None, position, origin: position };
        if self.in_use {
            pointer.control = button_under(controls, layout, position);
            for (index, control) in controls.iter().enumerate() {
                let &Control::Stick { anchor, offset, radius, floating, .. } = control else { continue };
                let home = layout.anchored(anchor, offset);
                let middle = layout.view.x * 0.5;
                let same_half = (position.x < middle) == (home.x < middle);
                let reached = if floating { same_half } else { home.distance(position) <= radius * REACH };
                if reached && pointer.control.is_none() && self.holding(index).is_none() {
                    pointer.control = Some(index);
                    pointer.origin = if floating { position } else { home };
                }
            }
        }
        if let Some(slot) = self.down.iter_mut().find(|slot| slot.is_none()) {
            *slot = Some(pointer);
        }
    }

    fn follow(&mut self, controls: &[Control], layout: &ViewLayout, slot: usize, position: Vec2) {
        let dragging = self.all().find(|pointer| pointer.control.is_none()).map(|pointer| pointer.id);
        let Some(pointer) = &mut self.down[slot] else { return };
        match pointer.control.and_then(|index| controls.get(index)) {
            // The stick trails a thumb that goes past its rim, so that turning back answers at once.
            Some(&Control::Stick { radius, floating: true, .. }) => {
                pointer.origin = position + (pointer.origin - position).clamp_length_max(radius);
            }
            // A thumb can roll from one button to the next without lifting.
            Some(Control::Button { .. }) => {
                pointer.control = button_under(controls, layout, position).or(pointer.control)
            }
            None if dragging == Some(pointer.id) => self.drag += position - pointer.position,
            _ => {}
        }
        pointer.position = position;
    }

    pub fn release_all(&mut self) {
        *self = Self { in_use: self.in_use, ..Self::default() };
    }

    pub fn leave_controls(&mut self) {
        self.down.iter_mut().for_each(|slot| *slot = slot.filter(|pointer| pointer.control.is_none()));
    }

    /// Adds the `touch` bit for a finger that holds no control, and takes the `click` bit away while the
    /// mouse holds one.
    pub fn filter_buttons(&self, buttons: u128, touch: u128, click: u128) -> u128 {
        self.all().fold(buttons, |buttons, pointer| match (pointer.id, pointer.control) {
            (InputEvent::MOUSE, Some(_)) => buttons & !click,
            (InputEvent::MOUSE, None) | (_, Some(_)) => buttons,
            (_, None) => buttons | touch,
        })
    }

    /// One bit for each action whose on-screen button is held.
    pub fn actions(&self, controls: &[Control]) -> u64 {
        self.all().fold(0, |actions, pointer| match pointer.control.and_then(|index| controls.get(index)) {
            Some(Control::Button { action, .. }) => actions | 1 << action.0,
            _ => actions,
        })
    }

    pub fn axes(&self, controls: &[Control]) -> [Vec2; 4] {
        let mut axes = [Vec2::ZERO; 4];
        for pointer in self.all() {
            if let Some(&Control::Stick { axis, radius, .. }) =
                pointer.control.and_then(|index| controls.get(index))
            {
                axes[axis.index()] += ((pointer.position - pointer.origin) / radius).clamp_length_max(1.0);
            }
        }
        axes
    }
}

/// The nearest button that reaches a point.
fn button_under(controls: &[Control], layout: &ViewLayout, position: Vec2) -> Option<usize> {
    let reached = controls.iter().enumerate().filter_map(|(index, control)| {
        let &Control::Button { anchor, offset, radius, .. } = control else { return None };
        let distance = layout.anchored(anchor, offset).distance(position);
        (distance <= radius * REACH).then_some((index, distance))
    });
    reached.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
