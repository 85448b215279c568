# See docs/deployment.md. Settings go in a file called .env beside this one.
x-socialminer: &socialminer
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 1m
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://socialminer:${POSTGRES_PASSWORD:-socialminer}@postgres/socialminer
    REDIS_URL: redis://redis:6379/0
    SOCIALMINER_URL: ${SOCIALMINER_URL:-http://localhost:8000}
    # The port is published on loopback only, so only a proxy on this machine reaches it. "*" counts only with https.
    SOCIALMINER_PROXY: ${SOCIALMINER_PROXY:-*}
  volumes:
    - data:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *socialminer
    command: socialminer serve --host 0.0.0.0 --port 8000
    ports: ["127.0.0.1:8000:8000"]
  compute:
    <<: *socialminer
    command: socialminer worker --queue compute
  fetch:
    <<: *socialminer
    command: socialminer worker --queue fetch
  beat:
    <<: *socialminer
    command: socialminer beat

  # Neither of these publishes a port.
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: socialminer
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-socialminer}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username socialminer
      interval: 2s
      retries: 30
  redis:
    image: redis:8
    restart: unless-stopped
    command: redis-server --save "" # It only wakes workers, and holds nothing worth keeping.

volumes:
  data:
  postgres:
