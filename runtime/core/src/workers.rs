//! The machine's parallelism: threads and vector instructions. Results depend on neither.

use std::cell::OnceCell;
use std::num::NonZeroUsize;
use std::rc::Rc;

use fearless_simd::{Level, Simd};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The widest vector instructions to use, of those that the processor has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Vectors {
    Bits128,
    Bits256,
    #[default]
    Widest,
}

#[derive(Clone)]
pub struct Workers {
    pub(crate) simd: Level,
    threads: usize,
    /// Started by the first job large enough to share. The caller is always one of the workers.
    pool: Rc<OnceCell<Option<ThreadPool>>>,
}

impl Default for Workers {
    fn default() -> Self {
        Self::new(None, Vectors::Widest)
    }
}

impl Workers {
    /// More threads than this cost more to wake than a tick's jobs give back.
    const USEFUL_THREADS: usize = 8;

    pub fn new(threads: Option<NonZeroUsize>, vectors: Vectors) -> Self {
        let threads = threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let simd = match (vectors, Level::new()) {
            (Vectors::Bits128, _) => Level::baseline(),
            #[cfg(target_arch = "x86_64")]
            (Vectors::Bits256, best) => best.as_avx2().map_or(best, Simd::level),
            (_, best) => best,
        };
        Self { simd, threads: threads.min(Self::USEFUL_THREADS), pool: Rc::default() }
    }

    /// Into how many parts to cut `work`, when less than `grain` is not worth a thread.
    pub(crate) fn parts(&self, work: usize, grain: usize) -> usize {
        (work / grain).clamp(1, self.threads)
    }

    /// Runs `job` on every part, each on its own thread.
    pub(crate) fn run<T: Send>(&self, parts: impl IntoIterator<Item = T>, job: impl Fn(T) + Sync) {
        let mut parts = parts.into_iter().peekable();
        let Some(first) = parts.next() else { return };
        let start = || ThreadPoolBuilder::new().num_threads(self.threads.max(2) - 1).build().ok();
        let pool = parts.peek().and_then(|_| self.pool.get_or_init(start).as_ref());
        let Some(pool) = pool else { return std::iter::once(first).chain(parts).for_each(job) };
        let job = &job;
        pool.in_place_scope(|scope| {
            parts.for_each(|part| scope.spawn(move |_| job(part)));
            job(first);
        });
    }
}
