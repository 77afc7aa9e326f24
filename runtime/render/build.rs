//! With `parsed-shaders`, parses the built-in programs into naga's own form, for `src/shaders.rs` to embed.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "parsed-shaders")]
    if let Err(error) = parse_shaders() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

#[cfg(feature = "parsed-shaders")]
fn parse_shaders() -> Result<(), Box<dyn std::error::Error>> {
    use std::{env, fs, path::Path};

    let mut programs = Vec::new();
    for (name, text) in tickloft_shaders::built_in() {
        let text = text();
        let module = naga::front::wgsl::parse_str(&text)
            .map_err(|error| error.emit_to_string_with_path(&text, &name))?;
        programs.push((name, postcard::to_allocvec(&module)?));
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("programs"), postcard::to_allocvec(&programs)?)?)
}
