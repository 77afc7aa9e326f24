//! The two kinds of field of Protocol Buffers that an app bundle needs.

use super::chunk::Value;

#[derive(Default)]
pub struct Message(pub Vec<u8>);

impl Message {
    pub fn number(mut self, field: u32, value: u32) -> Self {
        self.varint((field << 3).into());
        self.varint(value.into());
        self
    }

    pub fn text(self, field: u32, text: &str) -> Self {
        self.message(field, Self(text.as_bytes().to_vec()))
    }

    pub fn message(mut self, field: u32, inner: Self) -> Self {
        self.varint((field << 3 | 2).into());
        self.varint(inner.0.len() as u64);
        self.0.extend(inner.0);
        self
    }

    pub fn repeated(self, field: u32, items: impl IntoIterator<Item = Self>) -> Self {
        items.into_iter().fold(self, |all, item| all.message(field, item))
    }

    fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }
}

pub fn message() -> Message {
    Message::default()
}

impl Value {
    /// An `Item` of aapt2's `Resources.proto`.
    pub fn item(&self) -> Message {
        let (reference, string, primitive) = (1, 2, 7);
        let (id, value) = (2, 1);
        let (decimal, hexadecimal, boolean, argb8) = (6, 7, 8, 9);
        match *self {
            Self::Reference(to) => message().message(reference, message().number(id, to.0)),
            Self::Text(ref text) => message().message(string, message().text(value, text)),
            Self::Int(number) => message().message(primitive, message().number(decimal, number)),
            Self::Flags(bits) => message().message(primitive, message().number(hexadecimal, bits)),
            Self::Bool(flag) => message().message(primitive, message().number(boolean, flag.into())),
            Self::Colour(argb) => message().message(primitive, message().number(argb8, argb)),
        }
    }
}
