// Precedes every pass.
#include "api/math.glsl"
#include "api/packing.glsl"
#include "api/texture_access.glsl"
#include "api/fixed16.glsl"

// The hash of --seed.
uniform uint SEED;
