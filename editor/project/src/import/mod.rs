//! Brings images, sprite sheets and sounds into a project. An import that fails changes nothing.

mod font;
mod sound;
mod starling;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2};
use tickloft_shared::ids::RefKind;

use crate::art::{
    self, Image, Images, Library, MAX_FRAME_SIDE, MAX_IMAGE_BYTES, file_name, is_image_name, stem,
};
use crate::check::Findings;
use crate::document::{Atlas, Region, Sheet};
use crate::sounds::split_name;
use crate::text::Format;
use crate::{Problem, Problems, Project, disk};

/// What an import brought in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Imported {
    /// The atlas that has them.
    pub atlas: String,
    pub frames: Vec<String>,
    pub sounds: Vec<String>,
    /// By their paths from the project's folder, which is how styles and `fonts` name them.
    pub fonts: Vec<String>,
    pub warnings: Vec<String>,
}

/// What an import does about another image of the same name in `assets/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// The new one gets a number.
    Keep,
    /// The new one is a newer version of it.
    Replace,
}

impl Project {
    /// Copies images, folders of images, and Starling or Kenney sheets into `assets/`, and adds their frames
    /// to an atlas. With none named, that is the project's only atlas, or else "main". Sounds go to `sounds/`,
    /// and fonts to `assets/fonts/`.
    ///
    /// The change to the atlas is an edit like any other, and waits for [`Self::save`].
    pub fn import(&mut self, files: &[PathBuf], atlas: Option<&str>) -> Result<Imported, Problems> {
        let (edited, copies, imported) = prepare(self, files, atlas, Existing::Keep)?;
        disk::commit(self.root(), &copies)?;
        *self = edited;
        Ok(imported)
    }

    /// [`Self::import`] and [`Self::save`], all or nothing.
    pub fn import_and_save(
        &mut self,
        files: &[PathBuf],
        atlas: Option<&str>,
        existing: Existing,
    ) -> Result<Imported, Problems> {
        let (mut edited, copies, imported) = prepare(self, files, atlas, existing)?;
        edited.save_with(copies)?;
        *self = edited;
        Ok(imported)
    }
}

/// An image file that was read and found whole.
struct Picture {
    path: PathBuf,
    bytes: Vec<u8>,
    size: UVec2,
}

struct Import<'a> {
    root: &'a Path,
    existing: Existing,
    atlas: Atlas,
    /// The names of the project's frames.
    taken: HashSet<String>,
    /// New files, by their path from the project's folder.
    copies: BTreeMap<String, Vec<u8>>,
    /// Files that newer versions with another ending replace.
    removed: Vec<String>,
    /// The images of the sheets so far, which are not frames themselves.
    sheet_images: HashSet<PathBuf>,
    result: Imported,
}

