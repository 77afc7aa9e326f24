//! The desktop player: plays a pack in a window, or with none.

mod save_file;
mod typing;
mod window;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use clap::Parser;
pub use save_file::{Edition, save_file};
use tickloft_render::Gpu;
use tickloft_shared::ids::SceneId;
use tickloft_shared::link::OverlayLevel;
use tickloft_shared::pack::Pack;
use tickloft_sim::{Options, Plugin};
pub use window::{WindowSize, open_window};

pub use crate::host::desktop::system::System;
use crate::{Advance, App, Player, PlayerError, Services};

/// Plays a Tickloft pack
#[derive(Parser)]
#[command(name = "tickloft-player", version)]
pub struct Args {
    /// The pack file [default: game.pack beside this program]
    pack: Option<PathBuf>,
    /// The scene to start in [default: the game's first]
    #[arg(long)]
    scene: Option<String>,
    /// The seed of the game's random numbers [default: 0, or a new one each time for the game beside this program]
    #[arg(long)]
    seed: Option<u64>,
    /// Serve timings on 127.0.0.1:PORT[/TOKEN] (port 0 picks one) or on the abstract socket @NAME
    #[cfg(feature = "link")]
    #[arg(long, value_name = "ADDR")]
    listen: Option<crate::link::Address>,
    #[command(flatten)]
    session: Session,
}

/// How a game is shown, for how long, and with which save.
#[derive(clap::Args)]
pub struct Session {
    /// Play in real time without drawing
    #[arg(long)]
    no_window: bool,
    /// Quit after this many frames
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Start from this save, which is only read, and leave the game's usual save alone
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Keep the game's save in this file rather than in its usual place
    #[arg(long, value_name = "FILE")]
    save_to: Option<PathBuf>,
    /// Start afresh and save nothing
    #[arg(long, conflicts_with_all = ["save", "save_to"])]
    no_save: bool,
    /// Play no sound
    #[arg(long)]
    mute: bool,
    /// Record the run in this file, for `replay` and `test`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Draw figures over the game: off, fps, graph or full. F3 brings the next
    #[arg(long, value_name = "LEVEL")]
    pub overlay: Option<OverlayLevel>,
    /// Save and quit when standard input closes, which is how the editor stops a game
    #[arg(long, hide = true)]
    until_input_ends: bool,
}

/// Runs the desktop player with the given Rust plugins.
pub fn main(plugins: &[Plugin]) -> ExitCode {
    match Args::parse().run(plugins) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}

impl Args {
    pub fn run(self, plugins: &[Plugin]) -> Result<(), PlayerError> {
        let beside = || std::env::current_exe().unwrap_or_default().with_file_name("game.pack");
        let seed = self.seed.unwrap_or_else(|| if self.pack.is_some() { 0 } else { crate::fresh_seed() });
        let path = self.pack.unwrap_or_else(beside);
        let failed =
            |why: &dyn std::fmt::Display| PlayerError::Platform(format!("{}: {why}", path.display()));
        let pack = Pack::open_file(&path).map_err(|why| failed(&why))?;
        let scene = self.scene.map(|name| find_scene(&pack, &name)).transpose()?;
        let options = Options { scene, seed, plugins: plugins.to_vec(), ..Options::default() };
        let services = self.session.services(&pack, Edition::Release);
        let player = Player::with_services(Arc::new(pack), options, services)?;
        #[cfg(feature = "link")]
        let player = match &self.listen {
            Some(address) => listening(player, address)?,
            None => player,
        };
        self.session.play(player)
    }
}

/// What stands before a player's address on standard error. An editor that has started the player reads it there.
#[cfg(feature = "link")]
pub const BEFORE_ADDRESS: &str = "For its timings: tickloft stats --connect ";

/// Serves the player's timings on `address`, and says on standard error how to read them.
#[cfg(feature = "link")]
pub fn listening(mut player: Player, address: &crate::link::Address) -> Result<Player, PlayerError> {
    let server = crate::link::Server::bind(address)?;
    let _ = writeln!(std::io::stderr(), "{BEFORE_ADDRESS}{}", server.address());
    server.report_panics();
    player.serve(server);
    Ok(player)
}

/// The scene of that name, or an error that lists the ones there are.
pub fn find_scene(pack: &Pack, name: &str) -> Result<SceneId, PlayerError> {
    pack.scene_named(name).ok_or_else(|| {
        let names: Vec<_> = pack.scenes.iter().map(|scene| scene.name.as_str()).collect();
        PlayerError::Platform(format!(
            "there is no scene called \"{name}\"; choose from: {}",
            names.join(", ")
        ))
    })
}

/// Starts a thread that waits for the end of standard input.
fn when_input_ends(then: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>, PlayerError> {
    let thread = std::thread::Builder::new().name("tickloft-input".into()).spawn(move || {
        // An input that cannot be read has ended too.
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        then();
    });
    thread.map_err(|why| PlayerError::Platform(format!("cannot start the input thread: {why}")))
}

impl Session {
    /// With no window, a game reaches nothing but the clock and the files that were named.
    pub fn services(&self, pack: &Pack, edition: Edition) -> Services {
        let usual = !(self.no_window || self.no_save) && self.save.is_none() && self.save_to.is_none();
        let usual = usual.then(|| save_file(pack, edition)).flatten();
        Services {
            speakers: !(self.no_window || self.mute),
            save_file: self.save_to.clone().or(usual),
            start_from: self.save.clone(),
            calendar: Some(crate::system_calendar()),
            platform: (!self.no_window).then(|| Box::new(System) as _),
        }
    }

    /// Plays until the window is closed, the game quits or the frames are up.
    pub fn play(&self, mut player: Player) -> Result<(), PlayerError> {
        self.record.iter().try_for_each(|path| player.record(path))?;
        player.set_overlay(self.overlay.unwrap_or_default());
        let frames = self.frames.unwrap_or(u64::MAX);
        if !self.no_window {
            let mut app = App::new(player, Gpu::backends_from_env());
            return window::run(&mut app, WindowSize::Comfortable, frames, self.until_input_ends);
        }
        let input = self.until_input_ends.then(|| when_input_ends(|| {})).transpose()?;
        let step = Duration::from_secs_f64(player.game().step_seconds());
        let (mut last, mut due) = (Instant::now(), Instant::now());
        while player.frames() < frames
            && !player.wants_quit()
            && !input.as_ref().is_some_and(JoinHandle::is_finished)
        {
            due = (due + step).max(Instant::now());
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let now = Instant::now();
            player.frame(Advance::Seconds((now - last).as_secs_f64()), None)?;
            last = now;
        }
        Ok(())
    }
}
