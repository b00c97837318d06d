//! The latest lines of the log, kept for the inspector's console.

use std::cell::{Ref, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

pub const MOST_LINES: usize = 2000;
/// In bytes. A longer line is truncated.
const LONGEST_LINE: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Print,
    News,
    Error,
    /// What was typed at the console.
    Command,
    Answer,
}

#[derive(Debug)]
pub struct LogLine {
    pub tone: Tone,
    pub text: String,
    /// How many times in a row it was logged.
    pub count: u64,
}

/// A bounded log. Its clones share their lines. The default keeps none.
#[derive(Clone, Default)]
pub struct Journal(Option<Rc<RefCell<VecDeque<LogLine>>>>);

impl Journal {
    pub fn keeping() -> Self {
        Self(Some(Rc::default()))
    }

    /// Adds each line of `text`, dropping the oldest lines past the limit.
    pub fn keep(&self, tone: Tone, text: &str) {
        let Some(mut lines) = self.0.as_ref().map(|lines| lines.borrow_mut()) else { return };
        let latest: Vec<&str> = text.rsplit('\n').take(MOST_LINES).collect();
        for text in latest.into_iter().rev().map(|line| &line[..line.floor_char_boundary(LONGEST_LINE)]) {
            match lines.back_mut() {
                Some(last) if last.tone == tone && last.text == text => last.count += 1,
                _ => lines.push_back(LogLine { tone, text: text.to_owned(), count: 1 }),
            }
            if lines.len() > MOST_LINES {
                lines.pop_front();
            }
        }
    }

    /// Oldest first.
    pub fn lines(&self) -> Option<Ref<'_, VecDeque<LogLine>>> {
        self.0.as_ref().map(|lines| lines.borrow())
    }

    pub fn clear(&self) {
        self.0.iter().for_each(|lines| lines.borrow_mut().clear());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_latest_lines_cut_short_and_counts_repeats() {
        let journal = Journal::keeping();
        (0..MOST_LINES).for_each(|number| journal.keep(Tone::Print, &number.to_string()));
        journal.keep(Tone::Print, &format!("again\nagain\n{}", "€".repeat(LONGEST_LINE)));
        let lines = journal.lines().unwrap();
        assert_eq!((lines.len(), &*lines[0].text), (MOST_LINES, "2"));
        assert_eq!((&*lines[MOST_LINES - 2].text, lines[MOST_LINES - 2].count), ("again", 2));
        assert_eq!(lines[MOST_LINES - 1].text, "€".repeat(LONGEST_LINE / 3));
    }
}
