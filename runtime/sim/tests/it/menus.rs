//! HUDs and menus: layout, touch, focus, scrolling and the stack.

use glam::{Vec2, vec2};
use tickloft_shared::game::Button;
use tickloft_sim::{InputEvent, PointerPhase};

use crate::play::{Play, near, widget};

const PROJECT: (&str, &str) = (
    "project.ron",
    r##"(
        name: "Test",
        start: "main",
        scaling: Expand,
        styles: [(name: "box", fill: "#334455", radius: 4, border: 1, outline: 1)],
        values: [
            (name: "a"), (name: "b"), (name: "ticks"), (name: "fired"),
            (name: "level", kind: Whole, scope: Run),
            (name: "reached", kind: Whole, start: 20),
            (name: "stars", kind: Whole, scope: Run, count: 30, index: "level", starts: [3, 2]),
            (name: "place", kind: Scene, count: 30, index: "level", scenes: ["main", "other"]),
        ],
    )"##,
);

const WORLD: &str = r#"rules: [
    (on: Always, then: [Add(value: "ticks")]),
    (on: Pressed(action: "fire"), then: [Add(value: "fired")]),
    (on: Pressed(action: "jump"), then: [Add(value: "fired")]),
    (on: Pressed(action: "pause"), then: [Open(screen: "menu")]),
]"#;

const LEVELS: &str = r#"(widgets: [(
    name: "list", size: (0, 100), scroll: true, layout: Grid(columns: 5), gap: 10,
    children: [(
        text: "{level}:{stars}", style: "box", size: (60, 40), repeat: (count: 30, value: "level"),
        enabled: [(value: "level", is: AtMost, other: "reached")],
        press: [Add(value: "stars"), GoTo(value: "place")],
    )],
)])"#;

/// A game that starts with the screen "first", and opens "menu" on Escape.
fn play(first: &str, menu: &str) -> Play {
    let files =
        [PROJECT, ("screens/first.ron", first), ("screens/menu.ron", menu), ("scenes/other.ron", "()")];
    let mut play = Play::new(&format!(r#"(screens: ["first"], {WORLD})"#), &files);
    play.run(1);
    play
}

fn middle(play: &Play, name: &str) -> Vec2 {
    let widget = widget(play, name);
    widget.min.midpoint(widget.max)
}

fn touch(play: &mut Play, name: &str) {
    let at = middle(play, name);
    play.finger(1, PointerPhase::Down, at.x, at.y).finger(1, PointerPhase::Up, at.x, at.y).run(2);
}

fn focused(play: &Play) -> String {
    play.game.widgets().into_iter().rfind(|widget| widget.focused).unwrap().text
}

#[test]
fn widgets_keep_to_the_safe_area_of_any_screen() {
    let mut play = play(
        r#"(role: Hud, widgets: [
            (name: "corner", anchor: TopLeft, offset: (4, 6), size: (20, 10)),
            (name: "row", anchor: Bottom, stretch: Wide, layout: Row, gap: 10, padding: (5, 5), children: [
                (name: "fixed", size: (100, 30)), (name: "rest", stretch: Both),
                (size: (50, 50), shown: [(value: "a")]),
            ]),
        ])"#,
        "()",
    );
    near(widget(&play, "corner").min, 4.0, 6.0, 0.01);
    near(widget(&play, "rest").min, 115.0, 325.0, 0.01);
    near(widget(&play, "rest").max, 635.0, 355.0, 0.01);
    play.screen(2520, 1080, [120, 0, 0, 30]).run(1);
    near(widget(&play, "corner").min, 132.0, 18.0, 0.01);
    near(widget(&play, "row").max, 2520.0, 1050.0, 0.01);
}

#[test]
fn layout_runs_again_only_when_a_bound_value_or_the_screen_changes() {
    let hud = r#"(role: Hud, widgets: [(text: "{a}", size: (50, 50), press: [Add(value: "a")])])"#;
    let mut play = play(hud, "()");
    assert_eq!(play.run(100).game.layouts(), 1);
    assert!(play.value("ticks") > 100.0, "a value that it does not show changed all along");
    touch(&mut play, "0");
    assert_eq!(widget(&play, "1").text, "1");
    assert_eq!(play.run(20).game.layouts(), 2);
    assert_eq!(play.screen(800, 360, [0; 4]).run(20).game.layouts(), 3);
}

