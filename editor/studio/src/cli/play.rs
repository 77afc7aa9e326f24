//! `tickloft play`: the desktop player, inside the studio.

use super::{Context, Outcome};

/// Play a pack that `export pack` made
#[derive(clap::Args)]
#[group(skip)]
// No pack lies beside the studio, as one does beside a player.
#[command(disable_version_flag = true, mut_arg("pack", |pack| pack.required(true).help("The pack file")))]
pub(super) struct Args {
    #[command(flatten)]
    player: tickloft_player::desktop::Args,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    Ok(args.player.run(&context.plugins)?)
}
