# The project's commands. `.ci/run` installs what they need and runs `just ci`.

# List the recipes
default:
    @just --list

# Open the showcase
gallery *args:
    cargo run --release --example gallery -- {{args}}

# Run the tests that need no display
test:
    cargo test --workspace

# Run the tests of pictures from URLs, against loopback servers of their own
test-http:
    cargo test --workspace --features http --test http
    @# This build has no optional formats, so it also checks that each names its feature.
    cargo test -p rondo-images --features http --lib -- http:: _feature_

# Check every emoji in Unicode's list; needs Debian's unicode-data and fonts-noto-color-emoji
test-emoji:
    cargo test --workspace --test headless -- --ignored emoji::

# Fuzz the low-pass JPEG decoder; needs cargo-fuzz and a C++ compiler
fuzz seconds="600":
    cargo run --manifest-path fuzz/Cargo.toml --example seeds
    cargo fuzz run --sanitizer none --debug-assertions jpeg_low_pass -- -max_total_time={{seconds}} -timeout=10

# Run the tests that open real windows, each under an Xvfb or a sway of its own
test-windows:
    cargo test --workspace --test examples -- --ignored --skip soak

# Run the tests among a real window manager, input method, screen reader and compositor; installs them on Debian
test-desktop *filter:
    scripts/install-packages xvfb xdotool wmctrl dbus-daemon dbus-bin openbox xfwm4 \
        xdg-desktop-portal xdg-desktop-portal-gtk zenity sway wtype \
        libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libwayland-client0 libfontconfig1 \
        x11-utils x11-xkb-utils fcitx5 fcitx5-hangul fcitx5-pinyin ibus ibus-hangul \
        orca at-spi2-core gsettings-desktop-schemas libglib2.0-bin xsettingsd \
        mutter libgl1-mesa-dri wl-clipboard
    cargo test --workspace --test desktop -- --ignored {{filter}}

# Abuse a real window with random input, posts, vanishing files and dialogs
soak seconds="30":
    RONDO_SOAK_SECONDS={{seconds}} cargo test --workspace --test examples -- --ignored --nocapture soak

# Check the loop's cross-thread paths in every interleaving; `test` includes this
loom:
    cargo test --workspace --lib interleavings

# Check the loop's one unsafe module for memory errors and leaks, alone and under random programs
valgrind:
    RONDO_PROGRAMS=25 cargo test --workspace --lib --test behaviour \
        --config 'target."cfg(unix)".runner = "valgrind -q --error-exitcode=1 --leak-check=full --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect"' \
        -- store::inline random_operations blocks:: pools:: teardown::

# Compare with other toolkits and loops, then time the rest; needs Debian, what `.ci/run` installs, about an hour and a half and a quiet machine
bench:
    cargo build --release --example photo_list --example scenes --example text_bench
    benches/scroll/compare -- target/release/examples/photo_list
    for scene in grid feed table; do \
        benches/scroll/compare --scene $scene -- target/release/examples/scenes && \
        benches/scroll/compare --scene $scene --size 1920x1080 --scale 2 -- target/release/examples/scenes || exit; \
    done
    benches/text/compare -- target/release/examples/text_bench
    benches/loops/run
    cargo bench --workspace --bench '*'

# Build and run the gallery outside the checkout: from the packages, from a git URL, and by `cargo install`
check-install:
    scripts/check-install

# Compile the crates for Windows and macOS; first `rustup target add x86_64-pc-windows-msvc aarch64-apple-darwin`
check-targets:
    cargo check -p rondo-loop -p rondo-images -p rondo-ui --target x86_64-pc-windows-msvc --target aarch64-apple-darwin

# Lint the smallest sets of features, and open a window with the very smallest; `lint` and `test` cover the fullest
check-features:
    cargo clippy -p rondo-ui -p rondo-images --no-default-features --features x11 -- -D warnings
    cargo clippy -p rondo-ui --no-default-features --features wayland -- -D warnings
    scripts/check-smallest

# Count the crates of `hello`, time a clean release build of it and weigh it; with features, the defaults are off
measure-package *features:
    scripts/measure-package {{features}}

# Check formatting, lints and documentation
lint:
    cargo fmt --all --check
    cargo clippy --workspace --all-targets --all-features -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --all-features

# Everything that gates a change
ci: lint check-features test test-http test-emoji valgrind test-windows soak
