//! The functions that ask the world or change it. Where a rule's action does the same, they run that action.

use glam::Vec2;
use tickloft_shared::bytecode::{Native, Type, Word};
use tickloft_shared::game::{Action, Change, Look, Pattern, Who};
use tickloft_shared::ids::RefKind as K;
use tickloft_shared::ids::*;
use tickloft_shared::schema::FieldValue;
use tickloft_shared::sentence::Sentence;
use tickloft_shared::url::{self, MAX_URL};

use super::Arguments;
use crate::core::call_site::CallSite;
use crate::core::entity::EntityRow;
use crate::core::math::{Angle, Rng};
use crate::core::pose::Pose;
use crate::scene::text::LONGEST_BUILT;
use crate::scene::{Event, EventKind, WIDGET, World};
use crate::script::data::Data;
use crate::script::fault::Fault;
use crate::script::instance::ScriptInstance;
use crate::script::template::ValueWriter;
use crate::systems::captions::{self, Caption};
use crate::systems::combat::spawn::{self, Launch};
use crate::systems::combat::{health, inventory};
use crate::systems::motion::{attach, blocked, camera};
use crate::systems::rules::actions::{self, Cause};
use crate::systems::rules::triggers;
use crate::systems::{stats, touch};
use crate::ui;

const ME: Who = Who::Me;

fn cause(me: Option<EntityRow>) -> Cause {
    Cause { me, other: None, amount: 0.0 }
}

#[inline(never)]
pub(super) fn call(
    world: &mut World,
    instance: ScriptInstance,
    site: CallSite,
    native: Native,
    mut a: Arguments,
) -> Result<Option<Word>, Fault> {
    if let Native::InLanguage | Native::SetLanguage = native {
        return super::language::call(world, instance, native, a);
    }
    if let Some(result) = super::entities::call(world, native, &mut a)
        .or_else(|| super::queries::call(world, instance, native, &mut a))
        .or_else(|| super::tiles::call(world, instance, native, &mut a))
        .or_else(|| super::bodies::call(world, native, &mut a))
        .or_else(|| super::drawing::call(world, instance, native, &mut a))
        .or_else(|| super::timelines::call(world, native, &mut a))
        .or_else(|| super::screen::call(world, native, &mut a))
        .or_else(|| super::sound::call(world, native, &mut a))
        .or_else(|| super::skeletons::call(world, native, &mut a))
    {
        return result;
    }
    if let Some(result) = ask(world, instance, native, &mut a)? {
        return Ok(Some(result));
    }
    match action(world, native, &mut a)? {
        Some((action, who)) => actions::run(world, &action, cause(who)),
        None => perform(world, instance, site, native, &mut a)?,
    }
    debug_assert!(a.left.is_empty(), "{native:?} left an argument");
    Ok(None)
}

