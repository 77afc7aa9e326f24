//! Bakes the frames: has each group's pages packed, and numbers them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec2;
use tickloft_project::Project;
use tickloft_shared::draw::MAX_CAMERAS;
use tickloft_shared::ids::{FrameId, PageId, RefKind};
use tickloft_shared::pack::{Filter, Frame, Origin, Page, builtin};

use super::tables::Tables;
use crate::art::{self, BUILTIN_NAMES, Earlier, Library, Original, Packing, Places, ToPack};
use crate::cache::Cache;

#[derive(Default)]
pub struct Frames {
    pub frames: Vec<Frame>,
    pub frame_origins: Vec<Origin>,
    pub pages: Vec<Arc<Page>>,
    pub page_origins: Vec<Origin>,
    pub originals: Vec<Option<Original>>,
}

impl Frames {
    pub fn bake(
        project: &Project,
        library: &Library,
        tables: &Tables,
        (places, earlier): (Places, &mut Earlier),
        cache: &Cache,
    ) -> Result<Self, String> {
        let names = tables.list(RefKind::Frame);
        // In the order of their names, so that pages do not depend on which frames are in use.
        let mut groups = BTreeMap::<Option<usize>, BTreeMap<&str, usize>>::new();
        for (at, name) in names.iter().enumerate() {
            groups.entry(Some(library.frames[name].group)).or_default().insert(name, builtin::COUNT + at);
        }
        let host = host_of_builtins(library, tables, groups.keys().flatten().copied());
        let first = (host, groups.remove(&host).unwrap_or_default());

        let mut baked =
            Self { frames: vec![Frame::default(); builtin::COUNT + names.len()], ..Self::default() };
        baked.frame_origins.extend(builtin_origins().chain(names.iter().map(|name| {
            let file = library.frames[name].file.to_string();
            let line = project.line(&file, Some(name)).max(project.line(&file, None));
            Origin { name: name.clone(), file, line }
        })));
        let groups: Vec<_> = [first].into_iter().chain(groups).collect();
        let mut to_pack = Vec::new();
        for (group, members) in &groups {
            let (with_builtins, group) = (*group == host, group.map(|group| &library.groups[group]));
            let packing = group.map_or(Packing::usual(Filter::Linear), |group| group.packing);
            let pictures = members.keys().map(|&name| (name, &library.frames[name])).collect();
            to_pack.push(ToPack { pictures, packing, with_builtins });
        }
        for ((group, members), packed) in groups.iter().zip(art::pack(&to_pack, places, earlier, cache)?) {
            let group = group.map(|group| &library.groups[group]);
            let first_page = baked.pages.len() as u16;
            let moved = |frame: &Frame| Frame { page: PageId(frame.page.0 + first_page), ..*frame };
            baked.frames[..packed.builtins.len()].copy_from_slice(&packed.builtins);
            for ((&name, &index), (frame, slices)) in members.iter().zip(&packed.frames) {
                let picture = &library.frames[name];
                let first_slice = (!slices.is_empty()).then_some(FrameId(baked.frames.len() as u16));
                baked.frames[index] =
                    Frame { pivot: picture.pivot * picture.whole, slices: first_slice, ..moved(frame) };
                baked.frames.extend(slices.iter().map(moved));
                let whole = baked.frame_origins[index].clone();
                let origins = (0..slices.len())
                    .map(|slice| Origin { name: format!("{}#{slice}", whole.name), ..whole.clone() });
                baked.frame_origins.extend(origins);
            }
            let origin = match group {
                Some(group) => Origin {
                    name: group.name.clone(),
                    file: group.file.clone(),
                    line: project.line(&group.file, None),
                },
                None => Origin { name: "builtin".into(), ..Origin::default() },
            };
            baked.page_origins.extend(std::iter::repeat_n(origin, packed.pages.len()));
            baked.pages.extend(packed.pages);
            baked.originals.extend(packed.originals);
        }
        Ok(baked)
    }

    /// Adds the frames that stand for the pictures of widgets' cameras, and gives the first. The renderer gives each its
    /// page and its size.
    pub fn add_cameras(&mut self) -> FrameId {
        let first = FrameId(self.frames.len() as u16);
        let frame = Frame { pivot: Vec2::ZERO, ..self.frames[builtin::PIXEL.index()] };
        self.frames.extend([frame; MAX_CAMERAS]);
        self.frame_origins
            .resize(self.frames.len(), Origin { name: "builtin/camera#".into(), ..Origin::default() });
        first
    }

    /// The pages that hold these frames and their slices, and the built-in page.
    pub fn pages_of(&self, names: &BTreeSet<String>, tables: &Tables) -> Vec<PageId> {
        let mut pages = BTreeSet::from([builtin::PAGE]);
        for frame in names
            .iter()
            .filter_map(|name| tables.index(RefKind::Frame, name))
            .map(|at| &self.frames[usize::from(at)])
        {
            let slices = frame.slices.map_or(&[][..], |first| &self.frames[first.index()..][..9]);
            pages.extend(slices.iter().chain([frame]).map(|frame| frame.page));
        }
        pages.into_iter().collect()
    }
}

/// The group whose first page takes the built-in frames. Every scene loads that page, so it is a group
/// that every scene which draws any frame uses anyway. They stay exact, so it is not one that is compressed or halved.
fn host_of_builtins(
    library: &Library,
    tables: &Tables,
    mut groups: impl Iterator<Item = usize>,
) -> Option<usize> {
    let groups_of = |frames: &BTreeSet<String>| -> BTreeSet<_> {
        frames.iter().filter_map(|name| Some(library.frames.get(name)?.group)).collect()
    };
    let used: Vec<_> = tables.scene_frames.iter().map(groups_of).filter(|used| !used.is_empty()).collect();
    groups.find(|group| {
        !library.groups[*group].packing.is_lossy() && used.iter().all(|used| used.contains(group))
    })
}

fn builtin_origins() -> impl Iterator<Item = Origin> {
    let glyphs = (' '..='~').map(|glyph| format!("builtin/glyph#{glyph}"));
    BUILTIN_NAMES
        .iter()
        .map(|(name, _)| name.to_string())
        .chain(glyphs)
        .map(|name| Origin { name, ..Origin::default() })
}
