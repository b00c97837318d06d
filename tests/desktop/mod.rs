//! An X server of a test's own, with a window manager, and the real binary playing on it.
#![allow(dead_code, reason = "each test binary uses a part of this")]

mod reading;

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, ImageFormat};
use x11rb::rust_connection::RustConnection;

use crate::common::{self, Folder};

pub const SCREEN: [u32; 2] = [1400, 900];
const TIMEOUT: Duration = Duration::from_secs(90);

/// Killed when it is dropped.
pub struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("can't run {:?}: {error}", command.get_program())))
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Adapter {
    /// Mesa's lavapipe.
    SoftwareVulkan,
    /// Mesa's llvmpipe, through EGL.
    SoftwareOpenGl,
    None,
}

pub struct Desktop {
    pub game: Process,
    pub folder: Folder,
    window: u32,
    /// Both of the game's streams.
    lines: Arc<Mutex<Vec<String>>>,
    display: String,
    connection: RustConnection,
    _processes: [Process; 2],
}

impl Desktop {
    /// Returns once the game has the focus.
    pub fn play(folder: Folder, adapter: Adapter) -> Self {
        let mut command = common::snout();
        command.arg(folder.path()).args(["--seed", "1"]);
        Self::run(command, folder, adapter)
    }

    /// The same, for any command that opens a game's window.
    pub fn run(mut game_command: Command, folder: Folder, adapter: Adapter) -> Self {
        let screen = format!("{}x{}x24", SCREEN[0], SCREEN[1]);
        let options = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &screen];
        let mut server =
            Process::start(Command::new("Xvfb").args(options).stdout(Stdio::piped()).stderr(Stdio::null()));
        let display = format!(":{}", first_line(&mut server));
        let connection = x11rb::connect(Some(&display)).unwrap().0;
        let isolate = |command: &mut Command| {
            command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("LANG", "C.UTF-8");
            command.env("DISPLAY", &display).env("HOME", folder.path().join(".home")).stdout(Stdio::piped());
        };

        let mut command = Command::new("openbox");
        isolate(command.args(["--startup", "echo ready"]).stderr(Stdio::null()));
        let mut manager = Process::start(&mut command);
        first_line(&mut manager);

        let command = &mut game_command;
        isolate(command.stderr(Stdio::piped()));
        command.env("WGPU_BACKEND", if adapter == Adapter::SoftwareOpenGl { "gl" } else { "vulkan" });
        command.env("WINIT_X11_SCALE_FACTOR", "1");
        command.env("XDG_RUNTIME_DIR", folder.path()).current_dir(folder.path());
        if adapter == Adapter::None {
            command.env("VK_ICD_FILENAMES", folder.path().join("no-driver.json"));
        }
        let (mut game, lines) = (Process::start(command), Arc::default());
        collect(game.0.stdout.take().unwrap(), &lines);
        collect(game.0.stderr.take().unwrap(), &lines);

