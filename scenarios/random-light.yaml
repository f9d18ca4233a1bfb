format_version: 1
name: random-light
description: A small random town under light load for 40 minutes, as the pretrained policy learns on.
generate: { kind: random, load: light, duration_s: 2400 }
