//! Tables whose rows come from a CSV file.

use fastrand::Rng;
use tickloft_bake::{BakeExt, Baker, Keep};
use tickloft_project::{Asset, Problem, Project};
use tickloft_shared::ids::RefKind;

use crate::{Folder, assert_problems};

const SCRIPT: &str = r#"enum Kind { Melee, Ranged }
table cards(key id: text<8>, cost: number, rare: bool, kind: Kind, shot: prefab) from "data/cards.csv"
scene var costs = cards.cost
scene var rare = cards.rare
scene var kinds = cards.kind
on start { spawn(cards[a].shot) }
scene var a = 0"#;

fn folder(csv: &str) -> Folder {
    let files = [("scenes/main.ron", r#"(script: "s")"#), ("prefabs/arrow.ron", "()")];
    Folder::with(&[&files[..], &[("scripts/s.tick", SCRIPT), ("data/cards.csv", csv)]].concat())
}

/// The costs, the kinds and the rarities.
fn cells(project: &Project) -> Vec<Vec<f64>> {
    let baked =
        Baker::default().bake(project, Keep::Everything).unwrap_or_else(|problems| panic!("{problems}"));
    let values = baked.pack.settings().values.iter().skip(1);
    values.map(|spec| (0..spec.count as usize).map(|item| spec.start_of(item)).collect()).collect()
}

#[test]
fn a_table_reads_the_same_however_a_spreadsheet_saved_it() {
    for csv in [
        "id,cost,rare,kind,shot\naxe,1234.5,false,Melee,\nbow,-0.25,true,Ranged,arrow",
        "\u{feff}id;cost;rare;kind;shot\r\naxe;1.234,5;FALSCH;melee;\r\nbow;-0,25;WAHR;ranged;arrow\r\n;;;;\r\n",
        "sep=;\nCards, second draft\n\nKind;Notes;ID;Cost (gold);Rare?;Shot\nMelee;\"two\nlines\";axe;1 234,50;;\n\nRanged;;bow;−25%;x; arrow ",
        "id\tcost\trare\tkind\tshot\n# a note\naxe\t\"$1,234.50\"\tNo\nbow\t(2.5E-1)\t1\tRanged\tarrow\n",
    ] {
        assert_eq!(cells(&folder(csv).open()), [[1234.5, -0.25], [0.0, 1.0], [0.0, 1.0]], "{csv}");
    }
}

#[test]
fn a_mistake_is_shown_at_the_files_own_line() {
    let header = "id;cost;rare;kind;shot\naxe;1;;;\n";
    for (row, words) in [
        ("axe;2", "an earlier row has the key `axe`"),
        ("bow;two", "`two` is not a number"),
        ("bow;1.2.2026", "is not a number"),
        ("bow;1,250", "as thousands or as decimals"),
        ("bow;1;maybe", "is not true or false"),
        ("bow;1;;Rangd", "did you mean `Ranged`?"),
        ("bow;1;;;arow", "did you mean `arrow`?"),
        ("bow;1;;;arrow;more", "has 6 cells"),
        ("\"bow;1", "never closed"),
        ("longer than eight;1", "room for 8"),
    ] {
        assert_problems(&folder(&format!("{header}{row}")).open(), &[("data/cards.csv:3", words)]);
    }
    assert_problems(&folder("id,cots,rare,kind,shot\naxe").open(), &[("data/cards.csv:1", "is it `cots`?")]);
    assert_problems(
        &folder(&format!("{header}bow;2\nTotal;3")).open(),
        &[("data/cards.csv:4", "a row of totals")],
    );
    assert_problems(&folder("id;cost;rare;kind;shot").open(), &[("scripts/s.tick:2", "from 1 to")]);
    let missing = folder("");
    missing.write("scripts/s.tick", SCRIPT.replace("cards.csv", "crads.csv"));
    assert_problems(&missing.open(), &[("scripts/s.tick:2", "crads.csv")]);
}

#[test]
fn an_open_project_follows_the_file_and_a_rename_rewrites_it() {
    let folder = folder("id,cost,rare,kind,shot\narrow,1,,,arrow\n");
    let mut project = folder.open();
    assert_eq!(cells(&project)[0], [1.0]);
    folder.write("data/cards.csv", "id,cost,rare,kind,shot\narrow,25,,,arrow\n");
    assert_eq!(cells(&project)[0], [25.0]);
    project.doc = project.renamed(&Asset::new(RefKind::Prefab, "arrow"), "bolt").unwrap();
    project.save().unwrap();
    assert_eq!(folder.read("data/cards.csv"), "id,cost,rare,kind,shot\narrow,25,,,bolt\n");
}

#[test]
fn any_file_is_read_or_refused_at_a_line() {
    let parts = [
        ",", ",", ";", "\n", "\r\n", "\"", "1", "1,5", ".", "%", "é", "axe", "Ranged", "x", " ", "arrow",
        "\u{1a}", "\t",
    ];
    let (folder, mut rng) = (folder(""), Rng::with_seed(4));
    let project = folder.open();
    for round in 0..200 {
        // Each has another length, since a file that changes twice in a moment can keep its time.
        let mut csv = format!("id,cost,rare,kind,shot{}\n", " ".repeat(round * 200));
        (0..rng.usize(..20)).for_each(|_| csv += rng.choice(parts).unwrap());
        folder.write("data/cards.csv", &csv);
        let is_placed = |problem: &Problem| problem.line > 0 && !problem.to_string().is_empty();
        assert!(project.check().iter().all(is_placed), "{csv}");
    }
}

#[test]
fn renaming_data_follows_its_fields_onto_screens_and_into_recordings() {
    let folder = Folder::with(&[
        ("scripts/s.tick", "struct Card { cost: number }\nsave var hand: list<Card, 2>"),
        (
            "screens/hud.ron",
            r#"(widgets: [(repeat: (count: 2, value: "hand.index"), text: "{hand.cost:02}")])"#,
        ),
        ("replays/r.replay", "expect hand.length == 0\n"),
    ]);
    let mut project = folder.open();
    assert!(project.renamed(&Asset::new(RefKind::Value, "hand.cost"), "price").is_err());
    project.doc = project.renamed(&Asset::new(RefKind::Value, "hand"), "deck").unwrap();
    project.save().unwrap();
    assert!(folder.read("scripts/s.tick").ends_with("save var deck: list<Card, 2> was hand"));
    assert_eq!(
        folder.read("screens/hud.ron"),
        r#"(widgets: [(repeat: (count: 2, value: "deck.index"), text: "{deck.cost:02}")])"#
    );
    assert_eq!(folder.read("replays/r.replay"), "expect deck.length == 0\n");
}
