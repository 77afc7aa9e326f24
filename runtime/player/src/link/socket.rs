//! TCP and abstract Unix sockets behind one trait.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use super::Address;

#[cfg(unix)]
pub(super) trait Stream: Read + Write + Send + std::os::fd::AsFd {}

#[cfg(not(unix))]
pub(super) trait Stream: Read + Write + Send {}

impl Stream for TcpStream {}

/// Sleeps for `nap`, or until one of the streams has something to read, so that a ping measures the link alone.
#[cfg(unix)]
pub(super) fn wait_for_any<'a>(streams: impl Iterator<Item = &'a dyn Stream>, nap: Duration) {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let mut polled: Vec<_> =
        streams.map(|stream| PollFd::from_borrowed_fd(stream.as_fd(), PollFlags::IN)).collect();
    if poll(&mut polled, Some(&Timespec { tv_sec: 0, tv_nsec: nap.subsec_nanos() as _ })).is_err() {
        std::thread::sleep(nap);
    }
}

/// Without `poll` it only sleeps, so a ping's time can include up to one `nap`.
#[cfg(not(unix))]
pub(super) fn wait_for_any<'a>(_: impl Iterator<Item = &'a dyn Stream>, nap: Duration) {
    std::thread::sleep(nap);
}

/// Gives the next waiting connection, if any. Neither it nor its streams ever block.
pub(super) type Accept = Box<dyn FnMut() -> io::Result<Box<dyn Stream>> + Send>;

/// Binds a listener, and returns it with the address, whose port and token are filled in.
pub(super) fn listen(address: &Address) -> io::Result<(Accept, Address)> {
    let (address, token) = match address {
        Address::Abstract(name) => return Ok((unix::listen(name)?, address.clone())),
        Address::Tcp { address, token } => (address, token),
    };
    if !address.ip().is_loopback() {
        return Err(io::Error::other("a player listens on loopback only; use 127.0.0.1"));
    }
    let token = if token.is_empty() { new_token()? } else { token.clone() };
    let listener = TcpListener::bind(address)?;
    listener.set_nonblocking(true)?;
    let bound = Address::Tcp { address: listener.local_addr()?, token };
    let accept = move || {
        let (stream, _) = listener.accept()?;
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Box::new(stream) as _)
    };
    Ok((Box::new(accept), bound))
}

/// A stream whose reads give up after `reads`, and whose writes do after `writes`.
pub(super) fn connect(address: &Address, reads: Duration, writes: Duration) -> io::Result<Box<dyn Stream>> {
    match address {
        Address::Abstract(name) => unix::connect(name, reads, writes),
        Address::Tcp { address, .. } => {
            let stream = TcpStream::connect_timeout(address, Duration::from_secs(2))?;
            stream.set_read_timeout(Some(reads))?;
            stream.set_write_timeout(Some(writes))?;
            stream.set_nodelay(true)?;
            Ok(Box::new(stream))
        }
    }
}

/// Whether the call only needs to be made again later.
pub(super) fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut | io::ErrorKind::Interrupted)
}

fn new_token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(format!("no random token: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

#[cfg(any(target_os = "linux", target_os = "android"))]
mod unix {
    #[cfg(target_os = "android")]
    use std::os::android::net::SocketAddrExt;
    #[cfg(target_os = "linux")]
    use std::os::linux::net::SocketAddrExt;
    use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};

    use super::*;

    /// The user that adbd runs as on a phone.
    const ANDROID_SHELL: u32 = 2000;

    impl Stream for UnixStream {}

    pub fn listen(name: &str) -> io::Result<Accept> {
        let listener = UnixListener::bind_addr(&SocketAddr::from_abstract_name(name)?)?;
        listener.set_nonblocking(true)?;
        Ok(Box::new(move || {
            let (stream, _) = listener.accept()?;
            // An abstract socket has no permissions of its own, so any app could otherwise connect.
            let user = rustix::net::sockopt::socket_peercred(&stream)?.uid;
            let is_adb = cfg!(target_os = "android") && user.as_raw() == ANDROID_SHELL;
            if !(is_adb || user.is_root() || user == rustix::process::getuid()) {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            stream.set_nonblocking(true)?;
            Ok(Box::new(stream) as _)
        }))
    }

    pub fn connect(name: &str, reads: Duration, writes: Duration) -> io::Result<Box<dyn Stream>> {
        let stream = UnixStream::connect_addr(&SocketAddr::from_abstract_name(name)?)?;
        stream.set_read_timeout(Some(reads))?;
        stream.set_write_timeout(Some(writes))?;
        Ok(Box::new(stream))
    }
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
mod unix {
    use super::*;

    const ONLY_LINUX: &str = "only Linux and Android have abstract sockets; use 127.0.0.1:PORT";

    pub fn listen(_: &str) -> io::Result<Accept> {
        Err(io::Error::other(ONLY_LINUX))
    }

    pub fn connect(_: &str, _: Duration, _: Duration) -> io::Result<Box<dyn Stream>> {
        Err(io::Error::other(ONLY_LINUX))
    }
}
