//! Finds the ways in which a game can draw each material, so that the pack has no other shaders.

use std::sync::Arc;

use tickloft_shared::Color;
use tickloft_shared::bytecode::Native;
use tickloft_shared::game::{Action, Component, EnginePool, Material};
use tickloft_shared::ids::{MaterialId, RefKind};
use tickloft_shared::pack::{self, Scene, Surface};

use super::{Lowered, Lowering};
use crate::materials;
use crate::plan::engine_pools::Content;

impl Lowering<'_> {
    /// It errs towards a shader too many, since the renderer cannot make one that is missing.
    pub fn materials(&self, content: Content, scenes: &[Arc<Scene>]) -> Lowered<Vec<pack::Material>> {
        let bake = |(id, name): (u16, &String)| {
            let file =
                self.project.doc.material_file(name).ok_or(format!("there is no material `{name}`"))?;
            let (id, all) =
                (MaterialId(id), [Surface::Sprites, Surface::Tiles, Surface::Mesh, Surface::Screen]);
            let users = || scenes.iter().filter(|scene| scene.materials.contains(&id));
            let is_used = |&surface: &Surface| {
                surface == Surface::Sprites || users().any(|scene| can_draw(content, scene, id, surface))
            };
            let surfaces: Vec<_> = all.into_iter().filter(is_used).collect();
            let with_light = users().any(|scene| can_be_lit(content, scene));
            materials::bake(name, file, &surfaces, with_light, &mut { self.tables }, self.cache)
        };
        (0..).zip(self.tables.list(RefKind::Material)).map(bake).collect()
    }
}

/// For a scene that names the material. A script can give any entity any of those.
fn can_draw(content: Content, scene: &Scene, id: MaterialId, surface: Surface) -> bool {
    let is_it = |given: &Material| given.name == Some(id);
    match surface {
        Surface::Sprites => true,
        Surface::Tiles => scene.tile_maps.iter().filter_map(|map| map.material.as_ref()).any(is_it),
        Surface::Mesh => scene.budget(EnginePool::Triangles).capacity > 0,
        Surface::Screen => {
            components(content, scene).any(|it| matches!(it, Component::FullScreen(_)))
                || scene
                    .settings
                    .transition
                    .iter()
                    .chain(&content.settings.transition)
                    .any(|it| is_it(&it.material))
                || actions(content, scene)
                    .any(|it| matches!(it, Action::Transition { material, .. } if is_it(material)))
                || calls(content, Native::Transition)
        }
    }
}

/// True of every scene that the simulation's `Level::is_lit` is true of.
fn can_be_lit(content: Content, scene: &Scene) -> bool {
    scene.settings.ambient != Color::WHITE
        || scene.settings.day.as_ref().is_some_and(|day| !day.ambient.is_empty())
        || components(content, scene).any(|it| matches!(it, Component::Light(_)))
        || actions(content, scene).any(|it| matches!(it, Action::Ambient { .. }))
        || calls(content, Native::SetAmbient)
}

fn prefabs<'a>(content: Content<'a>, scene: &'a Scene) -> impl Iterator<Item = &'a pack::Prefab> {
    scene.pools.iter().map(move |pool| &content.prefabs[pool.prefab.index()])
}

fn components<'a>(content: Content<'a>, scene: &'a Scene) -> impl Iterator<Item = &'a Component> {
    prefabs(content, scene).flat_map(|prefab| &prefab.components)
}

/// Those of a scene's rules and timelines, and of all the game's screens.
fn actions<'a>(content: Content<'a>, scene: &'a Scene) -> impl Iterator<Item = &'a Action> {
    let rules = prefabs(content, scene).flat_map(|prefab| &prefab.rules).chain(&scene.settings.rules);
    let of_screens = content.art.ui.screens.iter().flat_map(|screen| {
        let lists = screen.widgets.iter().flat_map(|(_, it)| [&it.press, &it.drag, &it.drop, &it.receive]);
        lists.chain(&screen.settings.back).flatten()
    });
    let of_timelines =
        scene.timelines.iter().flat_map(move |id| content.art.timelines[id.index()].content.actions());
    rules.flat_map(|rule| &rule.then).chain(of_screens).chain(of_timelines)
}

/// Whether any of the game's scripts does.
fn calls(content: Content, native: Native) -> bool {
    content.scripts.programs.iter().any(|program| program.calls(native) > 0)
}
