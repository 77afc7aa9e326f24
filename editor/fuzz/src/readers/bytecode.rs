//! Bytecode: one program of a sample's in turn, verified and then run.

use std::sync::Arc;

use tickloft_shared::ids::ScriptId;
use tickloft_shared::pack::Pack;

use super::games::play_script;
use super::{Reader, Sample, Target, numbered};

pub const TARGET: Target = Target(&[Reader { seeds, read }]);

fn seeds(sample: &Sample) -> Vec<Vec<u8>> {
    numbered(sample.pack.scripts.programs.iter().map(|program| postcard::to_allocvec(program).unwrap()))
}

fn read(sample: &Sample, input: &[u8]) -> bool {
    let [number, bytes @ ..] = input else { return false };
    let Some(at) = usize::from(*number).checked_rem(sample.pack.scripts.programs.len()) else { return false };
    let Ok(program) = postcard::from_bytes(bytes) else { return false };
    let mut pack = Pack::clone(&sample.pack);
    Arc::make_mut(&mut pack.scripts).programs[at] = program;
    pack.validate().map(|()| play_script(pack, ScriptId(at as u16))).is_ok()
}
