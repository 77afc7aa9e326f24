//! Plays Last Harvest: it keeps away from pests, gathers gems, and takes weapons before anything else.

use glam::Vec2;

use crate::harness::{Bot, Look, Outcome, Pad};

/// Rows of the table in `scripts/upgrades.tick`, the most wanted first.
const WANTED: [f64; 9] = [2.0, 1.0, 4.0, 3.0, 0.0, 7.0, 5.0, 6.0, 8.0];
/// It keeps to a direction for this many ticks, which keeps the recording short.
const THINK_EVERY: u32 = 10;

pub fn win(bot: &mut Bot) -> Outcome {
    begin(bot)?;
    play_until(bot, "count pest > 2000")?;
    play_until(bot, "screen won")?;
    bot.say("expect best > 10000\nwait 1s\npress \"leave\"\nexpect scene title within 2s")
}

pub fn play(bot: &mut Bot) -> Outcome {
    bot.say("seed 7")?;
    begin(bot)?;
    play_until(bot, "left <= 85")?;
    bot.say("expect level > 3")
}

fn begin(bot: &mut Bot) -> Outcome {
    bot.say("wait 1s\npress \"play\"\nexpect scene field within 2s")
}

/// One round after another, won or lost, for `benches/seek`.
pub fn ten_minutes(bot: &mut Bot) -> Outcome {
    while bot.look.game.tick() < 10 * 60 * u64::from(bot.look.game.pack().settings().tick_rate) {
        bot.say("go field")?;
        play_on(bot, "screen won")?;
    }
    Ok(())
}

fn play_until(bot: &mut Bot, condition: &str) -> Outcome {
    play_on(bot, condition)?;
    bot.say(&format!("expect {condition}"))
}

/// Until the condition holds or the round is over.
fn play_on(bot: &mut Bot, condition: &str) -> Outcome {
    while !bot.holds(condition)? && !bot.look.is_open("lost") && !bot.look.is_open("won") {
        if bot.look.is_open("level_up") {
            let game = &bot.look.game;
            let offered = game.value(game.pack().value_named("offered").ok_or("no value `offered`")?);
            let best = WANTED.iter().find_map(|wanted| offered.iter().position(|row| row == wanted));
            bot.say(&format!("wait 30\npress \"card\" {}\nwait 2", best.unwrap_or(0) + 1))?;
        } else {
            let pad = Pad::default().axis("move", heading(&mut bot.look));
            (0..THINK_EVERY).try_for_each(|_| bot.step(pad.clone()))?;
        }
    }
    Ok(())
}

/// The best of sixteen directions and standing still, by where each leads in a third of a second.
fn heading(look: &mut Look) -> Vec2 {
    let Some(me) = look.first("hero").map(|hero| hero.position) else { return Vec2::ZERO };
    let mut pests = look.all("pest");
    pests.retain(|pest| pest.position.distance(me) < 120.0);
    let gem = look.nearest("loot", me).map(|gem| gem.position);
    let cost = |way: &Vec2| {
        let there = me + *way * 28.0;
        let danger: f32 = pests.iter().map(|pest| (-pest.position.distance(there) / 12.0).exp()).sum();
        danger * 900.0 + gem.map_or(0.0, |gem| gem.distance(there))
    };
    let ways = (0..16u8).map(|step| Vec2::from_angle(f32::from(step) * std::f32::consts::TAU / 16.0));
    ways.chain([Vec2::ZERO]).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default()
}
