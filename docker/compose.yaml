# DATA is the folder with study.yaml and its inputs; results go to DATA/results.
#
# On one machine:
#   docker compose -f docker/compose.yaml run --rm batch
# On a Ray head with workers:
#   export RAY_AUTH_TOKEN=$(openssl rand -hex 32)
#   docker compose -f docker/compose.yaml up -d ray-head ray-worker
#   docker compose -f docker/compose.yaml exec ray-head signalctl batch study.yaml --out results --cluster auto

name: signalctl

x-confined: &confined
  user: ${RUN_AS:-1000:1000}
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-ray: &ray
  <<: *confined
  image: signalctl:cluster
  build: {context: .., dockerfile: docker/Dockerfile, target: cluster}
  entrypoint: [tini, --, sh, -c]
  environment: [RAY_AUTH_MODE=token, RAY_AUTH_TOKEN]
  profiles: [cluster]
  networks: [ray]
  shm_size: 1gb

services:
  batch:
    <<: *confined
    image: signalctl
    build: {context: .., dockerfile: docker/Dockerfile, target: run}
    command: [batch, study.yaml, --out, results]
    network_mode: none
    volumes: ["${DATA:-./example}:/data"]

  ray-head:
    <<: *ray
    command:
      - >-
        exec ray start --block --head --port 6379 --node-ip-address "$$(hostname -i)"
        --num-cpus 0 --include-dashboard false --object-store-memory 500000000
    volumes: ["${DATA:-./example}:/data"]
    healthcheck:
      test: [CMD, ray, health-check, --address, "ray-head:6379"]
      interval: 10s
      start_period: 30s

  ray-worker:
    <<: *ray
    command:
      - >-
        exec ray start --block --address ray-head:6379 --node-ip-address "$$(hostname -i)"
        --object-store-memory 500000000
    cpus: ${WORKER_CPUS:-1}
    scale: ${WORKERS:-2}
    restart: on-failure
    depends_on:
      ray-head: {condition: service_healthy}

networks:
  # Whoever reaches a Ray port can run code, so none is published and this network has no way out.
  ray: {internal: true}
