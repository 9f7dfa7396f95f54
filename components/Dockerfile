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

# Which build of torch: `cpu`, or a CUDA one such as `cu130`. Empty takes pip's default, which on
# Linux is for CUDA and brings its libraries.
ARG TORCH=
# The index that has that build, if pip's own settings don't. PyTorch's install page gives it.
ARG TORCH_INDEX=

# The libraries come first, so that a change of code rebuilds one small layer.
WORKDIR /opt/source
COPY constraints.txt pyproject.toml ./
RUN --mount=type=secret,id=pip,target=/etc/pip.conf \
    pip install --no-cache-dir --no-deps ${TORCH_INDEX:+--index-url $TORCH_INDEX} \
        "$(grep '^torch==' constraints.txt)${TORCH:++$TORCH}" && \
    python3 -c "import sys, tomllib; \
print(*tomllib.load(sys.stdin.buffer)['project']['dependencies'], sep='\n')" \
        <pyproject.toml >requirements.txt && \
    pip install --no-cache-dir --constraint constraints.txt --requirement requirements.txt

COPY . .
RUN --mount=type=secret,id=pip,target=/etc/pip.conf pip install --no-cache-dir --no-deps .

ENV HOME=/home/headsmith PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /home/headsmith
