//! Files leave defaults out, and scripts call functions by name. So every name, default, unit and range of a
//! release is part of its format: later ones may add to them, and may change none without a migration.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tickloft_project::document as files;
use tickloft_shared::bytecode::{Native, Property};
use tickloft_shared::game::{self, Component, EnginePool};
use tickloft_shared::schema::{Described, Quantity, Record, Type, Value};

const RANGE: &str = " ranges over ";
const PROPERTIES: &str = "properties that hide a script's variables: ";

/// Facts of version 1, and what stands for each now that floating text and controls have styles. With no style, nothing
/// means white and 14. The words are now a text like any other, for which the changelog has the upgrade step.
const RESTATED: [(&str, &str); 6] = [
    ("Action.Text.color: Color = [ff, ff, ff, ff]", "Action.Text.color: optional Color = None"),
    ("Action.Text.size: Number = 14", "Action.Text.size: optional Number = None"),
    ("Action.Text.text: Text = \"\"", "Action.Text.text: optional text = None"),
    ("Control.Button.label: Text = \"\"", "Control.Button.label: optional text = None"),
    ("fn popup 1 color: Color = Some(Is(4294967295.0))", "fn popup 1 color: Color = Some(Nothing)"),
    ("fn popup 2 size: Number = Some(Is(14.0))", "fn popup 2 size: Number = Some(Is(0.0))"),
];

/// One fact to a line.
#[derive(Default)]
struct Facts(BTreeSet<String>);

/// Fields at their defaults are left out, so that a new one changes nothing.
fn spelt(value: &Value, ty: &Type) -> String {
    let fields = |record: &Record, fields: &tickloft_shared::schema::Fields| {
        let given = record.fields.iter().filter_map(|field| Some((field, fields.get(field.name)?)));
        let own = given.filter(|(field, value)| field.default.is_none_or(|default| default() != **value));
        let own: Vec<_> =
            own.map(|(field, value)| format!("{}: {}", field.name, spelt(value, &field.ty))).collect();
        format!("{}({})", record.name, own.join(", "))
    };
    match (value, ty) {
        (Value::None, _) => "None".into(),
        (_, Type::Optional(inner)) => spelt(value, inner),
        (Value::List(items), Type::List(inner)) => {
            format!("[{}]", items.iter().map(|item| spelt(item, inner)).collect::<Vec<_>>().join(", "))
        }
        (Value::Record(own), Type::Record(record)) => fields(record, own),
        (Value::Variant(name, own), Type::Choice(choice)) => fields(choice.variant(name).unwrap(), own),
        (Value::Bool(flag), _) => flag.to_string(),
        (Value::Number(number), _) => number.to_string(),
        (Value::Vec2(pair), _) => format!("({}, {})", pair.x, pair.y),
        (Value::Color(color), _) => format!("{:02x?}", color.0),
        (Value::Text(text), _) => format!("{text:?}"),
        _ => "[]".into(),
    }
}

impl Facts {
    fn say(&mut self, fact: String) -> bool {
        self.0.insert(fact)
    }

    fn range(&mut self, name: &str, Quantity { unit, min, max, most }: Quantity) {
        self.say(format!("{name} [{unit}]{RANGE}{min:e} {max:e} {most}"));
    }

    /// Gives the type's name.
    fn kind(&mut self, ty: Type) -> String {
        match ty {
            Type::Optional(inner) => format!("optional {}", self.kind(*inner)),
            Type::List(inner) => format!("list of {}", self.kind(*inner)),
            Type::Ref(kind) => kind.noun().into(),
            Type::Set(kind) => format!("set of {}", kind.noun()),
            Type::Record(record) => {
                self.record(record.name, record);
                record.name.into()
            }
            Type::Choice(choice) => {
                choice
                    .variants
                    .iter()
                    .for_each(|one| self.record(&format!("{}.{}", choice.name, one.name), one));
                choice.name.into()
            }
            plain => format!("{plain:?}"),
        }
    }

    fn record(&mut self, name: &str, record: &Record) {
        let needed = record.fields.iter().filter(|field| field.default.is_none()).map(|field| field.name);
        self.say(format!("{name} needs ({})", needed.collect::<Vec<_>>().join(", ")));
        for field in record.fields {
            let (name, kind) = (format!("{name}.{}", field.name), self.kind(field.ty));
            let default = field.default.map(|default| format!(" = {}", spelt(&default(), &field.ty)));
            self.say(format!("{name}: {kind}{}", default.unwrap_or_default()));
            if ["Integer", "Number", "Vec2", "list of"].iter().any(|bounded| kind.contains(bounded)) {
                self.range(&name, field.quantity);
            }
        }
    }

