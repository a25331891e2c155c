//! The nodefit engine.
