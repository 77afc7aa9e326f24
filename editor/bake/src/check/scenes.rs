//! Checks a scene's settings and its tile maps.

use tickloft_project::auto_tiles::map_named;
use tickloft_project::document::{MAX_SCENE_CELLS, Scene, TileMap, TileMapSettings};
use tickloft_project::values::unresolved;
use tickloft_shared::game::{Layer, SceneSettings, SceneValue, Scope, Sort, ValueKind, ValueSpec};
use tickloft_shared::pack::MAX_MAP_SIDE;
use tickloft_shared::schema::{DescribedRecord, Value};

use super::Checker;

impl<'a> Checker<'a> {
    pub(super) fn scene(&mut self, scene: &'a Scene) {
        self.fields(&scene.settings, &SceneSettings::RECORD, None);
        self.budget_settings(&scene.budgets);
        let values = scene.settings.get("values").and_then(Value::as_list).unwrap_or_default();
        self.items("values", values, |checker, own| _ = checker.scene_value(own));
        self.items("tile_maps", &scene.tile_maps, Self::tile_map);
        self.items("tile_maps", &scene.tile_maps, |checker, map| checker.auto_tiles(map, &scene.tile_maps));
        // A map that follows another has that one's size.
        let source = |map: &TileMap| map_named(&scene.tile_maps, &map.settings.auto.as_ref()?.from);
        let sizes = scene.tile_maps.iter().map(|map| source(map).map_or(map, |at| &scene.tile_maps[at]));
        let cells = sizes.map(|map| f64::from(map.grid.size().x) * f64::from(map.grid.size().y));
        if cells.sum::<f64>() > MAX_SCENE_CELLS as f64 {
            self.error_in(
                "tile_maps",
                format!("a scene's tile maps hold at most {MAX_SCENE_CELLS} cells together"),
                None,
            );
        }
        self.scene_entities(scene);
    }

    /// `None` if it is wrong in a way that has been reported already.
    fn scene_value(&mut self, own: &Value) -> Option<()> {
        let ValueSpec { name, scope, kind, count, .. } = self.spec(own.as_fields()?.get("value")?)?;
        let SceneValue { item, number, text, color, scene, .. } = unresolved(own)?;
        if scope != Scope::Scene {
            let help = "give it `scope: Scene`, or set it with a rule".to_owned();
            self.error_in(
                "value",
                format!("`{name}` is not a scene's value, so no scene can say how it starts"),
                help,
            );
        } else if item > count {
            self.error_in(
                "item",
                format!("`{name}` has no item {item}"),
                format!("it has {count}, counted from 1"),
            );
        }
        let is_number = matches!(kind, ValueKind::Number | ValueKind::Whole | ValueKind::Flag);
        let misfits = [
            ("number", number != 0.0 && !is_number),
            ("text", text.is_some() && kind != ValueKind::Text),
            ("color", color.is_some() && kind != ValueKind::Color),
            ("scene", scene.is_some() && kind != ValueKind::Scene),
        ];
        for (field, _) in misfits.into_iter().filter(|(_, is_misfit)| *is_misfit) {
            self.error_in(
                field,
                format!("`{name}` is of the kind {kind:?}, and cannot start as a {field}"),
                None,
            );
        }
        Some(())
    }

    /// What a map's settings ask that its layout or its layer cannot do.
    fn tile_map_settings(&mut self, settings: &TileMapSettings) {
        self.typed(settings);
        if !settings.layout.is_orthogonal() && (settings.repeat_x || settings.repeat_y) {
            let help = "turn off `repeat_x` and `repeat_y`".to_owned();
            self.error_in("layout", "only an orthogonal map can repeat".into(), help);
        }
        let layers = self.doc.project.setting("layers").filter(|_| settings.sort_by_y);
        let layers: Vec<Layer> = layers.as_ref().and_then(unresolved).unwrap_or_default();
        let named =
            layers.iter().find(|layer| layer.name == settings.layer.as_ref().map_or("main", |name| &name.0));
        let layer = named.or(layers.first().filter(|_| settings.layer.is_none()));
        if let Some(Layer { name, .. }) = layer.filter(|layer| layer.sort != Sort::Y) {
            let message =
                format!("the layer `{name}` does not sort by y, so this map lies behind all of its sprites");
            let help = "give that layer `sort: Y` in project.ron, or choose another".to_owned();
            self.found.warning(&self.place.field("sort_by_y"), message, help);
        }
    }

    fn tile_map(&mut self, map: &TileMap) {
        self.tile_map_settings(&map.settings);
        if map.grid.size().max_element() > MAX_MAP_SIDE {
            self.error_in("size", format!("a map has at most {MAX_MAP_SIDE} cells on a side"), None);
        }
        let set = &map.settings.tile_set.0;
        let Some(count) = self.library.tiles.get(set.as_str()).map(Vec::len) else { return };
        if let Some(tile) =
            map.grid.loose().iter().filter_map(|loose| loose.cell.tile()).find(|&tile| tile >= count)
        {
            let help = format!("it has {count} tiles, counted from 0");
            self.error_in("loose", format!("a loose tile has the number {tile}, which `{set}` lacks"), help);
        }
        let mut beyond =
            map.grid.tiles().filter_map(|(at, cell)| Some((at, cell.tile().filter(|&tile| tile >= count)?)));
        if let Some((at, tile)) = beyond.next() {
            let others = match beyond.count() {
                0 => String::new(),
                others => format!("; the same goes for {others} more cells"),
            };
            let message = format!("column {} of this row has tile {tile}, which `{set}` lacks{others}", at.x);
            self.found.error(
                &self.place.field("rows").index(at.y as usize),
                message,
                format!("it has {count} tiles, counted from 0"),
            );
        }
    }
}