fn prepare(
    project: &Project,
    files: &[PathBuf],
    atlas: Option<&str>,
    existing: Existing,
) -> Result<(Project, Vec<disk::Change>, Imported), Problems> {
    let atlases = &project.doc.atlases;
    let only = atlases.keys().next().filter(|_| atlases.len() == 1);
    let name = atlas.or(only.map(String::as_str)).unwrap_or("main");
    let path = Atlas::path(name);
    if !disk::is_valid_name(name) || !disk::is_inside(project.root(), &path) {
        let problem = Problem::error(&path, format!("{path} would not be a plain file inside the project"));
        return Err(problem.help("name the atlas with letters, digits, spaces, - and _".to_owned()).into());
    }
    if let Some(source) = atlases.get(name).filter(|file| file.is_broken()).and_then(|file| file.source()) {
        return Err(Problems(source.problems.clone()));
    }
    let library =
        Library::new(project.root(), &project.doc, &mut Images::default(), &mut Findings::default());
    let mut import = Import {
        root: project.root(),
        existing,
        atlas: atlases.get(name).map_or_else(Atlas::default, |file| Atlas::clone(file)),
        taken: library.frames.into_keys().collect(),
        copies: BTreeMap::new(),
        removed: Vec::new(),
        sheet_images: HashSet::new(),
        result: Imported { atlas: name.to_owned(), ..Imported::default() },
    };
    let (mut problems, mut images) = (Vec::new(), Vec::new());
    for file in expand(files, &mut import.result.warnings, &mut problems) {
        match read(&file) {
            Ok(bytes) if starling::looks_like_xml(&bytes) => {
                problems.extend(import.sheet(&file, bytes).err())
            }
            Ok(bytes)
                if sound::ending_of(&bytes).is_some() || split_name(&file.to_string_lossy()).is_some() =>
            {
                problems.extend(import.sound(&file, bytes).err())
            }
            Ok(bytes) if font::ending_of(&bytes).is_some() => {
                problems.extend(import.font(&file, bytes).err())
            }
            Ok(bytes) => images.push((file, bytes)),
            Err(problem) => problems.push(problem),
        }
    }
    for (file, bytes) in images {
        problems.extend(import.image(file, bytes).err());
    }
    if import.taken.len() > RefKind::Frame.limit() {
        problems.push(Problem::error(&path, format!("a game can have {} frames", RefKind::Frame.limit())));
    }
    if !problems.is_empty() {
        return Err(Problems(problems));
    }
    let mut edited = project.clone();
    if !import.result.frames.is_empty() || (import.result.sounds.is_empty() && import.result.fonts.is_empty())
    {
        *edited.doc.atlases.entry(name.to_owned()).or_default().edit() = import.atlas;
    }
    let copies = import.copies.into_iter().map(|(path, bytes)| (path, Some(bytes)));
    Ok((edited, copies.chain(import.removed.into_iter().map(|path| (path, None))).collect(), import.result))
}

/// The files, with each folder replaced by the images, sheets and sounds below it.
fn expand(files: &[PathBuf], warnings: &mut Vec<String>, problems: &mut Vec<Problem>) -> Vec<PathBuf> {
    let mut all = Vec::new();
    for file in files {
        let Ok(below) = disk::files_below(file) else {
            all.push(file.clone());
            continue;
        };
        let (known, others): (Vec<_>, Vec<_>) = below.into_iter().partition(|name| {
            is_image_name(name)
                || split_name(name).is_some()
                || [".xml", ".ttf", ".otf"].iter().any(|end| name.to_lowercase().ends_with(end))
        });
        if known.is_empty() {
            problems.push(refusal(file, "the folder holds no image, sheet or sound"));
        }
        warnings.extend(others.iter().map(|name| {
            format!("{} is not an image, a sheet or a sound, and was left out", file.join(name).display())
        }));
        all.extend(known.iter().map(|name| file.join(name)));
    }
    all
}

fn refusal(file: &Path, why: &str) -> Problem {
    Problem::error(&file.to_string_lossy(), format!("cannot import {}: {why}", file.display()))
}

fn read(file: &Path) -> Result<Vec<u8>, Problem> {
    disk::read(file, MAX_IMAGE_BYTES).map_err(|error| refusal(file, &error.to_string()))
}

impl Picture {
    fn decode(path: PathBuf, bytes: Vec<u8>) -> Result<Self, Problem> {
        let help = "`import` reads PNG images, Starling or Kenney XML sheets, and sounds".to_owned();
        let size = Image::decode(&bytes).map_err(|why| refusal(&path, &why).help(help))?.size();
        Ok(Self { path: path.canonicalize().unwrap_or(path), bytes, size })
    }
}

/// A file's stem, as a name that every system accepts.
fn file_stem(path: &Path, otherwise: &str) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name: String = stem
        .chars()
        .take(48)
        .map(|c| if c.is_control() || "<>:\"\\|?*".contains(c) { '_' } else { c })
        .collect();
    Some(name.trim_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or(otherwise).to_owned()
}

