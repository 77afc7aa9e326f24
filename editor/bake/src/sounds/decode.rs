//! Turns a WAV, Ogg Vorbis, MP3 or FLAC file into samples.

use std::f32::consts::FRAC_1_SQRT_2;
use std::io::{Cursor, ErrorKind};
use std::panic::catch_unwind;

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::MediaSourceStream;
use tickloft_shared::pack::SOUND_RATES;

use crate::formats::why_hollow;

/// About 23 minutes at 48 kHz.
const MAX_FRAMES: usize = 1 << 26;
const UNREAD: &str = "it is not a sound of a kind that is read; save it as WAV, Ogg Vorbis, MP3 or FLAC";

pub struct Samples {
    pub rate: u32,
    /// Left and right. Never empty.
    pub frames: Vec<[i16; 2]>,
    /// Some of the file could not be read, and was left out.
    pub gaps: bool,
}

/// The file's content decides how it is read, whatever its name says.
pub fn decode(mut bytes: Vec<u8>) -> Result<Samples, String> {
    if let Some(why) = why_hollow(&bytes) {
        return Err(why.into());
    }
    if bytes.get(28..36) == Some(b"OpusHead") {
        return Err("it is Ogg Opus, which is not read; save it as Ogg Vorbis, WAV, MP3 or FLAC".into());
    }
    // Some programs get a WAV file's whole length wrong, and players ignore it. This number means "unknown".
    if let [b'R', b'I', b'F', b'F', rest @ ..] = bytes.as_mut_slice() {
        rest.iter_mut().take(4).for_each(|byte| *byte = 0xff);
    }
    // The decoders assert on some malformed headers.
    catch_unwind(|| read(bytes)).unwrap_or_else(|_| Err("it is damaged".into()))
}

fn explain(error: Error) -> String {
    match error {
        Error::Unsupported(_) => UNREAD.into(),
        error => format!("it is damaged ({error})"),
    }
}

fn too_long(rate: u32) -> String {
    format!("it is longer than {} minutes", MAX_FRAMES / rate.max(1) as usize / 60)
}

fn read(bytes: Vec<u8>) -> Result<Samples, String> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut format = symphonia::default::get_probe()
        .probe(&Hint::new(), stream, Default::default(), Default::default())
        .map_err(explain)?;
    let track = format.default_track(TrackType::Audio).ok_or(UNREAD)?;
    let parameters = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(UNREAD)?;
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &Default::default())
        .map_err(explain)?;
    let stated_rate = parameters.sample_rate.unwrap_or(48_000);
    let (track, mut samples) = (track.id, Samples { rate: 0, frames: Vec::new(), gaps: false });
    // Packets are cheap to count, so what is too long is refused before any is decoded.
    let (mut packets, mut length) = (Vec::new(), 0u64);
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) if packet.track_id == track => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            // Recorders that write as they go often leave a length that the file does not reach.
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) if packets.is_empty() => return Err(explain(error)),
            Err(_) => {
                samples.gaps = true;
                break;
            }
        };
        length = length.saturating_add(packet.dur.get());
        packets.push(packet);
        if length > MAX_FRAMES as u64 {
            return Err(too_long(stated_rate));
        }
    }
    let mut interleaved: Vec<f32> = Vec::new();
    for packet in packets {
        let Ok(decoded) = decoder.decode(&packet) else {
            samples.gaps = true;
            continue;
        };
        let (rate, channels) = (decoded.spec().rate(), decoded.num_planes().max(1));
        if !SOUND_RATES.contains(&rate) {
            let (least, most) = (SOUND_RATES.start(), SOUND_RATES.end());
            return Err(format!("its sample rate is {rate} Hz, outside {least} to {most}"));
        }
        if ![0, rate].contains(&std::mem::replace(&mut samples.rate, rate)) {
            return Err("its sample rate changes part of the way through; save it again".into());
        }
        decoded.copy_to_vec_interleaved(&mut interleaved);
        samples.frames.extend(interleaved.chunks_exact(channels).map(stereo));
        if samples.frames.len() > MAX_FRAMES {
            return Err(too_long(rate));
        }
    }
    if samples.frames.is_empty() { Err("it holds no sound".into()) } else { Ok(samples) }
}

/// Downmixes one frame to stereo. Channels beyond the front pair go to both sides.
fn stereo(frame: &[f32]) -> [i16; 2] {
    let sides = match frame {
        [left, right, rest @ ..] => {
            let middle = rest.iter().sum::<f32>() * FRAC_1_SQRT_2;
            let room = 1.0 + rest.len() as f32 * FRAC_1_SQRT_2;
            [(left + middle) / room, (right + middle) / room]
        }
        _ => [frame[0]; 2],
    };
    sides.map(|side| (side * 32768.0).round() as i16)
}
