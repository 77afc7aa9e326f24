//! Reads a map editor's JSON as leniently as its own editor does, and remembers the first value that makes no sense.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use glam::Vec2;
use serde_json::Value;
use tickloft_project::Problem;

use crate::staging::refusal;

pub struct File {
    pub path: PathBuf,
    json: Value,
    fault: RefCell<Option<Problem>>,
}

/// A value in a [`File`]. What is missing reads as null, and so does every field of that.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub file: &'a File,
    pub json: &'a Value,
}

impl File {
    /// The field of an object that holds its line, where it was made from XML.
    pub const LINE: &str = "@line";

    pub fn new(path: &Path, json: Value) -> Self {
        Self { path: path.to_owned(), json, fault: RefCell::default() }
    }

    pub fn root(&self) -> Item<'_> {
        Item { file: self, json: &self.json }
    }

    /// Fails if any value that was read so far was not of its kind.
    pub fn check(&self) -> Result<(), Problem> {
        self.fault.borrow().clone().map_or(Ok(()), Err)
    }
}

impl<'a> Item<'a> {
    pub fn get(self, key: &str) -> Self {
        Self { json: &self.json[key], ..self }
    }

    pub fn has(self, key: &str) -> bool {
        !self.json[key].is_null()
    }

    pub fn list(self, key: &str) -> impl DoubleEndedIterator<Item = Self> + use<'a> {
        let list = self.read(key, "a list", Value::as_array);
        list.into_iter().flatten().map(move |json| Self { json, ..self })
    }

    /// The fields of an object.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.json
            .as_object()
            .into_iter()
            .flatten()
            .map(move |(key, json)| (key.as_str(), Self { json, ..self }))
    }

    /// A text field, or an empty string if it is missing.
    pub fn text(self, key: &str) -> &'a str {
        self.json[key].as_str().unwrap_or_default()
    }

    /// A number, perhaps in quotes.
    pub fn as_number(self) -> Option<f64> {
        let number = self.json.as_f64().or_else(|| self.json.as_str()?.trim().parse().ok());
        number.filter(|number| number.abs() < 1e15)
    }

    pub fn number(self, key: &str) -> Option<f32> {
        self.read(key, "a number", |json| Self { json, ..self }.as_number()).map(|number| number as f32)
    }

    pub fn whole<T: TryFrom<i64>>(self, key: &str) -> Option<T> {
        self.read(key, "a whole number that it can be", |json| {
            let number = Self { json, ..self }.as_number().filter(|number| number.fract() == 0.0)?;
            T::try_from(number as i64).ok()
        })
    }

    pub fn flag(self, key: &str) -> Option<bool> {
        self.read(key, "true or false", |json| {
            match json.as_str().map(|text| text.trim().to_lowercase()).as_deref() {
                Some("true") => Some(true),
                Some("false") => Some(false),
                _ => json.as_bool().or_else(|| Some(Self { json, ..self }.as_number()? != 0.0)),
            }
        })
    }

    /// Two fields, each `otherwise` if it is missing.
    pub fn pair(self, x: &str, y: &str, otherwise: f32) -> Vec2 {
        Vec2::new(self.number(x).unwrap_or(otherwise), self.number(y).unwrap_or(otherwise))
    }

    /// A list of exactly `N` numbers.
    pub fn numbers<const N: usize>(self, key: &str) -> Option<[f32; N]> {
        self.read(key, "a list of numbers of the usual length", |json| {
            let numbers = json.as_array()?.iter().map(|json| Some(Self { json, ..self }.as_number()? as f32));
            numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
        })
    }

    /// Reads a field, and notes it as the file's fault if it is there and is not `expected`.
    pub fn read<T>(self, key: &str, expected: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Option<T> {
        let json = self.json.get(key).filter(|json| !json.is_null() && json.as_str() != Some(""))?;
        read(json).or_else(|| {
            self.file.fault.borrow_mut().get_or_insert_with(|| {
                let found: String = json.to_string().chars().take(40).collect();
                let owner = [self.text("name"), self.text("identifier"), self.text("__identifier")];
                let owner = owner.iter().find(|name| !name.is_empty()).map(|name| format!(" of `{name}`"));
                self.refusal(&format!(
                    "`{key}`{} is {found}, which is not {expected}",
                    owner.unwrap_or_default()
                ))
            });
            None
        })
    }

    /// Why the file cannot be imported, at this item's line if that is known.
    pub fn refusal(self, why: &str) -> Problem {
        match self.json[File::LINE].as_u64() {
            Some(line) => {
                let mut problem = refusal(&self.file.path, &format!("on line {line}, {why}"));
                problem.line = line as u32;
                problem
            }
            None => refusal(&self.file.path, why),
        }
    }
}
