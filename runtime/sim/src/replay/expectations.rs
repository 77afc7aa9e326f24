//! Judges a recording's expectations, and finds the widgets that it presses.

use glam::Vec2;
use tickloft_shared::game::{Compare, Scope, ValueKind};
use tickloft_shared::replay::{CAMERA, Claim, Expectation, Measure, Operand, TickInput, ZOOM};

use crate::core::math::Rect;
use crate::game::Game;
use crate::systems::{fields, values};
use crate::ui;

/// A widget on an open screen.
pub(super) struct Label {
    /// Its name, its words and their `@key`. Any can be empty.
    pub names: [String; 3],
    /// Its middle, unless that is scrolled out of sight or under a menu.
    pub center: Option<Vec2>,
    /// Where a finger presses it, or the button that it is part of, if one can.
    pub press_at: Option<Vec2>,
}

impl Label {
    pub fn is_called(&self, name: &str) -> bool {
        let wanted = name.to_lowercase();
        self.names.iter().any(|own| own.to_lowercase() == wanted)
    }
}

/// From the top screen to the bottom, laid out as the next step will have them.
pub(super) fn labels(game: &mut Game, input: &TickInput) -> Vec<Label> {
    let (level, state) = (&game.stage.level, &mut game.stage.state);
    ui::refresh(level, state, Rect { min: input.safe[0], max: input.safe[1] }, input.language);
    let (menus, mut all) = (&state.menus, Vec::new());
    let covered = menus.top_menu(level).unwrap_or(0);
    for (at, shown) in menus.stack.iter().enumerate().rev().filter(|(_, shown)| !shown.closing) {
        let (tree, laid_out) = (shown.tree, &menus.laid_out[shown.tree]);
        for (node, layout_box) in laid_out.boxes.iter().enumerate().filter(|(_, layout_box)| layout_box.shown)
        {
            let part = state.timelines.widgets.widget_at(level, tree, node);
            let (rect, clip) = menus.place(level, tree, node, 1.0);
            let mut upwards = std::iter::successors(Some(node), |&node| level.trees[tree].nodes[node].parent);
            let in_reach = at >= covered && clip.is_none_or(|clip| clip.contains(rect.center()));
            let pressable = in_reach
                && layout_box.enabled
                && upwards.any(|node| level.widget_at(tree, node).is_control());
            let letters = menus.letters(level, tree, node).iter().map(|placed| placed.letter.character);
            let key = part.widget.text.map(|text| &level.pack.art.ui.texts[text.index()].name);
            all.push(Label {
                names: [
                    part.widget.name.clone(),
                    // Nobody types the marks of direction that some languages put in their numbers.
                    letters
                        .filter(|&character| !matches!(character, '\0' | '\u{200e}' | '\u{200f}' | '\u{61c}'))
                        .collect(),
                    key.filter(|key| key.starts_with('@')).cloned().unwrap_or_default(),
                ],
                center: in_reach.then_some(rect.center()),
                press_at: pressable.then_some(rect.center()),
            });
        }
    }
    all
}

