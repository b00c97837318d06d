//! The messages between this program and its page. `page/messages.ts` declares the same ones.
//!
//! They are JSON, and go through Emscripten's standard output and in-memory files, so no foreign function is declared.
//! The page handles each line of output before `println!` returns.

use std::fs;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use snout_sim::input::PadId;

use crate::controls::Event;
use crate::sizing::Room;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    /// The page has left the file `game`, and `recording` if the query asks for a replay.
    Start {
        name: String,
        query: Vec<(String, String)>,
        random_seed: u32,
    },
    Frame {
        milliseconds: f64,
        room: Room,
        events: Vec<Event>,
    },
    Mix {
        frames: usize,
    },
    Restart,
    SendRecording,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request<'a> {
    /// In WebAssembly, a function's address is its index in the module's table.
    Ready {
        entry: usize,
    },
    Fail {
        message: String,
    },
    Print {
        text: &'a str,
    },
    Show(Frame),
    /// Interleaved stereo.
    Play {
        samples: Slice,
    },
    Fullscreen {
        on: bool,
    },
    Rumble {
        pad: PadId,
        strength: f64,
        seconds: f64,
    },
    Download {
        recording: Slice,
    },
    /// This and the next two are answered with a `Result<Option<String>, String>`.
    GetItem {
        key: &'a str,
    },
    SetItem {
        key: &'a str,
        text: Slice,
    },
    RemoveItem {
        key: &'a str,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    /// RGBA, row by row.
    pub pixels: Slice,
    pub size: [u32; 2],
    /// Where it goes in the room, in the screen's pixels.
    pub corner: [u32; 2],
    pub scale: f64,
    pub shows_cursor: bool,
    pub status: Status,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Playing,
    /// A script's error is on the screen.
    Failed,
    /// A script has called `world.quit`.
    Quit,
    /// The ticks or the replay that the query asked for are over.
    Done,
}

/// Values that the page reads straight from this program's memory, as it handles a request.
#[derive(Serialize)]
pub struct Slice {
    address: usize,
    length: usize,
}

impl Slice {
    pub fn of<T>(values: &[T]) -> Self {
        Self { address: values.as_ptr().expose_provenance(), length: values.len() }
    }
}

pub fn send(request: Request) {
    println!("{}", serde_json::to_string(&request).expect("a request is plain data"));
}

/// A command, or the answer to the last request.
pub fn receive<T: DeserializeOwned>() -> T {
    serde_json::from_slice(&take_file("message")).expect("the page keeps to the protocol")
}

pub fn take_file(name: &str) -> Vec<u8> {
    fs::read(name).and_then(|bytes| fs::remove_file(name).map(|()| bytes)).expect("the page has left the file")
}
