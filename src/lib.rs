//! This package owns `examples/` and `tests/`. Its only code is that of the README and the manual, compiled as tests.

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/scrolling.md")]
    struct Scrolling;
}
