# shellcheck shell=bash
# What the other scripts share: installing system packages and Rust targets. Sourced from the repository's root.

say() { printf '==> %s\n' "$*" >&2; }
die() { printf 'error: %s\n' "$*" >&2; exit 1; }
have() { command -v "$1" >/dev/null; }

# Debian's names. To build and run the studio: a linker, gamepads, sound, the libraries that a window loads, and a driver.
# shellcheck disable=SC2034  # read by the scripts that source this file
STUDIO_PACKAGES=(
    gcc libc6-dev pkg-config libudev-dev libasound2-dev
    libx11-6 libx11-xcb1 libxcursor1 libxi6 libxrandr2 libxkbcommon0 libxkbcommon-x11-0
    libvulkan1 mesa-vulkan-drivers libegl1 libegl-mesa0 libgles2 libgl1-mesa-dri
)
# To judge an APK and a bundle, and to read the library in them.
# shellcheck disable=SC2034
APK_PACKAGES=(aapt apksigner dexdump zipalign unzip binutils default-jdk-headless protobuf-compiler)

TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}

need_rust() {
    have cargo || PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    have cargo || die "Rust was not found. Install it with rustup, then run this again."
}

# install_packages NAME...: installs those that are missing, or on a system without apt lists them and goes on.
install_packages() {
    if ! have apt-get || ! have dpkg-query; then
        say "This is not a Debian system, so nothing is installed for you. If a step fails, install your"
        say "system's equivalents of: $*"
        return
    fi
    local name missing=() as_root=()
    for name; do
        [[ $(dpkg-query -W -f '${db:Status-Status} ' "$name" 2>/dev/null) =~ (^| )installed ]] || missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        have sudo || die "Ask an administrator to run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "Installing${as_root[*]:+ with sudo}: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq || say "Some package lists could not be updated. Trying those at hand."
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Where rustup cannot reach its server, it can wait for ever.
try_rustup() {
    have rustup || return 1
    if have timeout; then timeout "${RUSTUP_TIME_LIMIT:-180}" rustup "$@"; else rustup "$@"; fi
}

# need_component COMMAND COMPONENT
need_component() {
    cargo "$1" --version >/dev/null 2>&1 && return
    say "Installing Rust's $2"
    try_rustup component add "$2" || die "Install it with: rustup component add $2"
}

has_target() { [[ -d $(rustc --print target-libdir --target "$1") ]]; }

# need_target TRIPLE: installs Rust's standard library for it, or failing that builds one.
need_target() {
    has_target "$1" && return
    local private
    private=$TARGET_DIR/toolchain-$(rustc -V | cut -d' ' -f2)
    if [[ ! -d $private/lib/rustlib/$1/lib ]]; then
        say "Installing Rust's standard library for $1"
        try_rustup target add "$1" && has_target "$1" && return
        build_standard_library "$1" "$private"
    fi
    export PATH=$private/bin:$PATH
}

# build_standard_library TRIPLE FOLDER: adds it to a copy of the toolchain in FOLDER, leaving the real one alone.
build_standard_library() {
    local target=$1 private=$2 sysroot version
    sysroot=$(rustc --print sysroot)
    version=$(rustc -V | cut -d' ' -f2)
    [[ -x $sysroot/bin/cargo && $sysroot != /usr ]] || die "Install Rust with rustup, then: rustup target add $target"
    if [[ ! -x $private/bin/rustc ]]; then
        mkdir -p "$private"
        cp -a "$sysroot/lib" "$sysroot/bin" "$private/"
    fi
    if [[ ! -d $private/lib/rustlib/src/rust/library ]]; then
        have micromamba || die "rustup could not install it. Once it can, run: rustup target add $target"
        say "rustup could not install it. Installing rust-src $version from conda-forge into $private"
        micromamba create -y -q --no-deps -p "$private/rust-src" -c conda-forge "rust-src=$version" >&2
        cp -a "$private/rust-src/lib/rustlib/src" "$private/lib/rustlib/"
    fi

    say "Building the standard library for $target"
    local crate=$private/empty library=$private/lib/rustlib/$target/lib
    mkdir -p "$crate/src"
    printf '[package]\nname = "empty"\nedition = "2024"\n[workspace]\n' >"$crate/Cargo.toml"
    : >"$crate/src/lib.rs"
    # Bitcode is kept for the release player's link-time optimisation.
    PATH=$private/bin:$PATH RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Cembed-bitcode=yes cargo build --quiet --release \
        --manifest-path "$crate/Cargo.toml" --target-dir "$crate/target" --target "$target" \
        -Zbuild-std=std,panic_unwind
    mkdir -p "$library.new"
    cp "$crate/target/$target"/release/deps/*.{rlib,rmeta} "$library.new/"
    rm "$library.new"/libempty-*
    mv "$library.new" "$library"
}
