# shellcheck shell=bash
# The set-up that the scripts share. Source it from the root of the repository.
# It stays within bash 3.2, which is what macOS has.

say() { printf '%s\n' "$*" >&2; }
die() { say "error: $*"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }
is_root() { [ "$(id -u)" = 0 ]; }

as_root() {
    if is_root; then "$@"; else sudo "$@"; fi
}

# sudo may ask for a password only if someone is there to type it.
can_use_apt() {
    have apt-get || return 1
    is_root && return
    have sudo || return 1
    sudo -n true 2>/dev/null && return
    [ -t 0 ] && say "To install what is missing with apt, sudo needs your password." && sudo -v
}

# Installs packages without starting their services, now or at the next boot.
apt_install() {
    say "Installing with apt: $*"
    # shellcheck disable=SC2016 # The root shell expands these.
    as_root bash -euc '
        policy=/usr/sbin/policy-rc.d
        if [ ! -e "$policy" ]; then
            trap "rm -f $policy" EXIT
            printf "#!/bin/sh\nexit 101\n" >"$policy"
            chmod +x "$policy"
        fi
        new_units=
        for unit in postgresql.service rabbitmq-server.service epmd.service epmd.socket prometheus.service pgbouncer.service; do
            [ -e "/lib/systemd/system/$unit" ] || new_units="$new_units $unit"
        done
        export DEBIAN_FRONTEND=noninteractive
        apt-get update -qq
        apt-get install -qq --yes --no-install-recommends "$@"
        for unit in $new_units; do
            systemctl disable "$unit" >/dev/null 2>&1 || true
        done
    ' apt_install "$@" >&2
}

need_toolchain() {
    have cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    have cargo || die "cargo is missing. Install Rust 1.94 or later, for example with rustup."
    have "${CC:-cc}" && return
    can_use_apt || die "a C compiler is missing. Install gcc or clang (macOS: xcode-select --install)."
    apt_install gcc libc6-dev
}

# `installed` looks for the servers in the same places as testkit/src/installed.rs.
prefixes() {
    local folder
    [ -z "${ONCEWARD_SERVERS_PREFIX:-}" ] || printf '%s\n' "$ONCEWARD_SERVERS_PREFIX"
    while read -r -d : folder; do
        printf '%s\n' "${folder%/*}"
    done <<<"$PATH:"
    printf '%s\n' /usr /usr/lib/postgresql/* /usr/pgsql-* \
        {/opt/homebrew,/usr/local,/home/linuxbrew/.linuxbrew}/opt/{postgresql*,rabbitmq}
}

installed() {
    local prefix
    while read -r prefix; do
        case $1 in
        postgres) [ -x "$prefix/bin/initdb" ] && [ -x "$prefix/bin/postgres" ] ;;
        rabbitmq)
            [ -f "$prefix/lib/rabbitmq/sbin/rabbitmq-env" ] ||
                [ -f "$prefix/lib/rabbitmq/bin/rabbitmq-env" ] ||
                [ -f "$prefix/sbin/rabbitmq-env" ]
            ;;
        esac && return
    done <<<"$(prefixes)"
    return 1
}

# Prints the image that variable $1 names, or else its default in compose.yaml.
image_of() {
    if [ -n "${!1:-}" ]; then echo "${!1}"; else sed -n "s/.*{$1:-\(.*\)}.*/\1/p" compose.yaml; fi
}

# Whether a container engine has that image, or can pull it.
image_available() {
    local image
    image=$(image_of "$1")
    have docker && docker info >/dev/null 2>&1 || return 1
    docker image inspect "$image" >/dev/null 2>&1 && return
    say "Pulling $image"
    docker pull --quiet "$image" >/dev/null 2>&1 && return
    say "The container engine could not pull $image."
    return 1
}

# Whether the testkit can start server $1. If variable $2 names an image, only that will do.
can_start() {
    if [ -n "${!2:-}" ]; then
        image_available "$2" || die "$2 names ${!2}, which no container engine here has."
    else
        installed "$1" || image_available "$2"
    fi
}

# Where micromamba puts the servers. Under root, they go outside /root, which the
# unprivileged user who runs PostgreSQL cannot enter.
cache_prefix() {
    if is_root; then
        echo /var/cache/onceward/servers
    else
        echo "${XDG_CACHE_HOME:-$HOME/.cache}/onceward/servers"
    fi
}

