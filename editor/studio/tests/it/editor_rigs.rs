//! Rigs and graphs of states, made through the editor's widgets alone, and then played.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use glam::Vec2;
use image::{Rgba, RgbaImage};
use tickloft_bake::{Baker, Keep};
use tickloft_project::document::{Graph, Rig};
use tickloft_project::edits::rigs::{self, Skinned};
use tickloft_shared::game::Button;
use tickloft_shared::ids::Tags;
use tickloft_sim::{Game, InputEvent, Options};

use crate::editor_atlas::Dropped;
use crate::editor_driver::on_disk;
use crate::scene_driver::Designer;

/// A point of the rig on the screen, while the rig is shown at its size.
fn at(user: &Designer, (x, y): (f32, f32)) -> Pos2 {
    user.middle_of("Rig canvas") + vec2(x, y)
}

impl Designer {
    fn drags_in_rig(&mut self, from: (f32, f32), to: (f32, f32)) {
        let (from, to) = (at(self, from), at(self, to));
        self.drags(from, to);
    }

    fn clicks_in_rig(&mut self, point: (f32, f32)) {
        let point = at(self, point);
        self.clicks_at(point);
    }

    fn drags_onto(&mut self, from: Pos2, control: &str) {
        let to = self.middle_of(control);
        self.drags(from, to);
    }

    fn chooses(&mut self, menu: &str, item: &str) {
        self.clicks(menu);
        self.clicks(item);
    }

    /// Drops a plain picture on the window.
    fn imports(&mut self, name: &str, [width, height]: [u32; 2]) {
        let file = self.root.parent().unwrap().join(format!("{name}.png"));
        RgbaImage::from_pixel(width, height, Rgba([200, width as u8, 90, 255])).save(&file).unwrap();
        self.0.input_mut().dropped_files.push(Arc::new(Dropped(file)));
        self.waits_for(&format!("Imported the frame \"{name}\""));
        self.settles();
    }

    fn rig(&mut self) -> Rig {
        Rig::clone(&self.saved().rigs["hero"])
    }
}

#[track_caller]
fn near(found: Vec2, (x, y): (f32, f32)) {
    assert!(found.distance(Vec2::new(x, y)) < 1.0, "{found} is not ({x}, {y})");
}

/// A trunk that stands on the origin, and an arm of two bones that reaches right from its top.
fn builds_the_rig(user: &mut Designer) {
    user.imports("trunk", [30, 80]);
    user.imports("sleeve", [120, 24]);
    user.runs_command("New rig");
    user.enters("Name of the rig", "hero");
    user.clicks("Show the rig at its size");
    user.chooses("Add art", "trunk");
    user.drags_in_rig((10.0, 20.0), (10.0, -20.0));
    user.chooses("Add art", "sleeve");
    user.drags_in_rig((56.0, 0.0), (0.0, 56.0));
    assert_eq!(user.number("Rotation"), 90.0, "its square turns it");
    user.undoes();
    user.drags_in_rig((40.0, 0.0), (110.0, -70.0));
    user.clicks("Bone tool");
    user.drags_in_rig((0.0, 0.0), (0.0, -70.0));
    user.drags_in_rig((20.0, -70.0), (70.0, -70.0));
    user.drags_in_rig((73.0, -68.0), (130.0, -70.0));
    user.enters("Name", "forearm");
    let rig = user.rig();
    let bones =
        Vec::from_iter(rig.bones.iter().map(|bone| (&*bone.name, bone.parent.as_deref(), bone.length)));
    let hung =
        [("trunk", Some("root"), 70.0), ("sleeve", Some("trunk"), 50.0), ("forearm", Some("sleeve"), 60.0)];
    assert_eq!(
        bones[1..],
        hung,
        "bones take the names of the art under them, and start at a tip that is near"
    );
    assert_eq!([&rig.slots[0].bone, &rig.slots[1].bone], ["trunk", "sleeve"]);
    near(rigs::art_pose(&rig, 1, 0).unwrap().translation, (70.0, -70.0));
}

