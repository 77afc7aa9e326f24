//! What a step reports.

use super::*;

#[test]
fn a_landing_on_several_tiles_is_one_impact_with_its_point_speed_and_impulse() {
    let mut rig = Rig::new();
    rig.tiles.0.extend((-4..4).map(|x| (x, 0)));
    let body = rig.block(8.0, -116.0);
    let impacts = rig.watch(90, |rig| rig.world.impacts().to_vec()).concat();
    let [impact] = impacts[..] else { panic!("{impacts:?}") };
    assert!(impact.own.body == body && matches!(impact.other, Other::Terrain { .. }));
    assert_near(impact.speed, (2.0 * GRAVITY * 100.0).sqrt(), GRAVITY * DT);
    assert_near(impact.impulse, impact.speed + GRAVITY * DT, 0.05 * impact.speed);
    assert_near(impact.normal.distance(Vec2::NEG_Y), 0.0, 1e-3);
    assert_near(impact.point.distance(vec2(8.0, 0.0)), 0.0, 4.0);
}

#[test]
fn a_near_miss_is_no_touch_and_no_impact() {
    let mut rig = Rig::weightless();
    rig.wall(vec2(100.0, 32.9), Vec2::splat(16.0));
    let body = rig.ball(0.0, 0.0, 16.0);
    rig.world.set_velocity(body, vec2(120.0, 0.0));
    let counts = rig.watch(90, |rig| rig.world.impacts().len() + rig.world.contact_events().len());
    assert_eq!(counts.iter().sum::<usize>(), 0);
}

#[test]
fn a_touch_begins_once_lasts_through_sleep_and_ends_when_a_body_is_destroyed() {
    let (mut rig, floor) = Rig::floored();
    let stack = [rig.block(0.0, -20.0), rig.block(0.0, -70.0)];
    let events = rig.watch(120, |rig| rig.world.contact_events().to_vec()).concat();
    assert_eq!(
        events.iter().map(|event| (event.began, event.own.body)).collect::<Vec<_>>(),
        stack.map(|body| (true, body))
    );

    let mut touches: Vec<_> = rig.world.touches_of(stack[0]).collect();
    touches.sort_by(|a, b| a.normal.y.total_cmp(&b.normal.y));
    for (touch, (other, weights, y)) in touches.iter().zip([(floor, 2.0, 0.0), (stack[1], 1.0, -32.0)]) {
        assert!(
            touch.own.body == stack[0] && matches!(touch.other, Other::Shape(side) if side.body == other)
        );
        assert_near(touch.impulse, weights * GRAVITY * DT, 0.2);
        assert_eq!(touch.points().len(), 2);
        touch.points().iter().for_each(|point| assert_near(point.distance(vec2(0.0, y)), 16.0, 0.5));
    }

    rig.world.destroy_body(stack[1]);
    let ends = rig.watch(3, |rig| rig.world.contact_events().to_vec());
    assert_eq!(ends, [vec![ContactEvent { began: false, ..events[1] }], vec![], vec![]]);
}

#[test]
fn a_sensor_reports_what_passes_through_it_and_what_sleeps_in_it() {
    let (mut rig, _) = Rig::floored();
    let sensor = rig.wall(vec2(0.0, -100.0), vec2(50.0, 5.0));
    rig.coat(sensor, |surface| surface.sensor = true);
    let body = rig.ball(0.0, -130.0, 8.0);
    let sensed = |rig: &Rig| {
        let events = rig.world.contact_events().iter().filter(|event| event.sensor);
        events.map(|event| (event.began, rig.at(body).y)).collect::<Vec<_>>()
    };
    let events = rig.watch(120, sensed).concat();
    let [(true, entered), (false, left)] = events[..] else { panic!("{events:?}") };
    assert_near(entered, -108.0, 5.0);
    assert_near(left, -81.0, 6.0);

    rig.world.set_transform(sensor, Transform::at(vec2(0.0, -8.0)));
    assert!(matches!(rig.watch(5, sensed).concat()[..], [(true, _)]));
    assert!(!rig.body(body).is_awake());
}
