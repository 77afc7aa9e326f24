//! Aseprite's blend modes on straight-alpha pixels, rounded as it rounds them.

use super::Rgba;

/// The highest blend mode, Divide. Modes are known by their numbers in the file.
pub(super) const LAST_MODE: u16 = 18;

/// Multiplies two levels from 0 to 255, as fractions of 255.
pub(super) fn times(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

/// Divides two levels from 0 to 255, as fractions of 255, and clamps the result to 255.
fn over(a: i32, b: i32) -> i32 {
    match a {
        0 => 0,
        _ if a >= b => 255,
        _ => (a * 255 + b / 2) / b,
    }
}

pub(super) fn blend(mode: u16, under: Rgba, above: Rgba, opacity: u8) -> Rgba {
    if above[3] == 0 {
        return under;
    }
    let plain = cover(under, above, opacity);
    if mode == 0 || mode > LAST_MODE || under[3] == 0 {
        return plain;
    }
    let [r, g, b] = match mode {
        12..=15 => by_color(mode, under, above),
        _ => [0, 1, 2].map(|at| by_channel(mode, under[at].into(), above[at].into()) as u8),
    };
    let mixed = cover(under, [r, g, b, above[3]], opacity);
    // The blend mode applies in proportion to the backdrop's alpha.
    let (below, both) = (under[3].into(), times(under[3].into(), times(above[3].into(), opacity.into())));
    towards(towards(plain, mixed, below), mixed, both)
}

fn cover(under: Rgba, above: Rgba, opacity: u8) -> Rgba {
    let (below, alpha) = (i32::from(under[3]), times(above[3].into(), opacity.into()));
    if below == 0 || alpha == 255 {
        return [above[0], above[1], above[2], alpha as u8];
    }
    let together = alpha + below - times(below, alpha);
    let channel = |at: usize| {
        let from = i32::from(under[at]);
        (from + (i32::from(above[at]) - from) * alpha / together) as u8
    };
    [channel(0), channel(1), channel(2), together as u8]
}

fn towards(from: Rgba, to: Rgba, share: i32) -> Rgba {
    std::array::from_fn(|at| {
        (i32::from(from[at]) + times(i32::from(to[at]) - i32::from(from[at]), share)) as u8
    })
}

fn by_channel(mode: u16, under: i32, above: i32) -> i32 {
    let screen = |a, b| a + b - times(a, b);
    let hard_light =
        |base, light| if light < 128 { times(base, 2 * light) } else { screen(base, 2 * light - 255) };
    match mode {
        1 => times(under, above),
        2 => screen(under, above),
        3 => hard_light(above, under), // Overlay
        4 => under.min(above),
        5 => under.max(above),
        6 => over(under, 255 - above),       // Colour dodge
        7 => 255 - over(255 - under, above), // Colour burn
        8 => hard_light(under, above),
        9 => soft_light(f64::from(under) / 255.0, f64::from(above) / 255.0),
        10 => (under - above).abs(),
        11 => under + above - 2 * times(under, above), // Exclusion
        16 => (under + above).min(255),
        17 => (under - above).max(0),
        _ => over(under, above),
    }
}

fn soft_light(base: f64, light: f64) -> i32 {
    let lifted = if base <= 0.25 { ((16.0 * base - 12.0) * base + 4.0) * base } else { base.sqrt() };
    let reach = if light <= 0.5 { base * (1.0 - base) } else { lifted - base };
    ((base + (2.0 * light - 1.0) * reach) * 255.0 + 0.5) as i32
}

/// Red, green and blue, from 0 to 1.
type Color = [f64; 3];

/// The hue, saturation, colour and luminosity modes: each takes that from `above` and the rest from `under`.
fn by_color(mode: u16, under: Rgba, above: Rgba) -> [u8; 3] {
    let [under, above] = [under, above].map(|[r, g, b, _]| [r, g, b].map(|level| f64::from(level) / 255.0));
    let ends = |[r, g, b]: Color| (r.min(g).min(b), r.max(g).max(b));
    let saturation = |color| ends(color).1 - ends(color).0;
    let (color, lit_like) = match mode {
        12 => (saturated(above, saturation(under)), under),
        13 => (saturated(under, saturation(above)), under),
        14 => (above, under),
        _ => (under, above),
    };
    let lift = luminosity(lit_like) - luminosity(color);
    let mut color = color.map(|level| level + lift);
    let (light, (least, most)) = (luminosity(color), ends(color));
    if least < 0.0 {
        color = color.map(|level| light + (level - light) * light / (light - least));
    }
    if most > 1.0 {
        color = color.map(|level| light + (level - light) * (1.0 - light) / (most - light));
    }
    color.map(|level| (level * 255.0) as u8)
}

fn luminosity([r, g, b]: Color) -> f64 {
    0.3 * r + 0.59 * g + 0.11 * b
}

/// Sets a colour's saturation. Where channels are equal, Aseprite can pick one channel as two of least, middle and
/// most. That shows in its pictures, so they are chosen as it chooses them.
fn saturated(mut color: Color, saturation: f64) -> Color {
    let [r, g, b] = color;
    let least = if r < g.min(b) { 0 } else { 2 - usize::from(g < b) };
    let most = if r > g.max(b) { 0 } else { 2 - usize::from(g > b) };
    let middle = match (r > g, g > b) {
        (true, false) if r > b => 2,
        (false, true) if b > r => 2,
        (true, false) | (false, true) => 0,
        _ => 1,
    };
    let range = color[most] - color[least];
    color[middle] = if range > 0.0 { (color[middle] - color[least]) * saturation / range } else { 0.0 };
    color[most] = if range > 0.0 { saturation } else { 0.0 };
    color[least] = 0.0;
    color
}
