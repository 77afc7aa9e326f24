//! Plays Emberdeep: it walks from room to room, and in a fight tries a move before it makes it.

use std::collections::{HashMap, VecDeque};

use glam::{IVec2, Vec2};
use tickloft_shared::game::TileShape;

use crate::harness::{Bot, Look, Outcome, Pad};

/// The side of a cell of its search for a way, in pixels: half of a tile.
const CELL: f32 = 40.0;
/// How far it keeps from the middles of props, and from walls.
const PROP_CLEARANCE: f32 = 62.0;
const WALL_CLEARANCE: f32 = 24.0;
const PROPS: [&str; 6] = ["props/pillar", "props/brazier", "fragile", "chest", "stand", "pedlar"];
/// In a fight it keeps to a choice for this many ticks, having looked twice as far ahead.
const THINK_EVERY: u32 = 12;
/// A little less than the sword's reach.
const FIGHTING_DISTANCE: f32 = 130.0;
/// About how far the hero runs in `THINK_EVERY` ticks.
const STRIDE: f32 = 70.0;
/// Near enough to a chest or a stand.
const BESIDE: f32 = 82.0;
const STEPS: [(i32, i32); 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];
const MOST_TICKS: u64 = 5 * 60 * 60;

pub fn win(bot: &mut Bot) -> Outcome {
    begin(bot)?;
    for next in ["depth == 2", "depth == 3"] {
        loot(bot)?;
        explore_until(bot, next)?;
    }
    go_shopping(bot)?;
    explore_until(bot, "wins == 1")?;
    bot.say("expect screen won within 3s\nwait 1s\npress \"leave\"\nexpect scene title within 2s")
}

pub fn play(bot: &mut Bot) -> Outcome {
    bot.say("seed 7")?;
    begin(bot)?;
    loot(bot)?;
    explore_until(bot, "run_seconds > 65")?;
    bot.say("expect slain > 20")
}

pub fn shop(bot: &mut Bot) -> Outcome {
    bot.say("seed 2\nsave depth 3\nsave gold 10\nstart depths\nwait 2")?;
    go_shopping(bot)?;
    bot.say("expect count for_sale < 3, expect text \"You need more gold\"")
}

/// It walks into a fight, and stands there.
pub fn lose(bot: &mut Bot) -> Outcome {
    bot.say("save hearts 2\nsave gold 30\nstart depths\nwait 2")?;
    explore_until(bot, "count gate > 0")?;
    bot.say("expect screen lost within 30s\nexpect savings == 15\nwait 20\npress \"again\"")?;
    bot.say("expect hearts == 6 within 1s\nexpect gold == 15, expect savings == 0")
}

fn begin(bot: &mut Bot) -> Outcome {
    bot.say("wait 1s\npress \"play\"\nexpect scene depths within 2s\nwait 1s")
}

fn loot(bot: &mut Bot) -> Outcome {
    visit(bot, "chest")?;
    let pad = Pad::default().axis("move", way_to(&mut bot.look, "chest"));
    bot.play("count shut == 0", 60, |_| pad.clone())
}

/// Buys one thing after another, until it is refused.
fn go_shopping(bot: &mut Bot) -> Outcome {
    while bot.look.first("for_sale").is_some() {
        visit(bot, "for_sale")?;
        bot.say("wait 20")?;
        let (gold, price) = (bot.look.value("gold"), bot.look.value("offer_price"));
        let left = if price <= gold { gold - price } else { gold };
        bot.say(&format!("press \"buy\", wait 2\nexpect gold == {left}"))?;
        if left == gold {
            break;
        }
    }
    Ok(())
}

/// Takes the well if it is open, and otherwise goes to the oldest room that it has not seen: the way down is made first.
fn explore_until(bot: &mut Bot, condition: &str) -> Outcome {
    while !bot.holds(condition)? {
        let goal = bot.look.first("well").or_else(|| bot.look.first("unexplored"));
        advance(bot, goal.map_or(Vec2::ZERO, |goal| goal.position), 30.0)?;
    }
    bot.say(&format!("expect {condition}\nwait 2"))
}

fn visit(bot: &mut Bot, name: &str) -> Outcome {
    let goal = bot.look.first(name).ok_or(format!("error: there is no {name}"))?.position;
    while hero(&mut bot.look).distance(goal) > BESIDE + CELL / 2.0 || is_shut_in(&mut bot.look) {
        advance(bot, goal, BESIDE)?;
    }
    Ok(())
}

