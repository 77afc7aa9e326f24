//! The catalogue of commands, which menus, toolbars, shortcuts and the palette all draw on.
//!
//! This file has each command's name and keys, and says who owns it. The owner implements [`Commands`].

use eframe::egui::{Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

use super::Context;
use super::panels::Panel;

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND: Modifiers = Modifiers::COMMAND;
/// Ctrl on macOS too, for a key that the system has taken with Cmd.
const CONTROL: Modifiers = Modifiers::CTRL;
const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);

macro_rules! commands {
    ($($command:ident $icon:ident $name:literal [$($modifiers:ident + $key:ident),*] $about:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($command,)* }

        impl Command {
            pub const ALL: &[Self] = &[$(Self::$command),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$command => $name,)* }
            }

            pub fn icon(self) -> Icon {
                match self { $(Self::$command => Icon::$icon,)* }
            }

            pub fn about(self) -> &'static str {
                match self { $(Self::$command => $about,)* }
            }

            /// Its keys until the user chooses others. The first is the one that menus show.
            pub fn default_shortcuts(self) -> &'static [KeyboardShortcut] {
                match self { $(Self::$command => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] },)* }
            }
        }
    };
}

commands! {
    Open FolderOpen "Open project…" [COMMAND + O] "Open another project";
    Save Save "Save" [COMMAND + S] "Write the files that changed, all or none";
    Reload RefreshCw "Reload from disk" [COMMAND + R] "Read every file again, and start a new history";
    Import ImagePlus "Import…" [COMMAND + I] "Bring in images, sheets, maps, sounds and fonts";
    Export Package "Export…" [COMMAND + E] "Build the game for Android, Google Play or this desktop";
    Settings Settings "Project settings" [COMMAND + Comma] "The view, layers, input and the app's id";
    Preferences SlidersHorizontal "Preferences…" [] "The editor's theme, scale and shortcuts";
    SetUpGit GitMerge "Set up git merging" [] "Make git merge scenes by entity, field and cell, in this clone";
    Close X "Close project" [COMMAND_SHIFT + W] "Go to the start page, to make or open another";
    Quit LogOut "Quit" [COMMAND + Q] "Close the editor";
    Undo Undo2 "Undo" [COMMAND + Z] "Take back the last edit";
    Redo Redo2 "Redo" [COMMAND_SHIFT + Z, COMMAND + Y] "Make the undone edit again";
    Cut Scissors "Cut" [COMMAND + X] "Move the selection to the clipboard";
    Copy Copy "Copy" [COMMAND + C] "Put the selection on the clipboard, for any scene or project";
    Paste ClipboardPaste "Paste" [COMMAND + V] "Add what was copied, under the pointer";
    Duplicate CopyPlus "Duplicate" [COMMAND + D] "Copy the selection. Move the copy and do it again to repeat that step";
    Delete Trash2 "Delete" [PLAIN + Delete, PLAIN + Backspace] "Remove the selected entities or widget";
    SelectAll SquareDashed "Select all" [COMMAND + A] "Select every entity of the scene that is not hidden or locked";
    NewEntity Plus "New entity" [] "Add an empty entity in the middle of the viewport";
    NewScene FilePlus "New scene…" [COMMAND + N] "Add an empty scene";
    NewLevel MapPlus "New level…" [COMMAND_SHIFT + N] "Add a scene and its row in the game's table of levels";
    Overview Map "Overview of scenes" [COMMAND_SHIFT + O] "See every scene, and which leads to which";
    DeleteScene Trash2 "Delete scene" [] "Remove the open scene from the project";
    RenameAsset Pencil "Rename asset…" [PLAIN + F2] "Rename what is chosen in Assets, and every reference to it";
    DuplicateAsset CopyPlus "Duplicate asset…" [COMMAND + D] "Copy the file that is chosen in Assets, and open the copy";
    DeleteAsset Trash2 "Delete asset" [PLAIN + Delete, COMMAND + Backspace] "Remove what is chosen in Assets from the project";
    NewPrefab PackagePlus "New prefab…" [] "Add an empty prefab";
    MakePrefab PackagePlus "Make prefab…" [] "Turn the selected entities into a prefab";
    MakeVariant GitFork "Make variant…" [] "Add a prefab that follows this one, but for its overrides";
    EditPrefab Pencil "Edit prefab" [] "Open the prefab alone, in a tab of its own";
    ApplyOverrides PackageCheck "Apply overrides" [] "Move what this instance changes into its prefab, and so into every instance";
    RevertOverrides RotateCcw "Revert overrides" [] "Make this instance as its prefab is";
    Unpack PackageOpen "Unpack prefab" [] "Turn this instance into plain entities";
    SelectNone SquareX "Select none" [COMMAND_SHIFT + A] "Clear the selection";
    RenameEntity TextCursorInput "Rename entity" [PLAIN + F2] "Type another name for the selected entity";
    Group Group "Group" [COMMAND + G] "Put the selection below a new parent";
    Unparent CornerLeftUp "Take from parent" [COMMAND_SHIFT + G] "Move the selection to the top of the hierarchy";
    Hide EyeOff "Hide or show" [PLAIN + H] "Hide the selection in the editor; the game still has it";
    Lock Lock "Lock or unlock" [PLAIN + L] "Keep the selection from being picked or moved in the viewport";
    ShowAll Eye "Show and unlock all" [] "Clear all that is hidden or locked in this scene";
    MoveTool Move "Move tool" [PLAIN + W] "Drag freely, or by an arrow; Shift keeps to one axis";
    RotateTool RotateCw "Rotate tool" [PLAIN + E] "Drag the ring; Shift turns in steps of 15°";
    ScaleTool Scaling "Scale tool" [PLAIN + R] "Drag a block; Shift keeps the proportions";
    ShapeTool Spline "Shape tool" [PLAIN + T] "Drag the handles of colliders, joints, paths, ranges and the scene's bounds";
    TerrainPen PenTool "Terrain pen" [PLAIN + P] "Click or drag out solid ground: a line, or a polygon if you close it";
    RegionTool SquareDashedMousePointer "Region tool" [PLAIN + M] "Select a rectangle of every tile map with its entities, to move, cut or copy";
    TraceOutline WandSparkles "Trace outline" [] "Give the selected entity a collider with the outline of its sprite";
    AlignLeft AlignStartVertical "Align left edges" [] "Line up the selection; one entity lines up with the game's view";
    AlignCenter AlignCenterVertical "Align centres across" [] "Put the selection's middles on one upright line";
    AlignRight AlignEndVertical "Align right edges" [] "Line up the selection; one entity lines up with the game's view";
    AlignTop AlignStartHorizontal "Align top edges" [] "Line up the selection; one entity lines up with the game's view";
    AlignMiddle AlignCenterHorizontal "Align centres down" [] "Put the selection's middles on one level line";
    AlignBottom AlignEndHorizontal "Align bottom edges" [] "Line up the selection; one entity lines up with the game's view";
    SpreadAcross AlignHorizontalDistributeCenter "Space evenly across" [] "Even out the gaps from left to right";
    SpreadDown AlignVerticalDistributeCenter "Space evenly down" [] "Even out the gaps from top to bottom";
    FlipAcross FlipVertical2 "Mirror left and right" [] "Mirror the selection as a whole";
    FlipDown FlipHorizontal2 "Mirror top and bottom" [] "Mirror the selection as a whole";
    SnapToEntities Ruler "Snap to entities" [] "Let a drag catch on the edges and middles of other entities";
    ShowGrid Grid3x3 "Show grid" [] "Draw the grid also while snapping is off";
    OutlineColliders CircleDashed "Outline colliders" [] "Draw every collider and joint in the viewport";
    ShowLights Lightbulb "Show lights" [] "Light the viewport as the game will be lit. Turn it off to edit a dark scene";
    ShowParallax Layers2 "Show parallax" [] "Move backdrops with the view, as the game does";
    AnimateParticles Sparkles "Animate particles" [] "Run the scene's emitters, and its materials' time, in the viewport";
    NextTab ArrowRightLeft "Next tab" [COMMAND + PageDown] "Go to the next open scene, prefab, effect, screen or script";
    CloseTab X "Close tab" [COMMAND + W, COMMAND + F4] "Close the scene, the script or the panel in front; its edits stay";
    NewEffect Sparkles "New effect…" [] "Add a particle effect";
    NewTimeline ChartNoAxesGantt "New timeline…" [] "Add an animation of the scene, the prefab or the screen that is open";
    PlayKeys Play "Play the keys" [PLAIN + Space] "Run the playhead, or stop it";
    RecordKeys Circle "Record keys" [PLAIN + R] "Turn edits in the inspector and the viewport into keys at the playhead";
    ToStart SkipBack "Playhead to the start" [PLAIN + Home] "Go to the time 0";
    PreviousFrame StepBack "Previous frame" [PLAIN + ArrowLeft] "Move the playhead back by one frame";
    NextFrame StepForward "Next frame" [PLAIN + ArrowRight] "Move the playhead on by one frame";
    PreviousKey ChevronLeft "Previous key" [PLAIN + Comma] "Move the playhead back to a key";
    NextKey ChevronRight "Next key" [PLAIN + Period] "Move the playhead on to a key";
    AddKey DiamondPlus "Add key" [PLAIN + K] "Add a key at the playhead to the chosen track, and to those of the selection";
    SelectAllKeys SquareDashed "Select all keys" [COMMAND + A] "Select every key of the dope sheet";
    CutKeys Scissors "Cut keys" [COMMAND + X] "Remove the selected keys, and keep them for pasting";
    CopyKeys Copy "Copy keys" [COMMAND + C] "Keep the selected keys for pasting";
    PasteKeys ClipboardPaste "Paste keys" [COMMAND + V] "Add the copied keys from the playhead on";
    DeleteKeys Trash2 "Delete keys" [PLAIN + Delete, PLAIN + Backspace] "Remove the selected keys";
    ShowCurves ChartSpline "Curve editor" [PLAIN + C] "Show the chosen track as curves, with handles";
    OnionSkins Ghost "Onion skins" [PLAIN + O] "Show what is animated faintly before and after the playhead";
    FitKeys Maximize "Fit the whole length" [PLAIN + F] "Undo the dope sheet's zoom. Ctrl and the wheel zoom it";
    NewScreen PanelsTopLeft "New screen…" [] "Add a HUD or a menu";
    NewScript FileCode "New script…" [] "Add a script, for a prefab or a scene";
    FindInScript Search "Find and replace" [COMMAND + F] "Find words in the open script or material";
    Complete ListEnd "List what can come next" [CONTROL + Space] "Complete the name at the cursor";
    ToggleComment MessageSquareCode "Comment or uncomment" [COMMAND + Slash] "Comment the selected lines out, or back in";
    GoToDefinition CornerDownRight "Go to definition" [PLAIN + F12] "Show where the name at the cursor is declared; Ctrl and a click does too";
    FindUses ListTree "Find uses" [SHIFT + F12] "List every place that has the name at the cursor";
    GoBack ArrowLeft "Go back" [COMMAND + OpenBracket] "Return to where the cursor was before the last jump";
    RenameInScript TextCursorInput "Rename in scripts…" [PLAIN + F2] "Give the name at the cursor another spelling, in every file";
    FormatScript BrushCleaning "Format script" [COMMAND_SHIFT + I] "Tidy the script's indentation, spaces and blank lines";
    SearchProject TextSearch "Search the project" [COMMAND_SHIFT + F] "Find and replace text in every script, RON file and table";
    NewMaterial Blend "New material…" [] "Add a shader, for sprites, tiles, widgets or the whole screen";
    NewSound AudioLines "New sound…" [] "Make a sound effect";
    NewTileSet Grid3x3 "New tile set…" [] "Add a set of tiles to paint maps with";
    NewTileMap Grid2x2Plus "New tile map" [] "Add a layer of tiles to the scene, and paint it";
    TileBrush Paintbrush "Tile brush" [PLAIN + B] "Paint the chosen tiles; with any tool, Shift erases and Alt picks";
    TileRectangle RectangleHorizontal "Tile rectangle" [PLAIN + R] "Drag to fill a rectangle";
    TileLine Slash "Tile line" [PLAIN + N] "Drag to paint a straight line";
    TileFill PaintBucket "Tile fill" [PLAIN + F] "Fill the area of like tiles";
    TileErase Eraser "Tile eraser" [PLAIN + E] "Empty cells; with a terrain chosen, its edges close up";
    TilePick Pipette "Tile picker" [PLAIN + I] "Click or drag to take tiles from the map onto the brush";
    FlipTilesX FlipVertical2 "Flip the brush across" [PLAIN + X] "Mirror the chosen tiles left and right";
    FlipTilesY FlipHorizontal2 "Flip the brush down" [PLAIN + Y] "Mirror the chosen tiles top and bottom";
    RotateTiles RotateCw "Turn the brush" [PLAIN + Z] "Turn the chosen tiles a quarter clockwise";
    NewAtlas Images "New atlas…" [] "Add a group of pictures that load together";
    NewRig Bone "New rig…" [] "Add a jointed character, to draw bones for and to animate";
    NewGraph Workflow "New graph…" [] "Add a graph of states, which chooses an entity's clips";
    PoseTool MousePointer2 "Pose tool" [PLAIN + W] "Select and drag a rig's bones and art; Shift turns in steps of 15°";
    BoneTool Bone "Bone tool" [PLAIN + B] "Draw bones, each from its joint to its tip";
    MeshTool Triangle "Mesh tool" [PLAIN + M] "Trace a mesh over a picture, and edit its points";
    WeightTool Paintbrush "Weight tool" [PLAIN + P] "Paint how much each bone pulls a mesh";
    DeleteRigPart Trash2 "Delete from the rig" [PLAIN + Delete, PLAIN + Backspace] "Remove the selected bone, picture, constraint or clip";
    DeleteGraphPart Trash2 "Delete from the graph" [PLAIN + Delete, PLAIN + Backspace] "Remove the selected state or transition";
    NewStrings Languages "New string table…" [] "Add a table of the game's words in each language";
    History History "History" [COMMAND_SHIFT + H] "List the edits, to go back to any";
    FrameAll Maximize "Frame all" [PLAIN + Home] "Fit the whole scene in the viewport";
    FrameSelection Focus "Frame selection" [PLAIN + F] "Fit the selected entities in the viewport";
    ActualSize ZoomIn "Actual size" [PLAIN + Num1] "Zoom to 100%";
    Snap Magnet "Snap to grid" [PLAIN + G] "Place and move on the grid; hold Ctrl for the opposite";
    Maximise Maximize2 "Maximise the middle" [PLAIN + F11] "Give the whole window to the middle panel; a double click on any tab does too";
    FoldBelow PanelBottom "Fold or unfold the lower panels" [COMMAND + J] "Leave only their tabs below the scene; a click on one brings it back";
    ResetLayout LayoutDashboard "Reset layout" [] "Put the panels back where they began";
    Palette Command "Command palette…" [COMMAND + P] "Find any command, panel or asset by its name";
    Help CircleQuestionMark "Help on this" [PLAIN + F1] "Open the manual at the field, component, panel or word that you are on";
    Manual BookOpen "Manual" [] "Open the manual at its contents";
    SearchManual Search "Search the manual" [SHIFT + F1] "Find words in every page of the manual";
    Tutorial GraduationCap "Tutorial" [] "Make a small game, from an empty project to a phone";
    ComponentReference Boxes "Component reference" [] "Every component, rule and setting, with its fields";
    ScriptReference FileCode "Script reference" [] "Every property and function that a script can use";
    ReleaseNotes Newspaper "Release notes" [] "What has changed in each version";
    Play Play "Play" [PLAIN + F5] "Play the open scene, with unsaved edits";
    PlayGame Gamepad2 "Play from the start" [COMMAND + F5] "Play the game from its first scene";
    PlayFromCursor MapPin "Play from the cursor" [COMMAND_SHIFT + F5] "Play the open scene, with its hero where the pointer is";
    PlayFromSave FileClock "Play from a save…" [] "Play with the progress of a saved game, which is only read";
    KeepSave FileDown "Keep as a save" [] "Write the running game's progress to saves/, to play from later";
    RunInWindow AppWindow "Run in a window" [SHIFT + F9] "Play the open scene in a window of its own, linked to the editor";
    Restart RotateCcw "Restart scene" [SHIFT + F5] "Start the running scene again";
    Colliders Scan "Show colliders" [PLAIN + F3] "Outline what collides in the running game, with its contacts and joints";
    Inspect MousePointerClick "Select in the game" [PLAIN + F4] "Clicks select a live entity; Ctrl and a click always does";
    Pause Pause "Pause" [PLAIN + F6] "Pause the game, or let it go on";
    Step StepForward "Step" [PLAIN + F7] "Run one step of the game";
    Stop Square "Stop" [PLAIN + F8] "Stop playing; the scene stays as it was";
    Continue FastForward "Continue" [COMMAND + F6] "Go on to the next breakpoint, or else let the game run";
    RunBack Rewind "Run backwards" [COMMAND_SHIFT + F6] "Go back to the last breakpoint that was passed";
    StepOver RedoDot "Step over" [PLAIN + F10] "Go to this entity's next statement, through any call or wait";
    StepInto ArrowDownToDot "Step into" [COMMAND + F10] "Go to the next statement, also in a function that this one calls";
    StepOut ArrowUpFromDot "Step out" [SHIFT + F10] "Go on until this function has returned";
    StepBack UndoDot "Step back" [COMMAND_SHIFT + F10] "Go to this entity's statement before, over any call or wait";
    StepBackInto CornerUpLeft "Step back into" [] "Go to the statement before, also in a function that has just returned";
    ToggleBreakpoint CircleDot "Toggle breakpoint" [COMMAND + B] "Stop at the cursor's line of the script, or no longer";
    RemoveBreakpoints CircleOff "Remove all breakpoints" [] "Stop at no line of any script";
    PlotValue ChartLine "Plot or find…" [] "Plot a value over the whole run, or find the first tick at which a condition held";
    RunOnPhone Smartphone "Run on phone" [PLAIN + F9] "Install and start the game, and watch its frame times";
    Phones TabletSmartphone "Phones…" [] "Choose a phone to run on or to watch";
    Connect Plug "Connect to a player…" [] "Watch the frame times of a desktop player";
    Disconnect Unplug "Disconnect" [] "Stop watching. A window that the editor opened closes; any other game keeps running";
    SaveCapture Save "Save capture" [] "Keep the run's timings, recording and game in captures/";
    ExportTrace Share "Export trace" [] "Write the run's timings to captures/, for Perfetto";
    KeepRun FlaskConical "Keep as a test" [] "Write the run to replays/, where `tickloft test` plays it";
    RecordTest CircleDot "Record a test" [] "Play the open scene, and keep that run in replays/ when you stop";
    RunTests ListChecks "Run tests" [COMMAND_SHIFT + T] "Play every recording in replays/ against the project as it is now";
    BlessTests BadgeCheck "Bless changed tests" [] "Accept the new outcome of each recording that has no other fault";
    FitBudgets Gauge "Fit budgets" [] "Play the recordings and the last run, and size each pool that they use";
}

