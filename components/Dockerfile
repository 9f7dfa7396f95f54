# Runs every step of the pipeline.
#
#   docker build --file components/Dockerfile --tag headsmith-pipeline:0.1.0 .
ARG BASE=python:3.11-slim-bookworm
FROM ${BASE}

RUN apt-get update && \
    apt-get install --yes --no-install-recommends git && \
    rm -r /var/lib/apt/lists/* && \
    groupadd --gid 10001 headsmith && \
    useradd --uid 10001 --gid 10001 --create-home headsmith && \
    python3 -m venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH

# `cpu`, or a CUDA build such as `cu130`, which brings the CUDA libraries with it.
ARG TORCH=cpu
# Empty to look only where pip's own settings say.
ARG TORCH_INDEX=https://download.pytorch.org/whl/${TORCH}

# The libraries come first, so that a change of code rebuilds one small layer.
WORKDIR /opt/source
COPY constraints.txt pyproject.toml ./
RUN --mount=type=secret,id=pip,target=/etc/pip.conf \
    pip install --no-cache-dir --no-deps ${TORCH_INDEX:+--index-url $TORCH_INDEX} \
        "$(grep '^torch==' constraints.txt)+$TORCH" && \
    python3 -c "import sys, tomllib; \
print(*tomllib.load(sys.stdin.buffer)['project']['dependencies'], sep='\n')" \
        <pyproject.toml >requirements.txt && \
    pip install --no-cache-dir --constraint constraints.txt --requirement requirements.txt

COPY . .
RUN --mount=type=secret,id=pip,target=/etc/pip.conf pip install --no-cache-dir --no-deps .

ENV HOME=/home/headsmith PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /home/headsmith
