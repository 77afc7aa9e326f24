//! How many of a prefab can be alive at once, where that follows from a rate and a lifetime before anyone plays.

use std::collections::BTreeMap;

use tickloft_project::document::{Component, ProjectFile};
use tickloft_shared::game::{Lifetime, Settings, Spawner};
use tickloft_shared::ids::RefKind;
use tickloft_shared::schema::{DescribedRecord, Resolve, Value};

use super::writes::Written;
use super::{Placed, Plan, ScenePlan};

/// As the simulation has it: an interval such as 0.1 s must not gain a volley through rounding.
const EARLY: f64 = 1e-3;

/// What the spawners that a scene places ask of one prefab.
#[derive(Default)]
struct Asked {
    freely: u64,
    /// By spawners with a `max_alive`, and the highest of those.
    capped: u64,
    cap: u64,
}

struct Kinds<'a>(&'a Plan<'a>);

impl Resolve for Kinds<'_> {
    /// Only prefabs matter here.
    fn resolve(&mut self, kind: RefKind, name: &str) -> Result<u16, String> {
        let found = if kind == RefKind::Prefab { self.0.prefab_named(name) } else { Some(0) };
        found.and_then(|kind| kind.try_into().ok()).ok_or_else(String::new)
    }
}

/// `None` if it is not there, or has a mistake that `check` reports.
fn fields<'a, T: DescribedRecord>(
    plan: &Plan,
    mut components: impl Iterator<Item = &'a Component>,
) -> Option<T> {
    let component = components.find(|component| component.name == T::RECORD.name)?;
    T::lower(&Value::Record(component.fields.clone()), &mut Kinds(plan)).ok()
}

/// By kind: the most that are alive if every placed `Spawner` keeps firing and each lives out its `Lifetime`.
/// There is no bound where scripts or rules write the fields of either.
pub fn bounds(plan: &Plan, scene: &ScenePlan, project: &ProjectFile) -> BTreeMap<usize, u32> {
    let rate = project.setting("tick_rate").and_then(|rate| rate.as_number());
    let rate = rate.unwrap_or(Settings::default().tick_rate.into());
    let (mut asked, mut unvisited) = (BTreeMap::<usize, Asked>::new(), Vec::<&Placed>::new());
    let (writes, mut unbounded) = (plan.writes(scene), Vec::new());
    let mut writes_of_kind = BTreeMap::<usize, Vec<&Written>>::new();
    for (pool, writes) in scene.pools.iter().zip(&writes) {
        writes_of_kind.entry(pool.kind).or_default().extend(writes);
    }
    let writes_to = |kind: usize, prefix: &str| {
        let mut writes = writes_of_kind.get(&kind).into_iter().flatten();
        writes.any(|it| matches!(it, Written::Field(name) if name.starts_with(prefix)))
    };
    // A spawner could then come to fill any pool.
    if scene.pools.iter().any(|pool| writes_to(pool.kind, "Spawner.prefab")) {
        return BTreeMap::new();
    }
    unvisited.extend(scene.entities.iter().map(|(placed, ..)| placed));
    while let Some(placed) = unvisited.pop() {
        let kind = &plan.kinds[placed.kind];
        unvisited.extend(&kind.parts);
        let Some(spawner) = fields::<Spawner>(plan, placed.overrides.iter().chain(&kind.components)) else {
            continue;
        };
        let target = spawner.prefab.index();
        if writes_to(placed.kind, "Spawner.") || writes_to(target, "Lifetime.") {
            unbounded.push(target);
        }
        let Some(lifetime) = fields::<Lifetime>(plan, plan.kinds[target].components.iter()) else { continue };
        let ticks = (f64::from(lifetime.seconds) * rate).round().max(1.0);
        let volleys = ((ticks - EARLY) / (spawner.every * rate)).ceil() as u64;
        let volleys = if spawner.volleys > 0 { volleys.min(spawner.volleys.into()) } else { volleys };
        let (count, asked) =
            (volleys.saturating_mul(spawner.pattern.count.into()), asked.entry(target).or_default());
        let sum = if spawner.max_alive > 0 { &mut asked.capped } else { &mut asked.freely };
        *sum = sum.saturating_add(count);
        asked.cap = asked.cap.max(spawner.max_alive.into());
    }
    let bound = |pool: &super::pools::Pool| {
        let (Asked { freely, capped, cap }, placed) = (asked.get(&pool.kind)?, u64::from(pool.placed));
        let most = freely.saturating_add(capped.saturating_add(placed).min(placed.max(*cap)));
        Some((pool.kind, most.try_into().unwrap_or(u32::MAX)))
    };
    scene.pools.iter().filter(|pool| !unbounded.contains(&pool.kind)).filter_map(bound).collect()
}
