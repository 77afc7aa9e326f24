//! The clocks that the standard library lacks: local time, and a thread's time on a processor.

use std::time::Duration;

use tickloft_shared::replay::Date;
use time::{OffsetDateTime, UtcOffset};

/// What tells a game the date.
pub type Calendar = Box<dyn FnMut() -> Date + Send>;

/// The device's clock and time zone. The zone is looked up once a second, and takes nothing from Rust's allocator.
pub fn system_calendar() -> Calendar {
    let mut last = None::<Date>;
    Box::new(move || {
        let now = OffsetDateTime::now_utc();
        let known = last.filter(|last| last.utc == now.unix_timestamp());
        *last.insert(known.unwrap_or_else(|| {
            let offset = UtcOffset::local_offset_at(now).unwrap_or(UtcOffset::UTC);
            Date::nearest(now.unix_timestamp(), offset.whole_minutes())
        }))
    })
}

/// How long this thread has spent on a processor.
#[cfg(unix)]
pub(crate) fn thread_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(windows)]
pub(crate) fn thread_time() -> Duration {
    cpu_time::ThreadTime::try_now().map_or(Duration::ZERO, |time| time.as_duration())
}
