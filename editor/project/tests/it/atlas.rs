//! The pixels on the pages.

use std::collections::HashSet;

use glam::{Vec2, Vec4, vec2};
use tickloft_shared::pack::builtin;

use crate::*;

fn atlas(fields: &str) -> Folder {
    Folder::with(&[("atlases/main.ron", &format!("(images: [\"art\"], {fields})"))])
}

/// What linear filtering gives at a point of a page, with no clamping to the frame.
fn sample(page: &RgbaImage, at: Vec2) -> Vec4 {
    let (corner, share) = ((at - 0.5).floor(), (at - 0.5).fract_gl());
    let texel = |x, y| Vec4::from(page[((corner.x + x) as u32, (corner.y + y) as u32)].0.map(f32::from));
    texel(0.0, 0.0)
        .lerp(texel(1.0, 0.0), share.x)
        .lerp(texel(0.0, 1.0).lerp(texel(1.0, 1.0), share.x), share.y)
}

/// Samples all of a frame at 1.37x, out to its very edges.
fn samples(page: &RgbaImage, frame: Frame) -> Vec<Vec4> {
    let [x, y, width, height] = frame.rect.map(f32::from);
    let steps =
        |length: f32| (0..=(length * 1.37).ceil() as u32).map(move |step| (step as f32 / 1.37).min(length));
    steps(height)
        .flat_map(|down| steps(width).map(move |across| sample(page, vec2(x + across, y + down))))
        .collect()
}

#[test]
fn filtering_meets_no_neighbour_no_gap_and_no_dark_fringe() {
    let folder = atlas("");
    folder.write("tilesets/t.ron", r#"(image: "tiles.png", size: (8, 8), filter: Linear)"#);
    folder.draw("tiles.png", 16, 8, |x, _| if x < 8 { RED } else { GREEN });
    folder.draw("art/red.png", 9, 9, |_, _| RED);
    folder.draw("art/green.png", 9, 9, |_, _| GREEN);
    folder.draw(
        "art/dot.png",
        9,
        9,
        |x, y| if x.abs_diff(4) + y.abs_diff(4) < 3 { RED } else { [0, 255, 0, 0] },
    );
    let baked = folder.bake(Keep::Everything);
    let [page] = pages(&baked).try_into().unwrap();
    for (name, colour) in
        [("red", RED), ("green", GREEN), ("t/0", RED), ("t/1", GREEN), ("builtin/pixel", [255; 4])]
    {
        let colour = Vec4::from(colour.map(f32::from));
        assert!(
            samples(&page, frame(&baked, name)).iter().all(|seen| seen.abs_diff_eq(colour, 0.01)),
            "{name}"
        );
    }
    let dot = samples(&page, frame(&baked, "dot"));
    assert!(
        dot.iter().all(|seen| seen.x == seen.w && seen.y == 0.0)
            && dot.iter().any(|seen| (20.0..200.0).contains(&seen.w))
    );
}

#[test]
fn frames_are_trimmed_premultiplied_and_stored_once() {
    let folder = atlas(r#"filter: Nearest, pivot: (0, 0), frames: [(name: "b", pivot: (0.5, 1))]"#);
    for (name, left) in [("a", 3), ("b", 10)] {
        folder.draw(&format!("art/{name}.png"), 20, 10, |x, y| {
            [200, 100, 0, if (left..left + 2).contains(&x) && y == 4 { 128 } else { 0 }]
        });
    }
    folder.draw("art/sub/nothing.png", 5, 5, |_, _| [9, 9, 9, 0]);
    let baked = folder.bake(Keep::Everything);
    let (a, b, nothing) = (frame(&baked, "a"), frame(&baked, "b"), frame(&baked, "sub/nothing"));
    assert_eq!((a.rect, a.stored_size(), a.size), (b.rect, vec2(2.0, 1.0), vec2(20.0, 10.0)));
    assert_eq!(
        [a.trim, b.trim, a.pivot, b.pivot],
        [vec2(3.0, 4.0), vec2(10.0, 4.0), Vec2::ZERO, vec2(10.0, 10.0)]
    );
    assert_eq!(picture(&pages(&baked), b)[(10, 4)].0, [100, 50, 0, 128]);
    assert_eq!((nothing.stored_size(), nothing.size), (Vec2::ZERO, vec2(5.0, 5.0)));
}

#[test]
fn borders_cut_a_frame_into_nine() {
    let folder = atlas(r#"frames: [(name: "panel", borders: (left: 2, top: 3, right: 4))]"#);
    folder.draw("art/panel.png", 10, 8, |x, y| [x as u8, y as u8, 0, 255]);
    let baked = folder.bake(Keep::Everything);
    let slices = &baked.pack.art.frames[frame(&baked, "panel").slices.unwrap().index()..][..9];
    let sizes: Vec<_> = slices.iter().map(|slice| (slice.size.x as u32, slice.size.y as u32)).collect();
    assert_eq!(sizes, [(2, 3), (4, 3), (4, 3), (2, 5), (4, 5), (4, 5), (2, 0), (4, 0), (4, 0)]);
    assert_eq!(picture(&pages(&baked), slices[5])[(0, 0)].0, [6, 3, 0, 255]);
}

#[test]
fn frames_that_do_not_fit_one_page_spill_onto_another_whole() {
    let folder = atlas("");
    let sizes = [(4093, 6), (6, 4093), (4000, 3), (2, 4000), (30, 50), (1, 1)];
    let pixel = |number: usize, x: u32, y: u32| [number as u8, x as u8, y as u8, 255];
    for (number, (width, height)) in sizes.into_iter().enumerate() {
        folder.draw(&format!("art/{number}.png"), width, height, |x, y| pixel(number, x, y));
    }
    let baked = folder.bake(Keep::Everything);
    let pages = pages(&baked);
    assert_eq!(pages.len(), 2);
    for (number, (width, height)) in sizes.into_iter().enumerate() {
        let expected = RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(number, x, y)));
        assert!(picture(&pages, frame(&baked, &number.to_string())) == expected, "frame {number}");
    }
}

#[test]
fn every_glyph_differs_and_capitals_stand_on_the_baseline() {
    let baked = Folder::with(&[]).bake(Keep::Reached);
    let (pages, glyph) = (pages(&baked), |byte| baked.pack.art.frames[builtin::glyph(byte).index()]);
    let distinct: HashSet<_> = (b' '..=b'~').map(|byte| picture(&pages, glyph(byte)).into_raw()).collect();
    assert_eq!(distinct.len(), 95);
    let inked = picture(&pages, glyph(b'H'));
    let rows: Vec<_> =
        inked.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).map(|(_, y, _)| y).collect();
    assert_eq!((rows[0], rows[rows.len() - 1] + 1), (0, glyph(b'H').pivot.y as u32));
}
