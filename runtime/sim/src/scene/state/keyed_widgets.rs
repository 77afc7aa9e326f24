//! What timelines have written over widgets. Each widget that a track names has a copy here, which is laid out and
//! drawn in its place.

use tickloft_shared::bytecode::Word;
use tickloft_shared::game::Widget;
use tickloft_shared::ids::ScreenId;
use tickloft_shared::pack::{Parameter, ParameterKind};
use tickloft_shared::schema::Described;

use crate::core::persist::{Misfit, Reader, Writer};
use crate::scene::level::{
    KeyedField, Level, WidgetPart, WidgetRef, baked_parameters, parameter_value, parameter_word,
};

#[derive(Default)]
pub(crate) struct KeyedWidgets {
    /// One for each of the level's widget fields. `None` while it is as it was baked. All else follows from these.
    words: Vec<Option<Word>>,
    /// Likewise.
    fields: Vec<Field>,
    copies: Vec<Copied>,
}

struct Field {
    /// A place in `copies`.
    copy: usize,
    part: WidgetPart,
    /// For a parameter, as a word.
    baked: Word,
}

struct Copied {
    screen: ScreenId,
    index: usize,
    baked: Widget,
    now: Widget,
    /// Its screen has yet to be laid out with it.
    is_changed: bool,
}

impl KeyedWidgets {
    pub fn new(level: &Level) -> Self {
        let mut keyed = Self { words: vec![None; level.timelines.widget_fields.len()], ..Self::default() };
        for &KeyedField { screen, widget: index, ref part } in &level.timelines.widget_fields {
            let widget = &level.pack.art.ui.screens[screen.index()].widgets[index].1;
            let known = keyed.copies.iter().position(|copy| (copy.screen, copy.index) == (screen, index));
            let copy = known.unwrap_or_else(|| {
                let (baked, now) = (widget.clone(), widget.clone());
                keyed.copies.push(Copied { screen, index, baked, now, is_changed: false });
                keyed.copies.len() - 1
            });
            let mut baked = Word::default();
            if let (WidgetPart::Parameter(parameter), Some(material)) =
                (part, &mut keyed.copies[copy].now.material)
            {
                baked =
                    parameter_word(parameter, &baked_parameters(&level.pack, material)[parameter.places()]);
                // A write then finds its entry, and allocates nothing.
                material.values.retain(|(name, _)| *name != parameter.name);
                material.values.push((parameter.name.clone(), parameter_value(parameter, baked)));
            }
            keyed.fields.push(Field { copy, part: part.clone(), baked });
        }
        keyed
    }

    /// A node, with what has been written over its widget.
    #[inline]
    pub fn widget_at<'a>(&'a self, level: &'a Level, tree: usize, node: usize) -> WidgetRef<'a> {
        let baked = level.widget_at(tree, node);
        let place = (level.trees[tree].screen, baked.node.widget);
        let copy = self.copies.iter().find(|copy| (copy.screen, copy.index) == place);
        copy.map_or(baked, |copy| WidgetRef { widget: &copy.now, ..baked })
    }

    pub fn get(&self, field: usize) -> Word {
        let Field { copy, ref part, baked } = self.fields[field];
        self.words[field].unwrap_or_else(|| match part {
            WidgetPart::Field(spec) => self.copies[copy].baked.word(spec.place.unwrap_or(u16::MAX)),
            WidgetPart::Parameter(_) => baked,
        })
    }

    /// Any word will do. With none, the field is as it was baked again.
    pub fn set(&mut self, level: &Level, field: usize, word: Option<Word>) {
        let word = word.and_then(|word| match &self.fields[field].part {
            WidgetPart::Field(spec) => level.pack.fitted(spec, word),
            WidgetPart::Parameter(Parameter { kind: ParameterKind::Texture, .. }) => {
                word.as_reference().filter(|&frame| frame < level.pack.art.frames.len()).map(|_| word)
            }
            WidgetPart::Parameter(_) => Some(word),
        });
        if std::mem::replace(&mut self.words[field], word) != word {
            self.rewrite(self.fields[field].copy);
        }
    }

    fn rewrite(&mut self, at: usize) {
        let copy = &mut self.copies[at];
        copy.now.copy_words(&copy.baked);
        copy.is_changed = true;
        for (field, word) in self.fields.iter().zip(&self.words).filter(|(field, _)| field.copy == at) {
            match &field.part {
                WidgetPart::Field(spec) => {
                    if let Some((place, word)) = spec.place.zip(*word) {
                        copy.now.set_word(place, word, &[]);
                    }
                }
                WidgetPart::Parameter(parameter) => {
                    let mut values = copy.now.material.iter_mut().flat_map(|material| &mut material.values);
                    if let Some((_, value)) = values.find(|(name, _)| *name == parameter.name) {
                        *value = parameter_value(parameter, word.unwrap_or(field.baked));
                    }
                }
            }
        }
    }

    /// Whether a widget of this screen has changed since this was last asked.
    pub fn take_change(&mut self, screen: ScreenId) -> bool {
        let own = self.copies.iter_mut().filter(|copy| copy.screen == screen);
        own.fold(false, |any, copy| any | std::mem::take(&mut copy.is_changed))
    }

    pub fn save(&self, out: &mut Writer) {
        out.rows("widgets", &self.words);
    }

    pub fn load(&mut self, input: &mut Reader) -> Result<(), Misfit> {
        input.fill(&mut self.words)?;
        (0..self.copies.len()).for_each(|at| self.rewrite(at));
        Ok(())
    }
}
