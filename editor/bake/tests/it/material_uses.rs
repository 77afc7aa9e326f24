//! What `check` says of the values that are given to materials' parameters, and of masks.

use crate::*;

const SHADE: &str = "\nfn shade(pixel: Pixel) -> Color { return pixel.color; }";

/// A scene that places the prefab `p`, whose second line is `line`.
fn placed(line: &str, more: &[(&str, &str)]) -> Folder {
    let prefab = format!("(\n{line}\n)");
    let files = [("prefabs/p.ron", prefab.as_str()), ("scenes/main.ron", r#"(entities: [(prefab: "p")])"#)];
    Folder::with(&[&files, more].concat())
}

fn scripted(material: &str, statement: &str, more: &[(&str, &str)]) -> Project {
    let script = format!("on start {{\n{statement}\n}}");
    let line = format!(r#"components: [Sprite, {material}, Script(name: "s")]"#);
    placed(&line, &[&[("scripts/s.tick", script.as_str())], more].concat()).open()
}

#[test]
fn each_slip_in_a_use_gives_one_problem_on_its_line() {
    for (component, words) in [
        (r#"Material(name: "outlin")"#, "did you mean `outline`?"),
        (r#"Material(name: "outline", widht: 2)"#, "has no parameter `widht`; did you mean `width`?"),
        (r#"Material(name: "outline", width: "wide")"#, "`width` must be a number"),
        (r#"Material(name: "outline", width: 99)"#, "give a number from 0 to 32"),
        (r#"Material(name: "outline", color: 1)"#, "`color` must be a colour"),
        (r#"Material(name: "outline", color: (1, 2, 3))"#, "no parameter has a value of this shape"),
        (r#"Material(name: "palette_swap", row: 1.5)"#, "must be a whole number"),
        (r#"Material(name: "palette_swap", palette: "nothing")"#, "there is no frame `nothing`"),
        ("Material(width: 2)", "parameters are given, and no material"),
        ("Mask", "this Mask has the shape of a Sprite that is not there"),
    ] {
        assert_problems(
            &placed(&format!("components: [{component}]"), &[]).open(),
            &[("prefabs/p.ron:2", words)],
        );
    }
}

#[test]
fn widgets_and_effects_are_checked_alike() {
    let follow =
        |parameter| format!(r#"(name: "outline", follow: [(parameter: "{parameter}", value: "a")])"#);
    for (material, words) in [
        (r#""outline""#.to_owned(), r#"write `(name: "outline")`"#),
        (r#"(name: "outline", enabled: false)"#.to_owned(), "only a component has `enabled`"),
        (follow("colr"), "did you mean `color`?"),
        (follow("color"), "`color` cannot follow a value"),
    ] {
        let folder = Folder::with(&[
            ("project.ron", r#"(name: "Test", start: "main", values: [(name: "a")])"#),
            ("effects/e.ron", &format!("(\nmaterial: {material})")),
            ("screens/s.ron", &format!("(widgets: [(\nmaterial: {material})])")),
        ]);
        assert_problems(&folder.open(), &[("effects/e.ron:2", words), ("screens/s.ron:2", words)]);
    }
}

#[test]
fn an_instance_is_checked_against_its_prefabs_material_unless_it_names_another() {
    let scene = r#"(entities: [
        (prefab: "p", components: [Material(width: 3)]),
        (prefab: "p", components: [Material(name: "wave", speed: 3)]),
        (prefab: "p", components: [Material(speed: 3)]),
    ])"#;
    let folder =
        placed(r#"components: [Material(name: "outline", width: 2)]"#, &[("scenes/main.ron", scene)]);
    assert_problems(&folder.open(), &[("scenes/main.ron:4", "`outline` has no parameter `speed`")]);
}

#[test]
fn scripts_are_checked_against_the_parameters_that_there_are() {
    for (statement, place, words) in [
        ("self.Material.widht = 1", "scripts/s.tick:2", "did you mean `width`?"),
        ("self.Material.color = 1", "scripts/s.tick:2", "color"),
        (r#"self.Material.name = "disolve""#, "scripts/s.tick:2", "did you mean `dissolve`?"),
        ("tween(self.Material.grain, 1, 1)", "prefabs/p.ron", "no material of its has that"),
    ] {
        assert_problems(&scripted(r#"Material(name: "outline")"#, statement, &[]), &[(place, words)]);
    }
}

#[test]
fn a_parameter_that_has_two_types_is_named_with_its_material() {
    let [pair, flag] = ["vec2f(1, 2)", "true"].map(|start| format!("var<private> width = {start};{SHADE}"));
    let (pair, flag) = (("materials/pair.wgsl", pair.as_str()), ("materials/flag.wgsl", flag.as_str()));
    // The project's own material keeps the short name from a ready one.
    assert_problems(&scripted(r#"Material(name: "pair")"#, "self.Material.width = (3, 4)", &[pair]), &[]);
    assert_problems(
        &scripted(r#"Material(name: "outline")"#, "self.Material.outline.width = 3", &[pair]),
        &[],
    );
    assert_problems(
        &scripted(r#"Material(name: "pair")"#, "self.Material.pair.width = (3, 4)", &[pair, flag]),
        &[],
    );
    let ambiguous = scripted(r#"Material(name: "pair")"#, "self.Material.width = (3, 4)", &[pair, flag]);
    assert_problems(&ambiguous, &[("scripts/s.tick:2", "materials give it different types")]);
}

#[test]
fn a_scene_loads_the_pages_of_its_materials_textures_and_no_other_scene_does() {
    let folder = placed(
        r#"components: [Sprite(frame: "hero"), Material(name: "palette_swap", palette: "colors")]"#,
        &[
            // The first page also has the built-in frames, so every scene loads it.
            ("atlases/cast.ron", r#"(images: ["assets/hero.png"])"#),
            ("atlases/palettes.ron", r#"(images: ["assets/colors.png"])"#),
            ("scenes/other.ron", r#"(entities: [(components: [Sprite(frame: "hero")])])"#),
        ],
    );
    folder.draw("assets/hero.png", 8, 8, |_, _| GREEN);
    folder.draw("assets/colors.png", 2, 2, |_, _| RED);
    let baked = folder.bake(Keep::Reached);
    let page = frame(&baked, "colors").page;
    let loads = baked.pack.scenes.iter().map(|scene| (scene.pages.contains(&page), scene.materials.len()));
    assert_eq!(Vec::from_iter(loads), [(true, 1), (false, 0)]);
}
