//! The named lines of a frame, and the probe that times them.

use tickloft_shared::draw::Outlet;
use tickloft_shared::ids::ScriptId;

macro_rules! lines {
    ($($line:ident $name:literal,)*) => {
        /// One named part of the frame. They are listed in the order in which they run.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Line {
            $($line,)*
        }

        impl Line {
            const ALL: &[Self] = &[$(Self::$line),*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$line => $name,)* }
            }
        }
    };
}

lines! {
    Borrow "borrow rows",
    Previous "keep previous",
    Input "input",
    Menus "menus",
    Fingers "fingers",
    TopDown "top-down",
    Drag "drag",
    Platformer "platformer",
    Projectiles "projectiles",
    Bodies "bodies",
    Paths "paths",
    Sine "sine",
    Orbit "orbit",
    Patrol "patrol",
    FlowField "flow field",
    Chase "chase",
    Magnet "magnet",
    Tweens "tweens",
    Timelines "timelines",
    Clocks "round and day",
    Stats "stats",
    Lifetimes "lifetimes",
    OffScreen "off screen",
    Spawners "spawners",
    Rules "rules",
    Scripts "scripts",
    BodiesIn "bodies in",
    Physics "rigid bodies",
    BodiesOut "bodies out",
    Move "move",
    Graphs "graphs",
    Skeletons "skeletons",
    Attach "children",
    Contacts "contacts",
    Damage "damage",
    Pickups "pickups",
    Clips "clips",
    Camera "camera",
    Plugins "plugin systems",
    Reactions "reactions",
    Trails "trails",
    Apply "spawns and deaths",
    View "view and look",
    Particles "particles",
    Chains "springs",
    Poses "poses",
    Texts "floating text",
    Hooks "plugin hooks",
    Layout "layout",
    Lights "lights",
    Shadows "shadows",
    Tiles "tiles",
    Extract "extract",
    Sort "sort",
    Shapes "lines and shapes",
    Labels "labels and bars",
    Widgets "widgets",
    Batch "batch",
    Cameras "widgets' cameras",
}

impl Line {
    pub const COUNT: usize = Self::ALL.len();

    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        Self::ALL.iter().copied()
    }

    /// Below [`Line::COUNT`].
    pub const fn index(self) -> usize {
        self as usize
    }
}

/// Follows a frame from outside, since the simulation has no clock and no GPU.
pub trait Probe {
    /// The time since the last call belongs to `line`. A line may end several times in one frame.
    fn end(&mut self, line: Line);

    /// As `end` for [`Line::Scripts`], with the script whose ticks, timers and sequences took the time.
    fn end_script(&mut self, _script: ScriptId) {
        self.end(Line::Scripts);
    }

    /// A step is about to take this input.
    fn heard(&mut self, _: &tickloft_shared::replay::TickInput) {}

    /// Where sprites may go in place of the draw list. The answer must not change within a frame.
    fn outlet(&mut self) -> Option<&mut dyn Outlet> {
        None
    }
}

impl Probe for () {
    fn end(&mut self, _: Line) {}
}
