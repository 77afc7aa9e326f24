//! Lists, makes and edits clips. One that comes from a source file keeps that file's frames.

use std::collections::BTreeMap;

use eframe::egui::{self, DragValue, ScrollArea, Sense, Ui};
use lucide_icons::Icon;
use tickloft_bake::natural_order;
use tickloft_project::Asset;
use tickloft_project::document::{Clip, ClipSettings, Document};
use tickloft_shared::game::Repeat;
use tickloft_shared::ids::{FrameId, RefKind};

use super::edits::{atlas_of, edit_atlas};
use super::timeline::Timeline;
use super::{LINE, beside_list, frame_list, number};
use crate::context::Context;
use crate::context::baking::pictures::Pictures;
use crate::context::log::Level;
use crate::context::panels::Panel;
use crate::ui::widgets::{self, Row};
use crate::wording;

const REPEATS: [(Repeat, &str); 3] =
    [(Repeat::Loop, "Loop"), (Repeat::Once, "Once"), (Repeat::PingPong, "Ping-pong")];

#[derive(Default)]
pub struct Clips {
    query: String,
    pub selected: String,
    /// The name while it is being typed.
    new_name: Option<String>,
    timeline: Timeline,
}

/// A clip as it plays, and where it is from.
struct Found {
    atlas: String,
    clip: Clip,
    /// It is defined in the atlas itself, rather than by a source file.
    is_own: bool,
}

impl Found {
    /// Finds a clip. The document is searched first, as it may be newer than the bake.
    fn named(name: &str, doc: &Document, pictures: &Pictures) -> Option<Self> {
        for (atlas, file) in &doc.atlases {
            if let Some(clip) = file.clips.iter().find(|clip| clip.name == name) {
                return Some(Self { atlas: atlas.clone(), clip: clip.clone(), is_own: true });
            }
        }
        let baked = &pictures.baked;
        let at = baked.debug.clips.iter().position(|origin| origin.name == name)?;
        let (atlas, packed) = (atlas_of(&baked.debug.clips[at])?, &baked.pack.art.clips[at]);
        let settings = doc
            .atlases
            .get(atlas)?
            .clip_settings
            .iter()
            .find(|it| it.name.0 == name)
            .cloned()
            .unwrap_or_default();
        let mut durations: Vec<_> =
            packed.frames.iter().map(|step| settings.seconds.unwrap_or(step.seconds)).collect();
        let seconds = *durations.first()?;
        if durations.iter().all(|&each| each == seconds) {
            durations.clear();
        }
        let clip = Clip {
            name: name.to_owned(),
            frames: packed
                .frames
                .iter()
                .map(|step| baked.debug.frames[step.frame.index()].name.as_str().into())
                .collect(),
            seconds,
            durations,
            repeat: settings.repeat.unwrap_or(packed.repeat),
            signals: settings.signals,
        };
        Some(Self { atlas: atlas.to_owned(), clip, is_own: false })
    }

    fn write(&self, cx: &mut Context, edited: Clip) {
        edit_atlas(cx, &format!("Edit clip {}", edited.name), &self.atlas, |atlas| {
            if let Some(own) = atlas.clips.iter_mut().find(|own| own.name == edited.name) {
                return *own = edited;
            }
            let all = &mut atlas.clip_settings;
            let blank = ClipSettings { name: edited.name.as_str().into(), ..ClipSettings::default() };
            let at = all.iter().position(|it| it.name == blank.name).unwrap_or_else(|| {
                all.push(blank.clone());
                all.len() - 1
            });
            if edited.repeat != self.clip.repeat {
                all[at].repeat = Some(edited.repeat);
            }
            if (edited.seconds, &edited.durations) != (self.clip.seconds, &self.clip.durations) {
                all[at].seconds = Some(edited.seconds);
            }
            all[at].signals = edited.signals;
            all.retain(|it| *it != blank);
        });
    }
}

/// Each clip's number of frames and its first frame.
fn all<'a>(doc: &'a Document, pictures: &'a Pictures) -> BTreeMap<&'a str, (usize, Option<FrameId>)> {
    let baked = pictures.baked.debug.clips.iter().zip(&pictures.baked.pack.art.clips);
    let baked = baked.filter(|(origin, _)| atlas_of(origin).is_some());
    let baked = baked
        .map(|(origin, clip)| (&*origin.name, (clip.frames.len(), clip.frames.first().map(|it| it.frame))));
    let own = doc.atlases.values().flat_map(|atlas| &atlas.clips).map(|clip| {
        (
            &*clip.name,
            (clip.frames.len(), clip.frames.first().and_then(|it| pictures.frames.get(&it.0).copied())),
        )
    });
    baked.chain(own).collect()
}

impl Clips {
    pub fn select(&mut self, name: &str) {
        if self.selected != name {
            (self.selected, self.new_name, self.timeline) = (name.to_owned(), None, Timeline::default());
        }
    }

    /// Makes a clip of `frames`, or with none, of the project's first frame. It is named after that frame.
    pub fn create(&mut self, cx: &mut Context, frames: &[String]) {
        let Some(pictures) = cx.baking.pictures.clone() else { return };
        let any = || {
            frame_list::matching(&pictures, "").into_iter().take(1).map(|(name, _)| name.clone()).collect()
        };
        let frames: Vec<String> = if frames.is_empty() { any() } else { frames.to_vec() };
        let Some((first, id)) = frames.first().and_then(|name| pictures.frames.get_key_value(name)) else {
            return;
        };
        let doc = cx.history.doc();
        let home = atlas_of(&pictures.baked.debug.frames[id.index()]).or(doc
            .atlases
            .keys()
            .next()
            .map(String::as_str));
        let (home, known) = (home.unwrap_or("main").to_owned(), &pictures.baked.debug.clips);
        let stem = natural_order(first).0.trim_end_matches(['_', '-', ' ', '/', '.']);
        let stem = if stem.is_empty() || stem.starts_with("builtin/") { "clip" } else { stem };
        let is_free = |name: &String| {
            Found::named(name, doc, &pictures).is_none() && known.iter().all(|it| it.name != *name)
        };
        let mut names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let name = names.find(is_free).unwrap_or_default();
        let frames = frames.iter().map(|frame| frame.as_str().into()).collect();
        let clip = Clip { name: name.clone(), frames, ..Clip::default() };
        cx.edit("New clip", None, |doc, _| doc.atlases.entry(home).or_default().edit().clips.push(clip));
        self.select(&name);
        self.query.clear();
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, pictures: &Pictures, frames: &[String]) {
        let (mut left, mut right) = beside_list(ui);
        self.list(&mut left, cx, pictures, frames);
        let Some(found) = Found::named(&self.selected, cx.history.doc(), pictures) else {
            let advice = "Select frames and make a clip of them. Aseprite tags become clips by themselves.";
            return widgets::empty_state(&mut right, Icon::Film, "No clips yet", advice, |_| {});
        };
        let mut clip = found.clip.clone();
        widgets::from_right(&mut right, |ui| self.toolbar(ui, cx, &found, &mut clip));
        if cx.has_keys(Panel::Atlas) {
            self.timeline.take_keys(&right, &mut clip, found.is_own);
        }
        self.timeline.show(&mut right, pictures, &mut clip, found.is_own);
        if clip != found.clip {
            found.write(cx, clip);
        }
    }

