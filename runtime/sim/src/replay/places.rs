//! Finds where in the view a recording's places are.

use glam::Vec2;
use tickloft_shared::replay::{Place, ReplayError, Spot, TickInput};

use super::expectations;
use crate::core::math::Rect;
use crate::game::Game;
use crate::systems::touch::{Projection, pick};

/// Where a finger would have to be in the step that takes `input`, or why none can be there.
pub(super) fn find(
    place: &Place,
    game: &mut Game,
    input: &TickInput,
    line: u32,
) -> Result<Vec2, ReplayError> {
    let seen = |game: &mut Game, point: Vec2, what: String| {
        let projection = game.inspect(|world| Projection::with_view(world, input.view));
        let on_screen = projection.to_screen(point);
        Rect { min: Vec2::ZERO, max: input.view }.contains(on_screen).then_some(on_screen).ok_or_else(|| {
            let Rect { min, max } = projection.view();
            let message = format!("{what} is out of view: the camera shows {min} to {max}");
            ReplayError::new(message).at(line, "").help("pan or zoom to it first")
        })
    };
    let missing = |kind: &str, name: &str, nth: u32, found: usize| {
        let message = match found {
            0 => format!("there is no {kind} `{name}` to touch"),
            _ => format!("there is no {kind} `{name}` number {} to touch, only {found}", u64::from(nth) + 1),
        };
        ReplayError::new(message).at(line, name)
    };
    let point = match &place.spot {
        Spot::View(point) => *point,
        Spot::World(point) => seen(game, *point, format!("the point {point}"))?,
        Spot::Entity(name, nth) => {
            let mut all: Vec<_> = game.inspect(|world| {
                world.called(name).map(|at| (world.entity(at), pick::middle(world, at))).collect()
            });
            all.sort_unstable_by_key(|&(entity, _)| entity);
            let &(_, point) =
                all.get(*nth as usize).ok_or_else(|| missing("entity", name, *nth, all.len()))?;
            seen(game, point, format!("`{name}` at {point}"))?
        }
        Spot::Widget(name, nth) => {
            let labels = expectations::labels(game, input);
            let all: Vec<_> = labels
                .iter()
                .filter(|label| label.is_called(name))
                .filter_map(|label| label.center)
                .collect();
            *all.get(*nth as usize).ok_or_else(|| {
                let names = labels.iter().flat_map(|label| &label.names[..2]).map(String::as_str);
                missing("widget", name, *nth, all.len()).suggest(name, names)
            })?
        }
    };
    Ok(point + place.offset * input.view.min_element())
}
