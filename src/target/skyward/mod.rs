//! The skyward target.