    fn list(&mut self, ui: &mut Ui, cx: &mut Context, pictures: &Pictures, frames: &[String]) {
        widgets::from_right(ui, |ui| {
            if widgets::tool(ui, Icon::Plus, "New clip", false)
                .on_hover_text("New clip, of the selected frames")
                .clicked()
            {
                self.create(cx, frames);
            }
            widgets::search(ui, &mut self.query, "Search clips");
        });
        let all = all(cx.history.doc(), pictures);
        if let Some((first, _)) = all.first_key_value().filter(|_| !all.contains_key(&*self.selected)) {
            self.select(first);
        }
        let mut found: Vec<_> =
            all.into_iter().filter(|(name, _)| widgets::matches(name, &self.query)).collect();
        found.sort_by(|a, b| wording::by_name(a.0, b.0));
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, LINE, found.len(), |ui, rows| {
            for &(name, (count, first)) in &found[rows] {
                // Show a source file's clip by its tag, with the file as detail, so that a long file name cannot hide
                // the tag.
                let (detail, title) = match name.rsplit_once('/') {
                    Some((file, tag)) => (file.to_owned(), tag),
                    None => (wording::count(count, "frame", "frames"), name),
                };
                let row = Row { detail: &detail, ..Row::new(title, name == self.selected) };
                if frame_list::row(ui, pictures, first, row, Sense::click())
                    .accessible_name(format!("Edit clip {name}"))
                    .clicked()
                {
                    self.select(name);
                }
            }
        });
    }

    /// The selected clip's toolbar, laid out from right to left.
    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Context, found: &Found, clip: &mut Clip) {
        let name = &found.clip.name;
        if found.is_own {
            if widgets::icon_button(ui, Icon::Trash2, "Delete the clip").clicked() {
                edit_atlas(cx, "Delete clip", &found.atlas, |atlas| {
                    atlas.clips.retain(|own| own.name != *name)
                });
            }
        } else {
            let detach = widgets::tool(ui, Icon::Unlink, "Detach the clip", false);
            if detach.on_hover_text("Detach it from its source file, to edit its frames here").clicked() {
                edit_atlas(cx, "Detach clip", &found.atlas, |atlas| {
                    let mut own = found.clip.clone();
                    own.signals.retain(|signal| (signal.at as usize) < own.frames.len());
                    atlas.clip_settings.retain(|it| it.name.0 != *name);
                    atlas.clips.push(own);
                });
            }
        }
        let mut at = REPEATS.iter().position(|(repeat, _)| *repeat == clip.repeat).unwrap_or(0);
        widgets::combo("repeat")
            .width(88.0)
            .show_index(ui, &mut at, REPEATS.len(), |at| REPEATS[at].1)
            .accessible_name("Repeat");
        clip.repeat = REPEATS[at].0;
        let total: f32 =
            (0..clip.frames.len()).map(|at| clip.durations.get(at).unwrap_or(&clip.seconds)).sum();
        let mut rate = clip.frames.len() as f32 / total.max(0.001);
        let field = DragValue::new(&mut rate).speed(0.1).range(0.1..=240.0).max_decimals(1).suffix(" fps");
        if number(ui, field, "", "Frames a second", 68.0).changed() {
            (clip.seconds, clip.durations) = ((1e5 / rate).round() / 1e5, Vec::new());
        }
        if !found.is_own {
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.label(widgets::icon(Icon::Link))
                    .on_hover_text("Its frames and times follow its source file");
                ui.add(egui::Label::new(widgets::bold(name)).truncate());
            });
            return;
        }
        let mut typed = self.new_name.take().unwrap_or_else(|| name.clone());
        let field = widgets::text_field(ui, &mut typed, "Clip name", "", ui.available_width());
        let is_dropped = ui.input(|input| input.key_pressed(egui::Key::Escape));
        if field.has_focus() {
            self.new_name = Some(typed);
        } else if typed.trim() != name && !is_dropped {
            match cx.history.project().renamed(&Asset::new(RefKind::Clip, name), typed.trim()) {
                Ok(renamed) => {
                    cx.replace_doc("Rename clip", renamed);
                    self.selected = typed.trim().to_owned();
                }
                Err(why) => cx.log.announce(Level::Warning, why),
            }
        }
    }
}
