# Build from the repository's root:
#   docker build -f docker/Dockerfile -t signalctl .
#   docker build -f docker/Dockerfile -t signalctl:cluster --target cluster .
#   docker build -f docker/Dockerfile -t signalctl:train --target train .

# Versions are not pinned here: Debian drops a package's old one at each security fix, and pyproject.toml has Python's.
# hadolint global ignore=DL3008,DL3013

FROM debian:bookworm-slim AS system
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3 tini libatomic1 libexpat1 libx11-6 libxext6 libxrender1 \
    && rm -rf /var/lib/apt/lists/*

FROM system AS build
WORKDIR /libgl
# SUMO links libGL but never draws here. Installing libgl1 would bring Mesa and LLVM, so it is only unpacked.
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3-venv ca-certificates \
    && apt-get download libgl1 libglx0 libglvnd0 \
    && for package in ./*.deb; do dpkg-deb --extract "$package" .; done \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/signalctl
ENV PATH=/opt/signalctl/bin:$PATH
WORKDIR /source
COPY . .
# SUMO's two wheels carry the same shared libraries.
RUN pip install --no-cache-dir . && hardlink --ignore-time --quiet /opt/signalctl
RUN find /opt/signalctl -type d -name tests -prune -exec rm -r {} +

FROM build AS build-cluster
RUN pip install --no-cache-dir ".[cluster]"

FROM build-cluster AS build-train
# PyPI's torch would bring gigabytes of CUDA.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-cache-dir --index-url "$TORCH_INDEX" "torch>=2.4" \
    && pip install --no-cache-dir ".[train]"

FROM system AS base
COPY --from=build /libgl/usr/lib /usr/lib
# Without ray_bootstrap_config.yaml, a Ray head asks cloud metadata services where it is. With usage statistics off,
# it still reports that they are off, unless it has no address to report to.
RUN ldconfig \
    && useradd --uid 1000 --create-home signalctl \
    && echo "{}" > /home/signalctl/ray_bootstrap_config.yaml \
    && chmod 1777 /home/signalctl \
    && install -d -o signalctl -g signalctl /data
ENV PATH=/opt/signalctl/bin:$PATH \
    HOME=/home/signalctl \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL=""
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["tini", "--", "signalctl"]
CMD ["--help"]

# Each image ends with a short run, which tests it and leaves compiled code in a cache that any user can extend.

FROM base AS train
COPY --from=build-train /opt/signalctl /opt/signalctl
RUN umask 000 && signalctl run junction --end 60 --out /tmp/trial && rm -r /tmp/trial

FROM base AS cluster
COPY --from=build-cluster /opt/signalctl /opt/signalctl
RUN umask 000 && signalctl run junction --end 60 --out /tmp/trial && rm -r /tmp/trial

FROM base AS run
COPY --from=build /opt/signalctl /opt/signalctl
RUN umask 000 && signalctl run junction --end 60 --out /tmp/trial && rm -r /tmp/trial
