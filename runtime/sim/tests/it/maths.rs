//! The maths of scripts: values that are known, noise, and streams of random numbers.

use crate::play::{Play, said};

fn logged(script: &str) -> Vec<String> {
    said(Play::new(r#"(script: "main")"#, &[("scripts/main.tick", script)]).run(2))
}

#[test]
fn functions_give_their_known_values_exactly() {
    let known = [
        "tan(45) == 1",
        "tan(-225) == -1",
        "tan(180) == 0",
        "abs(tan(60) - sqrt(3)) < 0.000000000000001",
        "asin(0.5) == 30",
        "asin(7) == 90",
        "acos(0.5) == 60",
        "acos(-1) == 180",
        "atan(1) == 45",
        "atan2(1, -1) == 135",
        "atan2(0, 0) == 0",
        "exp(0) == 1",
        "ln(exp(2)) == 2",
        "log2(1024) == 10",
        "log10(1000) == 3",
        "trunc(-1.7) == -1",
        "fract(-1.25) == 0.75",
        "fract(-0.00000000000000000001) < 1",
        "snap(23, 16) == 16",
        "snap(3, 0) == 3",
        "smoothstep(2, 4, 3) == 0.5",
        "smoothstep(2, 4, 9) == 1",
        "smoothstep(2, 2, 1) == 0",
        "inverse_lerp(10, 20, 25) == 1.5",
        "remap(5, 0, 10, 100, 50) == 75",
        "angle_between(350, 10) == 20",
        "angle_between(10, 350) == -20",
        "floor((1.5, -1.5)) == (1, -2)",
        "lerp((0, 2), (4, 4), 0.5) == (2, 3)",
        "clamp((9, -9), (0, 0), (5, 5)) == (5, 0)",
        "approach((0, 0), (30, 40), 5) == (3, 4)",
        "snap((23, 25), 16) == (16, 32)",
        "cross((1, 0), (0, 2)) == 2",
        "reflect((3, 4), (0, -9)) == (3, -4)",
        "limit_length((30, 40), 5) == (3, 4)",
        "limit_length((3, 4), 9) == (3, 4)",
    ];
    let script = String::from_iter(
        known.map(|fact| format!("on start {{ if not ({fact}) {{ log(\"{fact}\") }} }}\n")),
    );
    assert_eq!(logged(&script), [""; 0]);
}

#[test]
fn a_result_that_is_no_number_is_a_fault() {
    for call in ["tan(90)", "ln(0)", "log2(-1)", "exp(1000)"] {
        let lines = logged(&format!("on start {{ a = {call} }}"));
        assert!(lines[0].starts_with("1: the result is too large, or is not a number"), "{call}: {lines:?}");
    }
}

#[test]
fn noise_is_smooth_spread_out_and_the_same_everywhere() {
    let lines = logged(
        r#"on start {
            let low = 0; let high = 0; let sum = 0; let steepest = 0; let alike = 0
            for x in -30..30 { for y in -30..30 {
                let here = noise(x, y)
                low = min(low, here); high = max(high, here); sum += here
                steepest = max(steepest, abs(noise(x * 0.37 + 0.001, y * 0.37) - noise(x * 0.37, y * 0.37)))
                if here == noise(x, y, seed: 1) or here == noise(x, y, 1) or here == noise(x, y, octaves: 3) { alike += 1 }
            } }
            log("{low > -1 and low < -0.5} {high < 1 and high > 0.5} {abs(sum) < 100} {steepest < 0.004} {alike < 36}")
            log("{floor(noise(1.5, -2.25, 3, seed: 7, octaves: 4) * 1_000_000_000_000)}")
        }"#,
    );
    assert_eq!(lines, ["true true true true true", "275754341506"]);
}

#[test]
fn a_stream_follows_its_seed_alone() {
    let draws = |between: &str| {
        logged(&format!(
            r#"on start {{
                {between}
                seed_random(42, stream: 3)
                log("{{random(stream: 3)}} {{random_whole(1, 1000, stream: 3)}}")
                {between}
                log("{{chance(0.5, stream: 3)}} {{random(0, 1000, stream: 3)}}")
                log("{{random(0, 1000, stream: 15)}}")
                seed_random(42, stream: 3)
                log("{{random(stream: 3)}} {{random_whole(1, 1000, stream: 3)}}")
            }}"#
        ))
    };
    let quiet = draws("");
    assert_eq!(draws("a = random() + random(stream: 2); seed_random(5)"), quiet);
    assert_eq!(quiet[0], quiet[3]);
    // The twin has another seed until it is restored, and must then draw the same from a stream that was never used.
    let mut play = Play::new(
        r#"(script: "main")"#,
        &[("scripts/main.tick", "on after 0.1 { a = random(stream: 1); b = random(stream: 2) }")],
    );
    assert_ne!(play.run(20).value("a"), play.value("b"));
}
