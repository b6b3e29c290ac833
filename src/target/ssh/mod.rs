//! The ssh target.
