//! The platformer's bot. It knows no level: it searches the real game for a way through that costs no heart,
//! so a recording that it makes also shows that every jump can be made and every star reached.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::Range;

use glam::Vec2;
use tickloft_sim::Snapshot;

use crate::harness::{Bot, Look, Outcome, Pad};

/// The search gives up after going on from this many footholds in one level.
const MOST_FOOTHOLDS: usize = 30_000;
/// No flight lasts this many ticks.
const LONGEST: u32 = 120;
/// Only a mushroom throws the hero up this fast, in pixels a second.
const THROWN: f32 = 400.0;
/// What things cost, as pixels still to go.
const TICK_COST: f32 = 0.5;
const JUMP_COST: f32 = 10.0;
const COIN_WORTH: f32 = 14.0;

pub fn win(bot: &mut Bot) -> Outcome {
    set_out(bot)?;
    for next in ["caves", "peak", "ending"] {
        clear_level(bot, true)?;
        bot.say(&format!(
            "expect found == 3, expect hearts == 3\npress \"onward\"\nexpect scene {next} within 60"
        ))?;
    }
    bot.say("wait 3 seconds\nexpect all_stars == 9, expect best > 5000, expect text \"@ending\"")
}

/// Two levels in German, with no detours for stars.
pub fn play(bot: &mut Bot) -> Outcome {
    bot.say("language de")?;
    set_out(bot)?;
    for next in ["caves", "peak"] {
        clear_level(bot, false)?;
        bot.say(&format!("press \"onward\"\nexpect scene {next} within 60"))?;
    }
    bot.say("wait 2 seconds\nexpect reached == 3")
}

/// Past the cut-scene and the title, and through the owl's dialogue.
fn set_out(bot: &mut Bot) -> Outcome {
    bot.say("wait 45\npress \"skip\"\nexpect scene title within 5")?;
    bot.say("wait 45\npress \"play\"\nwait 45\npress \"level\" 1\nexpect scene hills within 60")?;
    bot.say("hold right until screen dialogue")?;
    for _ in 0..4 {
        bot.say("wait 2.5 seconds, key Enter")?;
    }
    bot.say("expect no screen dialogue within 30")
}

fn clear_level(bot: &mut Bot, with_stars: bool) -> Outcome {
    bot.say("wait 20")?;
    for pad in bot.look.ahead(|look| search(look, with_stars))? {
        bot.step(pad)?;
    }
    bot.say("expect screen cleared within 4 seconds\nwait 45")
}

/// A way from one foothold to the next. It lasts until the hero stands again, or a mushroom throws it.
struct Stride {
    run: f32,
    /// The ticks in which it runs, and those for which it holds jump.
    running: Range<u32>,
    jumping: u32,
}

impl Stride {
    fn all() -> Vec<Self> {
        let mut all = vec![Self { run: 0.0, running: 0..0, jumping: 0 }];
        for run in [1.0, -1.0] {
            let ways = [(0..LONGEST, 0), (0..LONGEST, 7), (0..LONGEST, 22), (0..18, 22), (14..LONGEST, 22)];
            all.extend(ways.map(|(running, jumping)| Self { run, running, jumping }));
        }
        all
    }

    /// The pads that it took, unless it cost a heart.
    fn take(&self, look: &mut Look) -> Option<Vec<Pad>> {
        let (mut pads, least) = (Vec::new(), if self.run == 0.0 { 20 } else { 7 });
        let mut before = look.first("player")?;
        for tick in 0..LONGEST {
            let run = if self.running.contains(&tick) { self.run } else { 0.0 };
            let pad = Pad::default().axis("move", Vec2::X * run).hold("jump", tick < self.jumping);
            look.step(&pad);
            pads.push(pad);
            let Some(hero) = look.first("player") else { return look.first("poser").map(|_| pads) };
            if hero.health < before.health {
                return None;
            }
            let thrown = hero.velocity.y < -THROWN && before.velocity.y >= -THROWN;
            if thrown || tick + 1 >= least && hero.velocity.y == 0.0 {
                return Some(pads);
            }
            before = hero;
        }
        None
    }
}

struct Foothold {
    snapshot: Snapshot,
    /// The foothold before it, and the pads that led here.
    from: Option<(usize, Vec<Pad>)>,
    cost: f32,
}

/// The stars that are left, from left to right, and then the beacon.
fn goals(look: &mut Look, with_stars: bool) -> Vec<Vec2> {
    let stars = if with_stars { look.all("pickups/star") } else { Vec::new() };
    let mut goals: Vec<_> = stars.iter().chain(&look.all("beacon")).map(|goal| goal.position).collect();
    goals.sort_by(|a, b| a.x.total_cmp(&b.x));
    goals
}

fn way_through(mut from: Vec2, goals: &[Vec2]) -> f32 {
    let legs = goals.iter().map(|&goal| (goal - std::mem::replace(&mut from, goal)).abs().element_sum());
    // Each goal counts for itself too, so that taking a star is always progress.
    legs.map(|leg| leg + 200.0).sum()
}

/// Best first. The time is part of a foothold, since waiting brings a lift.
fn search(look: &mut Look, with_stars: bool) -> Outcome<Vec<Pad>> {
    let mut footholds = vec![Foothold { snapshot: look.game.snapshot(), from: None, cost: 0.0 }];
    let (mut open, mut seen) = (BinaryHeap::from([Reverse((0, 0))]), HashSet::new());
    let (strides, mut closest) = (Stride::all(), (i32::MAX, Vec2::ZERO));
    for _ in 0..MOST_FOOTHOLDS {
        let Some(Reverse((_, index))) = open.pop() else { break };
        for stride in &strides {
            look.game.restore(&footholds[index].snapshot)?;
            let Some(pads) = stride.take(look) else { continue };
            let goals = goals(look, with_stars);
            let Some(hero) = look.first("player") else {
                if goals.len() > 1 {
                    continue;
                }
                return Ok(retrace(&footholds, index, pads));
            };
            let place = (hero.position / 6.0).as_ivec2();
            if !seen.insert((place, look.game.tick() / 20, goals.len())) {
                continue;
            }
            let jump = if stride.jumping > 0 { JUMP_COST } else { 0.0 };
            let cost = footholds[index].cost + TICK_COST * pads.len() as f32 + jump;
            let left = way_through(hero.position, &goals);
            if (left as i32) < closest.0 {
                closest = (left as i32, hero.position);
            }
            let rank = cost + left - COIN_WORTH * look.value("coins") as f32;
            open.push(Reverse((rank as i32, footholds.len())));
            footholds.push(Foothold { snapshot: look.game.snapshot(), from: Some((index, pads)), cost });
        }
    }
    Err(format!("error: there seems to be no way on from {} in `{}`", closest.1, look.scene()).into())
}

fn retrace(footholds: &[Foothold], mut index: usize, last: Vec<Pad>) -> Vec<Pad> {
    let mut strides = vec![last];
    while let Some((before, pads)) = &footholds[index].from {
        strides.push(pads.clone());
        index = *before;
    }
    strides.into_iter().rev().flatten().collect()
}
