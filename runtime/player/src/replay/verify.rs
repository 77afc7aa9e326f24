//! A verdict as JSON, and the whole check that a phone exports as `tickloft_verify`.

use std::fmt::{self, Write as _};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use tickloft_sim::Plugin;

use crate::{PoolReport, Recording, Verdict};

impl Verdict {
    /// What `replay --json` prints. It is written out here, since a phone has no JSON library.
    pub fn json(&self) -> String {
        let list = |items: Vec<String>| format!("[{}]", items.join(", "));
        let pools = self.pools.iter().map(|PoolReport { name, capacity, peak, overflows, bytes, .. }| {
            let name = json_text(name);
            format!("\n    {{\"name\": {name}, \"capacity\": {capacity}, \"peak\": {peak}, \"overflows\": {overflows}, \"bytes\": {bytes}}}")
        });
        json_object(&[
            ("ticks", self.ticks.to_string()),
            ("state_hash", format!("\"{:016x}\"", self.state_hash)),
            ("matches", self.mismatch.is_none().to_string()),
            ("hashes", self.hashes.to_string()),
            ("tweaks", self.tweaks.to_string()),
            ("mismatch", json_mismatch(self.mismatch)),
            ("unmet", list(self.unmet.iter().map(json_text).collect())),
            ("notes", list(self.notes.iter().map(json_text).collect())),
            ("pools", format!("[{}\n  ]", pools.collect::<Vec<_>>().join(","))),
        ])
    }
}

/// What `tickloft_verify` does: prints what `replay --json` prints, and returns its exit status.
pub fn verify(
    pack: &Path,
    replay: &Path,
    plugins: &[Plugin],
    out: &mut dyn Write,
    errors: &mut dyn Write,
) -> u8 {
    let judge = || {
        let read = tickloft_shared::pack::Pack::open_file(pack)
            .map_err(|why| format!("error: {}: {why}", pack.display()));
        let pack = Arc::new(read?);
        let recording = Recording::open(replay)?;
        let verdict = Verdict::of(&recording, &pack, plugins).map_err(|error| format!("error: {error}"))?;
        Ok::<_, String>((verdict.json(), verdict.diagnostics(&recording), verdict.is_faithful()))
    };
    let (json, diagnostics, passed) =
        judge().unwrap_or_else(|error| (json_object(&[("error", json_text(&error))]), vec![error], false));
    let _ = diagnostics.iter().try_for_each(|line| writeln!(errors, "{line}"));
    let written = writeln!(out, "{json}").and_then(|()| out.flush());
    u8::from(!passed || written.is_err())
}

/// Formats a JSON object from values that are already JSON.
pub(crate) fn json_object(fields: &[(&str, String)]) -> String {
    let lines: Vec<_> = fields.iter().map(|(key, value)| format!("  \"{key}\": {value}")).collect();
    format!("{{\n{}\n}}", lines.join(",\n"))
}

/// The first span of ticks that differs.
pub(crate) fn json_mismatch(mismatch: Option<(u64, u64)>) -> String {
    mismatch.map_or("null".into(), |(agreed, differed)| {
        format!("{{\"from\": {}, \"to\": {differed}}}", (agreed + 1).min(differed))
    })
}

pub(crate) fn json_text(text: impl fmt::Display) -> String {
    let mut out = String::from('"');
    for letter in text.to_string().chars() {
        let _ = match letter {
            '"' | '\\' => write!(out, "\\{letter}"),
            ..' ' => write!(out, "\\u{:04x}", u32::from(letter)),
            _ => out.write_char(letter),
        };
    }
    out + "\""
}
