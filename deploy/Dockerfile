# From the repository's root: docker build -f deploy/Dockerfile -t tandem .

FROM rust:1.95-trixie AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends nodejs npm \
    && rustup target add wasm32-unknown-unknown
WORKDIR /src
COPY . .
ENV CARGO_TARGET_DIR=/target
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/target \
    tarball=$(scripts/package) && mkdir /out && tar -xzf "$tarball" -C /out --strip-components=1

FROM debian:trixie-slim
# The major version is fixed, because a private cluster opens only with the one that made it.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl postgresql-common tini \
        pandoc poppler-utils poppler-data fonts-dejavu-core \
    && echo 'create_main_cluster = false' >>/etc/postgresql-common/createcluster.conf \
    && apt-get install -y --no-install-recommends postgresql-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/tandem --shell /usr/sbin/nologin tandem \
    && install -d -o tandem -g tandem -m 700 /var/lib/tandem
COPY --from=build /out/tandem /usr/local/bin/
COPY --from=build /out/LICENSE-* /out/NOTICE.md /out/THIRD-PARTY.txt /usr/share/doc/tandem/

USER 10001:10001
WORKDIR /var/lib/tandem
ENV TANDEM_ADDR=0.0.0.0:3000 TANDEM_DATA=/var/lib/tandem
VOLUME /var/lib/tandem
EXPOSE 3000
HEALTHCHECK --timeout=5s --start-period=60s CMD curl -fsS --noproxy '*' "http://127.0.0.1:${TANDEM_ADDR##*:}/healthz" || exit 1
# tini reaps what a crashed Postgres leaves behind.
ENTRYPOINT ["tini", "--", "tandem"]
