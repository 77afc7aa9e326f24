//! The command palette: any command, panel or asset, by its name.

use eframe::egui::{Align2, Key, Modifiers, ScrollArea, Ui};
use lucide_icons::Icon;
use tickloft_project::{Asset, AssetKind};

use crate::context::Context;
use crate::context::commands::Command;
use crate::context::panels::Panel;
use crate::context::requests::{Answer, Dialog};
use crate::ui::widgets::{self, Row};
use crate::ui::{icons, theme};

const MOST_SHOWN: usize = 100;

#[derive(Default)]
pub struct Palette {
    query: String,
    /// The index of the highlighted match, which Enter performs.
    at: usize,
}

#[derive(Clone, Copy)]
enum Entry<'a> {
    Command(Command),
    Panel(Panel),
    Asset(&'a Asset),
}

impl<'a> Entry<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::Command(command) => command.name(),
            Self::Panel(panel) => panel.title(),
            Self::Asset(asset) => &asset.name,
        }
    }

    /// Its icon, and its keys or what it is.
    fn look(self, ui: &Ui) -> (Icon, String) {
        match self {
            Self::Command(command) => (command.icon(), command.keys(ui)),
            Self::Panel(_) => (Icon::PanelTop, "panel".into()),
            Self::Asset(asset) => (icons::asset(asset.kind), asset.kind.noun().into()),
        }
    }
}

/// How well a name fits what was typed, the best lowest: as its start, as words in it, or letter by letter.
fn fit(name: &str, query: &str) -> Option<u8> {
    let (name, query) = (name.to_lowercase(), query.trim().to_lowercase());
    let mut letters = name.chars();
    let scattered =
        query.chars().filter(|letter| *letter != ' ').all(|wanted| letters.any(|it| it == wanted));
    let ways = [name == query, name.starts_with(&query), widgets::matches(&name, &query), scattered];
    (0..).zip(ways).find_map(|(rank, fits)| fits.then_some(rank))
}

impl Dialog for Palette {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context) -> Answer {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let hint = "Find a command, a panel or an asset";
        let field = widgets::text_field(ui, &mut self.query, "Find a command", hint, ui.available_width());
        if !field.has_focus() {
            field.request_focus();
        }
        let files = cx.asset_files();
        let commands = Command::ALL
            .iter()
            .filter(|&&command| command != Command::Palette && cx.shell.command(command).enabled);
        let all = commands.map(|&command| Entry::Command(command)).chain(
            files
                .iter()
                .map(|(_, asset)| asset)
                .filter(|it| it.kind != AssetKind::Recording)
                .map(Entry::Asset),
        );
        let all = all.chain(Panel::ALL.iter().copied().map(Entry::Panel));
        let mut found: Vec<_> =
            all.filter_map(|entry| Some((fit(entry.name(), &self.query)?, entry))).collect();
        found.sort_by_key(|(rank, _)| *rank);
        found.truncate(MOST_SHOWN);
        let moved = if field.changed() { 0 } else { (self.at + usize::from(down)).saturating_sub(up.into()) };
        self.at = moved.min(found.len().saturating_sub(1));
        let mut chosen = found.get(self.at).map(|&(_, entry)| entry).filter(|_| enter);
        ScrollArea::vertical().min_scrolled_height(312.0).max_height(312.0).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                if found.is_empty() {
                    ui.weak("Nothing that can be used now has that name.");
                }
                for (at, &(_, entry)) in found.iter().enumerate() {
                    let (glyph, detail) = entry.look(ui);
                    let row =
                        Row { height: 26.0, margins: (28.0, 110.0), ..Row::new(entry.name(), at == self.at) };
                    let row = row.with_icon(ui, glyph, theme::weak());
                    let end = row.rect.with_max_x(row.rect.right() - 12.0);
                    widgets::paint_text(
                        ui,
                        end,
                        Align2::RIGHT_CENTER,
                        &detail,
                        theme::small(),
                        theme::weak(),
                    );
                    if at == self.at && (up || down || field.changed()) {
                        row.scroll_to_me(None);
                    }
                    chosen = chosen.or(row.clicked().then_some(entry));
                }
            },
        );
        match chosen {
            Some(Entry::Command(command)) => cx.shell.run(command),
            Some(Entry::Panel(panel)) => cx.shell.reveal(panel),
            Some(Entry::Asset(asset)) => cx.shell.open(asset),
            None => return Answer::Waiting,
        }
        Answer::Confirmed
    }
}
