//! TOML. A date or a time becomes its text.

use snout_sim::Result;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{DataFile, check_depth, exactly};
use crate::Plain;

pub(super) fn parse(file: &DataFile) -> Result<Plain<'_>> {
    let root = DeTable::parse(&file.text).map_err(|error| {
        file.error_at(error.span().map_or(0, |span| span.start), format!("this is not valid TOML: {}", error.message()))
    })?;
    plain(file, Spanned::new(root.span(), DeValue::Table(root.into_inner())), 0)
}

fn plain<'a>(file: &DataFile, value: Spanned<DeValue<'a>>, depth: usize) -> Result<Plain<'a>> {
    let offset = value.span().start;
    let error = |reason: &dyn ToString| file.error_at(offset, reason.to_string());
    check_depth(depth).map_err(|it| error(&it))?;
    let inner = |value| plain(file, value, depth + 1);
    Ok(match value.into_inner() {
        DeValue::String(text) => Plain::Text(text),
        DeValue::Integer(digits) => {
            let number = i128::from_str_radix(digits.as_str(), digits.radix()).map_err(|it| error(&it))?;
            Plain::Number(exactly(number).map_err(|it| error(&it))?)
        }
        DeValue::Float(digits) => Plain::Number(digits.as_str().parse::<f64>().map_err(|it| error(&it))?),
        DeValue::Boolean(flag) => Plain::Bool(flag),
        DeValue::Datetime(time) => Plain::Text(time.to_string().into()),
        DeValue::Array(items) => Plain::List(items.into_iter().map(inner).collect::<Result<_>>()?),
        DeValue::Table(table) => {
            let members = table.into_iter().map(|(key, value)| Ok((key.into_inner(), inner(value)?)));
            Plain::Record(members.collect::<Result<_>>()?)
        }
    })
}
