format_version: 1
name: random-moderate
description: A small random town under moderate load for 40 minutes, as the pretrained policy learns on.
generate: { kind: random, load: moderate, duration_s: 2400 }
