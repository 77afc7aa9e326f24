# shellcheck shell=bash
# Compares state hashes between this computer and another processor. Sourced after scripts/setup.sh.

# compare_hashes TARGET TOOLS QEMU: every scene and recording of the sample projects must give the same hashes in a
# debug build here and in a build for TARGET, which Debian's TOOLS-gcc links and QEMU runs. That build is a release,
# unless CROSS_PROFILE is `dev`.
compare_hashes() {
    local target=$1 tools=$2 qemu=$3 profile=${CROSS_PROFILE:-release}
    local packs=$TARGET_DIR/cross-hashes linker=${1^^} project
    need_target "$target"
    # The same selection as the tests', so that nothing is compiled twice.
    cargo build --locked --workspace --all-targets
    env "CARGO_TARGET_${linker//-/_}_LINKER=$tools-gcc" \
        cargo build --locked --profile "$profile" --package tickloft-hashes --target "$target"
    for project in projects/*/project.ron; do
        project=$(basename "$(dirname "$project")")
        "$TARGET_DIR/debug/tickloft" export pack "projects/$project" -o "$packs/$project.pack"
    done
    # Side by side, since each uses one core.
    print_hashes "$packs" "$TARGET_DIR/debug/hashes" >"$packs/here.txt" &
    print_hashes "$packs" "$qemu" -L "/usr/$tools" "$TARGET_DIR/$target/${profile/dev/debug}/hashes" >"$packs/there.txt"
    wait $!
    diff "$packs/here.txt" "$packs/there.txt" || die "The sample projects play differently on $target."
    cat "$packs/here.txt"
}

# print_hashes PACKS PROGRAM...: of 600 ticks of every sample's scenes, and of its recordings.
print_hashes() {
    local packs=$1 project recordings hashes
    for project in projects/*/project.ron; do
        project=$(basename "$(dirname "$project")")
        mapfile -t recordings < <(find "projects/$project" -name '*.replay' | sort)
        hashes=$("${@:2}" "$packs/$project.pack" 600 "${recordings[@]}")
        [[ -n $hashes ]] || die "projects/$project gave no hashes."
        printf '%s\n%s\n' "projects/$project" "$hashes"
    done
}
