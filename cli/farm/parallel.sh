#!/bin/bash
# Renders the chunks with GNU parallel, and joins them.
#
#   parallel.sh FIRST LAST SIZE VIDEO RENDER-ARGUMENT...
#   PARALLEL='--jobs 8' parallel.sh 1001 1240 40 shot.mp4 'shot.####.exr' -p watercolor --threads 4
#
# GNU parallel reads its options from $PARALLEL. After a failure, repeat the command: up-to-date chunks are skipped.
set -euo pipefail

chunk_script=$(dirname -- "$0")/chunk.sh
chunk_count=$("$chunk_script" count "$@")
# Arguments are passed on stdin, because parallel expands {} and evaluates {= Perl =} in the command itself.
for ((index = 0; index < chunk_count; index++)); do
    printf '%s\0' "$chunk_script" "$index" "$@"
done | PARALLEL="--jobs 25% ${PARALLEL:-}" parallel --null --max-replace-args $(($# + 2)) --halt soon,fail=1 bash
"$chunk_script" join "$@"
