# The bundled registry's server: MLflow, with the drivers for PostgreSQL and S3.
#
#   docker build --tag headsmith-mlflow:0.1.0 k8s/images/mlflow
ARG BASE=python:3.11-slim-bookworm
FROM ${BASE}

ENV PATH=/opt/venv/bin:$PATH
COPY requirements.txt /opt/
RUN --mount=type=secret,id=pip,target=/etc/pip.conf \
    python3 -m venv /opt/venv && pip install --no-cache-dir --requirement /opt/requirements.txt

ENV HOME=/tmp MLFLOW_DISABLE_TELEMETRY=true
USER 10001:10001
WORKDIR /tmp
EXPOSE 5000
