//! Pools that fill.

use super::*;

#[test]
fn a_full_pool_refuses_counts_that_and_changes_nothing() {
    let mut rig = Rig::with(Capacities { bodies: 2, shapes: 3, contacts: 0, joints: 0, events: 0 });
    let (body, _) = (rig.block(0.0, 0.0), rig.block(1.0, 0.0));
    assert_eq!(rig.world.create_body(&BodyDef::default()), Err(Full(Pool::Bodies)));
    let two = [Convex::circle(Vec2::ZERO, 50.0); 2];
    assert_eq!(rig.world.add_shapes(body, two, Surface::default()), Err(Full(Pool::Shapes)));
    assert_eq!(
        rig.world.create_joint(&rig.joint_def(None, body, [Vec2::ZERO; 2], HINGE)),
        Err(JointError::Full)
    );
    rig.run(1);
    assert_eq!((rig.world.shapes_of(body).count(), rig.body(body).mass()), (1, 1.0));
    let usage = Pool::ALL.map(|pool| rig.world.usage(pool));
    assert_eq!(
        usage.map(|pool| (pool.used, pool.peak, pool.refused)),
        [(2, 2, 1), (2, 3, 1), (0, 0, 1), (0, 0, 1), (0, 0, 0)]
    );
    assert_eq!(
        usage.map(|pool| pool.bytes),
        Pool::ALL.map(|pool| World::bytes_for(pool, usage[pool as usize].capacity))
    );
}

#[test]
fn with_too_few_contacts_nothing_falls_through_the_ground_and_the_refused_pairs_come_back() {
    let mut rig = Rig::with(Capacities { contacts: 45, events: 3, ..ROOMY });
    rig.floor();
    let bodies: Vec<_> =
        (0..40).map(|n| rig.block(32.5 * (n % 5) as f32, -20.0 - 33.0 * (n / 5) as f32)).collect();
    let lowest = rig.watch(300, |rig| greatest(bodies.iter().map(|&body| rig.at(body).y)));
    assert!(greatest(lowest) < 0.0);
    let (contacts, events) = (rig.world.usage(Pool::Contacts), rig.world.usage(Pool::Events));
    assert!(contacts.peak == 45 && contacts.refused > 0 && events.peak == 3 && events.refused > 0);

    bodies[8..].iter().for_each(|&body| rig.world.destroy_body(body));
    rig.run(200);
    for (at, &a) in bodies[..8].iter().enumerate() {
        bodies[..at].iter().for_each(|&b| assert!(rig.at(a).distance(rig.at(b)) > 31.0));
    }
}

#[test]
fn a_pool_with_room_only_for_what_touches_still_holds_stacks_up() {
    let mut rig = Rig::with(Capacities { contacts: 16, ..ROOMY });
    rig.floor();
    let stacks = [0.0, 1.0, 2.0, 3.0].map(|column| rig.stack(36.0 * column, 4));
    rig.run(90);
    assert!(rig.world.usage(Pool::Contacts).refused > 0);
    stacks.iter().for_each(|stack| assert_near(rig.at(stack[3]).y, -112.0, 0.5));
}
