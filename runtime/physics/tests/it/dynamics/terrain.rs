//! Ground that is given edge by edge.

use super::*;

fn tiled(length: i32) -> Rig {
    let mut rig = Rig::new();
    rig.tiles.0.extend((-4..length).map(|x| (x, 0)));
    rig
}

#[test]
fn a_body_slides_over_the_seams_and_holds_only_the_edges_near_it() {
    for speed in [60.0, 400.0, 2500.0] {
        for is_round in [false, true] {
            let mut rig = tiled(400);
            let body = if is_round { rig.ball(0.0, -16.0, 16.0) } else { rig.block(0.0, -16.0) };
            rig.coat(body, |surface| surface.friction = 0.0);
            rig.world.set_velocity(body, vec2(speed, 0.0));
            let heights = rig.watch(120, |rig| rig.at(body).y);
            assert_near(least(heights), -16.0, 0.1);
            assert_near(rig.at(body).x, 2.0 * speed, 0.002 * speed);
            assert!(rig.world.usage(Pool::Contacts).peak < 20);
        }
    }
}

#[test]
fn a_box_that_lands_flat_on_several_tiles_stays_where_it_lands() {
    for (x, half_width) in [(0.0, 16.0), (5.0, 16.0), (8.0, 16.0), (3.0, 6.0), (99.0, 60.0)] {
        let mut rig = tiled(20);
        let body = rig.add(BodyKind::Dynamic, vec2(x, -400.0), Convex::rectangle(vec2(half_width, 16.0)));
        let angles = rig.watch(90, |rig| rig.angle(body).abs());
        assert_near(greatest(angles), 0.0, 0.005);
        assert_near(rig.at(body).x, x, 0.25);
    }
}

#[test]
fn an_edit_wakes_what_rests_there_and_nothing_else() {
    let mut rig = tiled(40);
    let (over_hole, elsewhere) = (rig.ball(24.0, -6.0, 6.0), rig.block(300.0, -16.0));
    rig.run(60);
    assert_eq!(rig.world.awake_count(), 0);
    rig.tiles.0.remove(&(1, 0));
    rig.world.terrain_changed(Aabb::new(vec2(16.0, 0.0), vec2(32.0, 16.0)).grown(TILE));
    rig.run(25);
    assert!(rig.at(over_hole).y > 50.0);
    assert!(!rig.body(elsewhere).is_awake());
}

#[test]
fn what_ignores_walls_falls_through_the_terrain() {
    let mut rig = tiled(10);
    let body = rig.block(0.0, -300.0);
    rig.coat(body, |surface| surface.ignores_walls = true);
    rig.run(60);
    assert_near(rig.at(body).y, 190.0, 2.5);
}
