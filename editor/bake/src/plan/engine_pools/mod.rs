//! Sizes each engine pool that has no budget from what its scene can hold: every prefab's pool full, on the widest
//! screen. None is smaller than its default.

mod bodies;
mod lights;
mod shapes;
mod skeletons;
mod timelines;

use glam::Vec2;
use tickloft_shared::bytecode::{Native, On, Program, Scripts};
use tickloft_shared::game::{
    Action, Change, Chase, Component, EnginePool, MAX_CAPACITY, Rule, Scaling, Settings, TileShape, Trigger,
};
use tickloft_shared::ids::CollisionLayers;
use tickloft_shared::pack::{Art, FieldSpec, Pack, Prefab, PrefabPool, Scene, TileMap};
use tickloft_shared::schema::units::{PERIOD, ZOOM};

/// The longest side of any screen over its shortest: a 32:9 monitor, either way up.
const WIDEST_SCREEN: f32 = 32.0 / 9.0;
/// Every pair of 512 colliders. Pairs grow as a square, so this bounds the memory for a crowd that never piles up.
const MOST_CONTACTS: u64 = 1 << 18;
/// A larger crowd has this many for each collider that seeks others.
const CONTACTS_EACH: u64 = 8;
/// For a scene whose scripts work out how far to zoom.
const MOST_TILES_ZOOMED: u64 = 1 << 18;
/// Tweens change four things, and timed changes to one stat pile up as hits do.
const TWEENS_EACH: u64 = 4;
const MODIFIERS_EACH: u64 = 8;
/// A chaser's search reaches 64 cells from a target on tiles and 128 without, and a wide one starts from several cells.
const BLOCKS_ON_TILES: u64 = 10 * 10;
const BLOCKS_WITHOUT_TILES: u64 = 18 * 18;
const MOST_CHASE_BLOCKS: u64 = 1024;

/// The parts of a pack that a scene draws on.
#[derive(Clone, Copy)]
pub struct Content<'a> {
    pub settings: &'a Settings,
    pub art: &'a Art,
    pub prefabs: &'a [Prefab],
    pub scripts: &'a Scripts,
    pub fields: &'a [FieldSpec],
}

/// The entities of one pool, or the scene itself.
#[derive(Default)]
struct Actor<'a> {
    count: u64,
    /// Its prefab's, and those that instances override.
    components: Vec<&'a Component>,
    /// Its prefab's, and those that instances are placed at.
    scales: Vec<Vec2>,
    rules: &'a [Rule],
    programs: Vec<&'a Program>,
    /// The events that its graph waits for, if it has one.
    of_graph: Vec<Trigger>,
    /// The names of the fields that are written for it.
    written: Vec<&'a str>,
    layers: CollisionLayers,
    mask: CollisionLayers,
}

impl Actor<'_> {
    fn has(&self, wanted: fn(&Component) -> bool) -> bool {
        self.components.iter().any(|component| wanted(component))
    }

    fn triggers(&self) -> impl Iterator<Item = Trigger> {
        let handlers = self.programs.iter().flat_map(|program| &program.handlers);
        let of_scripts = handlers
            .filter_map(|handler| if let On::Rule(trigger) = handler.on { Some(trigger) } else { None });
        self.rules.iter().map(|rule| rule.on).chain(of_scripts).chain(self.of_graph.iter().copied())
    }

    /// The places in its rules and scripts that do something.
    fn sites(&self, action: fn(&Action) -> bool, natives: &[Native]) -> u64 {
        let calls =
            self.programs.iter().flat_map(|program| natives.iter().map(|&native| program.calls(native)));
        (self.rules.iter().flat_map(|rule| &rule.then).filter(|own| action(own)).count()
            + calls.sum::<usize>()) as u64
    }

    /// How many events one contact can bring it in a step: one of the contact itself, and one of a hit.
    fn events_of_a_contact(&self) -> u64 {
        use Trigger::*;
        let touch = self.triggers().any(|on| matches!(on, Touch { .. } | Touching { .. } | Untouch { .. }));
        u64::from(touch) + u64::from(self.triggers().any(|on| matches!(on, Hit | Hurt)))
    }
}

