//! Where the editor's view puts the layers and the maps that have parallax.

use glam::Vec2;
use tickloft_shared::draw::View;
use tickloft_shared::game::Bounds;
use tickloft_shared::ids::LayerId;
use tickloft_sim::{Game, Placed};

/// The game's camera that stands for the editor's `view`. It is as large as the larger of the two and stays within the
/// scene's bounds, so backdrops cover all of the level that is in sight. `None` if nothing in the scene has parallax.
pub fn eye(game: &Game, view: View) -> Option<View> {
    let scene = &game.pack().scenes[game.scene().index()];
    let of_layers = game.pack().settings().layers.iter().map(|layer| layer.parallax);
    of_layers.chain(scene.tile_maps.iter().map(|map| map.drawing.parallax)).find(|&it| it != Vec2::ONE)?;
    let size = view.size.max(game.camera_view().size);
    let confine = |Bounds { position, size: room }| {
        let size = size.min(room.max(game.camera_view().size));
        View { center: view.center.min(position + room - size / 2.0).max(position + size / 2.0), size }
    };
    Some(scene.settings.bounds.map_or(View { size, ..view }, confine))
}

fn layer_shift(game: &Game, eye: View, layer: LayerId) -> Vec2 {
    (eye.center - eye.size / 2.0) * (1.0 - game.pack().settings().layers[layer.index()].parallax)
}

/// How far from its place an entity is drawn.
pub fn entity_shift(game: &Game, eye: Option<View>, placed: &Placed) -> Vec2 {
    eye.filter(|_| placed.pictured).map_or(Vec2::ZERO, |eye| layer_shift(game, eye, placed.layer))
}

/// How far from its place one of the scene's maps is drawn.
pub fn map_shift(game: &Game, eye: Option<View>, at: usize) -> Vec2 {
    let found = eye.zip(game.pack().scenes[game.scene().index()].tile_maps.get(at));
    found.map_or(Vec2::ZERO, |(eye, map)| {
        let own = (eye.center - map.drawing.parallax_origin) * (1.0 - map.drawing.parallax);
        layer_shift(game, eye, map.layer) + own
    })
}

/// Moves the outline and the handles of an entity.
pub fn displace(placed: &mut Placed, by: Vec2) {
    placed.transform.position += by;
    placed.corners.iter_mut().chain(placed.triangles.iter_mut().flatten()).for_each(|at| *at += by);
}
