//! Checks projects as `tickloft check` does, on a thread of its own, and publishes their problems.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{PoisonError, mpsc};

use lsp_server::{Message, Notification};
use serde_json::{Value, json};
use tickloft_bake::Baker;
use tickloft_project::Problem;

use super::lines::Lines;
use super::workspace::View;
use crate::context::tasks::threads;

/// Dropping it ends the thread, after any check that is under way.
pub struct Checker(mpsc::Sender<View>);

/// What is kept of a project between checks.
#[derive(Default)]
struct Memory {
    baker: Baker,
    /// The files whose problems the client shows.
    marked: BTreeSet<String>,
}

impl Checker {
    pub fn start(send: impl Fn(Message) + Send + 'static) -> Self {
        let (outbox, inbox) = mpsc::channel::<View>();
        threads::spawn("check", move || {
            let mut projects = BTreeMap::<PathBuf, Memory>::new();
            while let Ok(first) = inbox.recv() {
                let waiting = [first].into_iter().chain(inbox.try_iter());
                let newest = BTreeMap::from_iter(waiting.map(|view| (view.project.root().to_owned(), view)));
                for (root, view) in newest {
                    let memory = projects.entry(root).or_default();
                    // A panic is printed to the client's log, and the next edit is checked all the same.
                    let messages = catch_unwind(AssertUnwindSafe(|| memory.check(&view)));
                    messages.into_iter().flatten().for_each(&send);
                }
            }
        });
        Self(outbox)
    }

    pub fn check(&self, view: View) {
        drop(self.0.send(view));
    }
}

impl Memory {
    fn check(&mut self, view: &View) -> Vec<Message> {
        let (problems, art) = self.baker.survey(&view.project);
        *view.art.lock().unwrap_or_else(PoisonError::into_inner) = art;
        let marked = BTreeSet::from_iter(problems.iter().map(|problem| problem.file.clone()));
        let mut files = std::mem::replace(&mut self.marked, marked);
        files.extend(self.marked.iter().chain(view.buffers.keys()).cloned());
        let each = files.into_iter().map(|file| {
            let (lines, own) = (view.lines(&file), problems.iter().filter(|problem| problem.file == file));
            let diagnostics = Vec::from_iter(own.map(|problem| diagnostic(problem, &lines)));
            let mut params = json!({ "uri": view.uri(&file), "diagnostics": diagnostics });
            if let Some(version) = view.buffers.get(&file).and_then(|buffer| buffer.version) {
                params["version"] = version.into();
            }
            Notification::new("textDocument/publishDiagnostics".into(), params).into()
        });
        each.collect()
    }
}

fn diagnostic(problem: &Problem, lines: &Lines) -> Value {
    let span = problem.span_in(&lines.text, lines.line(problem.line.saturating_sub(1) as usize));
    let severity = if problem.is_error() { 1 } else { 2 };
    json!({ "range": lines.range(&span), "severity": severity, "source": "tickloft", "message": problem.summary() })
}