/// Gives each owner an enum of its own commands, so that its `match` must cover them all.
macro_rules! owners {
    ($($owner:ident($own:ident): $($command:ident)*;)*) => {
        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub enum $own { $($command,)* }

            impl From<$own> for Command {
                fn from(command: $own) -> Self {
                    match command { $($own::$command => Self::$command,)* }
                }
            }
        )*

        /// A command as the feature that carries it out knows it.
        #[derive(Clone, Copy)]
        pub enum Owner { $($owner($own),)* }

        impl Command {
            pub fn owner(self) -> Owner {
                match self { $($(Self::$command => Owner::$owner($own::$command),)*)* }
            }
        }
    };
}

owners! {
    Shell(ShellCommand): Help Open Save Reload Close Quit Undo Redo Settings Preferences History SetUpGit NextTab CloseTab
        Maximise FoldBelow ResetLayout Palette;
    Asset(AssetCommand): NewRig NewGraph RenameAsset DuplicateAsset DeleteAsset NewScene DeleteScene NewPrefab NewEffect NewScreen NewScript NewTileSet NewAtlas
        NewMaterial
        NewTimeline
        NewStrings;
    Manual(ManualCommand): Manual SearchManual Tutorial ComponentReference ScriptReference ReleaseNotes;
    Rig(RigCommand): PoseTool BoneTool MeshTool WeightTool DeleteRigPart;
    Graph(GraphCommand): DeleteGraphPart;
    Import(ImportCommand): Import;
    Export(ExportCommand): Export;
    Script(ScriptCommand): GoToDefinition FindUses GoBack RenameInScript FormatScript SearchProject
        FindInScript Complete ToggleComment;
    Sheet(SheetCommand): PlayKeys RecordKeys ToStart PreviousFrame NextFrame PreviousKey NextKey AddKey SelectAllKeys
        CutKeys CopyKeys PasteKeys DeleteKeys ShowCurves OnionSkins FitKeys;
    Sound(SoundCommand): NewSound;
    Budget(BudgetCommand): FitBudgets;
    Scene(SceneCommand): Cut Copy Paste Duplicate Delete SelectAll SelectNone NewEntity RenameEntity Group
        Unparent Hide Lock ShowAll MoveTool RotateTool ScaleTool ShapeTool AlignLeft AlignCenter AlignRight
        AlignTop AlignMiddle AlignBottom SpreadAcross SpreadDown FlipAcross FlipDown MakePrefab EditPrefab
        ApplyOverrides RevertOverrides Unpack Snap SnapToEntities ShowGrid OutlineColliders AnimateParticles
        ShowLights ShowParallax RegionTool MakeVariant
        FrameAll FrameSelection ActualSize TerrainPen TraceOutline;
    Level(LevelCommand): NewLevel Overview;
    Tile(TileCommand): NewTileMap TileBrush TileRectangle TileLine TileFill TileErase TilePick FlipTilesX
        FlipTilesY RotateTiles;
    Play(PlayCommand): Play PlayGame PlayFromCursor PlayFromSave KeepSave RunInWindow
        Restart Colliders Inspect Pause Step Stop RunOnPhone Phones Connect
        Disconnect;
    Test(TestCommand): RecordTest RunTests BlessTests;
    Debug(DebugCommand): Continue RunBack StepOver StepInto StepOut StepBack StepBackInto ToggleBreakpoint
        RemoveBreakpoints PlotValue;
    Profiler(ProfilerCommand): SaveCapture ExportTrace KeepRun;
}

