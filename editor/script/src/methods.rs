//! What can be called on arrays, lists, maps and built texts, as the checker and completion both know it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    Array,
    List,
    Map,
    Text,
}

#[derive(Debug)]
pub struct Signature {
    pub name: &'static str,
    pub of: &'static [Receiver],
    /// One that can be left out ends in `?`.
    pub parameters: &'static [&'static str],
    /// It changes what it is called on.
    pub changes: bool,
    pub doc: &'static str,
}

use Receiver::{Array, List, Map, Text};

const fn asks(
    name: &'static str,
    of: &'static [Receiver],
    parameters: &'static [&'static str],
    doc: &'static str,
) -> Signature {
    Signature { name, of, parameters, changes: false, doc }
}

const fn changes(
    name: &'static str,
    of: &'static [Receiver],
    parameters: &'static [&'static str],
    doc: &'static str,
) -> Signature {
    Signature { changes: true, ..asks(name, of, parameters, doc) }
}

#[rustfmt::skip]
pub const METHODS: &[Signature] = &[
    changes("push", &[List, Text], &["item"], "Adds an item at the end."),
    changes("append", &[List, Text], &["items"], "Adds all the items of an array, a list or a text at the end."),
    changes("insert", &[List], &["index", "item"], "Adds an item in front of the one at an index."),
    changes("pop", &[List, Text], &[], "Takes the last item out, and gives it."),
    changes("remove_at", &[List, Text], &["index"], "Takes the item at an index out, and gives it."),
    changes("remove", &[List], &["item?", "where?"], "Takes out the first equal item, or every item that passes a test of `it`."),
    changes("remove", &[Map], &["key"], "Takes a key out, and says whether it was there."),
    changes("clear", &[List, Map, Text], &[], "Empties it."),
    changes("fill", &[Array, List], &["item"], "Sets every item that it has."),
    changes("sort", &[Array, List], &["by?", "descending?"], "Sorts it, or by a key of `it`. Equal items keep their order."),
    changes("shuffle", &[Array, List], &[], "Puts it in a random order, by the game's seed."),
    changes("reverse", &[Array, List, Text], &[], "Turns its order round."),
    asks("last", &[Array, List, Text], &[], "The last item."),
    asks("find", &[Array, List], &["item?", "where?"], "The index of the first equal item, or of the first that passes a test of `it`; or -1."),
    asks("find", &[Text], &["text"], "The index at which a text first stands in it, or -1."),
    asks("contains", &[Array, List], &["item?", "where?"], "Whether it has an equal item, or one that passes a test of `it`."),
    asks("contains", &[Map], &["key"], "Whether it has a key."),
    asks("contains", &[Text], &["text"], "Whether a text stands in it."),
    asks("count", &[Array, List], &["item?", "where?"], "How many items are equal, or pass a test of `it`."),
    asks("get", &[Map], &["key", "otherwise?"], "A key's value, or if it is missing the other."),
    asks("slice", &[List, Text], &["from", "to?"], "A copy of the items from one index up to another, or to the end."),
    asks("is_empty", &[List, Map, Text], &[], "Whether its length is 0."),
    asks("is_full", &[List, Map, Text], &[], "Whether its length is its capacity."),
    asks("upper", &[Text], &[], "A copy in capitals."),
    asks("lower", &[Text], &[], "A copy in small letters."),
    asks("code", &[Text], &["index?"], "The Unicode number of a character."),
];
