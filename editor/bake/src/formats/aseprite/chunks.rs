//! Parses an Aseprite file's header, frames and chunks. Chunks that change no pixel, tag or slice are skipped.

use std::rc::Rc;

use glam::{IVec2, UVec2, Vec2};

use super::{Cel, Content, Frame, Layer, Rgba, Sprite, TileFormat, TileSet, blend, damaged, inflate};
use crate::formats::cuts::{Slice, SliceKey, Tag};
use crate::formats::{MAX_UNPACKED_BYTES, check_size};

const MAX_GROUP_DEPTH: u16 = 64;

type Parsed<T> = Result<T, String>;

/// What is left to read. Numbers are little-endian.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Parsed<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| damaged("it ends too soon"))
    }

    fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|at| bytes[at]))
    }

    fn byte(&mut self) -> Parsed<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn word(&mut self) -> Parsed<u16> {
        self.array().map(u16::from_le_bytes)
    }

    fn short(&mut self) -> Parsed<i16> {
        self.array().map(i16::from_le_bytes)
    }

    fn dword(&mut self) -> Parsed<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn size(&mut self) -> Parsed<UVec2> {
        Ok(UVec2::new(self.word()?.into(), self.word()?.into()))
    }

    fn longs(&mut self) -> Parsed<Vec2> {
        let pair = IVec2::new(self.dword()?.cast_signed(), self.dword()?.cast_signed());
        Ok(pair.clamp(IVec2::splat(-65_536), IVec2::splat(65_536)).as_vec2())
    }

    fn text(&mut self) -> Parsed<String> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?).into_owned())
    }

    /// A frame or a chunk, which starts with its whole length.
    fn block(&mut self) -> Parsed<Self> {
        let length =
            (self.dword()? as usize).checked_sub(4).ok_or_else(|| damaged("a part has no length"))?;
        self.take(length).map(Self)
    }
}

