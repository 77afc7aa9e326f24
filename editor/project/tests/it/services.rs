//! What an editor of text asks: definitions, uses, documentation, signatures and completion.

use tickloft_project::services::{self, Found};
use tickloft_project::{Asset, script};
use tickloft_shared::ids::RefKind;

use crate::*;

pub const HERO: &str = r#"use rules
setting pace = 2 // Cells in a second.
setting arm: Weapon = Knife
var hits = 0
scene var score = 0
save var deck: list<Card, 4>
save var best = Weapon.Knife

state idle {
    on tick {
        let step = pace * dt
        if (step) > TOP { go hunting }
        score += harder(by: step) + lives
    }
}

state hunting {
    on hurt {
        let step = other.hits + self.hits
        log("{step} of {score}")
        deck.push(Card(cost: hits))
        deck.sort(by: cost)
        spawn("bolt", count: number(state == idle))
        self.Health.max = cards[0].price
    }
}
"#;

pub const RULES: &str = r#"const TOP = 40
enum Weapon { Knife, Wand }
struct Card { cost = 1, rank: number }
table cards(arm: Weapon, price: number) from "cards.csv"

// Makes a number larger,
// by <half>.
fn harder(by: number, times = 1) -> number { by * 1.5 * times + TOP }
"#;

pub fn game() -> Folder {
    Folder::with(&[
        (
            "project.ron",
            "(name: \"Test\", start: \"main\", values: [\n// Tries left.\n(name: \"lives\"),\n])",
        ),
        ("scripts/hero.tick", HERO),
        ("scripts/rules.tick", RULES),
        ("scripts/foe.tick", "var hits = 3\nvar pace = 1\non tick { pace += hits }\n"),
        ("cards.csv", "arm,price\nKnife,3\nWand,5\n"),
        ("prefabs/bolt.ron", "// Flies straight.\n(tags: [\"shot\"])"),
        ("prefabs/hero.ron", "(components: [Health(max: 3), Script(name: \"hero\", pace: 3, arm: Wand)])"),
        (
            "scenes/main.ron",
            "(budgets: (prefabs: {\"bolt\": 8}), entities: [\n(prefab: \"hero\", components: [Script(pace: 4)]), // Quick.\n(id: \"b\", prefab: \"bolt\"),\n])",
        ),
        ("screens/hud.ron", "(widgets: [(text: \"{score} {deck.cost} {lives}\")])"),
    ])
}

/// The byte of a file at which `marked` has its `|`.
#[track_caller]
pub fn at(project: &Project, path: &str, marked: &str) -> usize {
    let start = project.text(path).unwrap().find(&marked.replace('|', ""));
    start.unwrap_or_else(|| panic!("{path} has no {marked}")) + marked.find('|').unwrap()
}

pub fn with_text(project: &Project, path: &str, text: &str) -> Project {
    let mut edited = project.clone();
    project.put_text(&mut edited.doc, path, text.to_owned());
    edited
}

/// As in `hero.tick:3 pace`.
fn brief(places: Vec<Found>) -> String {
    let each = places.iter().map(|it| {
        format!("{}:{} {}", it.file.rsplit('/').next().unwrap(), it.line, &it.excerpt[it.marked.clone()])
    });
    Vec::from_iter(each).join(", ")
}

const SCRIPT: &str = "scripts/hero.tick";

#[test]
fn a_name_leads_to_its_own_declaration() {
    let folder = game();
    let project = folder.open();
    let cases = [
        (SCRIPT, "(st|ep) >", "hero.tick:11 step"),
        (SCRIPT, "{st|ep} of", "hero.tick:19 step"),
        (SCRIPT, "go |hunting", "hero.tick:17 hunting"),
        (SCRIPT, "== idle|", "hero.tick:9 idle"),
        (SCRIPT, "> T|OP", "rules.tick:1 TOP"),
        (SCRIPT, "har|der(", "rules.tick:8 harder"),
        (SCRIPT, "harder(b|y:", "rules.tick:8 by"),
        (SCRIPT, "Card(co|st:", "rules.tick:3 cost"),
        (SCRIPT, "by: co|st", "rules.tick:3 cost"),
        (SCRIPT, "list<Ca|rd", "rules.tick:3 Card"),
        (SCRIPT, "= Kn|ife", "rules.tick:2 Knife"),
        (SCRIPT, ".pri|ce", "rules.tick:4 price"),
        (SCRIPT, "other.hi|ts", "hero.tick:4 hits, foe.tick:1 hits"),
        (SCRIPT, "+ li|ves", "project.ron:3 lives"),
        (SCRIPT, "\"bo|lt\"", "bolt.ron:1 "),
        (SCRIPT, "use ru|les", "rules.tick:1 "),
        (SCRIPT, "sp|awn(", ""),
        ("scenes/main.ron", "pa|ce: 4", "hero.tick:2 pace"),
        ("scenes/main.ron", "prefab: \"he|ro", "hero.ron:1 "),
        ("prefabs/hero.ron", "Wa|nd", "rules.tick:2 Wand"),
        ("screens/hud.ron", "{sc|ore}", "hero.tick:5 score"),
        ("screens/hud.ron", "deck.co|st", "rules.tick:3 cost"),
    ];
    let found = cases.map(|(path, marked, _)| {
        (marked, brief(services::definitions(&project, path, at(&project, path, marked))))
    });
    assert_eq!(found, cases.map(|(_, marked, expected)| (marked, expected.to_owned())));
}

