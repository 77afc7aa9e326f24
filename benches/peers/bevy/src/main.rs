//! Bouncing sprites in Bevy: an entity with a `Sprite` for each, with all that they do not need turned off.

#[path = "../../rig.rs"]
mod rig;

use bevy::camera::CompositingSpace;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::transform::systems::StaticTransformOptimizations;
use bevy::window::{PresentMode, WindowResolution};
use bevy::winit::WinitSettings;
use rig::VIEW;

#[derive(Component)]
struct Velocity([f32; 2]);

#[derive(Resource)]
struct Clock {
    stopwatch: rig::Stopwatch,
    running: bool,
    sprites: usize,
}

/// Linear already, or Bevy would convert each sprite's in every frame.
fn color([r, g, b, a]: [u8; 4]) -> Color {
    Color::srgba_u8(r, g, b, a).to_linear().into()
}

fn main() -> AppExit {
    let window = Window {
        present_mode: PresentMode::AutoNoVsync,
        resolution: WindowResolution::new(VIEW[0] as u32, VIEW[1] as u32).with_scale_factor_override(1.0),
        resize_constraints: WindowResizeConstraints { min_width: 1.0, min_height: 1.0, ..default() },
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        // Or frames would be timed that draw nothing yet.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    App::new()
        .add_plugins(plugins)
        .insert_resource(WinitSettings::continuous())
        .insert_resource(StaticTransformOptimizations::Disabled)
        .insert_resource(ClearColor(color(rig::BACKGROUND)))
        .insert_resource(Clock { stopwatch: rig::Stopwatch::from_env(), running: false, sprites: 0 })
        .add_systems(Startup, spawn)
        .add_systems(First, lap)
        .add_systems(Update, bounce)
        .run()
}

fn spawn(mut commands: Commands, mut clock: ResMut<Clock>) {
    commands.spawn((
        Camera2d,
        Transform::from_xyz(0.5 * VIEW[0], -0.5 * VIEW[1], 0.0),
        CompositingSpace::Srgb,
        Msaa::Off,
        Tonemapping::None,
        DebandDither::Disabled,
    ));
    // The default image is one white texel. Bevy's y points up, so it is negated here and in `bounce`.
    let sprite = |([x, y], velocity): ([f32; 2], [f32; 2])| {
        let sprite = Sprite { color: color(rig::TINT), ..default() };
        (sprite, Transform::from_xyz(x, -y, 0.0), Velocity(velocity), NoFrustumCulling)
    };
    let sprites: Vec<_> = rig::sprites().map(sprite).collect();
    clock.sprites = sprites.len();
    commands.spawn_batch(sprites);
}

fn bounce(mut sprites: Query<(&mut Transform, &mut Velocity)>) {
    sprites.iter_mut().for_each(|(mut transform, mut velocity)| {
        let (at, Velocity([across, down])) = (&mut transform.translation, &mut *velocity);
        let mut y = -at.y;
        rig::bounce(&mut at.x, across, VIEW[0]);
        rig::bounce(&mut y, down, VIEW[1]);
        at.y = -y;
    });
}

/// From one frame's start to the next's, which takes in the render schedule and presenting.
fn lap(mut clock: ResMut<Clock>, mut exit: MessageWriter<AppExit>) {
    let sprites = clock.sprites;
    if std::mem::replace(&mut clock.running, true) && clock.stopwatch.stop(sprites) {
        exit.write(AppExit::Success);
    }
    clock.stopwatch.start();
}
