//! From a project's files to lit pixels, on both back ends.

use glam::{IVec2, Vec2, vec2};
use image::{Rgba, RgbaImage};

use crate::cli_driver::picture;
use crate::folder::Folder;

const SIZE: IVec2 = IVec2::new(320, 176);

/// Tile 0 is solid, 1 is one-way, 2 rises to the right, and 3 is a diamond.
fn project(scene: &str, more: &[(&str, &str)]) -> Folder {
    let tiles = r#"(image: "tiles.png", size: (16, 16), tiles: [(tile: 1, shape: OneWay), (tile: 2, shape: Slope),
        (tile: 3, shape: Polygon(points: [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)]))])"#;
    let settings = r#"(name: "Test", start: "main", view: (320, 176), layers: [(name: "main"), (name: "sky", lit: false), (name: "front")])"#;
    let always = [("project.ron", settings), ("tilesets/walls.ron", tiles), ("scenes/main.ron", scene)];
    let project = Folder::with(&[&always, more].concat());
    RgbaImage::from_pixel(64, 16, Rgba([255; 4])).save(project.path("tiles.png")).unwrap();
    project
}

/// Vulkan's picture, after a check that OpenGL ES gives the same.
fn shot(project: &Folder) -> RgbaImage {
    let [vulkan, gl] = ["vulkan", "gl"].map(|backend| {
        let mut command = project.studio("shot . --tick 2");
        picture(if cfg!(target_os = "linux") { command.env("WGPU_BACKEND", backend) } else { &mut command })
    });
    let apart = vulkan.iter().zip(gl.iter()).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(apart <= Some(4), "the back ends are {apart:?} apart");
    vulkan
}

fn sides(corners: &[Vec2]) -> Vec<[Vec2; 2]> {
    (0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]]).collect()
}

