//! The compiler on seeded random input: it neither panics nor hangs, and what it accepts passes the verifier.

use fastrand::Rng;
use tickloft_bake::{Baker, Keep};
use tickloft_project::document::{File, Script};
use tickloft_project::{Problems, Project, script};

use super::docs::{example_project, examples};

const TOKENS: &str = "on tick spawn enter every after touch state fn var const setting scene run enum table key was save use let if \
    else match while loop for in repeat break continue return wait until go and or not self other amount none true dt \
    a b f number vector entity all within pick log abs min position x length alive 0 1 2.5 1e308 -1 5000 #ff8800 \
    \"bullet\" \"{a}\" \"{ \" ( ) [ ] { } { } , ; : . .. + - * / % | < == != = += => -> struct list map text it by from push sort find where assert & ^ ~ << >> > 0xff \n \n é // &&";

struct Rig {
    _folder: crate::Folder,
    project: Project,
    baker: Baker,
}

impl Rig {
    fn new() -> Self {
        let folder = example_project();
        Self { project: folder.open(), _folder: folder, baker: Baker::default() }
    }

    /// A bake ends by verifying the pack, and reports a failure there as a problem of `project.ron`.
    fn bake(&mut self, text: &str) -> Result<(), Problems> {
        self.project.doc.scripts.insert("s".into(), File::new(Script { text: text.into() }));
        let result = self.baker.bake(&self.project, Keep::Everything).map(drop);
        if let Err(problems) = &result {
            let mut errors = problems.0.iter().filter(|problem| problem.is_error());
            assert!(
                errors
                    .all(|error| ["scripts/s.tick", "data/cards.csv"].contains(&&*error.file)
                        && error.line > 0),
                "{text}\n{problems}"
            );
            assert!(problems.to_string().contains("error"));
        }
        result
    }

    fn edit(&self, text: &str, rng: &mut Rng) {
        assert!(script::highlight(text).iter().all(|(range, _)| text.get(range.clone()).is_some()));
        let completions =
            script::completions(&self.project, "s", text, rng.usize(..=text.len()), &|_| Vec::new());
        assert!(text.get(completions.replace).is_some());
    }
}

fn token(rng: &mut Rng) -> &'static str {
    rng.choice(TOKENS.split(' ').collect::<Vec<_>>()).unwrap()
}

#[test]
fn damaged_scripts_are_refused_or_verify() {
    let (mut rig, mut rng, examples, mut accepted) = (Rig::new(), Rng::with_seed(1), examples(), 0);
    for _ in 0..600 {
        let (_, original) = rng.choice(&examples).unwrap();
        let mut parts: Vec<_> = original.split_inclusive([' ', '\n', '(', ')', '.', ',']).collect();
        for _ in 0..rng.usize(1..3) {
            let (at, other) = (rng.usize(..parts.len()), rng.usize(..parts.len()));
            match rng.u8(..5) {
                0 => parts[at] = "",
                1 => parts.insert(at, token(&mut rng)),
                2 => parts.swap(at, other),
                3 => parts[at] = parts[other],
                _ => parts.truncate(at + 1),
            }
        }
        accepted += usize::from(rig.bake(&parts.concat()).is_ok());
        rig.edit(&parts.concat(), &mut rng);
    }
    assert!((30..570).contains(&accepted), "{accepted}");
}

#[test]
fn a_soup_of_tokens_is_survived() {
    let (mut rig, mut rng) = (Rig::new(), Rng::with_seed(2));
    for round in 0..600 {
        let soup: Vec<_> = (0..rng.usize(1..[6, 60][round % 2])).map(|_| token(&mut rng)).collect();
        let soup = soup.join([" ", " ", ""][round % 3]);
        let text = [format!("var a = 1\nvar b = [1, 2]\nfn f() {{ }}\non tick {{ {soup} }}"), soup]
            [round / 2 % 2]
            .clone();
        _ = rig.bake(&text);
        rig.edit(&text, &mut rng);
    }
}

