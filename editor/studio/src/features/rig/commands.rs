//! The rig editor's commands.

use tickloft_project::edits::rigs;
use tickloft_project::edits::selection::RigPart;

use super::{RigEditor, Tool};
use crate::context::Context;
use crate::context::commands::{Commands, RigCommand};
use crate::context::log::Level;

fn tool_of(command: RigCommand) -> Option<Tool> {
    match command {
        RigCommand::PoseTool => Some(Tool::Pose),
        RigCommand::BoneTool => Some(Tool::Bones),
        RigCommand::MeshTool => Some(Tool::Mesh),
        RigCommand::WeightTool => Some(Tool::Weights),
        RigCommand::DeleteRigPart => None,
    }
}

impl Commands for RigEditor {
    type Own = RigCommand;

    fn is_enabled(&self, command: RigCommand, cx: &Context) -> bool {
        self.current(cx)
            .is_some_and(|open| command != RigCommand::DeleteRigPart || open.part != RigPart::Whole)
    }

    fn is_on(&self, command: RigCommand, _: &Context) -> bool {
        tool_of(command) == Some(self.tool)
    }

    fn run(&mut self, command: RigCommand, cx: &mut Context) {
        let Some(open) = self.current(cx) else { return };
        if let Some(tool) = tool_of(command) {
            self.tool = tool;
            if tool == Tool::Bones {
                self.animate(cx, None);
            }
        } else if open.bone().is_some() && open.rig.bones.len() == 1 && !open.rig.slots.is_empty() {
            cx.log.announce(Level::Warning, "The rig's art needs at least one bone to carry it.");
        } else {
            if matches!(open.part, RigPart::Clip(_)) {
                self.animate(cx, None);
            }
            open.edit(cx, "Delete from the rig", |rig| {
                rigs::remove(rig, open.part);
                Some(RigPart::Whole)
            });
        }
    }
}