fn meshes_the_arm(user: &mut Designer) {
    user.clicks("Mesh tool");
    user.clicks_in_rig((100.0, -62.0));
    user.enters("Mesh detail", "4");
    user.clicks("Trace mesh");
    let share = |rig: &Rig, x: f32| {
        let skinned = Skinned::of(rig, 1, 0).unwrap();
        let at = skinned.mesh.points.iter().position(|point| point.distance(Vec2::new(x, -12.0)) < 1.0);
        skinned.weights[at.unwrap_or_else(|| panic!("{:?}", skinned.mesh.points))].of(3)
    };
    let traced = user.rig();
    assert!(
        share(&traced, -60.0) < 0.1
            && (0.3..0.7).contains(&share(&traced, 0.0))
            && share(&traced, 60.0) > 0.9
    );
    let points = |rig: &Rig| Skinned::of(rig, 1, 0).unwrap().mesh.points;
    user.clicks_in_rig((85.0, -74.0));
    user.drags_in_rig((85.0, -74.0), (85.0, -64.0));
    near(points(&user.rig())[points(&traced).len()], (15.0, 6.0));
    let added = at(user, (85.0, -64.0));
    user.clicks_with(PointerButton::Secondary, Modifiers::NONE, added);
    user.clicks("Weight tool");
    user.chooses("Brush bone", "forearm");
    user.drags_in_rig((10.0, -92.0), (10.0, -80.0));
    let painted = user.rig();
    assert_eq!(points(&painted), points(&traced));
    assert!(share(&painted, -60.0) > 0.4, "{}", share(&painted, -60.0));
    user.undoes();
    assert!(share(&user.rig(), -60.0) < 0.1, "a stroke is one step of undo");
}

/// `idle` stands still, and `wave` has the forearm straight up at half a second.
fn animates(user: &mut Designer) {
    user.clicks("New clip");
    user.clicks("New clip");
    user.enters("Name", "wave");
    user.enters("Playhead", "0.5");
    user.drags_in_rig((110.0, -70.0), (70.0, -110.0));
    user.control("Track forearm rotation");
    user.clicks("Onion skins");
    user.clicks_in_rig((-150.0, 60.0));
    user.clicks("Close the loop");
    let keys = Vec::from_iter(user.rig().clips[1].bones[0].rotation.iter().map(|key| (key.at, key.value)));
    assert_eq!(keys, [(0.0, 0.0), (0.5, -90.0), (1.0, 0.0)]);
}

fn draws_the_graph(user: &mut Designer) {
    user.runs_command("New graph");
    user.enters("Name of the graph", "moves");
    user.chooses("Add state", "idle");
    user.chooses("Add state", "wave");
    user.drags_onto(user.middle_of("Join idle"), "State wave");
    user.clicks("Add to When");
    user.clicks("Condition 1");
    user.enters("Search", "Motion");
    user.clicks("State wave");
    user.enters("Name", "greeting");
    let doc = user.saved();
    let transition = doc.graphs["moves"].transitions()[0];
    assert_eq!((Graph::sources(transition), Graph::text(transition, "to")), (vec!["idle"], Some("greeting")));
}

/// Where the child on the forearm is, from the hero.
fn hand(game: &mut Game) -> Vec2 {
    let places: Vec<_> =
        game.inspect(|world| world.entities(Tags::ALL).filter_map(|it| world.position(it)).collect());
    assert_eq!(places.len(), 2);
    if places[0].y < places[1].y { places[0] - places[1] } else { places[1] - places[0] }
}

fn played(root: &Path) -> Game {
    let baked = Baker::default().bake(&on_disk(root), Keep::Reached).unwrap_or_else(|why| panic!("{why}"));
    Game::new(Arc::new(baked.pack), Options::default()).unwrap()
}

