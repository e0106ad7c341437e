//! An operator's reads are bounded, and never hold up traffic.
