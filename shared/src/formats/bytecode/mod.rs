//! Compiled scripts: what the compiler writes and the player's machine runs.
//!
//! Every value is one [`Word`]. Functions are inlined, so there is no call stack, and each handler that waits
//! has a fixed place in its entity's memory. The machine checks each word where it uses it, so the verifier
//! needs to know no types.

mod native;
mod op;
mod property;

pub use native::{Fallback, Native, Parameter, RANDOM_STREAMS, Signature};
pub use op::{Op, Register};
pub use property::Property;
use serde::{Deserialize, Serialize};

use crate::game::Trigger;
use crate::ids::{RefKind, ScreenId, ValueId};
pub use crate::word::Word;

/// The most words of memory that one instance of a script has.
pub const MAX_MEMORY: usize = 4096;
/// The most words of script memory in one scene, over all of its pools.
pub const MAX_SCENE_MEMORY: u64 = 1 << 25;
/// The most instructions in one script, with its functions inlined. Also the most of any other of its tables.
pub const MAX_CODE: usize = 65_535;
/// The most handlers in one script.
pub const MAX_HANDLERS: usize = 256;
/// A handler is stopped once its loops have gone round this often without waiting.
pub const MAX_LAPS: u32 = 100_000;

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
    /// A place in [`Program::enums`].
    Enum(u16),
    /// The engine's `Ease`, by its place among the variants. So are the next three.
    Ease,
    Repeat,
    Stat,
    Look,
    /// A place in [`Program::templates`], as a number. Only an argument can be one.
    Template,
}

/// Every script of a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scripts {
    pub programs: Vec<Program>,
    /// How the scene variables start that the table of values cannot hold, such as entities and vectors.
    pub globals: Vec<Word>,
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
    pub spans: Vec<Span>,
    pub templates: Vec<Vec<Piece>>,
    /// The members' names, for the log and the inspector.
    pub enums: Vec<Vec<String>>,
    /// What each of its calls of `zoom` goes to, where that is known at bake. It sizes the pool of tiles.
    pub zooms: Vec<Option<f32>>,
}

impl Program {
    /// How many of its instructions call a function.
    pub fn calls(&self, native: Native) -> usize {
        self.code.iter().filter(|op| op.calls(native)).count()
    }
}

/// An instance variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub word: u16,
    /// 1, or an array's length.
    pub len: u16,
    /// What other scripts' [`Op::LoadField`] calls it: the same for one name and type in every program.
    pub field: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handler {
    pub on: On,
    /// It runs only in this state, counted from 1. With 0, in any.
    pub state: u16,
    /// Its instructions. No jump leaves them, and the last is one that never goes on to the next.
    pub code: std::ops::Range<u16>,
    /// It uses the registers below this, at least two. They start as zero, but for `other` in register 0
    /// and `amount` in register 1.
    pub registers: u8,
    /// The registers below this outlast a wait.
    pub kept: u8,
    /// Registers 255, 254 and so on hold these, and are only read.
    pub constants: Vec<Word>,
    /// If it waits: the first word of its place in memory, which has [`SEQUENCE_WORDS`] and then `kept`.
    pub sequence: Option<u16>,
    /// It also runs while the world is paused.
    pub always: bool,
    /// If it is set off while it waits, it starts again. Otherwise it does not notice.
    pub restarts: bool,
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

/// An array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub space: Space,
    pub first: u16,
    pub len: u16,
}

/// Where an array lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Space {
    Registers,
    Memory,
    Globals,
    Constants,
    /// The items of a list in the table of values.
    Value(ValueId),
}

/// A part of a text that is filled in as the script runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Words(String),
    Hole(Register, Type),
}
