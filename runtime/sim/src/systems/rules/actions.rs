//! Carries out a rule's actions, each by handing it to the system that owns the state.

use glam::Vec2;
use tickloft_shared::bytecode::Word;
use tickloft_shared::draw::Wave;
use tickloft_shared::game::{Action, Bloom, Who};
use tickloft_shared::ids::{SceneId, Tags, ValueId};

use crate::core::entity::{Entity, EntityRow};
use crate::core::math::Rect;
use crate::core::pose::Pose;
use crate::scene::effects::ChosenTransition;
use crate::scene::state::{ActiveTween, AmbientChange, choose_language};
use crate::scene::{Event, EventKind, World};
use crate::systems::captions::{self, Caption};
use crate::systems::combat::{health, inventory, spawner};
use crate::systems::motion::{attach, clips, shift, tween};
use crate::systems::physics::forces::{self, Push};
use crate::systems::physics::joints::{self, Partner};
use crate::systems::skeletons::{self, Cue, aims, skins};
use crate::systems::{fields, stats, timelines, touch, values};

/// Why a rule fired.
#[derive(Clone, Copy)]
pub(crate) struct Cause {
    /// None for the scene.
    pub me: Option<EntityRow>,
    pub other: Option<EntityRow>,
    pub amount: f64,
}

impl Cause {
    /// Where the rule acts from.
    pub fn pose(self, world: &World) -> Pose {
        self.me.map_or(Pose::at(world.view().center()), |at| world.tables[at.pool].pose(at.row))
    }

    /// Calls `work` for each entity that `who` means.
    pub fn each(self, world: &mut World, who: Who, mut work: impl FnMut(&mut World, EntityRow)) {
        let one = match who {
            Who::Me => self.me,
            Who::Other => self.other,
            Who::Parent => self.me.and_then(|me| world.parent(me)),
            Who::Nearest { tags } => world.closest(self.pose(world).position, tags, self.me),
            Who::Pointer => world.find(touch::pick::tagged(world, touch::pointer(world), Tags::NONE)),
            Who::All { tags } => {
                for pool in 0..world.tables.len() {
                    for row in 0..if world.tables[pool].may_have(tags) { world.tables[pool].len() } else { 0 }
                    {
                        if world.tables[pool].has(row, tags) {
                            world.trace_effect(EntityRow { pool, row }, None);
                            work(world, EntityRow { pool, row });
                        }
                    }
                }
                None
            }
        };
        if let Some(at) = one {
            world.trace_effect(at, None);
            work(world, at);
        }
    }

    /// As `each`, for what the scene can have too: its `Me` is no entity.
    pub fn each_owner(
        self,
        world: &mut World,
        who: Who,
        mut work: impl FnMut(&mut World, Option<EntityRow>),
    ) {
        match self.me {
            None if who == Who::Me => work(world, None),
            _ => self.each(world, who, |world, at| work(world, Some(at))),
        }
    }

    /// As `each`, for an action that needs only a place: the scene's `Me` is the centre of the view.
    fn each_place(
        self,
        world: &mut World,
        who: Who,
        mut work: impl FnMut(&mut World, Option<EntityRow>, Pose),
    ) {
        if self.me.is_none() && who == Who::Me {
            return work(world, None, self.pose(world));
        } else if who == Who::Pointer {
            return work(world, None, Pose::at(touch::pointer(world)));
        }
        self.each(world, who, |world, at| work(world, Some(at), world.tables[at.pool].pose(at.row)));
    }
}

/// Does an action that no event caused, for an entity or with none for the scene.
pub(crate) fn run_for(world: &mut World, action: &Action, me: Option<EntityRow>) {
    run(world, action, Cause { me, other: None, amount: 0.0 });
}