#[test]
fn uses_are_found_in_every_kind_of_file_and_only_of_that_name() {
    let folder = game();
    let project = folder.open();
    let cases = [
        ("setting |pace", "hero.tick:2 pace, hero.tick:11 pace, hero.ron:1 pace, main.ron:2 pace"),
        ("var |score", "hero.tick:5 score, hero.tick:13 score, hero.tick:20 score, hud.ron:1 score"),
        ("\"|bolt", "hero.tick:23 bolt, main.ron:1 bolt, main.ron:3 bolt"),
        ("= |Knife", "hero.tick:3 Knife, hero.tick:7 Knife, rules.tick:2 Knife, cards.csv:2 Knife"),
    ];
    let found =
        cases.map(|(marked, _)| brief(services::uses(&project, SCRIPT, at(&project, SCRIPT, marked))));
    assert_eq!(found, cases.map(|(_, expected)| expected));
}

#[test]
fn the_names_in_a_samples_text_are_those_that_its_document_refers_to() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects/platformer");
    let project = Project::open_to_read(&root, Catalog::default()).unwrap();
    let mut compared = 0;
    for name in project.doc.prefabs.keys().take(6) {
        let by_walk =
            Vec::from_iter(project.uses(&[Asset::new(RefKind::Prefab, name)]).into_iter().map(|it| it.file));
        let Some(path) = by_walk.iter().find(|path| path.ends_with(".ron")) else { continue };
        let text = project.text(path).unwrap();
        let mut places = text.match_indices(name.as_str()).map(|(at, _)| at);
        let offset = places
            .find(|&at| services::asset_at(&project, path, at) == Some(Asset::new(RefKind::Prefab, name)));
        let by_text = services::uses(&project, path, offset.expect(name)).into_iter().map(|it| it.file);
        assert_eq!(std::collections::BTreeSet::from_iter(by_text), by_walk.into_iter().collect(), "{name}");
        compared += 1;
    }
    assert!(compared >= 3, "{compared}");
}

#[test]
fn hover_gives_the_engines_documentation_and_the_users_comments() {
    let folder = game();
    let project = folder.open();
    let cases = [
        (
            SCRIPT,
            "har|der(",
            "fn harder(by: number, times = 1) -> number",
            "Makes a number larger, by <half>.",
        ),
        (SCRIPT, "= pa|ce", "setting pace = 2", "Cells in a second."),
        (SCRIPT, "let st|ep", "let step: number", ""),
        (SCRIPT, "sp|awn(", "spawn(", " "),
        (SCRIPT, "co|unt:", "count: number = 1", "`spawn`"),
        (SCRIPT, ".so|rt(", "sort(by?, descending?)", "Sorts it"),
        (SCRIPT, "ot|her.", "other: entity", "other party"),
        (SCRIPT, "on hu|rt", "on hurt", "`amount`"),
        (SCRIPT, "Health.m|ax", "Health.max: number", ""),
        (SCRIPT, "Hea|lth.max", "Health", " "),
        (SCRIPT, "\"bo|lt", "prefab \"bolt\"", "Flies straight."),
        (SCRIPT, "li|ves", "value \"lives\"", "Tries left."),
        ("prefabs/hero.ron", "m|ax: 3", "max: number = ", "From "),
        ("prefabs/hero.ron", "Hea|lth", "Health(", " "),
        ("scenes/main.ron", "pre|fab:", "prefab: ", "an instance of"),
        ("scenes/main.ron", "pa|ce", "setting pace = 2", "Cells in a second."),
    ];
    let wrong = cases.iter().filter_map(|&(path, marked, detail, doc)| {
        let found = services::hover(&project, path, at(&project, path, marked));
        found
            .as_ref()
            .is_none_or(|it| !it.detail.starts_with(detail) || !it.doc.contains(doc))
            .then_some((marked, found))
    });
    assert_eq!(Vec::from_iter(wrong), []);
    assert_eq!(services::hover(&project, SCRIPT, at(&project, SCRIPT, "// Ce|lls")), None);
}

#[test]
fn a_broken_script_is_still_followed_even_on_its_broken_line() {
    let folder = game();
    let project = with_text(&folder.open(), SCRIPT, &HERO.replace("if (step) > TOP {", "if (step > TOP + {"));
    for (marked, expected) in [
        ("(st|ep >", "hero.tick:11 step"),
        ("T|OP +", "rules.tick:1 TOP"),
        ("cost: hi|ts", "hero.tick:4 hits"),
    ] {
        let found = brief(services::definitions(&project, SCRIPT, at(&project, SCRIPT, marked)));
        assert!(found.starts_with(expected), "{marked}: {found}");
    }
}

