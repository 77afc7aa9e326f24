//! The kinds of render pass, by which the profiler divides the GPU's time.

/// What a pass is for, in the order that a frame has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassKind {
    Lights,
    /// The picture of a widget's camera.
    Camera,
    /// The world, where it is drawn to a texture.
    World,
    /// A copy of the picture so far, for a material that reads what lies behind it.
    Behind,
    /// A material on the whole screen.
    Material,
    Bloom,
    /// The post pass, where it draws to a texture.
    Post,
    Blur,
    Transition,
    /// One that draws the controls and screens. A plain frame has no other, and draws the world in it too.
    Screen,
}

impl PassKind {
    pub const ALL: [Self; 10] = {
        use PassKind::*;
        [Lights, Camera, World, Behind, Material, Bloom, Post, Blur, Transition, Screen]
    };

    /// What the profiler calls it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Lights => "lights",
            Self::Camera => "cameras",
            Self::World => "world",
            Self::Behind => "behind",
            Self::Material => "materials",
            Self::Bloom => "bloom",
            Self::Post => "post",
            Self::Blur => "blur",
            Self::Transition => "transition",
            Self::Screen => "screen",
        }
    }
}

/// Nanoseconds on the GPU, for each of [`PassKind::ALL`].
pub type PassTimes = [u32; PassKind::ALL.len()];
