//! Checks the polygons and chains of colliders and tiles.

use glam::Vec2;
use tickloft_physics::{PolygonError, decompose};
use tickloft_project::problems::Step;
use tickloft_shared::game::{Shape, TileShape};
use tickloft_shared::schema::{Described, Field, Type, Value};

use super::Checker;

/// Whether a type is the engine's choice `T`, and no plugin's of the same name.
fn is_choice<T: Described>(ty: &Type) -> bool {
    matches!((ty, T::TYPE), (Type::Choice(a), Type::Choice(b)) if (a.name, a.doc) == (b.name, b.doc))
}

/// `None` for a list that is wrong in a way that has been reported already: in its length, a type or a range.
fn points_of(list: &Value, field: &Field) -> Option<Vec<Vec2>> {
    let point = |item: &Value| match *item {
        Value::Vec2(at) if at.to_array().iter().all(|&part| field.quantity.admits(part.into())) => Some(at),
        _ => None,
    };
    list.as_list().filter(|items| items.len() <= field.quantity.most)?.iter().map(point).collect()
}

impl Checker<'_> {
    /// Does nothing for a value that is no shape.
    pub(super) fn shape(&mut self, value: &Value, ty: &Type) {
        let (Value::Variant(kind, fields), Type::Choice(choice)) = (value, ty) else { return };
        let field = choice.variant(kind).and_then(|variant| variant.field("points"));
        let Some(field) = field.filter(|_| is_choice::<Shape>(ty) || is_choice::<TileShape>(ty)) else {
            return;
        };
        if let Some(points) = fields.get(field.name).and_then(|list| points_of(list, field)) {
            self.within(Step::Field(field.name), |checker| match kind.as_str() {
                "Chain" => checker.chain(&points),
                _ => checker.polygon(&points),
            });
        }
        let more = fields.get("more").and_then(Value::as_list).unwrap_or_default();
        self.items("more", more, |checker, list| {
            points_of(list, field).into_iter().for_each(|points| checker.polygon(&points));
        });
    }

    fn polygon(&mut self, points: &[Vec2]) {
        let Err(why) = decompose(points) else { return };
        let help = match why {
            PolygonError::EdgesCross { .. } => {
                "list its corners in order round its edge, or make two polygons of it"
            }
            _ => "give at least three corners that are not on one line",
        };
        let place = why.corner().map_or_else(|| self.place.clone(), |corner| self.place.index(corner));
        self.found.error(&place, format!("this is no polygon: {why}"), help.to_owned());
    }

    fn chain(&mut self, points: &[Vec2]) {
        if points.iter().all(|&point| point == points[0]) {
            let help = "give at least two points that differ".to_owned();
            self.error("this chain has no length".into(), help);
        }
    }
}
