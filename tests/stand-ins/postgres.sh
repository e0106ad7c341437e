#!/bin/bash
# Honours POSTGRES_USER, POSTGRES_PASSWORD, POSTGRES_DB, POSTGRES_HOST_AUTH_METHOD, PGDATA
# and /docker-entrypoint-initdb.d/*.sql.
set -euo pipefail
shopt -s nullglob

[[ $1 != -* ]] || set -- postgres "$@"
[ "$1" = postgres ] || exec "$@"
if [ "$(id -u)" = 0 ]; then
    mkdir -p "$PGDATA" /var/run/postgresql
    chown -R postgres "$PGDATA" /var/run/postgresql
    chmod 700 "$PGDATA"
    exec gosu postgres "$0" "$@"
fi

if [ ! -s "$PGDATA/PG_VERSION" ]; then
    user=${POSTGRES_USER:-postgres}
    database=${POSTGRES_DB:-$user}
    initdb --username="$user" --pwfile=<(echo "${POSTGRES_PASSWORD:?}")
    echo "host all all all ${POSTGRES_HOST_AUTH_METHOD:-scram-sha-256}" >>"$PGDATA/pg_hba.conf"
    # As in the official image, a first server runs on the socket alone, and is then stopped.
    pg_ctl start --wait --options="$(printf '%q ' "${@:2}" -c listen_addresses=)"
    [ "$database" = postgres ] || createdb --username="$user" "$database"
    for file in /docker-entrypoint-initdb.d/*.sql; do
        psql --username="$user" --dbname="$database" --set=ON_ERROR_STOP=1 --file="$file"
    done
    pg_ctl stop --wait --mode=fast
fi
exec "$@"
