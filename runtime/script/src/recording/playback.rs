//! Plays a recording, and compares the game with it.
//!
//! The file is untrusted. It is validated whole before the game starts, and then read again line by line,
//! so it takes little more memory than its text.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Deserialize;
use snout_sim::input::Frame;
use snout_sim::{Error, Name, Place, Result, bail};

use super::saves::RecordedSaves;
use super::{Environment, Event, FORMAT, Header, MOST_BYTES, MOST_TICKS};
use crate::save::{self, SaveData};
use crate::vm::digest;
use crate::{Game, Options};

/// The longest is a pack's saved data.
const MOST_LINE_BYTES: usize = 2 * save::MOST_BYTES;
const MOST_HEADER_BYTES: usize = 1 << 20;
/// Each is the saved data of the game or of a mod.
const MOST_SAVES: usize = 1000;

pub struct Playback {
    name: Name,
    header: Header,
    /// The whole lines after the header.
    events: String,
    outline: Outline,
    cursor: Cursor,
}

/// What validation finds.
#[derive(Default)]
struct Outline {
    saves: BTreeMap<String, String>,
    last_tick: u32,
    /// What stopped the game in the last tick.
    error: Option<String>,
    end: Option<String>,
}

#[derive(Default)]
struct Cursor {
    offset: usize,
    tick: u32,
    frame: Frame,
    /// The hash that the game should have after this tick.
    expected: Option<u64>,
    last_match: Option<u32>,
}

impl Playback {
    /// `name` is for messages.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MOST_BYTES {
            bail!("{name} is too large: the limit for a recording is {} MiB", MOST_BYTES >> 20);
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let (first, rest) = text.trim_start().split_once('\n').unwrap_or((&text, ""));
        let header = read_header(first).map_err(|error| error.within(name))?;
        let (mut outline, mut length) = (Outline::default(), 0);
        let before = text[..text.len() - rest.len()].lines().count() as u32;
        for (number, line) in (before + 1..).zip(rest.split_inclusive('\n')) {
            let place = || Place { file: name.into(), line: number };
            let damaged = |error: Error| {
                Error::new(format!("the recording is damaged: {:.300}", printable(&error.message))).at(place())
            };
            match parse_line(line) {
                _ if line.trim().is_empty() => {}
                Ok((tick, event)) => outline.add(tick, event).map_err(damaged)?,
                // A write that was cut short.
                Err(error)
                    if rest[length + line.len()..].trim().is_empty() && (error.is_eof() || !line.ends_with('\n')) =>
                {
                    break;
                }
                Err(error) => return Err(damaged(describe(&error))),
            }
            length += line.len();
        }
        let events = rest[..length].to_owned();
        let mut playback = Self { name: name.into(), header, events, outline, cursor: Cursor::default() };
        playback.start_over();
        Ok(playback)
    }

    /// Gives a game the recording's seed, arguments and saved data, which stays in memory.
    pub fn options(&self, base: Options) -> Options {
        let saves = Rc::new(RecordedSaves(self.outline.saves.clone()));
        Options { seed: self.header.seed, args: self.header.args.clone(), saves: Some(saves), ..base }
    }

    pub fn start_over(&mut self) {
        self.cursor = Cursor::default();
        self.read_tick();
    }

    pub fn is_over(&self) -> bool {
        self.cursor.tick == self.outline.last_tick
    }

    /// The input for the next tick, if there is one. Call [`Self::verify`] when that has run.
    pub fn next_frame(&mut self) -> Option<Frame> {
        (!self.is_over()).then(|| {
            self.cursor.tick += 1;
            self.read_tick();
            self.cursor.frame.clone()
        })
    }

    fn read_tick(&mut self) {
        let cursor = &mut self.cursor;
        cursor.frame.forget_events();
        cursor.expected = None;
        for line in self.events[cursor.offset..].split_inclusive('\n') {
            // Every line has been checked, so one that fails here is blank.
            match parse_line(line) {
                Ok((tick, _)) if tick > cursor.tick => break,
                Ok((_, Event::Input(change))) => _ = change.apply(&mut cursor.frame),
                Ok((_, Event::Hash(hash))) => cursor.expected = parse_hash(&hash).ok(),
                _ => {}
            }
            cursor.offset += line.len();
        }
    }

    /// Fails if the game, which has just started or run the last frame given, is known to have diverged.
    pub fn verify(&mut self, game: &Game) -> Result<()> {
        let tick = self.cursor.tick;
        let fault = match self.cursor.expected {
            _ if game.error().is_some() => return Ok(()),
            _ if game.wants_to_quit() && !self.is_over() => {
                "the game quits there, and the recording goes on".to_owned()
            }
            None => return Ok(()),
            Some(hash) if hash == game.observe(digest::observable)?.0 => {
                self.cursor.last_match = Some(tick);
                return Ok(());
            }
            Some(_) => match self.cursor.last_match {
                Some(matched) => format!("they were the same at tick {matched}"),
                None => "they start differently".to_owned(),
            },
        };
        let now = Environment::of(game);
        let hints: String = self.header.environment.differences(&now).map(|hint| format!("\n  {hint}")).collect();
        bail!("{}: the game differs from the recording at tick {tick}; {fault}{hints}", self.name)
    }

    /// Plays it, or its first `ticks`, to a game that has just started. It fails at a difference, and otherwise
    /// gives what [`Self::conclude`] does.
    pub fn play(&mut self, game: &mut Game, ticks: Option<u64>, render: bool) -> Result<Vec<String>> {
        self.verify(game)?;
        for _ in 0..ticks.unwrap_or(u64::MAX) {
            let Some(frame) = game.error().is_none().then(|| self.next_frame()).flatten() else { break };
            game.tick_with(frame);
            self.verify(game)?;
            if render {
                game.draw();
            }
        }
        self.conclude(game)
    }

    /// Fails with the game's own error, if it has one. Otherwise it returns what to tell whoever has watched.
    pub fn conclude(&self, game: &mut Game) -> Result<Vec<String>> {
        let Outline { last_tick, error, end, .. } = &self.outline;
        let recorded_error = error.as_ref().filter(|_| self.is_over());
        // It may have come from drawing.
        if recorded_error.is_some() && game.error().is_none() {
            game.draw();
        }
        if let Some(mut error) = game.error() {
            error.traceback.push(format!("tick {} of {}", game.world().tick, self.name));
            return Err(error);
        }
        let end = printable(end.as_deref().unwrap_or("the file is cut short"));
        let lines = [
            self.is_over().then(|| format!("{} ends at tick {last_tick}, because {end:.200}", self.name)),
            self.cursor.last_match.map(|tick| format!("the game is the same as recorded up to tick {tick}")),
            recorded_error.map(|error| format!("the recorded error didn't come back: {:.1000}", printable(error))),
        ];
        Ok(lines.into_iter().flatten().collect())
    }
}

