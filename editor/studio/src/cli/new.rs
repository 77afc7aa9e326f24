//! `tickloft new`: makes a project from a template.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use serde_json::json;
use tickloft_project::Template;

use super::{Context, Failure, Outcome};

/// Make a project
#[derive(clap::Args)]
pub(super) struct Args {
    /// A new or empty folder, which also names the game
    dir: PathBuf,
    /// What it starts with
    #[arg(long, default_value = Template::ALL[0].name, value_parser = templates())]
    template: String,
}

fn templates() -> PossibleValuesParser {
    PossibleValuesParser::new(
        Template::ALL.iter().map(|template| PossibleValue::new(template.name).help(template.about)),
    )
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let template =
        Template::named(&args.template).ok_or_else(|| Failure::Usage("there is no such template".into()))?;
    template.create(&args.dir)?;
    let dir = args.dir.to_string_lossy();
    let plain = dir.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    let typed = if plain { dir.to_string() } else { format!("'{}'", dir.replace('\'', "'\\''")) };
    context.result(
        json!({ "project": dir.to_string(), "template": template.name }),
        format_args!(
            "Made a project in {dir}. Open it with `tickloft {typed}`, or play it with `tickloft run {typed}`."
        ),
    );
    Ok(())
}
