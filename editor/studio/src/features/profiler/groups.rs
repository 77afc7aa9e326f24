//! The groups that a frame's lines fall into, for the table and for the graph's stack.

use eframe::egui::Color32;

use crate::ui::theme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Scripts,
    Movement,
    Collisions,
    Gameplay,
    Screens,
    Animation,
    Drawing,
    Plugins,
    Engine,
    /// For the display or the GPU. It is no cost of the game's.
    Waiting,
}

/// The lines at which a group begins, in the order of a frame. Any other line is in the group of the one before it, so
/// a capture of any release finds a place for all of its own.
const STARTS: &[(&str, Group)] = &[
    ("input", Group::Screens),
    ("top-down", Group::Movement),
    ("timelines", Group::Animation),
    ("round and day", Group::Gameplay),
    ("rules", Group::Scripts),
    ("bodies in", Group::Collisions),
    ("move", Group::Collisions),
    ("graphs", Group::Animation),
    ("children", Group::Movement),
    ("contacts", Group::Collisions),
    ("damage", Group::Gameplay),
    ("clips", Group::Animation),
    ("camera", Group::Movement),
    ("plugin systems", Group::Plugins),
    ("reactions", Group::Scripts),
    ("trails", Group::Animation),
    ("spawns and deaths", Group::Gameplay),
    ("view and look", Group::Animation),
    ("particles", Group::Animation),
    ("plugin hooks", Group::Plugins),
    ("layout", Group::Screens),
    ("lights", Group::Drawing),
    ("tiles", Group::Drawing),
    ("recording", Group::Engine),
    ("pre-render", Group::Plugins),
    ("overlay", Group::Engine),
    ("wait", Group::Waiting),
    ("submit", Group::Drawing),
    ("present", Group::Waiting),
    ("post-render", Group::Plugins),
    ("timings", Group::Engine),
];

impl Group {
    pub const COUNT: usize = Self::WORK.len() + 1;
    /// All but waiting, from the bottom of the stack to its top.
    pub const WORK: [Self; 9] = [
        Self::Scripts,
        Self::Movement,
        Self::Collisions,
        Self::Gameplay,
        Self::Screens,
        Self::Animation,
        Self::Drawing,
        Self::Plugins,
        Self::Engine,
    ];

    /// One for each of a capture's lines.
    pub fn of_lines(lines: &[String]) -> Vec<Self> {
        let mut group = Self::Engine;
        let next = |line: &String| {
            group = STARTS.iter().find(|(name, _)| name == line).map_or(group, |&(_, group)| group);
            group
        };
        lines.iter().map(next).collect()
    }

    /// A frame's nanoseconds in each group. `groups` are those of its `lines`.
    pub fn sums(groups: &[Self], lines: &[u32]) -> [u64; Self::COUNT] {
        let mut sums = [0; Self::COUNT];
        groups.iter().zip(lines).for_each(|(&group, &nanos)| sums[group as usize] += u64::from(nanos));
        sums
    }

    /// Of those sums, all but waiting.
    pub fn work(sums: &[u64; Self::COUNT]) -> u64 {
        sums[..Self::WORK.len()].iter().sum()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Scripts => "Scripts and rules",
            Self::Movement => "Movement",
            Self::Collisions => "Collisions",
            Self::Gameplay => "Gameplay",
            Self::Screens => "Input and screens",
            Self::Animation => "Animation",
            Self::Drawing => "Drawing",
            Self::Plugins => "Plugins",
            Self::Engine => "Bookkeeping",
            Self::Waiting => "Waiting",
        }
    }

    pub fn color(self) -> Color32 {
        match self {
            Self::Scripts => theme::overridden(),
            Self::Movement => theme::good(),
            Self::Collisions => theme::code_property(),
            Self::Gameplay => theme::code_number(),
            Self::Screens => theme::pink(),
            Self::Animation => theme::warning(),
            Self::Drawing => theme::accent(),
            Self::Plugins => theme::text(),
            Self::Engine => theme::weak(),
            Self::Waiting => theme::control(),
        }
    }
}
