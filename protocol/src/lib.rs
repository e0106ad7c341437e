//! Onceward's identities, wire format and decisions, without I/O.
