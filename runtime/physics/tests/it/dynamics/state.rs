//! Saving and restoring.

use super::random::Chaos;
use super::*;

/// All that a user can see of a step, beside the state.
fn seen(rig: &Rig) -> String {
    let world = &rig.world;
    let touches: Vec<_> = world.bodies().flat_map(|(body, _)| world.touches_of(body)).collect();
    let moved: Vec<_> = world.moved().map(|(body, _)| body).collect();
    format!("{:?}", (world.contact_events(), world.impacts(), world.joint_breaks(), touches, moved))
}

/// Plays the same actions on two worlds, the second of which is restored from the first every so often.
fn assert_twins(seed: u64, capacities: [Capacities; 2]) -> Rig {
    let [mut rig, mut twin] = capacities.map(Chaos::arena);
    let mut chaos = Chaos::new(seed, false);
    for step in 0..500 {
        // A quiet spell lets things sleep.
        if !(250..400).contains(&step) {
            chaos.clone().act(&mut twin);
            chaos.act(&mut rig);
        }
        if step % 23 == 22 {
            assert_eq!(twin.load(&rig.save()), Ok(()));
        }
        rig.run(1);
        twin.run(1);
        assert!(rig.save() == twin.save() && seen(&rig) == seen(&twin), "seed {seed}, step {step}");
    }
    rig
}

#[test]
fn a_world_restored_into_other_capacities_steps_to_the_same_bits() {
    for seed in 0..6 {
        let other = Capacities { bodies: 129, shapes: 257, contacts: 2999, joints: 65, events: 999 };
        assert!(assert_twins(seed, [ROOMY, other]).world.touches().count() > 10);
    }
}

#[test]
fn a_full_contact_pool_degrades_the_same_way_after_a_restore() {
    for seed in 0..4 {
        let rig = assert_twins(seed, [Capacities { contacts: 40, ..ROOMY }; 2]);
        assert!(rig.world.usage(Pool::Contacts).refused > 0);
    }
}

#[test]
fn a_world_that_has_had_no_body_saves_only_zeros() {
    let mut rig = Rig::new();
    rig.run(3);
    assert!(rig.save().iter().all(|&byte| byte == 0));
}

#[test]
fn damaged_bytes_are_refused_or_make_a_world_that_runs() {
    let capacities = Capacities { bodies: 16, shapes: 32, contacts: 200, joints: 8, events: 50 };
    let (mut rig, mut chaos) = (Chaos::arena(capacities), Chaos::new(1, false));
    for _ in 0..150 {
        chaos.act(&mut rig);
        rig.run(1);
    }
    let (good, empty) = (rig.save(), Rig::new().save());
    assert_eq!(Rig::with(Capacities { bodies: 2, ..capacities }).load(&good), Err(BadState));
    assert_eq!(rig.load(&good[..good.len() - 1]), Err(BadState));
    for at in 0..good.len() {
        let mut bad = good.clone();
        bad[at] = [bad[at] ^ 1, 0, 0x7f, 0xff, chaos.below(256) as u8][chaos.below(5)];
        if rig.load(&bad).is_err() {
            assert!(rig.save() == empty);
        }
        for _ in 0..3 {
            rig.world.step(rig.step, &rig.tiles);
            chaos.act(&mut rig);
        }
        seen(&rig);
    }
}
