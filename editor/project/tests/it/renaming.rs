//! Renaming from a place in a text, and replacing text across a project.

use tickloft_project::services::{self, Query, Search};

use crate::services::{HERO, at, game, with_text};
use crate::*;

const SCRIPT: &str = "scripts/hero.tick";

/// Each edit that turns the project's document into `doc`, as in `hero.tick pace>speed`.
fn edits(project: &Project, doc: tickloft_project::document::Document) -> String {
    let changes = services::file_changes(project, doc).unwrap();
    let each = changes.iter().map(|change| {
        let text = project.text(&change.path).unwrap();
        let edits = change.edits.iter().map(|(span, new)| format!(" {}>{new}", &text[span.clone()]));
        let moved = change.moves_to.iter().map(|to| format!(" moves to {to}"));
        change.path.rsplit('/').next().unwrap().to_owned() + &String::from_iter(edits.chain(moved))
    });
    Vec::from_iter(each).join("; ")
}

fn renamed(project: &Project, marked: &str, new: &str) -> String {
    services::rename(project, SCRIPT, at(project, SCRIPT, marked), new)
        .map_or_else(|why| why, |doc| edits(project, doc))
}

#[test]
fn a_rename_changes_every_use_and_nothing_else() {
    let folder = game();
    let project = folder.open();
    let cases = [
        ("let |step = other", "n", "hero.tick step>n step>n"),
        ("go |hunting", "chase", "hero.tick hunting>chase hunting>chase"),
        ("> |TOP", "MOST", "hero.tick TOP>MOST; rules.tick TOP>MOST TOP>MOST"),
        ("|harder(", "größer", "hero.tick harder>größer; rules.tick harder>größer"),
        ("setting |pace", "rate", "hero.ron pace>rate; main.ron pace>rate; hero.tick pace>rate pace>rate"),
        ("var |score", "points", "hud.ron score>points; hero.tick score>points score>points score>points"),
        (".|price", "worth", "cards.csv price>worth; hero.tick price>worth; rules.tick price>worth"),
        (
            "\"|bolt",
            "arrow",
            "bolt.ron moves to prefabs/arrow.ron; main.ron bolt>arrow bolt>arrow; hero.tick bolt>arrow",
        ),
        // Any entity may be `other`, so both scripts' variables keep one name.
        ("var |hits", "n", "foe.tick hits>n hits>n; hero.tick hits>n hits + self.hits>n + self.n hits>n"),
        // Players' saves hold these.
        (
            "= |Knife",
            "Dirk",
            "cards.csv Knife>Dirk; hero.tick Knife>Dirk Knife>Dirk; rules.tick Knife>Dirk was Knife",
        ),
        (
            "by: |cost",
            "fee",
            "hud.ron cost>fee; hero.tick cost>fee cost>fee; rules.tick cost = 1>fee = 1 was cost",
        ),
    ];
    let found = cases.map(|(marked, new, _)| renamed(&project, marked, new));
    assert_eq!(found, cases.map(|(.., expected)| expected));
}

#[test]
fn a_rename_that_would_change_the_game_is_refused() {
    let folder = game();
    let project = folder.open();
    let cases = [
        ("let |step = pace", "TOP", "scripts/hero.tick:12 would mean something else"),
        ("let |step = pace", "lives", "would mean something else"),
        ("setting |pace", "dt", "scripts/hero.tick:11 would mean something else"),
        ("var |hits", "health", "would mean something else"),
        ("var |score", "step", "would mean something else"),
        ("|harder(", "number", "cannot be used"),
        ("go |hunting", "idle", "declared twice"),
        ("> |TOP", "if", "cannot be used"),
        ("> |TOP", "1 + 1", "letters, digits"),
        ("|spawn(", "make", "the engine's"),
        ("\"|bolt", "hero", "Another prefab"),
        ("// |Cells", "x", "no name here"),
    ];
    let found = cases.iter().map(|(marked, new, why)| (marked, new, why, renamed(&project, marked, new)));
    assert_eq!(Vec::from_iter(found.filter(|(.., why, found)| !found.contains(**why))), []);
}

#[test]
fn a_label_follows_the_variable_or_the_value_of_its_entity() {
    let label = "(components: [Label(text: \"{self.worth} {self.rank}\"), Script(name: \"hero\")])";
    let folder = Folder::with(&[
        ("project.ron", "(name: \"Test\", start: \"main\", values: [(name: \"rank\", scope: Instance)])"),
        ("prefabs/coin.ron", label),
        ("strings/all.csv", "key,en\ngain,{self.worth}\nlevel,{self.rank}\n"),
        (SCRIPT, "var worth = 1\non tick { rank += 1 }"),
    ]);
    let project = folder.open();
    assert_eq!(
        renamed(&project, "|worth", "fee"),
        "coin.ron worth>fee; hero.tick worth>fee; all.csv worth>fee"
    );
    let everywhere = "coin.ron rank>tier; project.ron rank>tier; hero.tick rank>tier; all.csv rank>tier";
    assert_eq!(renamed(&project, "|rank", "tier"), everywhere);
    assert!(renamed(&project, "|worth", "health").contains("prefabs/coin.ron would mean something else"));
    let project = with_text(&project, "scripts/foe.tick", "var worth = 2");
    assert!(renamed(&project, "|worth", "fee").contains("or another script's"));
}

