//! Each component's icon, and the group that the menu of components lists it in.

use lucide_icons::Icon;
use tickloft_shared::schema::Record;

use super::menu::Entry;

const GROUPS: [(&str, &[(&str, Icon)]); 7] = [
    (
        "Looks",
        &[
            ("Sprite", Icon::Image),
            ("NineSlice", Icon::Scaling),
            ("Animator", Icon::Film),
            ("Skeleton", Icon::Bone),
            ("OnBone", Icon::Bone),
            ("AnimationGraph", Icon::Workflow),
            ("Material", Icon::Paintbrush),
            ("Mask", Icon::VenetianMask),
            ("Emitter", Icon::Sparkles),
            ("Chain", Icon::Cable),
            ("Light", Icon::Lightbulb),
            ("ShadowCaster", Icon::Eclipse),
            ("FullScreen", Icon::Monitor),
            ("Label", Icon::Type),
            ("Bar", Icon::BatteryMedium),
        ],
    ),
    (
        "Lines and shapes",
        &[
            ("Line", Icon::Spline),
            ("Trail", Icon::Waves),
            ("Beam", Icon::Zap),
            ("Polygon", Icon::Pentagon),
            ("Circle", Icon::Circle),
            ("Rectangle", Icon::RectangleHorizontal),
            ("TiledSprite", Icon::Grid3x3),
        ],
    ),
    (
        "Physics",
        &[
            ("Collider", Icon::Shapes),
            ("Solid", Icon::BrickWall),
            ("RigidBody", Icon::Weight),
            ("HingeJoint", Icon::RotateCw),
            ("SliderJoint", Icon::MoveHorizontal),
            ("DistanceJoint", Icon::Link2),
            ("SpringJoint", Icon::Activity),
            ("WeldJoint", Icon::Combine),
            ("WheelJoint", Icon::LifeBuoy),
            ("DragJoint", Icon::Anchor),
        ],
    ),
    (
        "Movement",
        &[
            ("TopDown", Icon::Gamepad2),
            ("Platformer", Icon::PersonStanding),
            ("Projectile", Icon::Navigation),
            ("Body", Icon::Wind),
            ("Path", Icon::Route),
            ("Sine", Icon::AudioWaveform),
            ("Orbit", Icon::Orbit),
            ("Patrol", Icon::Footprints),
            ("Magnet", Icon::Magnet),
            ("Chase", Icon::Crosshair),
        ],
    ),
    ("Touch", &[("DragMove", Icon::Pointer), ("Draggable", Icon::Hand), ("PanZoom", Icon::Move)]),
    (
        "Game",
        &[
            ("Health", Icon::Heart),
            ("Damage", Icon::Sword),
            ("Stats", Icon::ChartBar),
            ("Lifetime", Icon::Timer),
            ("OffScreen", Icon::ScreenShareOff),
            ("Spawner", Icon::Factory),
            ("Pickup", Icon::Coins),
            ("Inventory", Icon::Backpack),
        ],
    ),
    ("Logic", &[("Variables", Icon::Variable), ("Script", Icon::FileCode)]),
];

/// Its place in the menu, its group and its icon. Those that no group names, such as plugins', come last.
fn find(name: &str) -> (usize, &'static str, Icon) {
    let all = GROUPS.iter().flat_map(|(group, members)| members.iter().map(move |member| (*group, member)));
    let found = all.enumerate().find(|(_, (_, (member, _)))| *member == name);
    found.map_or((usize::MAX, "Others", Icon::Puzzle), |(at, (group, &(_, icon)))| (at, group, icon))
}

pub fn icon(name: &str) -> Icon {
    find(name).2
}

/// The menu's lines for these components, group by group.
pub fn entries(records: impl Iterator<Item = &'static Record>) -> Vec<Entry> {
    let mut all: Vec<_> = records.map(|record| (find(record.name), record)).collect();
    all.sort_by_key(|((place, ..), _)| *place);
    let entry = |((_, group, icon), record): ((_, _, _), &Record)| Entry {
        name: record.name.into(),
        about: record.doc,
        selected: false,
        icon: Some(icon),
        group,
    };
    all.into_iter().map(entry).collect()
}
