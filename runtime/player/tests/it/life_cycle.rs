//! The life cycle, on real windows that come and go. Each test gets an X server of its own.

use std::process::Command;
use std::time::{Duration, Instant};

use tickloft_player::{App, Event};
use tickloft_render::{FORMAT, Renderer};
use tickloft_sim::PointerPhase;
use wgpu::Backends;
use wgpu::rwh::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use winit::application::ApplicationHandler;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::x11::EventLoopBuilderExtX11;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use crate::*;

const STEP: Duration = Duration::from_nanos(16_666_667);
const INNER_RUN: &str = "TICKLOFT_TEST_HAS_DISPLAY";

/// Runs the calling test again under Xvfb, once with each set of variables, and there runs `test`.
fn with_display(runs: &[&[(&str, &str)]], test: fn(&mut Phone<'_>)) {
    struct Inner(fn(&mut Phone<'_>));
    impl ApplicationHandler for Inner {
        fn resumed(&mut self, events: &ActiveEventLoop) {
            let app = App::new(player(HERO_SCENE), Gpu::backends_from_env()).holding_unfocused(true);
            (self.0)(&mut Phone { app, events, window: None, now: Instant::now() });
            events.exit();
        }

        fn window_event(
            &mut self,
            _: &ActiveEventLoop,
            _: winit::window::WindowId,
            _: winit::event::WindowEvent,
        ) {
        }
    }
    if std::env::var_os(INNER_RUN).is_some() {
        let events = EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
        return events.run_app(&mut Inner(test)).unwrap();
    }
    // `xvfb-run -a` can pick the same number twice when two start together.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    for variables in runs {
        let output = Command::new("xvfb-run")
            .args(["-a", "-s", "-screen 0 320x240x24"])
            .arg(std::env::current_exe().unwrap())
            .args(["--exact", std::thread::current().name().unwrap()])
            .env(INNER_RUN, "1")
            .envs(variables.iter().copied())
            .output()
            .expect("xvfb-run is needed; scripts/test installs it");
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && text.contains("1 passed"), "with {variables:?}: {text}");
    }
}

const BOTH_BACKENDS: &[&[(&str, &str)]] = &[&[("WGPU_BACKEND", "vulkan")], &[("WGPU_BACKEND", "gl")]];

/// Asks for 120 Hz and is granted 90.
#[derive(Debug)]
struct Window(winit::window::Window);

impl HasWindowHandle for Window {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.0.window_handle()
    }
}

impl HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.0.display_handle()
    }
}

impl tickloft_player::Window for Window {
    fn request_rate(&self) -> Option<f32> {
        Some(120.0)
    }

    fn refresh_rate(&self) -> Option<f32> {
        Some(90.0)
    }
}

/// Plays the platform's part, with a clock of its own.
struct Phone<'a> {
    app: App,
    events: &'a ActiveEventLoop,
    window: Option<Arc<Window>>,
    now: Instant,
}

