//! A scene's timelines, with every kind of track turned into one: keys of words on a channel.

use glam::Vec2;
use tickloft_shared::bytecode::Word;
use tickloft_shared::game::{
    self, Action, FieldType, Key, Track, WIDGET_PARAMETER, Who, path_names, widget_field,
};
use tickloft_shared::ids::{FieldId, RigLayerId, ScreenId, TextId, TimelineId, ValueId};
use tickloft_shared::pack::{FieldSpec, Pack, Parameter, Scene, name_key};

#[derive(Default)]
pub(crate) struct Timelines {
    /// In the order of their ids.
    pub all: Vec<LoadedTimeline>,
    /// What their tracks change of widgets. [`Channel::Widget`] has a place in this.
    pub widget_fields: Vec<KeyedField>,
    /// Any of their tracks is relative.
    pub has_relative: bool,
    /// Any of their tracks plays a skeleton's clips.
    pub has_rig_clips: bool,
}

pub(crate) struct LoadedTimeline {
    pub id: TimelineId,
    /// One for each track.
    pub lanes: Vec<Lane>,
    /// In the order of their times.
    pub cues: Vec<Cue>,
    pub runs_while_paused: bool,
    /// The input actions that skip it, as bits.
    pub skip: u64,
}

pub(crate) struct Lane {
    pub channel: Channel,
    /// The keys of the names that lead to its entity. Empty for the timeline's owner.
    pub path: Vec<u32>,
    /// How its words mix.
    pub ty: FieldType,
    /// For [`Channel::Rig`]: the seconds of the cross-fade into each clip.
    pub fade: f32,
    /// Empty for [`Channel::Cues`].
    pub keys: Vec<Key<Word>>,
}

/// What a track changes. Two tracks are rivals if they have the same channel and the same entity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Channel {
    Position,
    Rotation,
    /// A relative position.
    Shift,
    /// A relative rotation.
    Turn,
    Scale,
    Field(FieldId),
    Value(ValueId),
    Widget(usize),
    Camera,
    Zoom,
    Fade,
    /// Its keys are clips, and what it writes are their frames.
    Clip,
    /// The clips of one of a skeleton's layers.
    Rig(Option<RigLayerId>),
    /// It changes nothing, and only names the entity of some cues.
    Cues,
}

impl Channel {
    pub fn is_relative(self) -> bool {
        matches!(self, Self::Shift | Self::Turn)
    }

    /// Whether it is the same thing whichever entity plays it.
    pub fn is_global(self) -> bool {
        matches!(self, Self::Widget(_) | Self::Camera | Self::Zoom | Self::Fade)
    }
}

/// Something that is done as a timeline passes a time.
pub(crate) struct Cue {
    pub at: f32,
    pub lane: usize,
    pub action: Action,
}

#[derive(Clone, PartialEq)]
pub(crate) struct KeyedField {
    pub screen: ScreenId,
    /// Its widget's place in that screen.
    pub widget: usize,
    pub part: WidgetPart,
}

#[derive(Clone, PartialEq)]
pub(crate) enum WidgetPart {
    Field(FieldSpec),
    /// Of its material.
    Parameter(Parameter),
}

impl Timelines {
    pub(super) fn new(pack: &Pack, scene: &Scene) -> Self {
        Self::of(pack, scene.timelines.iter().copied())
    }

    pub fn of(pack: &Pack, ids: impl Iterator<Item = TimelineId>) -> Self {
        let mut timelines = Self::default();
        for id in ids {
            let timeline = timelines.load(pack, id, &pack.art.timelines[id.index()].content);
            timelines.has_relative |= timeline.lanes.iter().any(|lane| lane.channel.is_relative());
            timelines.has_rig_clips |=
                timeline.lanes.iter().any(|lane| matches!(lane.channel, Channel::Rig(_)));
            timelines.all.push(timeline);
        }
        timelines.all.sort_by_key(|timeline| timeline.id);
        timelines
    }

    pub fn get(&self, id: TimelineId) -> Option<&LoadedTimeline> {
        self.all.binary_search_by_key(&id, |timeline| timeline.id).ok().map(|at| &self.all[at])
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.all.iter().flat_map(|timeline| &timeline.cues).map(|cue| &cue.action)
    }

    /// The place among `widget_fields` of one such as `Widget.text`, if some track has keys for it.
    pub fn keyed_field(&self, screen: ScreenId, widget: usize, name: &str) -> Option<usize> {
        self.widget_fields.iter().position(|field| {
            (field.screen, field.widget) == (screen, widget)
                && matches!(&field.part, WidgetPart::Field(spec) if spec.name == name)
        })
    }

    /// The texts that keys give to a widget.
    pub fn texts_of(&self, pack: &Pack, screen: ScreenId, widget: usize) -> Vec<TextId> {
        let channel = self.keyed_field(screen, widget, "Widget.text").map(Channel::Widget);
        let is_its_text = |lane: &&Lane| Some(lane.channel) == channel;
        let lanes = self.all.iter().flat_map(|timeline| &timeline.lanes).filter(is_its_text);
        let texts = lanes.flat_map(|lane| &lane.keys).filter_map(|key| key.value.as_reference());
        texts.filter(|&index| index < pack.art.ui.texts.len()).map(|index| TextId(index as u16)).collect()
    }

