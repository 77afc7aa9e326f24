//! Names for new parts of a file.

/// `stem`, or if that is taken, with the first number that is not: `arm_2`.
pub fn numbered(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut all = (1..).map(|number| if number == 1 { stem.to_owned() } else { format!("{stem}_{number}") });
    all.find(|name| !is_taken(name)).unwrap_or_default()
}
