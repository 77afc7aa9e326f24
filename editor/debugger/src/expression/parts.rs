//! The parts of a value: an entity's properties and fields, a struct's fields, and the items of a list or a map.

use tickloft_shared::bytecode::{Property, Shape, Type, Types};
use tickloft_shared::ids::RefKind;
use tickloft_sim::debug::{Datum, Handle, Part};

use super::names::STATE;
use super::value::Spot;
use super::{Expr, Outcome, Scope, Value};

const TAGS: &str = "tags";

pub(crate) struct Child<'s> {
    pub name: String,
    /// Its index or its key. With none, `name` follows a dot.
    pub key: Option<Expr>,
    pub value: Outcome<Value<'s>>,
}

impl<'s> Scope<'s, '_> {
    pub(super) fn member(&mut self, of: &Value<'s>, name: &str) -> Outcome<Value<'s>> {
        match (of, name) {
            (&Value::Plain(word, Type::Vector), "x") => Ok(Value::number(word.as_vector().x.into())),
            (&Value::Plain(word, Type::Vector), "y") => Ok(Value::number(word.as_vector().y.into())),
            (&Value::Plain(word, Type::Entity), _) => self.of_entity(Handle(word), name),
            (Value::Fields(entity, prefix), _) => self.field(*entity, &format!("{prefix}.{name}")),
            (&Value::Data(mut at, layout, types), _)
                if let Shape::Struct { name: own, fields } = types.shape(layout) =>
            {
                for (field, ty) in fields {
                    if field == name {
                        return self.load(at, *ty, types);
                    }
                    at = at.plus(types.size(*ty));
                }
                Err(format!("`{own}` has no field `{name}`"))
            }
            (Value::Text(text), "length") => Ok(Value::number(text.chars().count() as f64)),
            (Value::Data(..) | Value::List(_), "length") => Ok(Value::number(self.count(of)?.into())),
            _ => Err(format!("{} has no `{name}`", self.show(of))),
        }
    }

    fn of_entity(&mut self, owner: Handle, name: &str) -> Outcome<Value<'s>> {
        let (scene, property) = (self.scene, Property::ALL.iter().find(|property| property.name() == name));
        if let Some(&property) = property
            && let Some(word) = self.read(Datum { owner, part: Part::Property(property) })
        {
            return Ok(Value::typed(word, property.ty(), &scene.pack().scripts.types));
        }
        if !self.exists(owner) {
            return Err(match owner {
                Handle::NONE => format!("there is no entity to have `{name}`"),
                _ => format!("{} does not exist at this time", scene.entity_name(owner)),
            });
        }
        if let Some(variable) = self.variable(owner, name) {
            return variable;
        }
        if let Some(value) = scene.pack().value_named(name)
            && let Some(word) = self.read(Datum { owner, part: Part::Own(value) })
        {
            return Ok(self.of_value(value, word));
        }
        if name == TAGS {
            let [low, high] = [false, true]
                .map(|high| self.read(Datum { owner, part: Part::Tags(high) }).unwrap_or_default());
            return Ok(Value::Text(self.set(RefKind::Tag, u128::from(high.0) << 64 | u128::from(low.0))));
        }
        self.field(owner, name)
    }

    pub fn exists(&mut self, owner: Handle) -> bool {
        self.read(Datum { owner, part: Part::Exists }).is_some_and(|exists| exists.as_flag())
    }

    fn field(&mut self, owner: Handle, path: &str) -> Outcome<Value<'s>> {
        let scene = self.scene;
        let mut places = scene.pool(owner).into_iter().flat_map(|pool| &pool.fields);
        let lacks = || format!("{} has no `{path}`", scene.entity_name(owner));
        match places.find(|&&at| scene.catalog.fields[usize::from(at)].name == path) {
            Some(&at) => {
                let word = self.read(Datum { owner, part: Part::Field(at) }).ok_or_else(lacks)?;
                Ok(Value::of_field(word, &scene.catalog.fields[usize::from(at)].ty))
            }
            None if self.names_after(owner, &format!("{path}.")).is_empty() => Err(lacks()),
            None => Ok(Value::Fields(owner, path.to_owned())),
        }
    }

    /// What follows `prefix` in the names of an entity's fields. With no prefix, its components.
    fn names_after(&self, owner: Handle, prefix: &str) -> Vec<&'s str> {
        let scene = self.scene;
        let places = scene.pool(owner).into_iter().flat_map(|pool| &pool.fields);
        let rests = places.filter_map(|&at| scene.catalog.fields[usize::from(at)].name.strip_prefix(prefix));
        let mut names = Vec::new();
        for rest in rests {
            let name = if prefix.is_empty() { rest.split('.').next().unwrap_or(rest) } else { rest };
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    fn count(&mut self, of: &Value<'s>) -> Outcome<u32> {
        match *of {
            Value::Data(at, layout, types) => self.length(at, layout, types),
            Value::List(value) => Ok(self.scene.pack().settings().values[value.index()].count),
            _ => Err(format!("{} has no items", self.show(of))),
        }
    }

    /// With a map's key.
    fn nth(&mut self, of: &Value<'s>, nth: u32) -> Outcome<(Option<Value<'s>>, Value<'s>)> {
        match *of {
            Value::List(value) => Ok((None, self.item_of_value(value, nth))),
            Value::Data(at, layout, types) => {
                let (items, at) = (types.items(layout), item_spot(at, layout, types, nth));
                let first = self.load(at, items.ty, types)?;
                match *types.shape(layout) {
                    Shape::Map { key, value, .. } => {
                        Ok((Some(first), self.load(at.plus(types.size(key)), value, types)?))
                    }
                    _ => Ok((None, first)),
                }
            }
            _ => Err(format!("{} has no items", self.show(of))),
        }
    }

    pub(super) fn item(&mut self, of: &Value<'s>, index: &Value<'s>) -> Outcome<Value<'s>> {
        let len = self.count(of)?;
        if let Value::Data(at, layout, types) = *of
            && let Shape::Map { key, .. } = *types.shape(layout)
        {
            for nth in 0..len {
                let own = self.load(item_spot(at, layout, types, nth), key, types)?;
                if self.are_equal(&own, index)? {
                    return Ok(self.nth(of, nth)?.1);
                }
            }
            return Err(format!("the map has no key {}", self.show(index)));
        }
        match index.as_number().filter(|index| (0.0..f64::from(len)).contains(index)) {
            Some(index) => Ok(self.nth(of, index as u32)?.1),
            None => Err(format!("there is no item {} among {len}", self.show(index))),
        }
    }

    /// An expression that is equal to a value, wherever it is worked out.
    pub(super) fn literal(&mut self, value: &Value<'s>) -> Expr {
        match *value {
            Value::Plain(word, ty) => Expr::Word(word, ty),
            Value::Member(number, _) => Expr::number(number),
            Value::Text(ref text) => Expr::Text(text.clone()),
            _ => Expr::Text(self.show(value)),
        }
    }

    /// The first `most` of a value's parts, and how many it has.
    pub fn children(&mut self, of: &Value<'s>, most: usize) -> Outcome<(Vec<Child<'s>>, usize)> {
        let scene = self.scene;
        let names: Vec<&str> = match *of {
            Value::Plain(_, Type::Vector) => vec!["x", "y"],
            Value::Plain(word, Type::Entity) if word.0 != 0 => {
                let (entity, specs) = (Handle(word), &scene.pack().settings().values);
                let program = self.program_of(entity).into_iter();
                let variables = program.flat_map(|program| &program.variables).map(|own| own.name.as_str());
                let values = scene.pool(entity).into_iter().flat_map(|pool| &pool.values);
                let own = [STATE]
                    .into_iter()
                    .chain(variables)
                    .chain(values.map(|id| specs[id.index()].name.as_str()));
                let properties = Property::ALL.iter().map(|property| -> &'s str { property.name() });
                own.chain(properties).chain([TAGS]).chain(self.names_after(entity, "")).collect()
            }
            Value::Fields(entity, ref prefix) => self.names_after(entity, &format!("{prefix}.")),
            Value::Data(_, layout, types) if let Shape::Struct { fields, .. } = types.shape(layout) => {
                fields.iter().map(|field| field.0.as_str()).collect()
            }
            Value::Data(..) | Value::List(_) => {
                let (len, mut items) = (self.count(of)?, Vec::new());
                for nth in (0..len).take(most) {
                    let (key, value) = self.nth(of, nth)?;
                    let key = key.unwrap_or_else(|| Value::number(nth.into()));
                    items.push(Child {
                        name: self.show(&key),
                        key: Some(self.literal(&key)),
                        value: Ok(value),
                    });
                }
                return Ok((items, len as usize));
            }
            _ => Vec::new(),
        };
        let members = names.into_iter().map(|name| Child {
            name: name.to_owned(),
            key: None,
            value: self.member(of, name),
        });
        let mut members: Vec<_> = members.filter(|child| child.value.is_ok()).collect();
        let count = members.len();
        members.truncate(most);
        Ok((members, count))
    }
}

fn item_spot<'s>(at: Spot<'s>, layout: u16, types: &Types, nth: u32) -> Spot<'s> {
    let items = types.items(layout);
    at.plus(u32::from(items.has_length) + nth * items.stride)
}
