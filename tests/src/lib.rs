//! End-to-end tests of Onceward on real servers.
