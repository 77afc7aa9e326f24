//! With `parsed-shaders`, parses each WGSL file of `src/` into naga's own form, for `src/shaders.rs` to embed.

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

    println!("cargo::rerun-if-changed=src");
    for entry in fs::read_dir("src")? {
        let entry = entry?;
        let path = entry.path();
        if path.extension().is_some_and(|extension| extension == "wgsl") {
            let text = fs::read_to_string(&path)?;
            let module = naga::front::wgsl::parse_str(&text)
                .map_err(|error| error.emit_to_string_with_path(&text, &path.to_string_lossy()))?;
            fs::write(
                Path::new(&env::var("OUT_DIR")?).join(entry.file_name()),
                postcard::to_allocvec(&module)?,
            )?;
        }
    }
    Ok(())
}
