//! The pieces that binary XML and the resource table share, as Android's `ResourceTypes.h` defines them.

use super::bytes::Put;

/// "No string" and "no entry".
pub const NONE: u32 = u32::MAX;

/// A chunk: its type and sizes, the rest of its header, then its body.
pub fn chunk(kind: u16, header: &[u8], body: &[u8]) -> Vec<u8> {
    let header_size = 8 + header.len();
    let mut out = Vec::new();
    out.u16(kind).size16(header_size).size32(header_size + body.len()).raw(header).raw(body);
    out
}

#[derive(Clone, Copy)]
pub struct ResourceId(pub u32);

pub enum Value {
    /// Taken literally: nothing in it is an escape or a reference.
    Text(String),
    Int(u32),
    Flags(u32),
    Bool(bool),
    /// 0xAARRGGBB.
    Colour(u32),
    Reference(ResourceId),
}

impl Value {
    /// The eight bytes of a `Res_value`.
    pub fn encode(&self, strings: &mut StringPool) -> Vec<u8> {
        let (kind, data) = match *self {
            Self::Reference(id) => (0x01, id.0),
            Self::Text(ref text) => (0x03, strings.index(text)),
            Self::Int(value) => (0x10, value),
            Self::Flags(bits) => (0x11, bits),
            Self::Bool(value) => (0x12, if value { u32::MAX } else { 0 }),
            Self::Colour(argb) => (0x1c, argb),
        };
        let mut out = Vec::new();
        out.u16(8).u8(0).u8(kind).u32(data);
        out
    }
}

#[derive(Default)]
pub struct StringPool {
    strings: Vec<String>,
    /// The strings before this are looked up by position, and are never shared with equal text.
    reserved: usize,
}

impl StringPool {
    const CHUNK: u16 = 0x0001;
    const HEADER_BYTES: usize = 28;

    pub fn starting_with<'a>(strings: impl IntoIterator<Item = &'a str>) -> Self {
        let strings: Vec<_> = strings.into_iter().map(String::from).collect();
        Self { reserved: strings.len(), strings }
    }

    pub fn index(&mut self, text: &str) -> u32 {
        let known = (self.reserved..self.strings.len()).find(|&index| self.strings[index] == text);
        known.unwrap_or_else(|| {
            self.strings.push(text.to_owned());
            self.strings.len() - 1
        }) as u32
    }

    /// Encodes the pool as UTF-16. Each string is under 32,768 units, which `App::check` ensures.
    pub fn encode(&self) -> Vec<u8> {
        let (mut offsets, mut text) = (Vec::new(), Vec::new());
        for string in &self.strings {
            offsets.size32(text.len());
            text.size16(string.encode_utf16().count()).raw(&utf16(string)).u16(0);
        }
        text.resize(text.len().next_multiple_of(4), 0);
        // Counts of strings and styles, flags, then where the strings and the styles start.
        let mut header = Vec::new();
        header.size32(self.strings.len()).u32(0).u32(0).size32(Self::HEADER_BYTES + offsets.len()).u32(0);
        chunk(Self::CHUNK, &header, &[offsets, text].concat())
    }
}

pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}
