//! `tickloft play`: the desktop player, inside the studio.

use super::{Context, Outcome};

/// Play a pack that `export pack` made
#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    #[command(flatten)]
    player: tickloft_player::desktop::Args,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    Ok(args.player.run(&context.plugins)?)
}
