# Onceward on one machine, for development: both servers, and an example service that sends to
# itself. docs/install.md is the guide.
#
#   docker compose up --wait                      # everything
#   docker compose up --wait postgres rabbitmq    # only the servers, for a service of your own:
#   export DATABASE_URL=postgres://onceward:onceward@127.0.0.1:5432/onceward
#   export AMQP_URL=amqp://onceward:onceward@127.0.0.1:5672/%2f
#
# scripts/common.sh reads the image names here, and a test holds the testkit to the same ones.

x-onceward: &onceward
  image: ${ONCEWARD_IMAGE:-onceward:local}
  environment:
    DATABASE_URL: postgres://onceward:onceward@postgres/example
    AMQP_URL: amqp://onceward:onceward@rabbitmq/%2f
    ONCEWARD_PUBLIC_URL: http://127.0.0.1:${ONCEWARD_CONSOLE_PORT:-8470}
  volumes:
    - ./deploy/onceward.toml:/etc/onceward/onceward.toml:ro,z
  read_only: true
  # A consumer keeps a backlog of large messages in temporary files.
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # A consumer may take its handler_timeout and 8 seconds more to finish what it holds.
  stop_grace_period: 45s

x-ready: &ready
  test: ["CMD", "onceward", "probe", "http://127.0.0.1:9464/readyz"]
  interval: 5s
  timeout: 10s
  start_period: 1m

x-worker: &worker
  <<: *onceward
  depends_on:
    migrate: { condition: service_completed_successfully }
    rabbitmq: { condition: service_healthy }
  healthcheck: *ready
  restart: on-failure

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
      - ./deploy/example.sql:/docker-entrypoint-initdb.d/example.sql:ro,z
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

  migrate:
    <<: *onceward
    # The other three run the image that this builds.
    build:
      context: .
      # From the environment. The Dockerfile has the defaults.
      args: [ONCEWARD_RUST_IMAGE, ONCEWARD_BASE_IMAGE, ONCEWARD_PROFILE]
    command: ["migrate"]
    depends_on:
      postgres: { condition: service_healthy }

  relay:
    <<: *worker
    command: ["relay", "--listen", "127.0.0.1:9464"]

  consumer:
    <<: *worker
    command: ["consume", "--listen", "127.0.0.1:9464"]

  console:
    <<: *onceward
    command: ["serve", "--listen", "0.0.0.0:8470"]
    ports:
      - "127.0.0.1:${ONCEWARD_CONSOLE_PORT:-8470}:8470"
    depends_on:
      migrate: { condition: service_completed_successfully }
    healthcheck:
      <<: *ready
      test: ["CMD", "onceward", "probe", "http://127.0.0.1:8470/readyz"]
    restart: on-failure

volumes:
  postgres:
  rabbitmq:
