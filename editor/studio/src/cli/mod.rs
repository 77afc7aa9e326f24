//! The command line: one file for each command.

mod baking;
mod bench;
mod budgets;
mod check;
mod export;
mod file;
mod fmt;
mod game;
mod import;
mod job;
mod keygen;
mod lsp;
mod merge;
mod new;
mod output;
mod pair;
mod play;
mod players;
mod random_input;
mod replay;
mod report;
mod run;
mod run_android;
mod setup_git;
mod shot;
mod soak;
mod spawn_cost;
mod stats;
mod test;
mod test_android;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use output::{Context, Failure, Outcome};
use tickloft_project::Project;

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
    Fmt => fmt,
    Import => import,
    Run => run,
    Play => play,
    Shot => shot,
    Bench => bench,
    Replay => replay,
    Test => test,
    Soak => soak,
    Budgets => budgets,
    Stats => stats,
    Pair => pair,
    Export => export,
    Keygen => keygen,
    SetupGit => setup_git,
    Merge => merge,
    Lsp => lsp,
    Players => players,
}

/// A 2D game studio for Android phones.
#[derive(Parser)]
#[command(name = "tickloft", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// The project to open in the editor [default: a start page]
    project: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
}

/// Runs the studio with the given Rust plugins: the command that the process's arguments name, or else the editor.
///
/// It ends the process itself for `--help`, `--version` and arguments that cannot be parsed.
pub fn main(plugins: &[tickloft_sim::Plugin]) -> ExitCode {
    let cli = Cli::parse();
    let context = Context::new(cli.json, plugins);
    let outcome = match (cli.command, cli.project) {
        (None, project) => edit(project, &context),
        (Some(command), None) => command.run(&context),
        (Some(_), Some(_)) => Err(Failure::Usage("put the command first, and then the project".into())),
    };
    context.finish(outcome)
}

/// Opens the editor.
fn edit(project: Option<PathBuf>, context: &Context) -> Outcome {
    if context.json {
        return Err(Failure::Usage("--json needs a command; `tickloft --help` lists them".into()));
    }
    if let Some(word) = project.as_ref().filter(|path| !path.exists() && path.components().count() == 1) {
        let word = word.display();
        return Err(Failure::Usage(format!(
            "`{word}` is neither a command nor a folder; `tickloft --help` lists the commands"
        )));
    }
    let project = project.map(|folder| Project::open(&folder, context.catalog())).transpose()?;
    Ok(crate::shell::run(&context.plugins, context.catalog(), project)?)
}
