//! Saves, through real files: when they are written, what survives damage, and what survives an update.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tickloft_player::Services;
use tickloft_shared::pack::{Member, ValueNames};
use tickloft_shared::save::Save;

use crate::drive::{step, wait_until};
use crate::*;

fn saved(name: &str) -> ValueSpec {
    ValueSpec { name: name.into(), scope: Scope::Save, ..ValueSpec::default() }
}

/// The first rule adds 1 to the first value, 2 to the second and so on. The others save, leave and quit.
fn game(values: &[ValueSpec]) -> Pack {
    let add = |at| Action::Add { value: ValueId(at), amount: f64::from(at + 1), who: Who::Me };
    let adds: Vec<_> = (0..values.len() as u16).map(add).collect();
    let rules: [&[Action]; 4] = [&adds, &[Action::SaveNow], &[Action::Go { scene: None }], &[Action::Quit]];
    pack_with(&rules, |settings| settings.values = values.to_vec())
}

fn start(pack: Pack, file: &Path) -> Player {
    let services = Services { save_file: Some(file.to_owned()), ..Services::default() };
    Player::with_services(Arc::new(pack), Options::default(), services).unwrap()
}

/// Starts a version of the game, scores once and closes it. Gives the values that it started with.
fn play(values: &[ValueSpec], file: &Path) -> Vec<f64> {
    let mut player = start(game(values), file);
    player.set_log(|_| {});
    let loaded = (0..values.len() as u16).map(|at| player.game().value(ValueId(at))[0]).collect();
    fire(&mut player, 0);
    loaded
}

fn place() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("new folder/game.save");
    (folder, file)
}

/// Waits for the first value to be `number` on disk, while the game still runs.
#[track_caller]
fn await_on_disk(player: &Player, file: &Path, number: f64) {
    let read = || Save::from_bytes(&fs::read(file).ok()?).ok()?.values(player.game().pack())[0].1[0];
    wait_until(&format!("the save holds {number}"), || read() == Some(number));
}

#[test]
fn saved_values_come_back_and_others_do_not() {
    let ((_folder, file), run) = (place(), ValueSpec { scope: Scope::Run, ..saved("lives") });
    let values = [saved("coins"), run, ValueSpec { start: 0.1, ..saved("best") }];
    assert_eq!(play(&values, &file), [0.0, 0.0, 0.1]);
    assert_eq!(play(&values, &file), [1.0, 0.0, 3.1]);
}

#[test]
fn a_change_is_written_once_still_on_request_at_a_change_of_scene_and_on_quitting() {
    let (_folder, file) = place();
    let mut player = start(game(&[saved("coins")]), &file);
    step(&mut player, 400);
    (0..20).for_each(|_| fire(&mut player, 0));
    assert!(!file.exists());
    step(&mut player, 31);
    await_on_disk(&player, &file, 20.0);
    assert!(!file.with_extension("save.previous").exists(), "twenty changes were not one write");
    for rule in 1..=3 {
        fire(&mut player, 0);
        fire(&mut player, rule);
        await_on_disk(&player, &file, 20.0 + rule as f64);
        // The loading screen may have swallowed a frame.
        step(&mut player, 2);
    }
    assert!(player.wants_quit());
    assert_eq!(player.timings().report().allocations.engine, 0);
}

#[test]
fn a_value_that_never_rests_is_still_written() {
    let (_folder, file) = place();
    let mut player = start(game(&[saved("coins")]), &file);
    (0..160).for_each(|_| fire(&mut player, 0));
    await_on_disk(&player, &file, 151.0);
}

#[test]
fn a_save_that_is_cut_short_or_has_any_byte_flipped_gives_way_to_the_one_before() {
    let ((_folder, file), values) = (place(), [saved("coins")]);
    (0..2).for_each(|_| _ = play(&values, &file));
    let whole = fs::read(&file).unwrap();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 0x10;
        for damaged in [&whole[..at], &flipped] {
            fs::write(&file, damaged).unwrap();
            assert_eq!(start(game(&values), &file).game().value(ValueId(0)), [1.0], "at byte {at}");
        }
    }
    let mut player = start(game(&values), &file);
    let warnings = warnings(&mut player);
    fire(&mut player, 1);
    drop(player);
    assert!(warnings.lock().unwrap()[0].ends_with("is damaged, so the save before it was loaded"));
    // The damaged file is set aside, and does not take the place of the good one.
    assert_eq!(play(&values, &file), [1.0]);
    assert!(file.with_extension("save.damaged").exists());
    fs::write(&file, "").unwrap();
    assert_eq!(play(&values, &file), [1.0]);
    ["save", "save.previous"].iter().for_each(|ending| fs::write(file.with_extension(ending), "?").unwrap());
    assert_eq!(play(&values, &file), [0.0]);
}

