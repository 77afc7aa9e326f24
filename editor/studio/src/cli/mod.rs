//! The command line: one file for each command.

mod bench;
mod check;
mod export;
mod file;
mod game;
mod import;
mod job;
mod keygen;
mod new;
mod output;
mod play;
mod report;
mod run;
mod run_android;
mod shot;
mod stats;
mod trace;

use std::process::ExitCode;

use clap::Parser;
pub(crate) use output::{Context, Failure, Outcome};

/// Each line names a command and its file, which has a `clap::Args` called `Args` and
/// `fn run(args: Args, context: &Context) -> Outcome`. The comment on `Args` is the command's help.
macro_rules! commands {
    ($($name:ident => $file:ident,)*) => {
        #[derive(clap::Subcommand)]
        enum Command {
            $($name($file::Args),)*
        }

        impl Command {
            fn run(self, context: &Context) -> Outcome {
                match self {
                    $(Self::$name(args) => $file::run(args, context),)*
                }
            }
        }
    };
}

commands! {
    New => new,
    Check => check,
    Import => import,
    Run => run,
    Play => play,
    Shot => shot,
    Bench => bench,
    Stats => stats,
    Export => export,
    Keygen => keygen,
}

/// A 2D game studio for action games on Android phones.
#[derive(Parser)]
#[command(name = "tickloft", version, arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
}

/// Runs the studio with the given Rust plugins.
pub fn main(plugins: &[tickloft_sim::Plugin]) -> ExitCode {
    let cli = Cli::parse();
    let context = Context::new(cli.json, plugins);
    let outcome = match cli.command {
        Some(command) => command.run(&context),
        None => Err(Failure::Usage("name a command; `tickloft --help` lists them".into())),
    };
    context.finish(outcome)
}