impl<'a> Sprite<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Parsed<Self> {
        let mut file = Bytes(bytes);
        let mut header = Bytes(&file.take(128)?[6..]);
        let (frames, size, depth) = (header.word()?, header.size()?, header.word()?);
        let (flags, speed) = (header.dword()?, header.word()?);
        let [.., clear_index] = header.array::<9>()?;
        let [.., pixel_width, pixel_height] = header.array::<7>()?;
        check_size(size.x, size.y, frames.into())?;
        if ![8, 16, 32].contains(&depth) {
            return Err(format!("it has {depth} bits a pixel, which is not read"));
        }
        let pixel_bytes = usize::from(depth / 8);
        let mut sprite =
            Self { size, pixel_bytes, clear_index, composes_groups: flags & 2 != 0, ..Self::default() };
        if pixel_width != pixel_height && pixel_width.min(pixel_height) > 0 {
            sprite.warn(format!("its pixels are {pixel_width}:{pixel_height}, and are drawn square"));
        }
        let (mut palette, mut has_new_palette) = (Rc::new([[0; 4]; 256]), false);
        for _ in 0..frames {
            let mut frame = file.block()?;
            if frame.word()? != 0xf1fa {
                return Err(damaged("a frame does not start as one"));
            }
            let (few, millis, _, many) = (frame.word()?, frame.word()?, frame.word()?, frame.dword()?);
            sprite.timeline.seconds.push(f32::from(if millis > 0 { millis } else { speed }) / 1000.0);
            let mut cels = Vec::new();
            for _ in 0..if many > 0 { many } else { few.into() } {
                let chunk = &mut frame.block()?;
                match chunk.word()? {
                    kind @ (0x0004 | 0x0011) if !has_new_palette => {
                        old_palette(chunk, kind == 0x0011, Rc::make_mut(&mut palette))?
                    }
                    0x2019 => {
                        has_new_palette = true;
                        new_palette(chunk, Rc::make_mut(&mut palette))?
                    }
                    0x2004 => sprite.layer(chunk, flags & 1 != 0)?,
                    0x2005 => cels.extend(sprite.cel(chunk)?),
                    0x2018 => sprite.tags(chunk)?,
                    0x2020 => sprite.user_data(chunk)?,
                    0x2022 => sprite.slice(chunk)?,
                    0x2023 => sprite.tile_set(chunk)?,
                    _ => {}
                }
            }
            cels.sort_by_key(|cel: &Cel| cel.layer);
            sprite.frames.push(Frame { palette: palette.clone(), cels });
        }
        Ok(sprite)
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) && self.warnings.len() < 100 {
            self.warnings.push(warning);
        }
    }

    fn layer(&mut self, chunk: &mut Bytes, has_opacity: bool) -> Parsed<()> {
        let (flags, kind, depth, _) = (chunk.word()?, chunk.word()?, chunk.word()?, chunk.size()?);
        let (mode, [opacity, ..], name) = (chunk.word()?, chunk.array::<4>()?, chunk.text()?);
        if depth > MAX_GROUP_DEPTH {
            return Err(format!("its groups nest more than {MAX_GROUP_DEPTH} deep"));
        }
        let above = std::iter::successors(self.layers.len().checked_sub(1), |&at| self.layers[at].group);
        let group = { above }.find(|&at| self.layers[at].is_group && self.layers[at].depth < depth);
        let shown = flags & 1 != 0 && flags & 64 == 0 && group.is_none_or(|group| self.layers[group].shown);
        if shown && kind > 2 {
            self.warn(format!("the layer `{name}` is of an unknown kind, and was left out"));
        } else if shown && mode > blend::LAST_MODE {
            self.warn(format!("the layer `{name}` has an unknown blend mode, and is drawn as Normal"));
        }
        let is_background = flags & 8 != 0;
        self.layers.push(Layer {
            name,
            shown: shown && kind <= 2,
            is_background,
            is_group: kind == 1,
            group,
            depth,
            mode: if is_background { 0 } else { mode },
            opacity: if (has_opacity || kind == 1) && !is_background { opacity } else { 255 },
            tile_set: (kind == 2).then(|| chunk.dword()).transpose()?,
        });
        Ok(())
    }

    /// Reads a cel, or gives `None` for one that is not visible.
    fn cel(&mut self, chunk: &mut Bytes<'a>) -> Parsed<Option<Cel<'a>>> {
        let (layer, at) =
            (usize::from(chunk.word()?), IVec2::new(chunk.short()?.into(), chunk.short()?.into()));
        let (opacity, kind, z, _) = (chunk.byte()?, chunk.word()?, chunk.short()?, chunk.take(5)?);
        let owner = self.layers.get(layer).ok_or_else(|| damaged("a cel is on a layer that it lacks"))?;
        if !owner.shown || owner.is_group {
            return Ok(None);
        }
        let content = match kind {
            0 | 2 => Content { size: chunk.size()?, data: chunk.0, is_compressed: kind == 2, tiles: None },
            1 => {
                let cels = self.frames.get(usize::from(chunk.word()?)).map_or(&[][..], |frame| &frame.cels);
                let linked = cels.binary_search_by_key(&layer, |cel| cel.layer);
                cels[linked.map_err(|_| damaged("a cel is linked to one that it lacks"))?].content
            }
            3 => {
                let (size, bits) = (chunk.size()?, chunk.word()?);
                if ![8, 16, 32].contains(&bits) {
                    return Err(format!("it has {bits} bits a tile, which is not read"));
                }
                let tiles = TileFormat {
                    bytes: usize::from(bits / 8),
                    id: chunk.dword()?,
                    flip_x: chunk.dword()?,
                    flip_y: chunk.dword()?,
                    flip_diagonal: chunk.dword()?,
                };
                chunk.take(10)?;
                Content { size, data: chunk.0, is_compressed: true, tiles: Some(tiles) }
            }
            _ => {
                self.warn(format!("cels of an unknown kind on the layer `{}` were left out", owner.name));
                return Ok(None);
            }
        };
        Ok(Some(Cel { layer, at, opacity, z, content }))
    }

    fn tags(&mut self, chunk: &mut Bytes) -> Parsed<()> {
        let (count, _) = (chunk.word()?, chunk.take(8)?);
        for _ in 0..count {
            let (first, last, direction, passes) =
                (chunk.word()?, chunk.word()?, chunk.byte()?, chunk.word()?);
            chunk.take(10)?;
            self.timeline.tags.push(Tag {
                name: chunk.text()?,
                first: first.into(),
                last: last.into(),
                reverse: matches!(direction, 1 | 3),
                ping_pong: matches!(direction, 2 | 3),
                passes: passes.into(),
            });
        }
        Ok(())
    }

    fn user_data(&mut self, chunk: &mut Bytes) -> Parsed<()> {
        // The other flag is for a colour, which only marks things in Aseprite's timeline.
        const TEXT_OR_PROPERTIES: u32 = 1 | 4;
        if chunk.dword()? & TEXT_OR_PROPERTIES != 0 {
            self.warn("its user data is not used".into());
        }
        Ok(())
    }

    fn slice(&mut self, chunk: &mut Bytes) -> Parsed<()> {
        let (count, flags, _, name) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.text()?);
        let mut keys = Vec::new();
        for _ in 0..count {
            keys.push(SliceKey {
                frame: chunk.dword()? as usize,
                at: chunk.longs()?,
                size: chunk.longs()?,
                center: if flags & 1 != 0 { Some((chunk.longs()?, chunk.longs()?)) } else { None },
                pivot: (flags & 2 != 0).then(|| chunk.longs()).transpose()?,
            });
        }
        self.timeline.slices.push(Slice { name, keys });
        Ok(())
    }

    fn tile_set(&mut self, chunk: &mut Bytes) -> Parsed<()> {
        let (id, flags, count, size) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.size()?);
        chunk.take(16)?;
        chunk.text()?;
        chunk.take(if flags & 1 != 0 { 8 } else { 0 })?;
        if flags & 2 != 0 && size.min_element() > 0 {
            let length = chunk.dword()?;
            let bytes =
                (u64::from(size.element_product()) * self.pixel_bytes as u64).saturating_mul(count.into());
            let before: usize = self.tile_sets.iter().map(|set| set.pixels.len()).sum();
            if bytes.saturating_add(before as u64) > MAX_UNPACKED_BYTES {
                return Err(format!(
                    "it is too large: its tiles unpack to over {} MB",
                    MAX_UNPACKED_BYTES >> 20
                ));
            }
            self.tile_sets.push(TileSet { id, size, pixels: inflate(chunk.take(length as usize)?, bytes)? });
        }
        Ok(())
    }
}

fn old_palette(chunk: &mut Bytes, has_six_bits: bool, palette: &mut [Rgba; 256]) -> Parsed<()> {
    let mut at = 0;
    for _ in 0..chunk.word()? {
        at += usize::from(chunk.byte()?);
        // A count of 0 means 256.
        for _ in 0..=chunk.byte()?.wrapping_sub(1) {
            let [r, g, b] =
                chunk.array()?.map(|level| if has_six_bits { level << 2 | level >> 4 } else { level });
            if let Some(entry) = palette.get_mut(at) {
                *entry = [r, g, b, 255];
            }
            at += 1;
        }
    }
    Ok(())
}

fn new_palette(chunk: &mut Bytes, palette: &mut [Rgba; 256]) -> Parsed<()> {
    let (_, first, last, _) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.take(8)?);
    // Indexed pixels are one byte, so entries beyond 255 are never used.
    for at in first..=last.min(255) {
        let is_named = chunk.word()? & 1 != 0;
        palette[at as usize] = chunk.array()?;
        if is_named {
            chunk.text()?;
        }
    }
    Ok(())
}
