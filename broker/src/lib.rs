//! Onceward's use of RabbitMQ.
