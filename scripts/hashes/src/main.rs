//! Prints the state hash of every scene of a pack after some steps of seeded input, and then the hashes of each
//! recording. Two processors, or two builds, must print the same.
//!
//! Usage: `hashes PACK TICKS [RECORDING...]`

use std::error::Error;
use std::sync::Arc;

use tickloft_shared::Vec2;
use tickloft_shared::game::{Button, Stick};
use tickloft_shared::ids::SceneId;
use tickloft_shared::pack::Pack;
use tickloft_shared::replay::Replay;
use tickloft_sim::{Game, InputEvent, Options, Playback};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, ticks, recordings @ ..] = arguments.as_slice() else {
        return Err("usage: hashes PACK TICKS [RECORDING...]".into());
    };
    let pack = Arc::new(Pack::from_bytes(&std::fs::read(path)?)?);
    for (id, scene) in (0..).map(SceneId).zip(&pack.scenes) {
        let mut game =
            Game::new(Arc::clone(&pack), Options { scene: Some(id), seed: 7, ..Options::default() })?;
        // Thousands of rigid bodies take minutes under an emulator, so they get a tenth of the steps.
        let is_heavy = game.pools().any(|pool| pool.name == "body_contacts" && pool.capacity > 5000);
        for tick in 0..ticks.parse::<u32>()? / if is_heavy { 10 } else { 1 } {
            let noise = (tick / 15).wrapping_mul(0x9e37_79b9);
            let value = Vec2::new((noise >> 24) as f32, (noise >> 16 & 255) as f32) / 128.0 - 1.0;
            game.input(InputEvent::Stick { stick: Stick::Left, value });
            game.input(InputEvent::Button { button: Button::Space, down: noise >> 12 & 1 == 1 });
            game.input(InputEvent::Button { button: Button::X, down: noise >> 13 & 3 != 0 });
            game.step_frame(&mut ());
            if let Some(next) = game.pending_scene() {
                game.load_scene(next)?;
            }
        }
        println!("{:016x} {}", game.hash(), scene.name);
    }
    for path in recordings {
        let replay = Replay::from_bytes(&std::fs::read(path)?)?;
        let mut game = Game::new(Arc::clone(&pack), Options::default().starting_as(&replay.start, &pack))?;
        let mut playback = Playback::new(&pack).keeping_hashes();
        playback.skip_to(u64::MAX, &replay, &mut game)?;
        let last = playback.state_hash(&mut game);
        // A difference that heals before the end still shows in this.
        let all = playback.hashes().iter().fold(0u64, |all, (_, hash)| all.rotate_left(1) ^ hash);
        println!("{last:016x} {all:016x} {path}, {} ticks", game.tick());
        if replay.outcome.other_simulation().is_some() {
            return Err(format!("{path} has the hashes of another release; bless it").into());
        } else if let Some((agreed, differed)) = playback.mismatch() {
            return Err(
                format!("{path} differs from its recording between ticks {agreed} and {differed}").into()
            );
        }
    }
    Ok(())
}