    fn load(&mut self, pack: &Pack, id: TimelineId, timeline: &game::Timeline) -> LoadedTimeline {
        let lanes: Vec<_> = timeline.tracks.iter().map(|track| self.lane(pack, track)).collect();
        let mut cues: Vec<_> =
            timeline.tracks.iter().enumerate().flat_map(|(lane, track)| cues(track, lane)).collect();
        cues.sort_by(|a, b| a.at.total_cmp(&b.at));
        let channels = || lanes.iter().map(|lane| lane.channel);
        let is_of_menus = channels().any(|channel| matches!(channel, Channel::Widget(_)))
            && channels().all(|it| {
                matches!(it, Channel::Widget(_) | Channel::Value(_) | Channel::Fade | Channel::Cues)
            });
        LoadedTimeline {
            id,
            runs_while_paused: timeline.while_paused.unwrap_or(is_of_menus),
            skip: timeline.skip.iter().fold(0, |bits, action| bits | 1 << action.0),
            lanes,
            cues,
        }
    }

    fn lane(&mut self, pack: &Pack, track: &Track) -> Lane {
        fn words<T: Copy>(keys: &[Key<T>], word: impl Fn(T) -> Word) -> Vec<Key<Word>> {
            keys.iter().map(|key| key.with(word(key.value))).collect()
        }
        let vectors = |channel, keys: &[Key<Vec2>]| (channel, FieldType::Vector, words(keys, Word::vector));
        let numbers = |channel, keys: &[Key<f32>]| {
            (channel, FieldType::Number, words(keys, |it| Word::number(it.into())))
        };
        let nothing = || (Channel::Cues, FieldType::Bool, Vec::new());
        let (channel, ty, keys) = match *track {
            Track::Position { relative, ref keys, .. } => {
                vectors(if relative { Channel::Shift } else { Channel::Position }, keys)
            }
            Track::Rotation { relative, ref keys, .. } => {
                numbers(if relative { Channel::Turn } else { Channel::Rotation }, keys)
            }
            Track::Scale { ref keys, .. } => vectors(Channel::Scale, keys),
            Track::Camera { ref keys } => vectors(Channel::Camera, keys),
            Track::Zoom { ref keys } => numbers(Channel::Zoom, keys),
            Track::Fade { ref keys } => {
                (Channel::Fade, FieldType::Color, words(keys, |it| Word::color(it.0)))
            }
            Track::Value { value, ref keys, .. } => {
                (Channel::Value(value), FieldType::Number, words(keys, Word::number))
            }
            Track::Field { field, ref keys, .. } => {
                (Channel::Field(field), pack.field(field).ty.clone(), words(keys, |it| it.0))
            }
            Track::Widget { screen, ref on, ref field, ref keys } => {
                let keyed = self.widget_field(pack, screen, on, field);
                keyed.map_or_else(nothing, |(at, ty)| (Channel::Widget(at), ty, words(keys, |it| it.0)))
            }
            Track::Clip { ref keys, .. } => {
                let keys = words(keys, |clip| clip.map_or(Word::default(), |clip| Word::reference(clip.0)));
                (Channel::Clip, FieldType::Bool, keys)
            }
            Track::Animate { layer, ref keys, .. } => {
                let keys = words(keys, |clip| clip.map_or(Word::default(), |clip| Word::reference(clip.0)));
                (Channel::Rig(layer), FieldType::Bool, keys)
            }
            Track::Sound { .. } | Track::Burst { .. } | Track::Signal { .. } | Track::Do { .. } => nothing(),
        };
        Lane {
            channel: if keys.is_empty() { Channel::Cues } else { channel },
            path: path_names(track.entity().unwrap_or_default()).map(name_key).collect(),
            ty,
            fade: if let Track::Animate { fade, .. } = *track { fade } else { 0.0 },
            keys,
        }
    }

    /// Gives its place among the widgets' fields, and its type.
    fn widget_field(
        &mut self,
        pack: &Pack,
        screen: ScreenId,
        name: &str,
        field: &str,
    ) -> Option<(usize, FieldType)> {
        let widgets = &pack.art.ui.screens[screen.index()].widgets;
        let widget = widgets.iter().position(|(_, widget)| widget.name == name)?;
        let (ty, part) = match field.strip_prefix(WIDGET_PARAMETER) {
            Some(parameter) => {
                let material = widgets[widget].1.material.as_ref()?.name?;
                let parameter = pack.materials[material.index()].parameter(parameter)?;
                (FieldType::of_parameter(parameter.kind.ty()), WidgetPart::Parameter(parameter.clone()))
            }
            None => {
                let info = game::FieldInfo { within: None, ..widget_field(field)?.clone() };
                let spec = FieldSpec::new(&info, &[])?;
                (spec.ty.clone(), WidgetPart::Field(spec))
            }
        };
        let keyed = KeyedField { screen, widget, part };
        let known = self.widget_fields.iter().position(|other| *other == keyed);
        let place = known.unwrap_or_else(|| {
            self.widget_fields.push(keyed);
            self.widget_fields.len() - 1
        });
        Some((place, ty))
    }
}

fn cues(track: &Track, lane: usize) -> Vec<Cue> {
    fn all<T>(keys: &[Key<T>], lane: usize, action: impl Fn(&T) -> Action) -> Vec<Cue> {
        keys.iter().map(|key| Cue { at: key.at, lane, action: action(&key.value) }).collect()
    }
    match *track {
        Track::Sound { volume, ref keys, .. } => all(keys, lane, |&sound| Action::Sound {
            sound,
            volume,
            pitch: 1.0,
            vary: 0.0,
            pan: 0.0,
            spread: 0.6,
            priority: 0,
            repeat: false,
            bus: None,
            at: Who::Me,
        }),
        Track::Burst { offset, ref keys, .. } => {
            all(keys, lane, |&effect| Action::Burst { effect, at: Who::Me, offset })
        }
        Track::Signal { ref keys, .. } => {
            all(keys, lane, |&signal| Action::Signal { signal, to: Some(Who::Me) })
        }
        Track::Do { ref keys, .. } => all(keys, lane, Action::clone),
        _ => Vec::new(),
    }
}