/// What one scene can ask of the engine's pools.
pub struct Demand<'a> {
    content: Content<'a>,
    scene: &'a Scene,
    /// One for each pool, and then the scene.
    actors: Vec<Actor<'a>>,
}

impl<'a> Demand<'a> {
    pub fn new(content: Content<'a>, scene: &'a Scene) -> Self {
        let prefabs = || scene.pools.iter().map(|pool| &content.prefabs[pool.prefab.index()]);
        let mut overrides = vec![Vec::new(); content.prefabs.len()];
        let mut scales = vec![Vec::new(); content.prefabs.len()];
        let placed = scene.entities.iter().map(|entity| &entity.placement);
        for placement in placed.chain(prefabs().flat_map(|prefab| &prefab.parts)) {
            overrides[placement.prefab.index()].extend(&placement.overrides);
            scales[placement.prefab.index()].push(placement.transform.scale);
        }
        let mut actors = Vec::new();
        for (pool, prefab) in scene.pools.iter().zip(prefabs()) {
            let mut actor =
                Actor { count: pool.budget.capacity.into(), rules: &prefab.rules, ..Actor::default() };
            actor.components = std::mem::take(&mut overrides[pool.prefab.index()]);
            actor.components.extend(&prefab.components);
            actor.scales = std::mem::take(&mut scales[pool.prefab.index()]);
            actor.scales.push(prefab.scale.unwrap_or(Vec2::ONE));
            for component in &actor.components {
                match component {
                    Component::Collider(collider) => {
                        actor.layers.0 |= collider.layers.0;
                        actor.mask.0 |= collider.mask.0;
                    }
                    Component::AnimationGraph(own) => {
                        actor.of_graph =
                            content.art.graphs[own.graph.index()].transitions.iter().map(|it| it.on).collect()
                    }
                    // An instance with another script is a prefab of its own.
                    Component::Script(script) => {
                        actor.programs = vec![&content.scripts.programs[script.name.index()]]
                    }
                    _ => {}
                }
            }
            actor.written =
                pool.writes.fields.iter().map(|field| content.fields[field.index()].name.as_str()).collect();
            if actor.written.contains(&"Collider.layers") {
                actor.layers = CollisionLayers::ALL;
            }
            if actor.written.contains(&"Collider.mask") {
                actor.mask = CollisionLayers::ALL;
            }
            actors.push(actor);
        }
        let programs =
            scene.settings.script.iter().map(|script| &content.scripts.programs[script.index()]).collect();
        actors.push(Actor { count: 1, rules: &scene.settings.rules, programs, ..Actor::default() });
        Self { content, scene, actors }
    }

    /// For a scene of a whole pack.
    pub fn of(pack: &'a Pack, scene: &'a Scene) -> Self {
        Self::new(
            Content {
                settings: pack.settings(),
                art: &pack.art,
                prefabs: &pack.prefabs,
                scripts: &pack.scripts,
                fields: &pack.header.fields,
            },
            scene,
        )
    }

    /// Room for a search to spread to its full reach round each of the entities that are chased round walls.
    fn chase_blocks(&self) -> u64 {
        let targets = |actor: &Actor, chase: &Chase| -> u64 {
            let is_target = |pool: &&PrefabPool| {
                pool.writes.tags
                    || actor.written.contains(&"Chase.target")
                    || self.content.prefabs[pool.prefab.index()].tags.meets(chase.target)
            };
            self.scene.pools.iter().filter(is_target).map(|pool| u64::from(pool.budget.capacity)).sum()
        };
        let chased = self.actors.iter().flat_map(|actor| {
            actor.components.iter().filter_map(move |component| match component {
                Component::Chase(chase)
                    if chase.around_walls || actor.written.contains(&"Chase.around_walls") =>
                {
                    Some(targets(actor, chase))
                }
                _ => None,
            })
        });
        let sets = &self.content.art.tile_sets;
        let blocks = |map: &&TileMap| {
            map.solid
                && map
                    .cells
                    .tiles()
                    .any(|tile| sets[map.tile_set.index()].tiles[tile].shape != TileShape::Empty)
        };
        let each = if self.scene.tile_maps.iter().any(|map| blocks(&map)) {
            BLOCKS_ON_TILES
        } else {
            BLOCKS_WITHOUT_TILES
        };
        (chased.max().unwrap_or(0) * each).min(MOST_CHASE_BLOCKS)
    }