/// The functions that give something.
fn ask(
    world: &mut World,
    instance: ScriptInstance,
    native: Native,
    a: &mut Arguments,
) -> Result<Option<Word>, Fault> {
    let level = world.level;
    Ok(Some(match native {
        Native::Count => Word::number(world.count(a.tags()) as f64),
        Native::Nearest => {
            let (tags, within, who) = (a.tags(), a.single(), a.place(world)?);
            let from = cause(who).pose(world).position;
            let near = |&found: &EntityRow| within == 0.0 || world.place(found).distance(from) <= within;
            world.handle(world.closest(from, tags, who).filter(near)).to_word()
        }
        Native::NearestTo => world.handle(world.closest(a.vector(), a.tags(), None)).to_word(),
        Native::Child => {
            let (tags, parent) = (a.tags(), a.entity(world)?);
            world.handle(world.tagged(tags).find(|&child| world.parent(child) == Some(parent))).to_word()
        }
        Native::Has => {
            let tags = a.tags();
            Word::flag(a.entity(world).is_ok_and(|at| world.tables[at.pool].has(at.row, tags)))
        }
        Native::Sees => {
            let (target, who) = (a.entity(world)?, a.place(world)?);
            Word::flag(triggers::sees(world, cause(who), target))
        }
        Native::Create => {
            let pool = level.pool_of(PrefabId(a.id(K::Prefab)?)).ok_or(Fault::NoPool)?;
            let (position, heading, speed) = (a.vector(), a.angle(), a.single());
            let power = instance.me.map_or(1.0, |me| health::power(world, me));
            spawn::create(world, pool, position, heading, Launch { heading: None, speed, power }).to_word()
        }
        Native::Hurt => {
            let (amount, who) = (a.number(), a.entity(world)?);
            Word::flag(health::hurt(world, who, amount, instance.me))
        }
        Native::StatOf => {
            let stat = a.stat();
            Word::number(stats::exact(world, a.entity(world)?, stat))
        }
        Native::Give | Native::Take => {
            let (item, count, who) = (ItemId(a.id(K::Item)?), a.number() as u32, a.entity(world)?);
            if native == Native::Give {
                return Ok(Some(Word::flag(inventory::give(world, who, item, count))));
            }
            let enough = inventory::count(world, who, item) >= count;
            inventory::take(world, who, item, count);
            Word::flag(enough)
        }
        Native::Items => {
            let item = ItemId(a.id(K::Item)?);
            Word::number(inventory::count(world, a.entity(world)?, item).into())
        }
        Native::Held => Word::flag(world.held(ActionId(a.id(K::Action)?))),
        Native::Pressed => Word::flag(world.pressed(ActionId(a.id(K::Action)?))),
        Native::Axis => Word::vector(world.axis(AxisId(a.id(K::Axis)?))),
        Native::Drag => Word::vector(world.state.run.input.drag),
        Native::TileAt => {
            let (point, map) = (a.vector(), a.map()?);
            let tile = world
                .state
                .terrain
                .cell_at(map, point)
                .and_then(|cell| world.state.terrain.cell(map, cell).tile());
            Word::number(tile.map_or(-1.0, |tile| tile as f64))
        }
        Native::SolidAt => Word::flag(world.state.terrain.contains(a.vector())),
        Native::ViewCenter => Word::vector(world.view().center()),
        Native::ViewSize => Word::vector(world.view().size()),
        Native::IsOpen => {
            let tree = level.tree_of(ScreenId(a.id(K::Screen)?));
            Word::flag(world.state.menus.stack.iter().any(|shown| Some(shown.tree) == tree && !shown.closing))
        }
        Native::Time => Word::number(f64::from(world.state.now.time) / f64::from(level.rate)),
        Native::Paused => Word::flag(world.state.paused()),
        Native::ThisScene => Word::reference(level.id.0),
        _ => {
            return Ok(
                super::touch::ask(world, native, a).or_else(|| super::date::ask(&world.state.run, native))
            );
        }
    }))
}

