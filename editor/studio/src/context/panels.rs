//! The catalogue of panels. The dock, the View menu and the palette are all made from it.

/// Where a panel is docked until the user moves it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Region {
    UpperLeft,
    LowerLeft,
    Right,
    Middle,
    Bottom,
}

#[derive(PartialEq, Eq)]
enum Shown {
    Always,
    /// Hidden until it is asked for, and its tab can be closed.
    OnDemand,
}

macro_rules! panels {
    ($($panel:ident $title:literal $saved:literal $region:ident $shown:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Panel { $($panel,)* }

        impl Panel {
            /// In the order of their tabs.
            pub const ALL: &[Self] = &[$(Self::$panel),*];

            pub fn title(self) -> &'static str {
                match self { $(Self::$panel => $title,)* }
            }

            /// Its name in users' saved layouts, which must never change.
            pub fn saved_name(self) -> &'static str {
                match self { $(Self::$panel => $saved,)* }
            }

            pub fn region(self) -> Region {
                match self { $(Self::$panel => Region::$region,)* }
            }

            /// Whether it is shown only once it is asked for, and can be closed.
            pub fn closes(self) -> bool {
                Shown::OnDemand == match self { $(Self::$panel => Shown::$shown,)* }
            }
        }
    };
}

// The variant, the title, the saved name, the region, and when it is shown.
panels! {
    Hierarchy "Hierarchy" "Hierarchy" UpperLeft Always;
    Assets "Assets" "Assets" LowerLeft Always;
    Inspector "Inspector" "Inspector" Right Always;
    Live "Live" "Live" Right Always;
    Debugger "Debugger" "Debugger" Right OnDemand;
    History "History" "History" Right OnDemand;
    TileRules "Tile rules" "TileRules" Right OnDemand;
    Scene "Scene" "Scene" Middle Always;
    Game "Game" "Game" Middle Always;
    TimeTravel "Time travel" "Past" Middle OnDemand;
    Scripts "Scripts" "Code" Middle Always;
    Settings "Settings" "Settings" Middle OnDemand;
    Strings "Strings" "Strings" Middle OnDemand;
    Overview "Overview" "Overview" Middle OnDemand;
    TileSet "Tile set" "TileSet" Middle OnDemand;
    Rig "Rig" "Rig" Middle OnDemand;
    Graph "Graph" "Graph" Middle OnDemand;
    Manual "Manual" "Manual" Middle OnDemand;
    Profiler "Profiler" "Profiler" Bottom Always;
    Budgets "Budgets" "Budgets" Bottom Always;
    Atlas "Atlas" "Atlas" Bottom Always;
    Tiles "Tiles" "Tiles" Bottom Always;
    Search "Search" "Search" Bottom OnDemand;
    Timeline "Timeline" "Timeline" Bottom OnDemand;
    Problems "Problems" "Problems" Bottom Always;
    Console "Console" "Console" Bottom Always;
    Tests "Tests" "Tests" Bottom OnDemand;
    Plot "Plot" "Plot" Bottom OnDemand;
}

impl Panel {
    /// Whether it shows the scene's selection.
    pub fn shows_selection(self) -> bool {
        matches!(self, Self::Scene | Self::Hierarchy | Self::Inspector)
    }

    /// Whether it takes the keyboard from `focused` when it is brought to the front. Those that only report do not,
    /// and a click in Assets leaves the keyboard there, since Delete would be meant for the asset.
    pub fn takes_focus_from(self, focused: Self) -> bool {
        match self {
            Self::Problems | Self::Inspector | Self::Live | Self::Debugger | Self::Profiler => false,
            Self::Scene => focused != Self::Assets,
            _ => true,
        }
    }
}
