//! The questions about a project that this crate answers with no [`Baker`] at hand.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tickloft_project::{Problem, Project};
use tickloft_shared::pack::Sound;

use crate::plan::pools::budget_rows;
use crate::{Baker, BudgetRow, SheetImage, sounds};

/// Methods of [`Project`] that need the baker's code.
pub trait BakeExt {
    /// Every problem of the document as it is now, saved or not. [`Baker::check`] is faster the second time.
    fn check(&self) -> Vec<Problem>;

    /// A scene's pools: those of prefabs in the order in which they step, and then the engine's. It answers
    /// for a project with errors too, but has no prefab's pool while prefabs nest wrongly.
    fn budgets(&self, scene: &str) -> Vec<BudgetRow>;

    /// For each scene, the others that it can lead to.
    fn scene_exits(&self) -> BTreeMap<String, BTreeSet<String>>;

    /// A file of `sounds/` as a game would play it, by its path from the project's folder.
    fn sound(&self, path: &str) -> Result<Arc<Sound>, String>;

    /// Reads the image at a path from the project's folder.
    fn sheet_image(&self, written: &str) -> Result<SheetImage, String>;
}

impl BakeExt for Project {
    fn check(&self) -> Vec<Problem> {
        Baker::default().check(self)
    }

    fn budgets(&self, scene: &str) -> Vec<BudgetRow> {
        budget_rows(self, scene)
    }

    fn scene_exits(&self) -> BTreeMap<String, BTreeSet<String>> {
        crate::plan::scene_exits(self)
    }

    fn sound(&self, path: &str) -> Result<Arc<Sound>, String> {
        sounds::load(self, path)
    }

    fn sheet_image(&self, written: &str) -> Result<SheetImage, String> {
        SheetImage::load(self, written)
    }
}
