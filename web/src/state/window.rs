//! Which rows of a long list are in view.

use std::ops::Range;

/// Drawn beyond each edge, so that Tab always has a next row to go to.
const SPARE_ROWS: usize = 1;

/// A scrolled list's measures in CSS pixels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Viewport {
    pub top: usize,
    pub height: usize,
    pub row: usize,
    /// What the open row adds.
    pub detail: usize,
}

/// The rows to draw, and the blank space that stands for the others.
#[derive(Debug, PartialEq)]
pub(crate) struct Window {
    pub above: usize,
    pub rows: Range<usize>,
    pub below: usize,
}

impl Viewport {
    pub(crate) fn window(self, count: usize, open: Option<usize>) -> Window {
        let row = self.row.max(1);
        let top_of = |at: usize| at * row + if open.is_some_and(|open| open < at) { self.detail } else { 0 };
        let top = self.top.min(top_of(count).saturating_sub(self.height));
        let first = match open {
            Some(open) if top > open * row => (top.saturating_sub(self.detail) / row).max(open),
            _ => top / row,
        };
        let rows = first.saturating_sub(SPARE_ROWS)..(first + self.height / row + 2 + SPARE_ROWS).min(count);
        Window { above: top_of(rows.start), below: top_of(count) - top_of(rows.end), rows }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VIEWPORT: Viewport = Viewport { top: 1000, height: 200, row: 50, detail: 400 };

    #[test]
    fn the_list_keeps_its_full_height() {
        assert_eq!(VIEWPORT.window(100, None), Window { above: 950, rows: 19..27, below: 3650 });
        assert_eq!(VIEWPORT.window(100, Some(2)), Window { above: 950, rows: 11..19, below: 4050 });
        assert_eq!(VIEWPORT.window(100, Some(15)).rows, 14..22);
    }

    #[test]
    fn a_list_that_shrinks_under_the_scroll_position_shows_its_end() {
        assert_eq!(VIEWPORT.window(3, None), Window { above: 0, rows: 0..3, below: 0 });
        assert_eq!(VIEWPORT.window(0, None).rows, 0..0);
    }
}
