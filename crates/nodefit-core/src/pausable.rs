//! Long work that a page can do a slice at a time. It is written as an `async` function, which only ever waits for
//! [`pause`], so no executor is needed.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

/// Work that is done a little at a time. Dropping it stops the work.
#[doc(hidden)]
pub struct Pausable<T>(Pin<Box<dyn Future<Output = T>>>);

impl<T> Pausable<T> {
    pub(crate) fn new(work: impl Future<Output = T> + 'static) -> Self {
        Self(Box::pin(work))
    }

    /// Works up to the next pause. It must not be called again once it has given the result.
    pub fn step(&mut self) -> Option<T> {
        match self.0.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }

    /// Does whatever work is left.
    pub fn finish(self) -> T {
        finish(self.0)
    }
}

/// Does work in one go.
pub(crate) fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = std::pin::pin!(work);
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}

/// Ends the current step.
pub(crate) async fn pause() {
    let mut has_paused = false;
    poll_fn(|_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }).await
}

/// For a loop whose turns are too short to be a step each.
pub(crate) async fn pause_now_and_then(turn: usize) {
    const TURNS_PER_STEP: usize = 256;
    if turn % TURNS_PER_STEP == TURNS_PER_STEP - 1 {
        pause().await;
    }
}
