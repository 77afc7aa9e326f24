//! Little-endian writing, which ZIP, Android's resources and its signatures all use.

/// Callers keep their values within the field's width; an APK's size is checked before anything is written.
pub trait Put {
    fn raw(&mut self, bytes: &[u8]) -> &mut Self;

    fn u8(&mut self, value: u8) -> &mut Self {
        self.raw(&[value])
    }

    fn u16(&mut self, value: u16) -> &mut Self {
        self.raw(&value.to_le_bytes())
    }

    fn u32(&mut self, value: u32) -> &mut Self {
        self.raw(&value.to_le_bytes())
    }

    fn size16(&mut self, size: usize) -> &mut Self {
        self.u16(size as u16)
    }

    fn size32(&mut self, size: usize) -> &mut Self {
        self.u32(size as u32)
    }

    fn size64(&mut self, size: usize) -> &mut Self {
        self.raw(&(size as u64).to_le_bytes())
    }

    fn zeros(&mut self, count: usize) -> &mut Self {
        self.raw(&vec![0; count])
    }
}

impl Put for Vec<u8> {
    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.extend_from_slice(bytes);
        self
    }
}
