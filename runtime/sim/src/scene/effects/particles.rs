//! Particles as they are emitted and stored. Each is a function of its birth and its age.

use glam::Vec2;
use tickloft_shared::Color;
use tickloft_shared::draw::{Instance, with_glow};
use tickloft_shared::game::{Effect, EnginePool};
use tickloft_shared::ids::{EffectId, LayerId};
use tickloft_shared::pack::builtin;

use super::parallax_offset;
use super::particle_store::ParticleStore;
use crate::core::math::{Angle, MinMax, Rect, Rng};
use crate::core::pool::PoolUse;
use crate::core::pose::Pose;
use crate::scene::level::Level;

/// A curve is sampled in this many spans.
pub(crate) const SPANS: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Particle {
    pub origin: Vec2,
    /// How far it would go in its life at its first speed.
    pub travel: Vec2,
    /// How far gravity takes it in its life.
    pub fall: Vec2,
    pub scale: f32,
    /// Over its life, 65,536 to the turn.
    pub spin: i32,
    pub rotation: u16,
    pub effect: u16,
}

/// One span of an effect's curves.
#[derive(Clone, Copy)]
pub(crate) struct CurveSpan {
    pub color: Color,
    /// The distance, as a share of `travel`, and the size are `start + slope * age`.
    pub start: Vec2,
    pub slope: Vec2,
}

/// An effect, made ready to draw.
pub(crate) struct ParticleStyle {
    pub fields: Effect,
    pub spans: [CurveSpan; SPANS],
    pub frame: u16,
    /// [`Instance::ADDITIVE`], or 0.
    pub additive: u16,
    /// Clear, with the glow.
    pub flash: Color,
    pub layer: LayerId,
    /// It is drawn with its material, apart from the others.
    pub is_shaded: bool,
    pub parallax: Vec2,
    /// From pixels of width to the frame's scale.
    pub scale: f32,
    /// Of one particle at its largest, and of the whole effect from its source.
    pub radius: f32,
    pub reach: f32,
}

fn curve<T: Copy>(points: &[T], t: f32, none: T, mix: impl Fn(T, T, f32) -> T) -> T {
    let Some(last) = points.len().checked_sub(1) else { return none };
    let along = t * last as f32;
    let index = (along as usize).min(last);
    mix(points[index], points[(index + 1).min(last)], along - index as f32)
}

impl ParticleStyle {
    fn new(level: &Level, effect: EffectId, fields: &Effect) -> Self {
        let number = |points: &[f32], t| curve(points, t, 1.0, |from, to, t| from + (to - from) * t);
        let mut next = Vec2::new(0.0, number(&fields.sizes, 0.0));
        let mut largest = next.y;
        let spans = std::array::from_fn(|index| {
            let (t, width, from) = (index as f32 / SPANS as f32, 1.0 / SPANS as f32, next);
            next.x += number(&fields.speeds, t + 0.5 * width) * width;
            next.y = number(&fields.sizes, t + width);
            largest = largest.at_least(next.y);
            let slope = (next - from) / width;
            CurveSpan {
                color: curve(&fields.colors, t, Color::WHITE, Color::mix),
                start: from - slope * t,
                slope,
            }
        });
        let distance = next.x;
        let id = fields.frame.unwrap_or(builtin::GLOW);
        let frame = &level.pack.art.frames[id.index()];
        let scale = 1.0 / frame.size.x.at_least(1.0);
        let radius = frame.radius() * scale * fields.size * largest;
        let flight = fields.life * (fields.speed * distance + 0.5 * fields.gravity.length() * fields.life);
        let layer = fields.layer.unwrap_or(level.default_layer);
        Self {
            spans,
            frame: id.0,
            additive: if fields.additive { Instance::ADDITIVE } else { 0 },
            flash: with_glow(Color::CLEAR, fields.glow),
            layer,
            is_shaded: level.materials.effects.contains(&effect),
            parallax: level.project().layers[layer.index()].parallax,
            scale,
            radius,
            reach: radius + flight + 0.5 * fields.area.max_element(),
            fields: fields.clone(),
        }
    }

    pub fn can_show(&self, source: Vec2, view: Rect) -> bool {
        // A quarter of the view more, for where the camera may be by the time that they get there.
        view.grown(view.size() * 0.25 + self.reach).contains(source + parallax_offset(self.parallax, view))
    }
}

pub(crate) struct Particles {
    pub pool: ParticleStore<Particle>,
    pub styles: Vec<ParticleStyle>,
    /// One bit for each layer that has had additive particles, and one for each that has had others.
    pub additive_layers: u64,
    pub covering_layers: u64,
    /// Seconds that emitters have run.
    pub time: f64,
}

impl Particles {
    pub fn new(level: &Level) -> Self {
        let effects = (0..).map(EffectId).zip(&level.pack.art.effects);
        let styles = effects.map(|(id, effect)| ParticleStyle::new(level, id, effect)).collect();
        Self {
            pool: ParticleStore::new(level.scene.budget(EnginePool::Particles)),
            styles,
            additive_layers: 0,
            covering_layers: 0,
            time: 0.0,
        }
    }

    pub fn capacity(&self) -> usize {
        self.pool.capacity()
    }

    pub fn usage(&self) -> PoolUse<'static> {
        self.pool.usage()
    }

    /// Seeded by its place, so equal bursts look equal and the game's own random numbers are left alone.
    pub fn burst(&mut self, effect: EffectId, source: Pose, view: Rect, density: f32) {
        let style = &self.styles[effect.index()];
        if style.can_show(source.position, view) {
            let mut rng = Rng::at(source.position, effect.0.into());
            let count = (style.fields.burst as f32 * density).ceil() as usize;
            (0..count.min(self.capacity() + 1)).for_each(|_| self.emit(effect, source, 0.0, &mut rng));
        }
    }

    /// For tools: born at even steps over the last `seconds`, and unlike those of any other moment.
    pub fn spray(&mut self, effect: EffectId, source: Pose, count: u32, seconds: f32) {
        let mut rng = Rng(Rng(self.time.to_bits()).bits());
        for nth in (0..count.min(self.capacity() as u32)).rev() {
            self.emit(effect, source, seconds * nth as f32 / count as f32, &mut rng);
        }
    }

    pub fn shift(&mut self, by: Vec2) {
        for particle in self.pool.items_mut() {
            particle.origin += by * self.styles[usize::from(particle.effect)].parallax;
        }
    }

    pub fn clear(&mut self) {
        self.pool.clear();
    }

    pub fn emit(&mut self, effect: EffectId, source: Pose, seconds_ago: f32, rng: &mut Rng) {
        let style = &self.styles[effect.index()];
        let fields = &style.fields;
        let [life, speed, size] =
            [fields.life, fields.speed, fields.size].map(|most| most * (1.0 - fields.variety * rng.unit()));
        let heading = source.heading(Angle::degrees(fields.angle + rng.within(fields.arc)));
        let spin = rng.within(2.0 * fields.spin);
        let tumbled = if spin != 0.0 { rng.bits() as u16 } else { 0 };
        *if fields.additive { &mut self.additive_layers } else { &mut self.covering_layers } |=
            1 << style.layer.0;
        let particle = Particle {
            origin: source.position + rng.inside(fields.area),
            travel: heading.direction() * speed * life,
            fall: fields.gravity * (0.5 * life * life),
            scale: size * style.scale,
            spin: (spin * life * (65536.0 / 360.0)) as i32,
            rotation: if fields.align { heading.packed() } else { tumbled },
            effect: effect.0,
        };
        self.pool.insert(seconds_ago / life, 1.0 / life, particle);
    }
}
