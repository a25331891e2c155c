use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

const FIRST_SHOWN_AFTER: Duration = Duration::from_millis(400);
const REDRAWN_EVERY: Duration = Duration::from_millis(100);

/// One line on standard error for work that takes a while. It shows on a terminal only, and goes when dropped.
pub(crate) struct Progress {
    next_draw: Option<Instant>,
    drawn_width: usize,
}

impl Progress {
    pub(crate) fn start() -> Self {
        Self { next_draw: stderr().is_terminal().then(|| Instant::now() + FIRST_SHOWN_AFTER), drawn_width: 0 }
    }

    pub(crate) fn show(&mut self, line: impl FnOnce() -> String) {
        if self.next_draw.is_some_and(|due| Instant::now() >= due) {
            let line = nodefit_render::visible(&line());
            self.drawn_width = self.drawn_width.max(line.chars().count());
            let _ = write!(stderr(), "\r{line:width$}", width = self.drawn_width);
            self.next_draw = Some(Instant::now() + REDRAWN_EVERY);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.drawn_width > 0 {
            let _ = write!(stderr(), "\r{:width$}\r", "", width = self.drawn_width);
        }
    }
}
