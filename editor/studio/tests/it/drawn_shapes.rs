//! The pixels of lines and shapes, on both back ends: their coverage, their joins, and pictures that repeat.

use std::f32::consts::PI;

use image::{Rgba, RgbaImage};

use crate::cli_driver::picture;
use crate::folder::Folder;

/// Each entity stands near the middle of a cell of this size, in rows of eight.
const CELL: u32 = 64;

fn project(entities: &[impl AsRef<str>], atlas: &str) -> Folder {
    let placed = (0..).zip(entities).map(|(at, fields): (u32, _)| {
        format!("(position: ({}.3, {}.1), {}),", at % 8 * CELL + 32, at / 8 * CELL + 32, fields.as_ref())
    });
    Folder::with(&[
        ("project.ron", r#"(name: "Test", start: "main", view: (512, 192))"#),
        ("atlases/main.ron", atlas),
        (
            "scenes/main.ron",
            &format!(r##"(background: "#000000", entities: [{}])"##, String::from_iter(placed)),
        ),
    ])
}

/// On Vulkan, after checking that GLES 3.0 gives the same.
fn shot(project: &Folder, flags: &str) -> RgbaImage {
    let [vulkan, gles] = ["vulkan", "gl"].map(|backend| {
        let mut command = project.studio(&format!("shot . {flags}"));
        picture(if cfg!(target_os = "linux") { command.env("WGPU_BACKEND", backend) } else { &mut command })
    });
    let differing = vulkan.iter().zip(gles.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count();
    assert_eq!(differing, 0, "the back ends differ with {flags}");
    vulkan
}

fn cell(picture: &RgbaImage, at: usize) -> impl Iterator<Item = [u8; 4]> {
    let side = picture.width() / 8;
    let (left, top) = (at as u32 % 8 * side, at as u32 / 8 * side);
    (0..side * side).map(move |nth| picture[(left + nth % side, top + nth / side)].0)
}

#[test]
fn each_shape_covers_its_exact_area_once_at_any_zoom() {
    let corner = "points: [(-20, -15), (15, -15), (15, 20)], width: 10, cap: Butt";
    let cases = [
        ("Circle(radius: 25", PI * 625.0),
        ("Circle(radius: 28, thickness: 3", PI * (784.0 - 625.0)),
        ("Circle(radius: 28, thickness: 0.3", PI * 0.3 * 55.7),
        ("Circle(radius: 25, start: 20, sweep: 100", PI * 625.0 * 100.0 / 360.0),
        ("Circle(radius: 25, start: 20, sweep: -180", PI * 625.0 / 2.0),
        ("Circle(radius: 25, sweep: 340, thickness: 8", PI * 336.0 * 340.0 / 360.0),
        (
            "Circle(radius: 28, sweep: 200, thickness: 8, round_ends: true",
            PI * 384.0 * 200.0 / 360.0 + PI * 16.0,
        ),
        ("Circle(radius: 28, sweep: 180, thickness: 12, taper: 0", PI * (28.0 * 6.0 - 24.0)),
        ("Rectangle(size: (40, 22)", 880.0),
        ("Rectangle(size: (40, 22), radius: 8", 880.0 - (4.0 - PI) * 64.0),
        ("Rectangle(size: (40, 30), radius: 8, thickness: 3", 1200.0 - 816.0 - (4.0 - PI) * 39.0),
        ("Rectangle(size: (40, 30), thickness: 3", 1200.0 - 816.0),
        ("Rectangle(size: (50, 0.25), radius: 1", 12.5),
        ("Line(points: [(-25, 0), (25, 0)], width: 0.2", 10.0),
        ("Line(points: [(-20, 0), (20, 0)], width: 10", 400.0 + PI * 25.0),
        ("Line(points: [(-20, 0), (20, 0)], width: 10, taper: 0.2, cap: Butt", 240.0),
        (&format!("Line({corner}, join: Miter"), 700.0),
        (&format!("Line({corner}, join: Round"), 675.0 + PI * 25.0 / 4.0),
        (&format!("Line({corner}, join: Bevel"), 687.5),
        (
            "Line(points: [(-15, -15), (15, -15), (15, 15), (-15, 15)], width: 8, closed: true, join: Miter",
            960.0,
        ),
        ("Line(points: [(-25, 0), (25, 0)], width: 6, dash: 10, cap: Square", 3.0 * 60.0),
        ("Polygon(points: [(-20, -20), (20, -20), (20, 20), (0, -5), (-20, 20)]", 1100.0),
    ];
    // Where a half-clear shape is drawn twice, it is brighter.
    let entity = |fields: &str| format!(r##"rotation: 17, components: [{fields}, tint: "#ffffff80")]"##);
    let mut entities: Vec<_> = cases.iter().map(|(fields, _)| entity(fields)).collect();
    entities.push(format!("scale: (2, -0.5), {}", entity("Circle(radius: 14")));
    let project = project(&entities, "()");
    for zoom in [0.5, 2.0] {
        let picture = shot(&project, &format!("--size {}x{}", 512.0 * zoom, 192.0 * zoom));
        for (at, (name, area)) in cases.into_iter().chain([("an ellipse", PI * 196.0)]).enumerate() {
            let found =
                cell(&picture, at).map(|pixel| f32::from(pixel[0])).sum::<f32>() / 128.0 / (zoom * zoom);
            let allowed = if area < 60.0 { 0.05 } else { 0.01 / zoom };
            assert!((found / area - 1.0).abs() < allowed, "{name} covers {found} and not {area} at {zoom}");
            assert!(cell(&picture, at).all(|pixel| pixel[0] <= 129), "{name} overlaps itself at {zoom}");
        }
    }
}

#[test]
fn shapes_take_their_entitys_material_the_mask_above_it_and_light_on_their_normals() {
    let entities = [
        r#"components: [Circle(radius: 25), Material(name: "radial_fill", amount: 0.25)]"#,
        r#"components: [Line(points: [(-20, 0), (20, 0)], width: 40, cap: Butt), Material(name: "radial_fill", amount: 0.25)]"#,
        r#"name: "window", components: [Mask(shape: Box(size: (20, 10)))]), (parent: "window", components: [Circle(radius: 25)]"#,
    ];
    let picture = shot(&project(&entities, "()"), "--size 512x192");
    for (at, area) in [PI * 625.0 / 4.0, 400.0, 200.0].into_iter().enumerate() {
        let found = cell(&picture, at).map(|pixel| f32::from(pixel[0]) / 255.0).sum::<f32>();
        assert!((found / area - 1.0).abs() < 0.05, "{} covers {found}", entities[at]);
    }

    // The picture slopes towards its top right. Turned by 180°, it faces away from the light.
    let slope = |turn: u32| {
        format!(
            r#"(position: ({}, 96), rotation: {turn}, components: [TiledSprite(frame: "wall", size: (20, 20))])"#,
            100 + turn
        )
    };
    let lamp = |x: u32| format!("(position: ({x}, 66), components: [Light(radius: 90)])");
    let lit = project(&[""; 0], r#"(images: ["art"])"#);
    lit.write(
        "scenes/main.ron",
        format!(
            r##"(ambient: "#000000", entities: [{}, {}, {}, {}])"##,
            slope(0),
            slope(180),
            lamp(130),
            lamp(310)
        ),
    );
    std::fs::create_dir(lit.path("art")).unwrap();
    for (file, level) in [("art/wall.png", 128), ("art/wall_normal.png", 200)] {
        RgbaImage::from_pixel(8, 8, Rgba([level, level, level, 255])).save(lit.path(file)).unwrap();
    }
    let picture = shot(&lit, "--size 512x192");
    let [facing, away] = [100, 280].map(|x| u32::from(picture[(x, 96)][0]));
    assert!(facing > 2 * away + 20, "{facing} and {away}");
}

#[test]
fn a_picture_repeats_with_no_seam_and_none_of_its_neighbours_at_any_scale() {
    let square = "points: [(-31, -31), (31, -31), (31, 31), (-31, 31)]";
    let mut entities = Vec::new();
    for scale in [0.07, 0.3, 1.0, 3.7] {
        let paint = format!(r#"frame_scale: ({scale}, {}), scroll: (33, 7)"#, scale * 1.5);
        entities.push(format!(r#"components: [TiledSprite(frame: "green", {paint})]"#));
        entities.push(format!(r#"components: [Polygon({square}, frame: "green", {paint})]"#));
    }
    entities.push(r#"components: [TiledSprite(frame: "stripes", frame_scale: (0.11, 0.11))]"#.into());
    entities.push(
        r#"components: [TiledSprite(frame: "stripes", frame_scale: (8, 8), frame_offset: (32.2, 0))]"#.into(),
    );
    entities.push(r#"components: [TiledSprite(frame: "dot", size: (48, 48))]"#.into());
    entities.push(
        r#"components: [Line(points: [(-30, 0), (30, 0)], width: 40, frame: "green", cap: Butt)]"#.into(),
    );
    entities.push(r#"scale: (0, 0), components: [Sprite(frame: "red")]"#.into());
    let project = project(&entities, r#"(images: ["art"])"#);
    std::fs::create_dir(project.path("art")).unwrap();
    let save = |name: &str, size: [u32; 2], pixel: fn(u32, u32) -> [u8; 4]| {
        RgbaImage::from_fn(size[0], size[1], |x, y| Rgba(pixel(x, y)))
            .save(project.path(&format!("art/{name}.png")))
            .unwrap()
    };
    save("green", [23, 13], |_, _| [0, 255, 0, 255]);
    save("red", [40, 40], |_, _| [255, 0, 0, 255]);
    save("stripes", [32, 32], |x, _| [0, if x % 4 == 0 { 255 } else { 0 }, 0, 255]);
    save("dot", [16, 12], |x, y| {
        [0, 255, 0, if (2..8).contains(&x) && (5..9).contains(&y) { 255 } else { 0 }]
    });
    let picture = shot(&project, "--size 512x192 --tick 7");
    assert!(picture.pixels().all(|pixel| pixel[0] == 0), "a neighbour bleeds in");
    let middle =
        |at: u32| (16..48).flat_map(move |y| (4..60).map(move |x| (at % 8 * CELL + x, at / 8 * CELL + y)));
    for at in (0..8).chain([11]) {
        assert!(middle(at).all(|place| picture[place][1] >= 254), "{} has a seam", entities[at as usize]);
    }
    assert!(middle(8).all(|place| picture[place][1].abs_diff(64) <= 1), "it shimmers without its mipmaps");
    // At the seam the last column, which is black, blends evenly into the first.
    let ramp = [-4, -2, 0, 2, 4].map(|x: i32| picture[((96 + x) as u32, 96)][1]);
    assert!(
        ramp.iter().zip([0, 64, 128, 191, 255]).all(|(found, wanted)| found.abs_diff(wanted) <= 2),
        "{ramp:?}"
    );
    // What was trimmed off the picture still counts in its period.
    let dots: f32 = cell(&picture, 10).map(|pixel| f32::from(pixel[1]) / 255.0).sum();
    assert!((dots - 12.0 * 24.0).abs() < 2.0, "{dots}");
}
