//! What the API works on besides the world. Each function is handed only the service that it uses.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use snout_gfx::{Canvas, Font, Gallery};

use crate::audio::Audio;
use crate::definitions::Drafts;
use crate::files::Files;
use crate::maps::Maps;
use crate::requests::Requests;
use crate::save::Saves;

pub(crate) struct Services {
    pub files: Rc<Files>,
    pub screen: Rc<Screen>,
    pub audio: Rc<RefCell<Audio>>,
    pub saves: Rc<Saves>,
    pub maps: Rc<Maps>,
    pub drafts: Rc<Drafts>,
    pub console: Rc<Console>,
}

/// What `draw` draws on and with.
pub(crate) struct Screen {
    pub files: Rc<Files>,
    pub canvas: RefCell<Canvas>,
    pub font: Font,
    pub gallery: RefCell<Rc<Gallery>>,
}

/// What a script can say to its host.
pub(crate) struct Console {
    pub print: Rc<dyn Fn(&str)>,
    /// Whether ticks are being run again, and must have no effect outside the game.
    pub is_silent: Cell<bool>,
    pub wants_to_quit: Cell<bool>,
    pub requests: RefCell<Requests>,
}
