//! A changed picture costs only the bands of its page that it lies in.

use crate::*;

const PICTURES: u8 = 16;
const SIDE: u32 = 200;

/// Opaque but for `margin` rows at its top.
fn paint(folder: &Folder, number: u8, shade: u8, margin: u32) {
    folder.draw(&format!("art/{number}.png"), SIDE, SIDE, |x, y| {
        if y < margin { [0; 4] } else { [number, shade, (x ^ y) as u8, 255] }
    });
}

fn game() -> (Folder, Baker, Baked) {
    let folder = Folder::with(&[("atlases/main.ron", r#"(images: ["art/"], filter: Nearest)"#)]);
    (0..PICTURES).for_each(|number| paint(&folder, number, 0, 9));
    folder.draw("art/3_normal.png", SIDE, SIDE, |x, _| [x as u8, 128, 255, 255]);
    let mut baker = Baker::default();
    let baked = baker.bake(&folder.open(), Keep::Everything).unwrap();
    (folder, baker, baked)
}

fn bake_with_no_cache(folder: &Folder) -> Baked {
    fs::remove_dir_all(folder.path(".tickloft")).unwrap();
    folder.bake(Keep::Everything)
}

#[test]
fn a_repainted_picture_gives_the_pack_of_a_first_bake() {
    let (folder, mut baker, first) = game();
    let by_row = |number: &u8| frame(&first, &number.to_string()).rect[1];
    let (top, bottom) =
        ((0..PICTURES).min_by_key(by_row).unwrap(), (0..PICTURES).max_by_key(by_row).unwrap());
    paint(&folder, top, 77, 9);
    let second = baker.bake(&folder.open(), Keep::Everything).unwrap();
    let bands = |baked: &Baked| Vec::from_iter(baked.pack.pages[0].versions[0].color.sections().cloned());
    assert_ne!(bands(&first)[0], bands(&second)[0]);
    assert_eq!(bands(&first).last(), bands(&second).last());
    assert_eq!(second.to_bytes(), bake_with_no_cache(&folder).to_bytes());

    // The earlier page's file is gone now, which only costs time.
    fs::remove_dir_all(folder.path(".tickloft")).unwrap();
    paint(&folder, top, 78, 9);
    paint(&folder, bottom, 78, 9);
    let third = baker.bake(&folder.open(), Keep::Everything).unwrap().to_bytes();
    assert_eq!(third, bake_with_no_cache(&folder).to_bytes());
}

#[test]
fn in_a_rebake_a_picture_of_another_size_moves_no_other_and_a_bake_forgets_that() {
    let (folder, mut baker, first) = game();
    for margin in [60, 0] {
        paint(&folder, 3, 50, margin);
        let live = baker.rebake(&folder.open(), Keep::Everything).unwrap();
        let (live_pages, fresh) = (pages(&live), folder.bake(Keep::Everything));
        let fresh_pages = pages(&fresh);
        for name in (0..PICTURES).map(|number| number.to_string()) {
            assert_eq!(frame(&live, &name).rect == frame(&first, &name).rect, name != "3", "{name}");
            let expected = picture(&fresh_pages, frame(&fresh, &name));
            assert!(picture(&live_pages, frame(&live, &name)) == expected, "{name}");
        }
    }
    let exported = baker.bake(&folder.open(), Keep::Everything).unwrap().to_bytes();
    assert_eq!(exported, bake_with_no_cache(&folder).to_bytes());
}
