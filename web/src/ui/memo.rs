//! Markup that is built and compared again only when what it shows has changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use yew::prelude::*;

/// `view` must depend on nothing but `inputs`.
pub(crate) fn memo<T: Hash + 'static>(inputs: T, view: fn(&T) -> Html) -> Html {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    remembered(hasher.finish(), Rc::new(move || view(&inputs)))
}

/// The inputs are reduced to a hash, so one component serves every kind.
fn remembered(fingerprint: u64, view: Rc<dyn Fn() -> Html>) -> Html {
    html! { <Memo {fingerprint} {view} /> }
}

#[derive(Properties)]
struct MemoProps {
    fingerprint: u64,
    view: Rc<dyn Fn() -> Html>,
}

impl PartialEq for MemoProps {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

#[function_component]
fn Memo(props: &MemoProps) -> Html {
    (props.view)()
}

/// What `view` gives, or while `is_held` what it gave last.
#[hook]
pub(crate) fn use_held<F: FnOnce() -> Html>(is_held: bool, view: F) -> Html {
    let shown = use_mut_ref(Html::default);
    if !is_held {
        *shown.borrow_mut() = view();
    }
    shown.borrow().clone()
}
