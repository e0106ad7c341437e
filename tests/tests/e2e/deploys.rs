//! Relays with different terms run side by side, and are withdrawn.
