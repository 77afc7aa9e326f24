//! The open document, the one way to change it, and undo by snapshots.

use std::collections::VecDeque;

use tickloft_project::document::{Document, EntityId, File, Scene, ScreenFile, TileMap, Widget};
use tickloft_project::edits::animating::{self, Moment};
use tickloft_project::edits::selection::{Focus, Isolated, Selection};
use tickloft_project::edits::{assets, changes, screens, staging};
use tickloft_project::{Asset, Outside, Problems, Project};

/// The most steps of undo. Snapshots share all that they have in common, so many cost little.
const MOST_STEPS: usize = 1000;
/// Beyond this many outside changes in a row the oldest are merged, since a reloaded file shares no memory with its
/// last version.
const MOST_OUTSIDE_STEPS: usize = 8;
const OUTSIDE: &str = "Outside change";

/// Edits that share a gesture are one step of undo. It lasts while its widget is dragged or typed in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gesture(pub u64);

struct Step {
    name: StepName,
    doc: Document,
    focus: Focus,
    /// The asset that going to this state renames: as it is, and as it will be.
    rename: Option<[Asset; 2]>,
}

/// What a step of undo is called.
#[derive(Default)]
pub struct StepName {
    /// What was done, such as "Change Health › Max".
    pub label: String,
    /// What it was done to, such as "bat in the scene cave". Empty while a gesture lasts.
    pub subject: String,
}

impl Step {
    fn new(label: &str, doc: Document, focus: Focus) -> Self {
        Self { name: StepName { label: label.to_owned(), ..StepName::default() }, doc, focus, rename: None }
    }
}

/// An edit was refused, since it would change a file that could not be read whole.
pub struct BrokenFile;

pub struct History {
    project: Project,
    pub focus: Focus,
    undo: VecDeque<Step>,
    redo: Vec<Step>,
    /// The gesture under way, and the state before it.
    open: Option<(Gesture, Step)>,
    /// If the last step is a run of typing: its id, and the revision after its last key.
    typed: Option<(Gesture, u64)>,
    /// The renames that have been made, undone or redone, until the shell tells the features.
    renames: Vec<[Asset; 2]>,
    /// The moment of a timeline that tools work at, and the document as it is then.
    posed: Option<Box<(Moment, Document)>>,
    revision: u64,
    unsaved: bool,
}

