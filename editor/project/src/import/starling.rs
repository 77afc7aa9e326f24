//! Reads the XML sheets of Starling, which Kenney's packs, TexturePacker and ShoeBox also write.

use std::collections::HashMap;

use glam::Vec2;
use roxmltree::{Document, Node, ParsingOptions};

use crate::art::{is_image_name, stem};
use crate::document::{MAX_IMAGE_SIDE, Region};
use crate::{Problem, disk};

pub struct Starling {
    /// As the sheet names it, which is often wrong.
    pub image: String,
    pub regions: Vec<Region>,
}

pub fn looks_like_xml(bytes: &[u8]) -> bool {
    // Past any byte-order mark, and the zeros of UTF-16.
    bytes.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'<')
}

pub fn read(file: &str, bytes: Vec<u8>) -> Result<Starling, Problem> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]).to_lowercase();
    let latin = ["iso-8859-1", "windows-1252"].iter().any(|name| start.contains(name))
        && str::from_utf8(&bytes).is_err();
    let whole = if latin { bytes.into_iter().map(char::from).collect() } else { disk::decode(file, bytes)? };
    let text = whole.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace());
    let skipped = whole[..whole.len() - text.len()].matches('\n').count() as u32;
    let options = ParsingOptions { allow_dtd: true, nodes_limit: 1 << 20, ..ParsingOptions::default() };
    let xml =
        Document::parse_with_options(text.trim_end_matches(['\0', '\u{1a}']), options).map_err(|error| {
            let at = error.pos();
            let line: usize = text.split_inclusive('\n').take(at.row as usize - 1).map(str::len).sum();
            let start =
                line + text[line..].chars().take(at.col as usize - 1).map(char::len_utf8).sum::<usize>();
            Problem::error(file, format!("this is not valid XML: {error}")).at(
                text,
                at.row + skipped,
                start..start + 1,
            )
        })?;
    let problem = |node: Node, message: String| {
        Problem::error(file, message).at(
            text,
            xml.text_pos_at(node.range().start).row + skipped,
            node.range(),
        )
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
        regions.push(region(node, &mut pivots).map_err(|message| problem(node, message))?);
    }
    if regions.is_empty() {
        return Err(problem(root, "the sheet has no <SubTexture>".into())
            .help("export it in the Starling format".to_owned()));
    }
    Ok(Starling { image: attribute(root, "imagePath").unwrap_or_default().to_owned(), regions })
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let found = node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name));
    found.map(|attribute| attribute.value().trim()).filter(|value| !value.is_empty())
}

/// `pivots` holds the last pivot of each animation, since some tools write it only on the first frame.
fn region(node: Node, pivots: &mut HashMap<String, Vec2>) -> Result<Region, String> {
    let name = attribute(node, "name").ok_or("this <SubTexture> has no `name`")?;
    let name = if is_image_name(name) { stem(name) } else { name }.replace('\\', "/");
    let number = |key: &str| {
        let parse = |text: &str| {
            let number = text.parse().ok().filter(|number: &f32| number.abs() <= MAX_IMAGE_SIDE as f32);
            number.ok_or(format!(
                "`{key}` is \"{text}\", and must be a number of pixels up to {MAX_IMAGE_SIDE}"
            ))
        };
        attribute(node, key).map(parse).transpose()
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
    let (at, size) = (Vec2::new(pixels("x")?, pixels("y")?), Vec2::new(pixels("width")?, pixels("height")?));
    let rotated = match attribute(node, "rotated").map(str::to_lowercase).as_deref() {
        None | Some("false" | "0" | "no") => false,
        Some("true" | "1" | "yes") => true,
        Some(other) => return Err(format!("`rotated` is \"{other}\", and must be true or false")),
    };
    let upright = if rotated { Vec2::new(size.y, size.x) } else { size };
    let whole = pair("frameWidth", "frameHeight")?.filter(|whole| whole.min_element() >= 1.0);
    let offset = whole.and(pair("frameX", "frameY")?).map_or(Vec2::ZERO, |corner| Vec2::ZERO - corner);
    let animation = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if let Some(pivot) = pair("pivotX", "pivotY")? {
        pivots.insert(animation.to_owned(), pivot);
    }
    let pivot = pivots.get(animation).map(|pivot| pivot / whole.unwrap_or(upright).max(Vec2::ONE));
    Ok(Region { at, size, rotated, whole: whole.filter(|&whole| whole != upright), offset, pivot, name })
}
