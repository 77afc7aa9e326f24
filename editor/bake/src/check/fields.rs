//! Checks the actions and conditions that name a component's field: that it can change, and suits what is done to it.

use tickloft_project::document::Component;
use tickloft_project::problems::Step;
use tickloft_shared::game::{FieldInfo, FieldType};
use tickloft_shared::hints::{expected, suggest};
use tickloft_shared::schema::{Fields, Record, Type, Value};

use super::Checker;
use crate::plan::writes::{self, Target, Written};

impl Checker<'_> {
    pub(super) fn field_name(&mut self, name: &str) {
        let catalog = self.field_catalog;
        match catalog.get(name).map(|field| field.fixed) {
            Some(None) => _ = self.fields.insert(name.to_owned()),
            Some(Some(why)) => self.error(format!("`{name}` cannot be read or changed in play: {why}"), None),
            None => {
                // Near names are sought among the fields of the longest part that is right.
                let mut owners = name.rmatch_indices('.').map(|(dot, _)| &name[..dot]);
                let owner =
                    [name].into_iter().chain(&mut owners).find(|owner| !catalog.members(owner).is_empty());
                let names = catalog.all().iter().map(|field| field.name.as_str());
                let help = suggest(name, names.filter(|own| own.starts_with(owner.unwrap_or_default())));
                let help =
                    help.unwrap_or("name a component and one of its fields, as in \"Health.max\"".into());
                self.error(format!("there is no field `{name}`"), help);
            }
        }
    }

    pub(super) fn field_uses(&mut self, fields: &Fields, record: &Record) {
        if record.name == "AddTags" {
            for tag in fields
                .get("tags")
                .and_then(Value::as_list)
                .unwrap_or_default()
                .iter()
                .filter_map(Value::as_text)
            {
                self.give_tag(tag);
            }
        }
        let Some(field) = fields.named_field().and_then(|name| self.field_catalog.get(name)) else {
            return;
        };
        // A track's keys are checked with its timeline.
        let Some(ty) = field.ty.as_ref().filter(|_| record.field("keys").is_none()) else { return };
        let is_number = matches!(ty, FieldType::Number | FieldType::Integer);
        let by_size = matches!(fields.get("is"), Some(Value::Variant(is, _)) if is != "Equal" && is != "Not");
        let unfit = match record.name {
            "ChangeField" if !is_number && *ty != FieldType::Vector => Some(("added to", "use `SetField`")),
            "ReadField" if !ty.is_scalar() => {
                Some(("kept in a value", "compare it with the condition `Field`"))
            }
            "Field" if by_size && !is_number => Some(("compared by size", "use `Equal` or `Not`")),
            "Field" if record.field("is").is_none() && !ty.can_tween() => Some(("tweened", "use `SetField`")),
            _ => None,
        };
        if let Some((what, help)) = unfit {
            let message = format!("`{}` cannot be {what}: it is {}", field.name, expected(&field.described));
            return self.error_in("field", message, help.to_owned());
        }
        let takes_value = record.field("to").is_some_and(|to| matches!(to.ty, Type::OfField));
        let Some(to) = fields.get("to").filter(|_| takes_value) else { return };
        // Any number can be compared with.
        if !(is_number && record.field("is").is_some() && to.as_number().is_some_and(f64::is_finite)) {
            self.within(Step::Field("to"), |checker| checker.field_value(field, to));
        }
    }

    /// Checks a value that is to be written to a field.
    pub(super) fn field_value(&mut self, field: &FieldInfo, value: &Value) {
        match (&field.ty, value) {
            (Some(FieldType::Choice { members, .. }), Value::Variant(given, _))
                if members.contains(given) => {}
            (Some(FieldType::Choice { name, members }), _) => {
                let help = format!("choose from `{}`, without quotes", members.join("`, `"));
                self.error(format!("`{}` must be a kind of {name}", field.name), help);
            }
            _ => self.value(&field.name, value, &field.described, &field.quantity),
        }
    }

    /// An instance may add the component, so this is only a warning.
    pub(super) fn own_writes<'c>(
        &mut self,
        rule: &Value,
        components: impl Iterator<Item = &'c Component> + Clone,
    ) {
        for write in writes::of_actions(rule) {
            if let (Written::Field(field), Target::Own) = write
                && let Some((owner, _)) =
                    field.split_once('.').filter(|_| self.field_catalog.get(field).is_some())
                && components.clone().all(|component| component.name != owner)
            {
                let message = format!("this entity has no {owner}, so writing `{field}` does nothing");
                self.found.warning(&self.place, message, format!("add `{owner}`, or say whose with `who`"));
            }
        }
    }
}
