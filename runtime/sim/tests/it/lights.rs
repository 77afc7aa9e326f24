//! What a scene's light puts in the draw list.

use glam::Vec3;
use tickloft_shared::draw::{LightList, ShadowRay};
use tickloft_shared::game::Quality;

use crate::play::Play;

fn lights(play: &mut Play) -> LightList {
    play.game.draw_list().lights.clone()
}

#[test]
fn a_scene_with_no_light_has_no_lit_program_and_no_room_for_lights() {
    let mut play = Play::new("(entities: [(components: [Sprite(glow: 1), Collider, Solid])])", &[]);
    let list = play.run(2).game.draw_list();
    assert!(list.programs.is_empty() && list.world_batches.iter().all(|batch| !batch.lit));
    assert_eq!((list.lights.lights.capacity(), list.lights.rays.capacity(), list.draw_calls()), (0, 0, 1));
}

#[test]
fn rules_and_scripts_blend_the_ambient_light_and_white_costs_nothing() {
    let rule = r##"rules: [(on: Start, then: [Ambient(to: "#000", seconds: 0.5)]), (on: Timer(every: 1), then: [Ambient(seconds: 0)])]"##;
    let script = "on start { set_ambient(#000000, 0.5); wait(1); set_ambient(#ffffff, 0) }";
    for how in [rule, r#"script: "dusk""#] {
        let mut play = Play::new(&format!("({how})"), &[("scripts/dusk.tick", script)]);
        let seen = play.watch(70, |play| (lights(play).ambient.x, play.game.draw_list().draw_calls()));
        assert!((seen[15].0 - 0.5).abs() < 0.07 && seen[..40].is_sorted_by(|a, b| a.0 >= b.0), "{seen:?}");
        assert_eq!([seen[40], seen[69]], [(0.0, 1), (1.0, 0)]);
    }
}

#[test]
fn the_day_drives_the_ambient_light_the_sun_and_the_lamps() {
    let scene = r##"(
        day: (seconds: 2, start: 0, looks: [], ambient: [(hour: 12, color: "#fff"), (hour: 0, color: "#000")]),
        entities: [
            (components: [Light(kind: Sun(heading: 90, sweep: 180), shadows: true, from_hour: 6, to_hour: 18)]),
            (components: [Light(from_hour: 19, to_hour: 5)]),
        ],
    )"##;
    let seen = Play::new(scene, &[]).watch(120, lights);
    let at = |hour: usize| &seen[5 * hour - 1];
    assert!(
        at(6).ambient.abs_diff_eq(Vec3::splat(0.5), 0.01)
            && at(21).ambient.abs_diff_eq(Vec3::splat(0.25), 0.01)
    );
    assert_eq!(
        [2, 9, 15, 21].map(|hour| (at(hour).lights.len(), at(hour).sun.color.x)),
        [(1, 0.0), (0, 1.0), (0, 1.0), (1, 0.0)]
    );
    assert_eq!(
        [9, 12, 15].map(|hour| at(hour).sun.shadow.to_angle().to_degrees().round()),
        [45.0, 90.0, 135.0]
    );
    assert!((seen[97].lights[0].color[0] - 0.6).abs() < 0.01, "a lamp fades in over an hour");
}

#[test]
fn flicker_depends_on_the_entity_and_the_tick_alone() {
    let scene = "(entities: [(components: [Light(flicker: 0.4)]), (components: [Light(flicker: 0.4)])])";
    let strengths = |play: &mut Play| [0, 1].map(|at| lights(play).lights[at].color[0]);
    let mut play = Play::new(scene, &[]);
    let seen = play.watch(60, strengths);
    assert!(
        seen.iter().flatten().all(|it| (0.6..=1.0).contains(it))
            && seen.iter().any(|[a, b]| (a - b).abs() > 0.1)
    );
    assert!(seen.windows(2).all(|two| two[0] != two[1] && (two[0][0] - two[1][0]).abs() < 0.15));
    let snapshot = play.game.snapshot();
    let next = strengths(play.run(1));
    play.run(7).game.restore(&snapshot).unwrap();
    assert_eq!(strengths(play.run(1)), next);
}

#[test]
fn past_their_budgets_the_least_important_lights_and_shadows_fade_out() {
    let lamps = (0..30).map(|nth| {
        format!("(position: ({}, 180), components: [Light(radius: 99, shadows: true)]),", 40 * nth)
    });
    let scene = format!(
        "(budgets: (lights: 12, shadows: 6), camera: (scroll: (60, 0)), entities: [{}])",
        String::from_iter(lamps)
    );
    let mut play = Play::new(&scene, &[]);
    let seen = play.watch(120, |play| {
        let (list, mut by_lamp) = (lights(play), [[0.0; 2]; 30]);
        assert_eq!((list.lights.len(), list.rays.len()), (12, 6 * list.ray_count()));
        list.lights.iter().for_each(|it| by_lamp[it.position.x as usize / 40] = [it.color[0], it.shadow]);
        by_lamp
    });
    assert_eq!((seen[0][8], seen[0][0], seen[119][5][1]), ([1.0; 2], [0.0; 2], 0.0));
    for two in seen.windows(2) {
        let mut both = two[0].as_flattened().iter().zip(two[1].as_flattened());
        assert!(both.all(|(before, after)| (before - after).abs() < 0.1), "{two:?}");
    }
    let full = play.game.pools().filter(|pool| pool.overflows > 0).map(|pool| pool.name);
    assert_eq!(Vec::from_iter(full), ["lights", "shadows"]);
}

#[test]
fn an_entity_shadows_neither_its_own_light_nor_its_childs_and_the_quality_sets_the_rays() {
    let lamp = "(components: [Collider, Solid, Light(shadows: true, offset: (20, 0))], children: [(position: (0, 20), components: [Light(shadows: true)])])";
    let mut play =
        Play::new(r#"(entities: [(prefab: "lamp", position: (99, 99))])"#, &[("prefabs/lamp.ron", lamp)]);
    assert_eq!(lights(play.run(1)).rays, [ShadowRay::OPEN; 1024]);
    play.game.set_quality(Quality::Low);
    assert_eq!(lights(play.run(1)).rays.len(), 512);
}

#[test]
fn the_walls_of_a_room_are_joined_into_eight_edges() {
    let scene = r#"(tile_maps: [(tile_set: "ground", solid: true, rows: ["0*9", "0 .*7 0", "0 1 .*6 0", "0 .*7 0", "0*9"])],
        entities: [(position: (70, 40), components: [Light(shadows: true)])])"#;
    assert_eq!(Play::new(scene, &[]).run(2).pool("shadow_edges").live, 8);
}

#[test]
fn a_light_in_or_on_a_rooms_corner_shines_only_into_the_room() {
    for place in [(30, 30), (32, 32), (32, 50), (33, 33)] {
        let scene = format!(
            r#"(tile_maps: [(tile_set: "ground", solid: true, rows: ["0*8", "0*8", "0 0 .*4 0 0", "0 0 .*4 0 0", "0*8", "0*8"])],
                entities: [(position: {place:?}, components: [Light(shadows: true)])])"#
        );
        let rays = lights(Play::new(&scene, &[]).run(1)).rays;
        let longest =
            rays.iter().map(|ray| f32::from(ray.near) / 65_535.0 * 150.0).max_by(f32::total_cmp).unwrap();
        assert!((60.0..75.0).contains(&longest), "from {place:?}, a ray goes {longest} px");
    }
}