/// If it is not met, what was found instead.
pub(super) fn judge(expectation: &Expectation, game: &mut Game, input: &TickInput) -> Result<(), String> {
    let listed =
        |names: Vec<&str>| if names.is_empty() { "none".into() } else { format!("`{}`", names.join("`, `")) };
    let (holds, found) = match &expectation.claim {
        Claim::Scene(name) => {
            let scene = &game.stage.level.scene.name;
            (**scene == **name, format!("the scene is `{scene}`"))
        }
        Claim::Screen(name) => (
            game.open_screens().any(|open| open == &**name),
            format!("the open screens are {}", listed(game.open_screens().collect())),
        ),
        Claim::Text(words) => {
            let labels = labels(game, input);
            let shown = labels.iter().map(|label| label.names[1].as_str()).filter(|text| !text.is_empty());
            (
                labels.iter().any(|label| label.names[1].contains(&**words) || label.names[2] == **words),
                format!("the texts are {}", listed(shown.take(20).collect())),
            )
        }
        Claim::Number(Measure::Value(name, item), compare, Operand::Name(wanted))
            if let Some(typed) = typed_text(game, name, *item) =>
        {
            let holds = match compare {
                Compare::Equal => typed == **wanted,
                Compare::Not => typed != **wanted,
                _ => return Err(format!("`{name}` is a text, which is only equal to another or not")),
            };
            (holds, format!("it is `{typed}`"))
        }
        Claim::Number(measure, compare, operand) => {
            let number = measured(measure, game)?;
            let pack = game.pack();
            let value = match measure {
                Measure::Value(name, _) | Measure::Of(name, _) => pack.value_named(name),
                Measure::Count(_) => None,
            };
            let wanted = match operand {
                Operand::Number(number) => Some(*number),
                Operand::Name(name) => value.and_then(|value| pack.number_named(value, name)),
            };
            let found = match value.and_then(|value| pack.name_held(value, number)) {
                Some(name) => format!("it is `{name}`"),
                // A position has no more digits than this.
                None if number.fract() != 0.0 && f64::from(number as f32) == number => {
                    format!("it is {}", number as f32)
                }
                None => format!("it is {number}"),
            };
            (wanted.is_some_and(|wanted| compare.holds(number, wanted)), found)
        }
    };
    if holds != expectation.not { Ok(()) } else { Err(found) }
}

/// One of the texts that a value of the kind `Letters` holds.
fn typed_text(game: &Game, name: &str, item: Option<u32>) -> Option<String> {
    let pack = game.pack();
    let value =
        pack.value_named(name).filter(|it| pack.settings().values[it.index()].kind == ValueKind::Letters)?;
    let codes = game.value(value).chunks(pack.letters_each(value)).nth(item.unwrap_or(0) as usize)?;
    Some(codes.iter().map_while(|&code| char::from_u32(code as u32).filter(|&it| it != '\0')).collect())
}

fn measured(measure: &Measure, game: &mut Game) -> Result<f64, String> {
    let missing = |name: &str| format!("the game has no such value as `{name}`");
    game.inspect(|world| match measure {
        Measure::Count(name) => Ok(world.called(name).count() as f64),
        Measure::Value(name, None) if **name == *ZOOM && world.level.pack.value_named(name).is_none() => {
            Ok(world.state.now.camera.zoom.into())
        }
        Measure::Of(axis, owner) if **owner == *CAMERA && world.called(owner).next().is_none() => {
            let center = world.view().center();
            match &**axis {
                "x" => Ok(center.x.into()),
                "y" => Ok(center.y.into()),
                _ => Err(format!("the camera has only `x` and `y`, and no `{owner}` is alive")),
            }
        }
        Measure::Value(name, item) => {
            let value = world.named(name).ok_or_else(|| missing(name))?;
            match *item {
                None => Ok(values::get(world, value, None)),
                Some(item) if item < world.level.project().values[value.index()].count => {
                    Ok(world.state.values[world.level.slot(value, item as usize)])
                }
                Some(_) => Err(format!("`{name}` has no such item")),
            }
        }
        Measure::Of(property, owner) => {
            let at = world.called(owner).min_by_key(|&at| world.entity(at));
            let at = at.ok_or_else(|| format!("no `{owner}` is alive"))?;
            let own = world.level.pack.value_named(property);
            let own =
                own.filter(|value| world.level.project().values[value.index()].scope == Scope::Instance);
            match (&**property, own) {
                (_, Some(value)) => Ok(values::get(world, value, Some(at))),
                ("x", _) => Ok(world.place(at).x.into()),
                ("y", _) => Ok(world.place(at).y.into()),
                ("health", _) => {
                    world.exact_health(world.entity(at)).ok_or_else(|| format!("`{owner}` has no Health"))
                }
                _ => fields::number(world, at, world.named(property).ok_or_else(|| missing(property))?)
                    .ok_or_else(|| format!("`{owner}` has no `{property}`")),
            }
        }
    })
}
