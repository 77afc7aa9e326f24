//! A pack as bytes.
//!
//! Little-endian throughout: a header and the number of sections (4 bytes); then for each
//! section its kind (1), the XXH3 hash of its content (8), its length (4) and its content, in postcard.

use std::sync::Arc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

use super::{Pack, PackError};
use crate::formats::header::Format;

/// The largest pack file.
pub const MAX_PACK_BYTES: u64 = 1 << 30;

/// A pack has one each of the first four, and any number of scenes, pages, sounds and materials, in the order of
/// their ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SectionKind {
    Header,
    Art,
    Prefabs,
    Scripts,
    Scene,
    Page,
    Sound,
    Material,
}

impl SectionKind {
    const ALL: [Self; 8] = [
        Self::Header,
        Self::Art,
        Self::Prefabs,
        Self::Scripts,
        Self::Scene,
        Self::Page,
        Self::Sound,
        Self::Material,
    ];
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub kind: SectionKind,
    pub hash: u64,
    pub bytes: Arc<[u8]>,
}

impl Section {
    pub fn encode(kind: SectionKind, content: &impl Serialize) -> Self {
        let bytes = postcard::to_allocvec(content).expect("pack types always serialise");
        Self { kind, hash: xxh3_64(&bytes), bytes: bytes.into() }
    }

    /// The bytes of a pack file.
    pub fn join(sections: &[Self]) -> Vec<u8> {
        let mut file = [Format::PACK.header().as_slice(), &(sections.len() as u32).to_le_bytes()].concat();
        for section in sections {
            file.push(section.kind as u8);
            file.extend(section.hash.to_le_bytes());
            file.extend((section.bytes.len() as u32).to_le_bytes());
            file.extend_from_slice(&section.bytes);
        }
        file
    }

    /// The sections of a pack file, each checked against its hash.
    pub fn split(file: &[u8]) -> Result<Vec<Self>, PackError> {
        let (version, mut rest) = Format::PACK.split(file).ok_or(PackError::NotAPack)?;
        if !Format::PACK.reads(version) {
            return Err(PackError::Version(version));
        } else if file.len() as u64 > MAX_PACK_BYTES {
            return Err(PackError::TooLarge);
        }
        let mut sections = Vec::new();
        for number in 0..u32::from_le_bytes(take(&mut rest)?) {
            let [kind] = take(&mut rest)?;
            let hash = u64::from_le_bytes(take(&mut rest)?);
            let len = u32::from_le_bytes(take(&mut rest)?);
            let bytes = rest.split_off(..len as usize).ok_or_else(cut_short)?;
            match SectionKind::ALL.get(usize::from(kind)) {
                Some(&kind) if xxh3_64(bytes) == hash => {
                    sections.push(Self { kind, hash, bytes: bytes.into() })
                }
                _ => return Err(PackError::Damaged(format!("section {number} does not match its hash"))),
            }
        }
        if rest.is_empty() { Ok(sections) } else { Err(PackError::Damaged("bytes follow its end".into())) }
    }

    fn decode<T: DeserializeOwned>(&self) -> Result<Arc<T>, PackError> {
        postcard::from_bytes(&self.bytes)
            .map(Arc::new)
            .map_err(|_| PackError::Damaged(format!("its {:?} section cannot be read", self.kind)))
    }
}

fn cut_short() -> PackError {
    PackError::Damaged("it is cut short".into())
}

fn take<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N], PackError> {
    let (head, tail) = rest.split_first_chunk().ok_or_else(cut_short)?;
    *rest = tail;
    Ok(*head)
}

impl Pack {
    /// Reads and validates a pack file.
    pub fn from_bytes(file: &[u8]) -> Result<Self, PackError> {
        Self::from_sections(&Section::split(file)?)
    }

    /// Decodes and validates sections.
    pub fn from_sections(sections: &[Section]) -> Result<Self, PackError> {
        fn all<T: DeserializeOwned>(
            sections: &[Section],
            kind: SectionKind,
        ) -> Result<Vec<Arc<T>>, PackError> {
            sections.iter().filter(|section| section.kind == kind).map(Section::decode).collect()
        }
        fn one<T: DeserializeOwned>(sections: &[Section], kind: SectionKind) -> Result<Arc<T>, PackError> {
            let found: Result<[_; 1], _> = all(sections, kind)?.try_into();
            found.map(|[only]| only).map_err(|_| PackError::Damaged(format!("it needs one {kind:?} section")))
        }
        let pack = Self {
            header: one(sections, SectionKind::Header)?,
            art: one(sections, SectionKind::Art)?,
            prefabs: one(sections, SectionKind::Prefabs)?,
            scripts: one(sections, SectionKind::Scripts)?,
            scenes: all(sections, SectionKind::Scene)?,
            pages: all(sections, SectionKind::Page)?,
            sounds: all(sections, SectionKind::Sound)?,
            materials: all(sections, SectionKind::Material)?,
        };
        pack.validate()?;
        Ok(pack)
    }

    pub fn to_sections(&self) -> Vec<Section> {
        let mut sections = vec![
            Section::encode(SectionKind::Header, &*self.header),
            Section::encode(SectionKind::Art, &*self.art),
            Section::encode(SectionKind::Prefabs, &*self.prefabs),
            Section::encode(SectionKind::Scripts, &*self.scripts),
        ];
        sections.extend(self.scenes.iter().map(|scene| Section::encode(SectionKind::Scene, &**scene)));
        sections.extend(self.pages.iter().map(|page| Section::encode(SectionKind::Page, &**page)));
        sections.extend(self.sounds.iter().map(|sound| Section::encode(SectionKind::Sound, &**sound)));
        sections.extend(self.materials.iter().map(|it| Section::encode(SectionKind::Material, &**it)));
        sections
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        Section::join(&self.to_sections())
    }
}
