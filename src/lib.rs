//! Holds no code: this package owns `examples/` and `tests/`.
