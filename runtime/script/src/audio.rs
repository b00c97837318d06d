//! Sound.

use snout_core::Result;

use crate::vm::Call;

/// Where a game's sound goes. The default is nowhere.
#[derive(Clone, Default)]
pub struct Output;

/// The sounds that a game has loaded.
#[derive(Default)]
pub(crate) struct Sounds;

/// Reads the sounds at `changed` again, changing nothing. The result puts them into play.
pub(crate) fn refresh(_call: Call, _changed: &[String]) -> Result<impl FnOnce()> {
    Ok(|| {})
}