pub(crate) fn run(world: &mut World, action: &Action, cause: Cause) {
    let (level, now) = (world.level, world.state.now);
    let me = cause.me.map_or(Entity::NONE, |at| world.entity(at));
    match *action {
        Action::Destroy { who } => cause.each(world, who, |world, at| world.despawn(at)),
        Action::Spawn { prefab, pattern, at } => {
            cause.each_place(world, at, |world, source, pose| {
                spawner::order(world, prefab, pattern, source, pose)
            });
        }
        Action::Hurt { amount, who } => cause.each(world, who, |world, at| {
            health::hurt(world, at, amount, cause.me);
        }),
        Action::Heal { amount, who } => cause.each(world, who, |world, at| health::heal(world, at, amount)),
        Action::Shield { seconds, who } => {
            cause.each(world, who, |world, at| health::shield(world, at, seconds))
        }
        Action::Modify { stat, add, multiply, seconds, who } => {
            cause.each(world, who, |world, at| stats::modify(world, at, stat, add, multiply, seconds));
        }
        Action::Set { value, to, plus, who } => each_owner(world, value, who, cause, |world, owner| {
            let extra = plus.map_or(0.0, |plus| values::get(world, plus, owner.or(cause.me)));
            values::set(world, value, owner, to + extra);
        }),
        Action::Add { value, amount, who } => {
            each_owner(world, value, who, cause, |world, owner| values::add(world, value, owner, amount));
        }
        Action::Give { item, count, who } => cause.each(world, who, |world, at| {
            inventory::give(world, at, item, count);
        }),
        Action::Take { item, count, who } => {
            cause.each(world, who, |world, at| inventory::take(world, at, item, count))
        }
        Action::Signal { signal, to: None } => {
            world.state.events.push(Event { other: me, ..Event::to_scene(EventKind::Signal(signal)) });
        }
        Action::Signal { signal, to: Some(who) } => {
            cause.each(world, who, |world, at| world.notify(at, EventKind::Signal(signal), me, cause.amount));
        }
        Action::Push { by, reset, who } => cause.each(world, who, |world, at| {
            let table = &mut world.tables[at.pool];
            if reset {
                table.set_velocity(at.row, Vec2::ZERO);
            }
            // A push straight up leaves a platformer its steering.
            let steers_on = by.x == 0.0 && table.prefab.platformer.exists();
            table.push(at.row, by, if steers_on { 0 } else { level.ticks(health::STAGGER) });
        }),
        Action::Teleport { to, from, who } => {
            let mut origin = from.is_none().then_some(Vec2::ZERO);
            from.into_iter()
                .for_each(|from| cause.each_place(world, from, |_, _, pose| origin = Some(pose.position)));
            let Some(origin) = origin else { return };
            cause.each(world, who, |world, at| attach::teleport(world, at, origin + to));
        }
        Action::ShiftWorld { by } => {
            shift::shift_world(world, by);
            touch::shift(world, by);
        }
        Action::Tween { change, seconds, delay, ease, repeat, who } => cause.each(world, who, |world, at| {
            let (start, ticks) = (now.time + level.ticks(delay), level.ticks(seconds));
            tween::start(world, ActiveTween::new(world.entity(at), change, start, ticks, ease, repeat));
        }),
        Action::Animate { clip, layer, fade, speed, restart, who } => {
            let cue = Cue { layer, fade, speed, restart, ..Cue::new(clip) };
            cause.each(world, who, |world, at| _ = skeletons::play(world, at, cue))
        }
        Action::StopAnimating { layer, fade, who } => {
            cause.each(world, who, |world, at| _ = skeletons::stop(world, at, layer, fade))
        }
        Action::Wear { skin, who } => cause.each(world, who, |world, at| _ = skins::wear(world, at, skin)),
        Action::TakeOff { skin, who } => {
            cause.each(world, who, |world, at| _ = skins::take_off(world, at, skin))
        }
        Action::Aim { bone, at, fade, who } => cause.each_place(world, at, |world, other, pose| {
            let target = other.map_or(aims::Target::Point(pose.position), aims::Target::Entity);
            cause.each(world, who, |world, at| _ = aims::aim(world, at, bone, target, fade))
        }),
        Action::StopAiming { bone, fade, who } => {
            cause.each(world, who, |world, at| _ = aims::stop(world, at, bone, fade))
        }
        Action::Play { clip, who } => cause.each(world, who, |world, at| clips::force(world, at, clip)),
        Action::PlayTimeline { who, .. }
        | Action::BlendTimeline { who, .. }
        | Action::StopTimeline { who, .. }
        | Action::SeekTimeline { who, .. }
        | Action::TimelineSpeed { who, .. }
        | Action::ReverseTimeline { who, .. }
        | Action::SkipTimeline { who, .. } => {
            cause.each_owner(world, who, |world, owner| timelines::run(world, action, owner))
        }
        Action::Burst { effect, at, offset } => cause.each_place(world, at, |world, _, pose| {
            let (view, density) = (world.view(), world.effects.density());
            world.effects.particles.burst(
                effect,
                Pose { position: pose.point(offset), ..pose },
                view,
                density,
            );
        }),
        Action::Text { text, style, value, amount, color, size, seconds, rise, at } => {
            cause.each_place(world, at, |world, owner, pose| {
                let number =
                    value.map(|value| values::get(world, value, owner)).or(amount.then_some(cause.amount));
                let caption = Caption { text, built: "", number, style, color, size, seconds, rise };
                captions::show(world, caption, owner, pose.position);
            })
        }
        Action::Shake { strength, seconds } => world.effects.screen.shake(strength, seconds),
        Action::Flash { color, seconds } => world.effects.screen.flash(color, seconds),
        Action::Sound { at, .. } => cause.each_place(world, at, |world, _, pose| {
            let view = world.view();
            world.effects.requests.ask(action, pose.position, view);
        }),
        Action::LowPass { .. } | Action::Duck { .. } => world.effects.sounds.ask(action),
        Action::StopSound { .. } => {
            world.effects.sounds.ask(action);
            world.effects.requests.ask(action, Vec2::ZERO, Rect::default());
        }
        Action::Music { .. }
        | Action::StopMusic { .. }
        | Action::Haptic
        | Action::OpenUrl { .. }
        | Action::SaveNow
        | Action::Quit => world.effects.requests.ask(action, Vec2::ZERO, Rect::default()),
        Action::Zoom { to, seconds } => world.state.now.camera.zoom_to(to, level.ticks(seconds)),
        Action::Fade { to, seconds } => world.state.now.post.fade_to(to, now.steps, level.ticks(seconds)),
        Action::Ambient { to, seconds } => {
            let from = now.ambient(level, 1.0);
            world.state.now.ambient = Some(AmbientChange::new(from, to, now.steps, level.ticks(seconds)));
        }
        Action::Look { look, seconds } => {
            world.state.now.post.grade_to(look.into(), now.steps, level.ticks(seconds))
        }
        Action::Bloom { threshold, strength, radius, seconds } => world.state.now.post.bloom_to(
            Bloom { threshold, strength, radius },
            now.steps,
            level.ticks(seconds),
        ),
        Action::ColorTable { table, amount, other, seconds } => {
            world.state.now.post.tables_to([table, other], amount, now.steps, level.ticks(seconds))
        }
        Action::ShockWave { radius, strength, seconds, width, at } => {
            cause.each_place(world, at, |world, _, pose| {
                world
                    .effects
                    .screen
                    .shock_wave(Wave { center: pose.position, radius, width, strength }, seconds)
            })
        }
        Action::Transition { ref material, seconds, ease } => {
            let mut listed = level.screen_use.transitions.iter();
            let place =
                listed.position(|own| (&own.material, own.seconds, own.ease) == (material, seconds, ease));
            let plain = ChosenTransition::Plain { material: material.name, seconds, ease };
            world.effects.screen.transition = Some(place.map_or(plain, ChosenTransition::Listed));
        }
        Action::TimeScale { to } => world.state.now.time_scale = to,
        Action::Pause { paused } => world.state.now.paused = paused.unwrap_or(!now.paused),
        Action::Go { scene } => world.state.now.next_scene = Some(scene.unwrap_or(level.id)),
        Action::GoTo { value } => {
            let held = (values::get(world, value, cause.me) as usize).checked_sub(1);
            let scene =
                held.filter(|&scene| scene < level.pack.scenes.len()).map(|scene| SceneId(scene as u16));
            world.state.now.next_scene = scene.or(now.next_scene);
        }
        Action::PrepareScene { scene } => world.effects.prepared_scene = scene,
        Action::SetScene { value, to } => values::set(world, value, cause.me, f64::from(to.0) + 1.0),
        Action::SetText { value, to } => {
            values::set(world, value, cause.me, to.map_or(0.0, |text| f64::from(text.0) + 1.0))
        }
        Action::SetFrame { value, to } => {
            values::set(world, value, cause.me, to.map_or(0.0, |frame| f64::from(frame.0) + 1.0))
        }
        Action::SetColor { value, to } => values::set(world, value, cause.me, Word::color(to.0).as_number()),
        Action::Open { screen } => {
            if world.state.menus.open(level, screen, now.steps) {
                timelines::screen_opened(world, screen);
            }
        }
        Action::Close { screen } => {
            if let Some(closed) = world.state.menus.close(level, screen, now.steps) {
                timelines::screen_closed(world, closed);
            }
        }
        Action::Language { ref to } => choose_language(level, world.state, to.as_deref()),
        Action::SetField { field, to, who } => {
            cause.each(world, who, |world, at| _ = fields::set(world, at, field, to.0))
        }
        Action::ChangeField { field, multiply, add, plus, who } => cause.each(world, who, |world, at| {
            let extra = plus.map_or(0.0, |plus| values::get(world, plus, cause.me.or(Some(at))));
            fields::change(world, at, field, multiply, add + extra);
        }),
        Action::ReadField { field, into, who } => cause.each(world, who, |world, at| {
            if let Some(number) = fields::number(world, at, field) {
                values::set(world, into, cause.me, number);
            }
        }),
        Action::AddTags { tags, who } | Action::RemoveTags { tags, who } => {
            let on = matches!(action, Action::AddTags { .. });
            cause.each(world, who, |world, at| world.tables[at.pool].set_tags(at.row, tags, on));
        }
        Action::Attach { to, who } => {
            let mut parent = None;
            cause.each(world, to, |_, at| parent = parent.or(Some(at)));
            if parent.is_some() {
                cause.each(world, who, |world, at| _ = attach::set_parent(world, at, parent));
            }
        }
        Action::Force { by, offset, who } => push_bodies(world, cause, who, Push::Force { by, offset }),
        Action::Impulse { by, offset, who } => push_bodies(world, cause, who, Push::Impulse { by, offset }),
        Action::Torque { by, who } => push_bodies(world, cause, who, Push::Torque(by)),
        Action::Explode { radius, strength, tags, at } => cause.each_place(world, at, |world, _, pose| {
            forces::explode(world, pose.position, radius, strength, tags)
        }),
        Action::Gravity { to } => world.state.now.gravity = Some(to),
        Action::Wake { who } => cause.each(world, who, |world, at| _ = forces::wake(world, at)),
        Action::Join { to, who } => {
            let mut entity = None;
            cause.each(world, to, |_, at| entity = entity.or(Some(at)));
            cause.each(world, who, |world, at| _ = joints::join(world, at, Partner { entity, point: None }));
        }
        Action::Unjoin { who } => cause.each(world, who, joints::unjoin),
        Action::DragTo { to, who } => cause.each_place(world, to, |world, _, pose| {
            cause.each(world, who, |world, at| _ = joints::drag_to(world, at, pose.position))
        }),
        Action::Detach { who } => cause.each(world, who, |world, at| _ = attach::set_parent(world, at, None)),
    }
}

fn push_bodies(world: &mut World, cause: Cause, who: Who, push: Push) {
    cause.each(world, who, |world, at| _ = forces::apply(world, at, push));
}

/// Calls `work` once for a shared value, or for each entity that `who` means for an instance value.
pub(crate) fn each_owner(
    world: &mut World,
    value: ValueId,
    who: Who,
    cause: Cause,
    mut work: impl FnMut(&mut World, Option<EntityRow>),
) {
    if values::is_instance(world, value) {
        cause.each(world, who, |world, at| work(world, Some(at)));
    } else {
        work(world, None);
    }
}
