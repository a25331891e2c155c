//! Flags that say how to read tables, and the lines that tell how they were read.

use std::cell::RefCell;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use nodefit_import::{Choices, ColumnMapping, Imported, Importer, RowChoice, TableReading};

use crate::input;

#[derive(Args)]
#[command(next_help_heading = "Tables")]
pub(crate) struct TableFlags {
    /// What a table's column holds, for nodes or workloads: "RAM=memory GiB"; repeatable
    #[arg(long, value_name = "HEADER=MEANING")]
    column: Vec<ColumnMapping>,
    /// Leave out a row of a file or a sheet: nodes.csv:7; repeatable
    #[arg(long, value_name = "TABLE:ROW", value_parser = row)]
    skip_row: Vec<(String, u32)>,
    /// Use a row that nodefit leaves out; repeatable
    #[arg(long, value_name = "TABLE:ROW", value_parser = row)]
    use_row: Vec<(String, u32)>,

    #[arg(skip)]
    tables: RefCell<Vec<TableReading>>,
}

fn row(text: &str) -> Result<(String, u32), &'static str> {
    let parsed = text.rsplit_once(':').and_then(|(table, line)| Some((table.into(), line.parse().ok()?)));
    parsed.ok_or("write a file or a sheet and the row's number, like nodes.csv:7 or Hosts:7")
}

impl TableFlags {
    pub(crate) fn read_snapshot(&self, paths: &[PathBuf], sheets: &[String]) -> Result<Imported> {
        self.import(Importer::for_snapshot().with_choices(self.choices(sheets)), paths, "--sheet")
    }

    pub(super) fn choices(&self, sheets: &[String]) -> Choices {
        Choices {
            columns: self.column.clone(),
            sheets: sheets.to_vec(),
            rows: self.row_choices(),
            ..Choices::default()
        }
    }

    fn row_choices(&self) -> Vec<RowChoice> {
        let mut choices = Vec::new();
        for (rows, used) in [(&self.use_row, true), (&self.skip_row, false)] {
            choices.extend(rows.iter().map(|(table, line)| RowChoice {
                table: Some(table.clone()),
                line: *line,
                used,
            }));
        }
        choices
    }

    pub(super) fn import(&self, mut importer: Importer, paths: &[PathBuf], sheet_flag: &str) -> Result<Imported> {
        if let Err(error) = input::feed(&mut importer, paths) {
            let is_about_sheets = error.to_string().contains("choose one");
            return Err(if is_about_sheets { anyhow::anyhow!("{error} (name it with {sheet_flag})") } else { error });
        }
        self.tables.borrow_mut().extend_from_slice(importer.tables());
        Ok(importer.finish()?)
    }

    /// To be called when all input has been read. A mistyped table would otherwise leave its row as it was.
    pub(crate) fn check_rows(&self) -> Result<()> {
        for choice in self.row_choices() {
            if !self.tables.borrow().iter().any(|table| choice.is_about(&table.file, table.sheet.as_deref())) {
                let flag = if choice.used { "--use-row" } else { "--skip-row" };
                bail!("{flag}: no file or sheet with a table is named \"{}\"", choice.table.unwrap_or_default());
            }
        }
        Ok(())
    }

    /// A line for each table that was used.
    pub(crate) fn describe(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for table in self.tables.borrow().iter().filter(|table| table.left_out.is_none()) {
            let mut columns = Vec::new();
            for column in &table.columns {
                let Some(meaning) = &column.meaning else { continue };
                let unit = column.unit.as_ref().map(|unit| format!(" {unit}")).unwrap_or_default();
                columns.push(format!("\"{}\" as {meaning}{unit}", column.header));
            }
            let sheet = table.sheet.as_ref().map(|sheet| format!(", sheet \"{sheet}\"")).unwrap_or_default();
            let (file, used, rows) = (&table.file, table.used_row_count, table.row_count);
            lines.push(format!("{file}{sheet}: used {used} of {rows} rows, and read {}.", columns.join(", ")));
        }
        lines
    }
}
