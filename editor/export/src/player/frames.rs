//! Replaces an arm64 library's unwind tables, which have a row for every function, with one row for them all.
//!
//! A release aborts on a panic, so only crash reports read these tables. Every function that makes a call keeps its
//! caller's frame pointer and its return address where `x29` points, and that one rule gives a report the whole
//! stack. It skips one line only after a crash in a function that has no frame: its caller, which is then in `lr`.

use super::elf::*;

/// A common information entry, in DWARF's encoding.
#[rustfmt::skip]
const RULE: [u8; 24] = [
    20, 0, 0, 0, 0, 0, 0, 0,
    // Version 1, offsets in units of -8, the return address in x30, and addresses as relative 32-bit numbers.
    1, b'z', b'R', 0, 1, 0x78, 30, 1, 0x1b,
    // The frame ends at x29 + 16, with x29 saved two units before that and x30 one.
    0x0c, 29, 16, 0x80 | 29, 2, 0x80 | 30, 1,
];

/// The room that this frees is given back when the library is stripped. `None` if it is not laid out as lld does it.
pub fn with_one_unwind_rule(mut elf: Vec<u8>) -> Option<Vec<u8>> {
    let [code, index, table] = [".text", ".eh_frame_hdr", ".eh_frame"].map(|name| Section::find(&elf, name));
    let (code, index, table) = (code?, index?, table?);
    let distance = |from: usize, to: usize| (to.wrapping_sub(from) as u32).to_le_bytes();
    let number = |value: usize| distance(0, value);

    // Version 1, how its numbers are encoded, where the table is, and a sorted list of one row.
    let table_at = index.address + 24;
    let row_at = table_at + RULE.len();
    let new_index = [
        [1, 0x1b, 0x03, 0x3b],
        distance(index.address + 4, table_at),
        number(1),
        distance(index.address, code.address),
        distance(index.address, row_at),
    ];
    // The row's length, its rule, the code that it covers and no instructions of its own. Then the table's end.
    let row = [
        number(16),
        distance(table_at, row_at + 4),
        distance(row_at + 8, code.address),
        number(code.bytes.len()),
        [0; 4],
        [0; 4],
    ];
    let (new_index, new_table) = (new_index.concat(), [&RULE, row.as_flattened()].concat());
    let index_bytes = index.bytes.start..index.bytes.start + new_index.len();
    let table_bytes = index.bytes.start + 24..index.bytes.start + 24 + new_table.len();
    // Nothing may lie between the two, or be written over.
    if table.bytes.start.checked_sub(index.bytes.end)? >= 8 || table_bytes.end > table.bytes.end {
        return None;
    }
    elf.get_mut(index.bytes.start..table.bytes.end)?.fill(0);
    elf[index_bytes.clone()].copy_from_slice(&new_index);
    elf[table_bytes.clone()].copy_from_slice(&new_table);

    SH_SIZE.set(&mut elf, index.header, index_bytes.len())?;
    SH_ADDR.set(&mut elf, table.header, table_at)?;
    SH_OFFSET.set(&mut elf, table.header, table_bytes.start)?;
    SH_SIZE.set(&mut elf, table.header, table_bytes.len())?;
    for segment in 0..E_PHNUM.get(&elf, 0)? {
        let header = E_PHOFF.get(&elf, 0)? + segment * SEGMENT_HEADER_BYTES;
        let start = P_OFFSET.get(&elf, header)?;
        let end = match start + P_FILESZ.get(&elf, header)? {
            end if end == index.bytes.end => index_bytes.end,
            end if end == table.bytes.end && start < end => table_bytes.end,
            _ => continue,
        };
        P_FILESZ.set(&mut elf, header, end.checked_sub(start)?)?;
        P_MEMSZ.set(&mut elf, header, end - start)?;
    }
    Some(elf)
}
