# Sourced by the other scripts: each `need_*` function installs one thing if it is missing.
# shellcheck shell=bash

cache=${XDG_CACHE_HOME:-$HOME/.cache}/tandem
wasm_target=wasm32-unknown-unknown
# conda-forge has no wasm library for the oldest Rust that Tandem supports.
conda_rust=1.96.0

# Outside the checkout, so that a fresh clone builds warm.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/target}
[[ $CARGO_TARGET_DIR == /* ]] || CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR

say() { printf '==> %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }
have() { command -v "$1" >/dev/null; }

# apt_install WHAT PACKAGE...
apt_install() {
  local what=$1 apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  shift
  have apt-get || fail "Install $what, then run this again. (Debian's packages: $*)"
  if ((EUID != 0)); then
    have sudo || fail "Tandem needs $what. As root, run: apt-get install $*"
    apt=(sudo "${apt[@]}")
  fi
  say "Installing $what: apt-get install $*"
  if [[ -z ${apt_updated:-} ]]; then
    "${apt[@]}" update || say "Could not refresh every package list; trying with what there is"
    apt_updated=1
  fi
  "${apt[@]}" install -y --no-install-recommends "$@" || fail "Could not install $what."
}

# conda_install FOLDER PACKAGE...
conda_install() {
  local folder=$1
  shift
  say "Installing $* from conda-forge into $folder"
  micromamba create --quiet -y -p "$folder" -c conda-forge "$@" || fail "Could not install $*."
  export PATH=$folder/bin:$PATH
}

need_c_compiler() {
  have cc && have make || apt_install "a C compiler and make" build-essential ca-certificates
}

# has_wasm_target RUSTC
has_wasm_target() {
  local folder
  folder=$("$1" --print target-libdir --target "$wasm_target" 2>/dev/null) &&
    compgen -G "$folder/libstd-*.rlib" >/dev/null
}

need_rust() {
  # A shell opened before rustup was installed does not have it on its path yet.
  have cargo || export PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

  # First, because changing toolchains between runs would rebuild everything.
  if has_wasm_target "$cache/toolchain/bin/rustc"; then
    export PATH=$cache/toolchain/bin:$PATH
    return
  fi
  if has_wasm_target rustc; then return; fi
  if have rustup; then
    say "Adding Rust's WebAssembly target: rustup target add $wasm_target"
    if rustup target add "$wasm_target" && has_wasm_target rustc; then return; fi
    say "rustup could not add it"
  fi
  have micromamba ||
    fail "Install Rust 1.95 or later with rustup, then run: rustup target add $wasm_target"
  conda_install "$cache/toolchain" "rust=$conda_rust" "rust-std-$wasm_target=$conda_rust" binaryen trunk
}

need_rust_linters() {
  if cargo fmt --version &>/dev/null && cargo clippy --version &>/dev/null; then return; fi
  have rustup || fail "Install rustfmt and clippy for your Rust toolchain, then run this again."
  say "Adding Rust's formatter and linter: rustup component add rustfmt clippy"
  rustup component add rustfmt clippy
}

# has_node MAJOR
has_node() {
  have node && have npm && (($(node -p 'parseInt(process.versions.node)') >= $1))
}

# need_node MAJOR
need_node() {
  if has_node "$1"; then return; fi
  if [[ -x $cache/node/bin/node ]]; then
    export PATH=$cache/node/bin:$PATH
  elif ! have node || ! have npm; then
    apt_install "Node.js $1 or later, with npm" nodejs npm
  fi
  if has_node "$1"; then return; fi
  have micromamba || fail "Install Node.js $1 or later, then run this again. This is $(node --version)."
  conda_install "$cache/node" nodejs=22
}

need_npm_packages() {
  # A copy of the lock file, because modification times say little after a checkout.
  local installed=node_modules/.installed-lock.json
  if cmp -s package-lock.json "$installed"; then return; fi
  say "Installing npm packages: npm ci"
  npm ci --include=dev --ignore-scripts --no-audit --no-fund
  cp package-lock.json "$installed"
}

need_postgres() {
  # Debian keeps the server's programs off the path.
  have initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null ||
    apt_install "the PostgreSQL server" postgresql
}

need_pandoc() {
  have pandoc || apt_install "pandoc, which reads and writes Word files" pandoc
}

need_poppler() {
  have pdftotext && have pdftoppm || apt_install "poppler, which reads PDFs" poppler-utils poppler-data fonts-dejavu-core
}

need_chromium() {
  [[ -n ${CHROMIUM:-} ]] || have chromium || have chromium-browser ||
    apt_install "Chromium (or set CHROMIUM to its path)" chromium
}

need_browser_tests() {
  # Playwright needs a newer Node.js than the build does.
  need_node 20
  need_npm_packages
  need_postgres
  need_pandoc
  need_poppler
  need_chromium
}

need_firefox_and_webkit() {
  local missing=()
  [[ -n ${FIREFOX:-} ]] || have firefox-esr || missing+=(firefox-esr)
  have WebKitWebDriver || missing+=(webkit2gtk-driver)
  # WebKitGTK cannot run without a display.
  have xvfb-run || missing+=(xvfb)
  have xauth || missing+=(xauth)
  ((${#missing[@]} == 0)) || apt_install "Firefox (or set FIREFOX to its path) and WebKit" "${missing[@]}"
}

# start_wasm FOLDER PROFILE
# The wasm builds on one core, and cargo would come to it last. So it starts now, just as `build.rs` will ask for it.
start_wasm() {
  (cd "$root" && exec cargo rustc --lib --crate-type cdylib --locked --no-default-features --features split \
    --target "$wasm_target" --profile "$2" --target-dir "$CARGO_TARGET_DIR/$1/front" \
    -- -Cstrip=none -Clink-arg=--emit-relocs) &>/dev/null &
  trap 'jobs -pr | xargs -r kill' EXIT
}

build_release() {
  need_c_compiler
  need_rust
  need_node 18
  say "Building Tandem (the first build takes about 18 minutes on two cores)"
  start_wasm release wasm-release
  # In a subshell, so that the caller's relative paths keep their meaning.
  (cd "$root" && cargo build --release --locked)
  wait
}
