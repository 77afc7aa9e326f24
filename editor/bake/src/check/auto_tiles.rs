//! Checks the maps that follow others, and the rules that they do it by.

use tickloft_project::auto_tiles::{Derived, MAX_LOOSE_DERIVED, map_named};
use tickloft_project::document::{TileMap, TileSet};
use tickloft_project::problems::Step;
use tickloft_project::ron::Format;
use tickloft_shared::hints::suggest;
use tickloft_shared::schema::units::POSITION;

use super::Checker;

impl Checker<'_> {
    pub(super) fn rule_sets(&mut self, set: &TileSet) {
        let mut names = self.doc.tile_sets.keys();
        let name = names.find(|name| TileSet::path(name) == self.place.path());
        let count = name.and_then(|name| self.library.tiles.get(name.as_str())).map(Vec::len);
        self.items("rule_sets", set.rule_sets.iter().enumerate(), |checker, (at, rules)| {
            if set.rule_sets[..at].iter().any(|earlier| earlier.name == rules.name) {
                let message = format!("another rule set is named `{}`", rules.name);
                checker.error_in("name", message, "rename one".to_owned());
            }
            let Some(count) = count else { return };
            checker.items("rules", &rules.rules, |checker, rule| {
                if let Some(tile) = rule.numbers().find(|&tile| tile as usize >= count) {
                    let help = format!("it has {count} tiles, counted from 0");
                    checker.error(format!("this rule places tile {tile}, which the set lacks"), help);
                }
            });
        });
    }

    pub(super) fn auto_tiles(&mut self, map: &TileMap, maps: &[TileMap]) {
        let Some(auto) = &map.settings.auto else { return };
        let doc = self.doc;
        self.within(Step::Field("auto"), |checker| {
            for (field, name) in [("from", Some(&auto.from)), ("except", auto.except.as_ref())] {
                let Some(name) = name else { continue };
                match map_named(maps, name).map(|at| &maps[at].settings) {
                    None => {
                        let help = suggest(name, maps.iter().filter_map(|map| map.settings.name.as_deref()));
                        checker.error_in(field, format!("this scene has no map named `{name}`"), help);
                    }
                    Some(read) if read.auto.is_some() => {
                        let help = "name a map that is painted by hand".to_owned();
                        checker.error_in(field, format!("`{name}` follows a map itself"), help);
                    }
                    Some(read) if !read.layout.is_orthogonal() || !map.settings.layout.is_orthogonal() => {
                        checker.error_in(field, "rules work only between orthogonal maps".into(), None);
                    }
                    Some(_) => {}
                }
            }
            let name = &map.settings.tile_set.0;
            let Some(set) = doc.tile_sets.get(name).filter(|set| !set.is_broken()) else { return };
            let Some(rules) = set.rule_sets.iter().find(|rules| rules.name == auto.rules) else {
                let help = suggest(&auto.rules, set.rule_sets.iter().map(|rules| rules.name.as_str()));
                return checker.error_in("rules", format!("`{name}` has no rule set `{}`", auto.rules), help);
            };
            for group in auto.without.iter().filter(|&it| rules.rules.iter().all(|rule| rule.group != *it)) {
                let help = suggest(group, rules.rules.iter().map(|rule| rule.group.as_str()));
                let message = format!("`{}` has no group `{group}`", rules.name);
                checker.found.warning(&checker.place.field("without"), message, help);
            }
            let Some(derived) = doc.tiler(map, maps).map(|tiler| Derived::new(&tiler)) else { return };
            if derived.is_cut_short() {
                let message = format!("the rules stack or nudge more than {MAX_LOOSE_DERIVED} tiles");
                checker
                    .error(message, "let more of them stop, or move some to a map of their own".to_owned());
            } else if derived
                .grid()
                .loose()
                .iter()
                .any(|tile| !POSITION.admits(tile.at.abs().max_element().into()))
            {
                checker.error(format!("the rules place tiles further out than {} px", POSITION.max), None);
            }
        });
    }
}