#[test]
fn a_write_that_stopped_at_any_point_loses_nothing_and_deleting_the_save_starts_afresh() {
    let ((_folder, file), values) = (place(), [saved("coins")]);
    (0..2).for_each(|_| _ = play(&values, &file));
    fs::write(file.with_extension("save.new"), "TICKSA").unwrap();
    assert_eq!(play(&values, &file), [2.0]);
    fs::rename(&file, file.with_extension("save.new")).unwrap();
    assert_eq!(play(&values, &file), [3.0]);
    fs::remove_file(&file).unwrap();
    assert_eq!(play(&values, &file), [0.0]);
}

#[test]
fn a_save_survives_updates_that_add_remove_reorder_rename_and_narrow_values() {
    let (_folder, file) = place();
    play(&[saved("coins"), saved("gems"), saved("best")], &file);
    let gold = ValueSpec { id: Some("coins".into()), ..saved("gold") };
    let best = ValueSpec { max: Some(2.0), ..saved("best") };
    let second = [best, ValueSpec { start: 7.0, ..saved("keys") }, gold];
    assert_eq!(play(&second, &file), [2.0, 7.0, 1.0]);
    // The second version did not know of gems, and kept them.
    assert_eq!(play(&[saved("gems"), saved("coins")], &file), [2.0, 4.0]);
}

#[test]
fn a_version_with_a_narrower_value_changes_the_save_only_where_the_game_changes_the_value() {
    let (_folder, file) = place();
    let values = |level| [level, saved("launches")];
    play(&values(ValueSpec { start: 37.5, ..saved("level") }), &file);
    // Each adds 1 to a level that is at its most already, and saves its other value.
    for (kind, max, seen) in
        [(ValueKind::Number, 30.0, 30.0), (ValueKind::Whole, 38.0, 38.0), (ValueKind::Flag, 99.0, 1.0)]
    {
        assert_eq!(play(&values(ValueSpec { kind, max: Some(max), ..saved("level") }), &file)[0], seen);
    }
    assert_eq!(play(&values(saved("level")), &file), [38.5, 8.0]);
    assert_eq!(play(&values(saved("level")), &file)[0], 39.5);
}

#[test]
fn a_save_that_has_a_members_place_is_written_again_by_name_though_nothing_changes() {
    let (_folder, file) = place();
    play(&[saved("weapon")], &file);
    let version = |names: &[&str]| {
        let mut pack = game(&[saved("weapon")]);
        let holds = names.iter().map(|&name| Member { name: name.into(), was: None }).collect();
        Arc::make_mut(&mut pack.header).value_names =
            vec![ValueNames { value: ValueId(0), holds, items: Vec::new(), dimensions: Vec::new() }];
        start(pack, &file).game().value(ValueId(0))[0]
    };
    assert_eq!([version(&["Knife", "Axe"]), version(&["Knife", "Bow", "Axe"])], [1.0, 2.0]);
}

#[test]
fn a_save_of_a_newer_format_is_never_written_over() {
    let (_folder, file) = place();
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(b"new", 2);
    let newer = [b"TICKSAVE".as_slice(), &2u32.to_le_bytes(), &hash.to_le_bytes(), b"new"].concat();
    fs::create_dir(file.parent().unwrap()).unwrap();
    fs::write(&file, &newer).unwrap();
    assert_eq!(play(&[saved("coins")], &file), [0.0]);
    assert_eq!(fs::read(&file).unwrap(), newer);
}

#[test]
fn a_failing_disk_is_one_warning_and_the_save_is_written_once_it_can_be() {
    let (_folder, file) = place();
    fs::write(file.parent().unwrap(), "a file where the folder should be").unwrap();
    let mut player = start(game(&[saved("coins")]), &file);
    let warnings = warnings(&mut player);
    [0, 1, 0, 1].into_iter().for_each(|rule| fire(&mut player, rule));
    wait_until("the write has failed", || !warnings.lock().unwrap().is_empty());
    fs::remove_file(file.parent().unwrap()).unwrap();
    drop(player);
    assert!(
        matches!(&warnings.lock().unwrap()[..], [only] if only.contains("cannot save to")),
        "{warnings:?}"
    );
    assert_eq!(play(&[saved("coins")], &file), [2.0]);
}

#[test]
fn a_saved_value_sets_the_quality_from_the_first_frame() {
    let (_folder, file) = place();
    let mut pack = game(&[saved("quality")]);
    Arc::make_mut(&mut pack.header).settings.quality_value = Some(ValueId(0));
    for (before, after) in [(Quality::Low, Quality::Medium), (Quality::Medium, Quality::High)] {
        let mut player = start(pack.clone(), &file);
        assert_eq!(player.game().quality(), before);
        fire(&mut player, 0);
        assert_eq!(player.game().quality(), after);
    }
}
