//! A material's text, and what it declares.

mod annotations;
mod declarations;
mod parameters;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

pub use declarations::{Declarations, MAX_MATERIAL_BYTES};
pub use parameters::DeclaredParameter;

use super::Document;
use crate::Problem;

/// `materials/NAME.wgsl`. It is saved exactly as it stands, mistakes and all.
#[derive(Clone, Debug, Default)]
pub struct Material {
    text: String,
    declarations: OnceLock<Arc<Declarations>>,
}

/// A mistake in a material's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaterialFlaw {
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl MaterialFlaw {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// For the material of this name, which has this text.
    pub fn problem(&self, name: &str, text: &str) -> Problem {
        let problem = Problem::error(&Material::path(name), &self.message).help(self.help.clone());
        problem.at_span(text, self.span.clone())
    }
}

impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

static READY: LazyLock<BTreeMap<&str, Material>> = LazyLock::new(|| {
    tickloft_shaders::READY.iter().map(|&(name, text)| (name, Material::new(text.to_owned()))).collect()
});

impl Material {
    pub const FOLDER: &'static str = "materials";
    pub(crate) const ENDING: &'static str = ".wgsl";

    pub fn new(text: String) -> Self {
        Self { text, declarations: OnceLock::new() }
    }

    /// A material's path from the project's folder.
    pub fn path(name: &str) -> String {
        format!("{}/{name}{}", Self::FOLDER, Self::ENDING)
    }

    /// One of those that come with the engine.
    pub fn ready(name: &str) -> Option<&'static Self> {
        READY.get(name)
    }

    /// With the line ends and the byte order mark that its file has.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn declarations(&self) -> &Arc<Declarations> {
        self.declarations.get_or_init(|| Arc::new(Declarations::read(&self.text)))
    }
}

impl Document {
    /// The project's own material of this name, or else the ready one.
    pub fn material_file(&self, name: &str) -> Option<&Material> {
        self.materials.get(name).map(|file| &**file).or_else(|| Material::ready(name))
    }

    /// What that material declares.
    pub fn material(&self, name: &str) -> Option<Arc<Declarations>> {
        Some(self.material_file(name)?.declarations().clone())
    }

    /// Those of the project's own materials, and of the ready ones.
    pub fn material_names(&self) -> BTreeSet<String> {
        self.materials.keys().cloned().chain(READY.keys().map(|&name| name.to_owned())).collect()
    }
}
