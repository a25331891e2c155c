//! A value of JSON or YAML that can be changed, for writing a manifest that the input only implies.

use crate::tree::{Kind, Tree, TreeBuilder, Value};

#[derive(Clone)]
pub(crate) struct Editable {
    pub kind: Kind,
    pub line: u32,
    pub key: String,
    pub text: String,
    pub children: Vec<Self>,
}

impl Editable {
    pub(crate) fn new(kind: Kind, line: u32) -> Self {
        Self { kind, line, key: String::new(), text: String::new(), children: Vec::new() }
    }

    pub(crate) fn scalar(text: impl Into<String>, line: u32) -> Self {
        Self { text: text.into(), ..Self::new(Kind::Scalar, line) }
    }

    pub(crate) fn copy_of(value: Value) -> Self {
        let children = value.children().map(Self::copy_of).collect();
        Self { kind: value.kind(), line: value.line(), key: value.key().into(), text: value.text().into(), children }
    }

    /// The value at the end of these keys. Maps are made on the way, and a missing value starts as null.
    pub(crate) fn at(&mut self, keys: &[&str]) -> &mut Self {
        let mut found = self;
        for &key in keys {
            if found.kind != Kind::Map {
                (found.kind, found.children) = (Kind::Map, Vec::new());
            }
            let position = found.children.iter().rposition(|child| child.key == key).unwrap_or_else(|| {
                found.children.push(Self { key: key.into(), ..Self::new(Kind::Null, found.line) });
                found.children.len() - 1
            });
            found = &mut found.children[position];
        }
        found
    }

    pub(crate) fn set(&mut self, keys: &[&str], text: impl Into<String>, line: u32) {
        self.at(keys).merge(Self::scalar(text, line));
    }

    /// Adds an item, which makes this a list.
    pub(crate) fn push(&mut self, item: Self) {
        self.kind = Kind::List;
        self.children.push(Self { key: String::new(), ..item });
    }

    /// Lays another value over this one, much as a strategic merge patch does. Maps merge by key, and lists by their
    /// items' `name`. Other items are added, and a null changes nothing.
    pub(crate) fn merge(&mut self, over: Self) {
        match (self.kind, over.kind) {
            (_, Kind::Null) => {}
            (Kind::Map, Kind::Map) => {
                for child in over.children {
                    self.at(&[&child.key.clone()]).merge(child);
                }
            }
            (Kind::List, Kind::List) => {
                let known = self.children.len();
                for item in over.children {
                    match self.children[..known]
                        .iter()
                        .position(|own| own.name().is_some() && own.name() == item.name())
                    {
                        Some(position) => self.children[position].merge(item),
                        None => self.children.push(item),
                    }
                }
            }
            _ => *self = Self { key: std::mem::take(&mut self.key), ..over },
        }
    }

    fn name(&self) -> Option<&str> {
        self.children.iter().find(|child| child.key == "name").map(|name| name.text.as_str())
    }

    pub(crate) fn to_tree(&self) -> Tree {
        let mut tree = TreeBuilder::default();
        self.write(&mut tree);
        tree.finish()
    }

    fn write(&self, tree: &mut TreeBuilder) {
        let (key, text) = (tree.store(self.key.as_bytes()), tree.store(self.text.as_bytes()));
        let index = tree.push(self.kind, key, text, self.line);
        for child in &self.children {
            child.write(tree);
        }
        tree.close(index);
    }
}
