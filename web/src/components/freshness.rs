//! While a slider moves on a large cluster, the rows of a list that are off the screen wait until it rests.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use web_sys::Element;

use crate::state::Viewport;

#[derive(Default)]
pub(super) struct Freshness {
    renders: u64,
    last_at_rest: u64,
    on_screen: Option<Viewport>,
    measuring: Option<Timeout>,
}

impl Freshness {
    /// Counts a render. Gives its number, the last one's at rest, and the part of the list that must show this one.
    /// `moving` is the list, unless all is at rest.
    pub(super) fn next(shared: &Rc<RefCell<Self>>, moving: Option<Element>, whole: Viewport) -> (u64, u64, Viewport) {
        let mut own = shared.borrow_mut();
        let renders = own.renders + 1;
        let Some(list) = moving else {
            *own = Self { renders, last_at_rest: renders, ..Self::default() };
            return (renders, renders, whole);
        };
        let seen = own.on_screen.unwrap_or_else(|| on_screen(&list, whole));
        // Measuring now would cost a layout. After the frame it is free.
        let later = Rc::downgrade(shared);
        let measure =
            move || later.upgrade().iter().for_each(|own| own.borrow_mut().on_screen = Some(on_screen(&list, whole)));
        (own.renders, own.on_screen, own.measuring) = (renders, Some(seen), Some(Timeout::new(0, measure)));
        (renders, own.last_at_rest, seen)
    }
}

fn on_screen(list: &Element, whole: Viewport) -> Viewport {
    let screen = list.owner_document().and_then(|document| document.default_view()?.inner_height().ok()?.as_f64());
    let area = list.get_bounding_client_rect();
    let (top, bottom) = (area.top().max(0.0), area.bottom().min(screen.unwrap_or(f64::MAX)));
    Viewport { top: whole.top + (top - area.top()) as usize, height: (bottom - top) as usize, ..whole }
}
