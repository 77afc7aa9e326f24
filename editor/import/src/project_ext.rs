//! All that this crate does to a project, as methods of it.

use std::path::PathBuf;

use tickloft_project::{Problems, Project};

use crate::{Existing, Imported, Reimported, changes, new_files, undo};

/// Methods of [`Project`] that import.
pub trait ImportExt {
    /// Imports files, and the files in folders. Art is copied into `assets/` and listed in an atlas: with none
    /// named, the project's only one, or else "main". Sounds go to `sounds/`, and fonts to `assets/fonts/`.
    ///
    /// New files are written at once. A change to the document, or to a file that is there, is an edit like any
    /// other, and waits for [`Project::save`].
    fn import(&mut self, files: &[PathBuf], atlas: Option<&str>) -> Result<Imported, Problems>;

    /// [`Self::import`] and [`Project::save`], all or nothing, which [`Self::undo_import`] can take back.
    fn import_and_save(
        &mut self,
        files: &[PathBuf],
        atlas: Option<&str>,
        existing: Existing,
    ) -> Result<Imported, Problems>;

    /// Imports again each map in the project that has changed, as an edit that waits for [`Project::save`]. It reads
    /// nothing outside the project's folder, and writes nothing.
    fn refresh_maps(&mut self) -> Reimported;

    /// Reimports these of [`Self::changed_sources`], as an edit that waits for [`Project::save`].
    fn update(&mut self, sources: &[PathBuf]) -> Result<Reimported, Problems>;

    /// [`Self::update`] and [`Project::save`], which [`Self::undo_import`] can take back.
    fn update_and_save(&mut self, sources: &[PathBuf]) -> Result<Reimported, Problems>;

    /// Keeps the project's copies of these originals, which are offered again only once they change again.
    fn decline(&self, sources: &[PathBuf]) -> Result<(), Problems>;

    /// A number that changes when a file of any imported source does. It reads none of them.
    /// None if there is no such file.
    fn sources_stamp(&self) -> Option<u64>;

    /// The maps in the project that have changed since they were imported.
    fn changed_maps(&self) -> Vec<PathBuf>;

    /// The sources that have a file outside the project which is not as it was imported.
    fn changed_originals(&self) -> Vec<PathBuf>;

    /// [`Self::changed_maps`] and [`Self::changed_originals`].
    fn changed_sources(&self) -> Vec<PathBuf>;

    /// Takes back the last saved import that has not been undone, and returns the files that it restored or removed.
    /// It refuses if one of them has changed since. Open the project again afterwards.
    fn undo_import(self) -> Result<Vec<String>, Problems>;
}

impl ImportExt for Project {
    fn import(&mut self, files: &[PathBuf], atlas: Option<&str>) -> Result<Imported, Problems> {
        new_files::import(self, files, atlas)
    }

    fn import_and_save(
        &mut self,
        files: &[PathBuf],
        atlas: Option<&str>,
        existing: Existing,
    ) -> Result<Imported, Problems> {
        new_files::import_and_save(self, files, atlas, existing)
    }

    fn refresh_maps(&mut self) -> Reimported {
        changes::refresh_maps(self)
    }

    fn update(&mut self, sources: &[PathBuf]) -> Result<Reimported, Problems> {
        changes::update(self, sources)
    }

    fn update_and_save(&mut self, sources: &[PathBuf]) -> Result<Reimported, Problems> {
        changes::update_and_save(self, sources)
    }

    fn decline(&self, sources: &[PathBuf]) -> Result<(), Problems> {
        changes::decline(self, sources)
    }

    fn sources_stamp(&self) -> Option<u64> {
        changes::sources_stamp(self)
    }

    fn changed_maps(&self) -> Vec<PathBuf> {
        changes::changed_maps(self)
    }

    fn changed_originals(&self) -> Vec<PathBuf> {
        changes::changed_originals(self)
    }

    fn changed_sources(&self) -> Vec<PathBuf> {
        changes::changed_sources(self)
    }

    fn undo_import(self) -> Result<Vec<String>, Problems> {
        undo::undo_import(self)
    }
}
