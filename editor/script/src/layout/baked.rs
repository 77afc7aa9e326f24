//! Types as a pack has them.

use std::collections::HashMap;

use tickloft_shared::bytecode::{self as code, Shape, Type};

use crate::types::{Data, ENGINE_ENUMS, Ty, Types};

/// The types that one program, or the shared variables, have come to use.
#[derive(Default)]
pub struct BakedTypes {
    table: code::Types,
    known: HashMap<Ty, Type>,
}

impl BakedTypes {
    pub fn bake(&mut self, types: &Types, ty: Ty) -> Type {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let baked = match (ty, types.data(ty)) {
            (_, Some(data)) => {
                let shape = self.shape(types, data);
                self.table.layouts.push(code::Layout { shape, size: types.size(ty) });
                Type::Data((self.table.layouts.len() - 1) as u16)
            }
            (Ty::Wrong | Ty::Nothing | Ty::Number | Ty::Data(_), _) => Type::Number,
            (Ty::Row(_), _) => Type::Row,
            (Ty::Bool, _) => Type::Bool,
            (Ty::Vector, _) => Type::Vector,
            (Ty::Color, _) => Type::Color,
            (Ty::Entity, _) => Type::Entity,
            (Ty::Ref(kind), _) => Type::Ref(kind),
            (Ty::Set(kind), _) => Type::Set(kind),
            (Ty::Enum(at), _) if at < ENGINE_ENUMS.len() => ENGINE_ENUMS[at].0,
            (Ty::Enum(at), _) => {
                self.table.enums.push(types.enums[at].members.clone());
                Type::Enum((self.table.enums.len() - 1) as u16)
            }
        };
        self.known.insert(ty, baked);
        baked
    }

    fn shape(&mut self, types: &Types, data: Data) -> Shape {
        let mut bake = |ty| self.bake(types, ty);
        match data {
            Data::Struct(at) => {
                let fields =
                    types.structs[at].fields.iter().map(|field| (field.name.clone(), bake(field.ty)));
                Shape::Struct { name: types.structs[at].name.clone(), fields: fields.collect() }
            }
            Data::Array(item, len) => Shape::Array { item: bake(item), len },
            Data::List(item, capacity) => Shape::List { item: bake(item), capacity },
            Data::Map(key, value, capacity) => Shape::Map { key: bake(key), value: bake(value), capacity },
            Data::Text(capacity) => Shape::Text { capacity },
        }
    }

    pub fn layout(&mut self, types: &Types, ty: Ty) -> u16 {
        if let Type::Data(layout) = self.bake(types, ty) { layout } else { 0 }
    }

    pub fn finish(self) -> code::Types {
        self.table
    }
}
