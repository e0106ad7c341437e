//! What an HTTP status proves, and what it does not.
