//! Problems by their place in the document, until they are looked up in its text.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use tickloft_project::document::{File, ProjectFile, Script};
use tickloft_project::problems::Step;
use tickloft_project::{Problem, Project};

/// A part of one file.
#[derive(Clone, Debug)]
pub struct Place {
    file: Arc<str>,
    /// The reader has reported parts of the file, and left stand-ins for them.
    broken: bool,
    pub steps: Vec<Step>,
    /// In a script: its text, the line and the bytes.
    excerpt: Option<(File<Script>, u32, Range<usize>)>,
}

impl Place {
    pub fn file(path: String, broken: bool) -> Self {
        Self { file: path.into(), broken, steps: Vec::new(), excerpt: None }
    }

    pub fn project(broken: bool) -> Self {
        Self::file(ProjectFile::PATH.to_owned(), broken)
    }

    pub fn in_script(path: String, script: File<Script>, line: u32, span: Range<usize>) -> Self {
        Self { excerpt: Some((script, line, span)), ..Self::file(path, false) }
    }

    fn problem(&self, message: String) -> Problem {
        let problem = Problem::error(&self.file, message);
        match &self.excerpt {
            Some((script, line, span)) => problem.at(&script.text, *line, span.clone()),
            None => problem,
        }
    }

    pub fn path(&self) -> &str {
        &self.file
    }

    pub fn is_in_script(&self) -> bool {
        self.excerpt.is_some()
    }

    pub fn is_broken(&self) -> bool {
        self.broken
    }

    /// Whether `text` stands for something that the reader has reported.
    pub fn is_stand_in(&self, text: &str) -> bool {
        self.broken && text.is_empty()
    }

    fn then(&self, step: Step) -> Self {
        let mut place = self.clone();
        place.steps.push(step);
        place
    }

    pub fn field(&self, name: &'static str) -> Self {
        self.then(Step::Field(name))
    }

    pub fn key(&self, name: &str) -> Self {
        self.then(Step::Key(name.to_owned()))
    }

    pub fn index(&self, at: usize) -> Self {
        self.then(Step::Index(at))
    }
}

#[derive(Debug, Default)]
pub struct Findings(Vec<(Problem, Vec<Step>)>);

impl Findings {
    pub fn error(&mut self, place: &Place, message: String, help: impl Into<Option<String>>) {
        self.0.push((place.problem(message).help(help), place.steps.clone()));
    }

    pub fn warning(&mut self, place: &Place, message: String, help: impl Into<Option<String>>) {
        self.0.push((place.problem(message).help(help).warning(), place.steps.clone()));
    }

    /// Adds a problem that has its line already.
    pub fn add(&mut self, problem: Problem) {
        self.0.push((problem, Vec::new()));
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// These and the reader's problems, by file and line.
    pub fn into_problems(self, project: &Project) -> Vec<Problem> {
        let files = project.doc.files();
        let mut problems = project.strays.clone();
        problems.extend(files.values().flat_map(|file| file.read_problems()).cloned());
        problems.extend(self.placed(project));
        problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        problems.dedup();
        problems
    }

    /// These alone, each with its line.
    pub fn placed(self, project: &Project) -> Vec<Problem> {
        let (files, mut problems, mut sources) = (project.doc.files(), Vec::new(), HashMap::new());
        for (mut problem, steps) in self.0 {
            problem.steps.clone_from(&steps);
            let source = sources
                .entry(problem.file.clone())
                .or_insert_with_key(|path| files.get(path)?.text(path, project.catalog()).ok());
            problems.push(
                match source.as_ref().and_then(|it| Some((&it.text, it.outline.follow(&steps)?))) {
                    Some((text, (line, span))) => problem.at(text, line, span),
                    None => problem,
                },
            );
        }
        problems
    }
}
