//! Materials on entities, tiles, particles and widgets: what scripts see of them, and what the draw list gets.

use tickloft_shared::draw::{Geometry, Instance, ShadingBlock};

use crate::play::{Play, about, said};

/// One shaded sprite of the last frame.
pub struct Shaded {
    pub material: String,
    pub instance: Instance,
    pub block: ShadingBlock,
}

/// In the order of drawing. It also holds the frame to the programs that the scene announced.
pub fn shaded(play: &Play) -> Vec<Shaded> {
    let (list, mut all) = (play.game.draw_list(), Vec::new());
    for (batch, shading) in list.batches().filter_map(|batch| Some((batch, batch.shading?))) {
        assert!(list.programs.contains(&batch.program()), "{batch:?} is not among {:?}", list.programs);
        let sprites = batch.instances.clone().filter(|_| batch.geometry == Geometry::Sprites);
        all.extend(sprites.map(|at| list.shading.sprites[at as usize]).map(|sprite| Shaded {
            material: play.game.pack().materials[shading.material.index()].name.clone(),
            instance: sprite.instance,
            block: list.shading.blocks[sprite.block as usize],
        }));
    }
    assert_eq!(all.len(), list.shading.sprites.len());
    let plain = list.batches().filter(|batch| batch.shading.is_none() && batch.geometry == Geometry::Sprites);
    assert_eq!(plain.map(|batch| batch.instances.len()).sum::<usize>(), list.instances.len());
    all
}

/// A number of each shaded sprite's material.
fn numbers(play: &Play, name: &str) -> Vec<f32> {
    let of = |sprite: Shaded| {
        let material = play.game.pack().materials.iter().find(|it| it.name == sprite.material)?;
        Some(sprite.block.parameters[usize::from(material.parameter(name)?.place)])
    };
    shaded(play).into_iter().filter_map(of).collect()
}

/// The material of each of the frame's batches, or "" for none.
pub fn calls(play: &Play) -> Vec<&str> {
    let materials = play.game.draw_list().batches().map(|batch| batch.shading.map(|it| it.material));
    materials.map(|id| id.map_or("", |id| &play.game.pack().materials[id.index()].name)).collect()
}

fn scripted(material: &str, script: &str, more: &[(&str, &str)]) -> Play {
    let scene = format!(
        r#"(entities: [(position: (50, 50), tags: ["it"], components: [Sprite, Health(destroy: false), {material}, Script(name: "s")])])"#
    );
    Play::new(&scene, &[&[("scripts/s.tick", script)], more].concat())
}

