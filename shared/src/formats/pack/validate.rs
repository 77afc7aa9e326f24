//! Checks every index, number and size in a pack, so that the player can trust them from then on.

use std::collections::BTreeSet;

use super::*;
use crate::formats::bytecode::{MAX_NESTING, MAX_SCENE_MEMORY};
use crate::game::{
    Component, EnginePool, MAX_CAPACITY, MAX_ENTITY_RULES, MAX_WIDGET_DEPTH, MAX_WIDGETS, Policy,
};
use crate::ids::PrefabId;
use crate::schema::{Described, Quantity, Visit, units};

type Checked = Result<(), String>;

fn ensure(holds: bool, why: &str) -> Checked {
    if holds { Ok(()) } else { Err(why.to_owned()) }
}

fn within(place: impl fmt::Display, checked: Checked) -> Result<(), PackError> {
    checked.map_err(|why| PackError::Invalid(format!("{place}: {why}")))
}

impl Pack {
    /// Accepts only a pack that cannot make the player index out of bounds, loop for ever, meet a NaN or
    /// allocate without limit.
    pub fn validate(&self) -> Result<(), PackError> {
        within("settings", self.check_header())?;
        within("art", self.check_art())?;
        within("screens", self.check_ui())?;
        within("rigs", self.check_rigs())?;
        within("sounds", ensure(self.sounds.iter().all(|sound| sound.is_whole()), "a sound is not whole"))?;
        for material in &self.materials {
            within(format_args!("material \"{}\"", material.name), material.check(self.art.frames.len()))?;
        }
        within("scripts", self.scripts.verify(self).map_err(String::from))?;
        within("shapes", self.check_polygons(polygons_of(&self.art, &[], &[])))?;
        if self.deferred.is_none() {
            self.validate_parts(0..self.scripts.programs.len(), 0..self.prefabs.len())?;
        }
        self.scenes.iter().try_for_each(|scene| self.validate_scene(scene))
    }

    /// Validates the programs and the prefabs with these indices, against tables that are valid.
    pub(super) fn validate_parts(
        &self,
        programs: impl Iterator<Item = usize>,
        prefabs: impl Iterator<Item = usize> + Clone,
    ) -> Result<(), PackError> {
        for program in programs.map(|index| &self.scripts.programs[index]) {
            within(format_args!("script \"{}\"", program.name), program.verify(self))?;
        }
        for prefab in prefabs.clone().map(|index| &self.prefabs[index]) {
            let components =
                prefab.components.iter().chain(prefab.parts.iter().flat_map(|part| &part.overrides));
            let checked =
                self.check_prefab(prefab).and_then(|()| self.check_polygons(polygons::among(components)));
            within(format_args!("prefab \"{}\"", prefab.name), checked)?;
        }
        // Parts are followed only now that every index is known to be good.
        for index in prefabs {
            let checked = self.check_nesting(PrefabId(index as u16), 0, &mut 0);
            within(format_args!("prefab \"{}\"", self.prefabs[index].name), checked)?;
        }
        Ok(())
    }

    /// Validates a scene, or the outline of one, against tables that are valid.
    pub(super) fn validate_scene(&self, scene: &Scene) -> Result<(), PackError> {
        let overrides = scene.entities.iter().flat_map(|entity| &entity.placement.overrides);
        let checked = self.check_scene(scene).and_then(|()| self.check_polygons(polygons::among(overrides)));
        within(format_args!("scene \"{}\"", scene.name), checked)
    }

    /// Whether every number in `value` is in its range and every id is in this pack. It does not allocate
    /// when the answer is yes.
    pub fn admits(&self, value: &impl Described) -> bool {
        self.check(value).is_ok()
    }

    fn check(&self, value: &impl Described) -> Checked {
        self.check_as("a field", value, &Quantity::ANY)
    }

    fn check_as(&self, field: &'static str, value: &impl Described, quantity: &Quantity) -> Checked {
        let mut bounds = InBounds { pack: self, result: Ok(()) };
        value.visit(field, quantity, &mut bounds);
        bounds.result
    }

