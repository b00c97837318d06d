//! Screenshots, and GIFs of the last few seconds. Both are encoded on another thread, and never overwrite a file.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use snout_gfx::Canvas;
use snout_sim::UVec2;
use snout_tools::picture::{Fit, Picture, Pixel};

const GIF_LENGTH: Duration = Duration::from_secs(6);
const MAX_BYTES: usize = 64 << 20;
/// Between frames. To fit the memory budget, a large canvas gets a lower frame rate, and then a shorter GIF.
const MIN_INTERVAL: Duration = Duration::from_millis(30);
const MAX_INTERVAL: Duration = Duration::from_millis(100);
/// A smaller canvas is enlarged, by a whole number, since whatever shows the GIF would blur it.
const GIF_SIZE: UVec2 = UVec2::new(800, 600);

#[derive(Clone)]
struct CapturedFrame {
    pixels: Arc<[Pixel]>,
    /// The time since the previous frame, leaving out pauses.
    gap: Duration,
}

#[derive(Default)]
pub struct Captures {
    frames: VecDeque<CapturedFrame>,
    size: UVec2,
    /// When the last frame was kept, and its tick.
    last: Option<(Instant, u32)>,
    /// One at a time, which bounds the frames that are held for it.
    saving: Option<JoinHandle<Result<PathBuf>>>,
}

impl Captures {
    /// Keeps a frame for a GIF, if it is time for one.
    pub fn note_frame(&mut self, canvas: &Canvas, tick: u32, now: Instant) {
        let capacity = (MAX_BYTES / canvas.bytes().len()).max(1);
        let wanted = (GIF_LENGTH / capacity as u32).clamp(MIN_INTERVAL, MAX_INTERVAL);
        if self.last.is_some_and(|(time, last_tick)| tick == last_tick || now < time + wanted) {
            return;
        }
        if std::mem::replace(&mut self.size, canvas.size()) != canvas.size() {
            self.frames.clear();
        }
        let gap = self.last.replace((now, tick)).map_or(wanted, |(time, _)| (now - time).min(2 * MAX_INTERVAL));
        while self.frames.len() >= capacity
            || self.frames.iter().map(|frame| frame.gap).sum::<Duration>() > GIF_LENGTH - gap
        {
            self.frames.pop_front();
        }
        self.frames.push_back(CapturedFrame { pixels: Picture::from(canvas).pixels.into(), gap });
    }

    /// `stem` is the file's path, less its number and its extension. Returns a message if it can't start.
    pub fn screenshot(&mut self, canvas: &Canvas, stem: PathBuf) -> Option<String> {
        let canvas = canvas.clone();
        self.save(move || write_new(&stem, "png", &canvas.to_png()?))
    }

    pub fn gif(&mut self, stem: PathBuf) -> Option<String> {
        if self.frames.is_empty() {
            return Some("there is nothing to make a GIF of yet".to_owned());
        }
        let (frames, size) = (Vec::from(self.frames.clone()), self.size);
        self.save(move || write_new(&stem, "gif", &encode(&frames, size)?))
    }

    fn save(&mut self, work: impl FnOnce() -> Result<PathBuf> + Send + 'static) -> Option<String> {
        if self.saving.is_some() {
            return Some("the last capture is still being saved".to_owned());
        }
        let started = std::thread::Builder::new().spawn(work);
        started.map(|thread| self.saving = Some(thread)).err().map(|error| format!("error: can't save: {error}"))
    }

    /// A message about a capture that has just finished.
    pub fn take_notice(&mut self) -> Option<String> {
        self.saving.as_ref().is_some_and(JoinHandle::is_finished).then(|| self.finish()).flatten()
    }

    /// Waits for the capture that is being saved, if one is.
    pub fn finish(&mut self) -> Option<String> {
        Some(match self.saving.take()?.join().ok()? {
            Ok(path) => format!("saved {}", path.display()),
            Err(error) => format!("error: {error:#}"),
        })
    }
}

/// Takes the first number that is free.
fn write_new(stem: &Path, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    let mut number = 0;
    loop {
        number += 1;
        let mut path = stem.to_owned();
        path.as_mut_os_string().push(format!("-{number:03}.{extension}"));
        let written = match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            file => file.and_then(|mut file| file.write_all(bytes).inspect_err(|_| _ = fs::remove_file(&path))),
        };
        return written.with_context(|| format!("can't write {}", path.display())).map(|()| path);
    }
}

