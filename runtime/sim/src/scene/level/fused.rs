//! Makes a program ready to run: each instruction gets one tag for itself and the next few, so that a common run
//! of them costs one dispatch.
//!
//! Every instruction keeps its place, so jumps, waits and source lines need no change, and a jump into the middle
//! of a run finds that instruction's own tag.

use tickloft_shared::bytecode::{Op, Property, Register};

/// The most instructions in a run.
pub(crate) const LONGEST: usize = 3;

/// Hands `$declare` the instructions that the machine's loop carries out itself, and then the runs, longest first.
/// Only the last of a run may jump.
macro_rules! with_tags {
    ($declare:ident) => {
        $declare! {
            Copy Load Store Position SetPosition Add Subtract Multiply Divide Vector X Y AddVectors SubtractVectors
            Scale Jump JumpIf JumpUnless JumpIfLess JumpIfAtMost Return Addressing Other;
            // A variable that changes by an amount.
            Raise = Load Add Store,
            Lower = Load Subtract Store,
            Shift = Load AddVectors Store,
            // A move by a velocity over a time.
            Advance = Scale AddVectors SetPosition,
            LoadScaled = Load Multiply Scale,
            ScaleAdd = Scale AddVectors,
            MultiplyAdd = Multiply Add,
            // A variable or a part of a vector as an operand.
            LoadLoad = Load Load,
            PositionLoad = Position Load,
            LoadAdd = Load Add,
            LoadSubtract = Load Subtract,
            LoadMultiply = Load Multiply,
            LoadScale = Load Scale,
            LoadIf = Load JumpIf,
            LoadUnless = Load JumpUnless,
            LoadIfLess = Load JumpIfLess,
            LoadIfAtMost = Load JumpIfAtMost,
            XIfLess = X JumpIfLess,
            XIfAtMost = X JumpIfAtMost,
            YIfLess = Y JumpIfLess,
            YIfAtMost = Y JumpIfAtMost,
            // A call's arguments, and the end of a loop's lap or of a handler.
            CopyCopy = Copy Copy,
            AddIfLess = Add JumpIfLess,
            AddIfAtMost = Add JumpIfAtMost,
            StoreReturn = Store Return,
            SetPositionReturn = SetPosition Return,
        }
    };
}

pub(crate) use with_tags;

macro_rules! declare {
    ($($single:ident)*; $($run:ident = $($part:ident)*,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Tag {
            $($single,)*
            $($run,)*
        }

        const RUNS: &[(Tag, &[Tag])] = &[$((Tag::$run, &[$(Tag::$part),*])),*];
    };
}

with_tags!(declare);

/// An [`Op`] with its operands in fixed places. Those of [`Tag::Addressing`] and [`Tag::Other`] are left in the program.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(crate) struct Fused {
    pub tag: Tag,
    pub to: Register,
    pub a: Register,
    pub b: Register,
    /// A word of memory, or a jump's target.
    pub place: u16,
}

fn lower(op: Op) -> Fused {
    let (tag, to, a, b, place) = match op {
        Op::Copy { to, a } => (Tag::Copy, to, a, 0, 0),
        Op::Load { to, word } => (Tag::Load, to, 0, 0, word),
        Op::Store { word, a } => (Tag::Store, 0, a, 0, word),
        Op::GetOwn { to, property: Property::Position } => (Tag::Position, to, 0, 0, 0),
        Op::SetOwn { property: Property::Position, a } => (Tag::SetPosition, 0, a, 0, 0),
        Op::Add { to, a, b } => (Tag::Add, to, a, b, 0),
        Op::Subtract { to, a, b } => (Tag::Subtract, to, a, b, 0),
        Op::Multiply { to, a, b } => (Tag::Multiply, to, a, b, 0),
        Op::Divide { to, a, b } => (Tag::Divide, to, a, b, 0),
        Op::Vector { to, a, b } => (Tag::Vector, to, a, b, 0),
        Op::X { to, a } => (Tag::X, to, a, 0, 0),
        Op::Y { to, a } => (Tag::Y, to, a, 0, 0),
        Op::AddVectors { to, a, b } => (Tag::AddVectors, to, a, b, 0),
        Op::SubtractVectors { to, a, b } => (Tag::SubtractVectors, to, a, b, 0),
        Op::Scale { to, a, b } => (Tag::Scale, to, a, b, 0),
        Op::Jump { target } => (Tag::Jump, 0, 0, 0, target),
        Op::JumpIf { a, target } => (Tag::JumpIf, 0, a, 0, target),
        Op::JumpUnless { a, target } => (Tag::JumpUnless, 0, a, 0, target),
        Op::JumpIfLess { a, b, target } => (Tag::JumpIfLess, 0, a, b, target),
        Op::JumpIfAtMost { a, b, target } => (Tag::JumpIfAtMost, 0, a, b, target),
        Op::Return => (Tag::Return, 0, 0, 0, 0),
        Op::LocalAddress { .. }
        | Op::Offset { .. }
        | Op::ItemAddress { .. }
        | Op::LoadItem { .. }
        | Op::StoreItem { .. }
        | Op::LoadAt { .. }
        | Op::StoreAt { .. } => (Tag::Addressing, 0, 0, 0, 0),
        _ => (Tag::Other, 0, 0, 0, 0),
    };
    Fused { tag, to, a, b, place }
}

/// Padded, so that the machine can take [`LONGEST`] from any place with one check.
pub(crate) fn fuse(code: &[Op]) -> Vec<Fused> {
    let mut fused: Vec<_> = code.iter().chain(&[Op::Return; LONGEST - 1]).map(|&op| lower(op)).collect();
    for at in 0..code.len() {
        let starts_here =
            |parts: &[Tag]| parts.iter().zip(&fused[at..]).all(|(&part, next)| part == next.tag);
        if let Some(&(tag, _)) = RUNS.iter().find(|(_, parts)| starts_here(parts)) {
            fused[at].tag = tag;
        }
    }
    fused
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_goes_straight_through_and_no_shorter_one_hides_it() {
        use Tag::*;
        for (nth, (tag, parts)) in RUNS.iter().enumerate() {
            let leaves = |part| {
                matches!(part, &(Jump | JumpIf | JumpUnless | JumpIfLess | JumpIfAtMost | Return | Other))
            };
            assert!(parts.len() <= LONGEST && !parts[..parts.len() - 1].iter().any(leaves), "{tag:?}");
            assert!(!RUNS[..nth].iter().any(|(_, earlier)| parts.starts_with(earlier)), "{tag:?}");
        }
    }
}
