# Tandem with a PostgreSQL beside it. docs/deployment.md says how to set the two passwords.
name: tandem

services:
  tandem:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    environment:
      DATABASE_URL: postgres://tandem:${TANDEM_DB_PASSWORD:?set it to letters and digits}@postgres/tandem
      TANDEM_PUBLIC_URL: ${TANDEM_PUBLIC_URL:-http://localhost:3000}
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      # Holds secret.key, which seals model keys.
      - data:/var/lib/tandem
    depends_on:
      postgres:
        condition: service_healthy
    # Tandem takes up to 20 s to store running turns.
    stop_grace_period: 25s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    # No newer than the pg_dump in Tandem's image.
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it for the superuser}
      TANDEM_DB_PASSWORD: ${TANDEM_DB_PASSWORD:?set it to letters and digits}
    # Statements and their errors would put users' text in the log.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    configs:
      - source: role
        target: /docker-entrypoint-initdb.d/tandem.sql
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which stays closed until the role is made.
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, postgres]
      interval: 5s
      start_period: 60s

configs:
  role:
    content: |
      \getenv password TANDEM_DB_PASSWORD
      CREATE ROLE tandem LOGIN PASSWORD :'password';
      CREATE DATABASE tandem OWNER tandem;

volumes:
  data:
  postgres:
