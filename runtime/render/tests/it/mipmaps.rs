//! Art that is scaled down: it holds still, keeps its colour, and meets its neighbours.

use tickloft_shared::pack::builtin;

use crate::*;

const CLEAR: [u8; 4] = [0; 4];

/// Loads one page with mipmaps, and gives the ids of its frames.
fn load<const N: usize>(
    renderer: &mut Renderer,
    [width, height]: [u32; 2],
    frames: [Frame; N],
    pixel: impl Fn(usize, usize) -> [u8; 4],
) -> [FrameId; N] {
    let (mut pack, mut page) = (pack(), page(width, height, Filter::Linear, pixel));
    Arc::make_mut(&mut page).mipmaps = true;
    pack.pages[0] = page;
    let all = &mut Arc::make_mut(&mut pack.art).frames;
    *all = [vec![Frame::default(); builtin::COUNT], frames.to_vec()].concat();
    renderer.load(&pack, &[SMOOTH]).unwrap();
    std::array::from_fn(|nth| FrameId((builtin::COUNT + nth) as u16))
}

/// An untrimmed frame, with its pivot at the top left.
fn whole(rect: [u16; 4]) -> Frame {
    Frame { rect, size: Vec2::new(rect[2].into(), rect[3].into()), ..Frame::default() }
}

fn scaled(frame: FrameId, at: [f32; 2], scale: [f32; 2]) -> Instance {
    Instance { scale: scale.into(), ..Instance::new(frame, at.into()) }
}

fn on(clear: Color, sprites: &[Instance]) -> DrawList {
    let mut list = list([48, 48], sprites);
    list.world_batches = vec![Batch::sprites(SMOOTH, 0..sprites.len() as u32)];
    list.clear = clear;
    list
}

#[test]
fn fine_stripes_keep_their_mean_at_any_small_scale_place_and_squeeze() {
    on_each_backend(|_, renderer| {
        let stripes = |x, _| if x % 4 == 0 { WHITE } else { BLACK };
        let frames = [whole([0, 0, 256, 256]), whole([259, 3, 251, 253]), whole([0, 259, 512, 4])];
        let [even, odd, thin] = load(renderer, [512, 263], frames, stripes);
        let cases = [
            (even, [0.25, 0.25]),
            (even, [0.125, 0.125]),
            (even, [0.07, 0.07]),
            (even, [0.0625, 0.5]),
            (odd, [0.11, 0.11]),
            (odd, [0.04, 0.04]),
            (thin, [0.0625, 0.25]),
        ];
        for (frame, scale) in cases {
            for step in 0..5 {
                let sprite = scaled(frame, [step as f32 * 0.2, 0.0], scale);
                let row = &draw(renderer, &on(Color::BLACK, &[sprite]))[0][2..9];
                assert!(
                    row.iter().all(|pixel| pixel[0].abs_diff(64) <= 6),
                    "{scale:?}, step {step}: {row:?}"
                );
            }
        }
    });
}

#[test]
fn unscaled_art_and_the_unsqueezed_side_of_a_slice_stay_sharp() {
    on_each_backend(|_, renderer| {
        let [lines] = load(renderer, [64, 64], [whole([0, 0, 64, 64])], |_, y| [WHITE, BLACK][y % 2]);
        for across in [1.0, 0.5, 0.05] {
            let rows = draw(renderer, &on(Color(RED), &[scaled(lines, [0.0; 2], [across, 1.0])]));
            assert!((0..48).all(|y| rows[y][1] == [WHITE, BLACK][y % 2]), "{across}");
        }
    });
}

#[test]
fn frames_packed_with_no_gap_neither_bleed_nor_open_seams_at_any_level() {
    on_each_backend(|_, renderer| {
        let rects = [[0, 0, 13, 90], [13, 0, 77, 19], [13, 19, 37, 37], [50, 19, 40, 71], [13, 56, 37, 34]];
        let color = |x, y| if (13..50).contains(&x) && (19..56).contains(&y) { GREEN } else { RED };
        let green = load(renderer, [90, 90], rects.map(whole), color)[2];
        for scale in [0.9, 0.5, 0.31, 0.125, 0.06, 0.02] {
            let tiles = Vec::from_iter(
                (0..70 * 70)
                    .map(|at| scaled(green, [at % 70, at / 70].map(|nth| nth as f32 * 37.0), [1.0; 2])),
            );
            let mut list = on(Color(BLUE), &tiles);
            list.world = View { center: Vec2::splat(1290.3), size: Vec2::splat(48.0 / scale) };
            assert!(draw(renderer, &list).concat().iter().all(|pixel| *pixel == GREEN), "{scale}");
        }
    });
}

