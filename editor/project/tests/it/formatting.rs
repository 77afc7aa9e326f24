//! Formatting changes spaces and blank lines, and nothing else.

use tickloft_project::services::format;

use crate::services::{HERO, RULES, game, with_text};
use crate::*;

#[track_caller]
fn formatted(path: &str, text: &str) -> String {
    format(path, text).unwrap().unwrap_or_else(|problem| panic!("{problem}\n{text}"))
}

#[test]
fn a_script_gets_the_one_layout() {
    let messy = "\n\nuse a/b-c\nvar a:list<list<number,2>,8>=[]   // Kept.  \n\n\n\ntable t(a:number,b:number){\n1,   2\n100,3\n}\nfn f( a:number , b = -1 )->number{\n\n\
        if a>1 and\nb<2{\n\t// Why.\nreturn - a- -b\n}else{return f (a : 1) [ 0 ]}\n\n}\non tick{wait -1;for i in 0 .. 3{ log( \"{ i }\" ) }}";
    let tidy = "use a/b-c\nvar a: list<list<number, 2>, 8> = []   // Kept.\n\ntable t(a: number, b: number) {\n    1,   2\n    100, 3\n}\nfn f(a: number, b = -1) -> number {\n    \
        if a > 1 and\n        b < 2 {\n        // Why.\n        return -a - -b\n    } else { return f(a: 1)[0] }\n}\non tick { wait -1; for i in 0..3 { log(\"{ i }\") } }\n";
    assert_eq!(formatted("a.tick", messy), tidy);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(formatted("a.tick", &windows(messy)), windows(tidy));
    assert_eq!(formatted("a.tick", " \n"), "");
    let problem = format("a.tick", "on tick {\n  let = 2 }").unwrap().unwrap_err();
    assert_eq!((problem.file.as_str(), problem.line), ("a.tick", 2));
}

#[test]
fn a_ron_file_gets_the_one_layout() {
    let messy = "( // Top.\n\n  name :\"a  b\" ,\n\n\n\tcomponents:[ Health (max:2),Sprite( frame: \"(\" ),\n/* a\n b */\n] ,\n)";
    let tidy = "( // Top.\n\n    name: \"a  b\",\n\n    components: [Health(max: 2), Sprite(frame: \"(\"),\n        /* a\n b */\n    ],\n)\n";
    assert_eq!(formatted("a.ron", messy), tidy);
    assert!(format("a.ron", "(name: ").unwrap().is_err());
    assert!(format("a.wgsl", "").is_none());
}

/// With other spaces round its signs and at the starts of its lines, and more blank lines. Quotes and comments stay.
fn scrambled(text: &str, rng: &mut fastrand::Rng) -> String {
    let mut out = String::new();
    for line in text.lines() {
        let (code, rest) =
            line.split_at(line.find('"').into_iter().chain(line.find("//")).min().unwrap_or(line.len()));
        out += ["", "\t", "   ", "\n\n "][rng.usize(..4)];
        for letter in code.trim_start().chars() {
            let gap = if "()[]{},;".contains(letter) { ["", " ", "\t "][rng.usize(..3)] } else { "" };
            out.extend([gap, letter.encode_utf8(&mut [0; 4]), gap].map(str::to_owned));
        }
        out.extend([rest, ["\n", "  \n"][rng.usize(..2)]]);
    }
    out
}

#[test]
fn formatting_keeps_all_but_spaces_and_changes_nothing_the_second_time() {
    let projects = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects");
    let mut files = files_in(&projects.join("dungeon/scripts"));
    files.extend(
        ["towers/scripts", "towers/prefabs"].iter().flat_map(|folder| files_in(&projects.join(folder))),
    );
    let letters = |text: &str| {
        Vec::from_iter(text.lines().map(|line| line.replace([' ', '\t'], "")).filter(|line| !line.is_empty()))
    };
    for (seed, file) in (0..).zip(&files) {
        let (path, rng) = (file.to_str().unwrap(), &mut fastrand::Rng::with_seed(seed));
        let text = fs::read_to_string(file).unwrap();
        let messy = scrambled(&text, rng);
        let tidy = formatted(path, &messy);
        assert_eq!(letters(&tidy), letters(&text), "{path}");
        assert_eq!(formatted(path, &tidy), tidy, "{path}");
    }
    assert!(files.len() > 20);
}

#[test]
fn a_formatted_project_bakes_to_the_same_game() {
    let folder = game();
    let original = folder.open();
    let code = |project: &Project| {
        let scripts = bake(project, Keep::Everything).pack.scripts;
        Vec::from_iter(scripts.programs.iter().map(|it| format!("{:?} {:?}", it.code, it.constants)))
    };
    for seed in 0..3 {
        let (mut project, rng) = (original.clone(), &mut fastrand::Rng::with_seed(seed));
        for (path, text) in [("scripts/hero.tick", HERO), ("scripts/rules.tick", RULES)] {
            let messy = scrambled(text, rng);
            assert_ne!(messy, text);
            project = with_text(&project, path, &formatted(path, &messy));
        }
        assert_eq!(code(&project), code(&original), "{seed}");
    }
}
