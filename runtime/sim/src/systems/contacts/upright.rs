//! Contacts between upright boxes and circles: the fast path.

use std::ops::ControlFlow;

use glam::Vec2;

use super::ledger::Ledger;
use crate::collision::{self, Grid, Outline};
use crate::core::entity::Entity;
use crate::scene::ColliderProxy;
use crate::scene::entities::Table;
use crate::scene::level::LoadedPrefab;

/// Adds the contacts of one upright seeker with upright targets.
pub(super) fn seek_from(
    table: &Table,
    row: usize,
    grid: &Grid<ColliderProxy>,
    ledger: &mut Ledger,
    wanted: impl Fn(&LoadedPrefab, Entity) -> bool,
) -> ControlFlow<()> {
    let Some(collider) = table.fields(&table.prefab.collider, row) else {
        return ControlFlow::Continue(());
    };
    let (outline, moved, first) = (table.outline(&collider, row), table.moved(row), ledger.contacts.len());
    let solid = table.is_enabled(&table.prefab.solid, row);
    let skin = if solid || collider.blocked { collision::skin(outline.bounds()) } else { 0.0 };
    grid.search(outline.bounds().grown(Vec2::splat(skin)).swept(-moved), |_, target| {
        let seeker = table.entity(row);
        if !collider.mask.meets(target.layers)
            || target.entity == seeker
            || !wanted(table.prefab, target.entity)
        {
            return ControlFlow::Continue(());
        }
        // Seen from the target, which then stands still.
        let (mut sum, travel) = (target.outline.grown_by(outline), moved - target.moved);
        // A solid stops the other's box at its very edge, where rounding must not decide whether they touch.
        if collider.blocked & target.solid | solid & target.blocked {
            sum = Outline { half: sum.half + sum.radius + skin, radius: 0.0, ..sum };
        }
        let touching = sum.contains(outline.center);
        let entry = sum.entry(outline.center - travel, travel);
        let Some(share) = entry.or(touching.then_some(1.0)) else { return ControlFlow::Continue(()) };
        let known = ledger.known(seeker, target.entity);
        // The sweep also hits if the pair only touched at the start of the step. For a known pair, that is its end.
        if known.is_some() && !touching {
            return ControlFlow::Continue(());
        }
        ledger.add([seeker, target.entity], known, target.mask.meets(collider.layers), share)
    })?;
    ledger.sort_from(first);
    ControlFlow::Continue(())
}
