//! An XML tree, and its two encodings: binary for an APK, and Protocol Buffers for a bundle.

use std::collections::BTreeMap;

use super::bytes::Put;
use super::chunk::{NONE, StringPool, Value, chunk};
use super::proto::{Message, message};

const DOCUMENT: u16 = 0x0003;
const START_NAMESPACE: u16 = 0x0100;
const END_NAMESPACE: u16 = 0x0101;
const START_ELEMENT: u16 = 0x0102;
const END_ELEMENT: u16 = 0x0103;
const RESOURCE_MAP: u16 = 0x0180;
const ANDROID_NAMESPACE: &str = "http://schemas.android.com/apk/res/android";
/// The size of an attribute, and also of the element record that comes before the first.
const ATTRIBUTE_BYTES: u16 = 20;

/// An attribute's name, with its resource id if it is in the `android:` namespace.
///
/// Android reads an element's attributes in one pass, by rising id, and skips any that are out of order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attribute {
    Android(u32, &'static str),
    Plain(&'static str),
}

pub struct Element {
    name: &'static str,
    attributes: BTreeMap<Attribute, Value>,
    children: Vec<Element>,
}

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self { name, attributes: BTreeMap::new(), children: Vec::new() }
    }

    pub fn with(mut self, attribute: Attribute, value: Value) -> Self {
        self.attributes.insert(attribute, value);
        self
    }

    pub fn child(mut self, child: Element) -> Self {
        self.children.push(child);
        self
    }

    pub fn encode(&self) -> Vec<u8> {
        // The pool opens with the `android:` names, and the resource map gives their ids in the same order.
        let mut names = BTreeMap::new();
        self.collect_android_names(&mut names);
        let mut strings = StringPool::starting_with(names.values().copied());
        let ids: Vec<u32> = names.into_keys().collect();

        let namespace = [strings.index("android"), strings.index(ANDROID_NAMESPACE)].map(u32::to_le_bytes);
        let mut nodes = node(START_NAMESPACE, &namespace.concat());
        self.encode_nodes(&ids, &mut strings, &mut nodes);
        nodes.raw(&node(END_NAMESPACE, &namespace.concat()));

        let map: Vec<u8> = ids.into_iter().flat_map(u32::to_le_bytes).collect();
        chunk(DOCUMENT, &[], &[strings.encode(), chunk(RESOURCE_MAP, &[], &map), nodes].concat())
    }

    /// An `XmlNode` of aapt2's `Resources.proto`.
    pub fn proto(&self) -> Message {
        let (namespace_declaration, prefix, uri) = (1, 1, 2);
        let android = message().text(prefix, "android").text(uri, ANDROID_NAMESPACE);
        self.proto_node(message().message(namespace_declaration, android))
    }

    fn proto_node(&self, start: Message) -> Message {
        let (element, name, attribute_field, child) = (1, 3, 4, 5);
        let (namespace, attribute_name, as_written, resource_id, compiled) = (1, 2, 3, 5, 6);
        let attributes = self.attributes.iter().map(|(attribute, value)| {
            let named = match *attribute {
                Attribute::Android(id, name) => message()
                    .text(namespace, ANDROID_NAMESPACE)
                    .text(attribute_name, name)
                    .number(resource_id, id),
                Attribute::Plain(name) => message().text(attribute_name, name),
            };
            match value {
                Value::Text(text) => named.text(as_written, text),
                Value::Int(number) => {
                    named.text(as_written, &number.to_string()).message(compiled, value.item())
                }
                _ => named.message(compiled, value.item()),
            }
        });
        let children = self.children.iter().map(|child| child.proto_node(message()));
        let body =
            start.text(name, self.name).repeated(attribute_field, attributes).repeated(child, children);
        message().message(element, body)
    }

    fn collect_android_names(&self, names: &mut BTreeMap<u32, &'static str>) {
        for attribute in self.attributes.keys() {
            if let Attribute::Android(id, name) = *attribute {
                names.insert(id, name);
            }
        }
        self.children.iter().for_each(|child| child.collect_android_names(names));
    }

    fn encode_nodes(&self, ids: &[u32], strings: &mut StringPool, out: &mut Vec<u8>) {
        let mut tag = Vec::new();
        tag.u32(NONE).u32(strings.index(self.name));

        // The zeros: no attribute is the element's id, class or style.
        let mut start = tag.clone();
        start.u16(ATTRIBUTE_BYTES).u16(ATTRIBUTE_BYTES).size16(self.attributes.len()).zeros(6);
        for (attribute, value) in &self.attributes {
            match *attribute {
                Attribute::Android(id, _) => start
                    .u32(strings.index(ANDROID_NAMESPACE))
                    .size32(ids.partition_point(|&other| other < id)),
                Attribute::Plain(name) => start.u32(NONE).u32(strings.index(name)),
            };
            let as_written = if let Value::Text(text) = value { strings.index(text) } else { NONE };
            start.u32(as_written).raw(&value.encode(strings));
        }

        out.raw(&node(START_ELEMENT, &start));
        self.children.iter().for_each(|child| child.encode_nodes(ids, strings, out));
        out.raw(&node(END_ELEMENT, &tag));
    }
}

/// A node on line 1, with no comment.
fn node(kind: u16, body: &[u8]) -> Vec<u8> {
    chunk(kind, &[1, NONE].map(u32::to_le_bytes).concat(), body)
}
