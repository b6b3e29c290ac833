//! The spark target.
