//! Runs the compiler's passes: `syntax` reads each script, `check` makes one typed tree of them all, `layout` places
//! the variables, and `emit` writes each script's instructions.

use std::collections::{BTreeMap, BTreeSet};

use tickloft_shared::game::ValueSpec;
use tickloft_shared::ids::RefKind;

use crate::check::{Notes, Sheets, check};
use crate::compiled::{Draft, Shared};
use crate::emit::emit;
use crate::flaw::{Diagnostic, Flaw, Flaws, Span};
use crate::layout::{Layout, lay_out};
use crate::settings::Setting;
use crate::syntax::Unit;
use crate::syntax::tree::Storage;
use crate::typed::{Checked, reachable};
use crate::{Compiled, Context, Mention, SheetError, Source};

/// Compiles scripts together.
pub fn compile<'a>(scripts: impl IntoIterator<Item = Source<'a>>, context: Context) -> Compiled {
    let mut units = Vec::from_iter(scripts.into_iter().map(Unit::read));
    let (count, (sheets, failures)) = (units.len(), read_sheets(&mut units, context));
    let mut flaws = Flaws::new(units.len());
    failures.into_iter().for_each(|(file, flaw)| flaws.add(file, flaw));
    let (checked, mut notes) = check(&units, &sheets, context, &mut flaws);
    let layout = lay_out(&checked, context.values, context.bound, &mut flaws);
    let mut scripts = BTreeMap::new();
    for (file, unit) in units.iter().enumerate().take(count) {
        let mut draft = emit(&units, &checked, &layout, file, &mut flaws);
        describe(&mut draft, unit, file, &checked, &layout);
        (draft.buttons, draft.needs_entity) =
            (notes.buttons.remove(&file).unwrap_or_default(), notes.needs_entity.remove(&file));
        scripts.insert(unit.listing.name.clone(), draft);
    }
    let diagnostics =
        units.iter().enumerate().flat_map(|(file, unit)| diagnostics(unit, flaws.take(file))).collect();
    let shown = std::mem::take(&mut notes.shown);
    let mentions = mentions(notes, &units, &checked, &layout, context.values);
    let Checked { types, variables, .. } = checked;
    let shared = variables
        .into_iter()
        .map(|variable| Shared { script: units[variable.file].listing.name.clone(), variable });
    let is_whole = units.iter().all(Unit::is_whole);
    Compiled { scripts, types, variables: shared.collect(), layout, mentions, shown, diagnostics, is_whole }
}

/// Reads the CSV file of each table that has one, and adds it to the units. Gives also why any could not be read.
pub(crate) fn read_sheets(units: &mut Vec<Unit>, context: Context) -> (Sheets, Vec<(usize, Flaw)>) {
    let (mut sheets, mut failures, mut added) = (Sheets::new(), Vec::new(), Vec::new());
    for (file, unit) in units.iter().enumerate() {
        for (table, from) in unit.tree.tables.iter().filter_map(|table| Some((table, table.from.as_ref()?))) {
            let columns: Vec<_> = table.columns.iter().map(|column| column.name.text.as_str()).collect();
            let next = units.len() + added.len();
            match (context.sheets)(&from.text, &columns) {
                Ok(sheet) => {
                    added.push(Unit::of_sheet(&sheet.path, &sheet.text));
                    sheets.insert((file, table.name.span), (next, sheet));
                }
                Err(SheetError { message, help, place }) => {
                    let (file, span) = place
                        .as_ref()
                        .map_or((file, from.span), |(.., at)| (next, Span::new(at.start, at.end)));
                    added.extend(place.map(|(path, text, _)| Unit::of_sheet(&path, &text)));
                    failures.push((file, Flaw::new(span, message).maybe_help(help)));
                }
            }
        }
    }
    units.append(&mut added);
    (sheets, failures)
}

/// Adds what the editor and the bake ask of a script.
fn describe(draft: &mut Draft, unit: &Unit, file: usize, checked: &Checked, layout: &Layout) {
    let handlers = || checked.scripts[file].handlers.iter().map(|handler| &handler.body);
    let functions =
        reachable(&checked.functions, handlers()).into_iter().map(|id| &checked.functions[id.0].body);
    draft.shared = handlers()
        .chain(functions)
        .flat_map(|body| body.effects.shared.iter().map(|variable| variable.0))
        .collect();
    let mut variables = layout.instance_variables(checked, file);
    variables.sort_by_key(|(variable, _)| variable.span);
    // The hash and the inspector go by the order of the text.
    draft.program.variables.sort_by_key(|own| variables.iter().position(|(_, word)| *word == own.word));
    let settings = variables.into_iter().filter(|(variable, _)| variable.storage == Storage::Setting);
    let settings =
        settings.map(|(it, word)| Setting::new(it, unit.listing.comment_on(it.span), word, &checked.types));
    draft.settings = settings.collect();
}

/// Only a shared variable that is in the table is a value of the project's.
fn mentions(
    notes: Notes,
    units: &[Unit],
    checked: &Checked,
    layout: &Layout,
    project_values: &[ValueSpec],
) -> Vec<Mention> {
    let own = layout.values.iter().map(|value| &checked.variables[value.variable.0].name.text);
    let values: BTreeSet<_> = own.chain(project_values.iter().map(|spec| &spec.name)).collect();
    let mut mentions = notes.mentions;
    for (file, by) in
        checked.variables.iter().filter_map(|variable| Some((variable.file, variable.by.as_ref()?)))
    {
        mentions.insert(
            (file, by.span, RefKind::Value),
            Mention::new(&units[file].listing, by.span, RefKind::Value, &by.text),
        );
    }
    mentions.into_values().filter(|it| it.kind != RefKind::Value || values.contains(&it.name)).collect()
}

fn diagnostics(unit: &Unit, flaws: Vec<Flaw>) -> impl Iterator<Item = Diagnostic> {
    // What could not be read is missing from the tree, so its types would be judged wrongly.
    let mut flaws = if unit.flaws.is_empty() { flaws } else { unit.flaws.clone() };
    flaws.sort_by_key(|flaw| flaw.span.start);
    let place = |flaw: &Flaw| {
        if unit.flaws.is_empty() { flaw.span.start } else { unit.listing.line(flaw.span.start) as usize }
    };
    flaws.dedup_by(|next, first| place(next) == place(first) && !first.is_warning);
    flaws.into_iter().take(Flaws::MOST).map(|flaw| unit.listing.diagnostic(flaw))
}
