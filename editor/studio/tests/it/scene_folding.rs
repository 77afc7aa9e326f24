//! Folding the hierarchy's lines.

use eframe::egui::{Key, Modifiers};

use crate::scene_driver::{COINS, Designer};

#[test]
fn picking_an_entity_unfolds_all_of_its_parents() {
    let mut user = Designer::starts();
    user.moves((150.0, 60.0), (500.0, 130.0));
    (0..2).for_each(|_| user.presses(Modifiers::COMMAND, Key::G));
    user.settles();
    user.clicks("Fold group");
    user.clicks("Fold group 2");
    assert_eq!(user.sees("Fold group"), None);

    user.picks(COINS[0]);
    user.control("Fold group");
}
