fn main() -> std::process::ExitCode {
    snout::cli::main()
}
