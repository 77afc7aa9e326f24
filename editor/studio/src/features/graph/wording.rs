//! States and transitions in a few words, for the diagram.

use tickloft_project::document::Graph;
use tickloft_project::values::{initial, record_of};
use tickloft_shared::game::Condition;
use tickloft_shared::schema::{Described, Field, Fields, Value};

/// What a state plays.
pub fn of_state(state: &Fields) -> String {
    let points = [state].into_iter().chain(Graph::blend(state));
    let clips: Vec<_> =
        points.filter_map(|it| Graph::text(it, "clip").or(Graph::text(it, "flipbook"))).collect();
    let clips = if clips.is_empty() { "nothing".to_owned() } else { clips.join(", ") };
    Graph::text(state, "layer").map_or(clips.clone(), |layer| format!("{layer}: {clips}"))
}

/// What sets a transition off.
pub fn of_transition(transition: &Fields) -> String {
    let on = transition.get("on").map(words).filter(|on| on != "Always");
    let conditions =
        transition.get("when").and_then(Value::as_list).unwrap_or_default().iter().map(of_condition);
    let all: Vec<_> = on.into_iter().chain(conditions).collect();
    if all.is_empty() { "Always".to_owned() } else { all.join(", ") }
}

/// Its fields read best in their own order, and with their defaults: "Speed > 5".
fn of_condition(condition: &Value) -> String {
    let Some((record, fields)) = record_of(condition, &Condition::TYPE).zip(condition.as_fields()) else {
        return String::new();
    };
    let given = |field: &Field| fields.get(field.name).cloned().unwrap_or_else(|| initial(field));
    let is_comparison = ["Value", "Values", "Field", "Motion"].contains(&record.name);
    let mut all = Vec::from_iter((!is_comparison).then(|| record.name.to_owned()));
    for field in record.fields.iter().filter(|field| field.name != "who") {
        match (field.name, given(field)) {
            ("is", Value::Bool(true)) => {}
            ("is", Value::Bool(false)) => all.insert(0, "not".to_owned()),
            (_, value) => all.push(words(&value)),
        }
    }
    all.join(" ")
}

fn words(value: &Value) -> String {
    const SIGNS: [(&str, &str); 6] =
        [("AtLeast", "≥"), ("AtMost", "≤"), ("Above", ">"), ("Below", "<"), ("Equal", "="), ("Not", "≠")];
    match value {
        Value::Text(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Bool(flag) => flag.to_string(),
        Value::List(items) => items.iter().map(words).collect::<Vec<_>>().join("|"),
        Value::Variant(name, fields) => {
            let name = SIGNS.iter().find(|(own, _)| own == name).map_or(name.as_str(), |(_, sign)| sign);
            fields.0.iter().fold(name.to_owned(), |all, (_, value)| format!("{all} {}", words(value)))
        }
        _ => String::new(),
    }
}
