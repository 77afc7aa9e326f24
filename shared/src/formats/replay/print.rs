//! Writes the text form: a whole recording, or only the lines that blessing owns.

use std::fmt::{self, Write};

use glam::Vec2;

use super::words::{Words, quoted};
use super::*;

const HASHES_IN_A_LINE: usize = 4;

/// The text form, for the commands that a player records. Each line ends with the ticks that it takes.
pub(super) fn text(replay: &Replay) -> String {
    // Only in version 1 does a run name its language and begin without it.
    let names_language = replay.commands.iter().any(|(_, command)| matches!(command, Command::Language(_)));
    let version =
        if names_language && replay.start.language.is_none() { 1 } else { Format::RECORDING.version };
    let mut out = format!("replay {version}\n{}\n", replay.start);
    let mut commands = replay.commands.iter().map(|(_, command)| command).peekable();
    let mut line: Vec<String> = Vec::new();
    // A gesture's line stands for its tick as well.
    let mut spoken = 0;
    while let Some(command) = commands.next() {
        let point = |point: &Vec2| format!("{} {}", point.x, point.y);
        line.push(match command {
            &Command::Wait(Span::Ticks(mut ticks)) => {
                while let Some(Command::Wait(Span::Ticks(more))) = commands.peek() {
                    ticks += more;
                    commands.next();
                }
                let ticks = ticks.saturating_sub(std::mem::take(&mut spoken));
                line.extend((ticks > 0).then(|| format!("wait {ticks}")));
                out += &(std::mem::take(&mut line).join(", ") + "\n");
                continue;
            }
            Command::Hold(name) => format!("hold {}", quoted(name)),
            Command::Release(name) => format!("release {}", quoted(name)),
            Command::Axis(name, axis) => format!("axis {} {}", quoted(name), point(axis)),
            Command::Drag(drag) => format!("drag {}", point(drag)),
            Command::Touch(finger, touch) => match touch {
                Touch::Down(at) => format!("raw finger {finger} down {}", point(at)),
                Touch::DownOnScreen(at) => format!("raw finger {finger} screen {}", point(at)),
                Touch::Move(at) => format!("raw finger {finger} move {}", point(at)),
                Touch::Up(at) => format!("raw finger {finger} up {}", point(at)),
                Touch::Cancel => format!("raw finger {finger} cancel"),
            },
            Command::Cursor(at) => format!("raw cursor {}", at.as_ref().map_or("off".into(), point)),
            Command::Scroll(notches) => format!("raw wheel {notches}"),
            Command::Edit(edit) => format!("raw type {}", super::typing::print(edit)),
            Command::Suspend => "app pause".into(),
            Command::Back => "app back".into(),
            Command::Resume(away) => format!("app resume {away}s"),
            Command::Restart(away) => format!("app launch {away}s"),
            Command::Clock { date, .. } => format!("clock {date} stopped"),
            Command::View(view) => format!("view {}", point(view)),
            Command::Safe([min, max]) => format!("safe {} {}", point(min), point(max)),
            Command::Language(tag) => format!("language {}", quoted(tag)),
            Command::Go(scene) => format!("go {}", quoted(scene)),
            Command::Set(tweak) => tweak.to_string(),
            Command::Gesture(gesture) if commands.peek().is_some() => {
                spoken = 1;
                match gesture {
                    Gesture::Down(at) => format!("menu finger down {}", point(at)),
                    Gesture::Move(at) => format!("menu finger move {}", point(at)),
                    Gesture::Up(at) => format!("menu finger up {}", point(at)),
                    Gesture::Cancel => "menu finger cancel".into(),
                    Gesture::Wheel(notches) => format!("menu wheel {notches}"),
                    Gesture::Key(key) => format!("menu {}", key.name()),
                }
            }
            // A gesture whose tick was cut off, or what only the text form can say.
            _ => continue,
        });
    }
    if !line.is_empty() {
        out += &(line.join(", ") + "\n");
    }
    out
}

/// The lines of the text form that say it.
impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "seed {}", self.seed)?;
        self.scene.iter().try_for_each(|scene| writeln!(f, "start {}", quoted(scene)))?;
        self.date.iter().try_for_each(|date| writeln!(f, "clock {date}"))?;
        if self.away > 0 {
            writeln!(f, "app launch {}s", self.away)?;
        }
        for (id, cells) in self.saved.iter().filter(|(_, cells)| !cells.is_empty()) {
            write!(f, "save {}", quoted(id))?;
            cells.iter().try_for_each(|cell| match cell {
                Cell::Number(number) => write!(f, " {number}"),
                Cell::Name(name) if name.parse::<f64>().is_ok() || name == "true" || name == "false" => {
                    write!(f, " \"{name}\"")
                }
                Cell::Name(name) => write!(f, " {}", quoted(name)),
            })?;
            f.write_char('\n')?;
        }
        Ok(())
    }
}

/// Takes out the lines that begin with `blessed`, and ends the text with new ones, in its own line endings.
pub(super) fn bless(text: &str, outcome: &Outcome) -> String {
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let body = text.trim_start_matches('\u{feff}');
    let mut out = text[..text.len() - body.len()].to_owned();
    for line in body.split_inclusive('\n') {
        let blessed = Words::split(0, line).is_ok_and(|mut words| words.skip("blessed"));
        out += if blessed { line.find('#').map_or("", |comment| &line[comment..]) } else { line };
    }
    let made_with =
        outcome.made_with.map(|made| format!("simulation {} pack {:016x}", made.simulation, made.pack));
    let baselines = outcome.baselines.iter().map(|(count, most)| format!("{} {most}", count.name()));
    let hashes = outcome.hashes.chunks(HASHES_IN_A_LINE).map(|hashes| {
        hashes.iter().fold("hashes".to_owned(), |line, (tick, hash)| format!("{line} {tick} {hash:016x}"))
    });
    let lines: Vec<_> = made_with.into_iter().chain(baselines).chain(hashes).collect();
    if !lines.is_empty() {
        out.truncate(out.trim_end_matches(['\r', '\n']).len());
        out += &end.repeat(2);
    }
    lines.iter().fold(out, |out, line| out + "blessed " + line + end)
}
