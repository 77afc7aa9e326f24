//! Loads the game from the APK, then turns the activity's events into the player's until it is destroyed.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use android_activity::{AndroidApp, MainEvent, PollEvent, WindowManagerFlags};
use tickloft_player::{App, Event, Player, PlayerError, Services};
use tickloft_shared::pack::Pack;
use tickloft_sim::Options;
use wgpu::Backends;

use crate::input::Controls;
use crate::platform::Phone;
use crate::safe_area::SafeArea;
use crate::window::Window;

pub fn run(android: &AndroidApp) -> Result<(), Box<dyn Error>> {
    android.set_window_flags(WindowManagerFlags::KEEP_SCREEN_ON, WindowManagerFlags::empty());
    let pack = read_pack(android)?;
    let mut controls = Controls::new(pack.settings());
    let services = Services {
        speakers: true,
        save_file: android.internal_data_path().map(|folder| folder.join("game.save")),
        start_from: None,
        platform: Some(Box::new(Phone(android.clone()))),
    };
    let mut player = Player::with_services(
        Arc::new(pack),
        Options { plugins: tickloft_player::plugins::PLUGINS.to_vec(), ..Options::default() },
        services,
    )?;
    player.set_log(|line| log::warn!("{line}"));
    #[cfg(feature = "link")]
    if let Err(error) = serve_link(android, &mut player) {
        log::warn!("The game runs without its live link: {error}");
    }

    let mut app = App::new(player, Backends::VULKAN | Backends::GL);
    let mut safe_area = SafeArea::default();
    while !app.destroyed() {
        // A frame waits for the display, so this is no busy loop.
        if !next_event(android, &mut app, &mut controls)? {
            app.event(Event::Insets(safe_area.insets(android)))?;
            app.frame(Instant::now())?;
        }
    }
    Ok(())
}

fn read_pack(android: &AndroidApp) -> Result<Pack, Box<dyn Error>> {
    let mut asset = android.asset_manager().open(c"game.pack").ok_or("the APK has no assets/game.pack")?;
    Ok(Pack::from_bytes(asset.buffer()?)?)
}

#[cfg(feature = "link")]
fn serve_link(android: &AndroidApp, player: &mut Player) -> Result<(), Box<dyn Error>> {
    use tickloft_player::link::{Address, Server};

    // Android names an app's process after its id.
    let command_line = std::fs::read_to_string("/proc/self/cmdline")?;
    let app_id = command_line.split('\0').next().unwrap_or_default();
    let address = Address::Abstract(tickloft_shared::link::phone_socket(app_id));
    let server = Server::bind_on(&address, crate::device::describe(android))?;
    server.report_panics();
    player.serve(server);
    Ok(())
}

/// Handles one event, and returns false if there was none. It sleeps until one comes unless a frame is wanted.
fn next_event(android: &AndroidApp, app: &mut App, controls: &mut Controls) -> Result<bool, PlayerError> {
    let mut outcome = Ok(true);
    // This has to happen inside the callback: Android takes a lost window away as soon as it returns.
    android.poll_events(app.wants_frame().then_some(Duration::ZERO), |event| {
        outcome = match event {
            PollEvent::Timeout => Ok(false),
            PollEvent::Main(MainEvent::InputAvailable) => controls.read(android, app).map(|()| true),
            PollEvent::Main(event) => {
                translate(android, &event).map_or(Ok(()), |event| app.event(event)).map(|()| true)
            }
            _ => Ok(true),
        };
    });
    outcome
}

fn translate(android: &AndroidApp, event: &MainEvent<'_>) -> Option<Event> {
    Some(match event {
        MainEvent::Resume { .. } => Event::Resume,
        MainEvent::Pause => Event::Pause,
        MainEvent::GainedFocus => Event::Focus(true),
        MainEvent::LostFocus => Event::Focus(false),
        MainEvent::InitWindow { .. } => {
            let window = Window::current(android)?;
            let size = window.size();
            Event::WindowGained(Arc::new(window), size)
        }
        MainEvent::TerminateWindow { .. } => Event::WindowLost,
        // After a rotation, any of these may be the first to see the new size.
        MainEvent::WindowResized { .. }
        | MainEvent::ConfigChanged { .. }
        | MainEvent::ContentRectChanged { .. }
        | MainEvent::RedrawNeeded { .. } => Event::Resized(Window::current(android)?.size()),
        MainEvent::Destroy => Event::Destroy,
        _ => return None,
    })
}
