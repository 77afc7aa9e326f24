//! A screen's file.

use tickloft_shared::game::{self, ScreenSettings};
use tickloft_shared::schema::DescribedRecord;

use super::layout::{Block, Breaks};
use super::{Format, Node, Reader};
use crate::Catalog;
use crate::document::{ScreenFile, Widget};

impl Format for ScreenFile {
    const FOLDER: &'static str = "screens";

    fn read(reader: &mut Reader, root: &Node) -> Self {
        Self {
            settings: reader.fields(root, &ScreenSettings::RECORD, "a screen", &["version", "widgets"]),
            widgets: read_widgets(reader, root.field("widgets")),
        }
    }

    fn layout(&self, _: &Catalog) -> Block {
        let mut block = Block::fields("", &self.settings, &ScreenSettings::RECORD, false);
        block.put("widgets", widgets_layout(&self.widgets));
        block
    }
}

fn read_widgets(reader: &mut Reader, list: Option<&Node>) -> Vec<Widget> {
    let nodes = reader.list(list);
    let read = |node: &Node| Widget {
        fields: reader.fields(node, &game::Widget::RECORD, "a widget", &["with", "children"]),
        with: (reader.list(node.field("with")))
            .map(|change| reader.fields(change, &game::Widget::RECORD, "a parameter", &[]))
            .collect(),
        children: read_widgets(reader, node.field("children")),
    };
    nodes.map(read).collect()
}

fn widgets_layout(widgets: &[Widget]) -> Block {
    let one = |widget: &Widget| {
        // Over a group's field, a default is a change like any other.
        let mut block = Block::fields("", &widget.fields, &game::Widget::RECORD, widget.group().is_some());
        let with =
            widget.with.iter().map(|change| Block::fields("", change, &game::Widget::RECORD, true).into());
        block.put_unless_empty("with", Block::list(with, Breaks::Always));
        block.put_unless_empty("children", widgets_layout(&widget.children));
        block.into()
    };
    Block::list(widgets.iter().map(one), Breaks::Always)
}
