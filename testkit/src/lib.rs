//! Private PostgreSQL and RabbitMQ servers for testing services that use Onceward.
