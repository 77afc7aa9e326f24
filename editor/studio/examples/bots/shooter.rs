//! Flies the shooter as a person might: it looks ten times a second, and assumes that bullets fly straight.

use glam::Vec2;
use tickloft_sim::Sighting;

use crate::harness::{Bot, Look, Outcome, Pad};

const TICKS_PER_LOOK: u32 = 6;
/// The ship's speed in pixels a second, and the share of it that is left while it focuses.
const SPEED: f32 = 440.0;
const FOCUSED: f32 = 0.45;
/// Where it prefers to be, and the corners of where it may go.
const HOME: Vec2 = Vec2::new(360.0, 1040.0);
const ROOM: (Vec2, Vec2) = (Vec2::new(30.0, 500.0), Vec2::new(690.0, 1240.0));
/// What hurts, and how near its centre the ship is hit.
const THREATS: [(&str, f32); 3] = [("bullet", 14.0), ("bullets/globe", 24.0), ("enemy", 50.0)];
/// With no way safer than this, it uses a flare.
const CORNERED: f32 = 12.0;

pub fn win(bot: &mut Bot) -> Outcome {
    take_off(bot)?;
    for goal in ["zone == 2", "zone == 3", "phase == 1", "phase == 2", "phase == 3", "screen victory"] {
        fly(bot, goal)?;
    }
    bot.say("expect hearts >= 1\nexpect guns == 5\nexpect best > 100000\nwait 60")
}

/// The first two zones.
pub fn play(bot: &mut Bot) -> Outcome {
    bot.say("seed 7")?;
    take_off(bot)?;
    fly(bot, "zone == 2")?;
    fly(bot, "zone == 3")
}

fn take_off(bot: &mut Bot) -> Outcome {
    bot.say("expect scene title\nwait 45\npress \"play\"\nexpect scene flight within 2 seconds")
}

fn fly(bot: &mut Bot, until: &str) -> Outcome {
    let (mut pad, mut ticks) = (Pad::default(), 0..);
    bot.play(until, 60 * 60, |look| {
        if ticks.next().is_some_and(|tick| tick % TICKS_PER_LOOK == 0) {
            pad = choose(look);
        }
        pad.clone()
    })
}

fn choose(look: &mut Look) -> Pad {
    let Some(ship) = look.first("player").map(|ship| ship.position) else { return Pad::default() };
    let goal = goal(look, ship);
    let mut threats = Vec::new();
    for (name, radius) in THREATS {
        let near = look.all(name).into_iter().filter(|one| one.position.distance(ship) < 380.0);
        threats.extend(near.map(|one| (one, radius)));
    }
    let ways =
        (0..9u8).map(|n| Vec2::new(f32::from(n % 3) - 1.0, f32::from(n / 3) - 1.0).normalize_or_zero());
    let rated = ways.flat_map(|way| [(way, true), (way, false)]).map(|(way, focus)| {
        let velocity = way * SPEED * if focus { FOCUSED } else { 1.0 };
        let danger = danger(ship, velocity, &threats);
        let astray = ((ship + velocity * 0.1 - goal) * Vec2::new(1.0, 0.4)).length();
        (danger + astray / 60.0, danger, way, focus)
    });
    let Some((_, danger, way, focus)) = rated.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Pad::default();
    };
    Pad::default().axis("move", way).hold("focus", focus).hold("flare", danger > CORNERED)
}

/// A gift if one is in reach, or else the place below the most pressing target.
fn goal(look: &mut Look, ship: Vec2) -> Vec2 {
    if let Some(gift) = look.nearest("gift", ship) {
        return gift.position.max(Vec2::new(0.0, 700.0));
    }
    let targets =
        ["enemies/lantern", "queen", "enemy"].into_iter().filter_map(|name| look.nearest(name, ship));
    let mut ahead = targets.filter(|target| (0.0..ship.y).contains(&target.position.y));
    ahead.next().map_or(HOME, |target| Vec2::new(target.position.x + target.velocity.x * 0.4, HOME.y))
}

/// How close threats come over the next 0.4 seconds, if the ship flies for half of that. Sooner is worse.
fn danger(ship: Vec2, velocity: Vec2, threats: &[(Sighting, f32)]) -> f32 {
    let at = |step: u8| {
        let seconds = f32::from(step) / 30.0;
        let place = (ship + velocity * seconds.min(0.2)).clamp(ROOM.0, ROOM.1);
        let gaps = threats
            .iter()
            .map(|(one, radius)| place.distance(one.position + one.velocity * seconds) - radius);
        gaps.map(|gap| (1.0 - gap / 22.0).max(0.0).powi(3)).sum::<f32>() * (0.5 - seconds) * 10.0
    };
    (1..=12).map(at).sum()
}
