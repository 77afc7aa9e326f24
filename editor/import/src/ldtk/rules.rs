//! LDtk's auto-layers. A layer keeps its rules only where those give the very tiles that LDtk saved.

use std::collections::{BTreeMap, HashSet};

use glam::{IVec2, UVec2, Vec2};
use tickloft_project::auto_tiles::{Derived, Tiler};
use tickloft_project::document::{
    AutoTiles, Beyond, CellTest, KeptPatches, MAX_RULE_REACH, MAX_TILE_RULES, Patches, RuleSet, Stagger,
    StampTile, TileGrid, TileMap, TileRule, TileSet, TileStamp,
};
use tickloft_shared::pack::Cell;

use super::{Reader, int_grids};
use crate::maps::{Item, Layer};

/// In a pattern, any value but none. One from [`GROUP`] on is that times a group's uid, counted from 1.
const ANYTHING: u32 = 1_000_001;
const GROUP: u32 = 1000;
/// The furthest that a rule moves a tile, in pixels, and the most cells that it skips.
const FURTHEST: f32 = 4096.0;

fn wholes(list: Item) -> Vec<i64> {
    list.json.as_array().into_iter().flatten().filter_map(|number| number.as_i64()).collect()
}

fn seed(item: Item, key: &str) -> u32 {
    item.whole::<i64>(key).unwrap_or(0).clamp(0, 1_000_000_000) as u32
}

/// LDtk lets groups share a name, and a map must be able to do without just one of them.
fn group_name(definition: Item, group: Item) -> String {
    let name = group.text("name");
    match definition.list("autoRuleGroups").filter(|other| other.text("name") == name).count() {
        1 => name.to_owned(),
        _ => format!("{name} {}", seed(group, "uid")),
    }
}

/// The tests of a pattern. `source` is the definition of the IntGrid that it reads.
fn tests(rule: Item, source: Item) -> Option<Vec<CellTest>> {
    let side = rule.whole("size").filter(|side| (1..=2 * MAX_RULE_REACH + 1).contains(side))?;
    let pattern = (0..side * side).zip(wholes(rule.get("pattern"))).filter(|&(_, wanted)| wanted != 0);
    let test = |(at, wanted): (i32, i64)| {
        let is = match u32::try_from(wanted.unsigned_abs()).ok()? {
            ANYTHING => Vec::new(),
            value @ ..GROUP => vec![value],
            group => {
                let values = int_grids::values(source).filter(|(value, _)| *value < GROUP);
                let members = values.filter(|(_, it)| it.whole("groupUid") == Some(group / GROUP - 1));
                // No cell holds 0, so that stands for a group with no values.
                Some(Vec::from_iter(members.map(|(value, _)| value)))
                    .filter(|it| !it.is_empty())
                    .unwrap_or(vec![0])
            }
        };
        Some(CellTest { at: (IVec2::new(at % side, at / side) - side / 2).as_vec2(), is, not: wanted < 0 })
    };
    pattern.map(test).collect()
}

/// What a rule chooses among, each as LDtk's ids of one or more tiles.
fn choices(rule: Item) -> Vec<Vec<i64>> {
    match (rule.has("tileIds"), rule.text("tileMode")) {
        (false, _) => rule.list("tileRectsIds").map(wholes).collect(),
        (true, "Stamp") => vec![wholes(rule.get("tileIds"))],
        (true, _) => wholes(rule.get("tileIds")).into_iter().map(|tile| vec![tile]).collect(),
    }
}

/// Finds the tile that LDtk has an id for: its column and row in the image, and its number here.
type Lookup<'a> = &'a mut dyn FnMut(i64) -> Option<(Vec2, u32)>;

