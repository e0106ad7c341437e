//! A broker that is partitioned, slow to be read, or set up in a way that loses messages.
