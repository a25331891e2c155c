//! The regular expressions of `regexp` constraints. A regex crate would add a tenth to what the page downloads.
//!
//! Matching tracks the set of positions reached, so no pattern takes exponential time.

use std::iter::Peekable;
use std::str::Chars;

const MAX_LENGTH: usize = 1000;
const MAX_DEPTH: usize = 8;
const MAX_STEPS: usize = 100_000;

/// Whether the pattern matches anywhere in the text. `None` for syntax that is invalid or not understood.
pub(super) fn is_match(pattern: &str, text: &str) -> Option<bool> {
    if pattern.len().max(text.len()) > MAX_LENGTH {
        return None;
    }
    let (pattern, fold_case) = pattern.strip_prefix("(?i)").map_or((pattern, false), |rest| (rest, true));
    let mut source = pattern.chars().peekable();
    let expression = alternatives(&mut source, 0)?;
    if source.next().is_some() {
        return None;
    }
    let mut matcher = Matcher { text: text.chars().collect(), fold_case, steps_left: MAX_STEPS };
    let anywhere = vec![true; matcher.text.len() + 1];
    Some(matcher.advance(&expression, anywhere)?.contains(&true))
}

type Source<'a> = Peekable<Chars<'a>>;
type Ranges = Vec<(char, char)>;

enum Expression {
    Class { ranges: Ranges, negated: bool },
    Start,
    End,
    Sequence(Vec<Expression>),
    Alternatives(Vec<Expression>),
    Repeat { body: Box<Expression>, least: usize, most: usize },
}

fn alternatives(source: &mut Source, depth: usize) -> Option<Expression> {
    let mut branches = Vec::new();
    loop {
        let mut sequence = Vec::new();
        while source.peek().is_some_and(|next| !matches!(next, '|' | ')')) {
            let body = atom(source, depth)?;
            sequence.push(repetition(source, body)?);
        }
        branches.push(Expression::Sequence(sequence));
        if source.next_if_eq(&'|').is_none() {
            return Some(Expression::Alternatives(branches));
        }
    }
}

fn atom(source: &mut Source, depth: usize) -> Option<Expression> {
    let (ranges, negated) = match source.next()? {
        '^' => return Some(Expression::Start),
        '$' => return Some(Expression::End),
        '(' if depth < MAX_DEPTH => {
            if source.next_if_eq(&'?').is_some() {
                source.next_if_eq(&':')?;
            }
            let group = alternatives(source, depth + 1);
            return source.next_if_eq(&')').and(group);
        }
        '(' | '*' | '+' | '?' | '{' => return None,
        '.' => (vec![('\n', '\n')], true),
        '[' => class(source)?,
        '\\' => escape(source)?,
        literal => (vec![(literal, literal)], false),
    };
    Some(Expression::Class { ranges, negated })
}

fn escape(source: &mut Source) -> Option<(Ranges, bool)> {
    let letter = source.next()?;
    let ranges = match letter.to_ascii_lowercase() {
        'd' => vec![('0', '9')],
        'w' => vec![('0', '9'), ('a', 'z'), ('A', 'Z'), ('_', '_')],
        's' => vec![('\t', '\n'), ('\x0c', '\r'), (' ', ' ')],
        _ if letter.is_ascii_punctuation() => vec![(letter, letter)],
        _ => return None,
    };
    Some((ranges, letter.is_ascii_uppercase()))
}

fn class(source: &mut Source) -> Option<(Ranges, bool)> {
    let negated = source.next_if_eq(&'^').is_some();
    let mut ranges = Ranges::new();
    loop {
        match source.next()? {
            ']' if !ranges.is_empty() => return Some((ranges, negated)),
            '[' => return None,
            '\\' => ranges.extend(escape(source).filter(|(_, negated)| !negated)?.0),
            '-' if !ranges.is_empty() && source.peek() != Some(&']') => {
                let range = ranges.last_mut().filter(|(low, high)| low == high)?;
                range.1 = source.next().filter(|&high| high >= range.0 && high != '\\')?;
            }
            literal => ranges.push((literal, literal)),
        }
    }
}