#[test]
fn a_character_is_rigged_and_animated_through_the_editor_alone() {
    let mut user = Designer::starts_on("", &[]);
    builds_the_rig(&mut user);
    meshes_the_arm(&mut user);
    animates(&mut user);
    draws_the_graph(&mut user);

    user.clicks("Scene");
    user.runs_command("New entity");
    user.chooses("Tags", "player");
    user.key(Key::Escape);
    for component in ["TopDown", "AnimationGraph", "Skeleton"] {
        user.clicks("Add component");
        user.enters("Search", component);
    }
    user.chooses("Add on a bone", "A collider");
    user.clicks("forearm");
    user.chooses("Tags", "player");
    user.key(Key::Escape);
    user.saved();

    let mut game = played(&user.root);
    (0..40).for_each(|_| _ = game.step_frame(&mut ()));
    near(hand(&mut game), (100.0, -70.0));
    game.input(InputEvent::Button { button: Button::Right, down: true });
    let mut highest = Vec2::ZERO;
    for _ in 0..45 {
        assert_eq!(tickloft_shared::alloc::measure(|| _ = game.step_frame(&mut ())).engine, 0);
        highest = [highest, hand(&mut game)].into_iter().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    }
    near(highest, (70.0, -100.0));
    assert!(!game.draw_list().mesh.vertices.is_empty(), "the arm is drawn as a mesh");
}

#[test]
fn a_rig_gains_ik_a_spring_a_skin_and_another_order() {
    let rig = br#"(
        bones: [(name: "root"), (name: "upper", parent: "root", length: 60), (name: "tail", parent: "root", rotation: 180, length: 50),
            (name: "lower", parent: "root", position: (60, 0), rotation: 90, length: 60)],
        slots: [(name: "back", bone: "root", attachments: [(frame: "builtin/disc")]),
            (name: "front", bone: "root", attachments: [(frame: "builtin/ring")])],
    )"#;
    let mut user = Designer::starts_on("", &[("rigs/hero.ron", rig)]);
    user.clicks("Rig hero");
    user.clicks("Show the rig at its size");
    user.drags_onto(user.middle_of("lower"), "upper");
    user.clicks("Add IK");
    user.clicks("tail");
    user.clicks("Add spring");
    user.enters("Stiffness", "0.5");
    user.drags_onto(user.middle_of("back"), "tail");
    user.clicks("Bring forward");
    user.clicks("Add picture");
    user.types("Skin of the new picture", "gold");
    user.clicks("builtin/glow");
    let rig = user.rig();
    assert_eq!(
        (rig.bones[3].parent.as_deref(), rig.constraints[0].target.as_deref()),
        (Some("upper"), Some("lower_target"))
    );
    assert_eq!((&rig.springs[0].bones[..], rig.springs[0].stiffness), (&["tail".to_owned()][..], 0.5));
    assert_eq!((&*rig.slots[1].name, &*rig.slots[1].bone, rig.skins()), ("back", "tail", vec!["gold"]));

    user.clicks("New clip");
    user.clicks("back");
    user.clicks("Send back");
    user.chooses("Show from here", "Nothing");
    user.clicks("Fold upper");
    assert_eq!(user.texts().iter().find(|text| *text == "lower"), None);
    user.drags_in_rig((60.0, 60.0), (80.0, 40.0));
    user.clicks("Record keys");
    user.enters("Playhead", "0.5");
    user.drags_in_rig((80.0, 40.0), (20.0, 40.0));
    let clip = user.rig().clips.remove(0);
    assert_eq!(
        (&clip.order[0].value[..], &clip.slots[0].shows[0].value),
        (&["back", "front"].map(String::from)[..], &None)
    );
    assert_eq!(Vec::from_iter(clip.bones[0].position.iter().map(|key| key.value)), [Vec2::new(20.0, -20.0)]);
}
