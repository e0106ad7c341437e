//! A transactional outbox for PostgreSQL, and its relay to RabbitMQ and HTTP.
