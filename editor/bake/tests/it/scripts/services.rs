//! What the editor asks about a script as it is typed: problems, colours and completions.

use tickloft_project::Project;
use tickloft_project::script::{self, Highlight};
use tickloft_shared::ids::RefKind;

use super::{BOSS, folder};

#[test]
fn an_unsaved_text_is_judged_with_the_other_scripts() {
    let project = folder(&[]).open();
    assert_eq!(script::problems(&project, "new", "use lib\non tick { ring(lives) }"), []);
    let found = script::problems(&project, "boss", "on tick {\n ring() }");
    assert_eq!(found.iter().map(|it| (it.line, it.columns())).collect::<Vec<_>>(), [(2, Some(1..5))]);
}

#[test]
fn a_word_is_coloured_by_how_it_is_used() {
    let text = "run var run: number = 1 // é\non tick { run += 2; repeat 2 { sound(\"a\", repeat: true) }; self.tint = #ffffff }";
    let parts = script::highlight(text);
    let of = |wanted| {
        let parts = parts.iter().filter(|(_, highlight)| *highlight == wanted);
        parts.map(|(range, _)| &text[range.clone()]).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(of(Highlight::Keyword), "run var on repeat true self");
    assert_eq!(
        (of(Highlight::Function), of(Highlight::Property)),
        ("tick sound".into(), "repeat tint".into())
    );
    assert_eq!((of(Highlight::Type), of(Highlight::Comment)), ("number".into(), "// é".into()));
    assert_eq!((of(Highlight::Number), of(Highlight::Text)), ("1 2 2 #ffffff".into(), "\"a\"".into()));
}

/// What is offered after the boss's text and `more`.
fn offered(project: &Project, more: &str) -> Vec<script::Completion> {
    let (text, known) = (format!("{BOSS}{more}"), |kind: RefKind| vec![format!("some {}", kind.noun())]);
    let completions = script::completions(project, "boss", &text, text.len(), &known);
    let typed = &text[completions.replace];
    assert!(completions.items.first().is_none_or(|first| first.label.starts_with(typed)), "{more}");
    completions.items
}

#[test]
fn completions_fit_where_the_cursor_is() {
    let project = folder(&[]).open();
    let cases = [
        ("sett", "setting"),
        ("on lea", "leave_view"),
        ("use l", "lib"),
        ("var x: pre", "prefab"),
        ("on press \"", "some input action"),
        ("on touch \"a\" | \"some t", "some tag"),
        ("on tick { go ", "calm"),
        ("on tick { hi", "hits"),
        ("on tick { liv", "lives"),
        ("on tick { self.pos", "position"),
        ("on tick { self.position.", "x"),
        ("on tick { other.hu", "hurt"),
        ("on tick { waves.", "size"),
        ("on tick { Mood.W", "Wild"),
        ("on tick { spawn(\"", "some prefab"),
        ("on tick { spawn(shot, aim: \"", "some tag"),
        ("on tick { spawn(shot, jit", "jitter:"),
        ("on tick { volley(shot, ", "Calm"),
        ("on tick { move_to((1, 2), 1, ease: Bo", "Bounce"),
        ("on tick { self.frame = \"", "some frame"),
        ("on tick { log(\"{res", "rest"),
        ("fn f(zeta: number) { if true { let zed = 1 }\n ze", "zeta"),
    ];
    for (more, first) in cases {
        assert_eq!(offered(&project, more).first().map(|item| item.label.as_str()), Some(first), "{more}");
    }
    let ring = &offered(&project, "on tick { rin")[0];
    assert_eq!((&*ring.detail, &*ring.doc), ("fn ring(times = 1)", "Rings."));
    assert_eq!(offered(&project, "// spa"), []);
}

#[test]
fn fields_methods_and_components_are_offered_after_a_dot() {
    let project = folder(&[]).open();
    let data = "struct Card { cost: number, marks: list<number, 2> }\nvar hand: list<Card, 4>\nvar best: map<number, Card, 4>\n";
    for (typed, first) in [
        ("on tick { hand.pu", "push"),
        ("on tick { hand[hits + 1].c", "cost"),
        ("on tick { best[1].marks.so", "sort"),
        ("on tick { best.ge", "get"),
        ("on tick { for card in hand { card.m", "marks"),
        ("on tick { let card = hand[0]\n card.m", "marks"),
        ("fn f(card: Card) { card.", "cost"),
        ("on tick { hand.sort(by: it.", "cost"),
        ("on tick { hand.push(Card(co", "cost:"),
        ("var more: list<Ca", "Card"),
        ("on tick { self.Chas", "Chase"),
        ("on tick { other.Chase.sp", "speed"),
        ("on tick { self.Spawner.pattern.co", "count"),
        ("stru", "struct"),
    ] {
        let items = offered(&project, &format!("{data}{typed}"));
        assert_eq!(items.first().map(|item| &*item.label), Some(first), "{typed}");
    }
    let text = "struct Card { all: list<number, 2> }\ntable t(a: number) from \"t.csv\"";
    let of = |wanted| {
        Vec::from_iter(script::highlight(text).into_iter().filter(|it| it.1 == wanted).map(|it| &text[it.0]))
    };
    assert_eq!(of(Highlight::Keyword), ["struct", "table", "from"]);
    assert_eq!(of(Highlight::Type), ["Card", "list", "number", "t", "number"]);
}
