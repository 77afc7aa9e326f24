//! Weighs JSON and XML before they are parsed. A parser's tree takes hundreds of times the memory of a text
//! such as `[0,0,0]`, so a limit on a file's size alone would not bound it.

use tickloft_project::Problem;

const MAX_JSON_VALUES: usize = 16_000_000;
const MAX_JSON_OBJECTS: usize = 2_000_000;
const MAX_XML_TAGS: usize = 4_000_000;
/// The parser compares each attribute of an element with all the others.
const MAX_XML_ATTRIBUTES: usize = 64;

const COMPRESS: &str = "cut it into several, or save a map's layers compressed";

pub fn check_json(file: &str, text: &str) -> Result<(), Problem> {
    let (mut values, mut objects) = (0, 0);
    for sign in signs(text).filter(|sign| b",[{".contains(sign)) {
        values += 1;
        objects += usize::from(sign == b'{');
        if values > MAX_JSON_VALUES || objects > MAX_JSON_OBJECTS {
            break;
        }
    }
    refuse_if(values > MAX_JSON_VALUES, file, MAX_JSON_VALUES, "values", COMPRESS)?;
    refuse_if(objects > MAX_JSON_OBJECTS, file, MAX_JSON_OBJECTS, "objects", COMPRESS)
}

pub fn check_xml(file: &str, text: &str) -> Result<(), Problem> {
    for (count, tag) in text.split('<').enumerate().skip(1) {
        refuse_if(count > MAX_XML_TAGS, file, MAX_XML_TAGS, "tags", COMPRESS)?;
        // One entity, named many times, can stand for gigabytes.
        let why = if tag.starts_with("!ENTITY") {
            "it declares an XML entity, and those are not read".to_owned()
        } else if !tag.starts_with(['!', '?']) && attributes(tag) > MAX_XML_ATTRIBUTES {
            format!("an element has at most {MAX_XML_ATTRIBUTES} attributes")
        } else {
            continue;
        };
        let at = tag.as_ptr().addr() - text.as_ptr().addr();

        let problem =
            Problem::error(file, why).help("save it again from the program that made it".to_owned());
        return Err(problem.at_span(text, at - 1..at));
    }
    Ok(())
}

fn refuse_if(is_over: bool, file: &str, most: usize, noun: &str, help: &str) -> Result<(), Problem> {
    let refusal =
        || Problem::error(file, format!("the file has more than {most} {noun}")).help(help.to_owned());
    if is_over { Err(refusal()) } else { Ok(()) }
}

/// The bytes of a JSON text that are outside its strings.
fn signs(text: &str) -> impl Iterator<Item = u8> {
    let mut bytes = text.bytes();
    std::iter::from_fn(move || {
        let sign = bytes.next()?;
        if sign == b'"' {
            while bytes.find(|&byte| byte == b'"' || byte == b'\\')? == b'\\' {
                bytes.next();
            }
        }
        Some(sign)
    })
}

/// Counts a tag's attributes. `tag` is the text that follows a `<`.
fn attributes(tag: &str) -> usize {
    let (mut bytes, mut count) = (tag.bytes(), 0);
    while let Some(quote @ (b'"' | b'\'')) = bytes.find(|byte| matches!(byte, b'"' | b'\'' | b'>')) {
        bytes.find(|&byte| byte == quote);
        count += 1;
    }
    count
}
