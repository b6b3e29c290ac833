# An image that holds all that train.py needs, and runs offline and read-only. Building it takes no GPU.
# The Python version has to be the one that the second line of accelrun.lock names.
ARG BASE=docker.io/library/python:3.12-slim
FROM $BASE

COPY vendor/accelrun-*.whl /opt/wheels/
RUN python3 -m pip install --no-cache-dir /opt/wheels/accelrun-*.whl

WORKDIR /app
ENV ACCELRUN_CACHE_DIR=/opt/accelrun ACCELRUN_LOCK=/app/accelrun.lock ACCELRUN_ISOLATED=1
# Only a change to the lock builds this large layer again.
COPY accelrun.lock .
RUN UV_NO_CACHE=1 accelrun install

COPY train.py .
# With no GPU, or with a package missing, the container fails at once.
ENV ACCELRUN_NO_INSTALL=1 ACCELRUN_DEVICE=gpu HOME=/tmp
USER 1000
ENTRYPOINT ["accelrun", "train.py"]
