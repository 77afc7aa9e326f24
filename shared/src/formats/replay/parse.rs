//! Reads the text form. Each thing that a person can say becomes a few plain commands.

use glam::Vec2;

use super::input::{is_area, is_axis, is_view};
use super::words::{self, FASTEST, Words};
use super::*;
use crate::schema::{Described, Type};

/// How long `until` waits, unless `within` says otherwise.
const PATIENCE: Span = Span::Seconds(60.0);
pub(super) const ONE_TICK: Command = Command::Wait(Span::Ticks(1));

pub(super) type Parsed = Result<(), ReplayError>;
type Verb = fn(&mut Parser, &mut Words) -> Parsed;

const VERBS: &[(&str, Verb)] = &[
    ("replay", Parser::version),
    ("seed", Parser::seed),
    ("start", Parser::start),
    ("save", Parser::save),
    ("view", Parser::view),
    ("safe", Parser::safe),
    ("language", Parser::language),
    ("wait", Parser::wait),
    ("hold", Parser::hold),
    ("release", Parser::release),
    ("press", Parser::press),
    ("tap", Parser::tap),
    ("axis", Parser::axis),
    ("drag", Parser::drag),
    ("key", Parser::key),
    ("type", Parser::typed),
    ("touch", Parser::touch),
    ("swipe", Parser::swipe),
    ("pinch", Parser::pinch),
    ("finger", Parser::finger),
    ("hover", Parser::hover),
    ("wheel", Parser::wheel),
    ("raw", Parser::raw),
    ("menu", Parser::menu),
    ("app", Parser::app),
    ("clock", Parser::clock),
    ("go", |parser, words| words.name("a scene").map(|scene| parser.add(Command::Go(scene)))),
    ("set", Parser::set),
    ("expect", Parser::expect),
    ("blessed", Parser::blessed),
];

impl Replay {
    pub fn from_text(text: &str) -> Result<Self, ReplayError> {
        let mut replay = Self::default();
        replay.add_text(text)?;
        Ok(replay)
    }

    /// Adds lines of the text form to its end.
    pub fn add_text(&mut self, text: &str) -> Result<(), ReplayError> {
        let mut parser =
            Parser { replay: std::mem::take(self), line: 0, ticks: 0, version: Format::RECORDING.version };
        let parsed =
            words::lines(text).try_for_each(|(line, text)| parser.line(&mut Words::split(line, text)?));
        *self = parser.replay;
        self.checks.sort_by_key(|check| check.tick);
        parsed
    }
}

pub(super) struct Parser {
    replay: Replay,
    line: u32,
    /// The most that the commands so far can take.
    ticks: u64,
    version: u32,
}

impl Parser {
    fn line(&mut self, words: &mut Words) -> Parsed {
        self.line = words.line;
        while words.peek().is_some() {
            if words.skip(",") || words.skip("and") || words.skip("then") {
                continue;
            }
            words.choice("a command", VERBS)?(self, words)?;
            if !words.at_end() && !words.skip("and") && !words.skip("then") {
                let extra = words.take("")?.source;
                let error = words.blame(format!("`{extra}` is more than this command takes"));
                return Err(error.help("put a comma between commands, and quotes round a name with spaces"));
            }
            if self.ticks > MAX_TICKS {
                return Err(words.blame(format!("a recording is at most {MAX_TICKS} ticks long")));
            } else if self.replay.commands.len() > MAX_COMMANDS {
                return Err(words.blame(format!("a recording has at most {MAX_COMMANDS} commands")));
            }
        }
        Ok(())
    }

    pub(super) fn add(&mut self, command: Command) {
        if let Command::Wait(span) | Command::Slide(_, span) | Command::Expect(_, span) = &command {
            self.ticks += u64::from(span.ticks(FASTEST));
        }
        self.replay.commands.push((self.line, command));
    }

    fn version(&mut self, words: &mut Words) -> Parsed {
        let found =
            words.parsed("the format's version", |word| word.parse().ok().filter(|&found| found > 0))?;
        self.version = found;
        check_version(found).map_err(|error| error.at(self.line, &found.to_string()))
    }

    /// How the run begins, until its first tick.
    pub(super) fn start_so_far(&mut self) -> Option<&mut Start> {
        (self.ticks == 0).then_some(&mut self.replay.start)
    }

    fn beginning(&mut self, words: &Words) -> Result<&mut Start, ReplayError> {
        if self.ticks > 0 {
            let error = words.blame("this says how the run begins, so it must come before the first tick");
            return Err(error.help("move it to the top; `go SCENE` changes the scene later on"));
        }
        Ok(&mut self.replay.start)
    }

    fn seed(&mut self, words: &mut Words) -> Parsed {
        let start = self.beginning(words)?;
        start.seed = words.whole("a whole number")?;
        Ok(())
    }

    fn start(&mut self, words: &mut Words) -> Parsed {
        let start = self.beginning(words)?;
        start.scene = Some(words.take("a scene")?.text().to_owned());
        Ok(())
    }

    fn save(&mut self, words: &mut Words) -> Parsed {
        let start = self.beginning(words)?;
        let (id, mut cells) = (words.take("a saved value")?.text().to_owned(), Vec::new());
        words.skip("=");
        while cells.is_empty() || !words.at_end() {
            cells.push(match operand(words)? {
                Operand::Number(number) => Cell::Number(number),
                Operand::Name(name) => Cell::Name(name.to_string()),
            });
        }
        start.saved.push((id, cells));
        Ok(())
    }

    fn language(&mut self, words: &mut Words) -> Parsed {
        let tag = words.name("a language's tag")?;
        self.replay.note_language(&tag, self.version);
        self.add(Command::Language(tag));
        Ok(())
    }

    fn view(&mut self, words: &mut Words) -> Parsed {
        let view = words.point()?;
        self.add(Command::View(view));
        is_view(view).then_some(()).ok_or_else(|| words.blame("a view is at least 1 px each way"))
    }

    fn safe(&mut self, words: &mut Words) -> Parsed {
        let safe = [words.point()?, words.point()?];
        self.add(Command::Safe(safe));
        is_area(safe)
            .then_some(())
            .ok_or_else(|| words.blame("expected the left, top, right and bottom edges"))
    }

    /// Takes `for TIME` or `until CONDITION`, and says whether there was either.
    pub(super) fn lasting(&mut self, words: &mut Words) -> Result<bool, ReplayError> {
        if words.skip("for") {
            self.add(Command::Wait(words.span()?));
        } else if words.skip("until") {
            let expectation = Box::new(expectation(words)?);
            self.add(Command::Expect(
                expectation,
                if words.skip("within") { words.span()? } else { PATIENCE },
            ));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn wait(&mut self, words: &mut Words) -> Parsed {
        if !self.lasting(words)? {
            self.add(Command::Wait(words.span()?));
        }
        Ok(())
    }

    fn hold(&mut self, words: &mut Words) -> Parsed {
        let names = names(words)?;
        names.iter().for_each(|name| self.add(Command::Hold(name.clone())));
        if self.lasting(words)? {
            names.into_iter().for_each(|name| self.add(Command::Release(name)));
        }
        Ok(())
    }

    fn release(&mut self, words: &mut Words) -> Parsed {
        if words.at_end() || words.skip("all") {
            self.add(Command::ReleaseAll);
        } else {
            names(words)?.into_iter().for_each(|name| self.add(Command::Release(name)));
        }
        Ok(())
    }

    pub(super) fn press(&mut self, words: &mut Words) -> Parsed {
        let word = words.take("an action or a widget")?;
        let numbered =
            words.peek().is_some_and(|next| next.starts_with(|first: char| first.is_ascii_digit()));
        let nth = if numbered { ordinal(words)? } else { 0 };
        self.ticks += 2;
        self.add(Command::Press { name: word.text().into(), quoted: word.quoted.is_some(), nth });
        Ok(())
    }

    fn axis(&mut self, words: &mut Words) -> Parsed {
        let (name, axis) = (words.name("an axis")?, words.point()?);
        self.add(Command::Axis(name.clone(), if is_axis(axis) { axis } else { axis.normalize_or_zero() }));
        if self.lasting(words)? {
            self.add(Command::Axis(name, Vec2::ZERO));
        }
        Ok(())
    }

    fn drag(&mut self, words: &mut Words) -> Parsed {
        if words.skip("from") {
            return self.drag_finger(words);
        }
        self.add(Command::Drag(words.point()?));
        if self.lasting(words)? {
            self.add(Command::Drag(Vec2::ZERO));
        }
        Ok(())
    }

    fn key(&mut self, words: &mut Words) -> Parsed {
        let Type::Choice(choice) = Button::TYPE else { unreachable!("a button is a choice") };
        // In postcard, a variant with no fields is its place in the list.
        let button = |at: u8| postcard::from_bytes::<Button>(&[at]).ok();
        let buttons =
            (0..).zip(choice.variants).filter_map(|(at, variant)| Some((variant.name, button(at)?)));
        let button = words.choice("a key or a button", &buttons.collect::<Vec<_>>())?;
        self.add(Command::Button(button, true));
        if !self.lasting(words)? {
            self.add(ONE_TICK);
        }
        self.add(Command::Button(button, false));
        self.add(ONE_TICK);
        Ok(())
    }

    fn typed(&mut self, words: &mut Words) -> Parsed {
        self.ticks += 1;
        super::typing::parse(words).map(|edit| self.add(Command::Type(edit)))
    }

    fn menu(&mut self, words: &mut Words) -> Parsed {
        type At = fn(Vec2) -> Gesture;
        let gesture = if words.skip("finger") {
            let phases: [(_, Option<At>); 4] = [
                ("down", Some(Gesture::Down)),
                ("move", Some(Gesture::Move)),
                ("up", Some(Gesture::Up)),
                ("cancel", None),
            ];
            words
                .choice("what a finger does", &phases)?
                .map_or(Ok(Gesture::Cancel), |at| words.point().map(at))?
        } else if words.skip("wheel") {
            Gesture::Wheel(words.number()?)
        } else {
            Gesture::Key(words.choice("a menu's key", &Key::ALL.map(|key| (key.name(), key)))?)
        };
        self.add(Command::Gesture(gesture));
        self.add(ONE_TICK);
        Ok(())
    }

    fn expect(&mut self, words: &mut Words) -> Parsed {
        let expectation = expectation(words)?;
        if words.skip("at") {
            words.skip("tick");
            let tick = words.parsed("a tick", |word| word.parse().ok().filter(|&tick| tick <= MAX_TICKS))?;
            self.replay.checks.push(Check { tick, line: self.line, expectation });
        } else {
            let within = if words.skip("within") { words.span()? } else { Span::Ticks(0) };
            self.add(Command::Expect(Box::new(expectation), within));
        }
        Ok(())
    }

    fn blessed(&mut self, words: &mut Words) -> Parsed {
        let outcome = &mut self.replay.outcome;
        if words.position() > 1 {
            return Err(words.blame("`blessed` must begin its line"));
        } else if words.skip("simulation") {
            let simulation = words.parsed("a version", |word| word.parse().ok())?;
            words.skip("pack");
            outcome.made_with = Some(MadeWith { simulation, pack: words.hex()? });
        } else if words.skip("hashes") {
            while !words.at_end() {
                let (tick, hash) = (words.whole("a tick")?, words.hex()?);
                outcome.add_hash(tick, hash).ok_or_else(|| {
                    let help = "delete the lines that begin with `blessed`, and run `tickloft test --bless`";
                    words.blame("this hash is out of order").help(help)
                })?;
            }
        } else {
            let count = words.choice("a count", &Count::ALL.map(|count| (count.name(), count)))?;
            outcome.set_baseline(count, words.whole("a whole number")?);
        }
        match words.peek() {
            Some(_) => Err(words.blame("`blessed` must have its line to itself")),
            None => Ok(()),
        }
    }
}

/// `right`, `right jump` or `right and jump`.
fn names(words: &mut Words) -> Result<Vec<Name>, ReplayError> {
    let mut names = vec![words.name("an action or a direction")?];
    while !words.at_end() && !matches!(words.peek(), Some("for" | "until" | "then")) {
        words.skip("and");
        let name = words.take("an action or a direction")?;
        if name.source.starts_with(|first: char| first.is_ascii_digit()) {
            return Err(words
                .blame("a time needs `for` before it")
                .help(format!("write `for {}`", name.source)));
        }
        names.push(name.text().into());
    }
    Ok(names)
}

/// Written from 1, and kept from 0.
pub(super) fn ordinal(words: &mut Words) -> Result<u32, ReplayError> {
    words.parsed("a number from 1", |word| word.parse::<u32>().ok()?.checked_sub(1))
}

pub(super) fn operand(words: &mut Words) -> Result<Operand, ReplayError> {
    let word = words.take("a number or a name")?;
    Ok(match word.source {
        "true" => Operand::Number(1.0),
        "false" => Operand::Number(0.0),
        source => match source.parse() {
            Ok(number) if f64::is_finite(number) => Operand::Number(number),
            _ => Operand::Name(word.text().into()),
        },
    })
}

fn expectation(words: &mut Words) -> Result<Expectation, ReplayError> {
    let from = words.position();
    let not = words.skip("not") || words.skip("no");
    let claim = if words.skip("scene") {
        let _ = words.skip("is") || words.skip("==") || words.skip("=");
        Claim::Scene(words.name("a scene")?)
    } else if words.skip("screen") {
        Claim::Screen(words.name("a screen")?)
    } else if words.skip("text") {
        Claim::Text(words.name("some words in quotes")?)
    } else {
        comparison(words)?
    };
    Ok(Expectation { text: words.since(from).to_owned(), not, claim })
}

fn comparison(words: &mut Words) -> Result<Claim, ReplayError> {
    const SIGNS: &[(&str, Compare)] = &[
        ("==", Compare::Equal),
        ("=", Compare::Equal),
        ("is", Compare::Equal),
        ("!=", Compare::Not),
        ("<", Compare::Below),
        ("<=", Compare::AtMost),
        (">", Compare::Above),
        (">=", Compare::AtLeast),
    ];
    let measure = if words.skip("count") {
        words.skip("of");
        Measure::Count(words.name("a tag or a prefab")?)
    } else {
        let name = words.name("`scene`, `screen`, `text`, `count` or a value")?;
        if words.skip("of") {
            Measure::Of(name, words.name("a tag or a prefab")?)
        } else if words.skip("[") {
            let item = ordinal(words)?;
            words.choice("`]`", &[("]", ())])?;
            Measure::Value(name, Some(item))
        } else {
            Measure::Value(name, None)
        }
    };
    if words.at_end() || matches!(words.peek(), Some("within" | "at" | "and" | "then")) {
        return Ok(Claim::Number(measure, Compare::Not, Operand::Number(0.0)));
    }
    Ok(Claim::Number(measure, words.choice("a comparison", SIGNS)?, operand(words)?))
}
