//! Steps one scene in Box2D and in `tickloft-physics` by turns, and prints what each took and did.
//!
//! `peer-box2d SCENE [box2d | tickloft]`. Naming an engine runs it alone, for a profiler.

mod box2d;
mod scenes;
mod tickloft;
mod work;

use std::process::ExitCode;
use std::time::Duration;

use tickloft_physics::Transform;

use scenes::Scene;
use work::{MEASURES, Work};

/// Steps in one engine's turn: enough to keep its caches warm, and few enough that both meet the same load on the machine.
const TURN: usize = 25;

trait Engine {
    fn step(&mut self);
    fn awake(&self) -> usize;
    fn pose(&self, body: usize) -> Transform;
}

struct Run {
    name: &'static str,
    engine: Box<dyn Engine>,
    time: Duration,
    /// The means, over the ends of all turns, of each of `MEASURES`.
    work: Work,
}

fn thread_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

impl Run {
    fn take_turn(&mut self, scene: &Scene) {
        let began = thread_time();
        (0..TURN).for_each(|_| self.engine.step());
        self.time += thread_time() - began;

        for (mean, now) in self.work.iter_mut().zip(work::measure(scene, self.engine.as_ref())) {
            *mean += now / (scene.steps / TURN) as f64;
        }
    }

    fn json(&self, scene: &Scene) -> String {
        let ms = self.time.as_secs_f64() * 1e3 / scene.steps as f64;
        let work = MEASURES.iter().zip(self.work).map(|(name, mean)| format!(r#", "{name}": {mean:.4}"#));
        format!(r#""{}": {{"ms": {ms:.4}{}}}"#, self.name, work.collect::<String>())
    }
}

fn compare() -> Result<(), String> {
    // boxdd-sys builds at -O2 and leaves the assertions in, which would flatter Tickloft.
    if option_env!("CFLAGS") != Some("-O3 -DNDEBUG") || cfg!(debug_assertions) {
        return Err(
            r#"Build this in release with CFLAGS="-O3 -DNDEBUG", as Box2D's own release is built."#.into()
        );
    }
    let (name, only) = (std::env::args().nth(1).unwrap_or_default(), std::env::args().nth(2));
    let scene = scenes::named(&name).ok_or_else(|| format!("Name a scene: {}.", scenes::NAMES.join(", ")))?;
    assert!(scene.steps.is_multiple_of(TURN));
    let engines: [(_, Box<dyn Engine>); 2] = [
        ("box2d", Box::new(box2d::Box2d::new(&scene))),
        ("tickloft", Box::new(tickloft::Tickloft::new(&scene))),
    ];
    let mut runs = Vec::from(engines.map(|(name, engine)| Run {
        name,
        engine,
        time: Duration::ZERO,
        work: Default::default(),
    }));
    runs.retain(|run| only.as_deref().is_none_or(|only| only == run.name));
    if runs.is_empty() {
        return Err("The engines are box2d and tickloft.".into());
    }

    for _ in 0..scene.steps / TURN {
        runs.iter_mut().for_each(|run| run.take_turn(&scene));
    }
    println!("{{{}}}", runs.iter().map(|run| run.json(&scene)).collect::<Vec<_>>().join(", "));

    match &runs[..] {
        [theirs, ours] if !work::is_like(ours.work, theirs.work) => {
            Err("The engines did different work.".into())
        }
        _ => Ok(()),
    }
}

fn main() -> ExitCode {
    compare().map_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