/// Makes one move of a fight, or else walks until it arrives or a fight begins.
fn advance(bot: &mut Bot, goal: Vec2, within: f32) -> Outcome {
    if bot.look.value("hearts") == 0.0 || bot.look.game.tick() > MOST_TICKS {
        return Err("error: the bot has died or is stuck".into());
    }
    if bot.look.value("hearts") <= 2.0 && bot.holds("slots[4] == Potion")? {
        bot.say("press \"bag\", wait 15\npress \"slot\" 4, press \"use\", press \"done\", wait 2")?;
    }
    if is_shut_in(&mut bot.look) {
        let pad = best_move(&mut bot.look);
        return (0..THINK_EVERY).try_for_each(|_| bot.step(pad.clone()));
    }
    let depth = bot.look.value("depth");
    for point in find_way(&mut bot.look, goal, within).ok_or(format!("error: there is no way to {goal}"))? {
        let mut pad = Pad::default();
        for tick in 0..20 {
            let gap = point - hero(&mut bot.look);
            if is_shut_in(&mut bot.look) || bot.look.value("depth") != depth {
                return Ok(());
            } else if gap.length() < CELL / 2.0 {
                break;
            } else if tick % 6 == 0 {
                // Eight directions keep the recording short.
                pad = Pad::default().axis("move", (gap.normalize() * 1.2).round());
            }
            bot.step(pad.clone())?;
        }
    }
    bot.step(Pad::default())
}

fn hero(look: &mut Look) -> Vec2 {
    look.first("hero").map_or(Vec2::ZERO, |hero| hero.position)
}

fn way_to(look: &mut Look, name: &str) -> Vec2 {
    let me = hero(look);
    look.nearest(name, me).map_or(Vec2::ZERO, |other| (other.position - me).normalize_or_zero())
}

fn is_shut_in(look: &mut Look) -> bool {
    look.first("gate").is_some()
}

/// The points of a shortest way to near the goal.
fn find_way(look: &mut Look, goal: Vec2, within: f32) -> Option<Vec<Vec2>> {
    let props: Vec<_> = PROPS.iter().flat_map(|name| look.all(name)).map(|prop| prop.position).collect();
    let start = (hero(look) / CELL).round().as_ivec2();
    let is_free = |point: Vec2| {
        // A fight can leave it among props, so its first step may pass closer to them.
        let is_first_step = point.distance(start.as_vec2() * CELL) <= CELL;
        let corners = [Vec2::ONE, -Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
        corners.iter().all(|corner| look.game.tile_at(point + *corner * WALL_CLEARANCE) == TileShape::Empty)
            && props
                .iter()
                .all(|prop| prop.distance(point) > if is_first_step { CELL } else { PROP_CLEARANCE })
    };
    let (mut came_from, mut open) = (HashMap::from([(start, start)]), VecDeque::from([start]));
    while let Some(cell) = open.pop_front() {
        if (cell.as_vec2() * CELL).distance(goal) <= within {
            let back = std::iter::successors(Some(cell), |cell| (*cell != start).then(|| came_from[cell]));
            let mut way: Vec<_> = back.map(|cell| cell.as_vec2() * CELL).collect();
            way.reverse();
            return Some(way);
        }
        for next in STEPS.map(|step| cell + IVec2::from(step)) {
            if !came_from.contains_key(&next) && is_free(next.as_vec2() * CELL) {
                came_from.insert(next, cell);
                open.push_back(next);
            }
        }
    }
    None
}

/// Of standing still and eight directions, the one that ends nearest to sword's length and costs no heart.
fn best_move(look: &mut Look) -> Pad {
    let me = hero(look);
    let Some(foe) = look.nearest("foe", me).map(|foe| foe.position) else { return Pad::default() };
    let attack = Pad::default().axis("aim", (foe - me).normalize_or_zero());
    let attack = attack.hold("beam", look.value("charge") >= 10.0);
    let mut ways: Vec<_> = STEPS.iter().map(|&step| IVec2::from(step).as_vec2().normalize()).collect();
    ways.retain(|way| look.game.tile_at(me + *way * STRIDE) == TileShape::Empty);
    ways.push(Vec2::ZERO);
    let miss = |way: &Vec2| ((me + *way * STRIDE).distance(foe) - FIGHTING_DISTANCE).abs();
    ways.sort_by(|a, b| miss(a).total_cmp(&miss(b)));
    let mut pads = ways.into_iter().map(|way| attack.clone().axis("move", way));
    pads.find(|pad| is_safe(look, pad)).unwrap_or_else(|| attack.hold("dash", true))
}

fn is_safe(look: &mut Look, pad: &Pad) -> bool {
    let hearts = look.value("hearts");
    look.ahead(|look| {
        (0..2 * THINK_EVERY).all(|_| {
            look.step(pad);
            look.value("hearts") >= hearts
        })
    })
}
