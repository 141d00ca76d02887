FROM python:3.12-slim
WORKDIR /opt/boundary-lab
ENV PORT=5006 ALLOWED_ORIGINS="" UV_NO_CACHE=1

COPY pyproject.toml uv.lock README.md LICENSE ./
COPY app app
COPY assets assets
COPY data data
RUN python -m venv .tools \
    && .tools/bin/pip install --quiet --no-cache-dir uv \
    && .tools/bin/uv sync --quiet --locked --no-dev --no-editable --compile-bytecode --python python \
    && rm -rf .tools build app assets data

USER nobody
EXPOSE 5006
HEALTHCHECK CMD .venv/bin/python -c "import urllib.request; urllib.request.urlopen('http://127.0.0.1:$PORT/health', timeout=5)"
CMD [".venv/bin/boundary-lab", "serve", "--address", "0.0.0.0"]