/// The functions that are an action, and the entity that does it.
fn action(
    world: &World,
    native: Native,
    a: &mut Arguments,
) -> Result<Option<(Action, Option<EntityRow>)>, Fault> {
    let by_entity = |action, a: &mut Arguments| Ok(Some((action, Some(a.entity(world)?))));
    let at_place = |action, a: &mut Arguments| Ok(Some((action, a.place(world)?)));
    let tween = |change, a: &mut Arguments| Action::Tween {
        change,
        seconds: a.single(),
        delay: 0.0,
        ease: a.ease(),
        repeat: a.repeat(),
        who: ME,
    };
    let action = match native {
        Native::Spawn => {
            let prefab = PrefabId(a.id(K::Prefab)?);
            let pattern = Pattern {
                count: a.number() as u32,
                angle: a.angle().to_degrees(),
                arc: a.single(),
                jitter: a.single(),
                aim: a.tags(),
                offset: a.vector(),
                radius: a.single(),
                area: a.vector(),
                speed: a.single(),
                extra_speed: a.single(),
                face: a.flag(),
            };
            world.level.pool_of(prefab).ok_or(Fault::NoPool)?;
            return at_place(Action::Spawn { prefab, pattern, at: ME }, a);
        }
        Native::Push => return by_entity(Action::Push { by: a.vector(), reset: a.flag(), who: ME }, a),
        Native::MoveTo => {
            let to = a.vector();
            let (mut action, who) = (tween(Change::Move { by: Vec2::ZERO }, a), a.entity(world)?);
            if let Action::Tween { change, .. } = &mut action {
                let from = world.tables[who.pool].local_pose(who.row).position;
                *change = Change::Move { by: attach::local_point(world, who, to).unwrap_or(from) - from };
            }
            return Ok(Some((action, Some(who))));
        }
        Native::TweenField => {
            let (field, to) = (FieldId(a.id(K::Field)?), FieldValue(a.word(Type::Number)));
            let (action, who) = (tween(Change::Field { field, to }, a), a.entity(world)?);
            super::entities::read_field(world, who, field)?;
            return Ok(Some((action, Some(who))));
        }
        Native::TurnBy => return by_entity(tween(Change::Turn { by: a.single() }, a), a),
        Native::ScaleTo => return by_entity(tween(Change::Scale { to: a.vector() }, a), a),
        Native::TintTo => return by_entity(tween(Change::Tint { to: a.color() }, a), a),
        Native::Heal => return by_entity(Action::Heal { amount: a.number(), who: ME }, a),
        Native::Shield => return by_entity(Action::Shield { seconds: a.single(), who: ME }, a),
        Native::Modify => {
            let (stat, add, multiply, seconds, who) =
                (a.stat(), a.number(), a.number(), a.single(), a.entity(world)?);
            world.shared_fields(who, |prefab| &prefab.stats).ok_or(Fault::Lacks("Stats"))?;
            return Ok(Some((Action::Modify { stat, add, multiply, seconds, who: ME }, Some(who))));
        }
        Native::Play => {
            let (clip, who) = (ClipId(a.id(K::Clip)?), a.entity(world)?);
            world.shared_fields(who, |prefab| &prefab.animator).ok_or(Fault::Lacks("Animator"))?;
            return Ok(Some((Action::Play { clip, who: ME }, Some(who))));
        }
        Native::Burst => {
            return at_place(
                Action::Burst { effect: EffectId(a.id(K::Effect)?), offset: a.vector(), at: ME },
                a,
            );
        }
        Native::Sound => {
            let sound = Action::Sound {
                sound: SoundId(a.id(K::Sound)?),
                volume: a.single(),
                pitch: a.single(),
                vary: a.single(),
                pan: 0.0,
                spread: a.single(),
                priority: a.number() as u32,
                repeat: a.flag(),
                bus: a.optional(K::Bus).map(BusId),
                at: ME,
            };
            return at_place(sound, a);
        }
        Native::ShiftWorld => Action::ShiftWorld { by: a.vector() },
        Native::Flash => Action::Flash { color: a.color(), seconds: a.single() },
        Native::Fade => Action::Fade { to: a.color(), seconds: a.single() },
        Native::SetAmbient => Action::Ambient { to: a.color(), seconds: a.single() },
        Native::SetLook => Action::Look { look: a.look(), seconds: a.single() },
        Native::Grade => Action::Look {
            look: Look::Custom {
                tint: a.color(),
                brightness: a.single(),
                contrast: a.single(),
                saturation: a.single(),
                vignette: a.single(),
            },
            seconds: a.single(),
        },
        Native::Shake => Action::Shake { strength: a.single(), seconds: a.single() },
        Native::Zoom => Action::Zoom { to: a.single(), seconds: a.single() },
        Native::StopSound => Action::StopSound { sound: SoundId(a.id(K::Sound)?), fade: a.single() },
        Native::Music => Action::Music {
            sound: SoundId(a.id(K::Sound)?),
            volume: a.single(),
            fade: a.single(),
            repeat: a.flag(),
            repeat_from: a.single(),
            bus: None,
        },
        Native::StopMusic => Action::StopMusic { fade: a.single() },
        Native::Open => Action::Open { screen: ScreenId(a.id(K::Screen)?) },
        Native::Close => Action::Close { screen: a.optional(K::Screen).map(ScreenId) },
        Native::NextLanguage => Action::Language { to: None },
        Native::Pause => Action::Pause { paused: Some(a.flag()) },
        Native::TimeScale => Action::TimeScale { to: a.single() },
        Native::Load => Action::Go { scene: a.optional(K::Scene).map(SceneId) },
        Native::PrepareScene => Action::PrepareScene { scene: a.optional(K::Scene).map(SceneId) },
        Native::SaveNow => Action::SaveNow,
        Native::Haptic => Action::Haptic,
        Native::Quit => Action::Quit,
        _ => return Ok(None),
    };
    Ok(Some((action, None)))
}

