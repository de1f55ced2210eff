# Clausewise for a team. Its secrets and address come from .env: see docs/guides/administrator/deploying.md.
name: clausewise

x-clausewise: &clausewise
  build:
    context: .
    args:
      WITH_SYNTAX: ${WITH_SYNTAX:-no}
  env_file:
    - path: .env
      required: false
  environment: &settings
    CLAUSEWISE_URL: ${CLAUSEWISE_URL:?set it to the public address, such as https://labels.example.org}
    CLAUSEWISE_SECRET_KEY: ${CLAUSEWISE_SECRET_KEY:?make one with openssl rand -hex 32}
    DATABASE_URL: postgres://clausewise@postgres:5432/clausewise
    # Apart from the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
    REDIS_URL: redis://redis:6379/0
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging: &logging
    driver: local # rotates, unlike the default
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  migrate:
    <<: *clausewise
    command: clausewise migrate
    restart: "no"
    # Backups and restores are run in this service too, and a restore keeps what it replaces.
    environment: &with-backups
      <<: *settings
      CLAUSEWISE_HOME: /backups
    volumes: &backups
      - backups:/backups
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *clausewise
    command: >-
      gunicorn clausewise.wsgi --bind 0.0.0.0:8000
      --workers ${WEB_PROCESSES:-2} --threads 12 --timeout 120 --keep-alive 30 --preload --no-control-socket
    ports:
      - ${LISTEN_ON:-127.0.0.1:8000}:8000
    stop_grace_period: 35s # gunicorn gives the requests in flight 30 s
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/health/")
      interval: 15s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *clausewise
    command: clausewise worker
    environment: *with-backups
    volumes: *backups
    deploy:
      replicas: ${WORKERS:-1}
    stop_grace_period: 60s
    healthcheck:
      test: celery --app clausewise.celery inspect ping --timeout 10 --destination "celery@$$(hostname)"
      interval: 60s
      timeout: 30s
      start_period: 30s

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: clausewise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
    volumes:
      - database:/var/lib/postgresql/data
    shm_size: 256mb
    restart: unless-stopped
    logging: *logging
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, clausewise]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    # Its messages only wake workers, so there is nothing to keep.
    command: [redis-server, --port, "6379", --save, ""]
    tmpfs: [/data]
    restart: unless-stopped
    logging: *logging
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

volumes:
  database:
  backups:
