//! The dialogs about one asset: naming it, where it is used, and what deleting it would break.

use std::collections::BTreeSet;

use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::edits::assets::{NewFile, free_name};
use tickloft_project::{Asset, AssetKind, Use};
use tickloft_shared::ids::RefKind;

use super::edits::{copy_asset, create, delete_asset, find_uses};
use crate::context::Context;
use crate::context::log::{Level, Location};
use crate::context::requests::{Answer, AssetDialog, Dialog, Request};
use crate::ui::dialog::{buttons, error, heading, name_field};
use crate::ui::widgets::{self, Row};
use crate::ui::{icons, theme};
use crate::wording::{by_name, count};

pub fn ask(cx: &mut Context, dialog: AssetDialog) {
    let project = cx.history.project();
    let (named, purpose) = match dialog {
        AssetDialog::New(kind, suggestion) => (free_name(project, kind, &suggestion), Purpose::New),
        AssetDialog::NewFile(what, suggestion) => {
            let stem = suggestion.rsplit('/').next().unwrap_or(&suggestion);
            // A variant goes in the folder of its base.
            let is_variant = matches!(what, NewFile::Variant(_) | NewFile::VariantOfSelection);
            let stem = if is_variant { &suggestion } else { stem };
            (free_name(project, what.kind(), stem), Purpose::NewFile(what))
        }
        AssetDialog::Rename(asset) => (asset.clone(), Purpose::Rename(asset, None)),
        AssetDialog::Duplicate(asset) => {
            (free_name(project, asset.kind, &asset.name), Purpose::Duplicate(asset))
        }
        AssetDialog::Uses(asset) => {
            return cx.shell.open_dialog(Uses::new(&asset, find_uses(cx, &asset), false));
        }
        AssetDialog::Delete(asset) => return ask_to_delete(cx, &asset),
    };
    cx.shell.open_dialog(Naming { purpose, named, refusal: None });
}

enum Purpose {
    New,
    /// One that opens once it is made, or that starts from something.
    NewFile(NewFile),
    /// With the number of its uses, once they are counted.
    Rename(Asset, Option<usize>),
    Duplicate(Asset),
}

struct Naming {
    purpose: Purpose,
    named: Asset,
    refusal: Option<String>,
}

impl Dialog for Naming {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        let noun = self.named.kind.noun();
        let (title, verb, old) = match &self.purpose {
            Purpose::New | Purpose::NewFile(_) => (format!("New {noun}"), "Create", None),
            Purpose::Rename(old, _) => {
                (format!("Rename the {noun} {}", old.name), "Rename", Some(old.name.as_str()))
            }
            Purpose::Duplicate(old) => (format!("Duplicate the {noun} {}", old.name), "Duplicate", None),
        };
        heading(ui, &title);
        let changed = name_field(ui, &mut self.named.name, &format!("Name of the {noun}")).changed();
        let named = Asset { kind: self.named.kind, name: self.named.name.trim().to_owned() };
        if changed {
            self.refusal = cx.history.project().refuses_name(&named, old).filter(|_| !named.name.is_empty());
        }
        match (&self.refusal, &mut self.purpose) {
            (Some(why), _) => error(ui, why),
            (None, Purpose::Rename(old, uses)) => {
                drop(ui.weak(match *uses.get_or_insert_with(|| find_uses(cx, old).len()) {
                    _ if old.kind == AssetKind::Atlas || old.kind == AssetKind::StringTable => {
                        "What it holds keeps its names.".into()
                    }
                    0 => "Nothing refers to it.".into(),
                    uses => format!("{} will follow.", count(uses, "reference", "references")),
                }))
            }
            (None, _) if named.kind.is_file() => {
                drop(ui.weak("A name with / in it goes in a folder, as in enemies/bat."))
            }
            (None, _) => {}
        }
        let answer = buttons(ui, verb, self.refusal.is_none() && !named.name.is_empty(), |_| {});
        if answer == Answer::Confirmed {
            self.refusal = match &self.purpose {
                Purpose::New => {
                    cx.add_asset(&named, None);
                    None
                }
                Purpose::NewFile(what) => {
                    cx.at_rest(|cx| create(cx, what, &named.name));
                    None
                }
                Purpose::Rename(old, _) => cx.rename_asset(old, &named.name).err(),
                Purpose::Duplicate(old) => copy_asset(cx, old, &named.name).err(),
            };
            return if self.refusal.is_some() { Answer::Waiting } else { answer };
        }
        answer
    }
}

struct Uses {
    asset: Asset,
    uses: Vec<Use>,
    deleting: bool,
    /// Why it cannot be deleted, if that was asked for.
    refusal: Option<&'static str>,
}

/// Asks before deleting an asset that is in use. An unused one goes at once, since undo brings it back.
fn ask_to_delete(cx: &mut Context, asset: &Asset) {
    if asset.kind == AssetKind::Ref(RefKind::Scene) && cx.history.doc().scenes.len() == 1 {
        return cx
            .log
            .announce(Level::Warning, "A game needs a scene. Add another before you delete this one.");
    }
    let mut uses = find_uses(cx, asset);
    // Deleting a prefab mends its budgets and its variants.
    uses.retain(|place| !place.what.starts_with("Budgets") && place.what != "Variant base");
    match cx.history.project().refuses_delete(asset) {
        None if uses.is_empty() => {
            delete_asset(cx, asset);
            cx.log.announce(
                Level::Info,
                format!("Deleted the {} {}. Undo brings it back.", asset.kind.noun(), asset.name),
            );
        }
        refusal => cx.shell.open_dialog(Uses { refusal, ..Uses::new(asset, uses, refusal.is_none()) }),
    }
}

/// The sort key of a use. Uses with equal keys share a line of the list.
fn order(place: &Use) -> (&str, u32, &str) {
    (&place.file, place.line, &place.what)
}

impl Uses {
    fn new(asset: &Asset, mut uses: Vec<Use>, deleting: bool) -> Self {
        uses.sort_by(|a, b| by_name(&a.file, &b.file).then_with(|| order(a).cmp(&order(b))));
        Self { asset: asset.clone(), uses, deleting, refusal: None }
    }
}

impl Dialog for Uses {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        let (noun, name) = (self.asset.kind.noun(), &self.asset.name);
        let places = count(self.uses.len(), "place", "places");
        heading(
            ui,
            &if self.deleting {
                format!("Delete the {noun} {name}?")
            } else {
                format!("Uses of the {noun} {name}")
            },
        );
        if let Some(why) = self.refusal {
            error(ui, &format!("This {noun} cannot be deleted here. {why}"));
        }
        ui.label(match (self.deleting, self.uses.len()) {
            (true, _) if self.uses.iter().all(|place| place.file.ends_with(".replay")) => {
                format!("That would break {places} in recordings, which will fail until they are mended.")
            }
            (true, _) => format!("That would break {places}. The game will not run until they are mended."),
            (false, 0) => "Nothing refers to it.".into(),
            (false, _) => format!("It is used in {places}. Click one to go there."),
        });
        let mut chosen = None;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let groups: Vec<_> = self.uses.chunk_by(|a, b| order(a) == order(b)).collect();
            let height = (groups.len() as f32 * 26.0).min(260.0);
            let list = ScrollArea::vertical().min_scrolled_height(height).max_height(height);
            list.show_rows(ui, 26.0, groups.len(), |ui, rows| {
                for &group in &groups[rows] {
                    let Use { file, entity, line, what } = &group[0];
                    let cause = Location { file: file.clone(), entity: *entity, line: *line };
                    let glyph = Asset::at(file).map_or(Icon::Settings, |asset| icons::asset(asset.kind));
                    let place = cause.to_string();
                    let what =
                        if group.len() > 1 { format!("{what}  × {}", group.len()) } else { what.clone() };
                    let row = Row { detail: &what, height: 26.0, ..Row::new(&place, false) };
                    if row.with_icon(ui, glyph, theme::weak()).clicked() {
                        chosen = Some((
                            cause,
                            group.iter().filter_map(|place| place.entity).collect::<BTreeSet<_>>(),
                        ));
                    }
                }
            });
        });
        if let Some((cause, entities)) = chosen {
            cx.shell.request(Request::GoToEntities(cause, entities.into_iter().collect()));
            return Answer::Cancelled;
        }
        ui.add_space(8.0);
        widgets::from_right(ui, |ui| {
            if self.deleting && widgets::danger(ui, "Delete anyway").clicked() {
                delete_asset(cx, &self.asset);
                return Answer::Confirmed;
            }
            let closed = ui.button(if self.deleting { "Cancel" } else { "Close" }).clicked();
            if closed { Answer::Cancelled } else { Answer::Waiting }
        })
    }
}