fn stamp(rule: Item, definition: Item, ids: &[i64], lookup: Lookup) -> Option<TileStamp> {
    let tiles: Vec<_> = ids.iter().take(1024).map(|&id| lookup(id)).collect::<Option<_>>()?;
    let (min, max) = tiles.iter().fold((Vec2::MAX, Vec2::MIN), |all, it| (all.0.min(it.0), all.1.max(it.0)));
    let pivot =
        definition.pair("tilePivotX", "tilePivotY", 0.0) - rule.pair("pivotX", "pivotY", 0.0) * (max - min);
    let side =
        if rule.text("tileMode") == "Stamp" { definition.number("gridSize").unwrap_or(0.0) } else { 0.0 };
    let placed =
        |&(cell, tile): &(Vec2, u32)| StampTile { tile, at: near(((cell - min + pivot) * side).trunc()) };
    Some(TileStamp { tiles: tiles.iter().map(placed).collect() })
}

fn near(pixels: Vec2) -> Vec2 {
    // Adding zero turns -0 into 0.
    pixels.clamp(Vec2::splat(-FURTHEST), Vec2::splat(FURTHEST)) + 0.0
}

/// `None` for a rule that is malformed or names a tile that its image lacks.
fn tile_rule(rule: Item, definition: Item, source: Item, lookup: Lookup) -> Option<TileRule> {
    let stamps = choices(rule).into_iter().take(4096).map(|ids| stamp(rule, definition, &ids, lookup));
    let mut stamps: Vec<_> = stamps.collect::<Option<_>>()?;
    let single =
        |it: &TileStamp| (it.tiles.len() == 1 && it.tiles[0].at == Vec2::ZERO).then(|| it.tiles[0].tile);
    let tiles: Vec<_> = stamps.iter().map(single).collect::<Option<_>>().unwrap_or_default();
    stamps.drain(..tiles.len());
    let patches = Patches {
        seed: seed(rule, "perlinSeed"),
        scale: rule.number("perlinScale").unwrap_or(0.2).clamp(0.001, 1.0),
        octaves: seed(rule, "perlinOctaves").clamp(1, 8),
    };
    Some(TileRule {
        group: String::new(),
        id: seed(rule, "uid"),
        active: rule.flag("active").unwrap_or(true),
        when: tests(rule, source)?,
        tiles,
        stamps,
        chance: rule.get("chance").as_number().unwrap_or(1.0).clamp(0.0, 1.0),
        stops: rule.flag("breakOnMatch").unwrap_or(false),
        flip_x: rule.flag("flipX").unwrap_or(false),
        flip_y: rule.flag("flipY").unwrap_or(false),
        beyond: match rule.whole::<u16>("outOfBoundsValue") {
            None => Beyond::Fails,
            Some(0) => Beyond::Empty,
            Some(tile) => Beyond::Tile { tile: tile.into() },
        },
        every: near(rule.pair("xModulo", "yModulo", 1.0)).max(Vec2::ONE),
        phase: near(rule.pair("xOffset", "yOffset", 0.0)),
        stagger: match rule.text("checker") {
            "Horizontal" => Stagger::Rows,
            "Vertical" => Stagger::Columns,
            _ => Stagger::Off,
        },
        patches: rule.flag("perlinActive").unwrap_or(false).then_some(patches),
        offset: near(rule.pair("tileXOffset", "tileYOffset", 0.0)),
        jitter_min: near(rule.pair("tileRandomXMin", "tileRandomYMin", 0.0)),
        jitter_max: near(rule.pair("tileRandomXMax", "tileRandomYMax", 0.0)),
        opacity: rule.number("alpha").unwrap_or(1.0).clamp(0.0, 1.0),
    })
}

