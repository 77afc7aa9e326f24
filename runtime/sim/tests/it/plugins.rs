//! Rust plugins: components, systems by phase, and hooks.

use std::sync::Mutex;

use glam::Vec2;
use tickloft_shared::game::{Action, ComponentType, Pattern, Who};
use tickloft_shared::ids::{ActionId, PrefabId, Tags};
use tickloft_shared::schema::units::{PERIOD, POSITION};
use tickloft_sim::{Behaviour, Entity, Game, Hook, LoadError, Options, Phase, Plugin, World};

use crate::play::{Play, bake};

tickloft_shared::record! {
    /// Hops at intervals, and leaves something behind.
    pub struct Hopper {
        /// One hop.
        by: Vec2 = Vec2::new(10.0, 0.0) => POSITION,
        /// Between hops.
        every: f32 = 0.5 => PERIOD,
        /// What it leaves.
        leaves: PrefabId,
    }
}

impl Behaviour for Hopper {
    type State = u32;
    const PHASE: Phase = Phase::Motion;

    fn step(&self, waited: &mut u32, entity: Entity, world: &mut World) {
        *waited += 1;
        if *waited as f32 * world.step_seconds() >= self.every {
            *waited = 0;
            world.move_by(entity, self.by);
            world.move_by(entity, Vec2::NAN);
            world.act(
                &Action::Spawn { prefab: self.leaves, pattern: Pattern::default(), at: Who::Me },
                entity,
                Entity::NONE,
            );
        }
    }
}

const HOP: Plugin =
    Plugin::new("hop", &[ComponentType::plugin::<Hopper>()], |registry| registry.behaviour::<Hopper>());
const FILES: [(&str, &str); 2] = [
    ("prefabs/frog.ron", r#"(tags: ["frog"], components: [Hopper(leaves: "print")])"#),
    ("prefabs/print.ron", r#"(tags: ["print"])"#),
];
const POND: &str =
    r#"(entities: [(prefab: "frog"), (prefab: "frog", components: [Hopper(by: (0, 7), every: 1)])])"#;

#[test]
fn a_plugins_component_is_baked_overridden_run_and_restored() {
    let mut play = Play::with_plugins(POND, &FILES, &[HOP]);
    assert_eq!(play.run(130).places("frog"), [Vec2::new(40.0, 0.0), Vec2::new(0.0, 14.0)]);
    assert_eq!(play.count("print"), 6);
}

#[test]
fn a_system_finds_what_it_needs_by_name() {
    fn herd(world: &mut World) {
        assert_eq!(world.named::<ActionId>("fire"), Some(ActionId(1)));
        assert_eq!(world.named::<PrefabId>("toad"), None);
        let frogs: Tags = world.named("frog").unwrap();
        let frog = world.entities(frogs).next().unwrap();
        world.move_by(frog, Vec2::Y);
    }
    let plugin = Plugin::new("herd", &[], |registry| registry.system(Phase::Motion, herd));
    let mut play = Play::with_plugins(POND, &FILES, &[HOP, plugin]);
    assert_eq!(play.run(5).places("frog"), [Vec2::new(0.0, 5.0), Vec2::ZERO]);
}

#[test]
fn a_player_without_the_plugin_says_which_one_it_lacks() {
    let error = Game::new(bake(POND, &FILES, &[HOP]), Options::default()).err().unwrap();
    assert_eq!(error, LoadError::MissingPlugin("hop".into()));
    assert!(error.to_string().contains("\"hop\""));
}

#[test]
fn systems_run_by_phase_in_each_step_and_hooks_once_a_frame() {
    static CALLS: Mutex<String> = Mutex::new(String::new());
    fn note<const CALL: char>(_: &mut World) {
        CALLS.lock().unwrap().push(CALL);
    }
    let plugin = Plugin::new("order", &[], |registry| {
        registry.system(Phase::FixedUpdate, note::<'f'>);
        registry.system(Phase::Physics, note::<'p'>);
        registry.system(Phase::Rules, note::<'r'>);
        registry.system(Phase::Motion, note::<'m'>);
        registry.system(Phase::Input, note::<'i'>);
        for (hook, call) in
            [(Hook::PostRender, '>'), (Hook::PreRender, '<'), (Hook::LateUpdate, 'L'), (Hook::Update, 'U')]
        {
            registry.hook(hook, move |_| CALLS.lock().unwrap().push(call));
        }
        registry.hook(Hook::PreRender, |frame| frame.draw_list.post.vignette = frame.seconds);
    });
    let mut game =
        Game::new(bake("()", &[], &[plugin]), Options { plugins: vec![plugin], ..Options::default() })
            .unwrap();
    game.frame(0.04, &mut ());
    game.run_hook(Hook::PreRender);
    game.run_hook(Hook::PostRender);
    assert_eq!((CALLS.lock().unwrap().as_str(), game.draw_list().post.vignette), ("imrpfimrpfUL<>", 0.04));
}
