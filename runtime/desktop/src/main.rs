/// Luau takes its pages from this too. They come from huge pages where the system has them, which saves TLB misses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    snout::cli::main()
}
