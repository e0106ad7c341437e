#!/bin/bash
# Runs RabbitMQ's programs as its own user, as the official image does.
set -euo pipefail

if [[ $1 == rabbitmq* && $(id -u) == 0 ]]; then
    [ "$1" != rabbitmq-server ] || chown -R rabbitmq /var/lib/rabbitmq
    exec gosu rabbitmq "$@"
fi
exec "$@"
