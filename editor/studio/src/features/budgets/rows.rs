//! The budgets of any scene. The open one's come with each bake, and another's are worked out on a thread.

use std::sync::mpsc::Receiver;

use tickloft_bake::{BakeExt, BudgetRow};

use crate::context::Context;
use crate::context::tasks::threads;

#[derive(Default)]
pub struct SceneRows {
    /// The last answer, with its scene.
    known: (String, Vec<BudgetRow>),
    /// The document's revision and the scene that were last asked about.
    asked: (u64, String),
    answer: Option<Receiver<(String, Vec<BudgetRow>)>>,
}

impl SceneRows {
    /// `None` until they are known.
    pub fn of(&mut self, scene: &str, cx: &Context) -> Option<Vec<BudgetRow>> {
        if scene == cx.history.focus.scene {
            return Some(cx.baking.budgets.clone());
        }
        if let Some(known) = self.answer.as_ref().and_then(|answer| answer.try_recv().ok()) {
            (self.known, self.answer) = (known, None);
        }
        let question = (cx.history.revision(), scene.to_owned());
        // An engine pool's size comes from the bake, so that must be up to date.
        if self.asked != question && self.answer.is_none() && !cx.baking.is_behind(&cx.history) {
            let (project, scene) = (cx.history.project().clone(), scene.to_owned());
            let baked = cx.baking.pictures.as_ref().map(|pictures| pictures.baked.clone());
            self.asked = question;
            self.answer = Some(threads::compute("budgets", &cx.egui, move || {
                let mut rows = project.budgets(&scene);
                if let Some(pack) = baked.as_ref().map(|baked| &baked.pack)
                    && let Some(id) = pack.scene_named(&scene)
                {
                    rows.iter_mut().for_each(|row| row.complete(pack, &pack.scenes[id.index()]));
                }
                (scene, rows)
            }));
        }
        (self.known.0 == scene).then(|| self.known.1.clone())
    }
}
