//! Where a player listens, as people write it.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    /// `@NAME`: an abstract Unix socket, on Android or Linux. It needs no permission and no token.
    Abstract(String),
    /// `IP:PORT/TOKEN`. The token is empty for a port that adb forwards to a phone.
    Tcp { address: SocketAddr, token: String },
}

impl Address {
    /// For a server: any free port on loopback, with a new token.
    pub fn any_port() -> Self {
        Self::Tcp { address: (Ipv4Addr::LOCALHOST, 0).into(), token: String::new() }
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Some(name) = text.strip_prefix('@').filter(|name| !name.is_empty()) {
            return Ok(Self::Abstract(name.to_owned()));
        }
        let (place, token) = text.split_once('/').unwrap_or((text, ""));
        let address = match place.strip_prefix("localhost:").unwrap_or(place).parse::<u16>() {
            Ok(port) => Some((Ipv4Addr::LOCALHOST, port).into()),
            Err(_) => place.parse().ok(),
        };
        address
            .map(|address| Self::Tcp { address, token: token.to_owned() })
            .ok_or_else(|| "expected an address such as 127.0.0.1:40123/TOKEN or @NAME".into())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Abstract(name) => write!(f, "@{name}"),
            Self::Tcp { address, token } if token.is_empty() => write!(f, "{address}"),
            Self::Tcp { address, token } => write!(f, "{address}/{token}"),
        }
    }
}
