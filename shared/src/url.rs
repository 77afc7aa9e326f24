//! Which addresses a game may open. The studio checks them, and the player does again.

/// In bytes.
pub const MAX_URL: usize = 2048;

/// Accepts only a web page's address, or says what is wrong with it. It does not allocate.
pub fn check(url: &str) -> Result<(), &'static str> {
    let rest = url
        .split_once("://")
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("https") || scheme.eq_ignore_ascii_case("http"));
    match rest {
        None => Err("it must start with https:// or http://"),
        Some((_, rest)) if rest.is_empty() || rest.starts_with(['/', '?', '#']) => Err("it names no site"),
        _ if url.contains(|c: char| c.is_control() || c.is_whitespace() || c == '"') => {
            Err("it has a space, a quote or a line break; write a space as %20 and a quote as %22")
        }
        _ if url.len() > MAX_URL => Err("it is longer than 2048 bytes"),
        _ => Ok(()),
    }
}
