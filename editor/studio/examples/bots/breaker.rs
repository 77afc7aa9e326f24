//! Plays the tutorial's brick breaker: it meets the ball so that it leaves for a brick.

use glam::Vec2;

use crate::harness::{Bot, Look, Outcome, Pad};

/// The furthest that the ball's middle gets to the left and the right.
const WALLS: (f32, f32) = (5.0, 635.0);

/// Where the ball comes down to `y`, if nothing but the walls is in its way.
fn landing(position: Vec2, velocity: Vec2, y: f32) -> f32 {
    let (width, x) = (WALLS.1 - WALLS.0, position.x + velocity.x * (y - position.y) / velocity.y);
    WALLS.1 - ((x - WALLS.0).rem_euclid(2.0 * width) - width).abs()
}

fn steer(look: &mut Look) -> Option<Pad> {
    let (paddle, ball) = (look.first("player")?.position, look.first("ball")?);
    (ball.velocity.y > 0.0 && ball.position.y > 140.0).then_some(())?;
    let x = landing(ball.position, ball.velocity, paddle.y - 10.0);
    let way = look.nearest("brick", Vec2::new(x, paddle.y))?.position - Vec2::new(x, paddle.y);
    let side = (way.x.atan2(-way.y).to_degrees() / 55.0).clamp(-0.8, 0.8);
    let gap = x - side * 36.0 - paddle.x;
    Some(Pad::default().drag(Vec2::X * gap.round().clamp(-16.0, 16.0)))
}

pub fn win(bot: &mut Bot) -> Outcome {
    bot.say("expect count brick == 48, expect lives == 3")?;
    bot.say("wait until lives == 2  # With nobody at the paddle.")?;
    bot.play("count brick == 0", 20_000, |look| steer(look).unwrap_or_default())?;
    bot.step(Pad::default())?;
    bot.say("expect screen over within 1 second, expect score > 480")?;
    bot.say("press \"Play again\"")?;
    bot.say("expect count brick == 48 within 1 second, expect lives == 3")
}
