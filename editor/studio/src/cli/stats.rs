//! `tickloft stats`: prints the timings of a running player, or of a capture.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::json;
use tickloft_export::Job;
use tickloft_player::Timings;
use tickloft_player::link::{Address, Client, Status};
use tickloft_player::profile::{Capture, Session};
use tickloft_shared::link::{Message, News};

use super::file::OutputFile;
use super::{Context, Failure, Outcome, job, report};
use crate::operations::{phone, trace};

/// Print the timings of a running player, or of a capture
#[derive(clap::Args)]
pub(super) struct Args {
    /// The address that the player printed when it started
    #[arg(long, value_name = "ADDR")]
    connect: Option<Address>,
    /// The phone that the game runs on [default, without --connect: the only one]
    #[arg(long, value_name = "SERIAL", conflicts_with = "connect")]
    device: Option<String>,
    /// Read this capture, of any release, in place of a player
    #[arg(long, value_name = "FILE", conflicts_with_all = ["connect", "device", "frames", "capture", "timeout"])]
    open: Option<PathBuf>,
    /// Also write the capture's recording
    #[arg(long, value_name = "FILE", requires = "open")]
    record: Option<PathBuf>,
    /// Frames to gather
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = report::frame_count())]
    frames: u32,
    /// Also save them, with the run's recording and pack, as a capture that the editor opens
    #[arg(long, value_name = "FILE")]
    capture: Option<PathBuf>,
    /// Also write them as a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Give up after this long without a frame
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

pub(super) fn run(args: Args, context: &Context) -> Outcome {
    if let Some(path) = &args.open {
        return open(path, &args, context);
    }
    let (frames, timeout) = (args.frames as usize, Duration::from_secs(args.timeout.into()));
    let [capture_file, trace_file] =
        [&args.capture, &args.trace].map(|path| path.as_deref().map(OutputFile::create).transpose());
    let (capture_file, trace_file, job) = (capture_file?, trace_file?, job::start());
    let (desktop, phone);
    let client = match args.connect {
        Some(address) => {
            desktop = Client::connect(address);
            &desktop
        }
        None => {
            phone = phone::watch(args.device.as_deref(), &job)?;
            &phone.client
        }
    };
    let mut session = Session::default();
    let timings = gather(client, &mut session, frames, timeout, &job, context)?;
    let no_run = "the player did not say which run this is";
    if let Some(file) = trace_file {
        let capture = session.capture().ok_or(no_run)?;
        file.write(|out| Ok(trace::write_capture(capture, out)?))?;
    }
    if let Some(file) = capture_file {
        let asked = Instant::now();
        while session.capture().is_some_and(|capture| capture.pack().is_none()) && job.check().is_ok() {
            if asked.elapsed() > timeout {
                context.note("warning: the game's pack did not come, so the capture has its timings alone");
                break;
            }
            session.poll(client);
            std::thread::sleep(Duration::from_millis(10));
        }
        let capture = session.capture().ok_or(no_run)?;
        file.write(|out| Ok(out.write_all(&capture.to_bytes())?))?;
    }
    report::print(&timings, context);
    Ok(())
}

fn open(path: &Path, args: &Args, context: &Context) -> Outcome {
    let capture = Capture::open(path)?;
    if let Some(path) = &args.record {
        let recording = capture.recording().ok_or("the capture has no recording")?;
        OutputFile::create(path)?.write(|out| Ok(out.write_all(&recording)?))?;
    }
    if let Some(path) = &args.trace {
        OutputFile::create(path)?.write(|out| Ok(trace::write_capture(&capture, out)?))?;
    }
    capture.log.iter().for_each(|line| context.note(report::console_line(line)));
    let log = capture.log.iter().map(|line| {
        let (file, number) = line.source.clone().unzip();
        json!({ "level": line.level.name(), "file": file, "line": number, "text": line.text })
    });
    let (mut json, text) = report::render(&capture.timings(), report::Footprint::default());
    (json["log"], json["recorded_ticks"]) = (log.collect(), capture.ticks().into());
    context.result(json, format_args!("{text}\nRecording: {} ticks", capture.ticks()));
    Ok(())
}

/// Collects `frames` frames from a player. If the game stops early, the frames so far are still kept to print.
fn gather(
    client: &Client,
    session: &mut Session,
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
            Some(Message::News { news: News::Log(line), .. }) => context.note(report::console_line(line)),
            Some(other) => timings.apply(other),
            None => {}
        }
        let (is_frame, cancelled) = (matches!(message, Some(Message::Frame(_))), job.check().is_err());
        message.and_then(|message| session.apply(message));
        if !cancelled && is_frame {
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
