//! The one Java class that the player needs, written as a DEX file, since there is no Java compiler to make it:
//!
//! ```java
//! public final class FocusListener implements AudioManager.OnAudioFocusChangeListener {
//!     public native void onAudioFocusChange(int change);
//! }
//! ```
//!
//! It has no bytecode, and so no constructor. The layout is that of Android's "Dalvik executable format", version 35.

pub const NAME: &str = "tickloft.FocusListener";

/// The DEX string table, sorted by bytes as the format requires.
const STRINGS: [&str; 7] = [
    "I",
    "Landroid/media/AudioManager$OnAudioFocusChangeListener;",
    "Ljava/lang/Object;",
    "Ltickloft/FocusListener;",
    "V",
    "VI",
    "onAudioFocusChange",
];
// The first five strings are also the types, by the same numbers.
const INT: u32 = 0;
const INTERFACE: u32 = 1;
const OBJECT: u32 = 2;
const CLASS: u32 = 3;
const VOID: u32 = 4;
const TYPES: u32 = 5;
const SHORT_SIGNATURE: u32 = 5;
const METHOD_NAME: u32 = 6;

const PUBLIC_FINAL: u32 = 0x11;
/// `public native`, 0x101, as a LEB128 number.
const PUBLIC_NATIVE: [u8; 2] = [0x81, 0x02];
const NO_SOURCE_FILE: u32 = u32::MAX;
const LITTLE_ENDIAN: u32 = 0x1234_5678;

// The file offset of each section, up to the first whose length varies.
const STRING_IDS: u32 = 0x70;
const TYPE_IDS: u32 = STRING_IDS + 4 * STRINGS.len() as u32;
const PROTO_ID: u32 = TYPE_IDS + 4 * TYPES;
const METHOD_ID: u32 = PROTO_ID + 12;
const CLASS_DEF: u32 = METHOD_ID + 8;
const PARAMETERS: u32 = CLASS_DEF + 32;
const INTERFACES: u32 = PARAMETERS + 8;
const CLASS_DATA: u32 = INTERFACES + 8;
const STRING_DATA: u32 = CLASS_DATA + 8;

pub fn dex() -> Vec<u8> {
    let (mut texts, mut string_ids) = (Vec::new(), [0; STRINGS.len()]);
    for (id, string) in string_ids.iter_mut().zip(STRINGS) {
        *id = STRING_DATA + texts.len() as u32;
        texts.push(string.len() as u8);
        texts.extend_from_slice(string.as_bytes());
        texts.push(0);
    }
    texts.resize(texts.len().next_multiple_of(4), 0);
    let (strings, map_at) = (STRINGS.len() as u32, STRING_DATA + texts.len() as u32);
    // Each part's kind, number of items and place.
    let map = [
        [0x0000, 1, 0],
        [0x0001, strings, STRING_IDS],
        [0x0002, TYPES, TYPE_IDS],
        [0x0003, 1, PROTO_ID],
        [0x0005, 1, METHOD_ID],
        [0x0006, 1, CLASS_DEF],
        [0x1001, 2, PARAMETERS],
        [0x2000, 1, CLASS_DATA],
        [0x2002, strings, STRING_DATA],
        [0x1000, 1, map_at],
    ];
    let size = map_at + 4 + size_of_val(&map) as u32;

    // The checksum comes last. The SHA-1 after it only names a file, and Android does not check it.
    let mut file = b"dex\n035\0".to_vec();
    file.resize(32, 0);
    words(&mut file, &[size, STRING_IDS, LITTLE_ENDIAN, 0, 0, map_at]);
    words(&mut file, &[strings, STRING_IDS, TYPES, TYPE_IDS, 1, PROTO_ID, 0, 0, 1, METHOD_ID, 1, CLASS_DEF]);
    words(&mut file, &[size - PARAMETERS, PARAMETERS]);
    words(&mut file, &string_ids);
    words(&mut file, &[INT, INTERFACE, OBJECT, CLASS, VOID]);
    words(&mut file, &[SHORT_SIGNATURE, VOID, PARAMETERS]);
    // The prototype's number, 0, is the upper half of the first word.
    words(&mut file, &[CLASS, METHOD_NAME]);
    words(&mut file, &[CLASS, PUBLIC_FINAL, OBJECT, INTERFACES, NO_SOURCE_FILE, 0, CLASS_DATA, 0]);
    words(&mut file, &[1, INT, 1, INTERFACE]);
    // No fields and no direct methods. One virtual method, number 0, with no code.
    file.extend_from_slice(&[0, 0, 0, 1, 0, PUBLIC_NATIVE[0], PUBLIC_NATIVE[1], 0]);
    file.extend_from_slice(&texts);
    words(&mut file, &[map.len() as u32]);
    words(&mut file, map.as_flattened());
    let checksum = adler32(&file[12..]);
    file[8..12].copy_from_slice(&checksum.to_le_bytes());
    file
}

fn words(file: &mut Vec<u8>, words: &[u32]) {
    file.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

fn adler32(bytes: &[u8]) -> u32 {
    const MODULUS: u32 = 65521;
    let (low, high) = bytes.iter().fold((1, 0), |(low, high), &byte| {
        let low = (low + u32::from(byte)) % MODULUS;
        (low, (high + low) % MODULUS)
    });
    high << 16 | low
}
