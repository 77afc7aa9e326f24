//! The simplest bot: it heads for the nearest coin.

use crate::harness::{Bot, Outcome, Pad};

pub fn coins(bot: &mut Bot) -> Outcome {
    bot.say("expect count coin == 3")?;
    bot.play("count coin == 0", 1200, |look| {
        let Some(me) = look.first("player") else { return Pad::default() };
        let way = look.nearest("coin", me.position).map(|coin| coin.position - me.position);
        Pad::default().axis("move", way.unwrap_or_default())
    })?;
    bot.say("expect score == 3")?;
    bot.say("expect count coin == 3 within 3 seconds  # The scene starts again.")
}
