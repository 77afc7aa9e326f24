//! The machine's instructions.

use serde::{Deserialize, Serialize};

use super::{DataOp, Native, Property};
use crate::ids::ValueId;

pub type Register = u8;

/// `a` and `b` are operands, `to` takes the result, and `target` is a place in the program's code.
/// Arithmetic whose result is not finite is a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[rustfmt::skip]
pub enum Op {
    Copy { to: Register, a: Register },
    Constant { to: Register, constant: u32 },
    /// `self`, which is `none` in a scene's script.
    Me { to: Register },

    /// A word of the instance's memory.
    Load { to: Register, word: u16 },
    Store { word: u16, a: Register },
    LoadGlobal { to: Register, word: u16 },
    StoreGlobal { word: u16, a: Register },
    /// From the table of values. An instance value is that of the entity `of`, which no other kind reads.
    LoadValue { to: Register, of: Register, value: ValueId },
    StoreValue { of: Register, value: ValueId, a: Register },
    /// Another entity's instance variable.
    LoadField { to: Register, of: Register, field: u16 },
    StoreField { of: Register, field: u16, a: Register },

    /// The address of another entity's instance variable.
    FieldAddress { to: Register, of: Register, field: u16 },
    /// The address of a word of the running handler's or function's own part of the stack.
    LocalAddress { to: Register, word: u32 },
    /// The address `a`, so many words further on.
    Offset { to: Register, a: Register, words: u32 },
    /// The address of the item `index` of what lies at `a`. It counts from 0, and a fraction is rounded down.
    ItemAddress { to: Register, a: Register, index: Register, layout: u16 },
    /// The address `a` of a list, with its capacity, as the engine's functions take it.
    ListAddress { to: Register, a: Register, layout: u16 },
    /// The first word of an item.
    LoadItem { to: Register, a: Register, index: Register, layout: u16 },
    StoreItem { a: Register, index: Register, layout: u16, b: Register },
    /// The word that lies so many after the address `a`.
    LoadAt { to: Register, a: Register, words: u32 },
    StoreAt { a: Register, words: u32, b: Register },
    /// Its operands lie in the registers from `first` on. With no result, `to` is left alone.
    Data { to: Register, op: DataOp, first: Register, layout: u16 },

    Get { to: Register, of: Register, property: Property },
    Set { of: Register, property: Property, a: Register },
    GetOwn { to: Register, property: Property },
    SetOwn { property: Property, a: Register },

    Add { to: Register, a: Register, b: Register },
    Subtract { to: Register, a: Register, b: Register },
    Multiply { to: Register, a: Register, b: Register },
    Divide { to: Register, a: Register, b: Register },
    /// With the sign of `b`, so that it wraps.
    Remainder { to: Register, a: Register, b: Register },
    Bits { to: Register, op: BitOp, a: Register, b: Register },
    Negate { to: Register, a: Register },
    Not { to: Register, a: Register },
    Less { to: Register, a: Register, b: Register },
    AtMost { to: Register, a: Register, b: Register },
    /// For all but vectors and entities.
    Equal { to: Register, a: Register, b: Register },
    EqualVectors { to: Register, a: Register, b: Register },
    EqualEntities { to: Register, a: Register, b: Register },

    Vector { to: Register, a: Register, b: Register },
    X { to: Register, a: Register },
    Y { to: Register, a: Register },
    AddVectors { to: Register, a: Register, b: Register },
    SubtractVectors { to: Register, a: Register, b: Register },
    MultiplyVectors { to: Register, a: Register, b: Register },
    /// The vector `a` times the number `b`.
    Scale { to: Register, a: Register, b: Register },
    /// The vector `a` over the number `b`.
    Shrink { to: Register, a: Register, b: Register },

    Jump { target: u16 },
    JumpIf { a: Register, target: u16 },
    JumpUnless { a: Register, target: u16 },
    JumpIfLess { a: Register, b: Register, target: u16 },
    JumpIfAtMost { a: Register, b: Register, target: u16 },
    /// Puts the next entity in register `first`, or jumps when there is none. The four registers after it
    /// hold a cursor that starts as zero, the tags, a centre, and a radius that is negative for no limit.
    Next { first: Register, target: u16 },
    /// Every argument, given or not, lies in the registers from `first` on. With no result, `to` is left alone.
    Call { to: Register, native: Native, first: Register },
    /// Warns if `a` is outside the range of one of a function's parameters.
    CheckRange { a: Register, native: Native, parameter: u8 },
    /// Calls one of the script's functions with the registers from `first` on. Those below `first` outlast the call.
    Invoke { to: Register, function: u16, first: Register },
    /// Ends a function, with `a` as its result.
    Leave { a: Register },
    /// An `assert` has failed. `a` holds the template of its message.
    Fail { a: Register },

    /// For `a` seconds, and at least one step.
    Wait { a: Register },
    /// Waits for a timer whose period is `a` seconds. If that is less than a step, it may go on at once.
    Every { a: Register },
    /// Ends the handler and changes to a state, counted from 1.
    Go { state: u16 },
    /// Ends the handler.
    Return,
}

/// An operation on the bits of two whole numbers, in two's complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BitOp {
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

impl BitOp {
    /// A fraction is rounded down. `None` if an operand or the result is beyond the 53 bits that a number holds exactly,
    /// or a shift is negative.
    pub fn apply(self, a: f64, b: f64) -> Option<f64> {
        const LIMIT: i64 = 1 << 53;
        let exact = |whole: i64| (-LIMIT..LIMIT).contains(&whole).then_some(whole);
        let (a, b) = (exact(a.floor() as i64)?, exact(b.floor() as i64)?);
        let whole = match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft | Self::ShiftRight if b < 0 => return None,
            Self::ShiftLeft => exact(a.checked_mul(1 << b.min(54))?)?,
            Self::ShiftRight => a >> b.min(63),
        };
        Some(whole as f64)
    }
}

impl Op {
    pub fn calls(self, function: Native) -> bool {
        matches!(self, Self::Call { native, .. } if native == function)
    }
}
