//! A rendered report as markup. Its strings only ever become text.

use nodefit_render::{Block, Page, Table};
use yew::prelude::*;

use crate::ui::{self, text};

pub(super) fn page(page: &Page) -> Html {
    let mut section = "";
    let blocks = page.shown().map(|block| match block {
        Block::Title(words) | Block::Heading(words) => {
            section = words;
            text(if matches!(block, Block::Title(_)) { "h3" } else { "h4" }, "", words)
        }
        Block::Paragraph(words) => text("p", "", words),
        Block::List(items) => ui::bullets(items),
        Block::Table(rows) => table(section, rows),
        Block::Code { text, .. } => ui::code_block(section, text),
    });
    blocks.collect()
}

pub(crate) fn table(name: &str, table: &Table) -> Html {
    table_with(name, table, &ui::plain)
}

/// `first_cell` makes each row's first cell from its text.
pub(crate) fn table_with(name: &str, table: &Table, first_cell: &dyn Fn(&str) -> Html) -> Html {
    let mark = |(column, header)| format!("{}{header}", if table.holds_figures(column) { ">" } else { "" });
    let headings: Vec<String> = table.headers().iter().enumerate().map(mark).collect();
    let cell = |(column, words): (usize, &String)| if column == 0 { first_cell(words) } else { ui::plain(words) };
    let rows = table.rows().iter().map(|row| row.iter().enumerate().map(cell).collect());
    ui::table(name, &headings.iter().map(String::as_str).collect::<Vec<_>>(), rows.collect())
}
