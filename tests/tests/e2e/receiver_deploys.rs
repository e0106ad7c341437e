//! Consumers with different handlers or names run side by side, or one after another.
