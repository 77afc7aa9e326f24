//! Bakes a document into a pack: the same bytes every time, with no work done twice.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use tickloft_project::document::ProjectFile;
use tickloft_project::{Problem, Problems, Project};
use tickloft_shared::ids::RefKind;
use tickloft_shared::pack::{DebugMap, Header, Pack, Section, SectionKind, polygons_of};

use crate::art::{self, Earlier, Images, Places};
use crate::art_names::ArtNames;
use crate::cache::{Cache, Progress};
use crate::check::{self, Checked};
use crate::lower::{Frames, Keep, Lowering, Tables, split_polygons};
use crate::plan::Plan;
use crate::plan::engine_pools::Content;
use crate::sounds::BakedSound;

#[derive(Clone, Debug)]
pub struct Baked {
    /// Validated. A part that has not changed since the baker's last pack is the same `Arc`.
    pub pack: Pack,
    pub sections: Vec<Section>,
    /// Built-in frames have no file. A name with `#` in it is one that the bake made up.
    pub debug: DebugMap,
    /// The image that each frame is cut from, by its path from the project's folder.
    pub frame_sources: std::collections::BTreeMap<String, Arc<str>>,
    /// For the pack's pages from the first: what each was made from, if it is compressed or halved.
    pub originals: Vec<Option<crate::art::Original>>,
    /// For each scene, those that it can change to.
    pub scene_links: Vec<Vec<tickloft_shared::ids::SceneId>>,
    pub warnings: Vec<Problem>,
    /// The pack's sounds, with their waveforms.
    pub sounds: Vec<Arc<BakedSound>>,
    /// For each tile set of the pack, how many tiles its image has across, or 0 if it has no image.
    pub tile_columns: Vec<u32>,
}

impl Baked {
    /// As [`Pack::to_bytes`].
    pub fn to_bytes(&self) -> Vec<u8> {
        self.pack.to_bytes()
    }
}

/// How often a check or a bake is begun again because a file changed under it.
const RETRIES: usize = 2;
/// The cache's purpose for a run that made no pack. A bake's is its [`Keep`].
const CHECKING: u8 = 7;

/// The costly work that a [`Baker`] has done in its life, and not found in the cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Image files that it had never seen.
    pub images_decoded: usize,
    pub pages_packed: usize,
    /// Results of every kind.
    pub results: usize,
}

/// Keep one for as long as a project is open: it then need not read the cache again, and its packs share what is unchanged.
#[derive(Debug, Default)]
pub struct Baker {
    cache: Cache,
    sections: SectionCache,
    packed: Earlier,
    adds_test_languages: bool,
}

type SectionCache = HashMap<(SectionKind, u64), Arc<dyn Any + Send + Sync>>;

impl Drop for Baker {
    fn drop(&mut self) {
        self.cache.release();
    }
}

impl Baker {
    /// Every problem of the document as it is now, by file and line.
    pub fn check(&mut self, project: &Project) -> Vec<Problem> {
        self.run(project, |_, checked| (checked.problems, CHECKING))
    }

    /// As [`Self::check`], with the frames and the clips that the project's art has.
    pub fn survey(&mut self, project: &Project) -> (Vec<Problem>, ArtNames) {
        self.run(project, |_, checked| ((checked.problems, ArtNames::of(&checked.library)), CHECKING))
    }

    /// Checks and bakes the document as it is now. If it has an error, the result is all of its problems.
    pub fn bake(&mut self, project: &Project, keep: Keep) -> Result<Baked, Problems> {
        self.bake_with(project, keep, Places::Afresh)
    }

    /// As [`Self::bake`], for a game that is running. A frame whose size has changed leaves the others where this baker last
    /// put them, so that little of its page is drawn, sent and uploaded again. The game looks and plays the same.
    pub fn rebake(&mut self, project: &Project, keep: Keep) -> Result<Baked, Problems> {
        self.bake_with(project, keep, Places::AsBefore)
    }

    fn bake_with(&mut self, project: &Project, keep: Keep, places: Places) -> Result<Baked, Problems> {
        self.run(project, |baker, checked| match &checked.plan {
            Some(plan) if !checked.problems.iter().any(Problem::is_error) => {
                let baked = baker.assemble(project, &checked, plan, keep, places);
                (baked.map_err(|why| Problem::error(ProjectFile::PATH, why).into()), keep as u8)
            }
            _ => (Err(Problems(checked.problems)), CHECKING),
        })
    }

    /// Checks the document as one run of the cache. `then` also gives the purpose that the run served.
    fn run<T>(&mut self, project: &Project, then: impl Fn(&mut Self, Checked) -> (T, u8)) -> T {
        let mut retries = 0;
        loop {
            self.cache.begin(project.root());
            // It holds the pixels of new files until the pages are drawn.
            let mut images = Images::new(&self.cache);
            let checked = check::check(project, &self.cache, &mut images);
            let (result, purpose) = then(self, checked);
            if self.cache.finish(purpose) || retries == RETRIES {
                return result;
            }
            retries += 1;
        }
    }