    /// The capacity of a pool that has no budget. `sounds` and `screens` are how many of each the scene names.
    pub fn capacity(&self, pool: EnginePool, sounds: usize, screens: usize) -> u32 {
        let default = u64::from(pool.default_budget().capacity);
        // For what the scene's own rules, its screens and plugins add to its entities' share.
        let spare = default / 2;
        let demand = match pool {
            EnginePool::Events => self.events() + spare,
            EnginePool::Commands => self.commands() + spare,
            EnginePool::Contacts => self.contacts(|_, _| 1),
            EnginePool::Tweens => {
                let natives = [Native::MoveTo, Native::TurnBy, Native::ScaleTo, Native::TintTo];
                let of_fields =
                    |action: &Action| matches!(action, Action::Tween { change: Change::Field { .. }, .. });
                let field_sites = self.sites(of_fields, &[Native::TweenField]);
                let of_actor = |actor: &Actor| actor.count * field_sites.min(actor.written.len() as u64);
                self.sites(|action| matches!(action, Action::Tween { .. }), &natives).min(TWEENS_EACH)
                    * self.entities(|_| true)
                    + self.actors.iter().map(of_actor).sum::<u64>()
                    + spare
            }
            EnginePool::Timelines => self.timelines_at_once(),
            EnginePool::Modifiers => {
                let sites = self.sites(|action| matches!(action, Action::Modify { .. }), &[Native::Modify]);
                let with_stats = self.entities(|actor| actor.has(|it| matches!(it, Component::Stats(_))));
                sites.min(1) * MODIFIERS_EACH * with_stats + spare
            }
            EnginePool::Chains => self.entities(|actor| actor.has(|it| matches!(it, Component::Chain(_)))),
            EnginePool::Tiles if self.script_zooms().any(|to| to.is_none()) => {
                self.tiles_at(ZOOM.min as f32).min(MOST_TILES_ZOOMED).max(self.tiles().into())
            }
            EnginePool::Tiles => self.tiles().into(),
            EnginePool::TileEdits if self.sets_tiles() => self.scene.tile_maps.iter().map(cells).sum(),
            EnginePool::PathCells
                if self.actors.iter().any(|actor| actor.sites(|_| false, Native::PATHS) > 0) =>
            {
                self.scene.tile_maps.iter().map(cells).max().unwrap_or(0)
            }
            EnginePool::PathCells => 0,
            EnginePool::ChaseBlocks => self.chase_blocks(),
            EnginePool::BodyContacts => self.body_contacts(),
            EnginePool::Lights => self.lights(),
            EnginePool::Shadows => self.shadows(),
            EnginePool::ShadowEdges => self.shadow_edges(),
            EnginePool::Triangles => self.triangles(),
            EnginePool::Trails => self.trails(),
            EnginePool::Drawings => self.drawings(),
            EnginePool::HeldSounds => self.held_sounds(),
            EnginePool::Menus => screens as u64,
            // It depends on the display, which the bake does not know.
            EnginePool::Glyphs => 0,
            // Each sound can be stopped, started and started with `repeat`.
            EnginePool::Requests => 3 * sounds as u64 + spare,
            // Particles and floating text recycle, which loses no play.
            EnginePool::TileEdits | EnginePool::Particles | EnginePool::Texts => 0,
        };
        demand.clamp(default, MAX_CAPACITY.into()) as u32
    }

    /// Two for each call, so that a sound can start in the frame in which the last one ends, and room for one-shots.
    fn held_sounds(&self) -> u64 {
        let calls = |actor: &Actor| actor.count * actor.sites(|_| false, &[Native::StartSound]);
        match self.actors.iter().map(calls).sum::<u64>() {
            0 => 0,
            calls => 2 * calls + 64,
        }
    }

    fn entities(&self, counts: impl Fn(&Actor) -> bool) -> u64 {
        self.actors.iter().filter(|actor| counts(actor)).map(|actor| actor.count).sum()
    }

