# Stand-ins for the published images, with the variables, paths, users and signals of each that
# Onceward relies on. scripts/stand-ins builds them. They are for tests only.
ARG DEBIAN

# For `postgres`, laid out as its version 18 is: the volume is the data folder's grandparent.
FROM ${DEBIAN} AS postgres
RUN rm -rf /var/lib/postgresql/* && chmod 1777 /var/lib/postgresql \
    && mkdir /docker-entrypoint-initdb.d \
    && echo "listen_addresses = '*'" >>/usr/share/postgresql/15/postgresql.conf.sample
ENV PATH=/usr/lib/postgresql/15/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    PGDATA=/var/lib/postgresql/15/docker LANG=C.UTF-8
COPY postgres.sh /usr/local/bin/docker-entrypoint.sh
VOLUME /var/lib/postgresql
EXPOSE 5432
STOPSIGNAL SIGINT
ENTRYPOINT ["docker-entrypoint.sh"]
CMD ["postgres"]

# For `rabbitmq`. The broker itself reads RABBITMQ_DEFAULT_USER and RABBITMQ_DEFAULT_PASS.
FROM ${DEBIAN} AS rabbitmq
RUN rm -rf /etc/rabbitmq /var/lib/rabbitmq \
    && install -d -m 1777 -o rabbitmq -g rabbitmq /etc/rabbitmq /etc/rabbitmq/conf.d /var/lib/rabbitmq \
    && cd /etc/rabbitmq/conf.d \
    && printf 'loopback_users.guest = false\nlog.console = true\n' >10-defaults.conf \
    && echo 'management_agent.disable_metrics_collector = true' >20-metrics.conf \
    && echo '[rabbitmq_prometheus].' >../enabled_plugins
ENV PATH=/usr/lib/rabbitmq/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    HOME=/var/lib/rabbitmq LANG=C.UTF-8 RUNNING_UNDER_SYSTEMD=true
COPY rabbitmq.sh /usr/local/bin/docker-entrypoint.sh
VOLUME /var/lib/rabbitmq
EXPOSE 4369 5671 5672 15691 15692 25672
ENTRYPOINT ["docker-entrypoint.sh"]
CMD ["rabbitmq-server"]

# For distroless `cc`: the C libraries, the CAs and an account, with no shell.
FROM ${DEBIAN} AS libraries
RUN mkdir -p /out/etc && install -d -m 1777 /out/tmp \
    && cp --dereference --parents --target-directory /out /etc/ssl/certs/ca-certificates.crt \
        /lib/*-linux-gnu/lib[cm].so.6 /lib/*-linux-gnu/libgcc_s.so.1 \
        "$(ldd /bin/true | grep -o '/lib[^ ]*/ld-linux[^ ]*')" \
    && echo 'nonroot:x:65532:65532::/home/nonroot:/sbin/nologin' >/out/etc/passwd

FROM scratch AS base
COPY --from=libraries /out /
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt
USER 65532
