//! The functions that ask the date.

use tickloft_shared::bytecode::{Native, Word};

use crate::scene::state::RunState;

/// `None` for any other function.
pub(super) fn ask(run: &RunState, native: Native) -> Option<Word> {
    let date = run.input.date;
    Some(Word::number(match native {
        Native::Now => date.utc as f64,
        Native::Today => date.day_number() as f64,
        Native::TimeOfDay => date.time_of_day() as f64,
        Native::Weekday => date.calendar().weekday().number_from_monday().into(),
        Native::Day => date.calendar().day().into(),
        Native::Month => u8::from(date.calendar().month()).into(),
        Native::Year => date.calendar().year().into(),
        Native::TimeAway => run.away.into(),
        _ => return None,
    }))
}
