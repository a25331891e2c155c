use std::cell::RefCell;
use std::rc::Rc;

/// Keeps the most recently used results.
pub(crate) struct Cache<K, V> {
    entries: RefCell<Vec<(K, Rc<V>)>>,
    capacity: usize,
}

impl<K: PartialEq + Clone, V> Cache<K, V> {
    pub(crate) fn new(capacity: usize) -> Self {
        Self { entries: RefCell::default(), capacity }
    }

    pub(crate) fn get(&self, key: &K) -> Option<Rc<V>> {
        let mut entries = self.entries.borrow_mut();
        let at = entries.iter().rposition(|(known, _)| known == key)?;
        let entry = entries.remove(at);
        let value = entry.1.clone();
        entries.push(entry);
        Some(value)
    }

    pub(crate) fn put(&self, key: K, value: V) -> Rc<V> {
        self.make_room();
        let value = Rc::new(value);
        self.entries.borrow_mut().push((key, value.clone()));
        value
    }

    /// Drops the oldest entry if the cache is full. Before a large value is made, that lets it reuse the memory.
    pub(crate) fn make_room(&self) {
        let mut entries = self.entries.borrow_mut();
        if entries.len() >= self.capacity {
            entries.remove(0);
        }
    }

    pub(crate) fn get_or(&self, key: &K, make: impl FnOnce() -> V) -> Rc<V> {
        self.get(key).unwrap_or_else(|| self.put(key.clone(), make()))
    }
}
