//! One key, type, row or queue that is in trouble holds up nothing else.
