/* The public report. */
#pragma once

#include "job/report.h"

#include <hatchwash/job.h>

struct HatchwashReport {
    HwReport *report;
};

/* Returns null if `job` is null. */
const HwJob *hw_get_internal_job(const HatchwashJob *job);
