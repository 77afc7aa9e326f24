//! Tiles that stay on the GPU, against the same tiles as sprites.

use tickloft_render::{Offscreen, RenderError};
use tickloft_shared::alloc;
use tickloft_shared::draw::{Geometry, TileCache, TileGrid, TileList, TileSpan};

use crate::*;

const ROWS: usize = 150;

/// Rows of stamps that overlap, with gaps. There are enough to fill more than a row of the texture.
fn tiles(seed: usize) -> TileList {
    let mut cache = TileCache::new(4, ROWS);
    cache.set_stamp(1, &sprite(RED_SQUARE, 0.0, 0.0));
    cache.set_stamp(
        2,
        &Instance { rotation: 1 << 14, scale: Vec2::new(0.5, -1.0), ..sprite(GREEN_SQUARE, 1.0, 2.0) },
    );
    cache.set_stamp(3, &Instance { tint: Color([20, 40, 200, 128]), ..sprite(WHITE_SQUARE, 0.0, 0.0) });
    for row in 0..ROWS {
        cache.set_strip(row, &std::array::from_fn(|column| ((column * column / 3 + row + seed) % 4) as u16));
    }
    TileList { cache, grids: Vec::with_capacity(1), spans: Vec::with_capacity(ROWS), count: 0 }
}

/// The last rows of `tiles` on a grid, between two sprites.
fn shown(mut tiles: TileList, grid: TileGrid) -> DrawList {
    let mut list = list([64, 64], &[sprite(FLAG, 30.0, 30.0), sprite(FLAG, 20.0, 20.0)]);
    tiles.clear();
    tiles.grids.push(grid);
    for row in 0..24 {
        let (block, len) = (tiles.cache.strip_block(ROWS - 1 - row), 64 - row as u8);
        let first = if grid.step > 0 { row as u8 } else { len - 1 };
        tiles.spans.push(TileSpan { cell: [i16::from(first) - 30, row as i16 - 3], block, first, len });
    }
    let spans = Batch { geometry: Geometry::Tiles { grid: 0, longest: 64 }, ..Batch::sprites(SMOOTH, 0..24) };
    list.world_batches = vec![Batch::sprites(SHARP, 0..1), spans, Batch::sprites(SHARP, 1..2)];
    DrawList { tiles, ..list }
}

fn as_sprites(shown: &DrawList) -> DrawList {
    let (TileList { cache, grids, spans, .. }, mut sprites) = (&shown.tiles, vec![shown.instances[0]]);
    let TileGrid { origin, across, down, odd_column, odd_row, step, .. } = grids[0];
    for (span, nth) in
        spans.iter().flat_map(|span| (0..span.len).map(move |nth| (span, i32::from(nth) * step)))
    {
        let number = cache.blocks()[usize::from(span.block)][(i32::from(span.first) + nth) as usize];
        let (column, row, stamp) =
            (i32::from(span.cell[0]) + nth, i32::from(span.cell[1]), cache.stamp(number));
        let staggered = odd_column * (column & 1) as f32 + odd_row * (row & 1) as f32;
        let position = stamp.position + origin + across * column as f32 + down * row as f32 + staggered;
        sprites.extend((number != 0).then_some(Instance { position, ..stamp }));
    }
    sprites.push(shown.instances[1]);
    list([64, 64], &sprites)
}

fn square(step: i32) -> TileGrid {
    TileGrid::rectangular(Vec2::new(30.0, 2.0), Vec2::splat(5.0), step)
}

#[track_caller]
fn assert_drawn_right(renderer: &mut Renderer, list: &DrawList) {
    let picture = draw(renderer, list);
    assert!([RED, GREEN].iter().all(|color| picture.concat().contains(color)));
    for (found, expected) in picture.concat().into_iter().zip(draw(renderer, &as_sprites(list)).concat()) {
        assert_near(found, expected);
    }
}

#[test]
fn square_isometric_and_hexagonal_grids_draw_in_order_in_either_direction() {
    on_each_backend(|_, renderer| {
        let isometric = TileGrid { across: Vec2::new(6.0, 3.0), down: Vec2::new(-6.0, 3.0), ..square(1) };
        let pointy = TileGrid { odd_row: Vec2::new(3.0, 0.0), ..square(1) };
        let flat = TileGrid { odd_column: Vec2::new(0.0, 3.0), ..square(-1) };
        for grid in [square(1), square(-1), isometric, pointy, flat] {
            assert_drawn_right(renderer, &shown(tiles(0), grid));
        }
    });
}

#[test]
fn a_renderer_catches_up_with_a_changed_an_older_or_another_cache() {
    on_each_backend(|_, renderer| {
        let mut list = shown(tiles(0), square(1));
        let older = list.clone();
        assert_drawn_right(renderer, &list);
        list.tiles.cache.set_strip(ROWS - 6, &[2; 64]);
        list.tiles.cache.set_strip(ROWS - 9, &[0; 64]);
        list.tiles.cache.set_stamp(3, &sprite(WHITE_SQUARE, 2.0, 2.0));
        for list in [&list, &older, &shown(tiles(1), square(1)), &list] {
            assert_drawn_right(renderer, list);
        }
    });
}

#[test]
fn a_frame_uploads_its_spans_and_what_changed_and_creates_nothing() {
    on_each_backend(|_, renderer| {
        let (target, mut list) =
            (Offscreen::new(renderer, UVec2::splat(64)).unwrap(), shown(tiles(0), square(1)));
        list.programs = Vec::from_iter(list.world_batches.iter().map(Batch::program));
        renderer.reserve(target.size(), &list).unwrap();
        let (made, mut bytes) = (renderer.resources_made(), [0; 3]);
        for (frame, bytes) in bytes.iter_mut().enumerate() {
            if frame == 1 {
                list.tiles.cache.set_strip(7, &[1; 64]);
            }
            let counts = alloc::measure(|| {
                *bytes = renderer.draw(&list, target.view(), target.size()).unwrap().uploaded_bytes
            });
            assert_eq!(counts.engine, 0);
        }
        assert_eq!((bytes, renderer.resources_made()), ([2304, 2304 + 128, 2304], made));
        assert_drawn_right(renderer, &list);

        list.tiles.spans.pop();
        assert_eq!(renderer.picture(&list, UVec2::ONE), Err(RenderError::BadBatch));
    });
}