/// How a command's button or menu item looks.
#[derive(Clone, Copy, Default)]
pub struct CommandState {
    pub enabled: bool,
    pub on: bool,
}

/// Implemented by whatever owns commands.
pub trait Commands {
    type Own: Copy;

    /// This is asked of every command in every frame, so it must be quick.
    fn is_enabled(&self, _command: Self::Own, _cx: &Context) -> bool {
        true
    }

    /// Whether a tool or a toggle is drawn as active.
    fn is_on(&self, _command: Self::Own, _cx: &Context) -> bool {
        false
    }

    fn run(&mut self, command: Self::Own, cx: &mut Context);

    fn state(&self, command: Self::Own, cx: &Context) -> CommandState {
        CommandState { enabled: self.is_enabled(command, cx), on: self.is_on(command, cx) }
    }
}

impl Command {
    /// Whether its shortcut works while `panel` has the keyboard. A key never edits what another panel shows.
    pub fn has_keys_in(self, panel: Panel) -> bool {
        let in_tiles = panel.shows_selection() || matches!(panel, Panel::Tiles | Panel::TileRules);
        match (self, self.owner()) {
            (Self::RenameAsset | Self::DuplicateAsset | Self::DeleteAsset, _) => panel == Panel::Assets,
            // In the inspector, these would be meant for a field or a component.
            (Self::Delete | Self::Cut, _) => matches!(panel, Panel::Scene | Panel::Hierarchy),
            (Self::FrameAll | Self::FrameSelection | Self::ActualSize | Self::Snap | Self::RegionTool, _)
            | (_, Owner::Tile(_)) => in_tiles,
            (Self::SearchProject, _) => true,
            (_, Owner::Script(_)) => matches!(panel, Panel::Scripts | Panel::Search),
            (_, Owner::Sheet(_)) => panel == Panel::Timeline,
            (_, Owner::Rig(_)) => panel == Panel::Rig,
            (_, Owner::Graph(_)) => panel == Panel::Graph,
            (_, Owner::Scene(_)) => panel.shows_selection(),
            _ => true,
        }
    }
}