#[test]
fn a_menu_pauses_the_world_and_swallows_touches_and_keys_until_back() {
    let menu = r#"(pause: true, widgets: [(text: "go", press: [Add(value: "a")])])"#;
    let mut play = play("(role: Hud)", menu);
    let ticks = play.press(Button::Escape).run(2).value("ticks");
    play.release(Button::Escape).finger(1, PointerPhase::Down, 5.0, 5.0).run(3);
    play.finger(1, PointerPhase::Up, 5.0, 5.0).tap(Button::Space).run(5);
    assert_eq!([play.value("ticks"), play.value("fired"), play.value("a")], [ticks, 0.0, 1.0]);
    // Escape is also the pause action, which must not open the menu again.
    play.press(Button::Escape).run(30);
    assert!(play.game.widgets().is_empty() && play.value("ticks") > ticks && play.pool("menus").live == 1);
    assert_eq!(play.tap(Button::Space).run(2).value("fired"), 1.0);
}

#[test]
fn back_is_the_games_in_a_menu_that_it_acts_on_and_otherwise_the_phones() {
    let project = r#"(name: "Test", start: "main", actions: [(name: "pause", buttons: [P])])"#;
    let scene =
        r#"(screens: ["first"], rules: [(on: Pressed(action: "pause"), then: [Open(screen: "menu")])])"#;
    let start = |first| {
        let files = [("project.ron", project), ("screens/first.ron", first), ("screens/menu.ron", "()")];
        let mut play = Play::new(scene, &files);
        play.run(1);
        play
    };
    assert!(!start("()").game.hears_back(), "a title with no use for it");
    assert!(start("(back: [Quit])").game.hears_back());
    let mut play = start("(role: Hud)");
    assert!(!play.game.hears_back());
    assert!(play.tap(Button::P).run(2).game.hears_back());
    assert!(!play.tap(Button::Back).run(2).game.hears_back());
}

#[test]
fn a_hud_takes_only_the_touches_on_its_buttons() {
    let hud = r#"(role: Hud, widgets: [(name: "button", size: (50, 50), press: [Add(value: "a")])])"#;
    let mut play = play(hud, "()");
    play.finger(7, PointerPhase::Down, 5.0, 5.0).run(1);
    touch(&mut play, "button");
    play.finger(7, PointerPhase::Up, 5.0, 5.0).run(2);
    touch(&mut play, "button");
    assert_eq!([play.value("a"), play.value("fired")], [2.0, 1.0]);
}

#[test]
fn a_press_that_slides_off_or_is_cancelled_does_nothing() {
    let mut play = play(r#"(widgets: [(style: "box", size: (50, 50), press: [Add(value: "a")])])"#, "()");
    let resting = play.drawn().to_vec();
    play.finger(1, PointerPhase::Down, 320.0, 180.0).run(2);
    assert_ne!(play.drawn()[0].tint, resting[0].tint, "it shows that it is held");
    play.finger(1, PointerPhase::Up, 500.0, 180.0);
    play.finger(1, PointerPhase::Down, 320.0, 180.0).finger(1, PointerPhase::Cancel, 320.0, 180.0);
    play.finger(1, PointerPhase::Down, 320.0, 180.0).send(InputEvent::ReleaseAll).run(8);
    assert_eq!((play.value("a"), play.drawn()[0].tint), (0.0, resting[0].tint));
}

#[test]
fn no_tap_is_lost_or_doubled_at_any_frame_rate() {
    for rate in [15.0, 30.0, 60.0, 90.0, 144.0] {
        let mut play = play(r#"(widgets: [(size: (50, 50), press: [Add(value: "a")])])"#, "()");
        for _ in 0..10 {
            play.finger(1, PointerPhase::Down, 320.0, 180.0).finger(1, PointerPhase::Up, 320.0, 180.0);
            play.tap(Button::Enter).game.frame(1.0 / rate, &mut ());
        }
        (0..rate as u32).for_each(|_| _ = play.game.frame(1.0 / rate, &mut ()));
        assert_eq!(play.value("a"), 20.0, "at {rate} Hz");
    }
}

#[test]
fn toggles_and_sliders_answer_to_touch_keys_and_a_stick() {
    let menu = r#"(widgets: [(layout: Column, children: [
        (text: "switch", kind: Toggle(value: "a")),
        (name: "slider", size: (218, 0), kind: Slider(value: "b", max: 10, steps: 10)),
    ])])"#;
    let mut play = play(menu, "()");
    assert_eq!(play.tap(Button::PadSouth).run(1).value("a"), 1.0);
    touch(&mut play, "switch");
    touch(&mut play, "slider");
    assert_eq!([play.value("a"), play.value("b")], [0.0, 5.0]);
    assert_eq!(play.tap(Button::Left).run(1).value("b"), 4.0);
    let stick = |x| InputEvent::Stick { stick: tickloft_shared::game::Stick::Left, value: vec2(x, 0.0) };
    assert_eq!(play.send(stick(1.0)).run(10).value("b"), 5.0);
    assert_eq!(play.run(90).value("b"), 10.0, "a held direction repeats");
    let at = middle(&play, "slider");
    play.send(stick(0.0)).finger(1, PointerPhase::Down, at.x, at.y).finger(1, PointerPhase::Move, 0.0, 0.0);
    assert_eq!(play.run(2).value("b"), 0.0);
}

