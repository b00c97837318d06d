# shellcheck shell=sh
# Sets up the compilers that build Snout for another system. Source it, call a `set_up_*`, then `cargo_for_target`.
#
# With SNOUT_INSTALL=1 it installs what is missing: with apt, with rustup, and with micromamba into a cache folder.
# Otherwise it says what is missing, and exits.

cache="${XDG_CACHE_HOME:-$HOME/.cache}/snout"

fail() {
    echo "error: $*" >&2
    exit 1
}

# usage: may_install WHAT
may_install() {
    [ "${SNOUT_INSTALL:-}" = 1 ] || fail "this needs $1. To have that installed, run it again with SNOUT_INSTALL=1"
}

has() {
    command -v "$1" > /dev/null
}

# usage: apt_install PACKAGE...
apt_install() {
    dpkg --status "$@" > /dev/null 2>&1 && return
    has apt-get || fail "this needs your system's equivalent of Debian's $*"
    may_install "Debian's $*"
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@" > /dev/null
}

# usage: conda_install FOLDER MICROMAMBA_ARGS...
conda_install() {
    folder=$1
    shift
    [ -e "$folder/.complete" ] && return
    has micromamba || fail "this needs micromamba (https://mamba.readthedocs.io), to fetch conda-forge's $*"
    may_install "conda-forge's $*, in $folder"
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
    touch "$folder/.complete"
}

# usage: use_compilers TARGET CC CXX AR
use_compilers() {
    target=$1
    suffix=$(echo "$target" | tr - _)
    export "CC_$suffix=$2" "CXX_$suffix=$3" "AR_$suffix=$4"
    set_for_target LINKER "$2"
}

# usage: set_for_target CARGO_SETTING VALUE
set_for_target() {
    export "CARGO_TARGET_$(echo "$target" | tr a-z- A-Z_)_$1=$2"
}

# So that players need no C++ library of their own.
link_cxx_statically() {
    export "CXXSTDLIB_$suffix=static:-bundle=stdc++"
}

set_up_arm() {
    has aarch64-linux-gnu-g++ || apt_install g++-aarch64-linux-gnu libc6-dev-arm64-cross
    use_compilers aarch64-unknown-linux-gnu aarch64-linux-gnu-gcc aarch64-linux-gnu-g++ aarch64-linux-gnu-ar
}

# A program runs with the glibc that it was linked against and any later one. 2.17 is the oldest that Rust supports.
set_up_linux() {
    gcc="$cache/gcc-12-glibc-2.17"
    conda_install "$gcc" gxx_impl_linux-64=12 sysroot_linux-64=2.17
    prefix="$gcc/bin/x86_64-conda-linux-gnu"
    use_compilers x86_64-unknown-linux-gnu "$prefix-gcc" "$prefix-g++" "$prefix-ar"
    link_cxx_statically
}

set_up_windows() {
    prefix=x86_64-w64-mingw32
    # Debian has two thread models, and Luau needs this one's `std::mutex`.
    has "$prefix-g++" || apt_install g++-mingw-w64-x86-64-posix
    model=$(! has "$prefix-g++-posix" || echo -posix)
    use_compilers x86_64-pc-windows-gnu "$prefix-gcc$model" "$prefix-g++$model" "$prefix-ar"
    link_cxx_statically
}

set_up_wasm() {
    emscripten="$cache/emscripten-4.0.9"
    conda_install "$emscripten" emscripten=4.0.9
    # The binaryen that comes with that package is too old for it.
    export EM_BINARYEN_ROOT="$cache/binaryen-121"
    conda_install "$EM_BINARYEN_ROOT" binaryen=121
    # Last, so that the package's own compilers don't build the host's code.
    export PATH="$PATH:$emscripten/bin"
    export EM_LLVM_ROOT="$emscripten/bin" EM_NODE_JS="$emscripten/bin/node" EMSDK_PYTHON="$emscripten/bin/python3"
    export EM_CONFIG="$emscripten/.emscripten" EM_CACHE="$emscripten/cache"
    touch "$EM_CONFIG"
    use_compilers wasm32-unknown-emscripten "$emscripten/bin/emcc" "$emscripten/bin/em++" "$emscripten/bin/emar"
    # Luau's errors unwind through Rust frames, so both languages must use one kind of exception.
    export CXXFLAGS_wasm32_unknown_emscripten=-fwasm-exceptions
}

# usage: cargo_for_target COMMAND ARGS...
#
# Where rustup can't fetch the target's standard library, this builds it from source.
cargo_for_target() (
    subcommand=$1
    shift
    version=$(rustc --version | cut -d ' ' -f 2)
    source="$cache/rust-src-$version"
    [ -d "$(rustc --print target-libdir --target "$target")" ] && exec cargo "$subcommand" --target "$target" "$@"
    # Once the source has been fetched, rustup is known not to reach its server, and waiting for it again is slow.
    if [ ! -e "$source/.complete" ]; then
        may_install "Rust's standard library for that system (rustup target add $target)"
        limit=$(! has timeout || echo timeout 60)
        $limit rustup target add "$target" && exec cargo "$subcommand" --target "$target" "$@"
    fi

    echo "building the standard library for $target from source" >&2
    conda_install "$source" --no-deps "rust-src=$version"
    # Cargo has no other way to read the source from outside the toolchain's own folder.
    export __CARGO_TESTS_ONLY_SRC_ROOT="$source/lib/rustlib/src/rust/library"
    export RUSTC_BOOTSTRAP=1
    exec cargo "$subcommand" -Zbuild-std=std,panic_unwind --target "$target" "$@"
)