    /// What the buttons of the game's screens do, and the scene's timelines.
    fn screen_actions(&self) -> impl Iterator<Item = &Action> {
        let of_screens = self.content.art.ui.screens.iter().flat_map(|screen| {
            let pressed = screen
                .widgets
                .iter()
                .flat_map(|(_, widget)| [&widget.press, &widget.drag, &widget.drop, &widget.receive])
                .flatten();
            pressed.chain(screen.settings.back.iter().flatten())
        });
        of_screens.chain(self.timelines().flat_map(|timeline| timeline.content.actions()))
    }

    /// The places in all of the scene that do something. A plugin's component may do anything.
    fn sites(&self, action: fn(&Action) -> bool, natives: &[Native]) -> u64 {
        let of_actor = |actor: &Actor| {
            actor.sites(action, natives) + u64::from(actor.has(|it| matches!(it, Component::Plugin(_))))
        };
        self.actors.iter().map(of_actor).sum::<u64>()
            + self.screen_actions().filter(|own| action(own)).count() as u64
    }

    fn sets_tiles(&self) -> bool {
        self.actors.iter().any(|actor| actor.sites(|_| false, Native::TILE_EDITS) > 0)
    }

    /// The pairs that can touch at once, each counted `weight(seeker, target)` times, by their places among the actors.
    fn contacts(&self, weight: impl Fn(usize, usize) -> u64) -> u64 {
        let (mut sum, mut heaviest) = (0, 0);
        for (from, seeker) in self.actors.iter().enumerate().filter(|(_, actor)| !actor.mask.is_empty()) {
            for (to, target) in
                self.actors.iter().enumerate().filter(|(_, actor)| seeker.mask.meets(actor.layers))
            {
                sum += seeker.count * target.count * weight(from, to);
                heaviest = weight(from, to).max(heaviest);
            }
        }
        sum.min(heaviest * MOST_CONTACTS.max(CONTACTS_EACH * self.entities(|actor| !actor.mask.is_empty())))
    }

    /// Each entity can hear everything that it waits for twice in a step, and send two signals, on top of its contacts.
    fn events(&self) -> u64 {
        let of_entities = self.actors.iter().map(|actor| {
            use Trigger::*;
            let awaited = actor
                .triggers()
                .filter(|on| !matches!(on, Timer { .. } | Always | Pressed { .. } | Released { .. }));
            let signals = actor.sites(|action| matches!(action, Action::Signal { .. }), &[Native::Signal]);
            // Every script hears of its start.
            actor.count * (2 * awaited.count() as u64 + 2 * signals + actor.programs.len() as u64)
        });
        let each: Vec<_> = self.actors.iter().map(Actor::events_of_a_contact).collect();
        of_entities.sum::<u64>()
            + self.contacts(|seeker, target| each[seeker] + each[target])
            + self.body_events()
    }

    /// Each entity can order each of its spawns in a step, and a loop can fill every pool one entity at a time.
    fn commands(&self) -> u64 {
        let (spawns, natives): (fn(&Action) -> bool, _) =
            (|action| matches!(action, Action::Spawn { .. }), [Native::Spawn]);
        let of_entities = self.actors.iter().map(|actor| {
            let volleys = actor.components.iter().map(|component| match component {
                Component::Spawner(own) => {
                    let every = if actor.written.contains(&"Spawner.every") { PERIOD.min } else { own.every };
                    (1.0 / (every * f64::from(self.content.settings.tick_rate))).ceil() as u64
                }
                _ => 0,
            });
            actor.count * (volleys.max().unwrap_or(0) + actor.sites(spawns, &natives))
        });
        of_entities.sum::<u64>() + self.sites(spawns, &natives).min(1) * self.entities(|_| true)
    }

    /// `None` stands for one that is worked out in play, as a written `PanZoom.min_zoom` is.
    fn script_zooms(&self) -> impl Iterator<Item = Option<f32>> {
        let written =
            self.actors.iter().filter(|actor| actor.written.contains(&"PanZoom.min_zoom")).map(|_| None);
        let programs = self.actors.iter().flat_map(|actor| &actor.programs);
        programs.flat_map(|program| program.zooms.iter().copied()).chain(written)
    }

    /// The most tiles that any screen shows at once, as far out as the scene is known to zoom.
    pub fn tiles(&self) -> u32 {
        let actions = self.actors.iter().flat_map(|actor| actor.rules).flat_map(|rule| &rule.then);
        let zooms = actions.chain(self.screen_actions()).filter_map(|action| match action {
            Action::Zoom { to, .. } => Some(*to),
            _ => None,
        });
        let pinched =
            self.actors.iter().flat_map(|actor| &actor.components).filter_map(|component| match component {
                Component::PanZoom(own) => Some(own.min_zoom),
                _ => None,
            });
        let least = zooms
            .chain(pinched)
            .chain(self.keyed_zooms())
            .chain(self.script_zooms().flatten())
            .fold(self.scene.settings.camera.zoom, f32::min);
        self.tiles_at(least.max(ZOOM.min as f32)).min(MAX_CAPACITY.into()) as u32
    }

    /// Through the main camera, and through those of widgets.
    fn tiles_at(&self, zoom: f32) -> u64 {
        let Settings { view, scaling, .. } = *self.content.settings;
        let views = match self.scene.settings.scaling.unwrap_or(scaling) {
            Scaling::Fit | Scaling::PixelPerfect => [view; 2],
            Scaling::Expand => {
                [Vec2::new(view.y * WIDEST_SCREEN, 0.0), Vec2::new(0.0, view.x * WIDEST_SCREEN)]
                    .map(|long| view.max(long))
            }
        };
        let widgets = self.content.art.ui.screens.iter().flat_map(|screen| &screen.widgets);
        let of_widgets = widgets.filter_map(|(_, widget)| {
            let camera = widget.camera.as_ref()?;
            let sizes = views.map(|view| Vec2::select(widget.size.cmpgt(Vec2::ZERO), widget.size, view));
            let whole =
                self.scene.tile_maps.iter().map(|map| map.grid().bounds()).map(|(min, max)| max - min);
            let seen = match camera.whole {
                true => [whole.fold(Vec2::ZERO, Vec2::max); 2],
                false => sizes.map(|size| size / camera.zoom),
            };
            Some(self.tiles_in(seen, camera.layer_bits(self.content.settings)))
        });
        let main = self.tiles_in(views.map(|view| view / zoom), self.content.settings.main_camera_layers());
        of_widgets.fold(main, u64::saturating_add)
    }

    /// The most tiles of some layers, given as bits, in either of two views of the world.
    fn tiles_in(&self, views: [Vec2; 2], layers: u64) -> u64 {
        let maps =
            self.scene.tile_maps.iter().filter(|map| map.drawing.visible && layers >> map.layer.0 & 1 == 1);
        let sets_tiles = self.sets_tiles();
        let mut shown = [0u64; 2];
        for map in maps {
            let (size, overhang) = (map.cells.size().as_vec2(), self.content.art.overhang(map));
            let painted = if sets_tiles { cells(map) } else { map.cells.tiles().count() as u64 };
            for (shown, view) in shown.iter_mut().zip(views) {
                // A cell at each edge is cut.
                let seen = ((view + 2.0 * overhang) / map.cell_size).ceil() + 2.0;
                let repeats = glam::BVec2::from(map.drawing.repeat);
                let copies = Vec2::select(repeats, (seen / size.max(Vec2::ONE)).ceil() + 1.0, Vec2::ONE)
                    .element_product() as u64;
                let in_view = match map.layout.is_orthogonal() {
                    true => Vec2::select(repeats, seen, seen.min(size)).element_product() as u64,
                    // Every second place holds a cell.
                    false => (seen * map.cell_size / map.grid().step()).ceil().element_product() as u64 / 2,
                };
                let tiles = in_view
                    .min(painted.saturating_mul(copies))
                    .saturating_add(copies.saturating_mul(map.loose.len() as u64));
                *shown = shown.saturating_add(tiles);
            }
        }
        shown[0].max(shown[1])
    }
}

fn cells(map: &TileMap) -> u64 {
    u64::from(map.cells.size().x) * u64::from(map.cells.size().y)
}
