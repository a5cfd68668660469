# A team on one Linux host. Settings go in docker/.env. See docs/operations.md.
name: proofloop

x-proofloop: &proofloop
  image: proofloop
  pull_policy: never
  init: true
  restart: unless-stopped
  # Longer than PROOFLOOP_DRAIN_SECONDS.
  stop_grace_period: 40s
  env_file: .env
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
    host-files: { condition: service_completed_successfully }
    sandbox-image: { condition: service_completed_successfully }

# Docker looks for a sandbox's folder on the host, so the path must be the same on both sides.
x-data: &data /var/lib/proofloop:/var/lib/proofloop

x-settings: &settings
  PROOFLOOP_DATABASE_URL: postgres://proofloop:${POSTGRES_PASSWORD}@postgres/proofloop
  PROOFLOOP_REDIS_URL: redis://redis
  PROOFLOOP_SECRET: ${PROOFLOOP_SECRET:?put one in docker/.env, made with openssl rand -hex 32}
  PROOFLOOP_URL: ${PROOFLOOP_URL:-http://localhost:3000}
  PROOFLOOP_SANDBOX: docker
  PROOFLOOP_SANDBOX_IMAGE: ${PROOFLOOP_SANDBOX_IMAGE:-proofloop-sandbox}

services:
  web:
    <<: *proofloop
    command: serve
    environment:
      <<: *settings
      PROOFLOOP_CONCURRENCY: "0"
    volumes:
      - *data
    ports:
      - ${PUBLISH:-127.0.0.1:3000}:3000
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *proofloop
    command: worker
    environment: *settings
    volumes:
      - *data
      - /var/run/docker.sock:/var/run/docker.sock
    deploy:
      replicas: ${WORKERS:-2}

  # Builds the product's image, and gives the host the files that are mounted into every sandbox.
  host-files:
    image: proofloop
    build: { context: .., dockerfile: docker/Dockerfile }
    network_mode: none
    entrypoint:
      - sh
      - -c
      # By renaming, because every `up` runs this, while workers may be starting sandboxes.
      - |
        set -e
        chmod 700 /var/lib/proofloop
        while read -r file; do
          install -D "$$file" "/host/$$file.new"
          mv "/host/$$file.new" "/host/$$file"
        done <sandbox-files.txt
    volumes:
      - /opt/proofloop:/host
      - *data

  # Only here to have the image built.
  sandbox-image:
    image: proofloop-sandbox
    build: { context: ., dockerfile: sandbox.Dockerfile }
    network_mode: none
    entrypoint: ["true"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: proofloop
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put one in docker/.env, made with openssl rand -hex 32}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets the database up listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=proofloop]
      interval: 2s
      retries: 30

  # It holds only wake-ups, which Postgres can make good, so nothing is saved.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  postgres:
