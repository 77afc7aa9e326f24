//! Checks the polygons and chains of colliders and tiles, and the points of lines and polygons that are drawn.

use glam::Vec2;
use tickloft_physics::{PolygonError, decompose};
use tickloft_project::document::Component;
use tickloft_project::problems::Step;
use tickloft_shared::game::{Collider, Line, Polygon, Shape, TileShape};
use tickloft_shared::schema::{Described, DescribedRecord, Field, Type, Value};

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

    /// Does nothing for a component that is no `Line` or `Polygon`. `all` are the entity's, with its prefab's first, if
    /// those are known.
    pub(super) fn drawn_points<'c>(
        &mut self,
        component: &Component,
        all: Option<impl Iterator<Item = &'c Component> + Clone>,
    ) -> Option<()> {
        let record = [&Line::RECORD, &Polygon::RECORD].into_iter().find(|it| it.name == component.name)?;
        let (field, is_line) = (record.field("points")?, record.name == Line::RECORD.name);
        let points = component.fields.get(field.name).map(|list| points_of(list, field));
        match points {
            Some(Some(points)) if is_line && points.iter().all(|&point| point == points[0]) => {
                let help = "give at least two points that differ".to_owned();
                self.error_in(field.name, "this line has no length".into(), help);
            }
            Some(Some(points)) if !is_line && !points.is_empty() => {
                self.within(Step::Field(field.name), |checker| checker.polygon(&points));
            }
            _ if !is_line => {
                let mut all = all?;
                let given = all
                    .clone()
                    .filter(|it| it.name == record.name)
                    .filter_map(|it| it.fields.get(field.name));
                let is_empty = given.last().is_none_or(|list| list.as_list().is_some_and(<[_]>::is_empty));
                if is_empty && all.all(|it| it.name != Collider::RECORD.name) {
                    let help =
                        "give it `points`, or add a `Collider` for it to take its outline from".to_owned();
                    self.found.warning(
                        &self.place,
                        "this Polygon has no outline, so it draws nothing".into(),
                        help,
                    );
                }
            }
            _ => {}
        }
        Some(())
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
