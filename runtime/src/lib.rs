//! What Onceward's sending and receiving sides share.
