//! Why a player cannot go on.

use std::fmt;

use tickloft_render::RenderError;
use tickloft_sim::LoadError;

#[derive(Debug)]
pub enum PlayerError {
    Load(LoadError),
    Render(RenderError),
    /// The system refused something. Holds the complete error message.
    Platform(String),
}

impl fmt::Display for PlayerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load(error) => error.fmt(f),
            Self::Render(error) => error.fmt(f),
            Self::Platform(why) => f.write_str(why),
        }
    }
}

impl std::error::Error for PlayerError {}

impl From<LoadError> for PlayerError {
    fn from(error: LoadError) -> Self {
        Self::Load(error)
    }
}

impl From<RenderError> for PlayerError {
    fn from(error: RenderError) -> Self {
        Self::Render(error)
    }
}