#[test]
fn a_broken_file_stops_only_the_renames_that_it_may_have_a_part_in() {
    let folder = game();
    let project = with_text(&folder.open(), "scripts/foe.tick", "on tick { harder(");
    assert!(renamed(&project, "|harder(", "more").contains("scripts/foe.tick:1"));
    assert_eq!(renamed(&project, "let |step = other", "n"), "hero.tick step>n step>n");
    let project = with_text(&folder.open(), "scenes/main.ron", "(entities: [(components: [Script(pace: ");
    assert!(renamed(&project, "setting |pace", "rate").contains("scenes/main.ron has errors"));
}

#[test]
fn a_renamed_project_saves_with_its_comments_line_ends_and_mark() {
    let folder = game();
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    folder.write(SCRIPT, windows(HERO));
    let (mut project, scene) = (folder.open(), folder.read("scenes/main.ron"));
    project.doc =
        services::rename(&project, "scenes/main.ron", at(&project, "scenes/main.ron", "|pace"), "rate")
            .unwrap();
    project.save().unwrap();
    assert_eq!(folder.read(SCRIPT), windows(&HERO.replace("pace", "rate")));
    assert_eq!(folder.read("scenes/main.ron"), scene.replace("pace", "rate"));
}

#[test]
fn the_edits_between_two_texts_make_one_of_the_other_and_split_no_line_end() {
    let pieces = ["a", "bé", " ", "\n", "\r\n", "😀", "😁"];
    for seed in 0..500 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let [old, new] = [(); 2]
            .map(|()| String::from_iter((0..rng.usize(..12)).map(|_| pieces[rng.usize(..pieces.len())])));
        let mut edited = old.clone();
        for (span, text) in services::changes(&old, &new).into_iter().rev() {
            assert!([span.start, span.end].iter().all(|&at| !old[..at].ends_with('\r')), "{old:?} {new:?}");
            edited.replace_range(span, &text);
        }
        assert_eq!(edited, new, "{old:?}");
    }
}

#[test]
fn a_search_goes_by_case_words_and_patterns_and_replaces_what_is_wanted() {
    let folder = game();
    folder.write("scripts/notes.tick", "\u{feff}// ÉTÉ, été, étés $1\r\n");
    let project = folder.open();
    let search = |text: &str, matches_case, whole_words, is_pattern| {
        Search::new(&Query { text: text.into(), matches_case, whole_words, is_pattern })
    };
    let count = |search: Result<Search, String>| search.unwrap().find(&project).len();
    assert_eq!(count(search("été", false, false, false)), 3);
    assert_eq!(count(search("été", true, false, false)), 2);
    assert_eq!(count(search("été", true, true, false)), 1);
    assert_eq!(count(search("^// É.*1$", true, false, true)), 1);
    assert_eq!(count(search("$1", true, false, false)), 1);
    assert!(search("(", true, false, true).err().unwrap().contains("no pattern"));

    let numbers = search(r"(pace:|Wand,) ?(\d)", true, false, true).unwrap();
    let (doc, replaced) = numbers.replace(&project, "${1}1$2", |file, _| file != "prefabs/hero.ron").unwrap();
    assert_eq!((edits(&project, doc).as_str(), replaced), ("cards.csv 5>15; main.ron  4>14", 2));
    let refusal = search("Health", true, false, false).unwrap().replace(&project, "Helth", |_, _| true);
    assert!(refusal.unwrap_err().contains("That would break prefabs/hero.ron:1"));
    let (doc, replaced) =
        search("Quick", true, false, false).unwrap().replace(&project, "Slow", |_, _| true).unwrap();
    assert_eq!((doc == project.doc, replaced), (true, 0));
}

#[test]
fn a_replacement_in_a_cell_gets_the_quotes_that_keep_it_there() {
    let folder = game();
    folder.write("strings/more.csv", "key,en,fr\na,zork zork,x\nb,\"y, zork\",x\n");
    folder.write("strings/other.csv", "key;en;fr\nc;zork;x\n");
    let mut project = folder.open();
    let search = Search::new(&Query { text: "zork".into(), ..Query::default() }).unwrap();
    let (doc, count) = search.replace(&project, "1,\"", |file, _| file.ends_with("more.csv")).unwrap();
    project.doc = doc;
    let expected = "key,en,fr\na,\"1,\"\" 1,\"\"\",x\nb,\"y, 1,\"\"\",x\n";
    assert_eq!((project.text("strings/more.csv").unwrap().as_str(), count), (expected, 3));
    project.doc = search.replace(&project, "1;2", |_, _| true).unwrap().0;
    assert_eq!(project.text("strings/other.csv").unwrap(), "key;en;fr\nc;\"1;2\";x\n");
}

#[test]
fn a_replacement_in_a_gettext_string_is_escaped() {
    let folder = game();
    let file = |comment: &str, text: &str| format!("# \"{comment}\"\nmsgid \"a\"\nmsgstr \"{text}\"\n");
    folder.write("strings/de.po", file("zork", r#"zork \"b\""#));
    for (text, is_pattern, with, expected) in [
        ("zork", false, r#""\n"#, file(r#""\n"#, r#"\"\\n \"b\""#)),
        ("zork (.*b)", true, r#"$1""#, file("zork", r#"\"b\"\""#)),
        (r#""b"#, false, r#""c"#, file("zork", r#"zork \"c\""#)),
    ] {
        let mut project = folder.open();
        let search = Search::new(&Query { text: text.into(), is_pattern, ..Query::default() }).unwrap();
        project.doc = search.replace(&project, with, |path, _| path.ends_with(".po")).unwrap().0;
        assert_eq!(project.text("strings/de.po").unwrap(), expected);
    }
}
