//! Saved structs, lists, maps and vectors mean the same to every version of their game.

use tickloft_shared::save::Save;

use crate::saved_names::launch;

#[test]
fn fields_are_found_by_name_and_a_new_one_has_its_default() {
    let save = &mut Save::default();
    let first = "enum Kind { Bow, Ice }\nstruct Tower { at: vector, kind: Kind, name: text<6>, old: bool }
        save var towers: list<Tower, 3>\nsave var home = (0, 0)";
    let build =
        r#"towers.push(Tower((1.5, -2), Ice, "Frosty")); towers.push(Tower(kind: Bow)); home = (3, 4)"#;
    launch(save, first, build);
    let second = "enum Kind { Axe, Frost was Ice, Bow }
        struct Tower { level = 1, name: text<9>, sort: Kind was kind, at: vector }
        save var built: list<Tower, 8> was towers\nsave var home = (0, 0)";
    let expected = r#"[Tower(level: 1, name: "Frosty", sort: Frost, at: (1.5, -2)), Tower(level: 1, name: "", sort: Bow, at: (0, 0))] (3, 4)"#;
    for _ in 0..2 {
        assert_eq!(launch(save, second, r#"log("{built} {home}")"#), expected);
    }
}

#[test]
fn a_list_that_shrinks_and_grows_again_has_lost_nothing() {
    let (save, version) =
        (&mut Save::default(), |capacity: u32| format!("save var all: list<number, {capacity}>"));
    launch(save, &version(4), "all = [1, 2, 3, 4]");
    assert_eq!(launch(save, &version(2), "log(all)"), "[1, 2]");
    assert_eq!(launch(save, &version(9), "log(all)"), "[1, 2, 3, 4]");
}

#[test]
fn nested_arrays_keep_their_cells_when_either_side_changes() {
    let save = &mut Save::default();
    let version =
        |members: &str, rows: u32| format!("enum W {{ {members} }}\nsave var won = [[9; W.length]; {rows}]");
    launch(save, &version("A, B", 2), "won[0][A] = 1; won[0][B] = 2; won[1][B] = 3");
    assert_eq!(
        launch(save, &version("C, B, A", 3), "won[2][C] = 0; log(won)"),
        "[[9, 2, 1], [9, 3, 9], [0, 9, 9]]"
    );
    assert_eq!(launch(save, &version("A, C", 3), "log(won); won[0][A] += 0"), "[[1, 9], [9, 9], [9, 0]]");
}

#[test]
fn a_map_follows_its_keys_when_they_are_reordered_or_removed() {
    let save = &mut Save::default();
    let version =
        |members: &str| format!("enum W {{ {members} }}\nsave var best: map<W, list<number, 2>, 4>");
    launch(save, &version("A, B, C"), "best[A].push(1); best[B] = [2, 2]; best[C].push(3)");
    assert_eq!(launch(save, &version("D, C, A"), "log(\"{best} {best[A]}\")"), "[C: [3], A: [1]] [1]");
}
