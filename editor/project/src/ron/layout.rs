//! What a file should say, with defaults left out, and how that is laid out as new text.

use tickloft_shared::schema::{DescribedRecord, Fields, Record, Type, Value};

use super::node::Shape;
use crate::values::record_of;

pub const INDENT: &str = "    ";
const WIDTH: usize = 110;
/// A list of more than two such lines of points is laid out in them.
const POINTS_PER_LINE: usize = 6;

/// Two values mean the same exactly when their layouts are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    Atom(String),
    Group(Block),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    pub shape: Shape,
    pub name: String,
    /// Keys are empty in a list.
    pub items: Vec<(String, Layout)>,
    pub breaks: Breaks,
    /// A comment for the end of its first line, which is [a checksum](super::checksum).
    pub checksum: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Breaks {
    /// On one line if it fits.
    IfLong,
    /// Each item starts a line.
    Always,
    /// Each item is exactly one line however long, so that a diff shows which items changed.
    LinePerItem,
    /// Several items to a line, for a long list of points or numbers.
    Rows,
}

impl Block {
    pub fn new(shape: Shape, name: &str) -> Self {
        Self { shape, name: name.to_owned(), items: Vec::new(), breaks: Breaks::IfLong, checksum: None }
    }

    pub fn list(items: impl IntoIterator<Item = Layout>, breaks: Breaks) -> Self {
        let items = items.into_iter().map(|item| (String::new(), item)).collect();
        Self { items, breaks, ..Self::new(Shape::List, "") }
    }

    /// The fields in the order of their description. Those that repeat a default stay only with `keep_defaults`.
    pub fn fields(name: &str, fields: &Fields, record: &Record, keep_defaults: bool) -> Self {
        let mut block = Self::new(Shape::Struct, name);
        for field in record.fields {
            let Some(value) = fields.get(field.name) else { continue };
            let layout = Layout::of(value, &field.ty);
            if keep_defaults
                || field.default.is_none_or(|default| Layout::of(&default(), &field.ty) != layout)
            {
                block.put(field.name, layout);
            }
        }
        // A material's parameters follow its name.
        let after_name = usize::from(block.get("name").is_some());
        let parameters =
            record.parameters(fields).map(|(name, it)| (name.clone(), Layout::of(it, &Type::Text)));
        block.items.splice(after_name..after_name, parameters);
        block
    }

    pub fn typed<T: DescribedRecord>(value: &T) -> Self {
        Self::fields("", value.to_value().as_fields().unwrap_or(&Fields::default()), &T::RECORD, false)
    }

    pub fn put(&mut self, key: &str, value: impl Into<Layout>) {
        self.items.push((key.to_owned(), value.into()));
    }

    pub fn put_unless_empty(&mut self, key: &str, block: Self) {
        if !block.items.is_empty() {
            self.put(key, block);
        }
    }

    pub fn get(&self, key: &str) -> Option<&Layout> {
        self.items.iter().find(|(other, _)| other == key).map(|(_, value)| value)
    }

    /// What goes before an item's value.
    pub fn label(&self, key: &str) -> String {
        match self.shape {
            Shape::Struct => format!("{key}: "),
            Shape::Map => format!("{key:?}: "),
            Shape::List | Shape::Tuple => String::new(),
        }
    }

    fn has_forced_break(&self) -> bool {
        self.breaks != Breaks::IfLong
            || self
                .items
                .iter()
                .any(|(_, item)| matches!(item, Layout::Group(block) if block.has_forced_break()))
    }
}

impl From<Block> for Layout {
    fn from(block: Block) -> Self {
        Self::Group(block)
    }
}

impl Layout {
    pub fn text(text: &str) -> Self {
        Self::Atom(format!("{text:?}"))
    }

    pub fn of(value: &Value, ty: &Type) -> Self {
        let fields = |name: &str, fields| match record_of(value, ty) {
            Some(record) => Block::fields(name, fields, record, false).into(),
            None => Block::new(Shape::Struct, name).into(),
        };
        // Adding zero turns -0 into 0.
        match (value, ty) {
            (Value::None, _) => Self::Atom("None".into()),
            (_, Type::Optional(inner)) => Self::of(value, inner),
            (Value::Bool(flag), _) => Self::Atom(flag.to_string()),
            (Value::Number(number), _) => Self::Atom((number + 0.0).to_string()),
            (Value::Vec2(pair), _) => Self::Atom(format!("({}, {})", pair.x + 0.0, pair.y + 0.0)),
            (Value::Color(color), _) => Self::text(&color.to_string()),
            (Value::Text(text), _) => Self::text(text),
            (Value::List(items), _) => {
                let inner = if let Type::List(inner) = ty { inner } else { &Type::Text };
                let is_outline = matches!(inner, Type::Vec2) && items.len() > 2 * POINTS_PER_LINE;
                let is_table =
                    matches!(inner, Type::Integer | Type::Number) && items.len() > 6 * POINTS_PER_LINE;
                let breaks = if is_outline || is_table { Breaks::Rows } else { Breaks::IfLong };
                Block::list(items.iter().map(|item| Self::of(item, inner)), breaks).into()
            }
            (Value::Record(given), _) => fields("", given),
            (Value::Variant(name, given), _) => fields(name, given),
        }
    }

    /// Prints it as text that starts `column` characters into a line with this `indent`. With no column, it stays on
    /// one line wherever it may.
    pub fn print(&self, indent: &str, column: Option<usize>, newline: &str) -> String {
        let block = match self {
            Self::Atom(text) => return text.clone(),
            Self::Group(block) => block,
        };
        if block.items.is_empty() && !block.name.is_empty() {
            return block.name.clone();
        }
        let (open, close) = match block.shape {
            Shape::Struct | Shape::Tuple => ('(', ')'),
            Shape::List => ('[', ']'),
            Shape::Map => ('{', '}'),
        };
        if !block.has_forced_break() {
            let items =
                block.items.iter().map(|(key, item)| block.label(key) + &item.print(indent, None, newline));
            let line = format!("{}{open}{}{close}", block.name, items.collect::<Vec<_>>().join(", "));
            if column.is_none_or(|column| column + line.len() < WIDTH) {
                return line;
            }
        }
        let inner = format!("{indent}{INDENT}");
        let mut text = format!("{}{open}{}", block.name, block.checksum.as_deref().unwrap_or_default());
        for (at, (key, item)) in block.items.iter().enumerate() {
            if block.breaks == Breaks::Rows && at % POINTS_PER_LINE != 0 {
                text += &format!(" {},", item.print(&inner, None, newline));
                continue;
            }
            let label = block.label(key);
            let column = (block.breaks != Breaks::LinePerItem).then_some(inner.len() + label.len());
            text += &format!("{newline}{inner}{label}{},", item.print(&inner, column, newline));
        }
        format!("{text}{newline}{indent}{close}")
    }
}