    fn of_files(&mut self) {
        Component::BUILT_IN.iter().for_each(|component| self.record(component.record.name, component.record));
        let described = [
            game::Settings::TYPE,
            game::SceneSettings::TYPE,
            game::Transform::TYPE,
            game::Rule::TYPE,
            game::Effect::TYPE,
            game::Graph::TYPE,
            game::Timeline::TYPE,
            files::MadeFor::TYPE,
            game::ScreenSettings::TYPE,
            game::Widget::TYPE,
            files::App::TYPE,
            files::Atlas::TYPE,
            files::BudgetSetting::TYPE,
            files::ImportRecord::TYPE,
            files::TileMapSettings::TYPE,
            files::TileSet::TYPE,
        ];
        described.into_iter().for_each(|ty| drop(self.kind(ty)));
        for pool in EnginePool::ALL {
            let budget = pool.default_budget();
            self.say(format!("budget {} = {} {:?}", pool.name(), budget.capacity, budget.policy));
        }
    }

    fn of_scripts(&mut self) {
        for native in Native::ALL.iter().map(|native| native.signature()) {
            let needed = native.parameters.iter().filter(|parameter| parameter.fallback.is_none()).count();
            // A parameter that a call had to give may gain a default.
            for needed in needed..=native.parameters.len() {
                self.say(format!("fn {} needs {needed} -> {:?}", native.name, native.result));
            }
            for (at, parameter) in native.parameters.iter().enumerate() {
                let name = format!("fn {} {at} {}", native.name, parameter.name);
                self.say(format!("{name}: {:?} = {:?}", parameter.ty, parameter.fallback));
                self.say(format!("{name}: {:?} = None", parameter.ty));
                if parameter.range.max < f64::MAX {
                    self.range(&name, parameter.range);
                }
            }
        }
        for property in Property::ALL {
            self.say(format!("property {}: {:?}", property.name(), property.ty()));
            property.is_writable().then(|| self.say(format!("property {} can be set", property.name())));
        }
        // A later property has to give way to a variable of its name, and then be left out of this line.
        let names: BTreeSet<_> = Property::ALL.iter().map(|property| property.name()).collect();
        self.say(format!("{PROPERTIES}{}", Vec::from_iter(names).join(" ")));
        // Scripts can count with these, and keep them in saves.
        for ty in [game::Ease::TYPE, game::Repeat::TYPE, game::Stat::TYPE, game::Look::TYPE] {
            let Type::Choice(choice) = ty else { panic!("{ty:?} is no choice") };
            for (at, member) in choice.variants.iter().enumerate() {
                self.say(format!("{}.{} is number {at}", choice.name, member.name));
            }
        }
    }

    /// A range may widen.
    fn holds(&self, fact: &str) -> bool {
        let Some((name, then)) = fact.split_once(RANGE) else { return self.0.contains(fact) };
        let numbers = |text: &str| text.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<f64>>();
        let (start, then) = (format!("{name}{RANGE}"), numbers(then));
        let ranges = self.0.range(start.clone()..).map_while(|fact| fact.strip_prefix(&start));
        ranges.map(numbers).any(|now| now[0] <= then[0] && now[1] >= then[1] && now[2] >= then[2])
    }
}

#[test]
fn all_that_the_first_release_let_a_project_say_still_means_the_same() {
    let mut now = Facts::default();
    now.of_files();
    now.of_scripts();
    // For a release to freeze as its own.
    let all: String = now.0.iter().map(|fact| format!("{fact}\n")).collect();
    fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join("vocabulary.txt"), all).unwrap();

    let frozen = fs::read_to_string("tests/frozen/v1/vocabulary.txt").unwrap();
    let restated = frozen.lines().map(|fact| RESTATED.iter().find(|it| it.0 == fact).map_or(fact, |it| it.1));
    let lost: Vec<_> = restated.filter(|fact| !now.holds(fact)).collect();
    assert!(lost.is_empty(), "users' projects rely on these; see docs/formats.md:\n{}", lost.join("\n"));
    // A changed default and a range that has narrowed would both be caught.
    assert!(
        !now.holds("Settings.tick_rate: Integer = 30") && !now.holds("Settings.voices [] ranges over 0 1 1")
    );
}
