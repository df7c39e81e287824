//! Run loop.
