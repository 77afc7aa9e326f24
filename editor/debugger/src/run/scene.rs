//! What is constant about one scene: the names of its state, and its scripts' symbols.

use std::fmt;

use tickloft_shared::bytecode::Program;
use tickloft_shared::bytecode::symbols::{Statement, Symbols};
use tickloft_shared::ids::ScriptId;
use tickloft_shared::pack::Pack;
use tickloft_sim::debug::{Catalog, Handle, Pool};

/// A line of a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// From the project's folder.
    pub file: String,
    /// From 1.
    pub line: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

pub(crate) struct Scene {
    pub catalog: Catalog,
    /// By script. A release's are empty.
    symbols: Vec<Symbols>,
    /// By script and instruction: how many statements start before it.
    starts: Vec<Vec<u32>>,
}

impl Scene {
    pub fn new(catalog: Catalog) -> Self {
        let programs = &catalog.pack.scripts.programs;
        let symbols: Vec<_> =
            programs.iter().map(|program| Symbols::of(program).unwrap_or_default()).collect();
        let starts = programs.iter().zip(&symbols).map(|(program, Symbols { statements, .. })| {
            let before = |at| statements.partition_point(|it| usize::from(it.code.start) < at) as u32;
            (0..=program.code.len()).map(before).collect()
        });
        Self { starts: starts.collect(), symbols, catalog }
    }

    pub fn pack(&self) -> &Pack {
        &self.catalog.pack
    }

    pub fn name(&self) -> &str {
        &self.pack().scenes[self.catalog.scene.index()].name
    }

    pub fn scripts(&self) -> impl Iterator<Item = ScriptId> + use<> {
        (0..self.symbols.len() as u16).map(ScriptId)
    }

    pub fn program(&self, script: ScriptId) -> &Program {
        &self.pack().scripts.programs[script.index()]
    }

    pub fn symbols(&self, script: ScriptId) -> &Symbols {
        &self.symbols[script.index()]
    }

    /// The statements that start with an instruction, outermost first.
    #[inline]
    pub fn starting_at(&self, script: ScriptId, at: u16) -> &[Statement] {
        let (starts, at) = (&self.starts[script.index()], usize::from(at));
        &self.symbols(script).statements[starts[at] as usize..starts[at + 1] as usize]
    }

    /// The statements of one function's copy that an instruction lies in, innermost first.
    pub fn around(&self, script: ScriptId, at: u16, nesting: u8) -> impl Iterator<Item = &Statement> {
        let begun =
            &self.symbols(script).statements[..self.starts[script.index()][usize::from(at) + 1] as usize];
        begun.iter().rev().filter(move |it| it.nesting == nesting && it.code.contains(&at))
    }

    pub fn place(&self, script: ScriptId, (file, line): (u16, u32)) -> Place {
        Place { file: self.program(script).files.get(usize::from(file)).cloned().unwrap_or_default(), line }
    }

    pub fn pool(&self, entity: Handle) -> Option<&Pool> {
        self.catalog.pools.get(entity.pool()).filter(|_| entity != Handle::NONE)
    }

    /// Its prefab and its serial, as a fault names it, but without what the bake adds to tell variants apart.
    pub fn entity_name(&self, entity: Handle) -> String {
        let Some(pool) = self.pool(entity) else { return "none".into() };
        let name = pool.name.split('#').next().filter(|name| !name.is_empty()).unwrap_or("entity");
        format!("{name} {}", entity.serial())
    }

    pub fn owner_name(&self, owner: Handle) -> String {
        if owner == Handle::NONE { format!("the scene {}", self.name()) } else { self.entity_name(owner) }
    }

    /// The pools of a prefab, or those whose entities start with a tag.
    pub fn pools_called(&self, name: &str) -> Vec<u16> {
        let tag = self.pack().header.tags.iter().position(|tag| tag == name);
        let is_called = |pool: &Pool| {
            pool.prefab == name
                || pool.name == name
                || tag.is_some_and(|bit| pool.tags.bits() >> bit & 1 == 1)
        };
        (0..).zip(&self.catalog.pools).filter(|(_, pool)| is_called(pool)).map(|(at, _)| at).collect()
    }
}
