//! Parses Luau, and reads names, arguments and table fields out of the syntax tree.

use full_moon::ast::{Ast, BinOp, Expression, Field, FunctionArgs, TableConstructor};
use full_moon::tokenizer::{TokenReference, TokenType};
use snout_sim::{Error, Result};

/// The parser recurses as deep as Luau lets code nest, with far larger frames.
const STACK_BYTES: usize = 256 << 20;

/// Parses text and reads its tree, on a thread whose stack is deep enough.
pub(super) fn with_ast<T: Send>(text: &str, read: impl FnOnce(&Ast) -> T + Send) -> Result<T> {
    let parse = || full_moon::parse(text).map(|ast| read(&ast)).map_err(|errors| errors[0].range().0.line());
    let parsed = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, parse);
        thread.map(std::thread::ScopedJoinHandle::join).map_err(|error| Error::new(error.to_string()))
    });
    parsed?.unwrap_or(Err(1)).map_err(|line| Error::new(format!("the checker can't follow line {line}")))
}

pub(super) fn line(token: &TokenReference) -> u32 {
    token.token().start_position().line() as u32
}

/// An identifier, or the inside of a string that has no escapes.
pub(super) fn word(token: &TokenReference) -> Option<&str> {
    match token.token_type() {
        TokenType::Identifier { identifier } => Some(identifier),
        TokenType::StringLiteral { literal, .. } if !literal.contains(['\\', '\n']) => Some(literal),
        _ => None,
    }
}

/// An expression without its parentheses and casts.
pub(super) fn bare(expression: &Expression) -> &Expression {
    match expression {
        Expression::Parentheses { expression, .. } | Expression::TypeAssertion { expression, .. } => bare(expression),
        other => other,
    }
}

/// A call's argument or a table's value. It hides the special forms `f "text"` and `f { ... }`.
#[derive(Clone, Copy)]
pub(super) enum Argument<'a> {
    Text(&'a TokenReference),
    Table(&'a TableConstructor),
    Other(&'a Expression),
}

impl<'a> Argument<'a> {
    pub fn of(expression: &'a Expression) -> Self {
        match bare(expression) {
            Expression::String(token) => Self::Text(token),
            Expression::TableConstructor(table) => Self::Table(table),
            other => Self::Other(other),
        }
    }

    pub fn at(args: &'a FunctionArgs, index: usize) -> Option<Self> {
        match args {
            FunctionArgs::Parentheses { arguments, .. } => arguments.iter().nth(index).map(Self::of),
            FunctionArgs::String(token) if index == 0 => Some(Self::Text(token)),
            FunctionArgs::TableConstructor(table) if index == 0 => Some(Self::Table(table)),
            _ => None,
        }
    }

    pub fn all(args: &'a FunctionArgs) -> impl Iterator<Item = Self> {
        let in_parentheses =
            if let FunctionArgs::Parentheses { arguments, .. } = args { Some(arguments) } else { None };
        let later = in_parentheses.into_iter().flatten().skip(1).map(Self::of);
        Self::at(args, 0).into_iter().chain(later)
    }

    pub fn text(self) -> Option<&'a str> {
        if let Self::Text(token) = self { word(token) } else { None }
    }

    /// The strings that it may evaluate to, as in `if hurt then "flee" else "chase"`. `None` is anything else.
    pub fn choices(self) -> Vec<Option<&'a TokenReference>> {
        let of = |expression| Self::of(expression).choices();
        match self {
            Self::Text(token) => vec![word(token).map(|_| token)],
            Self::Other(Expression::IfExpression(choice)) => {
                let others = choice.else_if_expressions().into_iter().flatten().map(|branch| branch.expression());
                others.chain([choice.if_expression(), choice.else_expression()]).flat_map(of).collect()
            }
            Self::Other(Expression::BinaryOperator { binop: BinOp::And(_), rhs, .. }) => of(rhs),
            Self::Other(Expression::BinaryOperator { lhs, binop: BinOp::Or(_), rhs }) => [of(lhs), of(rhs)].concat(),
            _ => vec![None],
        }
    }
}

/// A field's key, if it is a literal, and its value.
pub(super) fn entry(field: &Field) -> Option<(&TokenReference, &str, Argument<'_>)> {
    let (key, value) = match field {
        Field::NameKey { key, value, .. } => (key, value),
        Field::ExpressionKey { key, value, .. } if let Expression::String(key) = bare(key) => (key, value),
        _ => return None,
    };
    Some((key, word(key)?, Argument::of(value)))
}

pub(super) fn entries(table: &TableConstructor) -> impl Iterator<Item = (&TokenReference, &str, Argument<'_>)> {
    table.fields().iter().filter_map(entry)
}

pub(super) fn get<'a>(table: &'a TableConstructor, key: &str) -> Option<Argument<'a>> {
    entries(table).find(|(_, name, _)| *name == key).map(|(.., value)| value)
}