    fn check_header(&self) -> Checked {
        for &kind in RefKind::ALL {
            if self.count(kind) > kind.limit() {
                return Err(format!("more than {} of the kind \"{}\"", kind.limit(), kind.noun()));
            }
        }
        let slots: usize = self.settings().values.iter().map(|value| value.count as usize).sum();
        ensure(slots <= crate::game::MAX_VALUE_SLOTS, "its lists of values are too long")?;
        ensure(self.fields_are_known(), "it names a field that this player lacks")?;
        let is_sound = |names: &ValueNames| {
            let count = names.dimensions.iter().try_fold(1u32, |count, it| count.checked_mul(it.len));
            let spec = self.settings().values.get(names.value.index());
            names.dimensions.len() <= MAX_NESTING
                && (names.dimensions.is_empty() || spec.is_some_and(|it| Some(it.count) == count))
        };
        ensure(self.header.value_names.iter().all(is_sound), "a value's dimensions are not its length")?;
        ensure(!self.settings().layers.is_empty(), "there is no drawing layer")?;
        self.check(self.settings())
    }

    fn check_art(&self) -> Checked {
        let art = &self.art;
        self.pages.iter().try_for_each(|page| page.check())?;
        let builtins = art.frames.get(..builtin::COUNT).ok_or("the built-in frames are missing")?;
        ensure(builtins.iter().all(|frame| frame.page == builtin::PAGE), "a built-in frame is off its page")?;
        for frame in &art.frames {
            let page = self.pages.get(frame.page.index()).ok_or("a frame is on no page")?;
            let [x, y, width, height] = frame.rect.map(u32::from);
            ensure(x + width <= page.width && y + height <= page.height, "a frame reaches off its page")?;
            let is_dense =
                |density: glam::Vec2| density.to_array().iter().all(|it| (1e-4..=1e4).contains(it));
            ensure(frame.density.is_none_or(is_dense), "a frame's density is out of range")?;
            self.check_as("size", &frame.size, &units::LENGTH)?;
            self.check_as("trim", &frame.trim, &units::POSITION)?;
            self.check_as("pivot", &frame.pivot, &units::POSITION)?;
            ensure(
                frame.slices.is_none_or(|first| first.index() + 9 <= art.frames.len()),
                "a slice is missing",
            )?;
        }
        for clip in &art.clips {
            ensure(
                (1..=usize::from(u16::MAX)).contains(&clip.frames.len()),
                "a clip needs 1 to 65535 frames",
            )?;
            for frame in &clip.frames {
                self.check(&frame.frame)?;
                self.check(&frame.signal)?;
                self.check_as("seconds", &frame.seconds, &units::PERIOD)?;
            }
        }
        art.graphs.iter().try_for_each(|graph| self.check(graph))?;
        for tile in art.tile_sets.iter().flat_map(|set| &set.tiles) {
            self.check(&tile.frame)?;
            self.check(&tile.clip)?;
            self.check(&tile.shape)?;
            self.check_as("offset", &tile.offset, &units::POSITION)?;
            self.check_as("friction", &tile.friction, &units::FRICTION)?;
            self.check_as("bounce", &tile.bounce, &units::FRACTION)?;
        }
        for set in &art.tile_sets {
            self.check(&set.terrain_ids)?;
            for marked in &set.terrains.tiles {
                ensure((marked.tile as usize) < set.tiles.len(), "a terrain has a tile that its set lacks")?;
                self.check_as("chance", &marked.chance, &units::FACTOR)?;
            }
        }
        for Timeline { content, .. } in &art.timelines {
            self.check(content)?;
            ensure(
                content.tracks.iter().all(|track| track.is_in_order()),
                "a track's keys are out of order",
            )?;
        }
        art.effects.iter().try_for_each(|effect| self.check(effect))
    }

    fn check_rigs(&self) -> Checked {
        let rigs = &self.art.rigs.rigs;
        for rig in rigs {
            rig.check_structure()?;
            let mut bounds = InBounds { pack: self, result: Ok(()) };
            rig.visit(&mut bounds);
            bounds.result?;
        }
        let fits = |size: Option<RigSize>| size.is_some_and(RigSize::is_within_limits);
        ensure(rig_sizes(rigs).into_iter().all(fits), "a rig nests too deep, or shows too much")
    }

    fn check_ui(&self) -> Checked {
        let ui = &self.art.ui;
        ui.texts.iter().flat_map(|text| &text.values).try_for_each(|value| self.check(value))?;
        ensure(ui.letterings.len() == ui.languages.len().max(1), "a language has no texts")?;
        let cameras = ui.cameras.map_or(0, |first| first.index() + crate::draw::MAX_CAMERAS);
        ensure(cameras <= self.art.frames.len(), "a camera has no frame")?;
        for screen in &ui.screens {
            self.check(&screen.settings)?;
            let (mut copies, mut total) = (Vec::<usize>::new(), 0);
            for (depth, widget) in &screen.widgets {
                self.check(widget)?;
                let depth = usize::from(*depth);
                ensure(depth <= copies.len().min(MAX_WIDGET_DEPTH), "widgets nest wrongly")?;
                copies.truncate(depth);
                let own =
                    copies.last().unwrap_or(&1) * widget.repeat.map_or(1, |repeat| repeat.count as usize);
                total += own;
                ensure(total <= MAX_WIDGETS, "a screen has too many widgets")?;
                copies.push(own);
            }
        }
        Ok(())
    }

