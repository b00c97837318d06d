//! The manual is checked: each `lua` block runs as a game, each `luau` block compiles, and links lead somewhere.

mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{Folder, Play, repository};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use snout_script::{Error, Options};

const MAIN: &str = "scripts/main.lua";

/// Blocks, with their language, and links are listed with the line that they start on.
#[derive(Default)]
struct Page {
    path: PathBuf,
    blocks: Vec<(usize, String, String)>,
    links: Vec<(usize, String)>,
    headings: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        let mut page = Self { path: path.to_owned(), ..Self::default() };
        let (mut words, mut language) = (String::new(), String::new());
        for (event, range) in Parser::new(&text).into_offset_iter() {
            let line = || 1 + text[..range.start].matches('\n').count();
            match event {
                Event::Start(Tag::Heading { .. }) => words.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => {
                    (words, language) = (String::new(), name.into())
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push((line(), dest_url.into()))
                }
                Event::Text(more) | Event::Code(more) => words.push_str(&more),
                Event::End(TagEnd::Heading(_)) => page.headings.push(anchor(&words)),
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks.push((line(), std::mem::take(&mut language), words.clone()))
                }
                _ => {}
            }
        }
        page
    }

    fn fault(&self, line: usize, message: impl std::fmt::Display) -> String {
        format!("{}:{line}: {message}", self.path.strip_prefix(repository()).unwrap().display())
    }
}

/// The name that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|it: char| !(it.is_alphanumeric() || "-_".contains(it)), "")
}

/// The README, and all under `docs/`.
fn pages() -> Vec<Page> {
    let entries = ["", "docs"].into_iter().flat_map(|folder| fs::read_dir(repository().join(folder)).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "md")).map(|path| Page::read(&path)).collect()
}

/// Fails with every error that `check` finds in the blocks of a language, each at its line of the page.
fn check_blocks(language: &str, check: impl Fn(&str) -> Option<Error>) {
    let (mut faults, mut count) = (Vec::new(), 0);
    for page in pages() {
        for (fence, _, code) in page.blocks.iter().filter(|(_, name, _)| name == language) {
            count += 1;
            faults.extend(check(code).map(|error| {
                let within = error.place.as_ref().filter(|place| &*place.file == MAIN).map_or(0, |place| place.line);
                page.fault(fence + within as usize, error)
            }));
        }
    }
    assert!(count > 0 && faults.is_empty(), "of {count} blocks:\n{}", faults.join("\n"));
}

#[test]
fn every_whole_example_plays_for_a_second() {
    let maze = snout::folder::open(repository()).unwrap();
    check_blocks("lua", |code| {
        let folder = Folder::new(&[(MAIN, code)]);
        maze.files("assets").iter().for_each(|path| folder.write(path, maze.read(path).unwrap()));
        let mut play = Play::start(folder, snout::options());
        (0..60).for_each(|_| play.game.tick());
        play.game.draw();
        play.game.error()
    });
}

#[test]
fn every_fragment_compiles() {
    check_blocks("luau", |code| {
        Play::start(Folder::new(&[(MAIN, &format!("do return end {code}"))]), snout::options()).game.error()
    });
}

#[test]
fn every_relative_link_leads_somewhere() {
    let mut faults = Vec::new();
    for page in pages() {
        for (line, link) in page.links.iter().filter(|(_, link)| !link.contains(':')) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.parent().unwrap().join(file) };
            if !(target.exists() && (heading.is_empty() || Page::read(&target).headings.iter().any(|it| it == heading)))
            {
                faults.push(page.fault(*line, format!("{link} leads nowhere")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_pictures_of_scent_are_what_the_runtime_draws() {
    for figure in ["models", "masks"] {
        let options = Options { args: vec![("figure".into(), figure.into())], ..snout::options() };
        let mut play = Play::start(Folder::copy_of(&repository().join("docs/figures")), options);
        play.ticks(200).game.draw();
        let picture = image::open(repository().join(format!("docs/images/scent-{figure}.png"))).unwrap().into_rgba8();
        assert!(play.ticks(0).game.canvas().bytes() == picture.as_raw(), "scent-{figure}.png is out of date");
    }
}
