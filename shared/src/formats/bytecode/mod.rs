//! Compiled scripts: what the compiler writes and the player's machine runs.
//!
//! A register holds one [`Word`]: a whole value, or the address of a struct, an array, a list, a map or a built text.
//! Calls use a stack of fixed size. A function that waits is inlined, so each handler that waits has a fixed place in
//! its entity's memory. The machine checks each word where it uses it, so the verifier needs to know no types.

mod data;
mod native;
mod op;
mod property;
pub mod symbols;

use std::ops::Range;

pub use data::*;
pub use native::{Fallback, Native, Parameter, RANDOM_STREAMS, Signature};
pub use op::{BitOp, Op, Register};
pub use property::Property;
use serde::{Deserialize, Serialize};

use crate::game::Trigger;
use crate::ids::{RefKind, ScreenId};
pub use crate::word::Word;

/// The most words of memory that one instance of a script has.
pub const MAX_MEMORY: usize = 65_535;
/// The most words of script memory in one scene, over all of its pools.
pub const MAX_SCENE_MEMORY: u64 = 1 << 25;
/// The most instructions in one script. Also the most of any other of its tables.
pub const MAX_CODE: usize = 65_535;
/// The most handlers in one script.
pub const MAX_HANDLERS: usize = 256;
/// The most constants in one script, with its tables' columns.
pub const MAX_CONSTANTS: usize = 1 << 20;
/// A handler is stopped once it has run this many instructions without waiting.
pub const MAX_WORK: u32 = 100_000_000;
/// How many calls can be under way.
pub const MAX_CALLS: u32 = 8192;
/// The most words of the stack, which holds the local data of all calls that are under way.
pub const MAX_STACK: u32 = 1 << 22;

/// The word of an instance's memory that holds its state as a number: from 1, or 0 for none.
pub const STATE_WORD: u16 = 0;
/// The words that the machine keeps at the front of an instance's memory: the state, and the steps spent in it.
pub const HEADER_WORDS: u16 = 2;
/// The words that the machine keeps in front of a waiting handler's registers: where it goes on, and when.
pub const SEQUENCE_WORDS: u16 = 2;

/// What a word stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Type {
    Number,
    Bool,
    Vector,
    Color,
    Entity,
    Ref(RefKind),
    /// Of tags or of collision layers.
    Set(RefKind),
    /// A place in [`Types::enums`].
    Enum(u16),
    /// The engine's `Ease`, by its place among the variants. So are the next three.
    Ease,
    Repeat,
    Stat,
    Look,
    /// A place in [`Program::templates`], as a number. Only an argument can be one.
    Template,
    /// A row of a table, by its number.
    Row,
    /// A value of several words, by its place in [`Types::layouts`].
    Data(u16),
    /// A list of any capacity. Only an argument can be one.
    List(Item),
}

/// Every script of a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scripts {
    pub programs: Vec<Program>,
    /// How the scene variables start that the table of values cannot hold, such as entities and vectors.
    pub globals: Image,
    pub columns: Vec<Column>,
    pub variables: Vec<SharedVariable>,
    pub types: Types,
}

impl Scripts {
    /// Whether any asks the date, or how long the game was closed.
    pub fn ask_date(&self) -> bool {
        let natives =
            || Native::ALL.iter().filter(|native| native.signature().group == Native::Now.signature().group);
        self.programs.iter().any(|program| {
            natives().any(|&native| program.calls(native) > 0)
                || program.handlers.iter().any(|handler| handler.on == On::Resume)
        })
    }
}

/// One script, with all that it uses from other files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    pub name: String,
    pub code: Vec<Op>,
    /// For each instruction: a place in `files`, and the line there, from 1.
    pub lines: Vec<(u16, u32)>,
    /// From the project's folder.
    pub files: Vec<String>,
    /// Also the columns of constant tables.
    pub constants: Vec<Word>,
    /// An instance's memory at its spawn: [`HEADER_WORDS`] of zero, its variables, and zeros for its sequences.
    pub memory: Vec<Word>,
    pub variables: Vec<Variable>,
    /// The first is entered after the spawn handlers.
    pub states: Vec<String>,
    /// Those that one event sets off run in this order.
    pub handlers: Vec<Handler>,
    /// Every screen that it names, in its code or in a setting. They load with its scene.
    pub screens: Vec<ScreenId>,
    pub templates: Vec<Vec<Piece>>,
    pub types: Types,
    /// Those that are called, and not inlined.
    pub functions: Vec<Function>,
    /// The words of the stack that it can need.
    pub stack: u32,
    /// How many calls it can have under way.
    pub depth: u32,
    /// Each comes before any that it lies in.
    pub inlined: Vec<Inlined>,
    /// For each instruction that can overflow, in order: what the script calls the list, the map or the text.
    pub subjects: Vec<(u16, String)>,
    /// What each of its calls of `zoom` goes to, where that is known at bake. It sizes the pool of tiles.
    pub zooms: Vec<Option<f32>>,
    /// Its [`symbols::Symbols`], encoded so that a player needs no code for them. A release has none.
    pub symbols: Vec<u8>,
}

