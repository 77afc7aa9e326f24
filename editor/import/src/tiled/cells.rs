//! Unpacks a tile layer's cells, in every encoding and compression.

use std::collections::BTreeSet;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use glam::{IVec2, UVec2};
use ruzstd::decoding::StreamingDecoder;
use serde_json::Value;
use tickloft_project::Problem;

use crate::maps::{CellCount, Item};

/// The furthest that a chunk lies from the origin, in cells.
const MAX_REACH: i32 = 1 << 24;

/// A rectangle of cells. Each is 0, or a global tile id (GID) with flip flags in its top bits.
pub struct Block {
    pub corner: IVec2,
    pub width: u32,
    pub gids: Vec<u32>,
}

impl Block {
    /// The cells that hold a tile.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, u32)> {
        let place = |at: u32| self.corner + UVec2::new(at % self.width, at / self.width).as_ivec2();
        (0..)
            .zip(&self.gids)
            .filter(|(_, gid)| tile_number(**gid) != 0)
            .map(move |(at, &gid)| (place(at), gid))
    }
}

/// A cell's number among all of its map's tiles, without the four flags above it.
pub fn tile_number(gid: u32) -> u32 {
    gid << 4 >> 4
}

pub fn from_base64(text: &str) -> Result<Vec<u8>, String> {
    let letters: Vec<_> = text.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=').collect();
    STANDARD_NO_PAD.decode(letters).map_err(|error| format!("its base64 is damaged ({error})"))
}

/// Reads a tile layer's cells, as one block or one for each chunk. `map_size` is for layers that give no size.
pub fn read(layer: Item, map_size: UVec2, count: &mut CellCount) -> Result<Vec<Block>, Problem> {
    let mut block = |part: Item| {
        let size =
            UVec2::new(part.whole("width").unwrap_or(map_size.x), part.whole("height").unwrap_or(map_size.y));
        let corner = IVec2::new(part.whole("x").unwrap_or(0), part.whole("y").unwrap_or(0));
        layer.file.check()?;
        count.add(&layer.file.path, size)?;
        let gids = match corner.clamp(IVec2::splat(-MAX_REACH), IVec2::splat(MAX_REACH)) == corner {
            true => unpack(layer, part.get("data"), size.element_product() as usize),
            false => Err("it lies too far from the origin".to_owned()),
        };
        let gids = gids.map_err(|why| {
            layer.refusal(&format!("the layer `{}` cannot be read: {why}", layer.text("name")))
        })?;
        Ok(Block { corner, width: size.x, gids })
    };
    if layer.has("chunks") { layer.list("chunks").map(block).collect() } else { Ok(vec![block(layer)?]) }
}

/// The tiles that a map or a template uses, relative to the GID `first`. Layers that cannot be read are skipped.
pub fn used(root: Item, first: u32) -> BTreeSet<u32> {
    let size = UVec2::new(root.whole("width").unwrap_or(0), root.whole("height").unwrap_or(0));
    let (mut used, mut items, mut count) =
        (BTreeSet::new(), vec![root, root.get("object")], CellCount::default());
    while let Some(item) = items.pop() {
        items.extend(item.list("layers").chain(item.list("objects")));
        let blocks = (item.text("type") == "tilelayer").then(|| read(item, size, &mut count).ok()).flatten();
        let gids = blocks.iter().flatten().flat_map(|block| &block.gids).copied().chain(item.whole("gid"));
        used.extend(gids.filter_map(|gid| tile_number(gid).checked_sub(first)));
    }
    used
}

fn unpack(layer: Item, data: Item, count: usize) -> Result<Vec<u32>, String> {
    // Some tools write a GID as a signed number, so the top flip flag makes it negative.
    let gid = |number: i64| u32::try_from(number).or(i32::try_from(number).map(|signed| signed as u32)).ok();
    let gids: Vec<u32> = match (data.json, layer.text("encoding")) {
        (Value::Null, _) => return Ok(Vec::new()),
        (Value::String(text), _) if text.trim().is_empty() => return Ok(Vec::new()),
        (Value::Array(items), _) => {
            let read =
                |json: &Value| Item { json, ..data }.as_number().filter(|number| number.fract() == 0.0);
            let one = |json| {
                read(json)
                    .and_then(|number| gid(number as i64))
                    .ok_or_else(|| format!("{json} is not a tile"))
            };
            items.iter().map(one).collect::<Result<_, _>>()?
        }
        (Value::String(text), "csv") => {
            let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
            let one = |word: &str| {
                word.parse().ok().and_then(gid).ok_or_else(|| format!("`{word:.20}` is not a tile"))
            };
            words.map(one).collect::<Result<_, _>>()?
        }
        (Value::String(text), "base64") => {
            let bytes = decompress(from_base64(text)?, layer.text("compression"), count * 4)?;
            bytes.as_chunks().0.iter().map(|&four| u32::from_le_bytes(four)).collect()
        }
        (_, encoding) => return Err(format!("its encoding is `{encoding}`; Tiled has csv and base64")),
    };
    match gids.len() {
        found if found > count => {
            Err(format!("it holds more than the {count} cells that its size calls for"))
        }
        found if found < count => Err(format!("it holds {found} cells, and its size calls for {count}")),
        _ => Ok(gids),
    }
}

/// Decompresses a layer, stopping just past `expected` bytes, so that oversized data cannot exhaust memory.
fn decompress(packed: Vec<u8>, compression: &str, expected: usize) -> Result<Vec<u8>, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("its {compression} data is damaged ({error})");
    let reader: Box<dyn Read> = match compression {
        "" => return Ok(packed),
        // Tiled tells these two apart by their first bytes.
        "gzip" | "zlib" if packed.starts_with(&[0x1f, 0x8b]) => {
            Box::new(MultiGzDecoder::new(packed.as_slice()))
        }
        "gzip" | "zlib" => Box::new(ZlibDecoder::new(packed.as_slice())),
        "zstd" => Box::new(StreamingDecoder::new(packed.as_slice()).map_err(|error| damaged(&error))?),
        other => return Err(format!("its compression is `{other}`; Tiled has gzip, zlib and zstd")),
    };
    let mut bytes = Vec::new();
    reader.take(expected as u64 + 4).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
