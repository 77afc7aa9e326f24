//! One step of the simulation: the list of systems, in order.

mod apply;
mod dispatch;

pub(crate) use apply::begin_scene;
use dispatch::dispatch;
use tickloft_shared::replay::TickInput;

use crate::core::probe::{Line, Probe};
use crate::plugin::{Phase, PluginSystems};
use crate::scene::World;
use crate::scene::state::follow_language;
use crate::scene::trace::Point;
use crate::systems::combat::{health, lifetime, pickup, spawner};
use crate::systems::motion::{
    attach, body, camera, chase, clips, flow, magnet, movement, orbit, path, patrol, platformer, projectile,
    sine, top_down, tween,
};
use crate::systems::rules::{actions, clocks, triggers};
use crate::systems::timelines;
use crate::systems::{contacts, fields, graphs, physics, skeletons, stats, touch, trails};
use crate::{script, ui};

pub(crate) fn step(world: &mut World, input: TickInput, plugins: &mut PluginSystems, probe: &mut dyn Probe) {
    // The profiler and the debugger name what happens by its line, so every system runs within one.
    macro_rules! run {
        ($line:ident, $call:expr) => {
            world.trace(Point::System(Line::$line));
            $call;
            probe.end(Line::$line);
        };
    }
    macro_rules! plugins {
        ($phase:ident) => {
            if plugins.run(Phase::$phase, world) {
                probe.end(Line::Plugins);
            }
        };
    }

    world.trace(Point::System(Line::Input));
    world.console.runaways.clear();
    world.spatial.results.forget();
    if let Some(away) = input.restarted {
        return restart(world, input, away);
    }
    follow_language(world.level, world.state, input.language);
    run!(Previous, movement::keep_previous(world));
    run!(Input, triggers::read_input(world, input));
    run!(Menus, ui::advance(world));
    if world.level.pointers.in_use {
        world.trace(Point::System(Line::Fingers));
        touch::advance(world);
        triggers::run_scene_input(world);
    }
    probe.end(Line::Fingers);

    let is_stopped = world.state.stopped();
    world.effects.drawings.begin_step(world.state.now.steps, is_stopped);
    if !is_stopped {
        world.state.now.time += 1;
        plugins!(Input);

        run!(TopDown, top_down::steer(world));
        run!(Drag, top_down::drag(world));
        run!(Platformer, platformer::steer(world));
        run!(Projectiles, projectile::steer(world));
        run!(Bodies, body::accelerate(world));
        run!(Paths, path::follow(world));
        run!(Sine, sine::sway(world));
        run!(Orbit, orbit::circle(world));
        run!(Patrol, patrol::steer(world));
        run!(FlowField, flow::update(world));
        run!(Chase, chase::steer(world));
        run!(Magnet, magnet::attract(world));
        run!(Tweens, {
            fields::tween::advance(world);
            tween::advance(world)
        });
        run!(Timelines, timelines::advance(world, actions::run_for));
        plugins!(Motion);

        run!(Clocks, clocks::advance(world));
        run!(Stats, stats::refresh(world));
        run!(Lifetimes, lifetime::expire(world));
        run!(OffScreen, lifetime::remove_off_screen(world));
        run!(Spawners, spawner::fire(world));
        run!(Rules, triggers::run_timers(world));
        script::advance(world, probe);
        plugins!(Rules);

        physics::step(world, probe);
        run!(Move, movement::move_all(world));
        run!(Graphs, graphs::advance(world));
        run!(Skeletons, skeletons::advance(world));
        run!(Attach, attach::follow_parents(world));
        run!(Contacts, contacts::find(world));
        run!(Damage, health::deal_damage(world));
        run!(Pickups, pickup::collect(world));
        plugins!(Physics);

        run!(Clips, {
            clips::advance(world);
            timelines::show_clips(world)
        });
        run!(Camera, camera::follow(world));
        plugins!(FixedUpdate);
    } else {
        run!(Timelines, timelines::advance(world, actions::run_for));
        script::advance(world, probe);
    }

    run!(Reactions, dispatch(world));
    if !is_stopped {
        run!(Trails, trails::record(world));
    }
    run!(Apply, apply::spawns_and_deaths(world));
    world.state.now.steps += 1;
    world.state.run.tick += 1;
}

/// The step of a recording in which the app is closed and launched again. The start scene's load keeps only the values
/// that are saved.
fn restart(world: &mut World, input: TickInput, away: u32) {
    let (run, now) = (&mut world.state.run, &mut world.state.now);
    (run.input, run.language, run.tick) = (input, 0, run.tick + 1);
    run.away = if world.level.asks_date { away } else { 0 };
    (now.next_scene, now.steps) = (Some(world.level.project().start), now.steps + 1);
}
