//! Widgets that are dragged and dropped.

use tickloft_sim::PointerPhase::{Down, Move, Up};

use crate::play::{Play, said, widget};

const HUD: &str = r##"(role: Hud, widgets: [
    (anchor: Bottom, layout: Row, scroll: true, size: (200, 60), fill: "#222222", children: [
        (name: "card", repeat: (count: 8, value: "a"), size: (50, 60), fill: "#ff0000", press: [Add(value: "coins")]),
    ]),
    (anchor: Top, layout: Row, children: [
        (name: "slot", repeat: (count: 2, value: "b"), size: (50, 50), accepts: ["card"]),
        (name: "rack", size: (50, 50), fill: "#222222", accepts: ["gem"], receive: [Set(value: "c", to: 7)]),
    ]),
    (name: "gem", anchor: Left, size: (30, 30), drag: [Add(value: "c")],
        drop: [Spawn(prefab: "dot", at: Pointer), Destroy(who: Other)]),
])"##;

const SCRIPT: &str = r#"
on widget_drag "card" { log("drag {amount}"); if amount == 4 { cancel_drag() } }
on widget_drop "card" { log("drop {amount} {pointer()} {other != none}") }
on widget_drag_end "card" { log("end") }
on widget_receive "slot" { log("{dragged_copy()} on {amount}") }
on tap { log("tap") }"#;

fn table() -> Play {
    let scene = r#"(script: "s", screens: ["hud"], camera: (position: (1320, 180)), entities: [
        (tags: ["foe"], position: (1400, 150), components: [Collider], rules: [(on: Receive, then: [Add(value: "coins", amount: 10)])]),
    ])"#;
    Play::new(scene, &[("screens/hud.ron", HUD), ("scripts/s.tick", SCRIPT), crate::play::DOT])
}

#[test]
fn a_widget_is_dropped_on_a_widget_that_accepts_it_or_on_the_world() {
    let mut play = table();
    let mut heard = |text| said(play.say(text)).join(", ");
    assert_eq!(heard("drag from widget card 3 to widget slot 2"), "drag 3, 3 on 2, end");
    assert_eq!(
        heard("drag from widget card 2 to entity foe, expect coins == 10"),
        "drag 2, drop 2 (1400, 150) true, end"
    );
    assert_eq!(heard("drag from widget card to widget rack, expect c == 0"), "drag 1, end");
    assert_eq!(heard("drag from widget card 4 to widget slot"), "drag 4, end");
    assert_eq!(
        heard("finger 0 down widget card, finger 0 move 200 99 in 2, finger 0 cancel, wait 1"),
        "drag 1, end"
    );
    assert_eq!(heard("tap widget card, expect coins == 11"), "");
}

#[test]
fn rules_hear_a_widget_being_dragged_and_dropped() {
    table().say(
        "drag from widget gem to widget rack, expect c == 7, expect count dot == 0
        drag from widget gem to entity foe, expect c == 8, expect count foe == 0, expect x of dot == 1400",
    );
}

#[test]
fn a_drag_along_a_list_scrolls_it_unless_the_finger_has_rested() {
    let mut play = table();
    assert_eq!(said(play.say("drag from widget card 3 after 0.6s to 240 330")), ["drag 3", "end"]);
    assert_eq!(widget(&play, "card").min.x, 220.0);
    assert_eq!(said(play.say("drag from widget card 3 to 245 330")), [""; 0]);
    assert!(widget(&play, "card").min.x <= 120.0);
    play.say("wheel -9 at 320 330");
    assert_eq!(widget(&play, "card").min.x, 220.0);
}

#[test]
fn a_dragged_widget_is_drawn_last_and_unclipped_and_then_glides_back() {
    let mut play = table();
    let resting = play.run(1).drawn().len();
    let last_y = |play: &Play| play.drawn().last().unwrap().position.y;
    play.finger(1, Down, 245.0, 330.0).finger(1, Move, 375.0, 25.0).run(2);
    let held = last_y(&play);
    assert!(held < 60.0 && play.game.draw_list().screen_batches.last().unwrap().clip.is_none());
    assert!((held + 1.0..300.0).contains(&last_y(play.finger(1, Up, 375.0, 25.0).run(3))));
    assert_eq!(play.run(10).drawn().len(), resting);
}
