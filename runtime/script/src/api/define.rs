//! `entity`, `tile`, `scent`, `collide` and `extend`, which only take note. `definitions` does the reading.

use std::cell::RefMut;
use std::rc::Rc;

use indexmap::IndexMap;
use snout_sim::{Name, Result, bail};

use crate::definitions::{Draft, DraftPair, Drafts, check_name};
use crate::options::Node;
use crate::vm::{Call, Library};

const MODEL: Option<(&str, usize)> = Some(("model", 1));

pub(super) fn add(library: &mut Library, drafts: &Rc<Drafts>) {
    library.add_with(c"entity", drafts, |call, drafts| declare(call, drafts, "kind", MODEL, |draft| &mut draft.kinds));
    library.add_with(c"tile", drafts, |call, drafts| declare(call, drafts, "tile", None, |draft| &mut draft.tiles));
    library.add_with(c"scent", drafts, |call, drafts| declare(call, drafts, "scent", None, |draft| &mut draft.scents));
    library.add_with(c"font", drafts, |call, drafts| declare(call, drafts, "font", None, |draft| &mut draft.fonts));
    library.add_with(c"collide", drafts, collide);
    library.add_with(c"extend", drafts, extend);
}

fn draft(drafts: &Drafts) -> Result<RefMut<'_, Draft>> {
    let Ok(draft) = RefMut::filter_map(drafts.borrow_mut(), Option::as_mut) else {
        bail!("definitions belong at the top level of a script that loads at the start, not in a callback");
    };
    Ok(draft)
}

fn declare(
    call: Call,
    drafts: &Drafts,
    what: &str,
    fields: Option<(&str, usize)>,
    list: fn(&mut Draft) -> &mut IndexMap<Name, Node>,
) -> Result<()> {
    let name = call.text(1)?;
    check_name(&name)?;
    let draft = &mut *draft(drafts)?;
    let node = draft.reader.read(call, call.argument(2), &name, fields)?;
    if let Some(first) = list(draft).get(&*name) {
        let place = first.origin().map(|place| format!(", at {place}")).unwrap_or_default();
        bail!("the {what} \"{name}\" is defined already{place}");
    }
    list(draft).insert(name.into(), node);
    Ok(())
}

fn extend(call: Call, drafts: &Drafts) -> Result<()> {
    let name = call.text(1)?;
    let draft = &mut *draft(drafts)?;
    draft.extensions.push((Name::from(&*name), draft.reader.read(call, call.argument(2), &name, MODEL)?));
    Ok(())
}

fn collide(call: Call, drafts: &Drafts) -> Result<()> {
    let [first, second] = [call.text(1)?, call.text(2)?];
    if call.is_nil(3) {
        return Err(call.wrong_argument(3, "a function or a table"));
    }
    let draft = &mut *draft(drafts)?;
    let rule = draft.reader.read(call, call.argument(3), &format!("collide({first:.200}, {second:.200})"), None)?;
    draft.pairs.push(DraftPair { selectors: [format!("{first:.500}").into(), format!("{second:.500}").into()], rule });
    Ok(())
}
