//! Finds and imports the pictures of a DragonBones file: its texture atlases, or else loose images.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use glam::Vec2;
use tickloft_bake::formats::{self, SheetFile};
use tickloft_project::Problem;
use tickloft_project::files::paths::alike;

use crate::maps::{File, Item, Omissions};
use crate::staging::Import;
use crate::staging::locate::{self, folder_of};

#[derive(Clone)]
pub(super) struct Picture {
    pub frame: String,
    pub size: Vec2,
    /// As a share of the picture.
    pub pivot: Vec2,
    /// The corner and the size of the part that was not trimmed off, which a mesh's uvs are shares of.
    pub kept: (Vec2, Vec2),
    /// The armature's pixels for each of its own.
    pub scale: f32,
}

/// By the names that displays know them by.
#[derive(Default)]
pub(super) struct Pictures(BTreeMap<String, Picture>);

/// What a display shows: a picture, or an armature.
pub(super) fn path_of(display: Item<'_>) -> &str {
    Some(display.text("path")).filter(|path| !path.is_empty()).unwrap_or(display.text("name"))
}

impl Pictures {
    pub fn get(&self, display: Item) -> Option<&Picture> {
        self.0.get(path_of(display))
    }

    /// DragonBones exports `hero_ske.json` with `hero_tex.json`, or several such as `hero_tex_0.json`, or else a folder
    /// `hero_texture`. Older versions call them `texture.json` and `texture`.
    pub fn import(
        import: &mut Import,
        file: &Path,
        root: Item,
        omitted: &mut Omissions,
    ) -> Result<Self, Problem> {
        let (folder, stem) = (folder_of(file), file.file_stem().unwrap_or_default().to_string_lossy());
        let bases = [stem.strip_suffix("_ske").unwrap_or(&stem), root.text("name")];
        let beside = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let beside: BTreeSet<_> =
            beside.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        let atlases_of = |start: String| {
            let is_page = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || c == '_');
            let is_atlas = |name: &&String| {
                alike(name)
                    .strip_prefix(&alike(&start))
                    .and_then(|it| it.strip_suffix(".json"))
                    .is_some_and(is_page)
            };
            Vec::from_iter(beside.iter().filter(is_atlas))
        };
        let starts = bases.map(|base| format!("{base}_tex")).into_iter().chain(["texture".to_owned()]);
        let mut pictures = Self::default();
        for atlas in starts.map(atlases_of).find(|found| !found.is_empty()).unwrap_or_default() {
            pictures.add_atlas(import, &folder.join(atlas))?;
        }
        if root.has("textureAtlas") {
            omitted.add(
                "texture atlases within the file were left out; export them as files of their own",
                &*stem,
            );
        }

        let skins = root.list("armature").flat_map(|armature| armature.list("skin"));
        let displays = skins.flat_map(|skin| skin.list("slot")).flat_map(|slot| slot.list("display"));
        let folders = bases.map(|base| format!("{base}_texture"));
        for name in BTreeSet::from_iter(displays.map(path_of)) {
            let is_plain = name.split(['/', '\\']).all(|part| !matches!(part, "" | ".."));
            if pictures.0.contains_key(name) || !is_plain {
                continue;
            }
            let folders =
                folders.iter().map(String::as_str).chain(["texture"]).filter(|it| beside.contains(*it));
            let mut found =
                folders.filter_map(|it| locate::by_path(&folder.join(it), &format!("{name}.png")).ok()?);
            if let Some(path) = found.next() {
                let picture = import.picture(&path)?;
                let (frame, size, pivot) =
                    (import.frame(&picture)?, picture.image.size().as_vec2(), import.atlas().pivot);
                pictures.0.insert(
                    name.to_owned(),
                    Picture { frame, size, pivot, kept: (Vec2::ZERO, size), scale: 1.0 },
                );
            }
        }
        Ok(pictures)
    }

    fn add_atlas(&mut self, import: &mut Import, path: &Path) -> Result<(), Problem> {
        let (shown, prefix, bytes) = (path.to_string_lossy(), import.sheet(path)?, import.read(path)?);
        let sheet = SheetFile::read(&shown, "", &bytes)?;
        let file = File::new(path, formats::json(&shown, &formats::text(&shown, bytes)?)?);
        let scale = file.root().number("scale").filter(|&scale| scale > 0.0).unwrap_or(1.0).recip();
        for (entry, cut) in file.root().list("SubTexture").zip(sheet.cuts.frames) {
            let region = cut.region;
            let upright = if region.rotated { Vec2::new(region.size.y, region.size.x) } else { region.size };
            self.0.entry(entry.text("name").to_owned()).or_insert(Picture {
                frame: format!("{prefix}{}", region.name),
                size: region.whole.unwrap_or(upright).max(Vec2::ONE),
                pivot: region.pivot.unwrap_or(Vec2::splat(0.5)),
                kept: (region.offset, upright),
                scale,
            });
        }
        file.check()
    }
}
