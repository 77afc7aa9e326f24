//! What `run`, `shot` and `bench` share: from a project's folder to a player in one of its scenes.

use std::path::PathBuf;
use std::sync::Arc;

use tickloft_player::{Player, desktop};
use tickloft_sim::Options;

use super::{Context, Failure};

#[derive(clap::Args)]
pub(super) struct GameArgs {
    /// The project's folder
    pub project: PathBuf,
    /// The scene to start in [default: the project's `start`]
    #[arg(long)]
    pub scene: Option<String>,
    /// The seed of the game's random numbers
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

impl GameArgs {
    pub fn start(&self, context: &Context) -> Result<Player, Failure> {
        let pack = Arc::new(context.bake(&self.project)?.pack);
        let scene = self.scene.as_ref().map(|name| desktop::find_scene(&pack, name)).transpose()?;
        Ok(Player::new(
            pack,
            Options { scene, seed: self.seed, plugins: context.plugins.clone(), ..Options::default() },
        )?)
    }
}
