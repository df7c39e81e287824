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

# Run the tests that open real windows, each under an Xvfb or a sway of its own
test-windows:
    cargo test --workspace --test examples -- --ignored

# Check formatting, lints and documentation
lint:
    cargo fmt --all --check
    cargo clippy --workspace --all-targets --all-features -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --all-features

# Everything that gates a change
ci: lint test test-windows
