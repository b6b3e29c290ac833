#!/bin/sh
# Tells Spark which GPUs this machine has.
addresses=$(nvidia-smi --query-gpu=index --format=csv,noheader | awk -F, '$1 ~ /^[0-9]+$/ { printf "%s\"%s\"", comma, $1; comma = "," }')
printf '{"name": "gpu", "addresses": [%s]}\n' "$addresses"
