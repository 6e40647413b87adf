/* Lists what `pass:` can select. */
#pragma once

#include "passes/pass_bindings.h"

/* Returns the names of the shot's layers that are neither a pass nor a Cryptomatte. `bindings` owns them. */
GPtrArray *hw_list_mask_layers(const HwPassBindings *bindings);
