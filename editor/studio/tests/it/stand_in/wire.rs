//! The phone's end of the ADB wire protocol: streams multiplexed over one TCP connection.

use std::collections::HashMap;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

const VERSION: u32 = 0x0100_0000;
const MAX_PAYLOAD: usize = 256 * 1024;
const BANNER: &str = "device::ro.product.name=stand_in;ro.product.model=Stand in;ro.product.device=stand_in;\
                      features=shell_v2,cmd";

#[derive(Clone)]
struct Host(Arc<Mutex<TcpStream>>);

impl Host {
    fn send(&self, command: &[u8; 4], first: u32, second: u32, payload: &[u8]) -> io::Result<()> {
        let command = u32::from_le_bytes(*command);
        let checksum = payload.iter().map(|&byte| u32::from(byte)).sum();
        let header = [command, first, second, payload.len() as u32, checksum, !command].map(u32::to_le_bytes);
        self.0.lock().unwrap().write_all(&[header.as_flattened(), payload].concat())
    }
}

/// What adb sends on one stream.
pub struct Input {
    packets: Receiver<Vec<u8>>,
    current: io::Cursor<Vec<u8>>,
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.current.read(buffer)?;
            if count > 0 {
                return Ok(count);
            }
            let Ok(packet) = self.packets.recv() else { return Ok(0) };
            self.current = io::Cursor::new(packet);
        }
    }
}

/// The way back to adb on one stream, which closes when this is dropped.
pub struct Output {
    host: Host,
    ours: u32,
    theirs: u32,
    acknowledgements: Receiver<()>,
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = bytes.len().min(MAX_PAYLOAD);
        self.host.send(b"WRTE", self.ours, self.theirs, &bytes[..count])?;
        self.acknowledgements.recv().map_err(|_| ErrorKind::BrokenPipe)?;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        let _ = self.host.send(b"CLSE", self.ours, self.theirs, &[]);
    }
}

/// Serves one stream, on a thread of its own.
pub type Service = Box<dyn FnOnce(Input, Output) -> io::Result<()> + Send>;

/// Answers adb until it hangs up. `open` is given each service's name, and may refuse it.
pub fn serve(mut connection: TcpStream, open: impl Fn(&str) -> Option<Service>) -> io::Result<()> {
    connection.set_nodelay(true)?;
    let host = Host(Arc::new(Mutex::new(connection.try_clone()?)));
    let mut streams: HashMap<u32, (Sender<Vec<u8>>, Sender<()>)> = HashMap::new();
    let mut last_id = 0;
    loop {
        let mut header = [[0; 4]; 6];
        connection.read_exact(header.as_flattened_mut())?;
        let [_, theirs, ours, length, ..] = header.map(u32::from_le_bytes);
        let mut payload = vec![0; length as usize];
        connection.read_exact(&mut payload)?;

        match (&header[0], streams.get(&ours)) {
            (b"CNXN", _) => host.send(b"CNXN", VERSION, MAX_PAYLOAD as u32, BANNER.as_bytes())?,
            (b"OPEN", _) => {
                let Some(service) = open(String::from_utf8_lossy(&payload).trim_end_matches('\0')) else {
                    host.send(b"CLSE", 0, theirs, &[])?;
                    continue;
                };
                last_id += 1;
                let ((packet, packets), (acknowledge, acknowledgements)) = (mpsc::channel(), mpsc::channel());
                streams.insert(last_id, (packet, acknowledge));
                host.send(b"OKAY", last_id, theirs, &[])?;
                let input = Input { packets, current: io::Cursor::default() };
                let output = Output { host: host.clone(), ours: last_id, theirs, acknowledgements };
                thread::spawn(move || service(input, output));
            }
            // A service that has ended no longer listens, which is no error.
            (b"WRTE", Some((packet, _))) => {
                host.send(b"OKAY", ours, theirs, &[])?;
                let _ = packet.send(payload);
            }
            (b"OKAY", Some((_, acknowledge))) => _ = acknowledge.send(()),
            (b"CLSE", _) => _ = streams.remove(&ours),
            _ => {}
        }
    }
}
