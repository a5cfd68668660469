# Proofloop itself: `serve` by default, or any other command. See docs/operations.md.
# BASE is any Debian or Ubuntu image with npm and Node 20.19 or later.
ARG BASE=node:22-bookworm-slim

FROM ${BASE}

RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
  && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/proofloop
COPY . .
RUN node scripts/setup.mjs && rm -rf apps/web/.next/cache && npm cache clean --force
RUN sh docker/gather-sandbox-files.sh /opt/proofloop

ENV PROOFLOOP_HOME=/var/lib/proofloop PROOFLOOP_HOST=0.0.0.0
EXPOSE 3000
ENTRYPOINT ["node", "/opt/proofloop/dist/cli.js"]
CMD ["serve"]
