# A sandbox image with a desktop, for x86-64 and ARM. See docs/desktop.md.
# BASE is an Ubuntu or Debian image, and NODE one that has Node and npm in /usr/local.
ARG BASE=ubuntu:24.04
ARG NODE=node:22-bookworm-slim

FROM ${NODE} AS node

FROM ${BASE}
USER root
COPY --from=node /usr/local /usr/local

RUN apt-get update \
  && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
    ca-certificates curl git nano procps python3 libatomic1 \
    tigervnc-standalone-server x11-xkb-utils openbox xterm tesseract-ocr \
    fonts-dejavu-core fonts-noto-core fonts-noto-color-emoji fonts-wqy-microhei \
  && rm -rf /var/lib/apt/lists/*

# Ubuntu's Chromium is a snap, which can't run in a container. Playwright publishes one for both architectures.
ARG PLAYWRIGHT=1.66.1
RUN apt-get update \
  && if [ -e /etc/lsb-release ]; then \
    PLAYWRIGHT_BROWSERS_PATH=/opt/browsers npx --yes playwright-core@${PLAYWRIGHT} install --with-deps --no-shell chromium \
    && ln -s "$(find /opt/browsers -type f -name chrome)" /usr/local/bin/chromium; \
  else \
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends chromium; \
  fi \
  && chromium --version \
  && rm -rf /var/lib/apt/lists/* /root/.npm

LABEL proofloop.desktop=1

# For a container that is run by hand. In a sandbox, the engine watches the desktop itself.
HEALTHCHECK --interval=60s --timeout=20s CMD ["bash", "-c", "\
  coproc Xvnc -displayfd 1 -rfbport -1 -nolisten tcp -rfbunixpath /tmp/.health -terminate; \
  read -t 10 -u $COPROC display && DISPLAY=:$display xterm -e true && chromium --version"]
