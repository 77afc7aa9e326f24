//! `tickloft stats`: prints a running player's timings.

use std::time::{Duration, Instant};

use tickloft_export::Job;
use tickloft_player::Timings;
use tickloft_player::link::{Address, Client, Status};
use tickloft_shared::link::Message;

use super::{Context, Failure, Outcome, job, report};
use crate::phone;

/// Print a running player's timings
#[derive(clap::Args)]
pub(super) struct Args {
    /// The address that the player printed when it started
    #[arg(long, value_name = "ADDR")]
    connect: Option<Address>,
    /// The phone that the game runs on [default, without --connect: the only one]
    #[arg(long, value_name = "SERIAL", conflicts_with = "connect")]
    device: Option<String>,
    /// Frames to gather
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = report::frame_count())]
    frames: u32,
    /// Give up after this long without a frame
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    let (frames, timeout) = (args.frames as usize, Duration::from_secs(args.timeout.into()));
    let job = job::start();
    let timings = match args.connect {
        Some(address) => gather(&Client::connect(address), frames, timeout, &job, context)?,
        None => gather(&phone::watch(args.device.as_deref(), &job)?.client, frames, timeout, &job, context)?,
    };
    report::print(&timings, context);
    Ok(())
}

/// If the game stops part of the way, the frames so far are still worth printing.
fn gather(
    client: &Client,
    frames: usize,
    timeout: Duration,
    job: &Job,
    context: &Context,
) -> Result<Timings, Failure> {
    let mut timings = Timings::new(frames);
    let mut last_frame = Instant::now();
    while timings.frames().len() < frames {
        let message = client.receive(Duration::from_millis(100));
        match &message {
            Some(Message::Log(line)) => context.note(format_args!("warning: {}", report::printable(line))),
            Some(other) => timings.apply(other),
            None => {}
        }
        let cancelled = job.check().is_err();
        if !cancelled && let Some(Message::Frame(_)) = message {
            last_frame = Instant::now();
            continue;
        }
        let why = match client.status() {
            Status::Rejected(why) => return Err(report::printable(&why).into()),
            _ if cancelled => "cancelled".into(),
            _ if last_frame.elapsed() < timeout => continue,
            Status::Connected => {
                "the game is not drawing; bring it to the front and unlock the screen".into()
            }
            Status::Waiting(why) => format!("no game answers: {why}; start it, and try again"),
        };
        if timings.frames().is_empty() {
            return Err(Failure::Problem(why));
        }
        context.note(format_args!("warning: only {} of {frames} frames came; {why}", timings.frames().len()));
        break;
    }
    Ok(timings)
}
