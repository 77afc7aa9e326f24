//! Masks: what they apply to, and where the draw list puts them.

use glam::{Affine2, Vec2, vec2};
use tickloft_shared::draw::BlockMask;

use crate::materials::{calls, shaded};
use crate::play::{Play, near};

/// Where a point lies in the mask, from -1 to 1 each way.
fn within(mask: &BlockMask, point: Vec2) -> Vec2 {
    Affine2::from_cols_array(&mask.from_world).transform_point2(point) / mask.half_size
}

#[test]
fn the_nearest_mask_applies_to_descendants_on_any_layer_and_to_their_labels() {
    let scene = r#"(entities: [
        (id: "outer", position: (100, 100), rotation: 90, scale: (2, 2),
            components: [Sprite, Mask(shape: Box(size: (40, 20), corner: 99), offset: (5, 0), softness: 3)]),
        (id: "folder", parent: "outer"),
        (parent: "folder", components: [Sprite(layer: "crowd"), Material(name: "wave")]),
        (id: "inner", parent: "outer", components: [Sprite(order: 1), Mask(shape: Circle(radius: 7), outside: true)]),
        (parent: "inner", components: [Label(text: "a")]),
    ])"#;
    let mut play = Play::new(scene, &[]);
    assert_eq!(calls(play.run(2)), ["", "plain", "wave", "plain"]);
    let [inner, grandchild, letter] = &shaded(&play)[..] else { panic!() };
    assert_eq!(inner.block.mask, grandchild.block.mask);
    let mask = &inner.block.mask;
    assert_eq!((mask.shape, mask.radius, mask.softness, mask.invert), (BlockMask::BOX, 10.0, 3.0, 0));
    near(within(mask, vec2(80.0, 150.0)), 1.0, 1.0, 1e-4);
    assert_eq!((letter.block.mask.radius, letter.block.mask.invert), (7.0, 1));
}

#[test]
fn a_sprites_mask_lies_where_that_sprite_is_drawn_even_if_it_is_not() {
    let scene = |show| {
        format!(
            r#"(camera: (position: (400, 200)), entities: [
                (id: "mask", position: (300, 100), components: [
                    Sprite(frame: "strip", layer: "far", flip_x: true), Mask(show_sprite: {show}), Body(velocity: (60, 0)),
                ]),
                (parent: "mask", components: [Sprite]),
            ])"#
        )
    };
    let [mut shown, mut hidden] = [true, false]
        .map(|show| Play::new(&scene(show), &[("atlases/main.ron", r#"(images: ["assets/strip.png"])"#)]));
    let (sprite, mask) = (shown.run(5).drawn()[0], shaded(hidden.run(5))[0].block.mask);
    assert!(hidden.drawn().is_empty());
    assert_eq!((mask.shape, mask.frame), (BlockMask::FRAME, sprite.frame.into()));
    near(within(&mask, sprite.position + vec2(48.0, 8.0)), -1.0, 1.0, 1e-4);
    let page = hidden.game.pack().art.frames[sprite.frame_index()].page;
    assert_eq!(hidden.game.draw_list().world_batches[0].shading.unwrap().mask_page, Some(page));
}

#[test]
fn a_mask_that_is_scaled_to_nothing_shows_nothing() {
    let scene = r#"(entities: [
        (id: "mask", position: (50, 50), scale: (0, 1), components: [Mask(shape: Circle)]), (parent: "mask", components: [Sprite]),
    ])"#;
    let mask = shaded(Play::new(scene, &[]).run(1))[0].block.mask;
    assert!(within(&mask, vec2(50.0, 50.0)).length() > 1000.0);
}

#[test]
fn a_widgets_mask_cuts_it_and_its_children_and_leaves_its_neighbours() {
    let hud = r##"(role: Hud, widgets: [
        (size: (10, 10), fill: "#111111"),
        (anchor: TopLeft, offset: (20, 30), size: (80, 60), fill: "#222222", mask: Round,
            children: [(size: (10, 10), fill: "#333333", material: (name: "wave"))]),
        (size: (10, 10), fill: "#444444"),
    ])"##;
    let mut play = Play::new(r#"(screens: ["hud"])"#, &[("screens/hud.ron", hud)]);
    assert_eq!(calls(play.run(30)), ["", "plain", "wave", ""]);
    let list = play.game.draw_list();
    let greys = list.batches().flat_map(|batch| list.contents(batch)).map(|instance| instance.tint.0[0]);
    assert_eq!(Vec::from_iter(greys), [0x11, 0x22, 0x33, 0x44]);
    for sprite in shaded(&play) {
        assert_eq!(sprite.block.mask.radius, 30.0);
        near(within(&sprite.block.mask, vec2(100.0, 30.0)), 1.0, -1.0, 1e-3);
    }
}