fn encode(frames: &[CapturedFrame], size: UVec2) -> Result<Vec<u8>> {
    let fit = Fit { corner: UVec2::ZERO, ..Fit::new(size, GIF_SIZE.max(size)) };
    let mut encoder = gif::Encoder::new(Vec::new(), fit.size.x as u16, fit.size.y as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // A GIF counts in hundredths of a second, so the rounding error is carried to the next frame.
    let (mut elapsed, mut written) = (Duration::ZERO, 0);
    for (index, frame) in frames.iter().enumerate() {
        let mut pixels = frame.pixels.to_vec();
        // Unchanged pixels are made transparent, which compresses well.
        let before = index.checked_sub(1).map_or(&[][..], |before| &frames[before].pixels);
        pixels.iter_mut().zip(before).filter(|(now, before)| *now == *before).for_each(|(now, _)| *now = [0; 4]);
        let small = gif::Frame::from_rgba_speed(size.x as u16, size.y as u16, pixels.as_flattened_mut(), 10);

        let indices: Vec<Pixel> = small.buffer.iter().map(|index| [*index; 4]).collect();
        let mut buffer = vec![0; fit.size.element_product() as usize];
        fit.enlarge(Picture { size, pixels: &indices }, fit.size.x as usize, &mut buffer, |[index, ..]| index);
        elapsed += frames.get(index + 1).unwrap_or(frame).gap;
        let delay = (elapsed.as_millis() / 10) as u16 - written;
        written += delay;
        let (width, height) = (fit.size.x as u16, fit.size.y as u16);
        encoder.write_frame(&gif::Frame { width, height, delay, buffer: buffer.into(), ..small })?;
    }
    Ok(encoder.into_inner()?)
}

#[cfg(test)]
mod tests {
    use snout_gfx::Color;
    use snout_sim::{DVec2, Workers};

    use super::*;

    /// Ten seconds of a dot that moves a pixel each tick.
    fn played(size: UVec2) -> (Captures, Canvas) {
        let (mut captures, mut canvas, start) =
            (Captures::default(), Canvas::new(size, &Workers::default()), Instant::now());
        for tick in 0..=600 {
            canvas.rect(DVec2::ZERO, DVec2::new(40.0, 1.0), Color::BLACK, true);
            canvas.rect(DVec2::new(f64::from(tick % 37), 0.0), DVec2::ONE, Color::rgb(0xff8001), true);
            captures.note_frame(&canvas, tick, start + Duration::from_secs(tick.into()) / 60);
        }
        (captures, canvas)
    }

    #[test]
    fn a_gif_has_the_last_seconds_in_exact_colours() {
        let (mut captures, _) = played(UVec2::new(400, 2));
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(captures.gif(folder.path().join("game")), None);
        let path = folder.path().join("game-001.gif");
        assert_eq!(captures.finish(), Some(format!("saved {}", path.display())));

        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let (mut screen, mut hundredths) = (vec![[0; 4]; 800 * 4], 0);
        for frame in options.read_info(File::open(path).unwrap()).unwrap().into_iter().map(Result::unwrap) {
            let pixels = screen.iter_mut().zip(frame.buffer.as_chunks::<4>().0);
            pixels.filter(|(_, new)| new[3] > 0).for_each(|(old, new)| *old = *new);
            hundredths += frame.delay;
        }
        assert!((590..=600).contains(&hundredths), "{hundredths}");
        let dot: Vec<usize> = (0..screen.len()).filter(|index| screen[*index] != [0, 0, 0, 255]).collect();
        assert_eq!((dot, screen[16]), (vec![16, 17, 816, 817], [0xff, 0x80, 1, 255]));
    }

    #[test]
    fn a_large_canvas_keeps_to_the_budget() {
        let (captures, canvas) = played(UVec2::new(1920, 1080));
        assert_eq!(captures.frames.len(), MAX_BYTES / canvas.bytes().len());
    }

    #[test]
    fn no_file_is_overwritten_and_a_failure_is_reported() {
        let (mut captures, canvas) = played(UVec2::splat(8));
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("v1.0-001.png"), "mine").unwrap();
        captures.screenshot(&canvas, folder.path().join("v1.0"));
        assert!(captures.finish().unwrap().ends_with("v1.0-002.png"));
        assert_eq!(fs::read(folder.path().join("v1.0-001.png")).unwrap(), b"mine");
        captures.screenshot(&canvas, folder.path().join("nowhere/game"));
        assert!(captures.finish().unwrap().starts_with("error: can't write"));
    }
}
