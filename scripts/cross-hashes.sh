# shellcheck shell=bash
# Compares state hashes between this computer and another processor. Sourced after scripts/setup.sh.

# compare_hashes TARGET TOOLS QEMU: every scene and recording of the sample projects must give the same hashes in a
# debug build here and in a build for TARGET, which Debian's TOOLS-gcc links and QEMU runs. That build is a release,
# unless CROSS_PROFILE is `dev`.
compare_hashes() {
    local target=$1 tools=$2 qemu=$3 profile=${CROSS_PROFILE:-release}
    local packs=$TARGET_DIR/cross-hashes linker=${1^^} project pid pids=()
    need_target "$target"
    build_debug_programs
    env "CARGO_TARGET_${linker//-/_}_LINKER=$tools-gcc" \
        cargo build --locked --profile "$profile" --package tickloft-hashes --target "$target"
    # Side by side, since each uses one core.
    for project in projects/*/project.ron; do
        compare_project "$(dirname "$project")" "$packs" "$qemu" -L "/usr/$tools" "$TARGET_DIR/$target/${profile/dev/debug}/hashes" &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid"; done
}

# The examples bring in the features that the tests were built with, so that nothing is compiled twice.
build_debug_programs() { cargo build --locked --workspace --bin tickloft --bin hashes --examples; }

# compare_project FOLDER PACKS PROGRAM...: 600 ticks of each of its scenes, and its recordings, here and with PROGRAM.
compare_project() {
    local project=$1 arguments=("$2/${1##*/}.pack" 600) here there
    "$TARGET_DIR/debug/tickloft" export pack "$project" -o "${arguments[0]}" >/dev/null
    mapfile -t -O 2 arguments < <(find "$project" -name '*.replay' | sort)
    here=$("$TARGET_DIR/debug/hashes" "${arguments[@]}")
    there=$("${@:3}" "${arguments[@]}")
    [[ -n $here ]] || die "$project gave no hashes."
    diff <(echo "$here") <(echo "$there") || die "$project plays differently with ${*: -1}."
    echo "$here"
}