impl Outline {
    fn add(&mut self, tick: u32, event: Event) -> Result<()> {
        if self.end.is_some() {
            bail!("there is more after its end");
        } else if tick < self.last_tick {
            bail!("tick {tick} comes after tick {}", self.last_tick);
        } else if tick > MOST_TICKS {
            bail!("tick {tick} is past the limit of {MOST_TICKS}, a day of play");
        } else if tick > self.last_tick {
            (self.last_tick, self.error) = (tick, None);
        }
        match event {
            Event::Input(change) => change.apply(&mut Frame::default())?,
            Event::Saved { .. } if self.saves.len() == MOST_SAVES => bail!("it has the saved data of too many mods"),
            Event::Saved { of, data } => {
                if SaveData::from_list(data.get()).is_none() {
                    bail!("saved data must be a list of [key, value]");
                }
                self.saves.insert(of, data.get().to_owned());
            }
            Event::Hash(hash) => _ = parse_hash(&hash)?,
            Event::Error(error) => self.error = Some(error),
            Event::End(reason) => self.end = Some(reason),
        }
        Ok(())
    }
}

fn read_header(line: &str) -> Result<Header> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    let not_a_recording = "this is not a recording, or its first line is damaged";
    match serde_json::from_str(line).ok().filter(|_| line.len() <= MOST_HEADER_BYTES) {
        Some(Versioned { format: FORMAT }) => {
            serde_json::from_str(line).map_err(|error| describe(&error).within(not_a_recording))
        }
        Some(Versioned { format }) if format > FORMAT => {
            bail!("the recording has format {format}, which is from a newer Snout; this one reads format {FORMAT}")
        }
        _ => Err(Error::new(not_a_recording)),
    }
}

fn parse_line(line: &str) -> serde_json::Result<(u32, Event<'_>)> {
    if line.len() > MOST_LINE_BYTES {
        return Err(serde::de::Error::custom("the line is too long"));
    }
    serde_json::from_str(line)
}

fn parse_hash(text: &str) -> Result<u64> {
    u64::from_str_radix(text, 16).map_err(|_| Error::new(format!("\"{text:.40}\" is not a hash")))
}

/// Each line is parsed alone, so the parser's own line number would mislead.
fn describe(error: &serde_json::Error) -> Error {
    let message = error.to_string();
    Error::new(format!("{:.200}", printable(message.rsplit_once(" at line ").map_or(&message, |(what, _)| what))))
}

/// Strips control characters, so that untrusted text can't send escape sequences to a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
