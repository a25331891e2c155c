//! Whatever a name holds, an independent reader gets the same text back.

use nodefit_render::{Page, Table, visible};
use pulldown_cmark::{Event, Options, Parser, Tag};

const AWKWARD: [&str; 20] = [
    "<img src=x onerror=alert(1)>",
    "[link](https://example.com)",
    "![image](x)",
    "a|b",
    "a\\|b",
    "*bold* _and_ ~~struck~~",
    "`code`",
    "# heading #",
    "- item",
    "+ item",
    "1. item",
    "12) item",
    "> quote",
    "---",
    "===",
    "&amp;",
    "$x$",
    "trailing\\",
    "two\n\n# lines",
    "节点-é",
];

fn table_of(cell: &str) -> Table {
    let mut table = Table::new(&["name"]);
    table.row(vec![cell.to_owned()]);
    table
}

#[test]
fn markdown_reads_back_as_the_same_text() {
    for text in AWKWARD {
        let mut page = Page::new(text);
        page.heading(text).paragraph(text).list(vec![text.to_owned()]).table(table_of(text));
        let (mut read, mut blocks) = (String::new(), 0);
        for event in Parser::new_ext(&page.markdown(), Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
            match event {
                Event::Text(text) => read += &text,
                Event::Start(Tag::Heading { .. } | Tag::Paragraph | Tag::Item | Tag::TableCell) => blocks += 1,
                Event::Start(Tag::List(None) | Tag::Table(_) | Tag::TableHead | Tag::TableRow) | Event::End(_) => {}
                other => panic!("{text:?} became {other:?}"),
            }
        }
        assert_eq!(read, format!("{}name{}", visible(text).repeat(4), visible(text)));
        assert_eq!(blocks, 6, "{text:?}");
    }
}

#[test]
fn code_cannot_close_its_own_fence() {
    let markdown = Page::new("t").code("yaml", "```\n<b>").markdown();
    assert_eq!(markdown, "## t\n\n````yaml\n```\n<b>\n````\n");
}

#[test]
fn csv_keeps_formulas_as_text_and_numbers_as_numbers() {
    let read_back = |cell: &str| {
        let text = table_of(cell).csv();
        csv::Reader::from_reader(text.as_bytes()).records().next().unwrap().unwrap()[0].to_owned()
    };
    for formula in ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =HYPERLINK(\"x\",\"y\")"] {
        assert_eq!(read_back(formula), format!("'{formula}"));
    }
    assert_eq!(read_back("\t=1"), "' =1");
    for plain in ["-5", "1.5", "a,b", "say \"hi\"", "a;=1"] {
        assert_eq!(read_back(plain), plain);
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let name = "a\x1b[2J\u{9b}\u{202e}\rb";
    let mut page = Page::new(name);
    page.heading(name).paragraph(name).list(vec![name.to_owned()]).table(table_of(name)).code("", name);
    for output in [page.text(), page.markdown(), table_of(name).csv()] {
        assert!(output.is_ascii() && output.chars().all(|each| each == '\n' || !each.is_control()), "{output:?}");
    }
}

#[test]
fn text_lines_up_figures_and_drops_empty_sections() {
    let mut table = Table::new(&["Node", "Free", "Note"]);
    table.row(vec!["é".into(), "1500m".into()]);
    table.row(vec!["worker".into(), "2".into(), "full".into()]);
    let mut page = Page::new("Title");
    page.paragraph("Detail.").heading("Empty").list(Vec::new()).heading("Nodes").table(table);
    assert_eq!(
        page.text(),
        "Title\n  Detail.\n\nNodes\n  Node     Free  Note\n  é       1500m\n  worker      2  full\n"
    );
}
