/* Finds the sequence that a numbered still is a frame of. */
#pragma once

#include "passes/pass_bindings.h"

/* Returns a HwSource for each source of the passes, in which each numbered file is replaced by its sequence. Returns
 * null unless `bindings` are a still whose numbered files have one number, and all have siblings. */
GPtrArray *hw_open_sibling_sources(const HwPassBindings *bindings);
