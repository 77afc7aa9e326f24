# shellcheck shell=bash
# What `compare` and `targets` share: the studio, a display, and results gathered over rounds. Sourcing it moves
# to the repository's root.

[[ ${TICKLOFT-} != */* ]] || TICKLOFT=$(realpath -m "$TICKLOFT")
[[ -z ${PEERS-} ]] || PEERS=$(realpath -m "$PEERS")
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

# on_own_display SCRIPT ARGUMENT...: runs the script again under Xvfb, unless this is that run.
on_own_display() {
    [[ -z ${ON_OWN_DISPLAY-} ]] || return 0
    install_packages "${STUDIO_PACKAGES[@]}" jq xvfb xauth
    # Xvfb must not inherit GALLIUM_NOOP, or it has no effect on the peers.
    exec env -u WAYLAND_DISPLAY -u GALLIUM_NOOP ON_OWN_DISPLAY=1 xvfb-run -a -s "-screen 0 640x480x24" "$@"
}

# Builds the studio unless TICKLOFT names one, and makes a scratch folder.
prepare() {
    [[ $ROUNDS =~ ^[1-9][0-9]*$ ]] || die "ROUNDS must be a whole number above 0."
    if [[ -z ${TICKLOFT-} ]]; then
        need_rust
        cargo build --release --locked
        TICKLOFT=$TARGET_DIR/release/tickloft
    fi
    have "$TICKLOFT" || die "TICKLOFT names $TICKLOFT, which is no program."
    SCRATCH=$(mktemp -d)
    trap 'rm -rf "$SCRATCH"' EXIT
    export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-$SCRATCH}
}

# among WORD LIST...
among() { [[ " ${*:2} " == *" $1 "* ]]; }

# bench PROJECT WARMUP FRAMES FLAG...
bench() { "$TICKLOFT" bench "projects/$1" --warmup "$2" --frames "$3" --json "${@:4}"; }

# record KEY COMMAND...: keeps the JSON object that the command prints. Its other output shows only if it fails.
record() {
    if ! "${@:2}" >"$SCRATCH/out" 2>"$SCRATCH/errors" || ! grep -q '^{' "$SCRATCH/out"; then
        cat "$SCRATCH/out" "$SCRATCH/errors" >&2
        die "$1 gave no result."
    fi
    ! grep -q 'debug build' "$SCRATCH/errors" || DEBUG_STUDIO=1
    sed -n '/^{/,$p' "$SCRATCH/out" | jq -c --arg key "$1" '. + {$key}' >>"$SCRATCH/results"
}

# report PROGRAM: runs a jq program on {KEY: [each round's result]}, with these functions.
report() {
    local model
    model=$(sed -n 's/^model name[^:]*: //p' /proc/cpuinfo | head -n 1)
    echo "${model:-$(uname -m)}, $(nproc) cores. Medians of interleaved rounds: $ROUNDS."
    [[ -z ${DEBUG_STUDIO-} ]] || echo "**$TICKLOFT is a debug build, so its figures say nothing about a release.**"
    # shellcheck disable=SC2016  # the variables are jq's
    jq -rs '
        def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
        def figure: if . >= 100 or . == 0 then round else pow(10; 2 - (log10 | floor)) as $unit | (. * $unit | round) / $unit end;
        def row: "| \(map(tostring) | join(" | ")) |";
        def heading: "", row, "|" + "---|" * length;
        def verdict: if . then "met" else "**missed**" end;
        group_by(.key) | map({key: .[0].key, value: .}) | from_entries | '"$1" "$SCRATCH/results"
}
