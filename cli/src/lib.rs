//! A transactional outbox and deduplicating inbox for PostgreSQL and RabbitMQ.
