/* Selects a job's audio track: that of --audio, else that of an input video. */
#pragma once

#include "job/job.h"

/* Sets the `audio_path` and `audio_start_seconds` of the job's spec. The frames and the frame rate must be resolved. */
void hw_resolve_job_audio(HwJob *job);
