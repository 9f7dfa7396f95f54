# Serves any release: a pod fetches the Bento, which brings its own code and models.
#
#   docker build --file services/Dockerfile --tag headsmith-service:0.1.0 .
ARG BASE=python:3.11-slim-bookworm
FROM ${BASE}

ENV PATH=/opt/venv/bin:$PATH
COPY constraints.txt /opt/
RUN --mount=type=secret,id=pip,target=/etc/pip.conf \
    python3 -m venv /opt/venv && \
    pip install --no-cache-dir --constraint /opt/constraints.txt \
        bentoml boto3 fastapi joblib numpy onnxruntime pydantic \
        regex s3fs sentencex starlette tokenizers

# For the init container, which works in this folder. It is kept off Python's path, so that the
# service can only ever import its release's code.
COPY src/headsmith /opt/fetch/headsmith
COPY services/headsmith_services /opt/fetch/headsmith_services

ENV HOME=/tmp BENTOML_DO_NOT_TRACK=True DO_NOT_TRACK=1 PYTHONUNBUFFERED=1
# Otherwise BentoML restarts a worker that can't load its release for ever, and never exits.
ENV BENTOML_CONTAINERIZED=true
USER 10001:10001
EXPOSE 3000
