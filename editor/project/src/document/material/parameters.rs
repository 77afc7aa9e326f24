//! Reads one parameter of a material: its type, its default, its range and its frame.

use std::ops::Range;

use glam::Vec2;
use tickloft_shaders::{Token, TokenKind};
use tickloft_shared::Color;
use tickloft_shared::pack::{Parameter, ParameterKind};
use tickloft_shared::schema::{Quantity, Value};

use super::MaterialFlaw;
use super::annotations::{Annotation, Comments};

/// The fields that stand beside the parameters where a file uses a material.
const TAKEN_NAMES: [&str; 3] = ["enabled", "follow", "name"];
const WHITE_PIXEL: &str = "builtin/pixel";

#[derive(Clone, Debug, PartialEq)]
pub struct DeclaredParameter {
    /// A texture's default here is 0 until the bake has numbered the frames.
    pub spec: Parameter,
    pub doc: String,
    /// As a file would give it.
    pub default: Value,
    /// Where its name stands.
    pub span: Range<usize>,
    /// Where the name of a texture's frame stands, if it gives one.
    pub frame_span: Option<Range<usize>>,
}

impl DeclaredParameter {
    /// `rest` follows its name, up to the semicolon. The annotations that it understands are taken from `comments`.
    pub(super) fn read(name: Token, rest: &[Token], comments: &mut Comments) -> Result<Self, MaterialFlaw> {
        let flaw =
            |message: String, help: &str| MaterialFlaw::new(name.span(), message).help(help.to_owned());
        if TAKEN_NAMES.contains(&name.text) || !name.text.is_ascii() {
            let help = "use ASCII letters, and any name but `enabled`, `follow` and `name`";
            return Err(flaw(format!("a parameter cannot be named `{}`", name.text), help));
        }
        let (written, value) = match rest.iter().position(|token| token.text == "=") {
            Some(at) => (&rest[..at], &rest[at + 1..]),
            None => (rest, &[][..]),
        };
        let (maker, arguments) = match value.iter().position(|token| token.text == "(") {
            Some(at) if value[value.len() - 1].text == ")" => (&value[..at], &value[at + 1..value.len() - 1]),
            _ => (&[][..], value),
        };
        let literals = arguments.split(|token| token.text == ",").filter(|it| !it.is_empty()).map(literal);
        let literals: Vec<_> = literals.collect::<Option<_>>().ok_or_else(|| {
            let help = "give plain numbers, as in `= 0.5;`, `= vec2f(1, 0);` or `= Color(1, 0.5, 0, 1);`";
            flaw(format!("the default of `{}` cannot be read", name.text), help)
        })?;
        let ty: String = written.get(1..).unwrap_or(maker).iter().map(|token| token.text).collect();
        let has_fraction = literals.iter().any(|(kind, _)| *kind == ParameterKind::Number);
        let kind = match (ty.as_str(), &literals[..]) {
            ("", [(kind, _)]) => *kind,
            ("f32", _) => ParameterKind::Number,
            ("i32", _) => ParameterKind::Integer,
            ("bool", _) => ParameterKind::Flag,
            ("vec2f" | "vec2<f32>", _) => ParameterKind::Vector,
            ("vec2", _) if has_fraction => ParameterKind::Vector,
            ("Color" | "vec4f" | "vec4<f32>", _) => ParameterKind::Color,
            ("Texture", _) => ParameterKind::Texture,
            _ => {
                let help = "a parameter is an `f32`, `i32`, `bool`, `vec2f`, `Color` or `Texture`; start the \
                            name with `_` for a variable that is no parameter";
                return Err(flaw(format!("`{}` has a type that no parameter can have", name.text), help));
            }
        };
        if literals.len() > 1 && literals.len() != kind.floats() {
            return Err(flaw(
                format!("`{}` has {} numbers", name.text, literals.len()),
                &format!("give {}", kind.floats()),
            ));
        }
        // One number stands for all of a vector's, as in WGSL.
        let mut default = [0.0; 4];
        for (float, (_, number)) in default[..kind.floats()].iter_mut().zip(literals.iter().cycle()) {
            *float = if kind == ParameterKind::Texture { 0.0 } else { *number };
        }
        let [min, max] = match kind {
            ParameterKind::Color | ParameterKind::Flag => [0.0, 1.0],
            _ => [Quantity::ANY.min as f32, Quantity::ANY.max as f32],
        };
        let mut parameter = Self {
            spec: Parameter { name: name.text.to_owned(), kind, place: 0, min, max, default },
            doc: comments.doc.clone(),
            default: as_value(kind, default),
            span: name.span(),
            frame_span: None,
        };
        for annotation in comments.annotations.extract_if(.., |it| matches!(it.name, "range" | "frame")) {
            match annotation.name {
                "range" => parameter.set_range(&annotation)?,
                _ => parameter.set_frame(&annotation)?,
            }
        }
        let Parameter { min, max, .. } = parameter.spec;
        if let Some(outside) = default[..kind.floats()].iter().find(|it| !(min..=max).contains(*it)) {
            let help = format!("give a number from {min} to {max}");
            return Err(flaw(format!("the default of `{}` cannot be {outside}", name.text), &help));
        }
        Ok(parameter)
    }

    fn set_range(&mut self, annotation: &Annotation) -> Result<(), MaterialFlaw> {
        if !matches!(self.spec.kind, ParameterKind::Number | ParameterKind::Integer | ParameterKind::Vector) {
            return Err(annotation.flaw("only a number or a vector has a range", "remove it"));
        }
        let bound =
            |text: &str| text.trim().parse::<f32>().ok().filter(|&it| Quantity::ANY.admits(it.into()));
        let range = annotation.argument.split_once(',').and_then(|(min, max)| bound(min).zip(bound(max)));
        let help = "give the least number and then the most, as in `@range(0, 1)`";
        (self.spec.min, self.spec.max) = (range.filter(|(min, max)| min <= max))
            .ok_or_else(|| annotation.flaw("this range cannot be read", help))?;
        Ok(())
    }

    fn set_frame(&mut self, annotation: &Annotation) -> Result<(), MaterialFlaw> {
        if self.spec.kind != ParameterKind::Texture {
            return Err(annotation.flaw("only a `Texture` has a frame", "remove it"));
        }
        let frame = annotation.argument.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let frame =
            frame.ok_or_else(|| annotation.flaw("the frame needs quotes", "write `@frame(\"clouds\")`"))?;
        self.default = Value::Text(frame.to_owned());
        self.frame_span = Some(annotation.argument_start + 1..annotation.argument_start + 1 + frame.len());
        Ok(())
    }
}

/// A flag or a number with its sign, and the type that WGSL gives it.
fn literal(tokens: &[Token]) -> Option<(ParameterKind, f32)> {
    let (sign, token) = match tokens {
        [flag] if matches!(flag.text, "true" | "false") => {
            return Some((ParameterKind::Flag, (flag.text == "true").into()));
        }
        [token] => (1.0, token),
        [minus, token] if minus.text == "-" => (-1.0, token),
        _ => return None,
    };
    let digits = token.text.strip_suffix(['f', 'i']).unwrap_or(token.text);
    let number: f32 = digits.parse().ok().filter(|_| token.kind == TokenKind::Number)?;
    let is_whole = !token.text.contains(['.', 'e', 'E', 'f']);
    Some((if is_whole { ParameterKind::Integer } else { ParameterKind::Number }, sign * number))
}

fn as_value(kind: ParameterKind, floats: [f32; 4]) -> Value {
    match kind {
        ParameterKind::Number | ParameterKind::Integer => Value::from_f32(floats[0]),
        ParameterKind::Flag => Value::Bool(floats[0] != 0.0),
        ParameterKind::Vector => Value::Vec2(Vec2::from_slice(&floats)),
        ParameterKind::Color => Value::Color(Color(floats.map(|unit| (unit * 255.0).round() as u8))),
        ParameterKind::Texture => Value::Text(WHITE_PIXEL.to_owned()),
    }
}
