//! Reads the CSV file of a script's table, however a spreadsheet saved it. The compiler reads what its cells mean.

use tickloft_script::{Cell, Sheet, SheetError};
use tickloft_shared::hints::closest;

use crate::Project;
use crate::files::csv::{HEADER_WITHIN, MAX_BYTES, Record, records};
use crate::files::disk;

/// A title such as "Hit points (base)" heads the column `hit_points`.
fn heads(title: &str, column: &str) -> bool {
    let plain = |name: &str| {
        name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>()
    };
    plain(title) == plain(column)
        || title.split_once(['(', '[']).is_some_and(|(name, _)| plain(name) == plain(column))
}

fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|it: char| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}'))
}

/// The separator, and the row that heads the most columns.
fn find_header(text: &str, columns: &[&str]) -> Option<(u8, usize, Record)> {
    let rows = b",;\t|".iter().flat_map(|&mark| {
        records(text, mark).take(HEADER_WITHIN).enumerate().map(move |(at, row)| (mark, at, row))
    });
    let found = |row: &Record| {
        columns.iter().filter(|column| row.cells.iter().any(|title| heads(title, column))).count()
    };
    // With the wrong separator, one cell can hold a whole title by chance. The right one also gives the most cells.
    rows.filter(|(_, _, row)| found(row) > 0)
        .min_by_key(|(_, at, row)| (std::cmp::Reverse(found(row)), *at, std::cmp::Reverse(row.cells.len())))
}

/// Its rows, each with the cells of `columns` and then that of a column `was`, if it has one.
pub fn read(project: &Project, written: &str, columns: &[&str]) -> Result<Sheet, SheetError> {
    let unplaced = |message, help| SheetError { message, help, place: None };
    let path = project.find_data(written).map_err(|(message, help)| unplaced(message, help))?;
    let bytes = project
        .read_data_up_to(&path, MAX_BYTES)
        .map_err(|error| unplaced(format!("cannot read {path}: {error}"), None))?;
    let text = disk::decode(&path, bytes)
        .map_err(|problem| unplaced(format!("{path}: {}", problem.summary()), None))?;
    parse(path, text, columns)
}

fn parse(path: String, text: String, columns: &[&str]) -> Result<Sheet, SheetError> {
    let starts: Vec<_> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let start_of = |line: u32| starts.get(line as usize - 1).copied().unwrap_or(text.len());
    let error = |line: u32, message: String, help: String| {
        let len = text[start_of(line)..].lines().next().map_or(0, str::len);
        SheetError {
            message,
            help: Some(help),
            place: Some((path.clone(), text.clone(), start_of(line)..start_of(line) + len)),
        }
    };
    let body = text.trim_end_matches('\u{1a}');
    let Some((separator, above, header)) = find_header(body, columns) else {
        return Err(error(
            1,
            "this table has no header".into(),
            format!("start it with the row `{}`", columns.join(",")),
        ));
    };
    let titles = || header.cells.iter().map(|title| trimmed(title));
    let mut places = Vec::new();
    for column in columns {
        let exact = || {
            titles()
                .position(|title| title == *column)
                .filter(|_| titles().filter(|it| it == column).count() == 1)
        };
        let all: Vec<_> =
            titles().enumerate().filter(|(_, title)| heads(title, column)).map(|(at, _)| at).collect();
        places.push(Some(match (&all[..], exact()) {
            (&[only], _) | (_, Some(only)) => only,
            ([], _) => {
                let unused = titles().filter(|title| !columns.iter().any(|column| heads(title, column)));
                let help = closest(column, unused)
                    .map_or("add it, or take it out of the script's `table`".into(), |near| {
                        format!("is it `{near}`? Give both one name")
                    });
                return Err(error(header.line, format!("no column is headed `{column}`"), help));
            }
            _ => {
                return Err(error(
                    header.line,
                    format!("two columns are headed `{column}`"),
                    "rename one".into(),
                ));
            }
        }));
    }
    places.push(titles().position(|title| heads(title, "was")).filter(|at| !places.contains(&Some(*at))));
    let mut rows = Vec::new();
    for Record { line, cells, unclosed } in records(body, separator).skip(above + 1) {
        let is_filled = |cell: &String| !trimmed(cell).is_empty();
        let is_note = cells.first().is_some_and(|first| first.starts_with("# ") || first.starts_with("//"));
        if unclosed {
            let help = "close it, and write one within a text twice".into();
            return Err(error(line, "a quotation mark in this row is never closed".into(), help));
        } else if is_note
            || cells == header.cells
            || !places.iter().flatten().filter_map(|&at| cells.get(at)).any(is_filled)
        {
            continue;
        } else if cells.iter().skip(header.cells.len()).any(is_filled) {
            let help = format!(
                "put a cell that has `{}` in it within double quotes",
                char::from(separator).escape_default()
            );
            return Err(error(
                line,
                format!("this row has {} cells, and the header has {}", cells.len(), header.cells.len()),
                help,
            ));
        }
        // A cell with a doubled quotation mark is not in the text as it reads, and gets an empty span.
        let mut next = start_of(line);
        let end = text.floor_char_boundary(next + cells.iter().map(|cell| 2 * cell.len() + 3).sum::<usize>());
        let cells = cells.iter().map(|cell| {
            let found = text[next..end].find(trimmed(cell)).filter(|_| !cell.contains('"'));
            let span = found.map_or(next..next, |at| next + at..next + at + trimmed(cell).len());
            next = span.end;
            Cell { text: trimmed(cell).replace("\r\n", "\n"), span }
        });
        let (cells, empty): (Vec<_>, _) =
            (cells.collect(), Cell { text: String::new(), span: start_of(line)..start_of(line) });
        rows.push(
            places.iter().map(|at| at.and_then(|at| cells.get(at)).unwrap_or(&empty).clone()).collect(),
        );
    }
    // Read as a row like any other, it would be one more card that costs as much as all the rest.
    let first = rows.last().filter(|_| rows.len() > 2).and_then(|row: &Vec<Cell>| {
        row.iter().filter(|it| !it.text.is_empty()).min_by_key(|it| it.span.start)
    });
    if let Some(total) = first
        .filter(|cell| ["total", "totals", "grand total", "sum"].iter().any(|word| heads(&cell.text, word)))
    {
        let (line, help) = (
            starts.partition_point(|&start| start <= total.span.start),
            "start it with `# `, or if it is a row of the table move it up",
        );
        return Err(error(line as u32, "this looks like a row of totals".into(), help.into()));
    }
    Ok(Sheet { path, text, separator, rows })
}
