//! Screen materials, what lies behind and transitions, from a project's files to a player's pixels.

use std::sync::Arc;

use glam::UVec2;
use tickloft_player::{Advance, Canvas, Player, Shown};
use tickloft_render::Gpu;
use tickloft_shared::pack::Pack;
use tickloft_sim::Options;

use crate::cli_driver::picture;
use crate::folder::Folder;
use crate::games::bake;
use crate::tickloft;

const SIZE: UVec2 = UVec2::new(32, 16);
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];

const PROJECT: (&str, &str) =
    ("project.ron", r#"(version: 1, name: "Effects", start: "main", view: (32, 16))"#);

/// A player on a canvas with a bar of two pixels above and below the view.
struct Stand {
    player: Player,
    canvas: Canvas,
}

impl Stand {
    /// Runs a frame, and gives the colour at each of these places of the view.
    fn frame<const N: usize>(&mut self, places: [(u32, u32); N]) -> (Shown, [[u8; 3]; N]) {
        let shown = self.player.frame(Advance::Step, Some(&mut self.canvas)).unwrap();
        let pixels = self.canvas.texture().unwrap().read(self.canvas.renderer()).unwrap();
        let at =
            |x: u32, y: u32| -> [u8; 3] { pixels[(y * SIZE.x + x) as usize * 4..][..3].try_into().unwrap() };
        assert_eq!([at(5, 1), at(5, SIZE.y + 2)], [BLACK; 2], "something is drawn on the bars");
        (shown, places.map(|(x, y)| at(x, y + 2)))
    }
}

fn on_each_backend(folder: &Folder, test: impl Fn(Stand)) {
    let pack: Arc<Pack> = Arc::new(bake(folder.root()).pack);
    let backends = match cfg!(target_os = "linux") {
        true => vec![wgpu::Backends::VULKAN, wgpu::Backends::GL],
        false => vec![wgpu::Backends::all()],
    };
    for backend in backends {
        let gpu = Gpu::headless(backend).unwrap();
        crate::gles::assert_gl_is_gles_3_0(&gpu);
        let canvas = Canvas::offscreen(&gpu.device, &gpu.queue, SIZE + UVec2::new(0, 4)).unwrap();
        test(Stand { player: Player::new(pack.clone(), Options::default()).unwrap(), canvas });
        gpu.check().unwrap();
    }
}

#[track_caller]
fn assert_near<const N: usize>(found: [[u8; 3]; N], expected: [[u8; 3]; N], what: &str) {
    let mut pairs = found.as_flattened().iter().zip(expected.as_flattened());
    assert!(pairs.all(|(a, b)| a.abs_diff(*b) <= 3), "{what}: {found:?} is not {expected:?}");
}

/// Red scenes and blue ones by turns, which last six steps, and are each entered in four by one of these materials.
fn chain_of_scenes(materials: &[&str]) -> Folder {
    let folder = Folder::with(&[PROJECT]);
    for (nth, material) in [""].iter().chain(materials).enumerate() {
        let name = if nth == 0 { "main".into() } else { format!("s{nth}") };
        let (next, background) = ((nth + 1).min(materials.len()), ["#f00", "#00f"][nth % 2]);
        let scene = format!(
            r#"(version: 1, background: "{background}", rules: [(on: Timer(every: 0.1), then: [Go(scene: "s{next}")])],
                transition: (material: ({material}), seconds: 0.0667, ease: Linear))"#
        );
        folder.write(&format!("scenes/{name}.ron"), scene);
    }
    folder
}

fn transitions_go_from_the_old_picture_to_the_new_with_nothing_between() {
    // What each shows at the left, in the middle and at the right after one step of four, from red to blue.
    let quarter = [191, 0, 64];
    let cases = [
        ("", [quarter; 3]),
        (r#"name: "cross_fade""#, [quarter; 3]),
        (r##"name: "fade_through", color: "#0f0""##, [[128, 128, 0]; 3]),
        (r#"name: "wipe""#, [BLUE, RED, RED]),
        (r#"name: "iris""#, [BLACK, RED, BLACK]),
        (r#"name: "slide""#, [RED, RED, BLUE]),
        (r#"name: "pixelate""#, [RED; 3]),
    ];
    let places = [(0, 0), (16, 8), (31, 15)];
    on_each_backend(&chain_of_scenes(&cases.map(|case| case.0)), |mut stand| {
        for (nth, (material, first)) in cases.into_iter().enumerate() {
            let turned = |[r, g, b]: [u8; 3]| if nth % 2 == 0 { [r, g, b] } else { [b, g, r] };
            let mut made = None;
            let held = loop {
                let (shown, colors) = stand.frame(places);
                let now = stand.canvas.renderer().resources_made();
                assert_eq!(*made.get_or_insert(now), now, "something was made after a scene's first frame");
                if shown == Shown::LoadingScreen {
                    break colors;
                }
            };
            assert_eq!(held, [turned(RED); 3], "the load before {material}");
            assert_near(stand.frame(places).1, first.map(turned), material);
        }
        assert_eq!(stand.player.timings().report().allocations.engine, 0);
    });
}

fn materials_see_the_picture_so_far() {
    let scene = r##"(version: 1, background: "#f00", screens: ["hud"], entities: [
        (position: (4, 4), scale: (8, 8), components: [Sprite(frame: "builtin/pixel", tint: "#fff")]),
        (position: (20, 4), scale: (8, 8), components: [Sprite(frame: "builtin/pixel"), Material(name: "from", by: (-0.5, 0))]),
        (position: (20, 12), scale: (8, 8), components: [Sprite(frame: "builtin/pixel"), Material(name: "above")]),
        (components: [Material(name: "swap"), FullScreen()]),
        (components: [Material(name: "from", by: (0, 0)), FullScreen(over_screens: true)]),
    ])"##;
    let hud = r##"(version: 1, role: Hud, widgets: [
        (anchor: BottomLeft, size: (4, 4), fill: "#f00"),
        (anchor: BottomRight, size: (4, 8), fill: "#fff", material: (name: "from", by: (-0.875, 0))),
    ])"##;
    let from = "var<private> by = vec2f(0, 0);\nfn shade(pixel: Pixel) -> Color { return behind(pixel.screen + by); }";
    let folder = Folder::with(&[
        PROJECT,
        ("scenes/main.ron", scene),
        ("screens/hud.ron", hud),
        ("materials/from.wgsl", from),
        (
            "materials/above.wgsl",
            "fn shade(pixel: Pixel) -> Color { return behind(pixel.screen - vec2f(0, 0.5)); }",
        ),
        ("materials/swap.wgsl", "fn shade(pixel: Pixel) -> Color { return pixel.color.bgra; }"),
    ]);
    on_each_backend(&folder, |mut stand| {
        // The white square, its copy, the copy of that, the world after the swap, a widget, and the copies of both.
        let places = [(4, 4), (20, 4), (20, 12), (12, 8), (2, 14), (30, 14), (30, 10)];
        let expected = [WHITE, WHITE, WHITE, BLUE, RED, RED, BLUE];
        assert_near(stand.frame(places).1, expected, "at full scale");
        let made = stand.canvas.renderer().resources_made();
        stand.player.game_mut().set_quality(tickloft_shared::game::Quality::Low);
        assert_near(stand.frame(places).1, expected, "at half scale");
        assert_eq!(stand.canvas.renderer().resources_made(), made);
    });
}

/// They are one test because GL's display belongs to the whole process.
#[test]
fn transitions_and_materials_that_read_the_picture_draw_alike_on_each_back_end() {
    transitions_go_from_the_old_picture_to_the_new_with_nothing_between();
    materials_see_the_picture_so_far();
}

#[test]
fn shot_pictures_a_tick_in_the_middle_of_a_transition() {
    let folder = chain_of_scenes(&[r#"name: "wipe""#]);
    let shot = picture(tickloft().arg("shot").arg(folder.root()).args(["--tick", "8"]));
    assert_eq!([2, 29].map(|x| shot.get_pixel(x, 8).0), [[0, 0, 255, 255], [255, 0, 0, 255]]);
}

#[test]
fn the_manuals_neutral_table_changes_no_colour() {
    let folder = Folder::with(&[
        PROJECT,
        ("scenes/main.ron", r##"(version: 1, background: "#c8641e", color_table: "neutral")"##),
        ("atlases/art.ron", r#"(version: 1, images: ["assets"])"#),
    ]);
    folder.write("assets/neutral.png", include_bytes!("../../../../docs/neutral-table.png"));
    assert_eq!(picture(tickloft().arg("shot").arg(folder.root())).get_pixel(3, 3).0, [200, 100, 30, 255]);
}