impl Program {
    /// At how many places it calls one of the engine's functions. One in a function counts for each call of that.
    pub fn calls(&self, native: Native) -> usize {
        let in_functions = self
            .functions
            .iter()
            .map(|it| self.calls_in(&it.code, native) * (it.sites as usize).clamp(1, MAX_CODE));
        let in_handlers = self.handlers.iter().map(|handler| self.calls_in(&handler.code, native));
        in_handlers.chain(in_functions).fold(0, usize::saturating_add).min(MAX_CODE)
    }

    fn calls_in(&self, code: &Range<u16>, native: Native) -> usize {
        self.code_of(code).iter().filter(|op| op.calls(native)).count()
    }

    fn code_of(&self, code: &Range<u16>) -> &[Op] {
        self.code.get(code.start.into()..code.end.into()).unwrap_or_default()
    }

    /// Whether a handler calls one of the engine's functions, itself or through any of the script's.
    pub fn reaches(&self, handler: &Handler, native: Native) -> bool {
        let (mut open, mut seen) = (vec![&handler.code], vec![false; self.functions.len()]);
        while let Some(code) = open.pop() {
            for &op in self.code_of(code) {
                match op {
                    _ if op.calls(native) => return true,
                    Op::Invoke { function, .. }
                        if !std::mem::replace(&mut seen[usize::from(function)], true) =>
                    {
                        open.push(&self.functions[usize::from(function)].code);
                    }
                    _ => {}
                }
            }
        }
        false
    }
}

/// A function that has instructions of its own. It never waits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    /// As for a handler.
    pub code: Range<u16>,
    /// They arrive in its first registers.
    pub parameters: u8,
    pub registers: u8,
    pub constants: Vec<Word>,
    pub frame: u32,
    /// How many copies of it there would be if it were inlined. Default budgets go by that.
    pub sites: u32,
}

/// Instructions that are a copy of a function, so that a fault in them can name the call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inlined {
    pub code: Range<u16>,
    pub function: String,
    /// As in [`Program::lines`].
    pub called_at: (u16, u32),
}

/// An instance variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub word: u16,
    /// What other scripts' [`Op::LoadField`] calls it: the same for one name and type in every program.
    pub field: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handler {
    pub on: On,
    /// It runs only in this state, counted from 1. With 0, in any.
    pub state: u16,
    /// Its instructions. No jump leaves them, and the last is one that never goes on to the next.
    pub code: Range<u16>,
    /// It uses the registers below this, at least two. They start as zero, but for `other` in register 0
    /// and `amount` in register 1.
    pub registers: u8,
    /// The registers below this outlast a wait.
    pub kept: u8,
    /// The words of the stack that its own data takes.
    pub frame: u32,
    /// So many of those outlast a wait.
    pub kept_frame: u16,
    /// Registers 255, 254 and so on hold these, and are only read.
    pub constants: Vec<Word>,
    /// If it waits: the first word of its place in memory, which has [`SEQUENCE_WORDS`], `kept` and `kept_frame`.
    pub sequence: Option<u16>,
    /// It also runs while the world is paused.
    pub always: bool,
    /// If it is set off while it waits, it starts again. Otherwise it does not notice.
    pub restarts: bool,
}

impl Handler {
    /// The words of its place in memory, if it waits.
    #[inline]
    pub fn sequence_words(&self) -> usize {
        usize::from(SEQUENCE_WORDS) + usize::from(self.kept) + usize::from(self.kept_frame)
    }
}

/// What sets a handler off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum On {
    /// As for a rule. `Always` is `on tick`, and a timer in a state counts from that state's start.
    Rule(Trigger),
    Enter,
    Exit,
    /// The entity's centre has been in the view, and is now outside it by more than this many pixels.
    LeaveView(f32),
    /// A widget is pressed. See [`button_key`].
    Button(u32),
    /// A widget is dragged, or is dropped on.
    Widget(WidgetEvent, u32),
    Suspend,
    Resume,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WidgetEvent {
    Drag,
    /// On the world.
    Drop,
    DragEnd,
    Receive,
}

impl On {
    /// The same event of a widget, for the one with this key.
    pub fn for_widget(self, key: u32) -> Self {
        if let Self::Widget(event, _) = self { Self::Widget(event, key) } else { Self::Button(key) }
    }
}

/// How a handler names a widget: the FNV-1a hash of its name.
pub fn button_key(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// A part of a text that is filled in as the script runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Words(String),
    /// The register holds the value, or the address of one of several words.
    Hole(Register, Type),
}
