//! The sample games that inputs are made from and played in.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::{fs, iter};

use tickloft_bake::{Baker, Keep};
use tickloft_project::{Catalog, Project};
use tickloft_shared::alloc;
use tickloft_shared::game::{Button, Component};
use tickloft_shared::ids::{SceneId, ScriptId};
use tickloft_shared::pack::{Pack, Placement, SceneEntity, Section};
use tickloft_sim::{Game, InputEvent, Options};

/// The first is small, and so by far the fastest.
const FOLDERS: [&str; 8] = [
    "editor/studio/tests/frozen/v1/game",
    "projects/showcase",
    "projects/platformer",
    "projects/shooter",
    "projects/survivors",
    "projects/towers",
    "projects/slingshot",
    "projects/dungeon",
];
/// A scene may have millions of entities, and loading those would take all of the fuzzer's time.
const CAPACITY: u32 = 24;

pub struct Sample {
    pub is_first: bool,
    pub project: Project,
    pub baker: Mutex<Baker>,
    pub pack: Arc<Pack>,
    pub sections: Vec<Section>,
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn samples() -> &'static [Sample] {
    static ALL: LazyLock<[Sample; FOLDERS.len()]> = LazyLock::new(|| FOLDERS.map(Sample::open));
    &*ALL
}

/// The files below a folder, but for hidden ones, by their paths from `root`.
pub fn files(root: &Path, folder: &str) -> Vec<(String, Vec<u8>)> {
    let mut all = Vec::new();
    for entry in fs::read_dir(root.join(folder)).into_iter().flatten().flatten() {
        let path = Path::new(folder).join(entry.file_name()).to_string_lossy().replace('\\', "/");
        match fs::read(entry.path()) {
            _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
            Ok(bytes) => all.push((path, bytes)),
            Err(_) => all.extend(files(root, &path)),
        }
    }
    all.sort();
    all
}

pub fn write(root: &Path, file: &str, bytes: &[u8]) {
    fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
    fs::write(root.join(file), bytes).unwrap();
}

impl Sample {
    fn open(folder: &str) -> Self {
        let mut project = Project::open(&in_repository(folder), Catalog::default()).unwrap();
        // Minutes of music would take long to bake, and hold nothing that a blip does not.
        let blip: Arc<[u8]> = fs::read(in_repository(FOLDERS[0]).join("sounds/blip.wav")).unwrap().into();
        let mut doc = project.doc.clone();
        for (path, _) in files(project.root(), "sounds") {
            project.write_data(&mut doc, &path, Some(blip.clone()));
        }
        project.doc = doc;
        let mut baker = Baker::default();
        let baked = baker.bake(&project, Keep::Reached).unwrap_or_else(|problems| panic!("{problems}"));
        let (is_first, pack) = (folder == FOLDERS[0], shrunk(baked.pack));
        Self { is_first, project, baker: baker.into(), sections: pack.to_sections(), pack: pack.into() }
    }

    /// Whatever `check` lets through must make a pack that a player takes.
    pub fn bake(&self, edited: &Project) -> Option<Pack> {
        let baked = self.baker.lock().unwrap().bake(edited, Keep::Reached);
        let said = baked.as_ref().err().map(ToString::to_string).unwrap_or_default();
        assert!(!said.starts_with("error: the pack cannot be played"), "{said}");
        baked.ok().map(|baked| baked.pack)
    }
}

fn shrunk(mut pack: Pack) -> Pack {
    for scene in pack.scenes.iter_mut().map(Arc::make_mut) {
        let budgets = scene.pools.iter_mut().map(|pool| &mut pool.budget).chain(&mut scene.engine_budgets);
        budgets.for_each(|budget| budget.capacity = budget.capacity.min(CAPACITY));
    }
    pack
}

/// Plays a scene that can run a script, with one of each prefab that has it.
pub fn play_script(mut pack: Pack, script: ScriptId) {
    let runs_it = |component: &Component| matches!(component, Component::Script(own) if own.name == script);
    for (id, scene) in (0..).map(SceneId).zip(&mut pack.scenes) {
        let prefabs = scene.pools.iter().map(|pool| pool.prefab);
        let users: Vec<_> =
            prefabs.filter(|id| pack.prefabs[id.index()].components.iter().any(runs_it)).collect();
        if !users.is_empty() || scene.settings.script == Some(script) {
            let placed =
                |prefab| SceneEntity { placement: Placement { prefab, ..Default::default() }, parent: None };
            Arc::make_mut(scene).entities.extend(users.into_iter().map(placed));
            return play(pack, Options { scene: Some(id), ..Options::default() });
        }
    }
}

/// A few frames of a valid pack, which must not allocate, and whose state must survive a snapshot.
pub fn play(pack: Pack, options: Options) {
    let Ok(mut game) = Game::new(shrunk(pack).into(), options) else { return };
    for down in iter::repeat_n([true, true, false], 2).flatten() {
        for button in [Button::Space, Button::X, Button::Right, Button::Enter] {
            game.input(InputEvent::Button { button, down });
        }
        assert_eq!(alloc::measure(|| _ = game.frame(0.034, &mut ())).engine, 0);
        game.drain_script_log(|_| {});
    }
    let (hash, snapshot) = (game.hash(), game.snapshot());
    game.restore(&snapshot).unwrap();
    assert_eq!(game.hash(), hash);
}
