//! What `run`, `shot` and `bench` share: from a project's folder to a player in one of its scenes.

use std::path::PathBuf;
use std::sync::Arc;

use tickloft_player::{Player, Services, desktop};
use tickloft_shared::pack::Pack;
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
    /// The game is silent, and touches no save.
    pub fn start(&self, context: &Context) -> Result<Player, Failure> {
        self.start_with(context, |_| Services::default())
    }

    pub fn start_with(
        &self,
        context: &Context,
        services: impl FnOnce(&Pack) -> Services,
    ) -> Result<Player, Failure> {
        let pack = Arc::new(context.bake(&self.project)?.pack);
        let scene = self.scene.as_ref().map(|name| desktop::find_scene(&pack, name)).transpose()?;
        let services = services(&pack);
        Ok(Player::with_services(
            pack,
            Options { scene, seed: self.seed, plugins: context.plugins.clone(), ..Options::default() },
            services,
        )?)
    }
}