/// `name`, then `name-2`, `name-3` and so on.
fn numbered(name: &str) -> impl Iterator<Item = String> {
    (1..).map(move |number| if number == 1 { name.to_owned() } else { format!("{name}-{number}") })
}

impl Import<'_> {
    /// The picture's path in the project: where it already is, or else the first in `assets/` that is
    /// `usable` and holds nothing else.
    fn bring(&mut self, picture: &Picture, usable: impl Fn(&Self, &str) -> bool) -> Result<String, Problem> {
        let root = self.root.canonicalize().unwrap_or_else(|_| self.root.to_owned());
        let inside =
            picture.path.strip_prefix(root).ok().and_then(Path::to_str).map(|path| path.replace('\\', "/"));
        if let Some(path) = inside.filter(|path| usable(self, path) && art::find(self.root, path).is_ok()) {
            return Ok(path);
        }
        let name = file_stem(&picture.path, "image");
        let mut paths = numbered(&name).map(|name| format!("assets/{name}.png"));
        let (path, is_there) = loop {
            let wanted = paths.next().unwrap_or_default();
            // Letter case does not tell files apart on every system.
            let copy = self.copies.iter().find(|(path, _)| path.to_lowercase() == wanted.to_lowercase());
            let (path, same) = match (copy, art::find(self.root, &wanted)) {
                (Some((path, bytes)), _) => (path.clone(), Some(*bytes == picture.bytes)),
                (None, Ok(path)) => {
                    let same = fs::read(self.root.join(&path)).is_ok_and(|bytes| bytes == picture.bytes);
                    let replaces = !same && self.existing == Existing::Replace;
                    (path, (!replaces).then_some(same))
                }
                (None, Err(_)) => (wanted, None),
            };
            if same != Some(false) && usable(self, &path) {
                break (path, same.is_some());
            }
        };
        if !is_there {
            if !disk::is_inside(self.root, &path) {
                return Err(refusal(
                    &picture.path,
                    &format!("{path} leads out of the project, through a link"),
                ));
            }
            if stem(file_name(&path)).to_lowercase() != name.to_lowercase() {
                let advice = "`--replace` takes a file as a newer version of the one in `assets/`";
                self.result.warnings.push(format!(
                    "the name `{name}` is taken, so {} became {path}; {advice}",
                    picture.path.display()
                ));
            }
            self.copies.insert(path.clone(), picture.bytes.clone());
        }
        Ok(path)
    }

    /// The frame that the atlas already makes of the image at `path`, by itself or with its folder.
    fn frame_of(&self, path: &str) -> Option<String> {
        self.atlas.images.iter().find_map(|written| {
            let listed = art::find(self.root, written).unwrap_or_else(|_| written.clone());
            let within = if listed == path {
                file_name(path)
            } else {
                path.strip_prefix(&listed)?.strip_prefix('/')?
            };
            Some(stem(within).to_owned())
        })
    }

    fn image(&mut self, file: PathBuf, bytes: Vec<u8>) -> Result<(), Problem> {
        if file.canonicalize().is_ok_and(|file| self.sheet_images.contains(&file)) {
            return Ok(());
        }
        let picture = Picture::decode(file, bytes)?;
        if picture.size.max_element() > MAX_FRAME_SIDE {
            let why = format!(
                "it is {} by {} px, and a frame has at most {MAX_FRAME_SIDE} on a side",
                picture.size.x, picture.size.y
            );
            return Err(refusal(&picture.path, &why)
                .help("cut it up or shrink it, or import the sheet that describes it".to_owned()));
        }
        let path = self.bring(&picture, |import, path| {
            let known = import.root.join(path).exists() || import.copies.contains_key(path);
            known && import.frame_of(path).is_some() || !import.taken.contains(stem(file_name(path)))
        })?;
        let name = self.frame_of(&path).unwrap_or_else(|| {
            self.atlas.images.push(path.clone());
            stem(file_name(&path)).to_owned()
        });
        self.taken.insert(name.clone());
        if !self.result.frames.contains(&name) {
            self.result.frames.push(name);
        }
        Ok(())
    }

    fn sheet(&mut self, file: &Path, bytes: Vec<u8>) -> Result<(), Problem> {
        let sheet = starling::read(&file.to_string_lossy(), bytes)?;
        let picture = self.image_of(file, &sheet)?;
        let image = self.bring(&picture, |_, _| true)?;
        let is_same = |old: &Sheet| {
            old.image == image || art::find(self.root, &old.image).is_ok_and(|old| old == image)
        };
        let at = self.atlas.sheets.iter().position(is_same).unwrap_or_else(|| {
            self.atlas.sheets.push(Sheet { image: image.clone(), ..Sheet::default() });
            self.atlas.sheets.len() - 1
        });
        // Importing a sheet again replaces its regions, and keeps the pivots that only the project has.
        let old = std::mem::take(&mut self.atlas.sheets[at].regions);
        let old: BTreeMap<_, _> = old.into_iter().map(|region| (region.name, region.pivot)).collect();
        self.taken.retain(|name| !old.contains_key(name));
        let (mut renamed, mut last) = (Vec::new(), None::<Region>);
        for region in
            sheet.regions.into_iter().filter(|region| last.replace(region.clone()).as_ref() != Some(region))
        {
            if region.size.max_element() > MAX_FRAME_SIDE as f32 {
                return Err(refusal(file, &format!("`{}` is larger than {MAX_FRAME_SIDE} px", region.name)));
            }
            let mut name = region.name.clone();
            if self.taken.contains(&name) || name.starts_with("builtin/") {
                let qualified = format!("{}/{name}", stem(file_name(&image)));
                name = numbered(&qualified).find(|name| !self.taken.contains(name)).unwrap_or_default();
                renamed.push(name.clone());
            }
            self.taken.insert(name.clone());
            self.result.frames.push(name.clone());
            let pivot = region.pivot.or_else(|| *old.get(&name)?);
            self.atlas.sheets[at].regions.push(Region { name, pivot, ..region });
        }
        if let Some(first) = renamed.first() {
            let (count, file) = (renamed.len(), file.display());
            self.result.warnings.push(format!(
                "{count} of the names in {file} were taken, so those frames are named like `{first}`"
            ));
        }
        self.sheet_images.insert(picture.path);
        Ok(())
    }

    /// The first image that holds all of the sheet's regions, of: the one that it names, one of that name
    /// beside it, and one that is named as the sheet is.
    fn image_of(&mut self, file: &Path, sheet: &starling::Starling) -> Result<Picture, Problem> {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let (named, twin) = (
            file_name(&sheet.image),
            format!("{}.png", file.file_stem().unwrap_or_default().to_string_lossy()),
        );
        let as_written = Some(folder.join(sheet.image.replace('\\', "/"))).filter(|path| path.is_file());
        let beside = |name: &str| {
            art::find(folder, name).ok().map(|name| folder.join(name)).filter(|path| path.is_file())
        };
        let needed =
            sheet.regions.iter().fold(Vec2::ZERO, |all, region| all.max(region.at + region.size)).as_uvec2();
        let candidates = [
            as_written,
            beside(&sheet.image),
            beside(named),
            beside(&format!("{}.png", stem(named))),
            beside(&twin),
        ];
        let mut first_problem = None;
        for path in candidates.into_iter().flatten() {
            let found = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let problem = match read(&path).and_then(|bytes| Picture::decode(path, bytes)) {
                Ok(picture) if needed.cmple(picture.size).all() => {
                    if !named.is_empty() && found.to_lowercase() != named.to_lowercase() {
                        self.result.warnings.push(format!(
                            "{} names the image {named}; {found} was used instead",
                            file.display()
                        ));
                    }
                    return Ok(picture);
                }
                Ok(Picture { size, .. }) => {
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
            refusal(file, &format!("its image `{}` is missing", sheet.image))
                .help(format!("put the image beside the sheet, as {twin}"))
        }))
    }
}
