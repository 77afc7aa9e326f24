//! What the cells of a table's CSV file mean, by the type of their column.

use tickloft_shared::Color;
use tickloft_shared::bytecode::Word;
use tickloft_shared::hints::suggest;

use super::Checker;
use crate::flaw::{Flaw, Span};
use crate::source::{Cell, Sheet};
use crate::syntax::tree::Name;
use crate::types::{Const, Known, Ty};

/// As spreadsheets write them, in the languages whose versions translate them.
const TRUE: [&str; 12] =
    ["true", "yes", "y", "x", "1", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar", "истина"];
const FALSE: [&str; 10] = ["false", "no", "n", "0", "-", "falsch", "faux", "falso", "onwaar", "ложь"];

type Misread = (String, Option<String>);

/// The decimal mark that a number shows its file to have. `1,234` shows none, since it can be either.
fn shown_mark(number: &str) -> Option<char> {
    let last = number.rfind(['.', ','])?;
    let (mark, other) = if number[last..].starts_with('.') { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = (number[..last].trim_start_matches(['-', '+']), &number[last + 1..]);
    let can_group = fraction.len() == 3
        && fraction.bytes().all(|it| it.is_ascii_digit())
        && (1..=3).contains(&whole.len())
        && !whole.starts_with('0');
    if whole.contains(mark) { Some(other) } else { (!can_group).then_some(mark) }
}

/// Without a unit of money or a percent sign, and without the spaces and apostrophes that group digits.
fn bare(cell: &str) -> String {
    let kept = cell.chars().filter(|it| !it.is_whitespace() && !"'’$€£¥%".contains(*it));
    let number: String = kept.map(|it| if "−–".contains(it) { '-' } else { it }).collect();
    number
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .map_or(number.clone(), |inner| format!("-{inner}"))
}

/// `usual` is the decimal mark of the file's other numbers.
fn number(cell: &str, usual: Option<char>) -> Result<f64, Misread> {
    let (bare, not_one) = (bare(cell), || (format!("`{cell}` is not a number"), None));
    let mark = match shown_mark(&bare).or(usual) {
        None if bare.contains(['.', ',']) && bare.replace(['.', ','], "").parse::<f64>().is_ok() => {
            let help = "show the column without a thousands separator, or with other than three decimals";
            return Err((format!("`{cell}` can be read as thousands or as decimals"), Some(help.into())));
        }
        mark => mark.unwrap_or('.'),
    };
    let (whole, fraction) = bare.split_once(mark).unwrap_or((&bare, ""));
    // Groups of other sizes make it a date or a list. Indian numbers have groups of two before the last.
    let groups: Vec<_> = whole.split(['.', ',']).skip(1).map(str::len).collect();
    let is_grouped =
        groups.last().is_none_or(|&last| last == 3) && groups.iter().all(|len| (2..=3).contains(len));
    let point = if fraction.is_empty() { "" } else { "." };
    let exponent = if cell.contains('%') { "e-2" } else { "" };
    let number = format!("{}{point}{fraction}{exponent}", whole.replace(['.', ','], "")).parse::<f64>();
    number.ok().filter(|number| is_grouped && number.is_finite()).ok_or_else(not_one)
}

/// The mark that all of the numbers which show one agree on. A file with commas between its cells has points.
pub fn usual_mark(sheet: &Sheet) -> Option<char> {
    let cells = sheet.rows.iter().flatten().map(|cell| bare(&cell.text));
    let numbers = cells.filter(|cell| {
        cell.chars().all(|it| it.is_ascii_digit() || "+-.,".contains(it)) && number(cell, Some('.')).is_ok()
    });
    let marks = std::collections::BTreeSet::from_iter(numbers.filter_map(|number| shown_mark(&number)));
    match marks.len() {
        0 => (sheet.separator == b',').then_some('.'),
        1 => marks.first().copied(),
        _ => None,
    }
}

fn span_of(cell: &Cell) -> Span {
    Span::new(cell.span.start, cell.span.end)
}

impl Checker<'_> {
    /// Runs with the sheet as the file that reports and mentions are of.
    pub(super) fn in_sheet<T>(&mut self, table: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let file = self.sheet(table).map_or(self.frame.file, |(file, _)| file);
        let (outer, result) = (std::mem::replace(&mut self.frame.file, file), work(self));
        self.frame.file = outer;
        result
    }

    /// For each row, the name that players' saves know it by, if that is not its own.
    pub(super) fn former_names(sheet: &Sheet) -> Vec<Option<Name>> {
        let was = sheet.rows.iter().map(|row| row.last().filter(|was| !was.text.is_empty()));
        was.map(|was| was.map(|was| Name { text: was.text.clone(), span: span_of(was) })).collect()
    }

    pub(super) fn sheet_column(&mut self, table: usize, sheet: &Sheet, column: usize, ty: Ty) -> Vec<Known> {
        let mark = usual_mark(sheet);
        self.in_sheet(table, |this| {
            let cells = sheet.rows.iter().map(|row| &row[column]).map(|cell| {
                this.sheet_cell(cell, ty, mark).unwrap_or_else(|(message, help)| {
                    this.report(Flaw::new(span_of(cell), message).maybe_help(help));
                    this.types.default_of(ty)
                })
            });
            cells.collect()
        })
    }

    /// An empty cell is 0, `false`, `none` or the first member.
    fn sheet_cell(&mut self, cell: &Cell, ty: Ty, mark: Option<char>) -> Result<Known, Misread> {
        let (text, lower) = (cell.text.as_str(), cell.text.to_lowercase());
        let is_not = |what: &str, help: &str| (format!("`{text}` is not {what}"), Some(help.to_owned()));
        let one_of = |names: Vec<&str>, what: String| {
            let place = names
                .iter()
                .position(|name| *name == text)
                .or(names.iter().position(|name| name.to_lowercase() == lower));
            place
                .map(|place| Const::number(place as f64))
                .ok_or_else(|| (format!("`{text}` is not {what}"), suggest(text, names)))
        };
        Ok(Known::Word(match ty {
            _ if text.is_empty() || ty == Ty::Wrong => return Ok(self.types.default_of(ty)),
            Ty::Number => Const::number(number(text, mark)?),
            Ty::Bool if TRUE.contains(&&*lower) => Const::number(1.0),
            Ty::Bool if FALSE.contains(&&*lower) => Const::ZERO,
            Ty::Bool => {
                return Err(is_not("true or false", "write `TRUE`, `FALSE`, `yes`, `no`, `1` or `0`"));
            }
            Ty::Color => Const::Word(Word::color(
                Color::parse(text).ok_or_else(|| is_not("a colour", "write `#rrggbb`"))?.0,
            )),
            Ty::Vector => {
                let inner = text.trim_matches(['(', ')']);
                let parts = inner.split_once(';').or(inner.split_once(", ")).or(inner.split_once(','));
                let (x, y) = parts.ok_or_else(|| is_not("a vector", "write `(1, 2)` or `1; 2`"))?;
                let vector = glam::Vec2::new(number(x, mark)? as f32, number(y, mark)? as f32);
                Const::vector(
                    Some(vector)
                        .filter(|it| it.is_finite())
                        .ok_or_else(|| is_not("a vector", "it is too large"))?,
                )
            }
            Ty::Enum(at) => {
                self.refer_to_part(text, span_of(cell), ty);
                one_of(self.types.enums[at].members.iter().map(String::as_str).collect(), self.types.a(ty))?
            }
            Ty::Row(table) => {
                self.name_rows(table);
                one_of(
                    self.row_names(table).ok_or_else(|| is_not("a row's name", crate::typed::GIVE_A_KEY))?,
                    self.types.a(ty),
                )?
            }
            Ty::Ref(kind) => {
                self.mention(span_of(cell), kind, text);
                Const::Name(kind, text.into())
            }
            Ty::Set(kind) => {
                let names = text.split(['|', ',', ';']).map(str::trim).filter(|name| !name.is_empty());
                let mut next = 0;
                for name in names.clone() {
                    let at = next + text[next..].find(name).unwrap_or(0);
                    next = at + name.len();
                    let is_placed = cell.span.len() == text.len();
                    self.mention(
                        if is_placed {
                            Span::new(cell.span.start + at, cell.span.start + next)
                        } else {
                            span_of(cell)
                        },
                        kind,
                        name,
                    );
                }
                Const::set(kind, names.map(str::to_owned))
            }
            _ if self.types.text_capacity(ty).is_some() => {
                let built = self.built_text(
                    vec![crate::typed::Piece::Words(text.to_owned())],
                    Some(ty),
                    span_of(cell),
                );
                return Ok(self.known(&built).unwrap_or_else(|| self.types.default_of(ty)));
            }
            _ => {
                return Err((
                    format!("a cell cannot hold {}", self.types.a(ty)),
                    Some("give each part a column of its own".into()),
                ));
            }
        }))
    }
}
