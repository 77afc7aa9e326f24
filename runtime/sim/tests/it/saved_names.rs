//! A save means the same to every version of its game, however enums and tables change.

use tickloft_shared::replay::Replay;
use tickloft_shared::save::{Save, saved_values};
use tickloft_sim::{Game, Options};

use crate::play::bake;

/// Starts one version of a game from the save, saves it again, and gives what it logged. A recording of that start
/// must begin the same.
pub fn launch(save: &mut Save, declarations: &str, start: &str) -> String {
    let script = format!("{declarations}\non start {{ {start} }}");
    let pack = bake(r#"(script: "s")"#, &[("scripts/s.tick", &script)], &[]);
    let saved = save.values(&pack);
    let written = tickloft_shared::replay::Start::new(&pack, 0, None, &saved).to_string();
    let recorded = Replay::from_text(&written).unwrap();
    assert_eq!(recorded.misfits(&pack, &written), []);
    let mut again = Game::new(pack.clone(), Options::default().starting_as(&recorded.start, &pack)).unwrap();
    let mut game = Game::new(pack.clone(), Options { saved, ..Options::default() }).unwrap();
    assert_eq!(game.hash(), again.hash(), "{written}");

    saved_values(&pack).for_each(|(value, _)| save.set(&pack, value, game.value(value)));
    *save = Save::from_bytes(&save.to_bytes()).unwrap();
    assert!(!save.lacks_names(&pack));
    let mut said = String::new();
    game.drain_script_log(|line| said += line.text);
    said
}

#[test]
fn a_member_keeps_its_meaning_and_one_that_is_removed_becomes_no_other() {
    let version = |members: &str| {
        format!("enum Weapon {{ {members} }}\nsave var weapon = Weapon.Knife\nsave var shots = [0; 5]")
    };
    let show = r#"log("{weapon}:"); for each in Weapon { log(" {each} {shots[each]}") }"#;
    let save = &mut Save::default();
    launch(
        save,
        &version("Knife, Wand, Axe"),
        "weapon = Weapon.Axe; shots[Weapon.Wand] = 5; shots[Weapon.Axe] = 9",
    );
    assert_eq!(launch(save, &version("Knife, Bow, Wand, Axe"), show), "Axe: Knife 0 Bow 0 Wand 5 Axe 9");
    assert_eq!(
        launch(save, &version("Wand, Knife, Spear, Club"), show),
        "Knife: Wand 5 Knife 0 Spear 0 Club 0"
    );
    assert_eq!(launch(save, &version("Hatchet was Axe, Knife"), show), "Hatchet: Hatchet 9 Knife 0");
    assert_eq!(launch(save, &version("Knife, Wand, Axe"), show), "Axe: Knife 0 Wand 5 Axe 9");
}

#[test]
fn a_row_is_known_by_its_key_or_else_by_its_first_distinct_names_or_else_by_its_first_column() {
    for (columns, before, after) in [
        ("name: text, key id: number", r#""a", 1; "b", 2"#, r#""b", 3; "a", 1; "c", 2"#),
        (
            "cost: number, group: text, name: text",
            r#"1, "x", "a"; 2, "x", "b""#,
            r#"2, "x", "c"; 1, "x", "a"; 7, "x", "b""#,
        ),
        ("id: number, cost: number", "10, 1; 20, 2", "30, 2; 10, 1; 20, 5"),
        ("name: text, cost: number", r#""a", 1; "b", 2"#, r#""c", 2; "a", 1; "better" was "b", 2"#),
    ] {
        let version = |rows: &str| {
            format!(
                "table shop({columns}) {{\n{}\n}}\nsave var last = shop[0]\nsave var bought = [0; 3]",
                rows.replace("; ", "\n")
            )
        };
        let save = &mut Save::default();
        launch(save, &version(before), "last = shop[1]; bought[last] = 4");
        let said =
            launch(save, &version(after), r#"log("{number(last)} {bought[0]} {bought[1]} {bought[last]}")"#);
        assert_eq!(said, "2 0 0 4", "{columns}");
    }
}

#[test]
fn a_save_of_places_is_read_in_the_present_order_and_then_holds_names() {
    let save = &mut Save::default();
    // Numbers are saved just as the first release saved members.
    launch(save, "save var weapon = 0\nsave var shots = [0; 3]", "weapon = 1; shots[1] = 9");
    let version = |members| {
        format!("enum Weapon {{ {members} }}\nsave var weapon = Weapon.Knife\nsave var shots = [0; 3]")
    };
    let show = r#"log("{weapon} {shots[weapon]}")"#;
    let script = format!("{}\non start {{ {show} }}", version("Knife, Axe"));
    assert!(save.lacks_names(&bake(r#"(script: "s")"#, &[("scripts/s.tick", &script)], &[])));
    assert_eq!(launch(save, &version("Knife, Axe"), show), "Axe 9");
    assert_eq!(launch(save, &version("Knife, Bow, Axe"), show), "Axe 9");
}