        let mut desktop = Self { game, folder, window: 0, lines, display, connection, _processes: [manager, server] };
        desktop.window = desktop.wait("a window", || desktop.try_xdotool("getactivewindow")?.trim().parse().ok());
        desktop.wait("a frame", || desktop.screenshot().pixels().any(|pixel| *pixel != Rgb([0; 3])).then_some(()));
        desktop
    }

    #[track_caller]
    pub fn wait<T>(&self, what: &str, mut condition: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(result) = condition() {
                return result;
            }
            if start.elapsed() > TIMEOUT {
                self.keep_screenshot("failure");
                panic!("gave up waiting for {what}; the game said:\n{}", self.lines("").join("\n"));
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// The rest of each line that the game has written with this start.
    pub fn lines(&self, start: &str) -> Vec<String> {
        self.lines.lock().unwrap().iter().filter_map(|line| Some(line.strip_prefix(start)?.to_owned())).collect()
    }

    /// Waits until the last line with this start ends so.
    #[track_caller]
    pub fn expect(&self, start: &str, rest: &str) {
        self.wait(&format!("\"{start}{rest}\""), || self.lines(start).pop().filter(|last| last == rest));
    }

    fn try_xdotool(&self, words: &str) -> Option<String> {
        let words = words.replace("WINDOW", &self.window.to_string());
        let mut command = Command::new("xdotool");
        let output = command.args(words.split(' ')).env("DISPLAY", &self.display).env("LC_ALL", "C.UTF-8").output();
        Some(output.expect("xdotool")).filter(|output| output.status.success()).map(|output| common::stdout(&output))
    }

    /// `WINDOW` stands for the game's.
    #[track_caller]
    pub fn xdotool(&self, words: &str) {
        assert!(self.try_xdotool(words).is_some(), "xdotool {words} failed; the game said:\n{:#?}", self.lines(""));
    }

    pub fn set_layout(&self, layout: &str) {
        assert!(Command::new("setxkbmap").args(["-display", &self.display, layout]).status().unwrap().success());
    }

    /// What is inside the window's frame, as far as it is on the screen.
    pub fn screenshot(&self) -> RgbImage {
        let (x, root) = (&self.connection, self.connection.setup().roots[0].root);
        let size = x.get_geometry(self.window).unwrap().reply().unwrap();
        let corner = x.translate_coordinates(self.window, root, 0, 0).unwrap().reply().unwrap();
        let (left, top) = (corner.dst_x.max(0), corner.dst_y.max(0));
        let width = size.width.min(SCREEN[0] as u16 - left as u16);
        let height = size.height.min(SCREEN[1] as u16 - top as u16);
        let image = x.get_image(ImageFormat::Z_PIXMAP, root, left, top, width, height, !0).unwrap().reply().unwrap();
        let rgb = image.data.chunks(4).flat_map(|bgr| [bgr[2], bgr[1], bgr[0]]);
        RgbImage::from_raw(width.into(), height.into(), rgb.collect()).unwrap()
    }

    /// The width, the height and then the ARGB pixels of the window's icon.
    pub fn icon(&self) -> Vec<u32> {
        let name = self.connection.intern_atom(false, b"_NET_WM_ICON").unwrap().reply().unwrap().atom;
        let property = self.connection.get_property(false, self.window, name, AtomEnum::CARDINAL, 0, u32::MAX / 4);
        property.unwrap().reply().unwrap().value32().into_iter().flatten().collect()
    }

    /// How many of the window's pixels have a colour.
    pub fn count(&self, color: [u8; 3]) -> usize {
        self.screenshot().as_chunks::<3>().0.iter().filter(|pixel| **pixel == color).count()
    }

    /// Leaves a picture in `target/tmp`.
    pub fn keep_screenshot(&self, name: &str) {
        let test = std::thread::current().name().unwrap_or("window").replace("::", "-");
        self.screenshot().save(format!("{}/{test}-{name}.png", env!("CARGO_TARGET_TMPDIR"))).unwrap();
    }

    /// One of the files in which Linux describes the game's process.
    pub fn process_file(&self, name: &str) -> String {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.game.0.id())).unwrap()
    }

    #[track_caller]
    pub fn expect_clean_exit(&mut self) {
        self.wait("the game to end", || self.process_file("status").contains("(zombie)").then_some(()));
        assert!(self.game.0.wait().unwrap().success(), "the game said:\n{:#?}", self.lines(""));
    }
}

fn first_line(process: &mut Process) -> String {
    BufReader::new(process.0.stdout.as_mut().unwrap()).lines().next().expect("a line, once it is ready").unwrap()
}

fn collect(stream: impl Read + Send + 'static, lines: &Arc<Mutex<Vec<String>>>) {
    let lines = Arc::clone(lines);
    let read = BufReader::new(stream).lines().map_while(Result::ok);
    std::thread::spawn(move || read.for_each(|line| lines.lock().unwrap().push(line.replace('\t', " "))));
}
