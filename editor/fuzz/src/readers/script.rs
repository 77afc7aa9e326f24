//! Script source: one script of a sample's in turn, highlighted, completed, formatted, compiled and then run. Also
//! the CSV file of a table, and a RON file as the language server reads it.

use tickloft_project::document::{File, Script};
use tickloft_project::script::{completions, file_of, highlight, problem};
use tickloft_project::{Project, services};
use tickloft_shared::ids::ScriptId;

use super::games::play_script;
use super::{Reader, Sample, Target, numbered, pick};

pub const TARGET: Target = Target(&[
    Reader { seeds, read },
    Reader { seeds: sheets, read: read_sheet },
    Reader { seeds: ron_seeds, read: read_ron },
]);

fn seeds(sample: &Sample) -> Vec<Vec<u8>> {
    let own = sample.project.doc.scripts.values().map(|script| script.text.as_str());
    // Its number is one past the last, and so picks the first again.
    let with_data = own.clone().next().map(|first| format!("{first}\n{DATA}").into_bytes());
    numbered(own.map(|text| text.as_bytes().to_vec()).chain(with_data))
}

/// Uses every kind of data, since a sample's own scripts may not.
const DATA: &str = r#"struct Card { cost = 1, name: text<6>, at: vector }
run var hand: list<Card, 4>
scene var best: map<text<6>, [number; 2], 3>
fn deal(all: list<Card>, n: number) { if n > 0 { all.push(Card(n & 0x3, "c{n}")); deal(all, n - 1) } }
on tick {
    deal(hand, 3); hand.shuffle(); hand.sort(by: it.cost, descending: true)
    for i, card in hand { best[card.name.upper()][i % 2] += card.cost << 1 }
    assert(hand.remove(where: it.cost > 0) < 5, "{hand} {best}")
}"#;

fn sheets(_: &Sample) -> Vec<Vec<u8>> {
    let header = "id;cost;rare;at;tint;tags;ease;next";
    vec![
        format!("Cards\r\n{header};was\r\naxe;1.234,5;WAHR;(1, 2);#ff8800;a | b;InOut;bow;ax\r\n\"bow\";25%")
            .into_bytes(),
    ]
}

fn read_sheet(sample: &Sample, csv: &[u8]) -> bool {
    let columns = "key id: text<8>, cost: number, rare: bool, at: vector, tint: color, tags: tags, ease: Ease, next: cards";
    let mut project = sample.project.clone();
    sample.project.write_data(&mut project.doc, "cards.csv", Some(csv.into()));
    let text = format!("table cards({columns}) from \"cards.csv\"\nsave var last = cards[0]");
    project.doc.scripts.insert("cards".into(), File::new(Script { text }));
    let compiled = project.scripts();
    assert!(compiled.mentions().iter().all(|it| file_of(&project.doc, it).1.get(it.span.clone()).is_some()));
    let problems: Vec<_> = compiled.diagnostics.iter().map(|it| problem(&project.doc, it)).collect();
    problems.iter().all(|problem| !problem.to_string().is_empty() && !problem.is_error())
}

fn ron_files(sample: &Sample) -> Vec<String> {
    sample.project.doc.files().into_keys().filter(|path| path.ends_with(".ron")).collect()
}

fn ron_seeds(sample: &Sample) -> Vec<Vec<u8>> {
    // With more, few of the tests' cases would be scripts.
    let texts = ron_files(sample).into_iter().take(3).filter_map(|path| sample.project.text(&path));
    numbered(texts.map(String::into_bytes))
}

fn read_ron(sample: &Sample, input: &[u8]) -> bool {
    let ([number, bytes @ ..], paths) = (input, ron_files(sample)) else { return false };
    let (path, text, mut project) =
        (pick(&paths, *number), String::from_utf8_lossy(bytes), sample.project.clone());
    sample.project.put_text(&mut project.doc, path, text.to_string());
    ask_services(&project, path, &text, *number)
}

/// Says whether the text could be formatted.
fn ask_services(project: &Project, path: &str, text: &str, number: u8) -> bool {
    let offset = text.floor_char_boundary(text.len() * usize::from(number.wrapping_mul(37)) / 255);
    assert!(services::colours(project, path).into_iter().all(|(span, _)| text.get(span).is_some()));
    assert!(services::outline(path, text).into_iter().all(|heading| text.get(heading.whole).is_some()));
    assert!(services::hover(project, path, offset).is_none_or(|hover| text.get(hover.span).is_some()));
    assert!(text.get(services::completions(project, path, offset, &|_| Vec::new()).replace).is_some());
    let Some(Ok(formatted)) = services::format(path, text) else { return false };
    assert_eq!(services::format(path, &formatted), Some(Ok(formatted)));
    true
}

fn read(sample: &Sample, input: &[u8]) -> bool {
    let names: Vec<_> = sample.project.doc.scripts.keys().collect();
    let ([number, bytes @ ..], [_, ..]) = (input, &names[..]) else { return false };
    let (name, text) = (*pick(&names, *number), String::from_utf8_lossy(bytes));
    assert!(highlight(&text).into_iter().all(|(span, _)| text.get(span).is_some()));
    let offered =
        completions(&sample.project, name, &text, text.len() * usize::from(*number) / 255, &|_| Vec::new());
    assert!(text.get(offered.replace).is_some());

    let mut project = sample.project.clone();
    project.doc.scripts.get_mut(name).unwrap().edit().text = text.to_string();
    ask_services(&project, &Script::path(name), &text, *number);
    // A whole bake takes much longer than the compiler, and most inputs get no further.
    let problems = tickloft_project::script::problems(&project, name, &text);
    if problems.iter().find(|problem| problem.is_error()).map(ToString::to_string).is_some() {
        return false;
    }
    let Some(pack) = sample.bake(&project) else { return false };
    if let Some(at) = pack.scripts.programs.iter().position(|program| program.name == *name) {
        play_script(pack, ScriptId(at as u16));
    }
    true
}