#[test]
fn a_trimmed_outline_keeps_its_weight_as_it_moves_and_has_no_dark_fringe() {
    on_each_backend(|_, renderer| {
        // A clear pixel, and then a line of three, all round. The second frame was trimmed only on its left.
        let outline = |x: usize, y: usize| {
            if (1..4).contains(&x.min(y).min(63 - x).min(63 - y)) { WHITE } else { CLEAR }
        };
        let trimmed = Frame { size: Vec2::splat(96.0), trim: Vec2::splat(16.0), ..whole([0, 0, 64, 64]) };
        let turned =
            Frame { rotated: true, size: Vec2::new(80.0, 64.0), trim: Vec2::new(16.0, 0.0), ..trimmed };
        let [trimmed, turned] = load(renderer, [64, 64], [trimmed, turned], outline);
        for (frame, columns, lines) in [(trimmed, 0..48, 2.0), (turned, 0..10, 1.0)] {
            for step in 0..8 {
                let sprite = [scaled(frame, [4.0 + step as f32 / 8.0, 4.0], [0.125; 2])];
                let row = &draw(renderer, &on(Color::BLACK, &sprite))[9][columns.clone()];
                let light: f32 = row.iter().map(|pixel| f32::from(pixel[0])).sum();
                assert!((light - lines * 255.0 * 3.0 / 8.0).abs() < 4.0, "step {step}: {row:?}");
                draw(renderer, &on(Color::WHITE, &sprite))
                    .concat()
                    .into_iter()
                    .for_each(|pixel| assert_near(pixel, WHITE));
            }
        }
    });
}

#[test]
fn a_lower_render_scale_takes_a_smaller_level_and_a_page_that_is_cut_anew_gets_new_ones() {
    on_each_backend(|_, renderer| {
        let stripes = |x, _| if x % 4 == 0 { WHITE } else { BLACK };
        load(renderer, [128, 128], [whole([64, 64, 8, 8])], stripes);
        let [frame] = load(renderer, [128, 128], [whole([0, 0, 128, 128])], stripes);
        let mut list = on(Color::BLACK, &[scaled(frame, [0.0; 2], [0.5; 2])]);
        list.render_scale = 0.5;
        assert_near(draw(renderer, &list)[10][10], [64, 64, 64, 255]);
    });
}

#[test]
fn a_page_of_several_bands_gets_the_mipmaps_that_one_band_gets() {
    on_each_backend(|_, renderer| {
        // A band of a page this wide has 64 rows, so the frame crosses one's end at an odd row of most levels.
        let [wide, narrow] = [4096, 64].map(|width| {
            let pixel = |x: usize, y: usize| {
                if x < 64 { [(y * 37) as u8, (x * 11) as u8, y as u8, 255] } else { CLEAR }
            };
            let [frame] = load(renderer, [width, 132], [whole([1, 23, 63, 107])], pixel);
            let sprites =
                [0.4, 0.2, 0.1, 0.04].map(|scale| scaled(frame, [48.0 - 120.0 * scale, 0.0], [scale; 2]));
            draw(renderer, &on(Color::BLACK, &sprites)).concat()
        });
        wide.into_iter().zip(narrow).for_each(|(wide, narrow)| assert_near(wide, narrow));
    });
}

#[test]
fn a_page_that_changed_a_little_keeps_its_texture_and_looks_as_if_it_were_new() {
    on_each_backend(|_, renderer| {
        // Four bands of 256 rows. The second frame lies across two, and the third moves and grows.
        let art = |renderer: &mut Renderer, [left, top, width, height]: [u16; 4], shade: u8| {
            let frames = [[0, 800, 90, 90], [301, 201, 77, 99], [left, top, width, height]].map(whole);
            load(renderer, [1024, 1024], frames, |x, y| match y {
                ..256 => [shade, (3 * x) as u8, (5 * y) as u8, 255],
                _ => [(7 * x) as u8, y as u8, 0, 255],
            })
        };
        let look = |renderer: &mut Renderer, frames: [FrameId; 3]| {
            let each = frames.map(|frame| [0.5, 0.2, 0.06].map(|scale| scaled(frame, [0.0; 2], [scale; 2])));
            Vec::from_iter(
                each.concat().into_iter().map(|sprite| draw(renderer, &on(Color::BLACK, &[sprite]))),
            )
        };
        let frames = art(renderer, [0, 0, 60, 60], 0);
        let (before, made) = (look(renderer, frames), renderer.resources_made());
        art(renderer, [103, 7, 61, 83], 200);
        assert_eq!(renderer.resources_made(), made + 1, "only the table of frames is new");
        let retouched = look(renderer, frames);

        load(renderer, [8, 8], [], |_, _| RED);
        art(renderer, [103, 7, 61, 83], 200);
        assert!(retouched == look(renderer, frames) && retouched != before);
    });
}
