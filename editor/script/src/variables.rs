//! The scripts' instance variables that a label can show.

use tickloft_shared::bytecode::Type;

use crate::Compiled;

impl Compiled {
    /// The name of each one that holds a number or a boolean, once for each script that has it.
    pub fn number_variables(&self) -> impl Iterator<Item = &str> {
        let all = self.scripts.values().flat_map(|draft| &draft.program.variables);
        all.filter(|variable| matches!(variable.ty, Type::Number | Type::Row | Type::Bool))
            .map(|variable| &*variable.name)
    }
}