#[test]
fn sprites_that_share_a_material_share_a_call_whatever_their_values() {
    for layer in ["main", "crowd", "loose"] {
        let project = r#"(name: "T", start: "main", layers: [(name: "main"), (name: "crowd", sort: Y), (name: "loose", sort: Unsorted)])"#;
        let prefab =
            format!(r#"(components: [Sprite(layer: "{layer}"), Material(name: "outline", width: 2)])"#);
        let mut entities = String::from(r#"(prefab: "p", position: (9, 9)),"#);
        entities.extend((0..200).map(|at| {
            format!(
                r#"(prefab: "p", position: (9, {}), components: [Material(width: {})]),"#,
                at + 10,
                at % 30
            )
        }));
        entities += r#"(prefab: "p", position: (9, 300), components: [Material(name: "wave")]),
            (prefab: "p", position: (9, 310), components: [Material(enabled: false)])"#;
        let mut play = Play::new(
            &format!("(entities: [{entities}])"),
            &[("project.ron", project), ("prefabs/p.ron", &prefab)],
        );
        play.run(2);
        assert_eq!(calls(&play), ["outline", "wave", ""], "{layer}");
        let widths = [2.0].into_iter().chain((0..200).map(|at| (at % 30) as f32));
        assert_eq!(numbers(&play, "width"), Vec::from_iter(widths));
        assert_eq!(numbers(&play, "amplitude"), [3.0]);
    }
}

#[test]
fn a_script_dissolves_its_entity_as_it_dies() {
    let script = r#"
        on start { wait 0.1; self.hurt(9) }
        on death {
            self.Material.name = "dissolve"
            self.Material.amount = 0
            tween(self.Material.amount, 1, 0.5)
            wait 0.6
            destroy()
        }"#;
    let mut play = scripted("Material", script, &[]);
    assert_eq!(calls(play.run(3)), [""]);
    let amounts = play.watch(50, |play| numbers(play, "amount")).concat();
    assert!(amounts.is_sorted() && amounts.len() > 30, "{amounts:?}");
    assert_eq!((amounts[0], amounts[amounts.len() - 1]), (0.0, 1.0));
    assert_eq!((play.count("it"), said(&mut play).len()), (0, 0));
}

#[test]
fn another_material_starts_afresh_and_the_first_comes_back_as_it_was_baked() {
    let script = r#"on start {
        log("{self.Material.amount} {self.Material.edge}")
        self.Material.amount = 7
        log("{self.Material.amount}")
        tween(self.Material.amount, 0, 1)
        wait 0.1
        self.Material.name = "radial_fill"
        wait 0.1
        log("{self.Material.amount}")
        self.Material.name = "dissolve"
        log("{self.Material.amount}")
        self.Material.name = none
        self.Material.amount = 1
    }"#;
    let mut play = scripted(r#"Material(name: "dissolve", amount: 0.3, edge: 0.1)"#, script, &[]);
    let said = said(play.run(30));
    assert_eq!(said[..4], ["0.3 0.1", "1", "0.75", "0.3"]);
    assert!(said[4].starts_with("13: ") && said[4].contains("no such parameter"), "{said:?}");
    assert_eq!(calls(&play), [""]);
}

#[test]
fn written_parameters_are_in_the_hash_whatever_their_order_in_the_shader() {
    let played = |declarations: &str, to: f32| {
        let shader = format!(
            "{declarations}\nfn shade(pixel: Pixel) -> Color {{ return pixel.color * heat * cold; }}"
        );
        let script = format!("on start {{ self.Material.cold = 5; tween(self.Material.heat, {to}, 0.1) }}");
        let mut play = scripted(r#"Material(name: "own")"#, &script, &[("materials/own.wgsl", &shader)]);
        play.run(12);
        (play.game.hash(), numbers(&play, "heat"), numbers(&play, "cold"))
    };
    let first = played("var<private> heat = 1.0; var<private> cold = 2.0;", 3.0);
    assert_eq!((&first.1[..], &first.2[..]), (&[3.0][..], &[5.0][..]));
    assert_eq!(
        played("var<private> added = vec2f(); var<private> cold = 2.0; var<private> heat = 1.0;", 3.0),
        first
    );
    assert_ne!(played("var<private> heat = 1.0; var<private> cold = 2.0;", 4.0).0, first.0);
}

#[test]
fn culling_allows_for_a_reach_that_is_baked_or_written() {
    let entity = |x, more: &str| {
        format!(
            r#"(position: ({x}, 50), components: [Sprite, Material(name: "wave", amplitude: 20)], {more}),"#
        )
    };
    let widen = r#"rules: [(on: Start, then: [SetField(field: "Material.amplitude", to: 90)])]"#;
    let entities = [entity(-15, ""), entity(-80, ""), entity(-81, widen), entity(-300, widen)].concat();
    let mut play = Play::new(&format!("(entities: [{entities}])"), &[]);
    let seen = shaded(play.run(2)).into_iter().map(|it| (it.instance.position.x, it.block.reach));
    assert_eq!(Vec::from_iter(seen), [(-15.0, 20.0), (-81.0, 90.0)]);
}

#[test]
fn nine_slices_share_one_block_whose_area_covers_them_all() {
    let atlas = r#"(images: ["assets/strip.png"], frames: [(name: "strip", borders: (left: 4, top: 4, right: 4, bottom: 4))])"#;
    let scene = r#"(entities: [(position: (100, 50), components: [Sprite(frame: "strip"), NineSlice(size: (80, 40)), Material(name: "wave")])])"#;
    let mut play = Play::new(scene, &[("atlases/main.ron", atlas)]);
    let slices = shaded(play.run(1));
    assert_eq!(
        (slices.len(), play.game.draw_list().shading.blocks.len(), slices[0].block.reach),
        (9, 1, 0.0)
    );
    let area = glam::Affine2::from_cols_array(&slices[0].block.area);
    assert!(area.transform_point2(glam::vec2(60.0, 70.0)).abs_diff_eq(glam::Vec2::Y, 1e-5));
}

#[test]
fn tiles_are_shaded_on_the_gpu_and_as_sprites() {
    let map = |rows: usize, speed| {
        format!(
            r#"(tile_set: "ground", material: (name: "wave", speed: {speed}), rows: {:?}),"#,
            vec!["0*20"; rows]
        )
    };
    let mut play = Play::new(&format!("(tile_maps: [{} {}])", map(20, 5), map(1, 7)), &[]);
    assert_eq!(numbers(play.run(2), "speed"), [7.0; 20]);
    let list = play.game.draw_list();
    assert_eq!((calls(&play), list.tiles.count), (vec!["wave"; 2], 400));
    assert!(list.shading.blocks[list.tiles.grids[0].block as usize].parameters.contains(&5.0));
}

#[test]
fn an_effects_particles_are_one_call_although_others_were_born_between_them() {
    let emitter =
        |effect| format!(r#"(position: (200, 200), components: [Emitter(effect: "{effect}", rate: 600)]),"#);
    let files = [("effects/plain.ron", "()"), ("effects/shaded.ron", r#"(material: (name: "multiply"))"#)];
    let mut play = Play::new(&format!("(entities: [{} {}])", emitter("shaded"), emitter("plain")), &files);
    assert_eq!(calls(play.run(12)), ["", "multiply"]);
    about(shaded(&play).len() as f32, play.drawn().len() as f32, 2.0);
}

#[test]
fn a_widgets_parameter_follows_a_value_and_its_text_stays_plain() {
    let hud = r#"(role: Hud, widgets: [(layout: Row, children: [(
        size: (40, 40), icon: "builtin/disc", text: "x", repeat: (count: 2, value: "b"),
        material: (name: "radial_fill", follow: [(parameter: "amount", value: "b", of: "a"), (parameter: "start", value: "a", empty: 6, full: 5)]),
    )])])"#;
    let scene = r#"(screens: ["hud"], rules: [(on: Start, then: [Set(value: "a", to: 4)])])"#;
    let mut play = Play::new(scene, &[("screens/hud.ron", hud)]);
    assert_eq!(numbers(play.run(30), "amount"), [0.25, 0.5]);
    assert_eq!(numbers(&play, "start"), [2.0; 2]);
    assert_eq!(calls(&play), ["radial_fill", "", "radial_fill", ""]);
    assert!(play.drawn()[0].position.x < play.drawn()[1].position.x);
}

#[test]
fn a_pause_stops_the_worlds_time_and_not_the_screens() {
    let mut play = scripted(r#"Material(name: "wave")"#, "on start { wait 0.5; pause() }", &[]);
    let list = &play.run(60).game.draw_list().shading;
    about(list.time, 0.5, 0.04);
    about(list.screen_time, 1.0, 0.02);
}