/// Fills each hole of a form: `N` with a number, `B` with a boolean, `V` with a vector and `S` with a statement.
fn grown(form: &str, depth: u32, rng: &mut Rng) -> String {
    // The first three of each have no holes.
    let numbers = "a @ n @ 2 @ (N + N) @ (N * N) @ -N @ V.x @ b[N] @ own[N] @ [N, N][N] @ f(N, N) @ min(N, N) \
        @ t[N].cost @ number(B) @ (if B { N } else { N }) @ (match N { 1, N => N, else => N })";
    let flags = "true @ false @ self.alive @ N < N @ N != N @ V == V @ (B and B) @ (B or B) @ (not B)";
    let vectors = "self.position @ (1, 2) @ v @ (N, N) @ (V * N) @ (V - V)";
    let statements = "wait @ return @ go one @ a += N @ n = N @ own[N] -= N @ v.y = N @ self.position.x += N @ S; S \
        @ let n = N; S @ own = [N, N, N] @ if B { S } else { S } @ while B { S; if B { break } } @ wait until B \
        @ for i in N..N { if B { continue }; S } @ repeat N { S } @ for e in within(N, \"foe\") { a = N } \
        @ spawn(\"bullet\", offset: V, count: N) @ log(\"{N} {V}\") @ match B { true => { S } false => { S } }";
    let fill = |character| {
        let forms = match character {
            'N' => numbers,
            'B' => flags,
            'V' => vectors,
            'S' => statements,
            other => return other.to_string(),
        };
        let forms: Vec<_> = forms.split(" @ ").take(if depth == 0 { 3 } else { usize::MAX }).collect();
        grown(rng.choice(forms).unwrap(), depth.saturating_sub(1), rng)
    };
    form.chars().map(fill).collect()
}

#[test]
fn well_typed_programs_compile_to_code_that_verifies() {
    let (mut rig, mut rng, mut accepted) = (Rig::new(), Rng::with_seed(3), 0);
    let frame = "var a = 0\nvar b = [0; 3]\ntable t(cost: number) { 1; 2; 3 }\n\
        fn f(x: number, y: number) -> number { if x < y { return y }; x += 1; return x }\n\
        state one { on tick { let n = a; let v = (n, 1); let own = b; S; S; S } }";
    for _ in 0..400 {
        accepted += usize::from(rig.bake(&grown(frame, 4, &mut rng)).is_ok());
    }
    // The rest have a literal index that is out of range.
    assert!(accepted > 300, "{accepted}");
}

#[test]
fn absurd_nesting_and_inlining_end_in_an_error() {
    let many = |form: &dyn Fn(usize) -> String| (0..2000).map(form).collect::<String>();
    let deep = |open: &str, middle: &str, close: &str| {
        format!("{}{middle}{}", open.repeat(20_000), close.repeat(20_000))
    };
    let doubling = |body: &str| {
        (0..40).map(|at| format!("fn f{at}() {{ f{0}(); f{0}() }}\n", at + 1)).collect::<String>() + body
    };
    let chain = |last: &str| {
        many(&|at| format!("fn f{at}() {{ for i in 0..2 {{ f{}() }} }}\n", at + 1))
            + &format!("fn f2000() {{ {last} }}\non tick {{ f0() }}")
    };
    let cases = [
        (format!("var x = {}", deep("(", "1", ")")), "nests more than"),
        (format!("var x = {}", deep("[", "1", "]")), "nests more than"),
        (format!("var x = {}", deep("not -", "1", "")), "nests more than"),
        (format!("var x = {}", deep("", "1", " + 1")), "nests more than"),
        (format!("var x = {}", deep("", "self", ".parent")), "nests more than"),
        (format!("on tick {{ {} }}", deep("if true {\n", "", "}\n")), "nests more than"),
        (many(&|at| format!("const C{at} = C{} + 1\n", at + 1)), "nest too deeply"),
        (many(&|at| format!("fn f{at}(x = f{}()) -> number {{ x }}\n", at + 1)), "nest too deeply"),
        (chain("wait"), "nest too deeply"),
        ("fn f(x = f()) -> number { x }".to_owned(), "nest too deeply"),
        (doubling("fn f40() { if false { wait } }\non tick { f0() }"), "too large"),
        (doubling("fn f40() { wait }\non tick { f0() }"), "instructions"),
        (many(&|_| "on tick { }\n".into()), "at most 256 handlers"),
    ];
    let mut rig = Rig::new();
    // What does not wait is called, and so takes no more room than its text.
    for text in [chain("log(1)"), doubling("fn f40() { log(1) }\non tick { f0() }")] {
        rig.bake(&text).unwrap();
    }
    for (text, words) in cases {
        let problems = rig.bake(&text).expect_err(words);
        assert!(
            problems.0.iter().any(|problem| problem.message.contains(words)),
            "{words}: {}",
            problems.0[0]
        );
    }
}
