//! A desktop's default audio device.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};

use crate::host::speakers::{Feed, Speakers};

const OPENS_WITHIN: Duration = Duration::from_secs(2);

pub(crate) struct DefaultDevice;

impl Speakers for DefaultDevice {
    fn open(&self, feed: Feed, lost: Arc<AtomicBool>) -> Result<Box<dyn Any>, String> {
        // ALSA would print a screenful each time that it finds no card.
        #[cfg(target_os = "linux")]
        let _quiet = alsa::Output::local_error_handler();
        Ok(Box::new(open(feed, lost).map_err(|error| error.to_string())?))
    }
}

fn open(feed: Feed, lost: Arc<AtomicBool>) -> Result<Stream, cpal::Error> {
    let device = cpal::default_host().default_output_device().ok_or(ErrorKind::DeviceNotAvailable)?;
    let config = device.default_output_config()?;
    let build = match config.sample_format() {
        SampleFormat::I16 => build::<i16>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::U16 => build::<u16>,
        _ => build::<f32>,
    };
    let stream = build(&device, config.config(), feed, lost)?;
    stream.play()?;
    Ok(stream)
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut feed: Feed,
    lost: Arc<AtomicBool>,
) -> Result<Stream, cpal::Error> {
    let (channels, rate) = (usize::from(config.channels).max(1), config.sample_rate);
    let fill =
        move |samples: &mut [T], _: &_| interleave(samples, channels, |frames| feed.fill(frames, rate));
    let fail = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            lost.store(true, Relaxed);
        }
    };
    device.build_output_stream(config, fill, fail, Some(OPENS_WITHIN))
}

/// Fills the device's interleaved buffer. A mono device gets a downmix, and channels beyond two are silent.
fn interleave<T: SizedSample + FromSample<f32>>(
    samples: &mut [T],
    channels: usize,
    mut fill: impl FnMut(&mut [[f32; 2]]),
) {
    let mut buffer = [[0.0; 2]; 256];
    for part in samples.chunks_mut(buffer.len() * channels) {
        let frames = &mut buffer[..part.len() / channels];
        fill(frames);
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
    use super::*;

    #[test]
    fn stereo_reaches_a_device_with_any_number_of_channels() {
        for last in [&[12288][..], &[16384, 8192], &[16384, 8192, 0]] {
            let mut samples = vec![1i16; 400 * last.len()];
            interleave(&mut samples, last.len(), |frames| frames.fill([0.5, 0.25]));
            assert!(samples.chunks(last.len()).all(|frame| frame == last));
        }
    }
}
