# Tailrace and PostgreSQL on one machine, with the port published on loopback only.
# TAILRACE_AUTH_SECRET is required, since a container cannot tell who else can reach it.
services:
  tailrace:
    build: .
    environment:
      TAILRACE_DATABASE_URL: postgresql://tailrace@postgres/tailrace
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
      TAILRACE_AUTH_SECRET: ${TAILRACE_AUTH_SECRET:?set TAILRACE_AUTH_SECRET}
    ports:
      - 127.0.0.1:7280:7280
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: tailrace
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tailrace]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  data:
