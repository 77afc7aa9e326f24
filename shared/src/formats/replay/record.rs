//! The records of the compact form, as bytes: a tag, and then the fields in postcard.
//!
//! A released record never changes. Tags are written out, and fields are plain numbers and names, so that no
//! change to another type can move a byte. Something new gets the next tag and a new version of the format.

use glam::Vec2;

use crate::formats::save::Cell;

macro_rules! records {
    ($($(#[$doc:meta])* $tag:literal $name:ident $(($($field:ident: $ty:ty),*))?;)*) => {
        pub(super) enum Record {
            $($(#[$doc])* $name $(($($ty),*))?,)*
        }

        impl Record {
            pub fn put(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$name $(($($field),*))? => {
                        out.push($tag);
                        $($(put($field, out);)*)?
                    })*
                }
            }

            /// After an error, `rest` is somewhere within the record.
            fn take_fields(tag: u8, rest: &mut &[u8]) -> postcard::Result<Self> {
                match tag {
                    $($tag => Ok(Self::$name $(($(take::<$ty>(rest)?),*))?),)*
                    _ => Err(postcard::Error::DeserializeBadEnum),
                }
            }
        }
    };
}

records! {
    /// `names` are those of the actions, the axes, the languages and the scenes, for later records to index.
    0 Start(seed: u64, scene: Option<String>, saved: Vec<(String, Vec<Cell>)>, names: [Vec<String>; 4]);
    1 MadeWith(simulation: u32, pack: u64);
    2 Wait(ticks: u32);
    /// An action goes down or up.
    3 Toggle(action: u8);
    4 Axis(axis: u8, value: Vec2);
    5 Drag(by: Vec2);
    6 FingerDown(at: Vec2);
    7 FingerMove(at: Vec2);
    8 FingerUp(at: Vec2);
    9 FingerCancel;
    10 Wheel(notches: f32);
    /// A menu's key, as the text form names it.
    11 Key(name: String);
    12 Suspend;
    13 Back;
    14 View(size: Vec2);
    15 Safe(corners: [Vec2; 2]);
    16 Language(language: u16);
    17 Go(scene: u16);
    18 Hash(tick: u64, hash: [u8; 8]);
    /// A count, as the text form names it.
    19 Baseline(name: String, most: u64);
    20 End;
    // Version 2.
    21 TouchDown(finger: u8, at: Vec2);
    22 TouchDownOnScreen(finger: u8, at: Vec2);
    23 TouchMove(finger: u8, at: Vec2);
    24 TouchUp(finger: u8, at: Vec2);
    25 TouchCancel(finger: u8);
    26 Cursor(at: Option<Vec2>);
    /// The wheel, with no menu open.
    27 Scroll(notches: f32);
    /// What the first scene is loaded with.
    28 StartDate(utc: i64, offset: i16, away: u32);
    29 Date(utc: i64, offset: i16);
    30 Resume(away: u32);
    31 Restart(away: u32);
    /// An editing key, as the text form names it.
    32 EditKey(name: String);
    33 Insert(text: String);
    34 Compose(text: String, caret: u8);
    /// `places` are the anchor, the caret, and the two ends of what is being composed.
    35 Replace(text: String, places: [u8; 4]);
    // Version 3.
    /// A tool changes the game. `to` is one number, two, or a name.
    36 Set(name: String, item: Option<u32>, owner: Option<(String, u32)>, to: Vec<Cell>);
}

/// The bytes are no record, however they go on.
pub(super) struct Garbled;

impl Record {
    /// `None`, with nothing taken, if the bytes end in the middle of it.
    pub fn take(rest: &mut &[u8]) -> Result<Option<Self>, Garbled> {
        let Some((&tag, mut after)) = rest.split_first() else { return Ok(None) };
        match Self::take_fields(tag, &mut after) {
            Ok(record) => {
                *rest = after;
                Ok(Some(record))
            }
            Err(postcard::Error::DeserializeUnexpectedEnd) => Ok(None),
            Err(_) => Err(Garbled),
        }
    }
}

fn put(field: &impl serde::Serialize, out: &mut Vec<u8>) {
    *out = postcard::to_extend(field, std::mem::take(out)).expect("records are plain data");
}

fn take<T: serde::de::DeserializeOwned>(rest: &mut &[u8]) -> postcard::Result<T> {
    let (field, after) = postcard::take_from_bytes(rest)?;
    *rest = after;
    Ok(field)
}
