//! The text form's words for the clock and for the app's life cycle.

use super::date::DAY;
use super::parse::{ONE_TICK, Parsed, Parser};
use super::words::Words;
use super::{Command, Date, ReplayError};

const DURATION: &str = "a time such as `90s`, `30m`, `8h` or `1d12h`";

impl Parser {
    pub(super) fn clock(&mut self, words: &mut Words) -> Parsed {
        let sign = words.peek().and_then(sign_of);
        if let Some((sign, _)) = sign {
            let seconds = sign * i64::from(words.parsed(DURATION, |word| seconds_of(&word[1..]))?);
            self.advance_clock(seconds);
            return Ok(());
        }
        let date = date(words)?;
        // A player records what each tick was told. The first can be told another second than the start had.
        let runs = !words.skip("stopped");
        if let Some(start) = self.start_so_far().filter(|start| runs || start.date.is_none()) {
            start.date = Some(date);
        }
        self.add(Command::Clock { date, runs });
        Ok(())
    }

    fn advance_clock(&mut self, seconds: i64) {
        if let Some(start) = self.start_so_far() {
            start.date = Some(start.date.unwrap_or(Date::USUAL).plus(seconds));
        }
        self.add(Command::AdvanceClock(seconds));
    }

    pub(super) fn app(&mut self, words: &mut Words) -> Parsed {
        let events = ["pause", "back", "away", "restart", "resume", "launch"];
        match words.choice("an event of the app", &events.map(|event| (event, event)))? {
            "pause" => self.add(Command::Suspend),
            "back" => self.add(Command::Back),
            "resume" => self.add(Command::Resume(words.parsed(DURATION, seconds_of)?)),
            "launch" => {
                let away = words.parsed(DURATION, seconds_of)?;
                match self.start_so_far() {
                    Some(start) => start.away = away,
                    None => self.add(Command::Restart(away)),
                }
            }
            event => {
                let is_given =
                    event == "away" || !words.at_end() && !matches!(words.peek(), Some("and" | "then"));
                words.skip("for");
                let away = if is_given { words.parsed(DURATION, seconds_of)? } else { 0 };
                self.add(Command::Suspend);
                self.add(ONE_TICK);
                self.advance_clock(away.into());
                if event == "restart" {
                    self.add(Command::Restart(away));
                    self.add(ONE_TICK);
                }
                self.add(Command::Resume(away));
                self.add(ONE_TICK);
            }
        }
        Ok(())
    }
}

/// `2026-03-01`, and then perhaps `08:00` or `08:00:30`, and a zone such as `+09:00`.
fn date(words: &mut Words) -> Result<Date, ReplayError> {
    let [year, month, day] = words
        .parsed("a date such as `2026-03-01`, or a change such as `+8h`", |word| {
            numbers(word, '-')?.try_into().ok()
        })?;
    let is_next =
        |words: &Words, test: fn(char) -> bool| words.peek().is_some_and(|word| word.starts_with(test));
    let mut seconds = 0;
    if is_next(words, |first| first.is_ascii_digit()) {
        seconds = words.parsed("a time of day such as `23:59` or `23:59:50`", time_of_day)?;
    }
    let mut offset = 0;
    if is_next(words, |first| "+-".contains(first)) {
        offset = words.parsed("a time zone such as `+09:00`", |word| {
            let (sign, rest) = sign_of(word)?;
            time_of_day(rest).filter(|seconds| seconds % 60 == 0).map(|seconds| (sign * seconds / 60) as i16)
        })?;
    }
    let [month, day] = [month, day].map(|part| u8::try_from(part).unwrap_or(0));
    Date::from_local(year.into(), month, day, seconds, offset).ok_or_else(|| {
        words
            .blame("there is no such date")
            .help("write the year, month and day, from 1970 to 9998, in a zone up to 18:00")
    })
}

fn sign_of(word: &str) -> Option<(i64, &str)> {
    word.strip_prefix('+').map(|rest| (1, rest)).or_else(|| Some((-1, word.strip_prefix('-')?)))
}

fn numbers(word: &str, separator: char) -> Option<Vec<u16>> {
    word.split(separator).map(|part| part.parse().ok()).collect()
}

fn time_of_day(word: &str) -> Option<i64> {
    match *numbers(word, ':')? {
        [hours @ ..24, minutes @ ..60] => Some([hours, minutes, 0]),
        [hours @ ..24, minutes @ ..60, seconds @ ..60] => Some([hours, minutes, seconds]),
        _ => None,
    }
    .map(|parts| parts.into_iter().fold(0, |sum, part| sum * 60 + i64::from(part)))
}

/// Numbers that each have a unit: `90s`, `1.5h` or `1d12h`.
fn seconds_of(word: &str) -> Option<u32> {
    let units = [('s', 1), ('m', 60), ('h', 3600), ('d', DAY)];
    let part = |part: &str| {
        let (number, unit) =
            units.into_iter().find_map(|(unit, seconds)| Some((part.strip_suffix(unit)?, seconds)))?;
        number.parse::<f64>().ok().filter(|number| *number >= 0.0).map(|number| number * unit as f64)
    };
    let seconds: f64 = word.split_inclusive(char::is_alphabetic).map(part).sum::<Option<_>>()?;
    (!word.is_empty() && seconds <= u32::MAX.into()).then_some(seconds.round() as u32)
}
