//! JSON. The values are built as serde reads them, so its errors, and the limits', have a line.

use std::borrow::Cow;
use std::cell::Cell;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use snout_sim::Result;

use super::{DataFile, check_count, check_depth, exactly};
use crate::Plain;

pub(super) fn parse(file: &DataFile) -> Result<Plain<'_>> {
    let mut reader = serde_json::Deserializer::from_str(&file.text);
    let value = Value { count: &Cell::new(0), depth: 0 }.deserialize(&mut reader);
    value.and_then(|value| reader.end().map(|()| value)).map_err(|error| {
        let message = if error.is_data() { error.to_string() } else { format!("this is not valid JSON: {error}") };
        file.error_on(error.line() as u32, message)
    })
}

#[derive(Clone, Copy)]
struct Value<'a> {
    count: &'a Cell<usize>,
    depth: usize,
}

impl Value<'_> {
    fn inner(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = Plain<'de>;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<Plain<'de>, D::Error> {
        self.count.update(|count| count + 1);
        check_count(self.count.get()).and_then(|()| check_depth(self.depth)).map_err(de::Error::custom)?;
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = Plain<'de>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Plain<'de>, E> {
        Ok(Plain::Nil)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Plain<'de>, E> {
        Ok(Plain::Bool(flag))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Plain<'de>, E> {
        exactly(number.into()).map(Plain::Number).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Plain<'de>, E> {
        exactly(number.into()).map(Plain::Number).map_err(E::custom)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Plain<'de>, E> {
        Ok(Plain::Number(number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Plain<'de>, E> {
        Ok(Plain::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Plain<'de>, E> {
        Ok(Plain::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Plain<'de>, A::Error> {
        let items = std::iter::from_fn(|| list.next_element_seed(self.inner()).transpose());
        items.collect::<Result<_, _>>().map(Plain::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Plain<'de>, A::Error> {
        let mut members: Vec<(Cow<str>, Plain)> = Vec::new();
        while let Some(Plain::Text(key)) = object.next_key_seed(self)? {
            members.push((key, object.next_value_seed(self.inner())?));
        }
        // So the order of keys in the file can't change the order of `pairs`.
        members.sort_by(|a, b| a.0.cmp(&b.0));
        if let Some(pair) = members.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(de::Error::custom(format!("the key \"{:.40}\" is twice in the object that ends", pair[0].0)));
        }
        Ok(Plain::Record(members))
    }
}
