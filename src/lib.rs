//! This package owns `examples/` and `tests/`. Its only code is the README's, which is compiled as a test.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