/// Whether a group applies in one level: by that level's biomes, by the layer's choice, or everywhere.
fn applies(group: Item, definition: Item, layer: Item, level: Item) -> bool {
    let is_active = group.flag("active").unwrap_or(true);
    let needed: Vec<_> = group.list("requiredBiomeValues").map(|value| value.json).collect();
    let mut fields = level.list("fieldInstances").filter(|_| is_active && !needed.is_empty());
    if let Some(field) = fields.find(|field| field.get("defUid").json == definition.get("biomeFieldUid").json)
    {
        let value = field.get("__value").json;
        let biomes = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let met = needed.iter().filter(|biome| biomes.contains(biome)).count();
        return met >= if group.whole("biomeRequirementMode") == Some(1) { needed.len() } else { 1 };
    }
    is_active && group.flag("isOptional") != Some(true)
        || layer.list("optionalRules").any(|uid| uid.json == group.get("uid").json)
}

/// For each place in a map, its tiles and their opacities from back to front.
fn stacks(grid: &TileGrid, cell: Vec2) -> BTreeMap<[i32; 2], Vec<(Cell, u8)>> {
    let mut stacks = BTreeMap::<_, Vec<_>>::new();
    let cells = grid.tiles().map(|(at, tile)| (at.as_vec2() * cell, tile, 255));
    for (at, tile, alpha) in cells.chain(grid.loose().iter().map(|it| (it.at, it.cell, it.alpha))) {
        stacks.entry(at.as_ivec2().to_array()).or_default().push((tile, alpha));
    }
    stacks
}

/// LDtk's noise is not the one here, so each cell that a rule fits is noted as LDtk decided it.
fn kept_patches(tiler: &Tiler, layer: Item, size: UVec2) -> Vec<KeptPatches> {
    let taken: HashSet<_> = layer.list("autoLayerTiles").map(|tile| wholes(tile.get("d"))).collect();
    let noisy = tiler.rules().iter().filter(|rule| rule.patches.is_some());
    let kept = noisy.map(|rule| {
        let mark = |x: u32, y: u32| match () {
            () if taken.contains(&[i64::from(rule.id), i64::from(y * size.x + x)][..]) => '#',
            () if tiler.fits(rule, UVec2::new(x, y).as_ivec2()) => '.',
            () => ' ',
        };
        let row = |y| String::from_iter((0..size.x).map(|x| mark(x, y))).trim_end().to_owned();
        let mut rows: Vec<_> = (0..size.y).map(row).collect();
        while rows.pop_if(|row| row.is_empty()).is_some() {}
        KeptPatches { rule: rule.id, rows }
    });
    kept.filter(|kept| !kept.rows.is_empty()).collect()
}

