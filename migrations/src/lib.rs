//! Onceward's PostgreSQL schema and the means to install it.
