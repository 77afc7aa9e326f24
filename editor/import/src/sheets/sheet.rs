//! Copies a sheet and its images into `assets/`, and lists them in an atlas.

use std::path::{Path, PathBuf};

use glam::Vec2;
use tickloft_bake::art::MAX_FRAME_SIDE;
use tickloft_bake::formats::SheetFile;
use tickloft_project::Problem;
use tickloft_project::document::Sheet;
use tickloft_project::files::disk;
use tickloft_project::files::paths::{self, alike, composed, file_name, stem};
use tickloft_shared::pack::Filter;

use super::Picture;
use crate::staging::locate::{self, folder_of};
use crate::staging::naming::{file_stem, numbered};
use crate::staging::{Import, refusal};

/// One file of a sheet or a multi-pack, once it is in the project.
struct Part {
    original: PathBuf,
    data: String,
    images: Vec<String>,
    file: SheetFile,
}

impl Import<'_> {
    /// Gives what goes before the names of its frames.
    pub(crate) fn sheet(&mut self, file: &Path) -> Result<String, Problem> {
        let (mut parts, mut files) = (Vec::<Part>::new(), vec![file.to_owned()]);
        while let Some(file) = files.get(parts.len()).cloned() {
            let part = self.sheet_part(&file)?;
            for written in &part.file.related {
                match self.locate(&file, written) {
                    Ok(other) if files.iter().any(|known| disk::real(known) == disk::real(&other)) => {}
                    Ok(other) => files.push(other),
                    Err(_) => self.warn(format!(
                        "{} is part of a multi-pack whose {written} is missing",
                        file.display()
                    )),
                }
            }
            parts.push(part);
        }
        let home = parts.iter().find_map(|part| self.sheet_of(&part.data));
        let (atlas, prefix) = match home.map(|(atlas, sheet)| (atlas.to_owned(), sheet.prefix.clone())) {
            Some(home) => home,
            None if self.source.only_refreshes => return Ok(String::new()),
            None => (self.result.atlas.clone(), self.free_prefix(file, &parts)),
        };
        if parts[0].file.is_sharp && !self.doc.atlases.contains_key(&atlas) {
            self.doc.atlases.entry(atlas.clone()).or_default().edit().filter = Filter::Nearest;
        }
        for Part { original, data, images, file } in parts {
            for (page, image) in (0..).zip(images) {
                let is_it = |sheet: &Sheet| sheet.page == page && self.is_at(sheet.data.as_deref(), &data);
                let known =
                    self.doc.atlases.get(&atlas).and_then(|atlas| atlas.sheets.iter().position(is_it));
                if known
                    .is_some_and(|at| self.is_at(Some(&self.doc.atlases[&atlas].sheets[at].image), &image))
                {
                    continue;
                }
                let sheets = &mut self.doc.atlases.entry(atlas.clone()).or_default().edit().sheets;
                let (data, prefix) = (Some(data.clone()), prefix.clone());
                match known {
                    Some(at) => sheets[at].image = image,
                    None => sheets.push(Sheet { image, data, page, prefix, ..Sheet::default() }),
                }
            }
            self.report(&original, file.cuts.prefixed(&prefix));
        }
        Ok(prefix)
    }

    fn is_at(&self, written: Option<&str>, path: &str) -> bool {
        written.is_some_and(|own| own == path || paths::find(&self.root, own).is_ok_and(|own| own == path))
    }

    /// The first sheet that `data` cuts, and the name of its atlas.
    fn sheet_of(&self, data: &str) -> Option<(&str, &Sheet)> {
        self.doc.atlases.iter().find_map(|(name, atlas)| {
            Some((name.as_str(), atlas.sheets.iter().find(|sheet| self.is_at(sheet.data.as_deref(), data))?))
        })
    }

    /// A prefix that makes the sheet's frame and clip names unique. It is empty unless some are taken.
    fn free_prefix(&mut self, file: &Path, parts: &[Part]) -> String {
        let is_free = |prefix: &String| {
            parts.iter().all(|part| self.names.are_free(&part.file.cuts.clone().prefixed(prefix)))
        };
        let own = composed(stem(file_name(&parts[0].data)));
        let named = numbered(&own).map(|name| name + "/");
        let prefix = [String::new()].into_iter().chain(named).find(is_free).unwrap_or_default();
        if !prefix.is_empty() {
            let (file, first) = (file.display(), &parts[0].file.cuts.frames[0].region.name);
            self.warn(format!(
                "some names in {file} are taken, so its frames are named like `{prefix}{first}`"
            ));
        }
        prefix
    }

    fn sheet_part(&mut self, file: &Path) -> Result<Part, Problem> {
        let (shown, bytes) = (file.to_string_lossy(), self.read(file)?);
        let sheet = SheetFile::read(&shown, "", &bytes)?;
        let is_huge = |size: Vec2| size.max_element() > MAX_FRAME_SIDE as f32;
        if let Some(cut) = sheet.cuts.frames.iter().find(|cut| is_huge(cut.region.size)) {
            return Err(refusal(file, &format!("`{}` is larger than {MAX_FRAME_SIDE} px", cut.region.name)));
        }
        let mut images = Vec::new();
        for page in 0..sheet.images.len() {
            let picture = self.image_of(file, &sheet, page)?;
            images.push(self.bring(&picture)?);
        }
        let ending = SheetFile::ending_of(&bytes);
        let wanted = format!("assets/{}", file_stem(file, "sheet"));
        let is_inside = self.inside(file);
        // The same data beside another image is another sheet.
        let data = self.copy(file, &bytes, (&wanted, ending), |import, path| {
            is_inside.as_deref() == Some(path)
                || import.existing == crate::Existing::Replace
                || import.sheet_of(path).is_none_or(|(_, known)| import.is_at(Some(&known.image), &images[0]))
        });
        let sheet = SheetFile::read(&shown, &composed(stem(file_name(&data))), &bytes)?;
        Ok(Part { original: file.to_owned(), data, images, file: sheet })
    }

    /// The first image that holds all of a page's frames, of: the one that the sheet names, one that is named
    /// as the sheet is, and one that is named nearly as the sheet says.
    fn image_of(&mut self, file: &Path, sheet: &SheetFile, page: usize) -> Result<Picture, Problem> {
        let (folder, written) = (folder_of(file), &sheet.images[page]);
        let twin = file.file_stem().unwrap_or_default().to_string_lossy();
        let cuts = sheet.cuts.frames.iter().filter(|cut| cut.image == page);
        let needed = cuts.fold(Vec2::ZERO, |all, cut| all.max(cut.region.at + cut.region.size)).as_uvec2();
        let searches: [&dyn Fn() -> locate::Found; 3] = [
            &|| locate::by_path(folder, written),
            &|| if sheet.images.len() == 1 { locate::image_named(folder, &twin) } else { Ok(None) },
            &|| locate::by_name(folder, written),
        ];
        let mut first_problem = None;
        for search in searches {
            let Some(path) = search().map_err(|why| locate::ambiguous(file, written, why))? else { continue };
            let found = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let problem = match self.picture(&path) {
                Ok(picture) if needed.cmple(picture.image.size()).all() => {
                    let named = file_name(written);
                    if !named.is_empty() && alike(&found) != alike(named) {
                        self.warn(format!(
                            "{} names the image {named}; {found} was used instead",
                            file.display()
                        ));
                    }
                    let (packed, size) = (sheet.sizes[page], picture.image.size());
                    // Padding an image, as to a power of two, moves no frame and less than doubles a side.
                    if packed.min_element() > 0 && (size / 2).cmpge(packed).all() {
                        self.warn(format!(
                            "{} was packed at {} by {} px, and {found} is {} by {}, so its frames may be cut wrongly",
                            file.display(), packed.x, packed.y, size.x, size.y
                        ));
                    }
                    return Ok(picture);
                }
                Ok(picture) => {
                    self.named.remove(&disk::real(&path));
                    let size = picture.image.size();
                    let why = format!(
                        "its frames reach to {} by {} px, and {found} is {} by {}",
                        needed.x, needed.y, size.x, size.y
                    );
                    refusal(file, &why).help("export the sheet and its image together".to_owned())
                }
                Err(problem) => problem,
            };
            first_problem.get_or_insert(problem);
        }
        Err(first_problem.unwrap_or_else(|| {
            refusal(file, &format!("its image `{written}` is missing"))
                .help(format!("put the image beside the sheet, as {twin}.png"))
        }))
    }
}
