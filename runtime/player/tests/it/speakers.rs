//! When a game holds the speakers and the audio focus, against a stand-in for a phone's.

use std::any::Any;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use tickloft_player::{Advance, App, Event, Feed, Platform, Services, Speakers};
use wgpu::rwh::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

use crate::*;

/// Tells of each thing that is asked of it.
struct StandIn {
    calls: Sender<&'static str>,
    /// This and the next hold for one asking.
    missing: AtomicBool,
    refuses_focus: AtomicBool,
    on_call: AtomicBool,
    /// The next stream never asks for sound.
    stalls: AtomicBool,
    /// The open stream's.
    lost: Mutex<Arc<AtomicBool>>,
}

/// Tells once the music is at its full level, and when it closes.
struct Stream(Arc<AtomicBool>, Option<std::thread::JoinHandle<()>>);

impl Drop for Stream {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
        self.1.take().unwrap().join().unwrap();
    }
}

impl Speakers for StandIn {
    fn open(&self, mut feed: Feed, lost: Arc<AtomicBool>) -> Result<Box<dyn Any>, String> {
        if self.missing.swap(false, Relaxed) {
            return Err("unplugged".into());
        }
        *self.lost.lock().unwrap() = lost;
        let (calls, closed) = (self.calls.clone(), Arc::new(AtomicBool::new(false)));
        let (theirs, stalls) = (closed.clone(), self.stalls.swap(false, Relaxed));
        let play = move || {
            let (mut frames, mut heard) = ([[0.0; 2]; 80], false);
            while !theirs.load(Relaxed) {
                if !stalls {
                    assert_eq!(tickloft_shared::alloc::measure(|| feed.fill(&mut frames, 8000)).engine, 0);
                }
                if frames[79] == [0.25; 2] && !std::mem::replace(&mut heard, true) {
                    calls.send("music").unwrap();
                }
                std::thread::sleep(Duration::from_millis(5));
            }
            calls.send("close").unwrap();
        };
        Ok(Box::new(Stream(closed, Some(std::thread::spawn(play)))))
    }

    fn take_focus(&self) -> bool {
        let refuses = self.refuses_focus.swap(false, Relaxed);
        self.calls.send(if refuses { "refused" } else { "focus" }).unwrap();
        !refuses
    }

    fn release_focus(&self) {
        self.calls.send("release").unwrap();
    }

    fn on_call(&self) -> bool {
        self.on_call.load(Relaxed)
    }
}

struct Device(Arc<StandIn>);

impl Platform for Device {
    fn language(&self) -> Option<String> {
        None
    }

    fn open_url(&mut self, _: &str) -> Result<(), String> {
        Ok(())
    }

    fn haptic(&mut self) -> Result<(), String> {
        Ok(())
    }

    fn speakers(&self) -> Option<Arc<dyn Speakers>> {
        Some(self.0.clone())
    }
}

/// Nothing is drawn in these tests.
#[derive(Debug)]
struct NoWindow;

impl HasWindowHandle for NoWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        Err(HandleError::Unavailable)
    }
}

impl HasDisplayHandle for NoWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Err(HandleError::Unavailable)
    }
}

impl tickloft_player::Window for NoWindow {}

struct Rig {
    app: App,
    speakers: Arc<StandIn>,
    calls: Receiver<&'static str>,
}

impl Rig {
    /// A game that has begun its music, and has yet to come to the front.
    fn new(audio_focus: bool) -> Self {
        let sound = SoundId(0);
        let music =
            Action::Music { sound, volume: 1.0, fade: 0.0, repeat: true, repeat_from: 0.0, bus: None };
        let mut pack = pack_with(&[&[music]], |settings| settings.audio_focus = audio_focus);
        pack.sounds.push(Arc::new(Sound::new(8000, &[[8192; 2]; 80])));
        let (tell, calls) = channel();
        let (missing, refuses_focus, on_call, stalls, lost) = Default::default();
        let speakers = Arc::new(StandIn { calls: tell, missing, refuses_focus, on_call, stalls, lost });
        let platform = Some(Box::new(Device(speakers.clone())) as _);
        let services = Services { speakers: true, platform, ..Services::default() };
        let player = Player::with_services(Arc::new(pack), Options::default(), services).unwrap();
        let mut app = App::for_phone(player, None, "");
        fire(app.player_mut(), 0);
        app.event(Event::WindowGained(Arc::new(NoWindow), VIEW)).unwrap();
        Self { app, speakers, calls }
    }

    fn send(&mut self, event: Event) -> &mut Self {
        self.app.event(event).unwrap();
        self.app.player_mut().frame(Advance::Step, None).unwrap();
        self
    }

    #[track_caller]
    fn expect(&self, calls: &[&str]) {
        let came: Vec<_> =
            calls.iter().map_while(|_| self.calls.recv_timeout(Duration::from_secs(60)).ok()).collect();
        assert_eq!(came, calls);
    }

    #[track_caller]
    fn expect_quiet(&self) {
        assert_eq!(self.calls.recv_timeout(Duration::from_millis(700)).ok(), None);
    }
}

#[test]
fn the_focus_is_held_only_in_front_and_a_phone_call_silences_the_game() {
    let mut rig = Rig::new(true);
    rig.expect_quiet();
    rig.speakers.refuses_focus.store(true, Relaxed);
    rig.send(Event::Resume).expect(&["refused", "focus", "music"]);

    rig.speakers.on_call.store(true, Relaxed);
    rig.expect(&["close", "release"]);
    rig.expect_quiet();
    rig.speakers.on_call.store(false, Relaxed);
    rig.expect(&["focus", "music"]);

    rig.send(Event::Focus(false)).expect(&["close", "release"]);
    rig.send(Event::Focus(true)).expect(&["focus", "music"]);
    drop(rig.app);
    assert_eq!(rig.calls.try_iter().collect::<Vec<_>>(), ["close", "release"]);
}

#[test]
fn music_outlasts_a_missing_device_a_changed_one_and_one_that_stalls() {
    let mut rig = Rig::new(false);
    let warnings = warnings(rig.app.player_mut());
    rig.speakers.missing.store(true, Relaxed);
    rig.send(Event::Resume).expect(&["music"]);
    assert!(warnings.lock().unwrap()[0].ends_with("until there is an audio device (unplugged)"));

    rig.speakers.stalls.store(true, Relaxed);
    rig.speakers.lost.lock().unwrap().store(true, Relaxed);
    rig.expect(&["close", "close", "music"]);
}
