//! `tickloft run`: plays a project in a window.

use tickloft_player::desktop::{self, Session};
use tickloft_player::link::Address;

use super::game::GameArgs;
use super::{Context, Outcome};

/// Play a project in a window
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Serve timings on 127.0.0.1:PORT[/TOKEN] [default: any free port]
    #[arg(long, value_name = "ADDR")]
    listen: Option<Address>,
    #[command(flatten)]
    session: Session,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let player = args.game.start(context)?;
    let player = desktop::listening(player, &args.listen.unwrap_or_else(Address::any_port))?;
    Ok(args.session.play(player)?)
}