    fn check_components(&self, components: &[Component]) -> Checked {
        let mut seen = BTreeSet::new();
        for component in components {
            let mut bounds = InBounds { pack: self, result: Ok(()) };
            component.visit(&mut bounds);
            bounds.result?;
            if !seen.insert(component.name()) {
                return Err(format!("it has {} twice", component.name()));
            }
        }
        Ok(())
    }

    fn check_prefab(&self, prefab: &Prefab) -> Checked {
        self.check(&prefab.tags)?;
        self.check_as("scale", &prefab.scale, &units::SCALE)?;
        self.check_as("rules", &prefab.rules, &Quantity::ANY.at_most(MAX_ENTITY_RULES))?;
        self.check_components(&prefab.components)?;
        prefab.parts.iter().try_for_each(|part| self.check_placement(part))
    }

    fn check_placement(&self, placement: &Placement) -> Checked {
        self.check(&placement.prefab)?;
        self.check(&placement.transform)?;
        self.check_components(&placement.overrides)?;
        let own = &self.prefabs[placement.prefab.index()].components;
        let stands_in = |component: &Component| own.iter().any(|base| base.name() == component.name());
        ensure(
            placement.overrides.iter().all(stands_in),
            "an instance overrides a component that its prefab lacks",
        )
    }

    fn check_nesting(&self, prefab: PrefabId, depth: usize, entities: &mut usize) -> Checked {
        *entities += 1;
        if depth > MAX_DEPTH {
            return Err(format!("it contains itself, or nests more than {MAX_DEPTH} deep"));
        }
        if *entities > MAX_PARTS {
            return Err(format!("it has more than {MAX_PARTS} parts"));
        }
        self.prefabs[prefab.index()]
            .parts
            .iter()
            .try_for_each(|part| self.check_nesting(part.prefab, depth + 1, entities))
    }

    fn check_scene(&self, scene: &Scene) -> Checked {
        self.check(&scene.settings)?;
        self.check(&scene.materials)?;
        self.check(&scene.timelines)?;
        let timelines = scene.timelines.iter().map(|id| &self.art.timelines[id.index()].content);
        let tracks = timelines.map(|timeline| timeline.tracks.len() as u64).max().unwrap_or(0);
        self.check(&scene.sounds)?;
        ensure(scene.pages.iter().all(|page| page.index() < self.pages.len()), "it names a missing page")?;
        ensure(scene.pages.contains(&builtin::PAGE), "it lacks the built-in page")?;
        self.check_budgets(scene)?;
        let playing = u64::from(scene.budget(EnginePool::Timelines).capacity);
        ensure(playing * tracks <= MAX_PLAYING_TRACKS, "its budget for timelines is too large")?;
        if scene.whole.is_some() {
            return Ok(());
        }
        let pooled: BTreeSet<_> = scene.pools.iter().map(|pool| pool.prefab).collect();
        ensure(pooled.len() == scene.pools.len(), "a prefab has two pools")?;
        let parts = pooled.iter().flat_map(|prefab| &self.prefabs[prefab.index()].parts);
        let mut placements = parts.chain(scene.entities.iter().map(|entity| &entity.placement));
        ensure(
            placements.all(|placement| pooled.contains(&placement.prefab)),
            "a placed prefab has no pool",
        )?;

        let mut depths: Vec<usize> = Vec::with_capacity(scene.entities.len());
        for entity in &scene.entities {
            self.check_placement(&entity.placement)?;
            let depth = match entity.parent {
                Some(parent) => depths.get(parent as usize).ok_or("a child comes before its parent")? + 1,
                None => 0,
            };
            self.check_nesting(entity.placement.prefab, depth, &mut 0)?;
            depths.push(depth);
        }
        self.check_script_memory(scene)?;
        scene.tile_maps.iter().try_for_each(|map| self.check_tile_map(map))?;
        let cells = scene.tile_maps.iter().map(|map| u64::from(map.cells.size().element_product()));
        ensure(cells.sum::<u64>() <= MAX_SCENE_CELLS, "its tile maps have too many cells")
    }

