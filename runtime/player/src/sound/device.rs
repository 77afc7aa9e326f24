//! Keeps a mixer on the system's default device, on a thread of its own: opens one, closes it for a pause,
//! and looks for another when it is lost, as when headphones are pulled out.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};

use super::{Controls, Mixer};
use crate::log::Warner;
use crate::worker::{Shift, Worker};

/// Between looks for a device, while there is none.
const RETRY: Duration = Duration::from_secs(2);
/// Between looks at the mixer's commands with no device, and at the device's health with one.
const POLL: Duration = Duration::from_millis(100);
/// Long enough for a fade to silence to leave the device's buffer.
const DRAIN: Duration = Duration::from_millis(120);

/// A mixer in a stream's callback. It goes home when the stream drops it, so the callback needs no lock.
struct Loan {
    mixer: Option<Mixer>,
    home: SyncSender<Mixer>,
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some(mixer) = self.mixer.take() {
            let _ = self.home.try_send(mixer);
        }
    }
}

pub(super) fn start(mixer: Mixer, controls: Arc<Controls>, warner: Warner) -> Option<Worker> {
    Worker::start("sound", warner, move |shift| {
        // ALSA would print a screenful each time that it finds no card.
        #[cfg(target_os = "linux")]
        let open = |loan, lost| {
            let _quiet = alsa::Output::local_error_handler();
            open(loan, lost)
        };
        keep(mixer, &controls, shift, open);
    })
}

/// `open` gives a stream, which plays until it is dropped and raises the flag if it fails.
fn keep<S>(
    mut mixer: Mixer,
    controls: &Controls,
    shift: &Shift,
    mut open: impl FnMut(Loan, Arc<AtomicBool>) -> Result<S, cpal::Error>,
) {
    let (home, returned): (_, Receiver<Mixer>) = sync_channel(1);
    let (mut next_try, mut warned) = (Instant::now(), false);
    let wanted = || !shift.is_over() && !controls.paused.load(Relaxed);
    while !shift.is_over() {
        if !wanted() || Instant::now() < next_try {
            mixer.idle();
            if wanted() {
                thread::park_timeout(POLL)
            } else {
                thread::park()
            }
            continue;
        }
        let (lost, began) = (Arc::new(AtomicBool::new(false)), Instant::now());
        match open(Loan { mixer: Some(mixer), home: home.clone() }, lost.clone()) {
            Ok(_stream) => {
                while wanted() && !lost.load(Relaxed) {
                    thread::park_timeout(POLL);
                }
                if lost.load(Relaxed) {
                    // At once, unless it failed as soon as it opened.
                    next_try = began + RETRY;
                } else {
                    controls.paused.fetch_or(shift.is_over(), Relaxed);
                    thread::sleep(DRAIN);
                }
            }
            Err(error) => {
                if !std::mem::replace(&mut warned, true) {
                    shift.warn(format_args!("the game is silent until there is an audio device ({error})"));
                }
                next_try = Instant::now() + RETRY;
            }
        }
        let Ok(back) = returned.recv_timeout(RETRY) else {
            return shift.warn("the audio device did not close, so the game is silent from now on");
        };
        mixer = back;
        mixer.hush();
    }
}

fn open(loan: Loan, lost: Arc<AtomicBool>) -> Result<Stream, cpal::Error> {
    let device = cpal::default_host().default_output_device().ok_or(ErrorKind::DeviceNotAvailable)?;
    let config = device.default_output_config()?;
    let build = match config.sample_format() {
        SampleFormat::I16 => build::<i16>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::U16 => build::<u16>,
        _ => build::<f32>,
    };
    let stream = build(&device, config.config(), loan, lost)?;
    stream.play()?;
    Ok(stream)
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut loan: Loan,
    lost: Arc<AtomicBool>,
) -> Result<Stream, cpal::Error> {
    let (channels, rate) = (usize::from(config.channels).max(1), config.sample_rate);
    let fill = move |samples: &mut [T], _: &_| {
        if let Some(mixer) = loan.mixer() {
            interleave(mixer, samples, channels, rate);
        }
    };
    let fail = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            lost.store(true, Relaxed);
        }
    };
    device.build_output_stream(config, fill, fail, Some(RETRY))
}

impl Loan {
    fn mixer(&mut self) -> Option<&mut Mixer> {
        self.mixer.as_mut()
    }
}

/// A device with one channel gets both sides, and one with more than two is silent on the rest.
fn interleave<T: SizedSample + FromSample<f32>>(
    mixer: &mut Mixer,
    samples: &mut [T],
    channels: usize,
    rate: u32,
) {
    let mut buffer = [[0.0; 2]; 256];
    for part in samples.chunks_mut(buffer.len() * channels) {
        let frames = &mut buffer[..part.len() / channels];
        mixer.fill(frames, rate);
        for (out, &mut [left, right]) in part.chunks_mut(channels).zip(frames) {
            out.fill(T::EQUILIBRIUM);
            match out {
                [first, second, ..] => (*first, *second) = (T::from_sample(left), T::from_sample(right)),
                _ => out[0] = T::from_sample((left + right) / 2.0),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rtrb::RingBuffer;
    use tickloft_shared::ids::SoundId;
    use tickloft_shared::pack::{Pack, Sound};

    use super::super::{Command, FADERS, Play};
    use super::*;
    use crate::log::Log;

    #[test]
    fn music_outlasts_a_missing_device_a_lost_one_and_a_pause() {
        let sounds = vec![Arc::new(Sound::new(8000, &[[16384, 8192]; 100]))];
        let (header, art, prefabs, scenes, pages) = Default::default();
        let pack = Pack { header, art, prefabs, scripts: Default::default(), scenes, pages, sounds };
        let ((mut commands, orders), controls) = (RingBuffer::new(4), Arc::new(Controls::default()));
        controls.gains[FADERS - 1].store(1f32.to_bits(), Relaxed);
        let (sound, repeat_from) = (SoundId(0), Some(0.0));
        let (volume, pitch, pan, fade) = (1.0, 1.0, 0.0, 0.0);
        let music =
            Play { sound, bus: None, music: true, volume, pitch, pan, priority: 0, fade, repeat_from };
        assert!(commands.push(Command::Play(music)).is_ok());

        // The first look finds nothing. Each later one finds a device with one more channel.
        let (mixer, theirs) = (Mixer::new(&pack, orders, controls.clone()), controls.clone());
        let ((opened, devices), mut channels) = (sync_channel(4), 0..);
        let open = move |mut loan: Loan, lost| {
            let channels = channels.next().filter(|&count| count > 0).ok_or(ErrorKind::DeviceNotAvailable)?;
            let mut samples = vec![1i16; 400 * channels];
            interleave(loan.mixer().unwrap(), &mut samples, channels, 8000);
            opened.send((samples, lost)).unwrap();
            Ok(loan)
        };
        let log = Log::start().unwrap();
        let worker =
            Worker::start("sound", log.warner(), move |shift| keep(mixer, &theirs, shift, open)).unwrap();
        let next = || devices.recv_timeout(Duration::from_secs(60)).unwrap();

        let (mono, lost) = next();
        assert!(mono[0] < 200 && mono[399] == 12288, "{mono:?}");
        lost.store(true, Relaxed);
        assert_eq!(next().0[798..], [16384, 8192]);
        let surround = std::iter::repeat_with(|| {
            for paused in [true, false] {
                controls.paused.store(paused, Relaxed);
                worker.wake();
                thread::sleep(DRAIN);
            }
            devices.try_recv().ok()
        });
        assert_eq!(surround.take(200).flatten().next().unwrap().0[1197..], [16384, 8192, 0]);
    }
}