impl Phone<'_> {
    fn send(&mut self, event: Event) {
        self.app.event(event).unwrap();
    }

    fn gain_window(&mut self) {
        let size = winit::dpi::PhysicalSize::new(VIEW.x, VIEW.y);
        let window =
            self.events.create_window(winit::window::Window::default_attributes().with_inner_size(size));
        let window = Arc::new(Window(window.unwrap()));
        self.send(Event::WindowGained(window.clone(), VIEW));
        self.window = Some(window);
    }

    fn lose_window(&mut self) {
        self.send(Event::WindowLost);
        self.window = None;
    }

    fn frames(&mut self, count: usize, each: Duration) {
        for _ in 0..count {
            self.now += each;
            self.app.frame(self.now).unwrap();
        }
    }

    fn tick(&self) -> u64 {
        self.app.player().game().tick()
    }

    fn hero(&self) -> Vec2 {
        self.app.player().game().draw_list().instances[0].position
    }

    /// Waits until the X server shows, in the window, what the game's draw list says.
    #[track_caller]
    fn assert_picture(&self, reference: &mut Renderer) {
        let expected = reference.picture(self.app.player().game().draw_list(), VIEW).unwrap();
        assert!(expected.as_chunks().0.contains(&RED));
        let (server, _) = x11rb::connect(None).unwrap();
        let id = u64::from(self.window.as_ref().unwrap().0.id()) as u32;
        let matches = || {
            let image = server.get_image(ImageFormat::Z_PIXMAP, id, 0, 0, VIEW.x as u16, VIEW.y as u16, !0);
            image.unwrap().reply().is_ok_and(|image| {
                let shown = image.data.chunks(4).map(|bgr| [bgr[2], bgr[1], bgr[0], 255]);
                shown.eq(expected.as_chunks().0.iter().copied())
            })
        };
        let start = Instant::now();
        while !matches() {
            assert!(start.elapsed() < Duration::from_secs(20), "the window does not show the game");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

fn reference() -> Renderer {
    let gpu = Gpu::headless(Backends::VULKAN).unwrap();
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue, FORMAT);
    renderer.load(&pack(), &[PageId(0), PageId(1)]).unwrap();
    renderer
}

#[test]
fn picture_and_state_survive_twenty_losses_of_the_surface() {
    with_display(BOTH_BACKENDS, |phone| {
        let mut reference = reference();
        for _ in 0..=20 {
            let hash = phone.app.player_mut().game_mut().hash();
            phone.send(Event::Resume);
            phone.gain_window();
            phone.frames(1, Duration::from_secs(600));
            assert_eq!(phone.app.player_mut().game_mut().hash(), hash);
            phone.assert_picture(&mut reference);

            // The hero moves on, so that no picture left over from the last window can pass.
            phone.send(Event::Input(press(Button::Right)));
            phone.frames(1, STEP);
            phone.send(Event::Pause);
            phone.lose_window();
            phone.frames(3, STEP);
        }
        assert_eq!(phone.tick(), 21);
        assert!(phone.hero().x > 50.0);
        let timings = phone.app.player().timings();
        assert_eq!((timings.frames().len(), timings.report().allocations.engine), (42, 0));
        let display = timings.display().unwrap();
        assert_eq!((display.asked_hz, display.granted_hz), (Some(120.0), Some(90.0)));
    });
}

#[test]
fn going_away_silences_the_game_and_completes_its_save_and_a_rule_can_close_the_app() {
    with_display(&BOTH_BACKENDS[..1], |phone| {
        let (sound, value) = (SoundId(0), ValueId(0));
        let music =
            Action::Music { sound, volume: 1.0, fade: 0.0, repeat: true, repeat_from: 0.0, bus: None };
        let rules: [&[Action]; 2] =
            [&[music, Action::Add { value, amount: 3.0, who: Who::Me }], &[Action::Quit]];
        let coins = ValueSpec { name: "coins".into(), scope: Scope::Save, ..ValueSpec::default() };
        let mut pack = pack_with(&rules, |settings| settings.values = vec![coins]);
        pack.sounds.push(Arc::new(Sound::new(8000, &[[8192; 2]; 80])));
        let folder = tempfile::TempDir::new().unwrap();
        let file = folder.path().join("game.save");
        let services = tickloft_player::Services { save_file: Some(file.clone()), ..Default::default() };
        let mut player = Player::with_services(Arc::new(pack.clone()), Options::default(), services).unwrap();
        let mut mixer = player.mixer();
        let mut level = || {
            let mut frames = [[0.0; 2]; 800];
            mixer.fill(&mut frames, 8000);
            frames[799][0]
        };
        phone.app = App::new(player, Gpu::backends_from_env());
        phone.send(Event::Resume);
        phone.gain_window();
        phone.send(Event::Input(press(KEYS[0])));
        phone.frames(4, STEP);
        assert_eq!((level(), file.exists()), (0.25, false));

        phone.send(Event::Pause);
        let save = tickloft_shared::save::Save::from_bytes(&std::fs::read(file).unwrap()).unwrap();
        assert_eq!((level(), save.values(&pack)), (0.0, vec![(value, vec![Some(3.0)])]));
        phone.send(Event::Resume);
        assert_eq!(level(), 0.25);

        phone.send(Event::Input(press(KEYS[1])));
        phone.frames(4, STEP);
        assert!(phone.app.destroyed());
    });
}

#[test]
fn vulkan_is_tried_first() {
    with_display(&[&[("WGPU_BACKEND", "gl,vulkan")]], |phone| assert_backend(phone, "(vulkan)"));
}

#[test]
fn gl_takes_over_where_there_is_no_vulkan() {
    let no_driver =
        [("WGPU_BACKEND", "gl,vulkan"), ("VK_ICD_FILENAMES", "/none"), ("VK_DRIVER_FILES", "/none")];
    with_display(&[&no_driver], |phone| assert_backend(phone, "(gl)"));
}

fn assert_backend(phone: &mut Phone<'_>, name: &str) {
    phone.send(Event::Resume);
    phone.gain_window();
    phone.frames(2, STEP);
    let gpu = &phone.app.player().timings().display().unwrap().gpu;
    assert!(gpu.ends_with(name), "{gpu}");
}

#[test]
fn long_frames_step_the_quality_down_without_allocating_unless_the_project_forbids_it() {
    with_display(&BOTH_BACKENDS[..1], |phone| {
        for (auto_quality, expected) in [(true, [Quality::Medium, Quality::Low]), (false, [Quality::High; 2])]
        {
            let mut pack = pack();
            Arc::make_mut(&mut pack.header).settings.auto_quality = auto_quality;
            phone.app = App::new(Player::new(Arc::new(pack), Options::default()).unwrap(), Backends::VULKAN);
            phone.send(Event::Resume);
            phone.gain_window();
            phone.frames(1, STEP);
            let counts = tickloft_shared::alloc::measure(|| {
                phone.frames(120, STEP);
                assert_eq!(phone.app.player().game().quality(), Quality::High);
                for quality in expected {
                    phone.frames(21, STEP * 6);
                    assert_eq!(phone.app.player().game().quality(), quality);
                }
            });
            assert_eq!(counts.engine, 0);
        }
    });
}

#[test]
fn events_in_any_order_draw_only_in_front_bank_no_time_and_leave_no_finger_down() {
    with_display(BOTH_BACKENDS, |phone| {
        let mut reference = reference();
        for seed in 1..=3u64 {
            let app = App::new(player(HERO_SCENE), Gpu::backends_from_env());
            phone.app = app.holding_unfocused(true);
            phone.window = None;
            random_events(phone, seed);

            phone.send(Event::Pause);
            phone.send(Event::Focus(true));
            phone.send(Event::Resume);
            phone.gain_window();
            phone.frames(5, STEP);
            let hero = phone.hero();
            let position = Vec2::new(50.0, 5.0);
            phone.send(Event::Input(InputEvent::Pointer { id: 1, phase: PointerPhase::Move, position }));
            phone.frames(5, STEP);
            assert_eq!(phone.hero(), hero, "seed {seed}: something is still held");
            phone.assert_picture(&mut reference);

            phone.send(Event::Destroy);
            phone.send(Event::Resume);
            phone.gain_window();
            assert!(phone.app.destroyed() && !phone.app.wants_frame());
        }
    });
}

/// Sends a seeded jumble of events, and holds each frame to a model of what it should do.
fn random_events(phone: &mut Phone<'_>, seed: u64) {
    let mut state = seed;
    let (mut resumed, mut focused, mut has_size, mut running) = (false, true, false, false);
    let mut steps = 0;
    for _ in 0..250 {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let choice = (state >> 33) % 24;
        match choice {
            0..=4 => {
                resumed = choice > 0;
                phone.send(if resumed { Event::Resume } else { Event::Pause });
            }
            5..=8 => {
                focused = choice > 5;
                phone.send(Event::Focus(focused));
            }
            9..=11 => {
                (has_size, running) = (true, false);
                phone.gain_window();
            }
            12 => phone.lose_window(),
            13..=15 => {
                let size = [UVec2::ZERO, VIEW, VIEW * 2][choice as usize - 13];
                has_size = size != UVec2::ZERO;
                phone.send(Event::Resized(size));
            }
            16 => phone.send(Event::Input(press(Button::Down))),
            17 => {
                let (phase, position) = (PointerPhase::Down, Vec2::splat(9.0));
                phone.send(Event::Input(InputEvent::Pointer { id: 1, phase, position }));
            }
            _ => {}
        }
        let visible = resumed && phone.window.is_some() && has_size;
        running &= visible && focused;
        assert_eq!(phone.app.wants_frame(), visible, "seed {seed}");
        let before = (phone.app.player().frames(), phone.tick());
        phone.frames(1, if running { STEP } else { Duration::from_secs(60) });
        let expected = (before.0 + u64::from(visible), before.1 + u64::from(running));
        assert_eq!((phone.app.player().frames(), phone.tick()), expected, "seed {seed}");
        steps += u32::from(running);
        running = visible && focused;
    }
    assert!(steps > 20, "seed {seed} hardly played");
}
