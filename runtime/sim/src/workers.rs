//! The machine's parallelism: threads and vector instructions. Results depend on neither.

use std::cell::OnceCell;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::Level;
use rayon::ThreadPool;
use smallvec::SmallVec;

use crate::batch::BATCH;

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
    pub simd: Level,
    threads: usize,
    shared_jobs: Arc<AtomicU64>,
}

impl Default for Workers {
    fn default() -> Self {
        Self::new(None, Vectors::Widest)
    }
}

impl Workers {
    /// More threads than this cost more to wake than they save in a tick's jobs.
    const USEFUL_THREADS: usize = 8;
    /// With several each, a thread that wakes late delays no other.
    const PARTS_PER_THREAD: usize = 8;
    const MOST_PARTS: usize = Self::USEFUL_THREADS * Self::PARTS_PER_THREAD;

    #[expect(clippy::disallowed_methods, reason = "results are the same at any number of threads")]
    pub fn new(threads: Option<NonZeroUsize>, vectors: Vectors) -> Self {
        let threads = threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let threads = if cfg!(target_family = "wasm") { 1 } else { threads };
        let simd = match (vectors, Level::new()) {
            (Vectors::Bits128, _) => Level::baseline(),
            #[cfg(target_arch = "x86_64")]
            (Vectors::Bits256, best) => best.as_avx2().map_or(best, fearless_simd::Simd::level),
            (_, best) => best,
        };
        Self { simd, threads: threads.min(Self::USEFUL_THREADS), shared_jobs: Arc::default() }
    }

    /// How many jobs this and its clones have split between threads.
    pub fn shared_jobs(&self) -> u64 {
        self.shared_jobs.load(Ordering::Relaxed)
    }

    /// Into how many parts to cut `work`, when less than `grain` is not worth a thread.
    pub fn parts(&self, work: usize, grain: usize) -> usize {
        (work / grain).clamp(1, self.threads)
    }

    /// How many of a table's rows go in each part: whole batches, so that batches don't depend on the thread count.
    pub(crate) fn share(&self, rows: usize, grain: usize) -> usize {
        let threads = self.parts(rows, grain);
        let parts = if threads > 1 { threads * Self::PARTS_PER_THREAD } else { 1 };
        rows.div_ceil(parts).next_multiple_of(BATCH).max(BATCH)
    }

    /// Runs `job` on every part, on whichever threads wake in time.
    #[inline]
    pub fn run<T: Send>(&self, parts: impl IntoIterator<Item = T>, job: impl Fn(T) + Sync) {
        let parts = parts.into_iter();
        if parts.size_hint().1.is_some_and(|most| most <= 1) { parts.for_each(job) } else { self.share_out(parts, job) }
    }

    #[inline(never)]
    #[expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "these are the only threads")]
    fn share_out<T: Send>(&self, parts: impl Iterator<Item = T>, job: impl Fn(T) + Sync) {
        fn fork<T: Send>(parts: &mut [Option<T>], job: &(impl Fn(T) + Sync)) {
            match parts.split_at_mut(parts.len() / 2) {
                ([], only) => only.iter_mut().filter_map(Option::take).for_each(job),
                (first, second) => _ = rayon::join(|| fork(first, job), || fork(second, job)),
            }
        }
        let mut parts: SmallVec<[_; Self::MOST_PARTS]> = parts.map(Some).collect();
        let start = || rayon::ThreadPoolBuilder::new().num_threads(self.threads).use_current_thread().build().ok();
        if parts.len() > 1 && POOL.with(|pool| pool.get_or_init(start).is_some()) {
            self.shared_jobs.fetch_add(1, Ordering::Relaxed);
            fork(&mut parts, &job);
        } else {
            parts.into_iter().flatten().for_each(job);
        }
    }
}

thread_local! {
    /// Started by the first job large enough to share. Being one of a pool's workers lets a thread hand out
    /// work with no allocation, and run what no other has stolen; but it can only ever join one pool.
    static POOL: OnceCell<Option<ThreadPool>> = const { OnceCell::new() };
}

/// An output list for each part of a job, kept from tick to tick to reuse its allocations.
pub(crate) struct PartLists<T>(Vec<Vec<T>>);

impl<T> Default for PartLists<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> PartLists<T> {
    /// Gives each part of a job a list.
    pub fn with<P>(&mut self, parts: impl ExactSizeIterator<Item = P>) -> impl Iterator<Item = (P, &mut Vec<T>)> {
        self.0.resize_with(self.0.len().max(parts.len()), Vec::new);
        parts.zip(&mut self.0)
    }

    /// The list for a job that isn't shared.
    pub fn first(&mut self) -> &mut Vec<T> {
        self.with(0..1).next().expect("there is one part").1
    }

    /// Takes everything, in the order of the parts.
    pub fn drain(&mut self) -> impl Iterator<Item = T> {
        self.0.iter_mut().flat_map(|list| list.drain(..))
    }
}