    /// Gives the packs that it bakes from now on the two test languages, or none. A release never has them.
    pub fn set_test_languages(&mut self, are_wanted: bool) {
        self.adds_test_languages = are_wanted;
    }

    /// For another thread to see how far a bake is.
    pub fn progress(&self) -> Progress {
        self.cache.progress()
    }

    pub fn work(&self) -> Work {
        let made = self.cache.made();
        let count = |label: &str| made.get(label).copied().unwrap_or(0);
        Work {
            images_decoded: count(art::SUMMARY),
            pages_packed: count(art::PAGE),
            results: made.values().sum(),
        }
    }

    fn assemble(
        &mut self,
        project: &Project,
        checked: &Checked,
        plan: &Plan,
        keep: Keep,
        places: Places,
    ) -> Result<Baked, String> {
        let (library, tables) = (&checked.library, &Tables::new(project, checked, plan, keep));
        let mut frames = Frames::bake(project, library, tables, (places, &mut self.packed), &self.cache)?;
        let mut words = checked.words.only(tables.list(RefKind::Text), keep == Keep::Released);
        if self.adds_test_languages && keep != Keep::Released {
            words.add_test_languages();
        }
        let mut ui = crate::lettering::bake(words, library, &self.cache)?;
        let has_camera = |screen: &String| project.doc.cameras_of(screen) > 0;
        ui.cameras = tables.list(RefKind::Screen).iter().any(has_camera).then(|| frames.add_cameras());
        let lowering = Lowering { project, library, plan, tables, keep, cache: &self.cache };
        let mut sections = Sections { old: std::mem::take(&mut self.sections), new: &mut self.sections };

        let header = lowering.header(&tables.settings)?;
        let art = sections.add(SectionKind::Art, lowering.art(frames.frames.clone(), ui)?);
        let prefabs = sections.add(SectionKind::Prefabs, lowering.prefabs()?);
        let scripts = sections.add(SectionKind::Scripts, lowering.scripts()?);
        let content = Content {
            settings: &header.settings,
            art: &art,
            prefabs: &prefabs,
            scripts: &scripts,
            fields: &header.fields,
        };
        let mut scenes = Vec::new();
        for (scene, drawn) in plan.scenes.iter().zip(&tables.scene_frames) {
            let scene = lowering.scene(scene, frames.pages_of(drawn, tables), content)?;
            scenes.push(sections.add(SectionKind::Scene, scene));
        }
        let materials = lowering.materials(content, &scenes)?.into_iter();
        let materials: Vec<_> = materials.map(|it| sections.add(SectionKind::Material, it)).collect();
        let polygons = split_polygons(polygons_of(&art, &prefabs, &scenes))?;
        let header = Header { wide_tag_sets: tables.wide_tag_sets(), polygons, ..header };
        let header = sections.add(SectionKind::Header, header);
        let pages = frames.pages;
        let sounds = tables.list(RefKind::Sound).iter().filter_map(|name| checked.sounds[name].clone());
        let baked_sounds: Vec<_> = sounds.collect();
        let sounds = baked_sounds.iter().map(|baked| baked.sound.clone()).collect();
        let pack = Pack { header, art, prefabs, scripts, scenes, pages, sounds, materials, deferred: None };
        pack.validate().map_err(|error| error.to_string())?;
        Ok(Baked {
            scene_links: lowering.scene_links(pack.settings()),
            sections: pack.to_sections(),
            pack,
            debug: DebugMap {
                frames: frames.frame_origins,
                pages: frames.page_origins,
                ..lowering.debug_map()
            },
            originals: frames.originals,
            frame_sources: library
                .frames
                .iter()
                .map(|(name, it)| (name.clone(), it.source.clone()))
                .collect(),
            sounds: baked_sounds,
            warnings: checked.problems.clone(),
            tile_columns: tables
                .list(RefKind::TileSet)
                .iter()
                .map(|set| library.tile_columns.get(set.as_str()).map_or(0, |&columns| columns))
                .collect(),
        })
    }
}

/// The sections of one bake.
struct Sections<'a> {
    old: SectionCache,
    new: &'a mut SectionCache,
}

impl Sections<'_> {
    fn add<T: Serialize + Send + Sync + 'static>(&mut self, kind: SectionKind, content: T) -> Arc<T> {
        let section = Section::encode(kind, &content);
        let known = self.old.remove(&(kind, section.hash)).and_then(|known| known.downcast().ok());
        let content = known.unwrap_or_else(|| Arc::new(content));
        self.new.insert((kind, section.hash), content.clone());
        content
    }
}
