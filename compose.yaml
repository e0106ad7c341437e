# PostgreSQL and RabbitMQ for development. After `docker compose up --wait`:
#
#   export DATABASE_URL=postgres://onceward:onceward@127.0.0.1:5432/onceward
#   export AMQP_URL=amqp://onceward:onceward@127.0.0.1:5672/%2f
#
# scripts/common.sh reads the image names here, and a test holds the testkit to the same ones.

services:
  postgres:
    image: ${ONCEWARD_POSTGRES_IMAGE:-postgres:18.6}
    command: ["postgres", "-c", "max_connections=300"]
    environment:
      POSTGRES_USER: onceward
      POSTGRES_PASSWORD: onceward
      POSTGRES_DB: onceward
      # The default differs between versions, and must be inside the volume.
      PGDATA: /var/lib/postgresql/onceward
    ports:
      - "127.0.0.1:${ONCEWARD_POSTGRES_PORT:-5432}:5432"
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP: during its first start, the image runs a passing server on the socket alone.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=onceward"]
      interval: 2s
      timeout: 5s
      retries: 30

  rabbitmq:
    image: ${ONCEWARD_RABBITMQ_IMAGE:-rabbitmq:4.2.5}
    # RabbitMQ files its data under the host name, so a new container must have the same one.
    hostname: rabbitmq
    environment:
      RABBITMQ_DEFAULT_USER: onceward
      RABBITMQ_DEFAULT_PASS: onceward
    ports:
      - "127.0.0.1:${ONCEWARD_RABBITMQ_PORT:-5672}:5672"
    volumes:
      - rabbitmq:/var/lib/rabbitmq
    healthcheck:
      # Not rabbitmq-diagnostics: run as root before the broker, it leaves an unreadable cookie.
      test: ["CMD", "bash", "-c", ": < /dev/tcp/127.0.0.1/5672"]
      interval: 5s
      timeout: 5s
      retries: 30

volumes:
  postgres:
  rabbitmq:
