//! The crash marker. A driver that crashes gives no warning, so this file says at every moment what the next launch
//! should start with if the process were to die now.
//!
//! Its three lines are the plan, the phone's system and the app's install.

use std::fs::File;
use std::io::{Read, Seek, Write};

use super::{Api, PhoneInfo};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Plan {
    /// The API to try first, once a death has been blamed on the other.
    pub first: Option<Api>,
    /// A death in play has other causes too, such as a flat battery, so it takes two in a row to blame a driver.
    pub died_in_play: bool,
}

/// Each plan's line. They are equally long, so that one overwrites another in a single write.
const LINES: [(&str, Plan); 6] = {
    const fn plan(first: Option<Api>, died_in_play: bool) -> Plan {
        Plan { first, died_in_play }
    }
    [
        ("auto   0", plan(None, false)),
        ("auto   1", plan(None, true)),
        ("vulkan 0", plan(Some(Api::Native), false)),
        ("vulkan 1", plan(Some(Api::Native), true)),
        ("gles   0", plan(Some(Api::Gles), false)),
        ("gles   1", plan(Some(Api::Gles), true)),
    ]
};

pub(super) struct Marker {
    file: File,
    written: Plan,
}

impl Marker {
    /// Opens the marker file and reads this launch's plan: the default if it is missing, damaged or from another
    /// system.
    pub fn open(phone: &PhoneInfo) -> Option<(Self, Plan)> {
        let path = phone.marker.as_ref()?;
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path).ok()?;
        let mut text = String::new();
        let plan = file.read_to_string(&mut text).ok().and_then(|_| read(&text, phone)).unwrap_or_default();
        let text = format!("{}\n{}\n{}", line(plan), phone.system, phone.install);
        file.rewind().and_then(|()| file.write_all(text.as_bytes())).ok()?;
        file.set_len(text.len() as u64).ok()?;
        Some((Self { file, written: plan }, plan))
    }

    /// No fsync is needed: the kernel keeps what a crashed process wrote.
    pub fn write(&mut self, plan: Plan) {
        if std::mem::replace(&mut self.written, plan) != plan {
            let _ = self.file.rewind().and_then(|()| self.file.write_all(line(plan).as_bytes()));
        }
    }
}

fn line(plan: Plan) -> &'static str {
    LINES.iter().find(|(_, listed)| *listed == plan).expect("every plan has a line").0
}

fn read(text: &str, phone: &PhoneInfo) -> Option<Plan> {
    let (first_line, rest) = text.split_once('\n')?;
    let install = rest.strip_prefix(&phone.system)?.strip_prefix('\n')?;
    let (_, plan) = LINES.into_iter().find(|(line, _)| *line == first_line)?;
    // Reinstalling the app kills a running game, which is not the driver's fault.
    Some(Plan { died_in_play: plan.died_in_play && install == phone.install, ..plan })
}
