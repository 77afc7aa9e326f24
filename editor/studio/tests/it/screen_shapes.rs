//! The sample games on screens from a tablet's 4:3 to a long phone's 21:9.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use tickloft_render::{FORMAT, Gpu, Renderer};
use tickloft_shared::Color;
use tickloft_shared::draw::Post;
use tickloft_shared::ids::SceneId;
use tickloft_shared::pack::Pack;
use tickloft_sim::{Game, Options, Screen};

use crate::games::sample_pack;

const MAGENTA: [u8; 4] = [255, 0, 255, 255];

/// Small, since only their shapes matter, and turned as the game is.
fn screens(pack: &Pack) -> [UVec2; 3] {
    let view = pack.settings().view;
    let turned =
        |(long, short)| if view.x > view.y { UVec2::new(long, short) } else { UVec2::new(short, long) };
    [(240, 180), (400, 180), (420, 180)].map(turned)
}

fn start(pack: &Arc<Pack>, scene: SceneId, size: UVec2) -> Game {
    let mut game = Game::new(pack.clone(), Options { scene: Some(scene), ..Options::default() }).unwrap();
    game.set_screen(Screen { size, insets: [0; 4] });
    game
}

#[test]
fn every_scene_fills_every_screen_and_shows_no_background_that_its_own_view_hides() {
    let gpu = Gpu::headless(Gpu::backends_from_env()).unwrap();
    let mut covered = 0;
    for project in [
        "empty",
        "shooter",
        "platformer",
        "survivors",
        "towers",
        "slingshot",
        "dungeon",
        "breaker",
        "showcase",
    ] {
        let (pack, mut renderer) = (sample_pack(project), Renderer::new(&gpu.device, &gpu.queue, FORMAT));
        for (id, scene) in (0..).map(SceneId).zip(&pack.scenes) {
            renderer.load(&pack, &scene.pages).unwrap();
            let mut shows_background = |size: UVec2| {
                let place = format!("{project}'s {} at {size}", scene.name);
                let mut game = start(&pack, id, size);
                (0..40).for_each(|_| _ = game.step_frame(&mut ()));
                assert!(game.pools().all(|pool| pool.overflows == 0), "{place} overflows");
                let list = game.draw_list_mut();
                assert_eq!(
                    (list.viewport.origin, list.viewport.size),
                    (UVec2::ZERO, size),
                    "{place} has bars"
                );
                (list.clear, list.post) = (Color(MAGENTA), Post::OFF);
                renderer.picture(list, size).unwrap().as_chunks().0.contains(&MAGENTA).then_some(place)
            };
            let view = pack.settings().view;
            let own = shows_background((view * 180.0 / view.min_element()).as_uvec2());
            let others = screens(&pack).map(shows_background);
            assert!(own.is_some() || others == [None, None, None], "the background shows in {others:?}");
            covered += usize::from(own.is_none());
        }
    }
    assert!(covered >= 15, "only {covered} scenes hide their backgrounds");
}

#[test]
fn the_shooters_enemies_come_from_out_of_sight_and_across_the_whole_width_of_any_screen() {
    let pack = sample_pack("shooter");
    for size in screens(&pack) {
        let (mut game, mut seen) = (start(&pack, pack.scene_named("flight").unwrap(), size), BTreeSet::new());
        let mut widest = 0.0f32;
        for _ in 0..1100 {
            game.step_frame(&mut ());
            let view = game.draw_list().world;
            for enemy in game.entities("enemy").into_iter().filter(|enemy| seen.insert(enemy.entity)) {
                let from_middle = ((enemy.position - view.center) / (view.size / 2.0)).abs();
                assert!(from_middle.cmpgt(Vec2::ONE).any(), "one appears at {} on {size}", enemy.position);
                widest = widest.max(from_middle.x);
            }
        }
        assert!(seen.len() > 30 && widest > 0.75, "{} came, up to {widest} out, on {size}", seen.len());
    }
}

#[test]
fn the_breakers_paddle_reaches_the_corners_of_any_screen_and_a_miss_there_costs_a_life() {
    use tickloft_shared::game::Button;
    use tickloft_sim::InputEvent;

    let pack = sample_pack("breaker");
    for size in screens(&pack) {
        let mut game = start(&pack, SceneId(0), size);
        game.input(InputEvent::Button { button: Button::Right, down: true });
        (0..90).for_each(|_| _ = game.step_frame(&mut ()));
        let (view, paddle) = (game.draw_list().world, game.entities("player")[0].position);
        assert!(paddle.abs_diff_eq(view.center + view.size / 2.0 - Vec2::new(36.0, 30.0), 0.01), "{paddle}");
        let over = (0..20_000).any(|_| {
            game.step_frame(&mut ());
            game.open_screens().any(|screen| screen == "over")
        });
        assert!(over && !game.entities("brick").is_empty(), "on {size}");
    }
}
