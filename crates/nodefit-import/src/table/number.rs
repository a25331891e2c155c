//! Numbers as spreadsheets write them: `1,5`, `1 024`, `1.234,5`.

use super::grid::Separator;

const SPACERS: [char; 5] = [' ', '\'', '’', '\u{2009}', '\u{202f}'];

/// A cell's number and what follows it.
pub(super) fn split(cell: &str) -> (&str, &str) {
    let is_numeric = |c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | '+') || SPACERS.contains(&c);
    let (number, unit) = cell.split_at(cell.find(|c| !is_numeric(c)).unwrap_or(cell.len()));
    (number.trim().trim_start_matches('+'), unit.trim())
}

/// `~2`, `>= 2` and `2+` as `2`, and without a footnote's star.
pub(super) fn without_hedges(cell: &str) -> &str {
    cell.trim_start_matches(['~', '≈', '≥', '>', '=', ' ']).trim_end_matches(['+', '*', ' '])
}

/// The two ends of `2-5`, `2 to 5` or `500m – 1`.
pub(super) fn range(cell: &str) -> Option<(&str, &str)> {
    let is_number = |end: &str| without_hedges(end).starts_with(|c: char| c.is_ascii_digit());
    let mut splits = ["-", "–", "—", " to ", "..", "~"].into_iter().filter_map(|dash| cell.split_once(dash));
    // Past a bracket, a dash is in a remark, and after an `e` it is an exponent's.
    splits.find(|(low, high)| is_number(low) && is_number(high) && !low.contains('(') && !low.ends_with(['E', 'e']))
}

/// `7.5E+01` as `75.0000`. From nine digits up it stays as it is, since a spreadsheet writes that when it drops digits.
pub(super) fn without_exponent(cell: &str) -> Option<String> {
    let (mantissa, power) = cell.split_once(['E', 'e']).filter(|(_, power)| power.starts_with(['+', '-']))?;
    let power = power.parse::<i8>().ok().filter(|power| (-8..=8).contains(power))?;
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    if whole.len() != 1 || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let point = power.max(0) as usize + 1;
    let digits = format!("{}{whole}{fraction}", "0".repeat(power.min(0).unsigned_abs().into()));
    let digits = format!("{digits:0<width$}", width = point + 4);
    Some(format!("{}{}{}", &digits[..point], if mantissa.contains(',') { ',' } else { '.' }, &digits[point..]))
}

/// The decimal mark that a number proves its table to use. `1,024` proves nothing.
pub(super) fn decimal_mark_in(number: &str) -> Option<char> {
    let at = number.rfind(['.', ','])?;
    let (mark, other) = if number[at..].starts_with('.') { ('.', ',') } else { (',', '.') };
    let (before, after) = (&number[..at], &number[at + 1..]);
    let could_group = after.len() == 3 && (1..=3).contains(&before.len()) && !before.starts_with('0');
    if before.contains(mark) { Some(other) } else { (!could_group).then_some(mark) }
}

/// How one table writes its numbers.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    /// The decimal mark, when its cells agree on one.
    pub mark: Option<char>,
    /// Whether a cell of this very column proves that it has fractions.
    pub has_fractions: bool,
    pub separator: Separator,
}

pub(super) enum Fault {
    Malformed,
    /// The mark may be a decimal mark or a thousands separator.
    Ambiguous,
}

impl Notation {
    /// The number with no grouping and a decimal point. `is_coarse` says whether its unit is one that gets fractions.
    pub(super) fn plain(self, number: &str, is_coarse: bool) -> Result<String, Fault> {
        let is_european = self.separator == Separator::Semicolon;
        let mark = match decimal_mark_in(number).or(self.mark) {
            // Another column's 0.5 does not prove that 65.536 MiB is a fraction.
            Some(mark)
                if decimal_mark_in(number).is_none() && number.contains(mark) && !is_coarse && !self.has_fractions =>
            {
                return Err(Fault::Ambiguous);
            }
            Some(mark) => mark,
            None if !number.contains(['.', ',']) => '.',
            None if !is_european && number.contains('.') == is_coarse => '.',
            None => return Err(Fault::Ambiguous),
        };
        let (whole, fraction) = number.split_once(mark).unwrap_or((number, ""));
        let groups: Vec<&str> = whole.split(|c: char| !c.is_ascii_digit()).collect();
        let is_grouped = groups.iter().skip(1).all(|group| group.len() == 3 && (1..=3).contains(&groups[0].len()));
        let is_number = fraction.bytes().all(|byte| byte.is_ascii_digit()) && whole.len() + fraction.len() > 0;
        if is_grouped && is_number { Ok(format!("{}.{fraction}", groups.concat())) } else { Err(Fault::Malformed) }
    }
}
