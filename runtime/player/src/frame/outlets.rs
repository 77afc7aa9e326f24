//! The ring buffers that carry messages off the game thread: to the log, and to the link if there is one.

use std::fmt::Display;

use tickloft_shared::link::{LogLevel, Message, News};
use tickloft_shared::sentence::Sentence;

use crate::host::log::{Entry, Log};

pub(super) struct Outlets {
    pub log: Log,
    #[cfg(feature = "link")]
    pub link: Option<crate::link::Server>,
}

impl Outlets {
    /// False if the log has no room for it.
    pub fn warn(&mut self, warning: impl Display) -> bool {
        self.say(Entry { level: LogLevel::Warning, source: None, text: Sentence::new(warning) })
    }

    pub fn say(&mut self, entry: Entry) -> bool {
        let logged = self.log.send(entry);
        if logged {
            self.tell(News::Log(entry.line()));
        }
        logged
    }
}

#[cfg(feature = "link")]
impl Outlets {
    /// False if there is no link, or no room on it.
    pub fn send(&mut self, message: &Message<'_>) -> bool {
        self.link.as_mut().is_some_and(|link| link.send(message))
    }

    pub fn tell(&mut self, news: News<'_>) {
        if let Some(link) = &mut self.link {
            link.tell(news);
        }
    }

    pub fn is_watched(&self) -> bool {
        self.link.as_ref().is_some_and(crate::link::Server::is_watched)
    }
}

/// A release has no link to send on.
#[cfg(not(feature = "link"))]
impl Outlets {
    pub fn send(&mut self, _: &Message<'_>) -> bool {
        false
    }

    pub fn tell(&mut self, _: News<'_>) {}

    pub fn is_watched(&self) -> bool {
        false
    }
}
