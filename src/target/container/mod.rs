//! The container target.
