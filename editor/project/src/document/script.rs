//! A script's text.

use std::sync::Arc;

use super::{File, Source};
use crate::project::AnyFile;
use crate::{Catalog, Problem};

/// `scripts/NAME.tick`. It is saved exactly as it stands, mistakes and all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// With the line ends and the byte order mark that its file has.
    pub text: String,
}

impl Script {
    pub const FOLDER: &'static str = "scripts";
    pub const ENDING: &'static str = ".tick";

    /// From the project's folder.
    pub fn path(name: &str) -> String {
        format!("{}/{name}{}", Self::FOLDER, Self::ENDING)
    }

    pub(crate) fn read(text: String) -> File<Self> {
        File::read(Self { text: text.clone() }, Source { text, ..Source::default() })
    }
}

impl AnyFile for File<Script> {
    fn text(&self, _: &str, _: &Catalog) -> Result<Arc<Source>, Problem> {
        Ok(Arc::new(Source { text: self.text.clone(), ..Source::default() }))
    }

    fn read_problems(&self) -> &[Problem] {
        self.source().map_or(&[], |source| &source.problems)
    }

    fn equals(&self, other: &dyn AnyFile) -> bool {
        (other as &dyn std::any::Any).downcast_ref() == Some(self)
    }
}
