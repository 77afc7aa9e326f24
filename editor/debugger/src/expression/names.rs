//! Finds what a name stands for: a local, a script's variable, shared data or an entity.

use tickloft_shared::bytecode::symbols::Holder;
use tickloft_shared::bytecode::{Address, Program, STATE_WORD, Space, Type, Word};
use tickloft_shared::game::Scope as Lasting;
use tickloft_shared::ids::{ScriptId, ValueId};
use tickloft_sim::debug::{Datum, Handle, Part};

use super::value::{Memory, Spot};
use super::{Expr, Local, Outcome, Scope, Value};

pub(super) const STATE: &str = "state";
const TICK: &str = "tick";

impl<'s> Scope<'s, '_> {
    /// The same thing, under a name that no scope changes.
    pub fn resolve(&mut self, name: &str) -> Expr {
        let is_own = |program: &Program| {
            program.variables.iter().any(|own| own.name == name)
                || name == STATE && !program.states.is_empty()
        };
        match self.locals().into_iter().rfind(|(own, _)| *own == name) {
            Some((_, local)) => Expr::Local(local),
            None if self.program_of(self.me).is_some_and(is_own) => {
                Expr::Own(self.owner(self.me), name.to_owned())
            }
            None => Expr::Shared(name.to_owned()),
        }
    }

    /// Those that have a value in the chosen function, in the order in which they were declared.
    pub fn locals(&self) -> Vec<(&'s str, Local)> {
        let Some((running, level)) = self.running.zip(self.level) else { return Vec::new() };
        let (script, handler) = (running.instruction.script, running.instruction.handler);
        let (owner, at) = (self.owner(running.owner()), running.at(level.calls).unwrap_or(u16::MAX));
        let all = self.scene.symbols(script).locals.iter().enumerate();
        all.filter(|(_, local)| local.nesting == level.nesting && local.code.contains(&at))
            .map(|(index, local)| {
                (local.name.as_str(), Local { owner, script, handler, calls: level.calls, index })
            })
            .collect()
    }

    /// Whether the handler that has a local is the one that is running.
    pub fn runs(&self, local: Local) -> bool {
        self.running.is_some_and(|running| {
            self.owner(running.owner()) == local.owner && running.instruction.handler == local.handler
        })
    }

    pub(super) fn local(&mut self, local: Local) -> Outcome<Value<'s>> {
        let gone = || "this local has no value here".to_owned();
        let running = self.running.filter(|_| self.runs(local)).ok_or_else(gone)?;
        let symbols = self.scene.symbols(local.script);
        let (symbol, types) = (&symbols.locals[local.index], &symbols.types);
        running.at(local.calls).filter(|at| symbol.code.contains(at)).ok_or_else(gone)?;
        let register = |register| running.register(local.calls, register).ok_or_else(gone);
        let address = match symbol.holder {
            Holder::Register(at) if !matches!(symbol.ty, Type::Data(_)) => {
                return Ok(Value::typed(register(at)?, symbol.ty, types));
            }
            Holder::Me => return Ok(Value::entity(running.owner())),
            Holder::Name(ref name) => return Ok(Value::Text(name.clone())),
            Holder::Words(ref words) => {
                return self.load(Spot { memory: Memory::Constant(words), word: 0 }, symbol.ty, types);
            }
            Holder::Stack(words) => {
                Address { space: Space::Stack, word: running.base(local.calls) }.plus(words)
            }
            Holder::At(address) => address,
            Holder::Register(at) => Address::from_word(register(at)?),
            Holder::Behind(at, words) => Address::from_word(register(at)?).plus(words),
        };
        let Address { space, word } = address;
        let (memory, word) = match space {
            Space::Nowhere => return Err(gone()),
            Space::Stack => (Memory::Stack, word),
            Space::Memory => (Memory::Of(running.owner()), word),
            Space::Globals => (Memory::Globals, word),
            Space::Values => (Memory::Values, word),
            Space::Constants => (Memory::Constant(&self.scene.program(local.script).constants), word),
            Space::Instances => match running.sight.instance_word(word) {
                Some(Datum { owner, part: Part::Memory(word) }) => (Memory::Of(owner), word.into()),
                _ => return Err(gone()),
            },
        };
        self.load(Spot { memory, word }, symbol.ty, types)
    }

    pub fn program_of(&mut self, owner: Handle) -> Option<&'s Program> {
        let script = self.read(Datum { owner, part: Part::Script })?.as_reference()?;
        Some(self.scene.program(ScriptId(script as u16)))
    }

    /// `None` if the owner's script has no such variable.
    pub(super) fn variable(&mut self, owner: Handle, name: &str) -> Option<Outcome<Value<'s>>> {
        let (program, at) =
            (self.program_of(owner)?, |word: u16| Spot { memory: Memory::Of(owner), word: word.into() });
        match program.variables.iter().find(|own| own.name == name) {
            Some(variable) => Some(self.load(at(variable.word), variable.ty, &program.types)),
            None if name == STATE && !program.states.is_empty() => {
                let states = program.states.iter().map(String::as_str);
                Some(self.word(at(STATE_WORD)).map(|state| Value::among(state, 1, states)))
            }
            None => None,
        }
    }

    /// The names of all shared data. Values that are only the fields of a variable are left out.
    pub fn shared_names(&self) -> Vec<&'s str> {
        let pack = self.scene.pack();
        let variables: Vec<_> =
            pack.scripts.variables.iter().map(|variable| variable.name.as_str()).collect();
        let values = pack.settings().values.iter().filter(|spec| spec.scope != Lasting::Instance);
        let is_field = |value: &str| value.split('.').next().is_some_and(|first| variables.contains(&first));
        let mut names: Vec<_> =
            values.map(|spec| spec.name.as_str()).filter(|name| !is_field(name)).collect();
        names.extend(variables);
        names
    }

    pub(super) fn shared(&mut self, name: &str) -> Outcome<Value<'s>> {
        let pack = self.scene.pack();
        if let Some(variable) = pack.scripts.variables.iter().find(|variable| variable.name == name) {
            let Address { space, word } = variable.address;
            let memory = if space == Space::Globals { Memory::Globals } else { Memory::Values };
            return self.load(Spot { memory, word }, variable.ty, &pack.scripts.types);
        }
        if let Some(value) = pack.value_named(name) {
            let spec = &pack.settings().values[value.index()];
            return match spec.scope {
                Lasting::Instance => Err(format!("each entity has its own `{name}`; write `self.{name}`")),
                _ if spec.count > 1 => Ok(Value::List(value)),
                _ => Ok(self.item_of_value(value, 0)),
            };
        }
        if name == TICK {
            self.uses_tick = true;
            return Ok(Value::number(self.tick as f64));
        }
        let pools = self.scene.pools_called(name);
        if pools.is_empty() {
            return Err(format!("there is no variable, value, prefab or tag `{name}` here"));
        }
        let oldest = pools.into_iter().filter_map(|pool| self.read(Datum::shared(Part::Oldest(pool))));
        let oldest = oldest.filter(|&word| word != Word(0)).map(Handle).min_by_key(|entity| entity.serial());
        Ok(Value::entity(oldest.unwrap_or(Handle::NONE)))
    }

    pub(super) fn item_of_value(&mut self, value: ValueId, item: u32) -> Value<'s> {
        let word = self.read(Datum::shared(self.scene.catalog.item(value, item))).unwrap_or_default();
        self.of_value(value, word)
    }
}