/// The functions that no action matches.
fn perform(
    world: &mut World,
    instance: ScriptInstance,
    site: CallSite,
    native: Native,
    a: &mut Arguments,
) -> Result<(), Fault> {
    let (level, registers) = (world.level, &a.registers.0);
    match native {
        Native::Destroy => a.entity(world).into_iter().for_each(|at| world.despawn(at)),
        Native::MoveBy => {
            let (by, who) = (a.vector(), a.entity(world)?);
            blocked::nudge(world, who, by);
        }
        Native::Teleport => {
            let (to, who) = (a.vector(), a.entity(world)?);
            attach::teleport(world, who, to);
        }
        Native::StopTweens => {
            let entity = world.entity(a.entity(world)?);
            world.state.tweens.retain(|tween| tween.entity != entity);
        }
        Native::Signal | Native::Send => {
            let (what, amount) = (EventKind::Signal(SignalId(a.id(K::Signal)?)), a.number());
            let other = world.handle(instance.me);
            match native {
                Native::Signal => {
                    _ = world.state.events.push(Event { other, amount, ..Event::to_scene(what) })
                }
                _ => world.notify(a.entity(world)?, what, other, amount),
            }
        }
        Native::SetTile => {
            let (point, tile, map) = (a.vector(), a.number(), a.map()?);
            let tiles = level.pack.art.tile_sets[level.scene.tile_maps[map].tile_set.index()].tiles.len();
            if tile >= tiles as f64 {
                return Err(Fault::NoTile);
            }
            if let Some(cell) = world.state.terrain.cell_at(map, point) {
                world.state.terrain.edit(map, cell, (tile >= 0.0).then_some(tile as u32));
                world.tiles_changed(map, point);
            }
        }
        Native::BurstAt => {
            let effect = EffectId(a.id(K::Effect)?);
            let (position, rotation): (_, Angle) = (a.vector(), a.angle());
            let (view, density) = (world.view(), world.effects.density());
            world.effects.particles.burst(effect, Pose { rotation, ..Pose::at(position) }, view, density);
        }
        Native::Popup => {
            let (template, mut built) = (a.word(Type::Template), Sentence::<{ 4 * LONGEST_BUILT }>::EMPTY);
            let writer = ValueWriter::of(world, instance);
            let text = writer.only_text(template, registers);
            if text.is_none() {
                writer.fill(template, registers, &mut built);
            }
            let (color, size, seconds, rise) = (a.color(), a.single(), a.single(), a.single());
            let (offset, at) = (a.vector(), cause(a.place(world)?));
            let caption = Caption {
                text,
                built: built.as_str(),
                number: None,
                style: a.optional(K::Style).map(StyleId),
                color: (color != tickloft_shared::Color::CLEAR).then_some(color),
                size: (size > 0.0).then_some(size),
                seconds,
                rise,
            };
            let origin = offset + at.pose(world).position;
            captions::show(world, caption, instance.me, origin);
        }
        Native::CancelDrag => {
            let handling = world.state.pointers.handling;
            if handling != Some(WIDGET) {
                touch::cancel_drag(world);
            }
            if handling.is_none_or(|pointer| pointer == WIDGET) {
                ui::cancel_widget_drag(world);
            }
        }
        Native::SeedRandom => {
            // Adding zero turns -0 into 0.
            let (seed, stream) = ((a.number() + 0.0).to_bits(), a.number() as usize);
            *world.state.run.stream(stream) = Rng::seeded(seed, stream as u64);
        }
        Native::CameraTo => world.state.now.camera.held = Some((a.vector(), a.single())),
        Native::CameraFollow => {
            world.state.now.camera.held = None;
            if a.flag() {
                camera::cut_to_target(world);
            }
        }
        Native::CameraScroll => world.state.now.camera.scroll = a.vector(),
        Native::OpenUrl => {
            let mut address = Sentence::<{ MAX_URL + 4 }>::EMPTY;
            ValueWriter::of(world, instance).fill(a.word(Type::Template), registers, &mut address);
            url::check(address.as_str()).map_err(Fault::Url)?;
            world.effects.requests.open_url(address.as_str());
        }
        Native::Log => {
            let language = world.state.text.lettering();
            let data = Data::new(level, world.memory, instance, &world.state.values[..]);
            let naming = ValueWriter { data, templates: &instance.program.templates, language };
            let template = a.word(Type::Template);
            world.console.log(site, |line| naming.fill(template, registers, line));
        }
        _ => unreachable!("{native:?} is one of the other kinds"),
    }
    Ok(())
}
