//! Seeded random input, of every kind that a device can give. It leans towards playing, or it would live in the
//! pause menu.

use fastrand::Rng;
use glam::{UVec2, Vec2};
use tickloft_player::Player;
use tickloft_shared::game::{Button, Stick};
use tickloft_shared::ids::SceneId;
use tickloft_shared::pack::Pack;
use tickloft_sim::{InputEvent, PointerPhase, Screen};

const MENU_KEYS: [Button; 7] =
    [Button::Up, Button::Down, Button::Left, Button::Right, Button::Tab, Button::Enter, Button::PadSouth];
const LEAVING_KEYS: [Button; 4] = [Button::Escape, Button::Back, Button::PadStart, Button::PadEast];
const FINGERS: u64 = 3;

pub(crate) struct RandomInput {
    rng: Rng,
    tick_rate: f32,
    scenes: u16,
    /// The buttons of the game's axes and actions, without the actions that one of `LEAVING_KEYS` triggers.
    bound: Vec<Button>,
    screen: Vec2,
}

impl RandomInput {
    pub fn new(pack: &Pack, seed: u64) -> Self {
        let settings = pack.settings();
        let axes = settings.axes.iter().flat_map(|axis| [&axis.left, &axis.right, &axis.up, &axis.down]);
        let actions = settings.actions.iter().map(|action| &action.buttons);
        let playing = actions.filter(|buttons| !buttons.iter().any(|button| LEAVING_KEYS.contains(button)));
        Self {
            rng: Rng::with_seed(seed),
            tick_rate: settings.tick_rate as f32,
            scenes: pack.scenes.len() as u16,
            bound: axes.chain(playing).flatten().copied().collect(),
            screen: settings.view,
        }
    }

    /// Gives the player one tick's input. Now and then it returns a scene to go to, since random play wins few levels.
    pub fn act(&mut self, player: &mut Player) -> Option<SceneId> {
        if self.every(0.1)
            && let Some(&button) = self.rng.choice(&self.bound)
        {
            player.input(InputEvent::Button { button, down: self.rng.u8(..3) == 0 });
        }
        if self.every(0.7) {
            let stick = if self.rng.bool() { Stick::Left } else { Stick::Right };
            player.input(InputEvent::Stick { stick, value: self.share() * 2.0 - 1.0 });
        }
        if self.every(0.3) {
            use PointerPhase::*;
            let phase = [Down, Down, Move, Move, Move, Up, Up, Cancel][self.rng.usize(..8)];
            let position = (self.share() * 1.1 - 0.05) * self.screen;
            player.input(InputEvent::Pointer { id: self.rng.u64(..FINGERS), phase, position });
        }
        for (seconds, keys) in [(1.0, MENU_KEYS.as_slice()), (20.0, &LEAVING_KEYS)] {
            if self.every(seconds) {
                let button = keys[self.rng.usize(..keys.len())];
                [true, false].into_iter().for_each(|down| player.input(InputEvent::Button { button, down }));
            }
        }
        if self.every(3.0) {
            self.tap_a_widget(player);
        }
        let wheel = InputEvent::Wheel(self.rng.f32() * 6.0 - 3.0);
        for (seconds, event) in [(10.0, wheel), (10.0, InputEvent::ReleaseAll), (120.0, InputEvent::Suspend)]
        {
            if self.every(seconds) {
                player.input(event);
            }
        }
        if self.every(90.0) {
            let size = UVec2::new(self.rng.u32(240..2560), self.rng.u32(240..2560));
            self.screen = size.as_vec2();
            player.game_mut().set_screen(Screen { size, insets: [(); 4].map(|()| self.rng.u32(..80)) });
        }
        self.every(150.0).then(|| SceneId(self.rng.u16(..self.scenes)))
    }

    fn tap_a_widget(&mut self, player: &mut Player) {
        let mut widgets = player.game().widgets();
        widgets.retain(|widget| widget.in_view && widget.enabled);
        if let Some(widget) = self.rng.choice(&widgets) {
            let position = widget.min + (widget.max - widget.min) * self.share();
            for phase in [PointerPhase::Down, PointerPhase::Up] {
                player.input(InputEvent::Pointer { id: FINGERS, phase, position });
            }
        }
    }

    /// True once in so many seconds, on average.
    fn every(&mut self, seconds: f32) -> bool {
        self.rng.f32() * seconds * self.tick_rate < 1.0
    }

    fn share(&mut self) -> Vec2 {
        Vec2::new(self.rng.f32(), self.rng.f32())
    }
}