impl<'a> Reader<'a, '_> {
    /// The definition of the IntGrid that a layer's rules read.
    fn source_of(&self, definition: Item<'a>) -> Item<'a> {
        match definition.text("__type") {
            "IntGrid" => definition,
            _ => self.definition("layers", definition, "autoSourceLayerDefUid"),
        }
    }

    /// The rules of every layer that is drawn with a tile set. `number` gives the tile at a corner in its image.
    pub fn rule_sets(
        &self,
        set: Item,
        layers: &[Item],
        mut number: impl FnMut(Vec2) -> Option<u32>,
    ) -> Vec<RuleSet> {
        let [side, margin, spacing, width] =
            ["tileGridSize", "padding", "spacing", "pxWid"].map(|key| set.number(key).unwrap_or(0.0));
        let columns = (((width - 2.0 * margin) / (side + spacing)).ceil() as i64).max(1);
        let opaque = set.get("cachedPixelData").text("opaqueTiles").as_bytes();
        let mut all = Vec::<RuleSet>::new();
        for definition in self.project.get("defs").list("layers") {
            let is_ours = |layer: &Item| {
                layer.get("layerDefUid").json == definition.get("uid").json
                    && self.set_of(*layer) == set.whole("uid")
            };
            let mut rules = RuleSet { name: definition.text("identifier").to_owned(), ..RuleSet::default() };
            if !layers.iter().any(is_ours) || all.iter().any(|other| other.name == rules.name) {
                continue;
            }
            let mut lookup = |id: i64| {
                let cell = Vec2::new((id % columns) as f32, (id / columns) as f32);
                let tile = number(margin + cell * (side + spacing))?;
                rules.opaque.extend((opaque.get(id as usize) == Some(&b'1')).then_some(tile));
                Some((cell, tile))
            };
            for group in definition.list("autoRuleGroups") {
                let source = self.source_of(definition);
                let read =
                    group.list("rules").filter_map(|it| tile_rule(it, definition, source, &mut lookup));
                rules
                    .rules
                    .extend(read.map(|rule| TileRule { group: group_name(definition, group), ..rule }));
            }
            rules.rules.truncate(MAX_TILE_RULES);
            rules.opaque.sort_unstable();
            rules.opaque.dedup();
            all.extend((!rules.rules.is_empty()).then_some(rules));
        }
        all
    }

    /// Puts rules in the place of the tiles of a level's auto-layers.
    pub fn follow_rules(&mut self, level: Item, layers: &mut [Layer]) {
        let tiles = |layer: &Layer| if let Layer::Tiles(map) = layer { Some(map.clone()) } else { None };
        let maps: Vec<_> = layers.iter().filter_map(tiles).collect();
        for layer in level.list("layerInstances") {
            let key = Some(format!("layer {}", layer.get("layerDefUid").json));
            let found = layers.iter_mut().find_map(|it| match it {
                Layer::Tiles(map) if map.settings.source == key => Some(map),
                _ => None,
            });
            let definition = self.definition("layers", layer, "layerDefUid");
            let Some(map) = found.filter(|_| has_rules(layer, definition)) else { continue };
            let set = self.set_of(layer).and_then(|uid| self.set(uid).ok().flatten());
            match set.and_then(|set| self.following(map, &set.content, &maps, layer, level)) {
                Some(following) => *map = following,
                None => self.omitted.add(
                    "the rules of these layers do not give the tiles that LDtk saved, so they have those tiles and follow no rule",
                    format!("{} in {}", layer.text("__identifier"), level.text("identifier")),
                ),
            }
        }
    }

    /// `map` with rules and no tiles, if that is the same picture.
    fn following(
        &self,
        map: &TileMap,
        set: &TileSet,
        maps: &[TileMap],
        layer: Item,
        level: Item,
    ) -> Option<TileMap> {
        let definition = self.definition("layers", layer, "layerDefUid");
        let idle =
            definition.list("autoRuleGroups").filter(|&group| !applies(group, definition, layer, level));
        let rules = set.rule_sets.iter().find(|it| it.name == definition.text("identifier"))?;
        let has_group = |name: &String| rules.rules.iter().any(|rule| rule.group == *name);
        let is_map = |name: &String| maps.iter().any(|map| map.settings.name.as_ref() == Some(name));
        let killer = self.definition("layers", definition, "autoTilesKilledByOtherLayerUid");
        let auto = AutoTiles {
            from: int_grids::map_name(self.source_of(definition).text("identifier")),
            rules: rules.name.clone(),
            seed: seed(layer, "seed"),
            without: idle.map(|group| group_name(definition, group)).filter(has_group).collect(),
            except: Some(killer.text("identifier").to_owned()).filter(is_map),
            kept_patches: Vec::new(),
        };
        let mut following = TileMap { settings: map.settings.clone(), grid: TileGrid::new(map.grid.size()) };
        following.settings.auto = Some(auto.clone());
        let kept_patches = kept_patches(&Tiler::new(&following, set, maps)?, layer, map.grid.size());
        following.settings.auto = Some(AutoTiles { kept_patches, ..auto });
        let (derived, cell) = (Derived::new(&Tiler::new(&following, set, maps)?), map.settings.cell_size?);
        (stacks(derived.grid(), cell) == stacks(&map.grid, cell)).then_some(following)
    }
}

/// Whether a layer's tiles come from rules.
pub fn has_rules(layer: Item, definition: Item) -> bool {
    let mut groups = definition.list("autoRuleGroups");
    layer.text("__type") != "Tiles" && groups.any(|group| group.list("rules").next().is_some())
}
