#!/bin/bash
# Submits a Slurm job array with one task per chunk, and a join job that depends on it. Prints both job IDs.
#
#   slurm.sh FIRST LAST SIZE VIDEO RENDER-ARGUMENT...
#   slurm.sh 1001 1240 40 shot.mp4 'shot.####.exr' -p watercolor
#
# $HATCHWASH_CPUS is the CPU count of each task (default 2). sbatch's variables, such as SBATCH_PARTITION, apply.
# After a failure, submit the same job again: up-to-date chunks are skipped.
set -euo pipefail

# Prints the lower of the cluster's MaxArraySize and SchedulerParameters=max_array_tasks.
get_max_array_size() {
    scontrol show config | sed -nE 's/^(MaxArraySize *= *|SchedulerParameters.*max_array_tasks=)([0-9]+).*/\2/Ip' |
        sort -n | sed -n 1p
}

chunk_script=$(dirname -- "$0")/chunk.sh
chunk_count=$("$chunk_script" count "$@")
max_array_size=$(get_max_array_size)
if ((max_array_size == 0)); then
    echo "slurm.sh: this cluster disables job arrays (MaxArraySize is 0); run parallel.sh in one job instead" >&2
    exit 2
elif ((chunk_count > max_array_size)); then
    echo "slurm.sh: $chunk_count chunks exceed this cluster's limit of $max_array_size tasks per job array" \
        "(MaxArraySize, max_array_tasks); use larger chunks, by raising SIZE" >&2
    exit 2
fi

# As an argument, the audio file also reaches jobs that do not inherit the environment (SBATCH_EXPORT=NONE).
set -- "${@:1:4}" ${HATCHWASH_AUDIO:+--audio "$HATCHWASH_AUDIO"} "${@:5}"
array_id=$(sbatch --parsable --job-name=hatchwash --array="0-$((chunk_count - 1))" \
    --cpus-per-task="${HATCHWASH_CPUS:-2}" --requeue "$chunk_script" task "$@")
array_id=${array_id%%;*}
join_id=$(sbatch --parsable --job-name=hatchwash-join --dependency="afterok:$array_id" --kill-on-invalid-dep=yes \
    "$chunk_script" join "$@")
echo "$array_id ${join_id%%;*}"