#[test]
fn a_signature_marks_the_argument_that_is_being_given() {
    let folder = game();
    let project = folder.open();
    let cases = [
        ("harder(", "by: number"),
        ("harder(max(1, 2), ", "times = 1"),
        ("harder((1, ", "by: number"),
        ("score.harder(", "times = 1"),
        ("Card(rank: ", "rank: number"),
        ("deck.insert(0, ", "item"),
        ("spawn(\"bolt\", count: ", "count: number = 1"),
        ("harder(1)", ""),
        ("harder(1\nscore = 2", ""),
    ];
    let marked = cases.map(|(typed, _)| {
        let text = format!("{HERO}on start {{ {typed}");
        let help = script::signature_help(&project, "hero", &text, text.len()).into_iter().next();
        help.map_or(String::new(), |help| {
            help.label[help.parameters[help.active.expect(typed)].clone()].to_owned()
        })
    });
    assert_eq!(marked, cases.map(|(_, expected)| expected));
}

#[test]
fn ron_is_completed_from_its_descriptions_however_unfinished_it_is() {
    let folder = game();
    let project = folder.open();
    let cases = [
        ("prefabs/new.ron", "(comp|", "components: ", "tags: "),
        ("prefabs/new.ron", "(components: [Hea|", "Health", "Sprite"),
        ("prefabs/new.ron", "(components: [Health(max: 2, |)])", "enabled: ", "max: "),
        ("prefabs/new.ron", "(components: [Health(enabled: |\n max: 2)])", "false", "max: "),
        ("prefabs/new.ron", "(components: [Script(|, name: \"hero\")])", "pace: ", "hits: "),
        ("prefabs/new.ron", "(components: [Script(name: \"hero\", arm: |", "Wand", "Health"),
        ("prefabs/new.ron", "(components: [Script(name: \"|),\nHealth()], tags: [\"a\"])", "rules", "bolt"),
        ("prefabs/new.ron", "(rules: [(on: St|", "Start", "Hurt"),
        ("prefabs/new.ron", "(tags: [\"é\", \"s|\"])", "shot", "bolt"),
        ("scenes/new.ron", "(entities: [(prefab: |)])", "\"bolt\"", "\"main\""),
        ("scenes/new.ron", "(entities: [(prefab: \"hero\", components: [Script(p|", "pace: ", "arm: "),
        ("project.ron", "(start: \"|\")", "main", "bolt"),
        ("atlases/new.ron", "(clips: [(|", "name: ", "clips: "),
    ];
    let wrong = cases.iter().filter_map(|&(path, marked, offered, left_out)| {
        let project = with_text(&project, path, &marked.replace('|', ""));
        let found = services::completions(&project, path, marked.find('|').unwrap(), &|kind| {
            services::known_names(&project, kind)
        });
        let labels = Vec::from_iter(found.items.into_iter().map(|item| item.label));
        let has = |label: &str| labels.iter().any(|own| own == label);
        (!has(offered) || has(left_out)).then(|| format!("{marked}: {labels:?}"))
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}

#[test]
fn damaged_text_gets_answers_whose_places_are_in_it() {
    let folder = game();
    let project = folder.open();
    let pieces = [
        "(", ")", "[", "]", "{", "}", "\"", ",", ":", "/*", "//", "\n", "\r\n", "é", "😀", "\\", "r#\"",
        "Some(", ".",
    ];
    for seed in 0..120 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let path = [SCRIPT, "scenes/main.ron", "prefabs/hero.ron", "screens/hud.ron"][seed as usize % 4];
        let (mut text, mut offset) = (project.text(path).unwrap(), 0);
        for _ in 0..rng.usize(1..4) {
            offset = text.floor_char_boundary(rng.usize(..=text.len()));
            let times = if seed % 30 == 1 { 300 } else { 1 };
            text.replace_range(
                offset..text.floor_char_boundary(offset + rng.usize(..6)),
                &pieces[rng.usize(..pieces.len())].repeat(times),
            );
        }
        let project = with_text(&project, path, &text);
        let colours = services::colours(&project, path);
        assert!(colours.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start), "seed {seed}: {text}");
        let mut spans = Vec::from_iter(colours.into_iter().map(|(span, _)| span));
        spans.extend(services::outline(path, &text).into_iter().flat_map(|it| [it.span, it.whole]));
        spans.extend(services::hover(&project, path, offset).map(|it| it.span));
        spans.push(services::completions(&project, path, offset, &|_| Vec::new()).replace);
        assert!(spans.into_iter().all(|span| text.get(span).is_some()), "seed {seed}: {text}");
    }
}
