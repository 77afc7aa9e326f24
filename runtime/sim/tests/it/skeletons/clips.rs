//! Playing, fading, blending and layering clips, and their signals.

use tickloft_sim::LoadError;

use super::{ARM, ART, angles, arm};
use crate::play::{Play, about, said};

#[test]
fn a_cross_fade_drops_whole_turns_and_one_that_is_interrupted_makes_no_jump() {
    let script = r#"on start { animate("back", fade: 1)
        wait 0.5
        animate("bend", fade: 0.25) }"#;
    let mut play = arm(r#"clip: "down""#, script, "");
    let seen = play.watch(90, |play| angles(play)[0]);
    about(seen[14], 25.0, 0.1);
    let turned = |pair: &[f32]| ((pair[1] - pair[0] + 540.0) % 360.0 - 180.0).abs();
    assert!(seen.windows(2).all(|pair| turned(pair) < 25.0), "{seen:?}");
    about(seen[50], -30.0, 0.1);
    // It played once, and handed back to the component's clip.
    about(seen[89], 90.0, 0.1);
}

#[test]
fn two_clips_blend_in_step_over_a_length_between_theirs() {
    let mut play = arm("", r#"on start { blend_clips("turn", "slow", 0.5, fade: 0) }"#, "");
    // Half of the two seconds: 60° of the one, and 30° of the other.
    about(angles(play.run(60))[0], 45.0, 0.1);
    about(angles(play.run(90))[0], 22.5, 0.1);
}

#[test]
fn a_layer_moves_only_its_own_bones_by_its_weight_and_an_additive_one_adds() {
    let script = r#"on start { animate("bend", fade: 0, layer: "arms")
        wait 0.2
        set_layer_weight("arms", 0.5)
        wait 0.8
        animate("bend", fade: 0, layer: "shake") }"#;
    let mut play = arm(r#"clip: "down""#, script, "");
    for (steps, expected) in
        [(6, [90.0, 150.0]), (12, [90.0, 120.0]), (36, [90.0, 90.0]), (12, [60.0, 120.0])]
    {
        let found = angles(play.run(steps));
        (0..2).for_each(|at| about(found[at], expected[at], 0.1));
    }
}

#[test]
fn each_signal_is_sent_once_as_its_time_passes_however_the_clip_repeats() {
    for (clip, steps, expected) in
        [("turn", 125, [3.0, 2.0, 0.0]), ("bend", 90, [0.0, 1.0, 1.0]), ("sway", 125, [4.0, 2.0, 0.0])]
    {
        let scene = format!(
            r#"(entities: [(components: [Skeleton(rig: "arm", clip: "{clip}")], rules: [(on: Signal(signal: "one"), then: [Add(value: "a")]),
            (on: Signal(signal: "two"), then: [Add(value: "b")]), (on: ClipEnd, then: [Add(value: "c")])])])"#
        );
        let mut play = Play::new(&scene, &[ART, ("rigs/arm.ron", ARM)]);
        play.run(steps);
        assert_eq!(["a", "b", "c"].map(|name| play.value(name)), expected, "{clip}");
    }
}

#[test]
fn a_frame_between_two_steps_shows_the_time_between_and_curves_are_followed() {
    let mut play = arm(r#"clip: "sway""#, "", "");
    let ease = |time: f32| 80.0 * tickloft_shared::game::Curve::In.progress(time / 0.5);
    play.run(20).game.frame(1.5 / 60.0, &mut ());
    about(angles(&play)[0], ease(20.5 / 60.0), 0.05);
    play.game.frame(0.0, &mut ());
    (0..20).for_each(|_| _ = play.game.frame(1.0 / 60.0, &mut ()));
    about(angles(&play)[0], ease(19.5 / 60.0), 0.05);
}

#[test]
fn a_script_sees_a_cut_and_a_seek_at_once_and_is_told_of_what_the_rig_lacks() {
    let script = r#"on start {
        animate("turn", fade: 0)
        seek_clip(2.75)
        a = bone_angle("lower")
        b = bone_position("lower", (10, 0)).y
        if is_animating("turn") and not is_animating("slow") { c = clip_time() }
        aim("hand", (0, 0))
    }"#;
    let mut play = arm("", script, "");
    play.run(1);
    for (name, expected) in [("a", 90.0), ("b", 150.0), ("c", 0.75)] {
        about(play.value(name) as f32, expected, 0.01);
    }
    let log = said(&mut play);
    assert!(
        log.len() == 1 && log[0].starts_with("7: ") && log[0].contains("no such bone with a constraint"),
        "{log:?}"
    );
}

#[test]
fn a_script_s_own_names_win_over_those_that_skeletons_brought() {
    let script = "struct bone { size: number }
        var skin = 2
        fn aim(by: number) -> number { return by * skin }
        fn rig(of: bone) -> number { return of.size }
        on start { a = aim(rig(bone(size: 4))) }";
    assert_eq!(arm("", script, "").run(1).value("a"), 8.0);
}

#[test]
fn a_snapshot_fits_a_rig_with_other_keys_and_not_one_that_has_lost_a_clip() {
    let with = |clips: &str| {
        let rig = format!(r#"(bones: [(name: "x")], clips: [{clips}])"#);
        let spare = r#"(clips: [(name: "a"), (name: "b")])"#;
        let scene = r#"(entities: [(components: [Skeleton(rig: "r", clip: "b")]), (components: [Skeleton(rig: "spare")])])"#;
        Play::new(scene, &[("rigs/r.ron", rig.as_str()), ("rigs/spare.ron", spare)])
    };
    let snapshot = with(r#"(name: "a"), (name: "b")"#).run(30).game.snapshot();
    let mut shorter = with(r#"(name: "a"), (name: "b", seconds: 0.1)"#);
    shorter.game.restore(&snapshot).unwrap();
    shorter.game.step_frame(&mut ());
    assert_eq!(with(r#"(name: "b")"#).game.restore(&snapshot), Err(LoadError::SnapshotMisfit));
}
