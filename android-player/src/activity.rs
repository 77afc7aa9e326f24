//! Loads the game from the APK, then turns the activity's events into the player's until it is destroyed.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use android_activity::{AndroidApp, MainEvent, PollEvent, WindowManagerFlags};
use tickloft_player::{App, Event, Player, PlayerError, Services, Turn};
use tickloft_shared::pack::Pack;
use tickloft_sim::Options;

use crate::input::Controls;
use crate::platform::{self, Phone};
use crate::screen::{self, Screen};
use crate::window::{self, Window};

pub fn run(android: &AndroidApp) -> Result<(), Box<dyn Error>> {
    let waker = android.create_waker();
    let turn = Turn::take(Box::new(move || waker.wake()));
    android.set_window_flags(WindowManagerFlags::KEEP_SCREEN_ON, WindowManagerFlags::empty());
    screen::draw_round_cutouts(android);
    screen::hide_bars(android);
    platform::claim_volume_keys(android);
    let pack = read_pack(android)?;
    let file = |name| android.internal_data_path().map(|folder| folder.join(name));
    let services = Services {
        speakers: true,
        save_file: file("game.save"),
        start_from: None,
        platform: Some(Box::new(Phone(android.clone()))),
    };
    let mut player = Player::with_services(
        Arc::new(pack),
        Options {
            seed: tickloft_player::fresh_seed(),
            plugins: tickloft_player::plugins::PLUGINS.to_vec(),
            ..Options::default()
        },
        services,
    )?;
    player.set_log(|line| log::warn!("{line}"));
    #[cfg(feature = "link")]
    if let Err(error) = serve_link(android, &mut player) {
        log::warn!("The game runs without its live link: {error}");
    }

    let mut app = App::for_phone(player, file("graphics.marker").as_deref(), &platform::system(android));
    let (mut controls, mut screen) = (Controls::default(), Screen::default());
    while !app.destroyed() {
        if turn.is_over() {
            app.event(Event::Destroy)?;
        } else if !next_event(android, &mut app, &mut controls, &mut screen)? {
            app.event(Event::Insets(screen.insets(android)))?;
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

/// Waits for an event and handles it, or returns false when a frame is due.
fn next_event(
    android: &AndroidApp,
    app: &mut App,
    controls: &mut Controls,
    screen: &mut Screen,
) -> Result<bool, PlayerError> {
    let mut outcome = Ok(true);
    // This has to happen inside the callback: Android takes a lost window away as soon as it returns.
    android.poll_events(app.rest(Instant::now()), |event| {
        outcome = match event {
            PollEvent::Timeout => Ok(false),
            PollEvent::Main(MainEvent::InputAvailable) => controls.read(android, app).map(|()| true),
            PollEvent::Main(event) => {
                translate(android, &event, screen).map_or(Ok(()), |event| app.event(event)).map(|()| true)
            }
            _ => Ok(true),
        };
    });
    outcome
}

fn translate(android: &AndroidApp, event: &MainEvent<'_>, screen: &mut Screen) -> Option<Event> {
    screen.ask_again();
    Some(match event {
        MainEvent::Resume { .. } => Event::Resume,
        MainEvent::Pause => Event::Pause,
        MainEvent::GainedFocus => {
            screen::hide_bars(android);
            Event::Focus(true)
        }
        MainEvent::LostFocus => Event::Focus(false),
        MainEvent::InitWindow { .. } => {
            let native = android.native_window()?;
            let size = window::size(&native);
            Event::WindowGained(Arc::new(Window::new(android, native, screen.measured.clone())), size)
        }
        MainEvent::TerminateWindow { .. } => Event::WindowLost,
        // After a rotation, any of these may be the first to see the new size.
        MainEvent::WindowResized { .. }
        | MainEvent::ConfigChanged { .. }
        | MainEvent::ContentRectChanged { .. }
        | MainEvent::RedrawNeeded { .. } => Event::Resized(window::size(&android.native_window()?)),
        MainEvent::Destroy => Event::Destroy,
        _ => return None,
    })
}
