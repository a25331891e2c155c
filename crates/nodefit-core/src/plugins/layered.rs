//! A map that is cheap to copy, for an allocator's state. Every simulation starts from a copy of the cluster's.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

#[derive(Clone)]
pub(super) struct Layered<K, V> {
    base: Rc<FxHashMap<K, V>>,
    /// `None` hides the base's entry.
    changes: FxHashMap<K, Option<V>>,
}

impl<K, V> Default for Layered<K, V> {
    fn default() -> Self {
        Self { base: Rc::default(), changes: FxHashMap::default() }
    }
}

impl<K: Eq + Hash, V> Layered<K, V> {
    pub(super) fn get(&self, key: &K) -> Option<&V> {
        match self.changes.get(key) {
            Some(changed) => changed.as_ref(),
            None => self.base.get(key),
        }
    }

    /// Changes the key's value, which starts at the default if it has none.
    pub(super) fn update(&mut self, key: K, change: impl FnOnce(&mut V))
    where
        V: Clone + Default,
    {
        let entry = self.changes.entry(key).or_insert_with_key(|key| self.base.get(key).cloned());
        change(entry.get_or_insert_default());
    }

    pub(super) fn insert(&mut self, key: K, value: V) {
        self.changes.insert(key, Some(value));
    }

    pub(super) fn remove(&mut self, key: K) {
        self.changes.insert(key, None);
    }

    /// Makes all that it holds the part that copies share. It must have had no base.
    pub(super) fn share(&mut self) {
        let changes = std::mem::take(&mut self.changes);
        self.base = Rc::new(changes.into_iter().filter_map(|(key, value)| Some((key, value?))).collect());
    }
}
