//! `entity`, `tile`, `scent`, `collide` and `extend`, which only take note. `definitions` does the reading.

use std::cell::RefMut;

use indexmap::IndexMap;
use snout_sim::{Name, Result, bail};

use super::{Library, library};
use crate::definitions::{Draft, DraftPair, check_name};
use crate::node::Node;
use crate::vm::Call;

const MODEL: Option<(&str, usize)> = Some(("model", 1));

pub(super) fn library() -> Library {
    library! {
        c"entity" => |call| declare(call, "kind", MODEL, |draft| &mut draft.kinds),
        c"tile" => |call| declare(call, "tile", None, |draft| &mut draft.tiles),
        c"scent" => |call| declare(call, "scent", None, |draft| &mut draft.scents),
        c"font" => |call| declare(call, "font", None, |draft| &mut draft.fonts),
        c"collide" => collide,
        c"extend" => extend,
    }
}

fn draft<'a>(call: Call<'a>) -> Result<RefMut<'a, Draft>> {
    let Ok(draft) = RefMut::filter_map(call.rt.draft.borrow_mut(), Option::as_mut) else {
        bail!("definitions belong at the top level of a script that loads at the start, not in a callback");
    };
    Ok(draft)
}

fn declare(
    call: Call,
    what: &str,
    fields: Option<(&str, usize)>,
    list: fn(&mut Draft) -> &mut IndexMap<Name, Node>,
) -> Result<usize> {
    let name = call.text(1)?;
    check_name(&name)?;
    let draft = &mut *draft(call)?;
    let node = draft.reader.read(call, 2, &name, fields)?;
    if let Some(first) = list(draft).get(&*name) {
        let place = first.origin().map(|place| format!(", at {place}")).unwrap_or_default();
        bail!("the {what} \"{name}\" is defined already{place}");
    }
    list(draft).insert(name.into(), node);
    Ok(0)
}

fn extend(call: Call) -> Result<usize> {
    let name = call.text(1)?;
    let draft = &mut *draft(call)?;
    draft.extensions.push((Name::from(&*name), draft.reader.read(call, 2, &name, MODEL)?));
    Ok(0)
}

fn collide(call: Call) -> Result<usize> {
    let [first, second] = [call.text(1)?, call.text(2)?];
    if call.is_nil(3) {
        return Err(call.wrong_argument(3, "a function or a table"));
    }
    let draft = &mut *draft(call)?;
    let rule = draft.reader.read(call, 3, &format!("collide({first:.200}, {second:.200})"), None)?;
    draft.pairs.push(DraftPair { selectors: [format!("{first:.500}").into(), format!("{second:.500}").into()], rule });
    Ok(0)
}