impl History {
    pub fn new(project: Project) -> Self {
        let start = project.doc.project.settings.get("start").and_then(|start| start.as_text());
        let focus = Focus { scene: start.unwrap_or_default().to_owned(), ..Focus::default() };
        let mut history = Self {
            project,
            focus,
            undo: VecDeque::new(),
            redo: Vec::new(),
            open: None,
            typed: None,
            renames: Vec::new(),
            posed: None,
            revision: 0,
            unsaved: false,
        };
        history.changed();
        history
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// As tools see and edit it, which at a [moment](Self::moment) is not as the project has it.
    pub fn doc(&self) -> &Document {
        self.posed.as_ref().map_or(&self.project.doc, |posed| &posed.1)
    }

    pub fn moment(&self) -> Option<&Moment> {
        self.posed.as_ref().map(|posed| &posed.0)
    }

    /// Has tools work at a moment of a timeline, or with none on the document itself.
    pub fn go_to(&mut self, moment: Option<Moment>) {
        if self.moment() != moment.as_ref() {
            self.pose(moment);
        }
    }

    fn pose(&mut self, moment: Option<Moment>) {
        let doc = moment.as_ref().and_then(|moment| animating::posed(&self.project, moment));
        self.posed = moment.zip(doc).map(Box::new);
    }

    pub fn scene(&self) -> Option<&File<Scene>> {
        self.doc().scenes.get(&self.focus.scene)
    }

    /// The entities that the viewport shows: those of the open scene, or of the prefab that is isolated.
    pub fn stage(&self) -> Option<File<Scene>> {
        match &self.focus.isolated {
            None => self.scene().cloned(),
            Some(Isolated::Prefab(name)) => {
                self.doc().prefabs.get(name).map(|prefab| File::new(staging::unfold(prefab)))
            }
            Some(_) => None,
        }
    }

    /// The default parent of an entity: the root in a prefab, and none in a scene.
    pub fn top(&self) -> Option<EntityId> {
        self.focus.prefab().map(|_| staging::root())
    }

    /// The selected tile map, and its place in the scene.
    pub fn tile_map(&self) -> Option<(usize, &TileMap)> {
        let Selection::TileMap(at) = self.focus.selection else { return None };
        Some((at, self.scene()?.tile_maps.get(at)?))
    }

    /// The screen that is open in the viewport, and its name.
    pub fn open_screen(&self) -> Option<(&str, &ScreenFile)> {
        let Some(Isolated::Screen(name)) = &self.focus.isolated else { return None };
        Some((name, self.doc().screens.get(name)?))
    }

    /// The selected widget's path of child indices, which is empty if no widget of the open screen is selected.
    pub fn widget_path(&self) -> &[usize] {
        match (&self.focus.selection, self.open_screen()) {
            (Selection::Widget(of, path), Some((open, _))) if of == open => path,
            _ => &[],
        }
    }

    pub fn selected_widget(&self) -> Option<&Widget> {
        screens::find(self.open_screen()?.1, self.widget_path())
    }

    /// Grows with every change to the document.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Makes a new revision, for when a file that the document refers to has changed.
    pub fn touch(&mut self) {
        self.revision += 1;
    }

    pub fn is_unsaved(&self) -> bool {
        self.unsaved
    }

    /// An edit that changes nothing leaves no step.
    pub fn edit(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Document, &mut Focus),
    ) -> Result<(), BrokenFile> {
        let (mut doc, mut focus) = (self.doc().clone(), self.focus.clone());
        change(&mut doc, &mut focus);
        if let Some((moment, posed)) = self.posed.as_deref() {
            animating::unpose(&self.project, posed, &mut doc, moment);
        }
        if touches_broken(&self.project.doc, &doc) {
            return Err(BrokenFile);
        }
        if doc == self.project.doc {
            return Ok(());
        }
        self.continue_only(gesture);
        let before = self.swap(Step::new(label, doc, focus));
        match gesture {
            Some(gesture) => self.open = self.open.take().or(Some((gesture, before))),
            None => self.push(before),
        }
        Ok(())
    }

    /// Moves to `renamed`, a document in which `old` is called `new`.
    pub fn rename(&mut self, renamed: Document, old: &Asset, new: &Asset) {
        if renamed == self.project.doc {
            return;
        }
        self.continue_only(None);
        let mut step =
            Step::new(&format!("Rename {} to {}", old.name, new.name), renamed, self.focus.clone());
        assets::follow_rename(&mut step.focus, old, new);
        step.rename = Some([old.clone(), new.clone()]);
        let before = self.swap(step);
        self.push(before);
    }

    /// Each asset whose name has changed since this was last asked, as it was and as it is.
    pub fn take_renames(&mut self) -> Vec<[Asset; 2]> {
        std::mem::take(&mut self.renames)
    }

    /// As [`Self::edit`], but it joins the last step if that was of the same `run`. Escape does not cancel it.
    pub fn type_in(
        &mut self,
        label: &str,
        run: Gesture,
        change: impl FnOnce(&mut Document, &mut Focus),
    ) -> Result<(), BrokenFile> {
        let before = self.revision;
        self.edit(label, None, change)?;
        if self.revision != before && self.typed.replace((run, self.revision)) == Some((run, before)) {
            self.undo.pop_back();
        }
        Ok(())
    }

    /// Takes another program's version of some files, as a step that can be undone.
    pub fn take_in(&mut self, outside: &Outside, files: &[String]) {
        self.overrule(outside, files);
        if files.is_empty() {
            return;
        }
        let mut doc = self.project.doc.clone();
        files.iter().for_each(|path| outside.put(path, &mut doc));
        let label = match files {
            [file] => format!("{OUTSIDE} to {file}"),
            _ => format!("{OUTSIDE} to {} files", files.len()),
        };
        let before = self.swap(Step::new(&label, doc, self.focus.clone()));
        self.push(before);
        // Patch older steps too: undo should neither bring back a broken file nor revert a change to comments alone.
        let now = &self.project.doc;
        for step in &mut self.undo {
            let broken = step.doc.broken_files();
            for path in files {
                if broken.contains(path) || step.doc.agrees_on(path, now) {
                    step.doc.copy_file(path, now);
                }
            }
        }
        self.undo.pop_back_if(|step| step.doc == *now);
        let run = self.undo.iter().rev().take_while(|step| step.name.label.starts_with(OUTSIDE)).count();
        if run > MOST_OUTSIDE_STEPS {
            let first = self.undo.len() - run;
            self.undo.remove(first + 1);
            self.undo[first].name = StepName { label: format!("{OUTSIDE}s"), ..StepName::default() };
        }
    }

