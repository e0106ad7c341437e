//! A deduplicating inbox and error store for RabbitMQ and PostgreSQL.