/// A scene with a red, a green and a blue light, where they are, and every side of what blocks them.
fn seeded_scene(seed: u32) -> (String, [Vec2; 3], Vec<[Vec2; 2]>) {
    let mut state = seed;
    let mut below = |most: u32| {
        state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (state >> 12) % most
    };
    let lights =
        [50.0, 160.0, 270.0].map(|x| vec2(x + below(100) as f32 / 7.0, 40.0 + below(700) as f32 / 7.0));
    let is_free = |at: Vec2, room: f32| lights.iter().all(|light| light.distance(at) > room);
    let (mut rows, mut entities, mut walls) = (Vec::new(), String::new(), Vec::new());
    for y in 0..11 {
        let row = (0..20).map(|x| {
            let corner = vec2(x as f32, y as f32) * 16.0;
            let (name, shape): (_, &[(f32, f32)]) = match below(60) {
                _ if !is_free(corner + 8.0, 40.0) => (".", &[]),
                0..3 => ("0", &[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]),
                3 => ("1", &[]),
                4 => ("2", &[(1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]),
                5 => ("2h", &[(0.0, 0.0), (1.0, 1.0), (0.0, 1.0)]),
                6 => ("3", &[(0.5, 0.0), (1.0, 0.5), (0.5, 1.0), (0.0, 0.5)]),
                _ => (".", &[]),
            };
            walls
                .extend(sides(&Vec::from_iter(shape.iter().map(|&share| corner + Vec2::from(share) * 16.0))));
            name
        });
        rows.push(Vec::from_iter(row).join(" "));
    }
    let round = |half: f32| {
        let rim = (0..48).map(|step| Vec2::from_angle(step as f32 * std::f32::consts::TAU / 48.0) * 7.0);
        Vec::from_iter(rim.map(|point| point + Vec2::X * half.copysign(point.x)))
    };
    let hook = [vec2(-12.0, -8.0), vec2(0.0, 0.0), vec2(12.0, -8.0), vec2(0.0, 12.0)];
    let plank = [vec2(-12.0, -4.0), vec2(12.0, -4.0), vec2(12.0, 4.0), vec2(-12.0, 4.0)];
    for (shape, how, outline) in [
        ("Circle(radius: 7)", "Solid", sides(&round(0.0))),
        ("Capsule(extent: (26, 14))", "Solid", sides(&round(6.0))),
        ("Box(size: (24, 8)), turns: true", "ShadowCaster", sides(&plank)),
        ("Polygon(points: [(-12, -8), (0, 0), (12, -8), (0, 12)])", "Solid", sides(&hook)),
        ("Chain(points: [(-12, -8), (0, 0), (12, -8)])", "Solid", sides(&hook)[..2].to_vec()),
        ("Circle(radius: 7)", "Solid(shadows: false)", Vec::new()),
        ("Box", "Solid(one_way: true)", Vec::new()),
    ] {
        let mut places = std::iter::repeat_with(|| vec2(below(320) as f32, below(176) as f32));
        let at = places.find(|&at| is_free(at, 42.0) && !is_free(at, 55.0)).unwrap();
        let degrees = below(360) as f32;
        entities += &format!(
            "(position: ({}, {}), rotation: {degrees}, components: [Collider(blocked: false, shape: {shape}), {how}]),",
            at.x, at.y
        );
        let turn = Vec2::from_angle(degrees.to_radians());
        walls.extend(outline.iter().map(|side| side.map(|end| at + turn.rotate(end))));
    }
    for (at, color) in lights.iter().zip(["#f00", "#0f0", "#00f"]) {
        let light = format!(r#"Light(radius: 130, color: "{color}", shadows: true, softness: 0, depth: 0)"#);
        entities += &format!("(position: ({}, {}), components: [{light}]),", at.x, at.y);
    }
    let map = format!(r#"(tile_set: "walls", solid: true, visible: false, rows: {rows:?})"#);
    (
        format!(r##"(background: "#fff", ambient: "#000", tile_maps: [{map}], entities: [{entities}])"##),
        lights,
        walls,
    )
}

fn crosses([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let parts = |from: Vec2, to: Vec2, p: Vec2, q: Vec2| {
        (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) <= 0.0
    };
    parts(a, b, c, d) && parts(c, d, a, b)
}

/// A pixel is lit to within 5 of 255 where all within 6 px of it see the light, and is dark where none within 3 px does.
#[test]
fn lights_and_shadows_agree_with_a_plain_ray_cast() {
    for seed in 1..=2 {
        let (scene, lights, walls) = seeded_scene(seed);
        let (seen, mut judged) = (shot(&project(&scene, &[])), [0; 2]);
        for (channel, light) in lights.into_iter().enumerate() {
            let middle = |at: IVec2| at.as_vec2() + 0.5;
            let pixels = || (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| IVec2::new(x, y)));
            let walls = Vec::from_iter(walls.iter().copied().filter(|wall| wall[0].distance(light) < 170.0));
            let is_open = |at: IVec2| {
                middle(at).distance(light) > 140.0
                    || !walls.iter().any(|&wall| crosses(wall, [light, middle(at)]))
            };
            let open = Vec::from_iter(pixels().map(is_open));
            let all_near = |at: IVec2, reach: i32, wanted: bool| {
                (-reach..=reach).all(|y| {
                    let middle = ((at.y + y) * SIZE.x + at.x) as usize;
                    open[middle - reach as usize..=middle + reach as usize].iter().all(|&it| it == wanted)
                })
            };
            for at in pixels().filter(|at| at.min_element() >= 6 && at.cmplt(SIZE - 6).all()) {
                let whole =
                    255.0 * (1.0 - middle(at).distance_squared(light) / 130.0 / 130.0).max(0.0).powi(2);
                let found = f32::from(seen[(at.x as u32, at.y as u32)][channel]);
                let (is_lit, is_dark) = (all_near(at, 6, true), all_near(at, 3, false));
                let (least, most) = (if is_lit { whole } else { 0.0 }, if is_dark { 0.0 } else { whole });
                assert!(
                    (least - 5.0..=most + 5.0).contains(&found),
                    "seed {seed}, light {channel}, {at}: {found}, not {least} to {most}"
                );
                judged[usize::from(is_dark)] += usize::from((is_lit || is_dark) && whole > 20.0);
            }
        }
        assert!(judged[0] > 15_000 && judged[1] > 2000, "seed {seed} judges only {judged:?} pixels");
    }
}

#[test]
fn a_torch_in_a_wall_lights_its_face_and_its_room_and_leaks_nowhere() {
    // The room's right wall is of tiles that touch only at their corners, and its floor is dug through in play.
    let scene = r##"(background: "#fff", ambient: "#000", script: "dig",
        tile_maps: [(tile_set: "walls", solid: true, rows: [
            ".", ".", ". 0*9", ". 0 .*8 0", ". 0 1 .*8 0", ". 0 .*10 0", ". 0*12", "." , ".*19 .",
        ])],
        entities: [(position: (88, 40), components: [Light(radius: 400, falloff: 0, shadows: true, softness: 12)])])"##;
    let seen = shot(&project(scene, &[("scripts/dig.tick", "on start { set_tile((88, 104), -1) }")]));
    let at = |x: u32, y: u32| seen[(x, y)][0];
    assert!(at(88, 70) > 250 && at(40, 72) > 250 && at(150, 80) > 250, "the room, and its one-way tile");
    assert!(at(60, 45) > 150 && at(120, 45) > 150 && at(130, 99) > 200, "the walls' faces");
    assert!(at(88, 140) > 100, "through the hole");
    let outside = |x: u32, y: u32| {
        y < 29 || !(13..=211).contains(&x) || y < 45 && x > 163 || y > 115 && !(60..116).contains(&x)
    };
    assert!(seen.enumerate_pixels().all(|(x, y, pixel)| !outside(x, y) || pixel[0] == 0));
}

#[test]
fn what_shines_is_not_darkened_and_a_sun_throws_a_shadow_of_its_length() {
    let square = |x: u32, fields: &str| {
        format!(
            r##"(position: ({x}, 20), scale: (16, 16), components: [Sprite(tint: "#808080", {fields})]),"##
        )
    };
    let squares = [
        (20, ""),
        (40, "glow: 1"),
        (60, "glow: 0.5"),
        (80, "additive: true"),
        (100, r#"layer: "sky""#),
        (120, r#"layer: "front""#),
    ];
    let scene = format!(
        r##"(background: "#404040", ambient: "#404040", entities: [{}
            (components: [Light(color: "#004000", kind: Sun(heading: 0, length: 60), shadows: true)]),
            (position: (200, 20), scale: (16, 16), components: [Sprite(tint: "#808080"), Material(name: "plain")]),
            (position: (100, 100), components: [Collider(shape: Box(size: (20, 40))), Solid]),
            (position: (260, 100), components: [Light(radius: 40, color: "#00f", intensity: 3, falloff: 0, kind: Cone(angle: 90))]),
            (position: (160, 20), scale: (16, 16), components: [Sprite(tint: "#000"), Health(max: 9)], rules: [(on: Start, then: [Hurt(who: Me)])]),
        ])"##,
        String::from_iter(squares.map(|(x, fields)| square(x, fields)))
    );
    let seen = shot(&project(&scene, &[]));
    for (at, channel, expected) in [
        ((20, 20), 0, 32),
        ((40, 20), 0, 128),
        ((60, 20), 0, 81),
        ((80, 20), 0, 144),
        ((100, 20), 0, 128),
        ((120, 20), 0, 32),
        ((200, 20), 0, 32),
        // Before the box, on it, in its shadow, beside that and past it.
        ((80, 100), 1, 32),
        ((100, 100), 1, 32),
        ((130, 100), 1, 16),
        ((130, 130), 1, 32),
        ((175, 100), 1, 32),
    ] {
        assert!(seen[at][channel].abs_diff(expected) <= 1, "{at:?} is {:?}, not {expected}", seen[at]);
    }
    assert!(
        seen[(260, 125)][2].abs_diff(208) <= 8 && seen[(260, 80)][2] == 16,
        "the cone is over-bright, one way"
    );
    assert!(seen[(160, 20)][0] > 150, "the hit flash is {:?}", seen[(160, 20)]);
}

#[test]
fn a_normal_map_faces_the_light_however_its_sprite_is_packed_turned_and_scaled() {
    // The picture is a bar with a clear margin. Its left half slopes to the left, and its right half is flat and glows blue.
    let poses = [
        ("", "", vec2(-1.0, 0.0)),
        ("rotation: 90,", "", vec2(0.0, -1.0)),
        ("", "flip_x: true", vec2(1.0, 0.0)),
        ("rotation: 90, scale: (-0.5, 0.5),", "", vec2(0.0, 1.0)),
    ];
    let place = |nth: usize, row: usize| vec2(40.0 + 80.0 * nth as f32, 44.0 + 88.0 * row as f32);
    let mut entities = String::new();
    for (nth, (pose, fields, slope)) in poses.iter().enumerate() {
        for (row, side) in [1.0, -1.0].into_iter().enumerate() {
            let [at, lamp] = [place(nth, row), place(nth, row) + *slope * side * 20.0].map(|at| (at.x, at.y));
            entities += &format!(
                r##"(position: {at:?}, {pose} components: [Sprite(frame: "bar", {fields})]),
                (position: {lamp:?}, components: [Light(radius: 36, falloff: 0, height: 5, color: "#ff0")]),"##
            );
        }
    }
    let scene = format!(
        r##"(ambient: "#000", entities: [{entities} (position: (-99, 0), components: [Sprite(frame: "wide")])])"##
    );
    let project =
        project(&scene, &[("atlases/main.ron", r#"(images: ["bar.png", "wide.png"], rotate: true)"#)]);
    let draw = |name: &str, left: [u8; 4], right: [u8; 4]| {
        let pixel = |x: u32, y: u32| {
            if y < 4 {
                [0; 4]
            } else if x < 16 {
                left
            } else {
                right
            }
        };
        RgbaImage::from_fn(32, 60, |x, y| Rgba(pixel(x, y))).save(project.path(name)).unwrap();
    };
    draw("bar.png", [100, 100, 100, 255], [100, 100, 100, 255]);
    draw("bar_normal.png", [38, 128, 218, 255], [128, 128, 255, 255]);
    draw("bar_glow.png", [0, 0, 0, 255], [255; 4]);
    RgbaImage::from_pixel(90, 8, Rgba([255; 4])).save(project.path("wide.png")).unwrap();
    assert!(
        crate::games::bake(project.root()).pack.art.frames.iter().any(|it| it.rotated && it.trim.y > 0.0)
    );
    let seen = shot(&project);
    for (nth, (pose, fields, slope)) in poses.iter().enumerate() {
        let at = |row: usize, along: f32| seen[(place(nth, row) + *slope * along).as_uvec2().into()];
        let found = [at(0, 5.0), at(1, 5.0), at(0, -5.0), at(1, -5.0)];
        let is_right = found[0][0] > 160 && found[1][0] < 5 && found[0][2] == 0;
        assert!(
            is_right && found[2..].iter().all(|flat| flat[0].abs_diff(100) <= 2 && flat[2] == 100),
            "{pose} {fields}: {found:?}"
        );
    }

    RgbaImage::new(8, 8).save(project.path("bar_normal.png")).unwrap();
    let said = project.run("check .", 0);
    let said = String::from_utf8_lossy(&[said.stdout, said.stderr].concat()).into_owned();
    assert!(
        said.contains("`bar_normal.png` is not used as the normal map of `bar.png`: it is 8 by 8 px"),
        "{said}"
    );
}
