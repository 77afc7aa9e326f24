//! Bloom, blur, colour tables, shock waves and cross-fades, and what they cost.

use tickloft_render::Offscreen;
use tickloft_shared::alloc;
use tickloft_shared::draw::{Blur, ColorTable, Crossing, EffectRoom, PassKind, Viewport, Wave};
use tickloft_shared::game::Bloom;

use crate::*;

const GLOW: Bloom = Bloom { threshold: 0.6, strength: 1.0, radius: 16.0 };

/// A white square of this side on black.
fn spot(size: [u32; 2], x: f32, y: f32, side: f32) -> DrawList {
    let mut list = list(size, &[Instance { scale: Vec2::splat(side / 8.0), ..sprite(WHITE_SQUARE, x, y) }]);
    list.clear = Color::BLACK;
    list
}

fn light(rows: &[Vec<[u8; 4]>]) -> f32 {
    rows.iter().flatten().map(|pixel| f32::from(pixel[1]) / 255.0).sum()
}

/// The root of the mean squared distance of a picture's light from a column.
fn width(rows: &[Vec<[u8; 4]>], middle: f32) -> f32 {
    let moment =
        |(x, pixel): (usize, &[u8; 4])| (x as f32 + 0.5 - middle).powi(2) * f32::from(pixel[1]) / 255.0;
    (rows.iter().flat_map(|row| row.iter().enumerate().map(moment)).sum::<f32>() / light(rows)).sqrt()
}

#[test]
fn bloom_spreads_what_is_bright_evenly_and_leaves_the_rest_alone() {
    on_each_backend(|_, renderer| {
        let mut list = spot([96, 96], 48.0, 48.0, 8.0);
        list.effects.now.bloom = Some(GLOW);
        let rows = draw(renderer, &list);
        assert_eq!((rows[48][48], rows[0][0]), (WHITE, BLACK));
        assert!(
            rows[48][54][1] > 20 && rows[48][54..70].is_sorted_by(|a, b| a[1] + 1 >= b[1]),
            "{:?}",
            rows[48]
        );
        assert_near(rows[48][56], rows[48][39]);
        assert_near(rows[48][56], rows[39][48]);

        list.instances[0].tint = Color([150, 150, 150, 255]);
        let dim = draw(renderer, &list);
        list.effects.now.bloom = None;
        assert!(dim == draw(renderer, &list), "what is under the threshold glows");
    });
}

#[test]
fn a_spark_glows_as_much_wherever_it_lies_on_the_coarser_grids() {
    on_each_backend(|_, renderer| {
        let glows = [0.0, 1.0, 2.0, 5.0].map(|shift| {
            let mut list = spot([64, 64], 30.0 + shift, 30.0 + shift, 2.0);
            list.effects.now.bloom = Some(Bloom { strength: 4.0, radius: 8.0, ..GLOW });
            light(&draw(renderer, &list)) - 4.0
        });
        // Four pixels at four times their light, less what falls on the spark itself and what rounding takes.
        assert!((12.0..16.5).contains(&glows[0]), "{glows:?}");
        assert!(glows.iter().all(|glow| (glow / glows[0] - 1.0).abs() < 0.08), "{glows:?}");
    });
}

#[test]
fn a_blur_widens_smoothly_with_its_radius_keeps_the_light_and_spares_what_comes_after() {
    on_each_backend(|_, renderer| {
        let mut list = spot([96, 64], 48.0, 32.0, 8.0);
        let mut before = width(&draw(renderer, &list), 48.0);
        for radius in [0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 9.0, 12.0, 16.0] {
            list.effects.now.blurs[0] = Some(Blur { before: 0, radius });
            let rows = draw(renderer, &list);
            let now = width(&rows, 48.0);
            assert!(now > before && now < before * 1.5, "{before} and then {now} at {radius}");
            // A GPU may round down in each pass, which tells on so faint a patch.
            assert!((56.0..66.0).contains(&light(&rows)), "{} at {radius}", light(&rows));
            before = now;
        }
        assert!((7.0..11.0).contains(&before), "a radius is about two deviations, and one is {before}");

        list.instances.extend([sprite(FLAG, 0.0, 0.0), sprite(FLAG, 90.0, 0.0)]);
        list.screen_batches = vec![Batch::sprites(SHARP, 1..2), Batch::sprites(SHARP, 2..3)];
        list.effects.now.blurs[0] = Some(Blur { before: 1, radius: 8.0 });
        let rows = draw(renderer, &list);
        assert!(rows[0][0] != RED && rows[0][4][1] > 10, "{:?}", &rows[0][..6]);
        assert_eq!(rows[0][90..93], [RED, GREEN, BLUE]);
    });
}

