//! A database that is full, read-only or short of connections costs a message nothing.
