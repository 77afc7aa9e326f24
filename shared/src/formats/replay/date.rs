//! The date and the time of day, as recorded input.

use std::fmt;

use serde::{Deserialize, Serialize};
use time::{Month, UtcDateTime};

pub(super) const DAY: i64 = 86_400;
/// The first second of the year 9999. The calendar ends with that year, which leaves room for any zone.
const LATEST: i64 = 253_370_764_800;
/// Further than any zone is from UTC, in minutes.
const WIDEST_OFFSET: i16 = 18 * 60;

/// A moment, and the time zone that the device is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Date {
    /// Seconds since the start of 1970 in UTC.
    pub utc: i64,
    /// Minutes by which local time is ahead of UTC.
    pub offset: i16,
}

impl Date {
    /// Where nothing sets the clock, it starts at noon on 1 January 2025.
    pub const USUAL: Self = Self { utc: 1_735_732_800, offset: 0 };

    /// The nearest date that a game can be told, however wrong a device's clock is.
    pub fn nearest(utc: i64, offset: i16) -> Self {
        Self { utc: utc.clamp(0, LATEST), offset: offset.clamp(-WIDEST_OFFSET, WIDEST_OFFSET) }
    }

    pub fn is_sound(self) -> bool {
        self == Self::nearest(self.utc, self.offset)
    }

    /// From a local year, month and day, and the seconds since that day's midnight.
    pub(super) fn from_local(year: i32, month: u8, day: u8, seconds: i64, offset: i16) -> Option<Self> {
        let day = time::Date::from_calendar_date(year, Month::try_from(month).ok()?, day).ok()?;
        let utc = day.midnight().as_utc().unix_timestamp() + seconds - i64::from(offset) * 60;
        Some(Self { utc, offset }).filter(|date| date.is_sound())
    }

    pub fn plus(self, seconds: i64) -> Self {
        Self::nearest(self.utc.saturating_add(seconds), self.offset)
    }

    /// The seconds since `earlier`, or 0 if the clock has been put back.
    pub fn since(self, earlier: i64) -> u32 {
        self.utc.saturating_sub(earlier).clamp(0, u32::MAX.into()) as u32
    }

    fn local(self) -> i64 {
        self.utc + i64::from(self.offset) * 60
    }

    /// Local days since the start of 1970.
    pub fn day_number(self) -> i64 {
        self.local().div_euclid(DAY)
    }

    /// Seconds since the local midnight.
    pub fn time_of_day(self) -> i64 {
        self.local().rem_euclid(DAY)
    }

    /// The local day.
    pub fn calendar(self) -> time::Date {
        UtcDateTime::from_unix_timestamp(self.local()).unwrap_or(UtcDateTime::UNIX_EPOCH).date()
    }
}

/// As a text recording writes it: `2026-03-01 08:00:00 +09:00`.
impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((year, month, day), time) = (self.calendar().to_calendar_date(), self.time_of_day());
        write!(f, "{year}-{:02}-{day:02} ", u8::from(month))?;
        write!(f, "{:02}:{:02}:{:02} ", time / 3600, time / 60 % 60, time % 60)?;
        let (sign, offset) = (if self.offset < 0 { '-' } else { '+' }, self.offset.abs());
        write!(f, "{sign}{:02}:{:02}", offset / 60, offset % 60)
    }
}
