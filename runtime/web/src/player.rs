//! One game in the page: its ticks, frames, samples and recording.

use std::rc::Rc;
use std::time::Duration;

use snout_mixer::Mixer;
use snout_script::pacing::Pacer;
use snout_script::recording::{Playback, Recorder};
use snout_script::{Game, Options, Pack};
use snout_sim::Result;
use snout_sim::input::WindowStatus;
use snout_tools::picture::Fit;
use snout_tools::session::Session;

use crate::controls::{Controls, Event};
use crate::page::{self, Frame, Request, Slice, Status};
use crate::query::Query;
use crate::saves::LocalStorage;
use crate::sizing::{Room, Sizing};
use crate::timer::TIMER;

const HOW_TO_REPORT: &str = "To report this, download the recording and send it to the game's maker.";

pub struct Player {
    session: Session,
    query: Query,
    playback: Option<Playback>,
    controls: Controls,
    sizing: Sizing,
    pacer: Pacer,
    mixer: Mixer,
    samples: Vec<f32>,
    /// They count even while an error has stopped the game, so that the run ends.
    ticks_left: u64,
    has_ended: bool,
}

impl Player {
    /// `name` names the game's saves if its manifest doesn't.
    pub fn start(name: &str, query: Query, random_seed: u32) -> Result<Self> {
        let (sound, mixer) = snout_mixer::channel();
        let mut options = Options {
            seed: query.seed.unwrap_or(if query.headless { 0 } else { random_seed.into() }),
            args: query.args.clone(),
            print: Rc::new(print),
            is_shipped: true,
            ..Options::new(TIMER)
        };
        if !query.headless {
            options.audio = Some(sound);
            options.saves = Some(Rc::new(LocalStorage { default_name: name.to_owned() }));
        }
        let playback =
            query.replay.then(|| Playback::parse("the recording", &page::take_file("recording"))).transpose()?;
        if let Some(playback) = &playback {
            options = playback.options(options);
        }

        let game = Game::start(vec![Pack::from_zip(page::take_file("game"))?], options);
        let recorder = playback.is_none().then(|| Recorder::new(&game));
        let mut session = Session::shipped(game, log);
        session.recorder = recorder;
        session.save_report = Some(Box::new(|_, _, _| HOW_TO_REPORT.to_owned()));
        let ticks_left = query.ticks.unwrap_or(u64::MAX);
        let (controls, sizing, pacer, samples, has_ended) = Default::default();
        Ok(Self { session, query, playback, controls, sizing, pacer, mixer, samples, ticks_left, has_ended })
    }

    /// Plays all of a headless run or a replay, as fast as it goes.
    pub fn run_if_headless(&mut self) -> Result<()> {
        if !self.query.headless {
            return Ok(());
        }
        if let Some(playback) = &mut self.playback {
            playback
                .play(&mut self.session.game, self.query.ticks, self.query.render)?
                .iter()
                .for_each(|line| log(line));
            self.ticks_left = 0;
        }
        while self.status() == Status::Playing {
            self.advance(1);
            if self.query.render {
                self.session.frame();
            }
        }
        self.ticks_left = 0;
        self.end()
    }

    pub fn frame(&mut self, milliseconds: f64, room: Room, events: Vec<Event>) -> Result<()> {
        self.sizing.room = room;
        self.gather_input(events);
        let step = self.pacer.frame(Duration::from_secs_f64(milliseconds / 1000.0));
        if step.ticks > 0 && !self.has_ended {
            self.advance(step.ticks);
            let requests = self.session.game.take_requests();
            self.controls.rumble(requests.rumble);
            self.sizing.obey(requests.scale);
            requests.fullscreen.into_iter().for_each(|on| page::send(Request::Fullscreen { on }));
        }
        if matches!(self.status(), Status::Quit | Status::Done) && !self.has_ended {
            self.end()?;
        }
        self.session.game.set_tick_share(if self.has_ended { 1.0 } else { step.share });
        self.show();
        Ok(())
    }

    fn gather_input(&mut self, events: Vec<Event>) {
        let Self { session: Session { game, .. }, controls, sizing, .. } = self;
        let canvas = game.canvas().size();
        let input = &mut game.world_mut().input;
        controls.update(events, sizing.fit(canvas, input.window.fill), input);
        let (fullscreen, focused) = (sizing.room.fullscreen, controls.is_focused);
        input.next.window = WindowStatus { fullscreen, focused, scale: sizing.scale(canvas) };
    }

    fn advance(&mut self, ticks: u64) {
        let ticks = ticks.min(self.ticks_left);
        self.ticks_left -= ticks;
        self.session.advance(ticks);
    }

    fn status(&self) -> Status {
        match &self.session.game {
            _ if self.ticks_left == 0 => Status::Done,
            game if game.error().is_some() => Status::Failed,
            game if game.wants_to_quit() => Status::Quit,
            _ => Status::Playing,
        }
    }

    fn end(&mut self) -> Result<()> {
        self.has_ended = true;
        let Session { game, recorder, .. } = &mut self.session;
        recorder.iter_mut().for_each(|recorder| recorder.finish(game));
        if self.query.hash && game.error().is_none() {
            print(&format!("{:016x}", game.hash()?));
        }
        Ok(())
    }

    fn show(&mut self) {
        let (settings, status) = (self.session.game.world().input.window, self.status());
        let canvas = self.session.frame();
        let Fit { corner, scale, .. } = self.sizing.fit(canvas.size(), settings.fill);
        page::send(Request::Show(Frame {
            pixels: Slice::of(canvas.bytes()),
            size: canvas.size().into(),
            corner: corner.into(),
            scale,
            shows_cursor: settings.cursor || status != Status::Playing,
            status,
        }));
    }

    pub fn mix(&mut self, frames: usize) {
        self.samples.resize(2 * frames, 0.0);
        self.mixer.fill(&mut self.samples);
        page::send(Request::Play { samples: Slice::of(&self.samples) });
    }

    pub fn restart(&mut self) {
        self.has_ended = false;
        self.session.restart();
    }

    pub fn send_recording(&mut self) {
        let Session { game, recorder: Some(recorder), .. } = &mut self.session else { return };
        recorder.check(game);
        page::send(Request::Download { recording: Slice::of(recorder.text().as_bytes()) });
    }
}

fn print(text: &str) {
    page::send(Request::Print { text });
}

/// Errors and notices.
fn log(text: &str) {
    eprintln!("{text}");
}
