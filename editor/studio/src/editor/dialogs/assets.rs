//! The dialogs about one asset: naming it, where it is used, and what deleting it would break.

use std::collections::BTreeSet;

use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::{Asset, AssetKind, Use};
use tickloft_shared::ids::RefKind;

use super::{Answer, Dialog, buttons, error, heading, name_field};
use crate::editor::edits::NewFile;
use crate::editor::history::Selection;
use crate::editor::log::{Cause, Level};
use crate::editor::widgets::{self, Row, count};
use crate::editor::workspace::Workspace;
use crate::editor::{library, theme};

enum Purpose {
    New,
    /// One that opens once it is made, or that starts from something.
    NewFile(NewFile),
    /// With the number of its uses, once they are counted.
    Rename(Asset, Option<usize>),
    Duplicate(Asset),
}

pub struct Naming {
    purpose: Purpose,
    named: Asset,
    refusal: Option<String>,
}

impl Dialog {
    pub fn new_asset(workspace: &Workspace, kind: AssetKind, suggestion: &str) -> Self {
        Self::Naming(Naming {
            purpose: Purpose::New,
            named: free_name(workspace, kind, suggestion),
            refusal: None,
        })
    }

    pub fn name(workspace: &Workspace, what: NewFile, suggestion: &str) -> Self {
        let named = free_name(workspace, what.kind(), suggestion.rsplit('/').next().unwrap_or(suggestion));
        Self::Naming(Naming { purpose: Purpose::NewFile(what), named, refusal: None })
    }

    pub fn rename(asset: &Asset) -> Self {
        Self::Naming(Naming {
            purpose: Purpose::Rename(asset.clone(), None),
            named: asset.clone(),
            refusal: None,
        })
    }

    pub fn duplicate(workspace: &Workspace, asset: &Asset) -> Self {
        let named = free_name(workspace, asset.kind, &asset.name);
        Self::Naming(Naming { purpose: Purpose::Duplicate(asset.clone()), named, refusal: None })
    }

    pub fn uses(workspace: &Workspace, asset: &Asset, deleting: bool) -> Self {
        Self::Uses(Uses::new(asset, workspace.uses(asset), deleting))
    }
}

/// The suggestion, with a number if it is taken.
pub fn free_name(workspace: &Workspace, kind: AssetKind, stem: &str) -> Asset {
    let numbered = |number| if number == 1 { stem.to_owned() } else { format!("{stem}_{number}") };
    let mut all = (1..100).map(|number| Asset { kind, name: numbered(number) });
    let free = all.find(|asset| workspace.history.project().refuses_name(asset, None).is_none());
    free.unwrap_or(Asset { kind, name: String::new() })
}

impl Naming {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Answer {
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
            self.refusal =
                workspace.history.project().refuses_name(&named, old).filter(|_| !named.name.is_empty());
        }
        match (&self.refusal, &mut self.purpose) {
            (Some(why), _) => error(ui, why),
            (None, Purpose::Rename(old, uses)) => {
                drop(ui.weak(match *uses.get_or_insert_with(|| workspace.uses(old).len()) {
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
                    workspace.add_asset(&named, None);
                    None
                }
                Purpose::NewFile(what) => {
                    workspace.create(what, &named.name);
                    None
                }
                Purpose::Rename(old, _) => workspace.rename(old, &named.name).err(),
                Purpose::Duplicate(old) => workspace.copy_asset(old, &named.name).err(),
            };
            return if self.refusal.is_some() { Answer::Waiting } else { answer };
        }
        answer
    }
}

pub struct Uses {
    asset: Asset,
    uses: Vec<Use>,
    deleting: bool,
}

impl Workspace {
    /// What nothing uses goes at once, since undo brings it back.
    pub fn ask_to_delete(&mut self, asset: &Asset) {
        if asset.kind == AssetKind::Ref(RefKind::Scene) && self.history.doc().scenes.len() == 1 {
            return self
                .log
                .announce(Level::Warning, "A game needs a scene. Add another before you delete this one.");
        }
        let mut uses = self.uses(asset);
        uses.retain(|place| !place.what.starts_with("Budgets"));
        match uses.is_empty() {
            true => self.delete_asset(asset),
            false => self.dialog = Some(Dialog::Uses(Uses::new(asset, uses, true))),
        }
    }
}

/// Uses that are equal in this share a line of the list.
fn order(place: &Use) -> (&str, u32, &str) {
    (&place.file, place.line, &place.what)
}

impl Uses {
    fn new(asset: &Asset, mut uses: Vec<Use>, deleting: bool) -> Self {
        uses.sort_by(|a, b| order(a).cmp(&order(b)));
        Self { asset: asset.clone(), uses, deleting }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Answer {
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
                    let cause = Cause { file: file.clone(), entity: *entity, line: *line };
                    let glyph = Asset::at(file).map_or(Icon::Settings, |asset| library::icon(asset.kind));
                    let place = cause.to_string();
                    let what =
                        if group.len() > 1 { format!("{what}  × {}", group.len()) } else { what.clone() };
                    let row = Row { detail: &what, height: 26.0, ..Row::new(&place, false) };
                    if row.with_icon(ui, glyph, theme::WEAK).clicked() {
                        chosen = Some((
                            cause,
                            group.iter().filter_map(|place| place.entity).collect::<BTreeSet<_>>(),
                        ));
                    }
                }
            });
        });
        if let Some((cause, entities)) = chosen {
            workspace.go_to(&cause);
            let selection = &mut workspace.history.focus.selection;
            if !selection.entities().is_empty() {
                *selection = Selection::of(entities.into_iter().collect());
            }
            return Answer::Cancelled;
        }
        ui.add_space(8.0);
        widgets::from_right(ui, |ui| {
            if self.deleting && widgets::danger(ui, "Delete anyway").clicked() {
                workspace.delete_asset(&self.asset);
                return Answer::Confirmed;
            }
            let closed = ui.button(if self.deleting { "Cancel" } else { "Close" }).clicked();
            if closed { Answer::Cancelled } else { Answer::Waiting }
        })
    }
}