#[test]
fn a_repeated_cell_reads_and_sets_its_own_item_of_a_list() {
    let mut play = play(LEVELS, "()");
    assert!(widget(&play, "20:0").enabled && !widget(&play, "21:0").enabled);
    touch(&mut play, "7:0");
    assert_eq!((play.value("level"), widget(&play, "7:1").in_view), (7.0, true));
    assert_eq!(widget(&play, "1:3").text, "1:3");
    touch(&mut play, "2:2");
    assert_eq!((play.game.pack().scene_named("other"), play.value("stars")), (Some(play.game.scene()), 3.0));
}

#[test]
fn a_list_is_clipped_follows_a_drag_flies_on_and_presses_nothing() {
    let mut play = play(LEVELS, "()");
    let (start, list) = (middle(&play, "8:0"), widget(&play, "list"));
    let clip = play.game.draw_list().screen_batches.iter().find_map(|batch| batch.clip).unwrap();
    assert_eq!((clip.origin.as_vec2(), clip.size.as_vec2()), (list.min, list.max - list.min));
    play.finger(1, PointerPhase::Down, start.x, start.y).run(1);
    for step in 1..=5u8 {
        play.finger(1, PointerPhase::Move, start.x, start.y - 12.0 * f32::from(step)).run(1);
    }
    near(middle(&play, "8:0"), start.x, start.y - 60.0, 0.01);
    play.finger(1, PointerPhase::Up, start.x, start.y - 60.0).run(120);
    assert!(middle(&play, "8:0").y < start.y - 120.0 && play.value("level") == 0.0);
    play.send(InputEvent::Wheel(50.0)).run(1);
    assert_eq!(widget(&play, "30:0").max.y, list.max.y, "it stops at its end");
    let locked = middle(&play, "28:0");
    touch(&mut play, "28:0");
    assert_eq!((play.value("level"), middle(&play, "28:0")), (0.0, locked));
}

#[test]
fn keys_move_the_focus_through_a_grid_past_no_lock_and_keep_it_in_view() {
    let mut play = play(LEVELS, "()");
    assert_eq!(focused(play.tap(Button::Right).tap(Button::Right).tap(Button::Down).run(3)), "8:0");
    assert_eq!(focused(play.press(Button::PadDown).run(90).release(Button::PadDown)), "18:0");
    assert!(widget(&play, "18:0").in_view && !widget(&play, "3:0").in_view);
    assert_eq!(play.tap(Button::Tab).tap(Button::Enter).run(2).value("level"), 19.0);
}

#[test]
fn a_menu_fades_in_and_out_and_back_leaves_the_one_that_a_scene_starts_with() {
    let first = r#"(widgets: [(name: "open", size: (9, 9), press: [Open(screen: "menu")])])"#;
    let mut play = play(first, r##"(backdrop: "#000000", seconds: 0.1, ease: Linear)"##);
    let alpha = |play: &mut Play| {
        play.drawn().iter().find(|drawn| drawn.tint.0[0] == 0).map_or(0, |drawn| drawn.tint.alpha())
    };
    let coming = play.tap(Button::Enter).watch(8, alpha);
    assert!(coming.is_sorted() && (1..100).contains(&coming[0]) && coming[7] == 255, "{coming:?}");
    let going = play.tap(Button::Back).tap(Button::Back).watch(9, alpha);
    assert!(going.iter().rev().is_sorted() && going[0] > 150 && going[8] == 0, "{going:?}");
    assert_eq!(widget(&play, "open").screen, "first");
}

#[test]
fn a_pause_menu_answers_at_once_in_slow_motion() {
    let hud = r#"(role: Hud, widgets: [(name: "slow", size: (9, 9), press: [TimeScale(to: 0.05), Open(screen: "menu")])])"#;
    let mut play = play(hud, r#"(pause: true, widgets: [(text: "go", press: [Add(value: "a")])])"#);
    touch(&mut play, "slow");
    play.tap(Button::Enter).game.frame(2.0 / 60.0, &mut ());
    assert_eq!(play.value("a"), 1.0);
}
