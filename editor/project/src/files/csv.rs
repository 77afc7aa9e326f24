//! The rows of a CSV file, each with its line.

pub const MAX_BYTES: u64 = 16 << 20;
/// A title or a note may stand above the header.
pub const HEADER_WITHIN: usize = 20;

pub struct Record {
    pub line: u32,
    pub cells: Vec<String>,
    /// Its last cell opened a quotation and ran to the end of the file.
    pub unclosed: bool,
}

pub fn records(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    // This row is read as one of its own unless a quotation swallows it.
    const END: &str = "\u{0}end";
    let source = std::io::Cursor::new(format!("{text}\n{END}"));
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(source);
    reader.into_records().flatten().filter(|record| record.get(0) != Some(END)).map(move |record| {
        // The reader's position lies before the line ends that it skipped.
        let (byte, line) = record.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
        let skipped =
            text.bytes().skip(byte).take_while(|byte| b"\r\n".contains(byte)).filter(|&byte| byte == b'\n');
        let unclosed = record.iter().next_back().is_some_and(|cell| cell.ends_with(END));
        Record {
            line: (line + skipped.count()) as u32,
            cells: record.iter().map(str::to_owned).collect(),
            unclosed,
        }
    })
}
