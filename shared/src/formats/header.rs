//! The versions of the binary formats, and the header that opens each: 8 bytes of magic, and the version in
//! 4 bytes, little-endian. The header never changes, so any release can tell that a newer one wrote a file.
//!
//! Saves, recordings and captures only grow: a new version adds kinds of record, and every older file is still a
//! valid one. So they need no migrations. The others pass between a studio and a player of one release.

#[derive(Clone, Copy, Debug)]
pub struct Format {
    noun: &'static str,
    magic: &'static [u8; 8],
    /// The oldest version that this build reads.
    oldest: u32,
    /// The version that it writes, and the newest that it reads.
    pub(crate) version: u32,
}

impl Format {
    pub(crate) const SAVE: Self = Self::lasting("save", b"TICKSAVE", 1);
    /// The text form has the same number.
    pub(crate) const RECORDING: Self = Self::lasting("recording", b"TICKPLAY", 3);
    pub(crate) const PACK: Self = Self::matched("pack", b"TICKPACK", 4);
    pub(crate) const LINK: Self = Self::matched("link", b"TICKLINK", 4);
    pub const CAPTURE: Self = Self::lasting("capture", b"TICKCAPT", 3);

    pub(crate) const HEADER_BYTES: usize = 12;

    const fn lasting(noun: &'static str, magic: &'static [u8; 8], version: u32) -> Self {
        Self { noun, magic, oldest: 1, version }
    }

    const fn matched(noun: &'static str, magic: &'static [u8; 8], version: u32) -> Self {
        Self { noun, magic, oldest: version, version }
    }

    pub fn header(&self) -> Vec<u8> {
        [self.magic.as_slice(), &self.version.to_le_bytes()].concat()
    }

    /// Whether `start` agrees with the magic, as far as it goes.
    pub(crate) fn could_open(&self, start: &[u8]) -> bool {
        start.iter().zip(self.magic).all(|(found, expected)| found == expected)
    }

    /// The version that a file states, and all that follows it. `None` without a whole header.
    pub fn split<'a>(&self, file: &'a [u8]) -> Option<(u32, &'a [u8])> {
        let (version, rest) = file.strip_prefix(self.magic)?.split_first_chunk()?;
        Some((u32::from_le_bytes(*version), rest))
    }

    pub fn reads(&self, version: u32) -> bool {
        (self.oldest..=self.version).contains(&version)
    }

    /// Why a version is not read.
    pub fn refusal(&self, found: u32) -> String {
        let (noun, own) = (self.noun, self.version);
        let age = if found > own { "a newer" } else { "an older" };
        format!("this {noun} is from {age} Tickloft: it has format {found}, and this one has format {own}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_release_reads_every_older_save_and_only_its_own_packs() {
        let (save, pack) = (Format::lasting("save", b"TICKSAVE", 3), Format::matched("pack", b"TICKPACK", 3));
        assert_eq!([0, 1, 2, 3, 4].map(|version| save.reads(version)), [false, true, true, true, false]);
        assert_eq!([2, 3, 4].map(|version| pack.reads(version)), [false, true, false]);
        assert!(pack.refusal(2).contains("an older") && pack.refusal(4).contains("a newer"));
    }
}
