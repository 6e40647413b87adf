#!/bin/bash
# Runs one step of a chunked render. slurm.sh and parallel.sh schedule the steps.
#
#   chunk.sh STEP FIRST LAST SIZE VIDEO RENDER-ARGUMENT...
#
# Frames FIRST to LAST are split into chunks of SIZE frames, which are written to the directory VIDEO.chunks. STEP is
#   count   validate the job, save the shot profile in VIDEO.shot.json, and print the number of chunks
#   N       render the chunk with the zero-based index N, unless it is up to date
#   task    the same, with Slurm's array index
#   join    concatenate the chunks into VIDEO, and add the audio of --audio or $HATCHWASH_AUDIO
# $HATCHWASH is the program, if it is not on the PATH.
set -euo pipefail

fail() {
    echo "chunk.sh: $1" >&2
    exit 2
}

fail_with_usage() {
    fail "$1; the arguments are FIRST LAST SIZE VIDEO RENDER-ARGUMENT..."
}

# Prints $2 without leading zeros, which the shell would read as octal. $1 names the argument.
parse_integer() {
    [[ $2 =~ ^(-?)0*([0-9]{1,9})$ ]] || fail_with_usage "$1 is '$2', which is not an integer"
    echo "${BASH_REMATCH[1]}${BASH_REMATCH[2]}"
}

# Sets render_arguments, audio_arguments and has_shot_file. Audio is added by the join, which discards that of the
# chunks.
parse_render_arguments() {
    render_arguments=()
    has_shot_file=
    audio_arguments=(${HATCHWASH_AUDIO:+--audio "$HATCHWASH_AUDIO"})
    while (($#)) && [[ $1 != -- ]]; do
        [[ $1 != --shot && $1 != --shot=* ]] || has_shot_file=1
        case $1 in
        --audio=*) audio_arguments=("$1") ;;
        --audio)
            (($# > 1)) || fail "--audio requires a file"
            audio_arguments=("$1" "$2")
            shift
            ;;
        --frames | --frames=*) fail "--frames conflicts with each chunk's range; set FIRST and LAST instead" ;;
        -o | --output | --output=*) fail "${1%%=*} conflicts with each chunk's file; set VIDEO instead" ;;
        --report | --report=*) fail "--report would be overwritten by every chunk; remove it" ;;
        --dry-run | --watch | --help | -h) fail "$1 produces no chunk to join; remove it, or run hatchwash directly" ;;
        *) render_arguments+=("$1") ;;
        esac
        shift
    done
    render_arguments+=("$@")
}

# Sets chunk_frames and chunk_path for the chunk with index $1.
select_chunk() {
    local start=$((first_frame + $1 * chunk_size))
    chunk_frames=$start-$((start + chunk_size > last_frame ? last_frame : start + chunk_size - 1))
    chunk_path=$video_path.chunks/frames_$chunk_frames.${video_path##*.}
}

(($# >= 6)) || fail_with_usage "too few arguments"
step=$1
first_frame=$(parse_integer FIRST "$2")
last_frame=$(parse_integer LAST "$3")
chunk_size=$(parse_integer SIZE "$4")
video_path=$5
shift 5
((chunk_size > 0 && last_frame >= first_frame)) || fail_with_usage "SIZE must be at least 1, and LAST at least FIRST"
[[ ${video_path,,} =~ \.(mp4|mov|mkv|webm)$ ]] || fail_with_usage "VIDEO must end with .mp4, .mov, .mkv or .webm"
[[ $video_path != *"{preset}"* ]] || fail "VIDEO cannot contain {preset}; submit one job per preset"
parse_render_arguments "$@"
hatchwash=${HATCHWASH:-hatchwash}
profile_path=$video_path.shot.json
chunk_count=$(((last_frame - first_frame) / chunk_size + 1))

case $step in
count)
    # A report is also a shot file.
    "$hatchwash" render --dry-run --report "$profile_path" --frames "$first_frame-$last_frame" -o "$video_path" \
        "${audio_arguments[@]}" "${render_arguments[@]}" >&2
    echo "$chunk_count"
    ;;
join)
    chunk_paths=()
    for ((index = 0; index < chunk_count; index++)); do
        select_chunk "$index"
        chunk_paths+=("$chunk_path")
    done
    exec "$hatchwash" join --frames "$first_frame-$last_frame" -o "$video_path" "${audio_arguments[@]}" \
        -- "${chunk_paths[@]}"
    ;;
*)
    [[ $step != task ]] || step=$SLURM_ARRAY_TASK_ID
    index=$(parse_integer STEP "$step")
    ((index >= 0 && index < chunk_count)) || fail "STEP is $index, but the chunks are 0 to $((chunk_count - 1))"
    select_chunk "$index"
    [[ $has_shot_file || ! -e $profile_path ]] || render_arguments=(--shot "$profile_path" "${render_arguments[@]}")
    exec "$hatchwash" render --skip-existing --frames "$chunk_frames" -o "$chunk_path" \
        ${SLURM_CPUS_PER_TASK:+--threads "$SLURM_CPUS_PER_TASK"} "${render_arguments[@]}"
    ;;
esac
