//! Evaluates one formula as it reads it.
//!
//! ```text
//! sum     = product {("+" | "-") product}
//! product = factor {("*" | "/") factor}
//! factor  = "-" factor | number [unit] | name | function "(" sum {"," sum} ")" | "(" sum ")"
//! ```
//!
//! The maintained expression crates have no units, or bring a regex engine or a whole language into the download.

use nodefit_core::Name;

use crate::value::{COUNT, Outcome, Rounding, Value};
use crate::{MAX_FORMULA_DEPTH, MAX_FORMULA_LENGTH, units};

/// An input, or an earlier formula's result.
pub(crate) struct Variable {
    pub(crate) name: Name,
    pub(crate) value: Value,
    pub(crate) shown: String,
}

/// The formula's value, and its text with each name replaced by what it stands for.
pub(crate) fn evaluate(formula: &str, variables: &[Variable]) -> Outcome<(Value, String)> {
    if formula.len() > MAX_FORMULA_LENGTH {
        return Err(format!("it is longer than {MAX_FORMULA_LENGTH} characters, which is the limit"));
    }
    let mut reader = Reader { rest: formula, variables, working: String::new() };
    let value = reader.sum(0)?;
    if reader.rest.trim().is_empty() { Ok((value, reader.working)) } else { Err(reader.expected("an operator")) }
}

pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && word_length(text) == text.len()
}

fn word_length(text: &str) -> usize {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

struct Reader<'a> {
    rest: &'a str,
    variables: &'a [Variable],
    working: String,
}

impl<'a> Reader<'a> {
    fn sum(&mut self, depth: usize) -> Outcome<Value> {
        let mut value = self.product(depth)?;
        loop {
            value = if self.eat("+", " + ") {
                value.plus(self.product(depth)?)?
            } else if self.eat("-", " − ") {
                value.plus(self.product(depth)?.negated())?
            } else {
                return Ok(value);
            };
        }
    }

    fn product(&mut self, depth: usize) -> Outcome<Value> {
        let mut value = self.factor(depth)?;
        loop {
            value = if self.eat("*", " × ") {
                value.times(self.factor(depth)?)?
            } else if self.eat("/", " ÷ ") {
                value.over(self.factor(depth)?)?
            } else {
                return Ok(value);
            };
        }
    }

    fn factor(&mut self, depth: usize) -> Outcome<Value> {
        if depth > MAX_FORMULA_DEPTH {
            return Err(format!("it nests deeper than {MAX_FORMULA_DEPTH} levels, which is the limit"));
        }
        if self.eat("-", "-") {
            return Ok(self.factor(depth + 1)?.negated());
        }
        if self.eat("(", "(") {
            let value = self.sum(depth + 1)?;
            return self.close().map(|()| value);
        }
        if self.rest.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return self.quantity();
        }
        let word = self.take(word_length(self.rest));
        if word.is_empty() {
            return Err(self.expected("a number, a name or a bracket"));
        }
        if self.rest.trim_start().starts_with('(') {
            return self.call(word, depth);
        }
        let variable = self.variables.iter().find(|variable| variable.name == word);
        self.working += variable.map_or(word, |variable| &variable.shown);
        let value = variable.map(|variable| variable.value).or_else(|| units::named(word));
        value.ok_or_else(|| format!("\"{word}\" is not an input, an earlier formula or a unit"))
    }

    fn quantity(&mut self) -> Outcome<Value> {
        let text = self.take(self.rest.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'_')).count());
        let digits = text.replace('_', "");
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let numerator = format!("{whole}{fraction}").parse().ok().filter(|_| digits.len() <= 24);
        let numerator = numerator.ok_or_else(|| format!("\"{text}\" is not a number of at most 24 digits"))?;
        let number = Value::new(numerator, 10_i128.pow(fraction.len() as u32), COUNT);
        self.working += &text.replace('_', ",");
        let after_gap = self.rest.trim_start();
        let length = if after_gap.starts_with('%') { 1 } else { word_length(after_gap) };
        if length == 0 {
            return Ok(number);
        }
        let suffix = self.take(self.rest.len() - after_gap.len() + length);
        self.working += suffix;
        let unit = units::named(suffix.trim_start());
        number.times(
            unit.ok_or_else(|| {
                format!("\"{}\" is not a unit; sizes are written like 2 GB or 8Gi", suffix.trim_start())
            })?,
        )
    }

    fn call(&mut self, function: &str, depth: usize) -> Outcome<Value> {
        self.working += function;
        self.eat("(", "(");
        let mut arguments = vec![self.sum(depth + 1)?];
        while self.eat(",", ", ") {
            // "max(1,000, x)" would otherwise quietly be the largest of 1, 0 and x.
            let follows_digit = self.working.trim_end_matches(", ").ends_with(|last: char| last.is_ascii_digit());
            if follows_digit && self.rest.bytes().take_while(u8::is_ascii_digit).count() == 3 {
                return Err("write thousands as 1_000, and put a space after a comma between arguments".into());
            }
            arguments.push(self.sum(depth + 1)?);
        }
        self.close()?;
        let pick = |wants_least: bool| {
            let better = |best: Value, &next: &Value| Ok(if best.is_below(next)? == wants_least { best } else { next });
            arguments[1..].iter().try_fold(arguments[0], better)
        };
        match function {
            "min" => pick(true),
            "max" => pick(false),
            "ceil" => round(&arguments, Rounding::Up),
            "floor" => round(&arguments, Rounding::Down),
            "round" => round(&arguments, Rounding::Nearest),
            _ => Err(format!("\"{function}\" is not one of the functions min, max, ceil, floor and round")),
        }
    }

    fn close(&mut self) -> Outcome<()> {
        if self.eat(")", ")") { Ok(()) } else { Err(self.expected("an operator or a closing bracket")) }
    }

    fn eat(&mut self, token: &str, shown: &str) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest;
        self.working += shown;
        true
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn expected(&self, wanted: &str) -> String {
        match self.rest.trim().chars().take(20).collect::<String>() {
            found if found.is_empty() => format!("it ends where {wanted} should be"),
            found => format!("{wanted} should come before \"{found}\""),
        }
    }
}

fn round(arguments: &[Value], rounding: Rounding) -> Outcome<Value> {
    let (value, step) = match *arguments {
        [value] if value.dimension == COUNT => (value, Value::ONE),
        [value, step] if !step.is_negative() => (value, step.require(value.dimension)?),
        _ => return Err("rounding takes a plain number, or an amount and a positive step, as in ceil(x, 1Gi)".into()),
    };
    Value::new(value.over(step)?.rounded(rounding), 1, COUNT).times(step)
}
