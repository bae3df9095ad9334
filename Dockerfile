FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/tailrace \
    && /opt/tailrace/bin/pip install --no-cache-dir --constraint constraints.txt .

# The image holds no PostgreSQL: give it TAILRACE_DATABASE_URL, and a key or --allow-anonymous.
FROM python:3.13-slim
RUN useradd --uid 10001 --create-home tailrace
COPY --from=build /opt/tailrace /opt/tailrace
USER 10001
ENV PATH=/opt/tailrace/bin:$PATH TAILRACE_HOST=0.0.0.0 TAILRACE_PORT=7280
EXPOSE 7280
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['TAILRACE_PORT'])); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["tailrace-server"]
CMD ["start"]
