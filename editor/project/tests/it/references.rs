//! Where things are used, and renaming them.

use tickloft_bake::Keep;
use tickloft_project::{Asset, Project};
use tickloft_shared::ids::RefKind;
use tickloft_shared::replay::{Encoder, MadeWith, Replay, Start};

use crate::{Folder, bake, problems};

/// A copy of the showcase, which uses nearly every kind of name.
fn showcase() -> Folder {
    fn copy(from: &std::path::Path, prefix: &str, to: &Folder) {
        for entry in std::fs::read_dir(from).unwrap().flatten() {
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            match entry.path().is_dir() {
                true => copy(&entry.path(), &format!("{name}/"), to),
                false => to.write(&name, std::fs::read(entry.path()).unwrap()),
            }
        }
    }
    let folder = Folder::empty();
    copy(concat!(env!("CARGO_MANIFEST_DIR"), "/../../projects/showcase").as_ref(), "", &folder);
    folder
}

fn rename(project: &mut Project, kind: RefKind, old: &str, new: &str) {
    project.doc = project.renamed(&Asset::new(kind, old), new).unwrap();
}

#[test]
fn a_rename_follows_a_name_that_a_rule_writes_into_a_field() {
    let gun = r#"(components: [Spawner(prefab: "gun")], rules: [(on: Start, then: [SetField(field: "Spawner.prefab", to: "shot")])])"#;
    let folder = Folder::with(&[("prefabs/gun.ron", gun), ("prefabs/shot.ron", "()")]);
    let mut project = folder.open();
    rename(&mut project, RefKind::Prefab, "shot", "bolt");
    project.save().unwrap();
    assert_eq!(folder.read("prefabs/gun.ron"), gun.replace("shot", "bolt"));
}

#[test]
fn renaming_every_file_and_declared_name_of_the_showcase_breaks_nothing_and_undoes_byte_for_byte() {
    let folder = showcase();
    let (mut project, files) = (folder.open(), folder.contents());
    let (start, problems_before) = (project.doc.clone(), problems(&project).len());
    let baked = bake(&project, Keep::Everything);
    let mut assets: Vec<_> = project.assets().into_iter().map(|(_, asset)| asset).collect();
    for &kind in RefKind::ALL {
        assets.extend(project.declared(kind).iter().map(|name| Asset::new(kind, name)));
    }
    assets.extend(baked.pack.header.tags.iter().map(|name| Asset::new(RefKind::Tag, name)));
    assets.extend(baked.pack.header.signals.iter().map(|name| Asset::new(RefKind::Signal, name)));
    assets.extend(baked.debug.clips.iter().map(|clip| Asset::new(RefKind::Clip, &clip.name)));
    let mut refused = Vec::new();
    for asset in &assets {
        match project.renamed(asset, &format!("{}_new", asset.name)) {
            Ok(doc) => project.doc = doc,
            Err(_) => refused.push(asset.name.as_str()),
        }
    }
    assert_eq!(refused, ["main", "effects", "music"], "the default layer and buses");
    assert_eq!(problems(&project).len(), problems_before, "{:#?}", problems(&project));
    project.save().unwrap();
    assert_eq!(problems(&folder.open()).len(), problems_before);
    assert!(folder.path("sounds/theme_new.ogg").exists() && !folder.path("sounds/theme.ogg").exists());

    project.doc = start;
    project.save().unwrap();
    assert!(folder.contents() == files);
}

#[test]
fn a_renamed_value_is_followed_by_texts_and_tables_and_keeps_players_saves() {
    let folder = Folder::with(&[
        ("project.ron", r#"(name: "G", start: "main", values: [(name: "best", scope: Save)])"#),
        ("screens/hud.ron", r#"(widgets: [(text: "{{best}} {best:05} {bestest}")])"#),
        ("strings/a.csv", "key;en\r\ntop;Best: { best }\r\n"),
    ]);
    let mut project = folder.open();
    let uses = project.uses(&[Asset::new(RefKind::Value, "best")]);
    let places: Vec<_> = uses.iter().map(|it| (it.file.as_str(), it.line)).collect();
    assert_eq!(places, [("screens/hud.ron", 0), ("strings/a.csv", 2)]);
    rename(&mut project, RefKind::Value, "best", "record");
    project.save().unwrap();
    assert!(folder.read("screens/hud.ron").contains("{{best}} {record:05} {bestest}"));
    assert_eq!(folder.read("strings/a.csv"), "key;en\r\ntop;Best: { record }\r\n");
    assert!(folder.read("project.ron").contains(r#"id: "best""#));
}

#[test]
fn a_renamed_frame_leaves_its_source_art_alone() {
    let folder = Folder::with(&[
        ("atlases/main.ron", r#"(images: ["assets/a.png"])"#),
        ("scenes/main.ron", r#"(entities: [(id: "e", components: [Sprite(frame: "a")])])"#),
    ]);
    let art = folder.draw("assets/a.png", 6, 4, |_, _| [255; 4]);
    let mut project = folder.open();
    rename(&mut project, RefKind::Frame, "a", "hero");
    project.save().unwrap();
    assert_eq!(crate::frame(&folder.bake(Keep::Reached), "hero").stored_size(), glam::vec2(6.0, 4.0));
    assert!(art.exists());
}

#[test]
fn renaming_a_frame_counts_its_sheets_prefix() {
    let sheet = |prefix| {
        format!(
            r#"(image: "assets/a.png", prefix: "{prefix}", regions: [(name: "key", at: (0, 0), size: (2, 2))])"#
        )
    };
    let atlas = format!("(sheets: [{}, {}])", sheet("red/"), sheet(""));
    let folder = Folder::with(&[("atlases/main.ron", &atlas)]);
    folder.draw("assets/a.png", 4, 4, |_, _| [255; 4]);
    let mut project = folder.open();
    let refusal = project.renamed(&Asset::new(RefKind::Frame, "red/key"), "door").unwrap_err();
    assert_eq!(refusal, "The frames of this sheet start with `red/`.");
    rename(&mut project, RefKind::Frame, "key", "coin");
    rename(&mut project, RefKind::Frame, "red/key", "red/door");
    let frames: Vec<_> = bake(&project, Keep::Everything).frame_sources.into_keys().collect();
    assert_eq!(frames, ["coin", "red/door"]);
}

#[test]
fn a_rename_is_refused_onto_a_taken_name_and_while_a_file_cannot_be_read() {
    let folder = Folder::with(&[("prefabs/a.ron", "()"), ("prefabs/b.ron", "()")]);
    let a = Asset::new(RefKind::Prefab, "a");
    assert_eq!(folder.open().renamed(&a, "B").unwrap_err(), "Another prefab has this name.");
    assert!(folder.open().renamed(&a, "../a").unwrap_err().starts_with("A name cannot"));
    assert!(folder.open().renamed(&a, "A").is_ok());
    folder.write("scenes/other.ron", "(entities: [(prefab: \"a\"");
    assert!(folder.open().renamed(&a, "c").unwrap_err().starts_with("scenes/other.ron has errors"));
}

#[test]
fn a_rename_reaches_scripts_and_their_settings_and_leaves_comments_and_locals_alone() {
    let gun = "// A bullet for each score.\nuse aim\nsetting shot: prefab = \"bullet\"\n\
               on tick {\n    let bullet = far()\n    spawn(\"bullet\")\n    spawn(shot)\n    score += bullet\n    log(\"{score}\")\n}\n";
    let folder = Folder::with(&[
        ("project.ron", r#"(name: "G", start: "main", values: [(name: "score")])"#),
        ("scripts/gun.tick", gun),
        ("scripts/aim.tick", "fn far() -> number { 3 }\n"),
        ("prefabs/bullet.ron", "()"),
        ("prefabs/ship.ron", r#"(components: [Script(name: "gun")])"#),
        (
            "scenes/main.ron",
            r#"(entities: [(id: "a", prefab: "ship", components: [Script(shot: "bullet")])])"#,
        ),
    ]);
    let mut project = folder.open();
    let uses = project.uses(&[Asset::new(RefKind::Prefab, "bullet")]);
    assert_eq!(uses.iter().map(|it| it.line).collect::<Vec<_>>(), [0, 3, 6], "{:?}", problems(&project));
    let refusal = project.renamed(&Asset::new(RefKind::Value, "score"), "my score").unwrap_err();
    assert!(refusal.starts_with("A script cannot use this name"), "{refusal}");
    rename(&mut project, RefKind::Prefab, "bullet", "shots/pellet");
    rename(&mut project, RefKind::Value, "score", "points");
    rename(&mut project, RefKind::Script, "aim", "maths");
    rename(&mut project, RefKind::Script, "gun", "cannon");
    project.save().unwrap();
    let expected = gun.replace("\"bullet\"", "\"shots/pellet\"").replace("score +=", "points +=");
    assert_eq!(
        folder.read("scripts/cannon.tick"),
        expected.replace("{score}", "{points}").replace("aim", "maths")
    );
    assert!(folder.read("scenes/main.ron").contains(r#"shot: "shots/pellet""#));
    folder.bake(Keep::Reached);
}

#[test]
fn a_rename_reaches_recordings_and_leaves_their_commands_and_comments_alone() {
    let text = "start main # main\r\nhold hold aim.left for 2, expect count coin == 1\r\n\
                expect x of rock > 1, press \"hold\", expect scene main, expect not text \"@hi\"\r\n";
    let folder = Folder::with(&[
        ("project.ron", r#"(name: "G", start: "main", actions: [(name: "hold")], axes: [(name: "aim")])"#),
        ("prefabs/coin.ron", r#"(tags: ["coin"])"#),
        ("prefabs/rock.ron", "()"),
        ("strings/a.csv", "key,en\nhi,Hello\n"),
        ("replays/a.replay", text),
    ]);
    let mut project = folder.open();
    let pack = bake(&project, Keep::Reached).pack;
    let start = Start::new(&pack, 1, Some("main".into()), &[]);
    folder.write("replays/b.replay", Encoder::new(&pack, MadeWith::now(&pack), &start).finish());
    let uses = project.uses(&[Asset::new(RefKind::Action, "hold")]);
    assert_eq!(uses.iter().map(|it| (&*it.file, it.line)).collect::<Vec<_>>(), [("replays/a.replay", 2)]);

    rename(&mut project, RefKind::Scene, "main", "level one");
    rename(&mut project, RefKind::Action, "hold", "grab");
    rename(&mut project, RefKind::Axis, "aim", "look");
    rename(&mut project, RefKind::Prefab, "coin", "gem");
    rename(&mut project, RefKind::Prefab, "rock", "stone");
    rename(&mut project, RefKind::Text, "@hi", "@hello");
    project.save().unwrap();
    let expected = "start \"level one\" # main\r\nhold grab look.left for 2, expect count coin == 1\r\n\
        expect x of stone > 1, press \"hold\", expect scene \"level one\", expect not text \"@hello\"\r\n";
    assert_eq!(folder.read("replays/a.replay"), expected);
    let compact = Replay::from_bytes(&project.read_data("replays/b.replay").unwrap()).unwrap();
    assert_eq!(compact.start.scene.as_deref(), Some("level one"));
}

#[test]
fn keys_and_the_values_that_scripts_declare_are_renamed_and_players_keep_their_saves() {
    let script = "save var best = 0 // For good.\nscene var title: text = \"@top\"\non tick { best += 1 }\n";
    let folder = Folder::with(&[
        ("scenes/main.ron", r#"(script: "game", screens: ["hud"])"#),
        ("scripts/game.tick", script),
        ("screens/hud.ron", r#"(widgets: [(text: "@top"), (text: "{best}")])"#),
        ("strings/a.csv", "key,en\ntop,Best {best}\nlow,Low\n"),
        ("strings/b.csv", "key,de\ntop,Rekord {best}\n"),
    ]);
    let mut project = folder.open();
    assert!(project.renamed(&Asset::new(RefKind::Text, "@top"), "@low").is_err());
    assert!(project.renamed(&Asset::new(RefKind::Value, "best"), "title").is_err());
    rename(&mut project, RefKind::Text, "@top", "@high");
    rename(&mut project, RefKind::Value, "best", "most");
    rename(&mut project, RefKind::Value, "most", "record");
    project.save().unwrap();
    let expected = script.replace("best", "record").replace("= 0", "= 0 was best").replace("@top", "@high");
    assert_eq!(folder.read("scripts/game.tick"), expected);
    assert_eq!(folder.read("strings/b.csv"), "key,de\nhigh,Rekord {record}\n");
    assert!(folder.read("screens/hud.ron").contains(r#"(text: "@high"), (text: "{record}")"#));
    let pack = folder.bake(Keep::Reached).pack;
    assert_eq!(pack.settings().values[pack.value_named("record").unwrap().index()].saved_id(), "best");
}

#[test]
fn renaming_a_scene_or_what_names_a_row_leaves_players_saves_their_meaning() {
    use tickloft_shared::save::{Save, saved_values};
    let script = "table guns(shot: prefab, cost: number) {\n\"dart\", 1\n\"pea\", 2\n}\n\
        save var gun = guns[0]\nsave var reached: scene = \"main\"\non start { spawn(gun.shot) }";
    let folder = Folder::with(&[
        ("scripts/s.tick", script),
        ("scenes/main.ron", r#"(script: "s")"#),
        ("scenes/cave.ron", "()"),
        ("prefabs/dart.ron", "()"),
        ("prefabs/pea.ron", "()"),
    ]);
    let bake = |project: &tickloft_project::Project| {
        tickloft_bake::Baker::default().bake(project, tickloft_bake::Keep::Reached).unwrap().pack
    };
    let (mut project, mut save) = (folder.open(), Save::default());
    let first = bake(&project);
    for ((value, _), name) in saved_values(&first).zip(["pea", "cave"]) {
        save.set(&first, value, &[first.number_named(value, name).unwrap()]);
    }
    for (kind, old, new) in [
        (RefKind::Prefab, "pea", "bean"),
        (RefKind::Prefab, "bean", "seed"),
        (RefKind::Scene, "cave", "mine"),
        (RefKind::Scene, "mine", "pit"),
    ] {
        project.doc = project
            .renamed(&Asset { kind: tickloft_project::AssetKind::Ref(kind), name: old.into() }, new)
            .unwrap();
    }
    project.save().unwrap();
    let last = bake(&folder.open());
    let held = save.values(&last).into_iter().map(|(value, numbers)| last.name_held(value, numbers[0]?));
    assert_eq!(Vec::from_iter(held), [Some("seed"), Some("pit")]);
}

#[test]
fn a_renamed_material_is_followed_by_every_use_and_so_is_a_frame_that_a_parameter_names() {
    let using = r#"(name: "glow", noise: "cloud", power: 2)"#;
    let folder = Folder::with(&[
        (
            "materials/glow.wgsl",
            "var<private> power = 1.0;\nvar<private> noise: Texture;\nfn shade(pixel: Pixel) -> Color { return pixel.color; }",
        ),
        ("atlases/main.ron", r#"(images: ["assets/cloud.png"])"#),
        ("tilesets/ground.ron", r#"(image: "assets/ground.png", size: (4, 4))"#),
        ("prefabs/p.ron", &format!("(components: [Material{using}])")),
        (
            "scenes/main.ron",
            &format!(r#"(tile_maps: [(tile_set: "ground", material: {using}, rows: ["0"])])"#),
        ),
        ("effects/puff.ron", &format!("(material: {using})")),
        ("screens/hud.ron", &format!("(widgets: [(material: {using})])")),
        ("scripts/s.tick", r#"on start { self.Material.name = "glow" }"#),
    ]);
    for name in ["cloud", "ground"] {
        folder.draw(&format!("assets/{name}.png"), 4, 4, |_, _| [255; 4]);
    }
    let mut project = folder.open();
    assert_eq!(project.uses(&[Asset::new(RefKind::Frame, "cloud")]).len(), 4);
    rename(&mut project, RefKind::Material, "glow", "shine");
    project.save().unwrap();
    for file in ["prefabs/p.ron", "scenes/main.ron", "effects/puff.ron", "screens/hud.ron"] {
        assert!(folder.read(file).contains(&using.replace("glow", "shine")), "{}", folder.read(file));
    }
    assert!(folder.read("scripts/s.tick").contains(r#""shine""#));
    assert_eq!(problems(&folder.open()), [""; 0]);
}

#[test]
fn a_renamed_frame_or_tile_set_is_followed_by_the_icons_in_texts_scripts_and_string_tables() {
    let texts = [
        ("screens/hud.ron", r#"(widgets: [(text: "coin {#icon coin} {{#icon coin}} {#icon=ground/0}")])"#),
        ("scripts/hero.tick", "scene var title = \"{#icon coin}\"\non start { popup(title) }\n"),
        (
            "strings/main.csv",
            "key,en\ncoins,\"{n, plural, one {a {#icon coin}} other {# {#icon  coin }}}\"\n",
        ),
        ("strings/de.po", "msgid \"paid\"\nmsgstr \"coin {#icon coin}\"\n"),
    ];
    let folder = Folder::with(&[
        ("atlases/main.ron", r#"(images: ["assets/coin.png"])"#),
        ("tilesets/ground.ron", r#"(image: "assets/coin.png")"#),
    ]);
    folder.draw("assets/coin.png", 16, 16, |_, _| [255; 4]);
    texts.iter().for_each(|(file, text)| folder.write(file, text));
    let mut project = folder.open();
    let uses = project.uses(&[Asset::new(RefKind::Frame, "coin")]);
    assert!(texts.iter().all(|(file, _)| uses.iter().any(|place| place.file == *file)), "{uses:#?}");
    rename(&mut project, RefKind::Frame, "coin", "gold");
    rename(&mut project, RefKind::TileSet, "ground", "rock");
    project.save().unwrap();
    for (file, text) in texts {
        let renamed =
            text.replace(" {#icon coin}", " {#icon gold}").replace("\"{#icon coin}", "\"{#icon gold}");
        let renamed = renamed.replace("#icon  coin", "#icon  gold").replace("ground/0", "rock/0");
        assert_eq!(folder.read(file), renamed);
    }
}
