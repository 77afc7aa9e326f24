//! Times the debugger's answers in a long run of `survivors`. `benches/debugger` runs it in a release build.
//!
//! Usage: `answers PROJECT RECORDING`

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use tickloft_bake::{Baker, Keep};
use tickloft_debugger::{Breakpoint, Debugger, Direction, Focus, Moment, Place, Step, Subject};
use tickloft_player::Recording;
use tickloft_project::{Catalog, Project};

const TARGET_MS: f64 = 1000.0;
/// Each question is asked at so many ticks, spread over the run.
const PLACES: u64 = 12;

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Bench {
    debugger: Debugger,
    worst: f64,
}

impl Bench {
    /// `ask` gives the moment of its answer, which is then inspected, as the editor would. What is not quick is asked only twice.
    fn time(
        &mut self,
        what: &str,
        is_quick: bool,
        mut ask: impl FnMut(&mut Debugger, Moment) -> Outcome<Option<Moment>>,
    ) -> Outcome<()> {
        let (last, mut times) = (self.debugger.indexed(), Vec::new());
        for nth in 1..=if is_quick { PLACES } else { 2 } {
            // Steps of the golden ratio cover the run evenly, and no two in a row are near.
            let tick = ((nth as f64 * 0.618_033_988_75).fract() * last as f64) as u64;
            let began = Instant::now();
            if let Some(moment) = ask(&mut self.debugger, Moment::end_of(tick))
                .map_err(|why| format!("{what}, at tick {tick}: {why}"))?
            {
                self.debugger.inspect(moment, &Focus::default())?;
            }
            times.push(began.elapsed().as_secs_f64() * 1000.0);
        }
        times.sort_by(f64::total_cmp);
        let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
        println!("| {what} | {median:.0} | {worst:.0} |");
        self.worst = self.worst.max(worst);
        Ok(())
    }
}

fn main() -> Outcome<ExitCode> {
    let [project, recording] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: answers PROJECT RECORDING".into());
    };
    let project = Project::open(Path::new(project), Catalog::default())?;
    let pack = Arc::new(Baker::default().bake(&project, Keep::Reached)?.pack);
    let (replay, began) = (Recording::open(Path::new(recording))?.replay, Instant::now());
    let mut debugger = Debugger::new(pack, &[], (*replay).clone(), Arc::default())?;
    while debugger.index()? {}
    if let Some((agreed, _)) = debugger.mismatch() {
        return Err(format!("after tick {agreed} the run is not as it was recorded").into());
    }
    let (ticks, seconds, megabytes) =
        (debugger.indexed(), began.elapsed().as_secs_f64(), debugger.bytes() >> 20);
    println!(
        "{ticks} ticks, indexed in {seconds:.1} s into {megabytes} MB\n\n| Question | Median (ms) | Worst (ms) |\n|---|---|---|"
    );

    let (mut bench, focus) = (Bench { debugger, worst: 0.0 }, &Focus::default());
    for text in [
        "score",
        "best",
        "music_volume",
        "hero.ranks[0]",
        "hero.health",
        "hero.position",
        "hero.scale",
        "hero.alive",
    ] {
        let subject = Subject::parse(text)?;
        bench.time(&format!("Why `{text}`"), true, |debugger, at| {
            Ok(Some(debugger.why(at, focus, &subject)?.moment))
        })?;
    }
    for text in ["score", "hero.position", "count(\"pest\")", "pest.position"] {
        let subject = Subject::parse(text)?;
        bench.time(&format!("Plot `{text}`"), true, |debugger, at| {
            Ok(debugger.plot(at, focus, &subject).map(|_| None)?)
        })?;
    }
    for text in ["count(\"pest\") > 2000", "hero.position.x > 1_000_000"] {
        let subject = Subject::parse(text)?;
        let first = |debugger: &mut Debugger, at| {
            Ok(debugger.first(at, focus, &subject)?.map(|found| found.1.moment))
        };
        bench.time(&format!("The first tick when `{text}`"), true, first)?;
    }
    for (step, what) in [(Step::Over, "Step over"), (Step::Back, "Step back")] {
        bench.time(what, true, |debugger, at| {
            let Some(statement) = debugger.step(at, Step::Back, None)? else { return Ok(None) };
            Ok(debugger.step(statement, step, None)?)
        })?;
    }
    let breakpoints = [
        ("round", "announce(\"The Pumpkin King", "", true),
        ("hero", "if xp >= xp_needed", "level == 9", true),
        ("pest", "kills += 1", "worth > 1000", false),
    ];
    for (script, words, condition, is_quick) in breakpoints {
        let line =
            project.doc.scripts[script].text.lines().position(|line| line.contains(words)).ok_or(words)?
                as u32
                + 1;
        let place = Place { file: format!("scripts/{script}.tick"), line };
        let breakpoints = [Breakpoint { place: place.clone(), condition: condition.into() }];
        for (direction, what) in [(Direction::Forwards, "Continue"), (Direction::Backwards, "Run backwards")]
        {
            let run = |debugger: &mut Debugger, at| {
                Ok(debugger.run(at, direction, &breakpoints)?.map(|hit| hit.moment))
            };
            let only = if condition.is_empty() { String::new() } else { format!(" if `{condition}`") };
            bench.time(&format!("{what} to {place}{only}"), is_quick, run)?;
        }
    }
    let is_met = bench.worst < TARGET_MS;
    println!(
        "\nThe worst took {:.0} ms. The target is {}.",
        bench.worst,
        if is_met { "met" } else { "missed" }
    );
    Ok(ExitCode::from(u8::from(!is_met)))
}
