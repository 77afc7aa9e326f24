//! Imports files and folders: tells what each is, and hands it to its importer.

use std::path::{Path, PathBuf};

use tickloft_bake::formats;
use tickloft_project::files::images::without_exported_svgs;
use tickloft_project::files::{commit, disk};
use tickloft_project::{Problem, Problems, Project};

use crate::kind::{self, FileKind, Wanted};
use crate::staging::{Import, Prepared, keep_as_edits, read, refusal};
use crate::undo::save_import;
use crate::{Existing, Imported, dragonbones, ldtk, sound, tiled};

pub fn import(project: &mut Project, files: &[PathBuf], atlas: Option<&str>) -> Result<Imported, Problems> {
    let (mut edited, copies, imported) = prepare(project, files, atlas, Existing::Keep)?;
    let is_there = |path: &str| project.edited_data(path).is_some() || project.root().join(path).exists();
    let copies = keep_as_edits(&mut edited, copies, is_there);
    commit::Turn::take(project.root())?.commit(&copies)?;
    *project = edited;
    Ok(imported)
}

pub fn import_and_save(
    project: &mut Project,
    files: &[PathBuf],
    atlas: Option<&str>,
    existing: Existing,
) -> Result<Imported, Problems> {
    let (mut edited, copies, imported) = prepare(project, files, atlas, existing)?;
    save_import(&mut edited, copies)?;
    *project = edited;
    Ok(imported)
}

fn prepare(
    project: &Project,
    files: &[PathBuf],
    atlas: Option<&str>,
    existing: Existing,
) -> Result<Prepared, Problems> {
    let mut import = Import::new(project, atlas, existing)?;
    let mut problems = Vec::new();
    let wanted = sort_out(&mut import, files, &mut problems);
    for one in &wanted {
        problems.extend(import_one(&mut import, one, &wanted).err());
    }
    if problems.is_empty() { import.finish(project) } else { Err(Problems(problems)) }
}

/// The files, with each folder replaced by what can be imported from it, in the order of their kinds.
fn sort_out(import: &mut Import, files: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Wanted> {
    let mut all = Vec::new();
    for file in files {
        let Ok(below) = disk::files_below(file).map(without_exported_svgs) else {
            match read(file).and_then(|bytes| kind::of(file, &bytes)) {
                Ok(kind) => all.push(Wanted { file: file.clone(), kind, within: None }),
                Err(problem) => problems.push(problem),
            }
            continue;
        };
        let (before, mut left_out) = ((all.len(), problems.len()), Vec::new());
        for name in below.iter().filter(|name| !name.starts_with("__MACOSX/")) {
            let path = file.join(name);
            let kind = read(&path).and_then(|bytes| {
                let is_read = formats::image_ending(&bytes).or(sound::ending_of(&bytes)).is_some();
                Ok((kind::of(&path, &bytes)?, is_read || kind::is_promised(&path)))
            });
            match kind {
                Ok((FileKind::Unknown, _) | (FileKind::Image | FileKind::Sound, false)) => {
                    left_out.push(path)
                }
                Ok((kind, _)) => all.push(Wanted { file: path, kind, within: Some(file.clone()) }),
                Err(problem) if kind::is_promised(&path) => problems.push(problem),
                Err(problem) => import.warn(format!("{} was left out: {}", path.display(), problem.message)),
            }
        }
        for path in left_out {
            import.warn(format!("{} is of a kind that is not imported, and was left out", path.display()));
        }
        if before == (all.len(), problems.len()) {
            problems.push(refusal(file, "the folder holds no image, sheet, map, sound or font"));
        }
    }
    all.sort_by_key(|wanted| wanted.kind);
    all
}

pub fn import_one(import: &mut Import, wanted: &Wanted, all: &[Wanted]) -> Result<(), Problem> {
    let (file, is_map) = (wanted.file.as_path(), wanted.kind < FileKind::Sheet);
    if import.named.contains(&disk::real(file))
        || wanted.kind == FileKind::TiledTypes && wanted.within.is_some()
    {
        return Ok(());
    }
    import.begin_source(file, is_map);
    match wanted.kind {
        FileKind::Ldtk | FileKind::LdtkLevel => ldtk::import(import, file),
        FileKind::Tiled | FileKind::TiledPart => tiled::import(import, file),
        FileKind::TiledWorld => tiled::import_world(import, file),
        FileKind::TiledTypes => Err(refusal(file, "it holds Tiled's classes, and no map")
            .help("import a map: it finds this file in its own folder or one above".to_owned())),
        FileKind::DragonBones => dragonbones::import(import, file),
        FileKind::Sheet => import.sheet(file).map(drop),
        FileKind::Image => import.image(file, wanted.within.as_deref(), all),
        FileKind::Sound => import.sound(file),
        FileKind::Font => import.font(file),
        FileKind::Strings => import.strings(file),
        FileKind::Unknown => Err(unknown(file)),
    }?;
    import.end_source(file, is_map);
    Ok(())
}

fn unknown(file: &Path) -> Problem {
    let why = match read(file).unwrap_or_default() {
        bytes if let Some(why) = formats::why_hollow(&bytes) => why,
        _ if file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")) => {
            "a string table starts with a row such as `key,en,de`, and a script's table is only copied to its folder"
        }
        bytes if bytes.starts_with(b"DBDT") => "it is in DragonBones' binary format; export it as JSON",
        bytes if bytes.starts_with(b"PK\x03\x04") => "it is an archive; unpack it, and import its folder",
        _ => "it is not an image, a sprite sheet, a map, a sound or a font of a kind that is read",
    };
    let help = "`import` reads PNG, JPEG, WebP, GIF, BMP, TGA, SVG and Aseprite images; TexturePacker, Aseprite, \
                Starling, libGDX, Spine and Cocos sheets; \
                Tiled and LDtk maps; DragonBones' JSON; WAV, AIFF, Ogg Vorbis, Opus, MP3, AAC and FLAC; \
                TTF, OTF, TTC, WOFF, WOFF2 and BMFont fonts; CSV and gettext string tables";
    refusal(file, why).help(help.to_owned())
}
