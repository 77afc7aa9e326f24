//! The functions for timelines.

use tickloft_shared::bytecode::{Native, Word};
use tickloft_shared::game::{Action, Who};
use tickloft_shared::ids::{RefKind as K, TimelineId};

use super::Arguments;
use crate::scene::World;
use crate::script::fault::Fault;
use crate::systems::timelines;

/// `None` for a function of another kind.
pub(super) fn call(
    world: &mut World,
    native: Native,
    a: &mut Arguments,
) -> Option<Result<Option<Word>, Fault>> {
    use Native::*;
    Some(match native {
        TimelinePlaying | TimelineTime => ask(world, native, a).map(Some),
        PlayTimeline | BlendTimeline | StopTimeline | SeekTimeline | TimelineSpeed | ReverseTimeline
        | SkipTimeline => act(world, native, a).map(|()| None),
        _ => return None,
    })
}

fn ask(world: &World, native: Native, a: &mut Arguments) -> Result<Word, Fault> {
    let (timeline, who) = (TimelineId(a.id(K::Timeline)?), a.place(world)?);
    Ok(match native {
        Native::TimelinePlaying => Word::flag(timelines::is_playing(world, timeline, who)),
        _ => Word::decimal(timelines::playback(world, timeline, who).map_or(0.0, |it| it.time as f32)),
    })
}

fn act(world: &mut World, native: Native, a: &mut Arguments) -> Result<(), Fault> {
    let (any, who) = (a.optional(K::Timeline).map(TimelineId), Who::Me);
    let one = any.ok_or(Fault::Nothing("timeline"));
    let action = match native {
        Native::PlayTimeline => Action::PlayTimeline {
            timeline: one?,
            speed: a.single(),
            fade: a.single(),
            repeat: a.flag(),
            who,
        },
        Native::BlendTimeline => {
            Action::BlendTimeline { timeline: one?, weight: a.single(), seconds: a.single(), who }
        }
        Native::StopTimeline => Action::StopTimeline { timeline: any, fade: a.single(), who },
        Native::SeekTimeline => Action::SeekTimeline { timeline: one?, to: a.single(), who },
        Native::TimelineSpeed => Action::TimelineSpeed { timeline: one?, to: a.single(), who },
        Native::ReverseTimeline => Action::ReverseTimeline { timeline: one?, who },
        _ => Action::SkipTimeline { timeline: any, who },
    };
    let whose = a.place(world)?;
    timelines::run(world, &action, whose);
    Ok(())
}