fn repetition(source: &mut Source, body: Expression) -> Option<Expression> {
    let (least, most) = match source.next_if(|next| matches!(next, '*' | '+' | '?' | '{')) {
        None => return Some(body),
        Some('*') => (0, usize::MAX),
        Some('+') => (1, usize::MAX),
        Some('?') => (0, 1),
        Some(_) => {
            let counts: String = std::iter::from_fn(|| source.next_if(|&next| next != '}')).collect();
            source.next()?;
            let (least, most) = counts.split_once(',').unwrap_or((&counts, &counts));
            (least.parse().ok()?, if most.is_empty() { usize::MAX } else { most.parse().ok()? })
        }
    };
    // Laziness changes which match is found, not whether there is one.
    source.next_if_eq(&'?');
    (least <= most).then(|| Expression::Repeat { body: Box::new(body), least, most })
}

struct Matcher {
    text: Vec<char>,
    fold_case: bool,
    steps_left: usize,
}

impl Matcher {
    /// The positions where the expression can end, given those where it may begin.
    fn advance(&mut self, expression: &Expression, from: Vec<bool>) -> Option<Vec<bool>> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let mut reached = vec![false; from.len()];
        match expression {
            Expression::Class { ranges, negated } => {
                let holds = |found: char| ranges.iter().any(|&(low, high)| (low..=high).contains(&found));
                for (at, &found) in self.text.iter().enumerate() {
                    let folded = holds(found.to_ascii_lowercase()) || holds(found.to_ascii_uppercase());
                    reached[at + 1] = from[at] && (holds(found) || self.fold_case && folded) != *negated;
                }
            }
            Expression::Start => reached[0] = from[0],
            Expression::End => reached[self.text.len()] = from[self.text.len()],
            Expression::Sequence(parts) => return parts.iter().try_fold(from, |at, part| self.advance(part, at)),
            Expression::Alternatives(branches) => {
                for branch in branches {
                    include(&mut reached, &self.advance(branch, from.clone())?);
                }
            }
            Expression::Repeat { body, least, most } => {
                reached = (0..*least).try_fold(from, |at, _| self.advance(body, at))?;
                for _ in *least..*most {
                    let further = self.advance(body, reached.clone())?;
                    if !include(&mut reached, &further) {
                        break;
                    }
                }
            }
        }
        Some(reached)
    }
}

/// Returns whether any position was new.
fn include(reached: &mut [bool], more: &[bool]) -> bool {
    let mut grew = false;
    for (known, &new) in reached.iter_mut().zip(more) {
        grew |= new && !*known;
        *known |= new;
    }
    grew
}

#[cfg(test)]
mod tests {
    use super::is_match;

    #[test]
    fn patterns_match_as_in_go() {
        for (pattern, matching, other) in [
            ("^r[12]$", "r2", "r12"),
            ("web", "eu-web-1", "api"),
            (r"^(us|eu)-\w+-\d{1,2}[a-c]?$", "eu-west-12b", "eu-west-123"),
            (r"(?i)^UBUNTU\.", "ubuntu.22", "ubuntu22"),
            ("^[^a-c-]+?(?:xy)*$", "dexyxy", "d-e"),
            ("^a{2,}$", "aaa", "a"),
            ("^(a*)*b", "aab", &"a".repeat(60)),
        ] {
            assert_eq!(is_match(pattern, matching), Some(true), "{pattern}");
            assert_eq!(is_match(pattern, other), Some(false), "{pattern}");
        }
    }

    #[test]
    fn what_is_not_understood_is_unknown() {
        for pattern in [r"\bweb", "[[:alpha:]]", "(a", "a)", "[a", "a{2", "*a", "(?P<name>a)", "(a{999}){999}"] {
            assert_eq!(is_match(pattern, "a"), None, "{pattern}");
        }
    }
}
