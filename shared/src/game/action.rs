//! What a rule can do.

use glam::Vec2;

use super::{Look, Pattern, Repeat, Stat, USUAL_FADE, Who};
use crate::ids::*;
use crate::schema::{FieldValue, Quantity, units::*};
use crate::{Color, choice};

choice! {
    /// How a tween gathers and loses speed.
    #[derive(Copy, Eq)]
    pub enum Ease {
        /// Steady.
        Linear,
        /// Starts slowly.
        In,
        /// Ends slowly.
        Out,
        /// Starts and ends slowly.
        InOut,
        /// Overshoots a little and settles.
        Back,
        /// Overshoots and wobbles.
        Elastic,
        /// Bounces at the end.
        Bounce,
    }

    /// What a tween changes.
    #[derive(Copy)]
    pub enum Change {
        /// Position, on top of any other movement.
        Move {
            /// How far.
            by: Vec2 => POSITION,
        },
        /// Rotation.
        Turn {
            /// How far, clockwise.
            by: f32 => ANGLE,
        },
        /// Scale.
        Scale {
            /// At the end.
            to: Vec2 => SCALE,
        },
        /// The sprite's tint and alpha.
        Tint {
            /// At the end.
            to: Color,
        },
        /// A component's number, vector or colour.
        Field {
            /// Which field, as in "Chase.speed".
            field: FieldId,
            /// At the end.
            to: FieldValue,
        },
    }

    /// Something that a rule does. A scene's rule acts from the centre of the view.
    pub enum Action {
        /// Destroys an entity, and its children, at the end of the step.
        Destroy {
            /// Whom.
            who: Who = Who::Me,
        },
        /// Spawns a prefab at the end of the step.
        Spawn {
            /// What.
            prefab: PrefabId,
            /// Where, and facing which way.
            pattern: Pattern = Pattern::default(),
            /// From whom.
            at: Who = Who::Me,
        },
        /// Hurts an entity.
        Hurt {
            /// Health taken.
            amount: f64 = 1.0 => POINTS,
            /// Whom.
            who: Who = Who::Other,
        },
        /// Gives health, up to the most.
        Heal {
            /// Health given.
            amount: f64 = 1.0 => POINTS,
            /// Whom.
            who: Who = Who::Me,
        },
        /// Makes an entity invulnerable.
        Shield {
            /// For how long.
            seconds: f32 = 1.0 => SECONDS,
            /// Whom.
            who: Who = Who::Me,
        },
        /// Changes a stat for a time: (base + every `add`) × every `multiply`.
        Modify {
            /// Which stat.
            stat: Stat,
            /// Added to the base.
            add: f64 = 0.0 => STAT_CHANGE,
            /// Multiplies the sum.
            multiply: f64 = 1.0 => FACTOR,
            /// For how long. 0 changes the base for good.
            seconds: f32 = 0.0 => SECONDS,
            /// Whose. It needs `Stats`.
            who: Who = Who::Me,
        },
        /// Sets a value.
        Set {
            /// Which value.
            value: ValueId,
            /// The number.
            to: f64 = 1.0 => NUMBER,
            /// Another value, which is added to the number.
            plus: Option<ValueId> = None,
            /// Whose, for an instance value.
            who: Who = Who::Me,
        },
        /// Adds to a value.
        Add {
            /// Which value.
            value: ValueId,
            /// A negative amount takes away.
            amount: f64 = 1.0 => NUMBER,
            /// Whose, for an instance value.
            who: Who = Who::Me,
        },
        /// Puts items into an inventory, if all of them fit.
        Give {
            /// Which item.
            item: ItemId,
            /// How many.
            count: u32 = 1 => STACK,
            /// Whose inventory.
            who: Who = Who::Me,
        },
        /// Takes items out of an inventory, if it has that many.
        Take {
            /// Which item.
            item: ItemId,
            /// How many.
            count: u32 = 1 => STACK,
            /// Whose inventory.
            who: Who = Who::Me,
        },
        /// Sends a signal.
        Signal {
            /// Which signal.
            signal: SignalId,
            /// To whom. With no one, to the scene and every entity.
            to: Option<Who> = None,
        },
        /// Adds to an entity's velocity.
        Push {
            /// How much.
            by: Vec2 => VELOCITY,
            /// Stops it first, as a spring does.
            reset: bool = false,
            /// Whom.
            who: Who = Who::Me,
        },
        /// Moves an entity at once, through anything.
        Teleport {
            /// Where to.
            to: Vec2 = Vec2::ZERO => POSITION,
            /// From this entity. With no one, from the scene's origin.
            from: Option<Who> = None,
            /// Whom.
            who: Who = Who::Me,
        },
        /// Moves every entity, the camera, the tile maps and the bounds at once. Nothing moves on screen.
        ShiftWorld {
            /// How far. An endless game shifts back by as much as it has come.
            by: Vec2 => POSITION,
        },
        /// Changes something smoothly.
        Tween {
            /// What changes.
            change: Change,
            /// How long it takes.
            seconds: f32 = 0.5 => PERIOD,
            /// Before it starts.
            delay: f32 = 0.0 => SECONDS,
            /// How it gathers and loses speed.
            ease: Ease = Ease::InOut,
            /// After its end.
            repeat: Repeat = Repeat::Once,
            /// Whose.
            who: Who = Who::Me,
        },
        /// Plays a clip. One that plays once hands back to the `Animator` at its end.
        Play {
            /// Which clip.
            clip: ClipId,
            /// On whom. It needs an `Animator`.
            who: Who = Who::Me,
        },
        /// Plays a timeline from its start. It takes over from any of the entity's that animates the same things.
        PlayTimeline {
            /// Which timeline.
            timeline: TimelineId,
            /// Below 0 it runs backwards, from its end.
            speed: f32 = 1.0 => super::TIMELINE_SPEED,
            /// It blends in over this time.
            fade: f32 = 0.0 => SECONDS,
            /// Loops it, whatever its file says.
            repeat: bool = false,
            /// Whose.
            who: Who = Who::Me,
        },
        /// Lays a timeline over the others, and starts it if it is not playing.
        BlendTimeline {
            /// Which timeline.
            timeline: TimelineId,
            /// Its share of each thing that it animates.
            weight: f32 = 1.0 => FRACTION,
            /// How long it takes to get there.
            seconds: f32 = 0.0 => SECONDS,
            /// Whose.
            who: Who = Who::Me,
        },
        /// Stops a timeline.
        StopTimeline {
            /// With none, all of them.
            timeline: Option<TimelineId> = None,
            /// It blends out over this time. With 0, things stay as they are.
            fade: f32 = 0.0 => SECONDS,
            /// Whose.
            who: Who = Who::Me,
        },
        /// Jumps to a time, and does nothing that lies between. One that is not playing is held there.
        SeekTimeline {
            /// Which timeline.
            timeline: TimelineId,
            /// From its start.
            to: f32 = 0.0 => SECONDS,
            /// Whose.
            who: Who = Who::Me,
        },
        /// Changes the speed of a timeline that is playing or held.
        TimelineSpeed {
            /// Which timeline.
            timeline: TimelineId,
            /// 0 holds it, and below 0 it runs backwards.
            to: f32 = 1.0 => super::TIMELINE_SPEED,
            /// Whose.
            who: Who = Who::Me,
        },
        /// Turns a timeline round where it is. One that is not playing runs backwards from its end.
        ReverseTimeline {
            /// Which timeline.
            timeline: TimelineId,
            /// Whose.
            who: Who = Who::Me,
        },
        /// Ends a timeline now. The signals and actions that were to come are done, but for what is only seen or heard.
        SkipTimeline {
            /// With none, all of them.
            timeline: Option<TimelineId> = None,
            /// Whose.
            who: Who = Who::Me,
        },
        /// Sets off a burst of particles.
        Burst {
            /// Which effect.
            effect: EffectId,
            /// At whom.
            at: Who = Who::Me,
            /// From that entity, turning with it.
            offset: Vec2 = Vec2::ZERO => POSITION,
        },
        /// Shows floating text, which rises and fades.
        Text {
            /// As on a label: words with values in braces, or `@key`.
            text: Option<TextId> = None,
            /// Gives its font, outline and box. With none, it is bold with a dark outline.
            style: Option<StyleId> = None,
            /// A value, shown after the words.
            value: Option<ValueId> = None,
            /// Shows the event's amount after the words: the damage of a hit, or a pickup's amount.
            amount: bool = false,
            /// In place of its style's.
            color: Option<Color> = None,
            /// The height of a capital letter. With none it is its style's, or else 14.
            size: Option<f32> = None => SIZE,
            /// How long it shows.
            seconds: f32 = 0.8 => PERIOD,
            /// How far it rises.
            rise: f32 = 24.0 => POSITION,
            /// At whom.
            at: Who = Who::Me,
        },
        /// Shakes the camera.
        Shake {
            /// How far.
            strength: f32 = 6.0 => LENGTH,
            /// Until it is still.
            seconds: f32 = 0.3 => PERIOD,
        },
        /// Zooms the camera.
        Zoom {
            /// Above 1 is closer.
            to: f32 = 1.0 => ZOOM,
            /// How long it takes.
            seconds: f32 = 0.5 => SECONDS,
        },
        /// Flashes the screen.
        Flash {
            /// Alpha is the strength.
            color: Color = Color::WHITE,
            /// Until it has gone.
            seconds: f32 = 0.2 => PERIOD,
        },
        /// Fades the screen to a colour, which stays. A transparent colour fades back in.
        Fade {
            /// At the end.
            to: Color = Color::BLACK,
            /// How long it takes.
            seconds: f32 = 0.5 => SECONDS,
        },
        /// Changes the colour grade, which the day clock then no longer drives.
        Look {
            /// The new look.
            look: Look,
            /// How long the change takes.
            seconds: f32 = 1.0 => SECONDS,
        },
        /// Changes the light that falls everywhere, which the day clock then no longer drives.
        Ambient {
            /// At the end.
            to: Color = Color::WHITE,
            /// How long it takes.
            seconds: f32 = 1.0 => SECONDS,
        },
        /// Changes the glow round whatever is bright.
        Bloom {
            /// A colour glows by how far its brightest channel is above this.
            threshold: f32 = 0.7 => FRACTION,
            /// 0 turns it off.
            strength: f32 = 1.0 => GAIN,
            /// About how far it reaches, in the view.
            radius: f32 = 48.0 => super::SPREAD,
            /// How long the change takes.
            seconds: f32 = 1.0 => SECONDS,
        },
        /// Changes the colour table.
        ColorTable {
            /// With none, colours stay as they are.
            table: Option<FrameId> = None,
            /// How much of the result is this table's.
            amount: f32 = 1.0 => FRACTION,
            /// The table for the rest.
            other: Option<FrameId> = None,
            /// How long the change takes.
            seconds: f32 = 1.0 => SECONDS,
        },
        /// Sends out a ring that bends the picture.
        ShockWave {
            /// How far it travels.
            radius: f32 = 160.0 => SIZE,
            /// The farthest that it moves anything. A negative one pulls.
            strength: f32 = 10.0 => super::WAVE_STRENGTH,
            /// Until it has gone.
            seconds: f32 = 0.5 => PERIOD,
            /// Of the ring.
            width: f32 = 40.0 => SIZE,
            /// At whom.
            at: Who = Who::Me,
        },
        /// Chooses the transition out of this scene, in place of the next scene's own.
        Transition {
            /// It mixes the two pictures. With no name, they cross-fade.
            material: super::Material = super::Material::default(),
            /// How long it takes. 0 is a cut.
            seconds: f32 = 0.5 => super::TRANSITION_TIME,
            /// How it gathers and loses speed.
            ease: Ease = Ease::InOut,
        },
        /// Plays a sound effect.
        Sound {
            /// Which sound.
            sound: SoundId,
            /// 1 is as it was recorded.
            volume: f32 = 1.0 => GAIN,
            /// 2 is an octave higher, and twice as fast.
            pitch: f32 = 1.0 => PITCH,
            /// The pitch differs by up to this share each time, so that repeats do not tire the ear.
            vary: f32 = 0.0 => PITCH_VARIATION,
            /// From -1 at the left to 1 at the right.
            pan: f32 = 0.0 => Quantity::new("", -1.0, 1.0),
            /// How far it pans at the screen's edge. With 0 it ignores its place, and is heard from off screen too.
            spread: f32 = 0.6 => FRACTION,
            /// When every voice is busy, it takes the place of a sound whose priority is no higher.
            priority: u32 = 0 => PRIORITY,
            /// Plays on until `StopSound` or the scene's end. A sound that is already repeating does not start again.
            repeat: bool = false,
            /// With none, "effects".
            bus: Option<BusId> = None,
            /// At whom.
            at: Who = Who::Me,
        },
        /// Stops a sound effect wherever it plays.
        StopSound {
            /// Which sound.
            sound: SoundId,
            /// Until it is silent.
            fade: f32 = 0.0 => SECONDS,
        },
        /// Plays music, which goes on through changes of scene. If it is playing already, only its volume changes.
        Music {
            /// Which sound.
            sound: SoundId,
            /// 1 is as it was recorded.
            volume: f32 = 1.0 => GAIN,
            /// It fades in over this time, as the music before it fades out.
            fade: f32 = 1.0 => SECONDS,
            /// Starts again at its end.
            repeat: bool = true,
            /// Where it starts again, after an introduction. With 0, at the loop point in its file.
            repeat_from: f32 = 0.0 => SECONDS,
            /// With none, "music".
            bus: Option<BusId> = None,
        },
        /// Fades the music out.
        StopMusic {
            /// Until it is silent.
            fade: f32 = 1.0 => SECONDS,
        },
        /// Muffles a bus, until the scene ends.
        LowPass {
            /// Which bus.
            bus: BusId,
            /// The cutoff. At 20,000 the filter is off.
            to: f32 = 800.0 => super::CUTOFF,
            /// How long it takes to get there.
            seconds: f32 = 0.0 => SECONDS,
        },
        /// Turns a bus down for a while.
        Duck {
            /// Which bus.
            bus: BusId,
            /// The share of its volume that is left. 1 brings it back.
            to: f32 = 0.3 => FRACTION,
            /// How long it stays down. With 0, until the scene ends.
            seconds: f32 = 1.0 => SECONDS,
            /// How long it takes to go down, and to come back.
            fade: f32 = 0.2 => SECONDS,
        },
        /// Gives a short tick of vibration, on a phone.
        Haptic,
        /// Opens a web page in the device's browser.
        OpenUrl {
            /// It starts with https:// or http://.
            url: String,
        },
        /// Writes the saved values now, without the autosave's short wait.
        SaveNow,
        /// Saves and closes the game.
        Quit,
        /// Slows or speeds the whole game. The steps stay the same; fewer or more of them run.
        TimeScale {
            /// 1 is normal. At 0 the world stands still, as in a pause.
            to: f32 = 1.0 => TIME_SCALE,
        },
        /// Pauses or resumes the world, as under a menu. The scene's input and signal rules still run.
        Pause {
            /// With neither, it toggles.
            paused: Option<bool> = None,
        },
        /// Changes scene at the end of the step. Run and save values carry over.
        Go {
            /// With none, this scene starts again.
            scene: Option<SceneId> = None,
        },
        /// As `Go`, to the scene that a value holds. If it holds none, nothing happens.
        GoTo {
            /// A value of the kind `Scene`.
            value: ValueId,
        },
        /// Loads a scene's pictures and sounds while this one plays, so that going there is quick. It changes no state.
        PrepareScene {
            /// It takes the place of any that was prepared before. With none, that one is let go.
            scene: Option<SceneId> = None,
        },
        /// Stores a scene in a value.
        SetScene {
            /// A value of the kind `Scene`.
            value: ValueId,
            /// Which scene.
            to: SceneId,
        },
        /// Stores a text in a value.
        SetText {
            /// A value of the kind `Text`.
            value: ValueId,
            /// Words, or `@key`. With none, it is emptied.
            to: Option<TextId> = None,
        },
        /// Stores a picture in a value.
        SetFrame {
            /// A value of the kind `Frame`.
            value: ValueId,
            /// Which picture. With none, it is emptied.
            to: Option<FrameId> = None,
        },
        /// Stores a colour in a value.
        SetColor {
            /// A value of the kind `Color`.
            value: ValueId,
            /// Which colour.
            to: Color,
        },
        /// Opens a HUD or a menu, over those that are open.
        Open {
            /// Which screen.
            screen: ScreenId,
        },
        /// Closes a HUD or a menu.
        Close {
            /// With none, the top menu.
            screen: Option<ScreenId> = None,
        },
        /// Switches the language.
        Language {
            /// A tag such as `de`. With none, the next one that the game has.
            to: Option<String> = None,
        },
        /// Sets a field of one entity's component.
        SetField {
            /// Which field, as in "Collider.enabled".
            field: FieldId,
            /// Written as the component has it.
            to: FieldValue,
            /// Whose.
            who: Who = Who::Me,
        },
        /// Changes a component's number, or both parts of a vector, to: itself × `multiply` + `add` + `plus`.
        ChangeField {
            /// Which field, as in "Health.max".
            field: FieldId,
            /// With 0, what it was does not count.
            multiply: f64 = 1.0 => NUMBER,
            /// A negative amount takes away.
            add: f64 = 0.0 => NUMBER,
            /// A value, which is added too.
            plus: Option<ValueId> = None,
            /// Whose.
            who: Who = Who::Me,
        },
        /// Copies a component's number or flag into a value.
        ReadField {
            /// Which field, as in "Health.max".
            field: FieldId,
            /// Which value. An instance value is this entity's.
            into: ValueId,
            /// Whose field.
            who: Who = Who::Me,
        },
        /// Gives an entity tags.
        AddTags {
            /// Which tags.
            tags: Tags,
            /// To whom.
            who: Who = Who::Me,
        },
        /// Takes tags from an entity.
        RemoveTags {
            /// Which tags.
            tags: Tags,
            /// From whom.
            who: Who = Who::Me,
        },
        /// Makes an entity the child of another, and leaves it where it is.
        Attach {
            /// The parent.
            to: Who = Who::Other,
            /// The child.
            who: Who = Who::Me,
        },
        /// Frees a child from its parent, and leaves it where it is.
        Detach {
            /// The child.
            who: Who = Who::Me,
        },
        /// Pushes a rigid body through the next step.
        Force {
            /// A mass of 1 weighs 980.
            by: Vec2 => SIGNED_FORCE,
            /// Where, from its centre of mass, in the world's axes.
            offset: Vec2 = Vec2::ZERO => POSITION,
            /// Whom.
            who: Who = Who::Me,
        },
        /// Strikes a rigid body.
        Impulse {
            /// Its velocity changes by this over its mass.
            by: Vec2 => SIGNED_FORCE,
            /// Where, from its centre of mass, in the world's axes.
            offset: Vec2 = Vec2::ZERO => POSITION,
            /// Whom.
            who: Who = Who::Me,
        },
        /// Twists a rigid body through the next step.
        Torque {
            /// Clockwise.
            by: f32 => SIGNED_TORQUE,
            /// Whom.
            who: Who = Who::Me,
        },
        /// Throws rigid bodies away from an entity.
        Explode {
            /// It fades to nothing this far off.
            radius: f32 = 128.0 => LENGTH,
            /// The speed that it gives a 32 px square of density 1 at its centre. A negative one pulls.
            strength: f32 = 600.0 => SIGNED_FORCE,
            /// Only bodies with one of these tags. With none, all.
            tags: Tags = Tags::NONE,
            /// At whom.
            at: Who = Who::Me,
        },
        /// Changes what pulls rigid bodies, until the scene ends.
        Gravity {
            /// The new pull.
            to: Vec2 => ACCELERATION,
        },
        /// Wakes a rigid body that sleeps.
        Wake {
            /// Whom.
            who: Who = Who::Me,
        },
        /// Joins an entity's joint components anew, and enables them.
        Join {
            /// The other side. If that is no entity, as after an impact with a tile, it is the world.
            to: Who = Who::Other,
            /// Whose.
            who: Who = Who::Me,
        },
        /// Disables an entity's joint components.
        Unjoin {
            /// Whose.
            who: Who = Who::Me,
        },
        /// Makes a `DragJoint` pull to a place, and enables it.
        DragTo {
            /// To whom.
            to: Who = Who::Pointer,
            /// Whose.
            who: Who = Who::Me,
        },
        /// Plays a clip of a `Skeleton`'s rig. One that plays once hands back at its end.
        Animate {
            /// Which clip.
            clip: RigClipId,
            /// On which of the rig's layers. With none, the base.
            layer: Option<RigLayerId> = None,
            /// The cross-fade from what it played.
            fade: f32 = USUAL_FADE => SECONDS,
            /// How fast it plays.
            speed: f32 = 1.0 => FACTOR,
            /// Starts it again if it is playing already.
            restart: bool = false,
            /// On whom.
            who: Who = Who::Me,
        },
        /// Fades a rig's layer out, or the base layer back to the `Skeleton`'s own clip.
        StopAnimating {
            /// Which layer. With none, the base.
            layer: Option<RigLayerId> = None,
            /// How long that takes.
            fade: f32 = USUAL_FADE => SECONDS,
            /// On whom.
            who: Who = Who::Me,
        },
        /// Puts one of a rig's skins over those that it wears.
        Wear {
            /// Which skin.
            skin: SkinId,
            /// On whom.
            who: Who = Who::Me,
        },
        /// Takes off a skin that was put on.
        TakeOff {
            /// Which skin.
            skin: SkinId,
            /// From whom.
            who: Who = Who::Me,
        },
        /// Makes a bone's constraint follow an entity, or turn to where the pointer is now.
        Aim {
            /// Which bone.
            bone: BoneId,
            /// At whom.
            at: Who = Who::Other,
            /// How long it takes to turn there.
            fade: f32 = USUAL_FADE => SECONDS,
            /// Whose bone.
            who: Who = Who::Me,
        },
        /// Gives a bone that was aimed back to the clips.
        StopAiming {
            /// Which bone.
            bone: BoneId,
            /// How long that takes.
            fade: f32 = USUAL_FADE => SECONDS,
            /// Whose bone.
            who: Who = Who::Me,
        },
    }
}