    /// A pool has room in every row for the largest script that any of its instances runs.
    fn check_script_memory(&self, scene: &Scene) -> Checked {
        let words = |components: &[Component]| {
            let sizes = components.iter().map(|component| match component {
                Component::Script(script) => self.scripts.programs[script.name.index()].memory.len() as u64,
                _ => 0,
            });
            sizes.max().unwrap_or(0)
        };
        let own = |pool: &PrefabPool| (pool.prefab, words(&self.prefabs[pool.prefab.index()].components));
        let mut largest: BTreeMap<_, _> = scene.pools.iter().map(own).collect();
        let parts = scene.pools.iter().flat_map(|pool| &self.prefabs[pool.prefab.index()].parts);
        for placement in parts.chain(scene.entities.iter().map(|entity| &entity.placement)) {
            let most = largest.entry(placement.prefab).or_default();
            *most = words(&placement.overrides).max(*most);
        }
        let pools = scene.pools.iter().map(|pool| largest[&pool.prefab] * u64::from(pool.budget.capacity));
        ensure(
            pools.sum::<u64>() <= MAX_SCENE_MEMORY,
            "its scripts need over 256 MB; lower their prefabs' budgets",
        )
    }

    fn check_budgets(&self, scene: &Scene) -> Checked {
        ensure(scene.engine_budgets.len() == EnginePool::ALL.len(), "its engine budgets are incomplete")?;
        ensure(scene.pools.len() <= MAX_POOLS, "it has too many prefab pools")?;
        for &pool in EnginePool::ALL {
            ensure(
                pool.can_recycle() || scene.budget(pool).policy == Policy::Refuse,
                "a pool cannot recycle",
            )?;
        }
        scene.pools.iter().try_for_each(|pool| self.check(&pool.prefab))?;
        for fields in scene.pools.iter().map(|pool| &pool.writes.fields) {
            ensure(fields.is_sorted_by(|a, b| a < b), "a pool's written fields are out of order")?;
            self.check(fields)?;
        }
        let mut budgets = scene.pools.iter().map(|pool| &pool.budget).chain(&scene.engine_budgets);
        ensure(budgets.all(|budget| budget.capacity <= MAX_CAPACITY), "a budget is too large")?;
        let entities: u64 = scene.pools.iter().map(|pool| u64::from(pool.budget.capacity)).sum();
        ensure(entities <= MAX_ENTITIES, "its prefab budgets add up to too many entities")
    }

    fn check_tile_map(&self, map: &TileMap) -> Checked {
        self.check(&map.tile_set)?;
        self.check(&map.layer)?;
        self.check(&map.material)?;
        self.check(&map.layout)?;
        self.check_as("sort_offset", &map.drawing.stands_at, &units::POSITION)?;
        ensure(
            map.layout.is_orthogonal() || map.drawing.repeat == [false; 2],
            "only orthogonal maps repeat",
        )?;
        self.check_as("cell_size", &map.cell_size, &Quantity::new("px", 1.0, 4096.0))?;
        self.check_as("offset", &map.offset, &units::POSITION)?;
        ensure(map.cells.is_whole(), "a tile map's chunks do not fit its size")?;
        let tiles = self.art.tile_sets[map.tile_set.index()].tiles.len();
        self.check_as("parallax", &map.drawing.parallax, &units::PARALLAX)?;
        self.check_as("parallax_origin", &map.drawing.parallax_origin, &units::POSITION)?;
        map.loose.iter().try_for_each(|loose| self.check_as("loose", &loose.at, &units::POSITION))?;
        let mut used = map.cells.tiles().chain(map.loose.iter().filter_map(|loose| loose.cell.tile()));
        ensure(used.all(|tile| tile < tiles), "a tile map uses a tile that its set lacks")
    }
}

/// Keeps the first thing that it finds out of bounds.
struct InBounds<'a> {
    pack: &'a Pack,
    result: Checked,
}

impl Visit for InBounds<'_> {
    fn reference(&mut self, field: &'static str, kind: RefKind, index: u16) {
        if self.result.is_ok() && usize::from(index) >= self.pack.count(kind) {
            self.result = Err(format!("`{field}` names a missing {}", kind.noun()));
        }
    }

    fn number(&mut self, field: &'static str, number: f64, quantity: &Quantity) {
        if self.result.is_ok() && !quantity.admits(number) {
            self.result = Err(format!("`{field}` is {number}, outside {} to {}", quantity.min, quantity.max));
        }
    }

    fn list(&mut self, field: &'static str, len: usize, quantity: &Quantity) {
        if self.result.is_ok() && len > quantity.most {
            self.result = Err(format!("`{field}` has more than {} items", quantity.most));
        }
    }
}