    /// Keeps the document's version of files that another program changed, for the next save to write.
    pub fn overrule(&mut self, outside: &Outside, files: &[String]) {
        self.project.acknowledge(outside, files);
        if !files.is_empty() {
            self.continue_only(None);
            self.changed();
        }
    }

    /// The name of every step, oldest first, and how many of them are not undone.
    pub fn steps(&self) -> (Vec<&StepName>, usize) {
        let done = self.undo.iter().chain(self.open.as_ref().map(|(_, step)| step));
        let all = done.clone().chain(self.redo.iter().rev().filter(|_| self.open.is_none()));
        (all.map(|step| &step.name).collect(), done.count())
    }

    /// Ends the gesture under way, unless it is `gesture`.
    pub fn continue_only(&mut self, gesture: Option<Gesture>) {
        if let Some((_, before)) = self.open.take_if(|(open, _)| Some(*open) != gesture)
            && before.doc != self.project.doc
        {
            self.push(before);
        }
    }

    /// Takes back the gesture under way. False if there is none.
    pub fn cancel_gesture(&mut self) -> bool {
        self.open.take().map(|(_, before)| self.swap(before)).is_some()
    }

    pub fn undo_label(&self) -> Option<&StepName> {
        self.open.as_ref().map(|(_, step)| step).or(self.undo.back()).map(|step| &step.name)
    }

    pub fn redo_label(&self) -> Option<&StepName> {
        self.redo.last().map(|step| &step.name)
    }

    pub fn undo(&mut self) {
        self.continue_only(None);
        if let Some(step) = self.undo.pop_back() {
            let undone = self.swap(step);
            self.redo.push(undone);
        }
    }

    pub fn redo(&mut self) {
        self.continue_only(None);
        if let Some(step) = self.redo.pop() {
            let redone = self.swap(step);
            self.undo.push_back(redone);
        }
    }

    /// Returns the files that it wrote. A failure leaves the edits as they are.
    pub fn save(&mut self, over_conflicts: bool) -> Result<Vec<String>, Problems> {
        self.continue_only(None);
        self.typed = None;
        let saved = if over_conflicts { self.project.save_over_conflicts() } else { self.project.save() };
        self.unsaved = self.project.has_unsaved_edits();
        saved
    }

    /// Starts again from a project that was read anew, and stays in the same place where it can.
    pub fn reload(&mut self, project: Project) {
        *self = Self { focus: self.focus.clone(), revision: self.revision, ..Self::new(project) };
        self.changed();
    }

    fn push(&mut self, mut before: Step) {
        before.name.subject = changes::subject(&before.doc, &self.project.doc);
        self.redo.clear();
        if self.undo.len() == MOST_STEPS {
            self.undo.pop_front();
        }
        self.undo.push_back(before);
    }

    /// Moves to the step's state, and returns the step that leads back.
    fn swap(&mut self, mut step: Step) -> Step {
        std::mem::swap(&mut self.project.doc, &mut step.doc);
        std::mem::swap(&mut self.focus, &mut step.focus);
        if let Some(rename) = &mut step.rename {
            self.renames.push(rename.clone());
            rename.reverse();
        }
        self.changed();
        step
    }

    fn changed(&mut self) {
        self.revision += 1;
        self.pose(self.moment().cloned());
        self.unsaved = self.project.has_unsaved_edits();
        let scenes = &self.project.doc.scenes;
        if !scenes.contains_key(&self.focus.scene) {
            self.focus =
                Focus { scene: scenes.keys().next().cloned().unwrap_or_default(), ..Focus::default() };
        }
    }
}

fn touches_broken(before: &Document, after: &Document) -> bool {
    before.broken_files().iter().any(|path| !before.agrees_on(path, after))
}
