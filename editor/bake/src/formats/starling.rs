//! Reads the XML sheets of Sparrow and Starling, which Kenney's packs, TexturePacker and ShoeBox also write, and
//! DragonBones' texture atlases, which are the same in JSON.

use std::collections::HashMap;

use glam::{BVec2, UVec2, Vec2};
use roxmltree::Node;
use serde_json::Value;
use tickloft_project::Problem;
use tickloft_project::document::{MAX_IMAGE_SIDE, Region};
use tickloft_project::files::images::is_image_name;
use tickloft_project::files::paths::stem;

use super::cuts::usable_name;
use super::{Cut, Cuts, SheetFile, trimmed};

/// A frame's name without the image extension that packers leave on it.
pub(super) fn frame_name(written: &str) -> String {
    let name = usable_name(written).replace('\\', "/");
    if is_image_name(&name) { stem(&name).to_owned() } else { name }
}

pub(super) fn read(file: &str, whole: &str) -> Result<SheetFile, Problem> {
    let (xml, (text, skipped)) = (super::xml(file, whole)?, trimmed(whole));
    let problem = |node: Node, message: String| {
        let line = xml.text_pos_at(node.range().start).row + skipped;
        Problem::error(file, message).at(text, line, node.range())
    };
    let is = |node: &Node, name: &str| node.tag_name().name().eq_ignore_ascii_case(name);
    let root = xml.root_element();
    if !is(&root, "TextureAtlas") {
        let problem =
            problem(root, format!("this is a <{}>, and not a sprite sheet", root.tag_name().name()));
        return Err(
            problem.help("a Starling or Kenney sheet is a <TextureAtlas> of <SubTexture>s".to_owned())
        );
    }
    let (mut regions, mut pivots) = (Vec::new(), HashMap::new());
    for node in root.descendants().filter(|node| is(node, "SubTexture")) {
        regions.push(
            region(&|key| attribute(node, key).map(str::to_owned), &mut pivots)
                .map_err(|message| problem(node, message))?,
        );
    }
    if regions.is_empty() {
        return Err(problem(root, "the sheet has no <SubTexture>".into())
            .help("export it in the Starling format".to_owned()));
    }
    // Kenney's sheets list some frames twice over.
    regions.dedup();
    let frames = regions.into_iter().map(|region| Cut { region, ..Cut::default() }).collect();
    let cuts = Cuts { frames, ..Cuts::default() }.with_distinct_names();
    let mut sheet = SheetFile { cuts, ..SheetFile::default() };
    sheet.add_image(attribute(root, "imagePath").unwrap_or_default().to_owned(), UVec2::ZERO);
    Ok(sheet)
}

/// `None` if it is JSON of another kind.
pub(super) fn read_json(file: &str, text: &str) -> Option<Result<SheetFile, Problem>> {
    let root = text.contains("\"SubTexture\"").then(|| super::json(file, text).ok())??;
    let cut = |entry: &Value| {
        let field = |key: &str| match &entry[key] {
            Value::Null => None,
            Value::String(text) => Some(text.clone()).filter(|text| !text.is_empty()),
            other => Some(other.to_string()),
        };
        let region = region(&field, &mut HashMap::new()).map_err(|why| Problem::error(file, why))?;
        // Armatures place their pictures by their middles.
        Ok(Cut { region: Region { pivot: Some(Vec2::splat(0.5)), ..region }, ..Cut::default() })
    };
    let frames: Result<Vec<_>, Problem> = root["SubTexture"].as_array()?.iter().map(cut).collect();
    Some(frames.and_then(|frames| {
        if frames.is_empty() {
            return Err(Problem::error(file, "the texture atlas has no pictures"));
        }
        let mut sheet = SheetFile {
            cuts: Cuts { frames, ..Cuts::default() }.with_distinct_names(),
            ..SheetFile::default()
        };
        sheet.add_image(root["imagePath"].as_str().unwrap_or_default().to_owned(), UVec2::ZERO);
        Ok(sheet)
    }))
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let found = node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name));
    found.map(|attribute| attribute.value().trim()).filter(|value| !value.is_empty())
}

/// `pivots` holds the last pivot of each animation, since some tools write it only on the first frame.
fn region(
    attribute: &dyn Fn(&str) -> Option<String>,
    pivots: &mut HashMap<String, Vec2>,
) -> Result<Region, String> {
    let name = attribute("name").ok_or("this <SubTexture> has no `name`")?;
    let name = frame_name(&name);
    let number = |key: &str| {
        let parse = |text: String| {
            let number = text.parse().ok().filter(|number: &f32| number.abs() <= MAX_IMAGE_SIDE as f32);
            number.ok_or(format!(
                "`{key}` is \"{text}\", and must be a number of pixels up to {MAX_IMAGE_SIDE}"
            ))
        };
        attribute(key).map(parse).transpose()
    };
    let pair = |x: &str, y: &str| -> Result<Option<Vec2>, String> {
        let (x, y) = (number(x)?, number(y)?);
        Ok(x.or(y).map(|_| Vec2::new(x.unwrap_or(0.0), y.unwrap_or(0.0))))
    };
    let pixels = |key: &str| match number(key)? {
        Some(number) if number >= 0.0 && number.fract() == 0.0 => Ok(number),
        Some(number) => Err(format!("`{key}` is {number}, and must be a whole number from 0 up")),
        None => Err(format!("`{name}` has no `{key}`")),
    };
    // Adobe Animate's first Sparrow format has `w` and `h`.
    let side = |long: &str, short: &str| {
        pixels(if attribute(short).is_some() && attribute(long).is_none() { short } else { long })
    };
    let (at, size) =
        (Vec2::new(pixels("x")?, pixels("y")?), Vec2::new(side("width", "w")?, side("height", "h")?));
    let flag = |key: &str| match attribute(key).map(|it| it.to_lowercase()).as_deref() {
        None | Some("false" | "0" | "no") => Ok(false),
        Some("true" | "1" | "yes") => Ok(true),
        Some(other) => Err(format!("`{key}` is \"{other}\", and must be true or false")),
    };
    let (rotated, flip_x, flip_y) = (flag("rotated")?, flag("flipX")?, flag("flipY")?);
    let upright = if rotated { Vec2::new(size.y, size.x) } else { size };
    let whole = pair("frameWidth", "frameHeight")?.filter(|whole| whole.min_element() >= 1.0);
    let offset = whole.and(pair("frameX", "frameY")?).map_or(Vec2::ZERO, |corner| Vec2::ZERO - corner);
    // A flip mirrors the whole picture, with what was trimmed from it.
    let offset =
        Vec2::select(BVec2::new(flip_x, flip_y), whole.unwrap_or(upright) - upright - offset, offset);
    let animation = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if let Some(pivot) = pair("pivotX", "pivotY")? {
        pivots.insert(animation.to_owned(), pivot);
    }
    let pivot = pivots.get(animation).map(|pivot| pivot / whole.unwrap_or(upright).max(Vec2::ONE));
    Ok(Region {
        at,
        size,
        rotated,
        flip_x,
        flip_y,
        whole: whole.filter(|&whole| whole != upright),
        offset,
        pivot,
        name,
    })
}