# Installs the newest supported servers into the prefix $1, with any further packages.
conda_forge() {
    say "Installing PostgreSQL and RabbitMQ from conda-forge into $1"
    micromamba create --yes --quiet --root-prefix "$(cache_prefix)-packages" --prefix "$1" \
        --override-channels --channel conda-forge 'postgresql=18' 'rabbitmq-server=4.2' "${@:2}" >&2
}

install_servers() {
    local server packages=()
    if can_use_apt; then
        for server; do
            case $server in
            postgres) packages+=(postgresql) ;;
            rabbitmq) packages+=(rabbitmq-server) ;;
            esac
        done
        apt_install "${packages[@]}"
    elif have brew && ! is_root; then
        packages=("${@/postgres/postgresql@18}")
        say "Installing with Homebrew: ${packages[*]}"
        brew install "${packages[@]}" >&2
    elif have micromamba; then
        ONCEWARD_SERVERS_PREFIX=$(cache_prefix)
        export ONCEWARD_SERVERS_PREFIX
        conda_forge "$ONCEWARD_SERVERS_PREFIX"
        touch "$ONCEWARD_SERVERS_PREFIX/.complete"
    else
        die "found no way to install: $*. Do one of these, and run this again:
  - set DATABASE_URL and AMQP_URL to running servers;
  - install PostgreSQL and RabbitMQ;
  - install Docker, Homebrew or micromamba (which needs no root)."
    fi
}

# Makes sure that the testkit will find both servers.
need_servers() {
    local missing=()
    if [ -z "${ONCEWARD_SERVERS_PREFIX:-}" ] && [ -f "$(cache_prefix)/.complete" ]; then
        ONCEWARD_SERVERS_PREFIX=$(cache_prefix)
        export ONCEWARD_SERVERS_PREFIX
    fi
    [ -n "${DATABASE_URL:-}" ] || can_start postgres ONCEWARD_POSTGRES_IMAGE || missing+=(postgres)
    [ -n "${AMQP_URL:-}" ] || can_start rabbitmq ONCEWARD_RABBITMQ_IMAGE || missing+=(rabbitmq)
    [ ${#missing[@]} = 0 ] || install_servers "${missing[@]}"
}

# Makes sure that the console's tests will find a browser to drive.
need_browser() {
    have chromedriver && return
    can_use_apt || die "the console's tests need Chrome or Chromium, and its chromedriver on PATH."
    apt_install chromium chromium-driver
}

# Makes sure that the tests will find `ps` and `pg_dump`, which containers do not bring along.
need_test_tools() {
    have pg_dump || installed postgres || install_servers postgres
    have ps && return
    can_use_apt || die "the tests need ps. Install procps."
    apt_install procps
}

# Installs PgBouncer and openssl if they are missing. The tests of production set-ups use them.
need_production_tools() {
    local missing=()
    have pgbouncer || [ -x /usr/sbin/pgbouncer ] || missing+=(pgbouncer)
    have openssl || missing+=(openssl)
    [ ${#missing[@]} != 0 ] || return 0
    if can_use_apt; then
        apt_install "${missing[@]}"
    elif have brew && ! is_root; then
        brew install "${missing[@]}" >&2
    else
        say "warning: some tests will fail until you install: ${missing[*]}"
    fi
}

# Installs promtool, which checks the alert rules. conda-forge's Prometheus lacks it.
need_promtool() {
    have promtool && return
    can_use_apt || die "promtool is missing. Install Prometheus (macOS: brew install prometheus)."
    apt_install prometheus
}

need_docker() {
    docker info >/dev/null 2>&1 || die "this needs the docker command, and an engine that answers it."
}

# Sets the profile, the version and the one target folder of the scripts that make and check packages.
# shellcheck disable=SC2034 # Those scripts use them.
need_release_settings() {
    need_toolchain
    profile=${ONCEWARD_PROFILE:-release}
    version=$(cargo pkgid --package onceward | sed 's/.*[#@]//')
    CARGO_TARGET_DIR=$(cargo metadata --no-deps --format-version 1 |
        sed 's/.*"target_directory":"\([^"]*\)".*/\1/')
    export CARGO_TARGET_DIR
    programs=$CARGO_TARGET_DIR/${profile/#dev/debug}
    dist=$CARGO_TARGET_DIR/dist
    archive=onceward-$version-$(rustc -vV | sed -n 's/^host: //p')
    [ "$profile" = release ] || archive=$archive-$profile
}