#[test]
fn effects_stay_inside_the_viewport_and_read_nothing_from_beyond_their_picture() {
    on_each_backend(|_, renderer| {
        // This leaves the textures larger than the next picture, and bright.
        let mut list = list([64, 64], &[]);
        (list.clear, list.effects.now.bloom) = (Color::WHITE, Some(GLOW));
        list.effects.now.blurs[0] = Some(Blur { before: 0, radius: 30.0 });
        draw(renderer, &list);
        list.viewport = Viewport { origin: UVec2::new(3, 2), size: UVec2::new(37, 21) };
        list.clear = Color([40, 80, 120, 255]);
        for scale in [1.0, 0.5] {
            list.render_scale = scale;
            for (y, row) in draw(renderer, &list).into_iter().enumerate() {
                for (x, pixel) in row.into_iter().enumerate() {
                    let is_inside = (3..40).contains(&x) && (2..23).contains(&y);
                    assert_near(pixel, if is_inside { list.clear.0 } else { BLACK });
                }
            }
        }
    });
}

/// A table of 4 steps whose squares lie in `columns`, in which `change` gives each colour.
fn table(columns: usize, flipped: bool, change: fn([u8; 3]) -> [u8; 3]) -> impl Fn(usize, usize) -> [u8; 4] {
    move |x, y| {
        let green = if flipped { 3 - y % 4 } else { y % 4 };
        let [r, g, b] = change([x % 4, green, x / 4 + y / 4 * columns].map(|step| (step * 85) as u8));
        [r, g, b, 255]
    }
}

#[test]
fn a_colour_table_works_in_every_layout_and_two_of_them_blend() {
    let swap: fn([u8; 3]) -> [u8; 3] = |[r, g, b]| [b, g, r];
    let negative: fn([u8; 3]) -> [u8; 3] = |rgb| rgb.map(|channel| 255 - channel);
    let strip = table(4, false, swap);
    let cases = [
        (page(16, 4, Filter::Nearest, table(4, false, |rgb| rgb)), false, [200, 100, 30]),
        (page(16, 4, Filter::Nearest, &strip), false, [30, 100, 200]),
        (page(16, 4, Filter::Linear, table(4, true, swap)), false, [30, 100, 200]),
        (page(8, 8, Filter::Linear, table(2, false, swap)), false, [30, 100, 200]),
        (page(4, 16, Filter::Linear, table(1, false, swap)), false, [30, 100, 200]),
        (page(4, 16, Filter::Linear, |x, y| strip(y, 3 - x)), true, [30, 100, 200]),
        (page(16, 4, Filter::Linear, table(4, false, negative)), false, [55, 155, 225]),
    ];
    let mut pack = pack();
    pack.pages.extend(cases.iter().map(|case| case.0.clone()));
    let table = |nth: usize, weight| {
        let (page, rotated, _) = &cases[nth];
        let rect = [0, 0, page.width as u16, page.height as u16];
        ColorTable::of(
            &Frame { page: PageId(2 + nth as u16), rect, rotated: *rotated, ..Frame::default() },
            weight,
        )
    };
    on_each_backend(|_, renderer| {
        renderer.load(&pack, &Vec::from_iter((0..pack.pages.len() as u16).map(PageId))).unwrap();
        let mut list = list([2, 2], &[]);
        list.clear = Color([200, 100, 30, 255]);
        for (nth, &(_, _, [r, g, b])) in cases.iter().enumerate() {
            list.effects.now.tables = [table(nth, 1.0), None];
            assert_near(draw(renderer, &list)[1][1], [r, g, b, 255]);
        }
        list.effects.now.tables = [table(1, 0.5), table(6, 0.25)];
        assert_near(draw(renderer, &list)[0][0], [79, 114, 164, 255]);
    });
}

#[test]
fn each_shock_wave_moves_the_world_in_its_ring_alone() {
    on_each_backend(|_, renderer| {
        // White from x = 32 on. A ring's push is greatest at 0.447 of its half width from its middle.
        let mut list = spot([64, 64], 64.0, 32.0, 64.0);
        let wave = |y| Some(Wave { center: Vec2::new(16.5, y), radius: 14.0, width: 18.0, strength: 4.0 });
        list.effects.now.waves[..2].copy_from_slice(&[wave(0.5), wave(63.5)]);
        let rows = draw(renderer, &list);
        let edge = |y: usize| rows[y].iter().position(|pixel| pixel[0] > 127).unwrap();
        assert_eq!([edge(0), edge(32), edge(63)], [36, 32, 36]);
    });
}

#[test]
fn a_kept_picture_survives_a_load_and_fades_out_over_the_screens_too() {
    on_each_backend(|_, renderer| {
        let target = Offscreen::new(renderer, UVec2::splat(8)).unwrap();
        let shown = |renderer: &mut Renderer, list: &DrawList| -> [[u8; 4]; 2] {
            renderer.draw(list, target.view(), target.size()).unwrap();
            let pixels = target.read(renderer).unwrap();
            [0, 63].map(|at| pixels.as_chunks().0[at])
        };
        let mut old = list([8, 8], &[sprite(FLAG, 0.0, 0.0)]);
        old.screen_batches = std::mem::take(&mut old.world_batches);
        (old.clear, old.effects.now.keep) = (Color(GREEN), Some(7));
        assert_eq!(shown(renderer, &old), [RED, GREEN]);

        let mut new = list([8, 8], &[]);
        new.clear = Color(BLUE);
        new.effects.uses.room = EffectRoom { spare: true, previous: true, ..EffectRoom::default() };
        renderer.reserve(target.size(), &new).unwrap();
        let mut at = |from, progress, keep| {
            (new.effects.now.crossing, new.effects.now.keep) =
                (Some(Crossing { from, progress, material: None }), keep);
            shown(renderer, &new)
        };
        assert_eq!(at(7, 0.0, None), [RED, GREEN]);
        assert_eq!(at(6, 0.0, None), [BLUE, BLUE], "it holds no picture under that key");
        // Leaving in the middle of a transition keeps the mixture.
        let [screen, world] = at(7, 0.25, Some(9));
        assert_near(screen, [191, 0, 64, 255]);
        assert_near(world, [0, 191, 64, 255]);
        assert_eq!(at(9, 0.0, None), [screen, world]);
    });
}

#[test]
fn all_effects_at_once_make_nothing_after_a_load_and_each_kind_of_pass_is_timed() {
    on_each_backend(|gpu, renderer| {
        let (target, mut list) =
            (Offscreen::new(renderer, UVec2::splat(32)).unwrap(), spot([32, 32], 9.0, 9.0, 4.0));
        list.effects.uses.room =
            EffectRoom { full_post: true, chain: true, spare: true, previous: true, behind: false };
        renderer.reserve(target.size(), &list).unwrap();
        let held = |renderer: &Renderer| {
            let hub = gpu.instance.generate_report().unwrap().hub;
            let kinds = [hub.buffers, hub.textures, hub.texture_views, hub.bind_groups, hub.render_pipelines];
            (renderer.resources_made(), kinds.map(|kind| kind.num_kept_from_user))
        };
        let before = held(renderer);
        assert_eq!(renderer.draw(&list, target.view(), target.size()).unwrap().passes, 1);

        let now = &mut list.effects.now;
        (now.bloom, now.keep) = (Some(Bloom { radius: 512.0, ..GLOW }), Some(1));
        now.blurs = [Some(Blur { before: 0, radius: 512.0 }); 2];
        now.crossing = Some(Crossing { from: 1, progress: 0.5, material: None });
        renderer.set_timing(true);
        let mut timed = None;
        for _ in 0..4 {
            let counts = alloc::measure(|| {
                timed = renderer.draw(&list, target.view(), target.size()).unwrap().gpu_time.or(timed);
            });
            assert_eq!(counts.engine, 0);
            renderer.wait().unwrap();
        }
        assert_eq!(held(renderer), before);
        assert_eq!(timed.is_some(), renderer.can_time());
        if let Some(time) = timed {
            use PassKind::*;
            let kinds =
                Vec::from_iter(PassKind::ALL.into_iter().filter(|&kind| time.passes[kind as usize] > 0));
            assert_eq!(kinds, [World, Bloom, Post, Blur, Transition, Screen]);
            assert!(time.passes.iter().all(|&nanos| u64::from(nanos) < time.nanos), "{time:?}");
        }
    });
}

#[test]
fn a_picture_too_wide_for_one_tile_has_no_seam_in_its_effects() {
    on_each_backend(|_, renderer| {
        let mut list = spot([2100, 8], 2044.0, 4.0, 8.0);
        list.effects.now.blurs[0] = Some(Blur { before: 0, radius: 6.0 });
        let row = &draw(renderer, &list)[4];
        assert!(row[2049][0] > 30, "{:?}", &row[2036..2052]);
        assert_near(row[2049], row[2038]);
    });
}
