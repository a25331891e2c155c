//! The parser and the evaluator recurse, so what could nest is counted before they start.

use super::Result;

const MAX_NESTING: usize = 40;
const MAX_OPERATORS: usize = 200;
/// After a fault inside brackets, the parser reads them again for each operator before them, at every level.
const MAX_RETRIES: usize = 100_000;

#[derive(Default)]
struct Counter<'a> {
    /// The open brackets, quotes and heredocs, innermost last.
    open: Vec<Open<'a>>,
    operators: usize,
    /// The operators of the innermost expression, and of each that is around it.
    own_operators: usize,
    outer_operators: Vec<usize>,
    /// The product of the outer ones.
    retries: usize,
    /// The `%{ if }` and `%{ for }` directives that have not ended.
    directives: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Open<'a> {
    Bracket(u8),
    Quote,
    /// With the word that ends it.
    Heredoc(&'a str),
    Comment,
}

pub(super) fn check(text: &str) -> Result<()> {
    let mut counter = Counter::default();
    for (index, line) in text.lines().enumerate() {
        if counter.open.last() == Some(&Open::Heredoc(line.trim())) {
            counter.close(0);
            continue;
        }
        let mut at = 0;
        while at < line.len() {
            at += counter.step(line, at);
            if counter.open.len() + counter.directives > MAX_NESTING
                || counter.operators > MAX_OPERATORS
                || counter.retries > MAX_RETRIES
            {
                return Err(format!("line {}: this is nested more deeply than nodefit reads", index + 1));
            }
        }
        // Only within parentheses, a list or an interpolation does an expression run on to the next line.
        if matches!(counter.open.last(), None | Some(Open::Bracket(b'{') | Open::Heredoc(_))) {
            (counter.operators, counter.own_operators) = (0, 0);
        }
    }
    Ok(())
}

impl<'a> Counter<'a> {
    /// Returns how many bytes it has dealt with.
    fn step(&mut self, line: &'a str, at: usize) -> usize {
        let rest = &line.as_bytes()[at..];
        match (self.open.last(), rest) {
            (Some(Open::Comment), [b'*', b'/', ..]) => return self.close(2),
            (Some(Open::Comment), _) => {}
            (Some(Open::Quote), [b'\\', ..]) => return 2,
            (Some(Open::Quote), [b'"', ..]) => return self.close(1),
            (Some(Open::Quote | Open::Heredoc(_)), _) => return self.step_in_text(rest),
            (_, [b'#', ..] | [b'/', b'/', ..]) => return rest.len(),
            (_, [b'/', b'*', ..]) => return self.enter(Open::Comment, 2),
            (_, [b'<', b'<', ..]) => {
                return self.enter(Open::Heredoc(line[at + 2..].trim_start_matches('-').trim()), rest.len());
            }
            (_, [b'"', ..]) => return self.enter(Open::Quote, 1),
            (_, [bracket @ (b'{' | b'[' | b'('), ..]) => return self.enter(Open::Bracket(*bracket), 1),
            (_, [b'}' | b']' | b')', ..]) => return self.close(1),
            (_, [b',', ..]) => (self.operators, self.own_operators) = (0, 0),
            (_, [byte, ..]) if b"!-?+*/%&|<>=".contains(byte) => {
                self.operators += 1;
                self.own_operators += 1;
            }
            _ => {}
        }
        1
    }

    /// In a string or a heredoc, only an interpolation or a directive nests.
    fn step_in_text(&mut self, rest: &[u8]) -> usize {
        match rest {
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
            [b'$', b'{', ..] => self.enter(Open::Bracket(b'$'), 2),
            [b'%', b'{', directive @ ..] => {
                let word = directive.strip_prefix(b"~").unwrap_or(directive).trim_ascii_start();
                if word.starts_with(b"end") {
                    self.directives = self.directives.saturating_sub(1);
                } else if !word.starts_with(b"else") {
                    self.directives += 1;
                }
                self.enter(Open::Bracket(b'%'), 2)
            }
            _ => 1,
        }
    }

    fn enter(&mut self, open: Open<'a>, length: usize) -> usize {
        self.open.push(open);
        self.outer_operators.push(std::mem::take(&mut self.own_operators));
        self.retries = self.outer_operators.iter().fold(1, |product, &count| count.max(1).saturating_mul(product));
        length
    }

    fn close(&mut self, length: usize) -> usize {
        self.open.pop();
        self.own_operators = self.outer_operators.pop().unwrap_or(0);
        length
    }
}
