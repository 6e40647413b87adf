// The exposure that brush.adapt applies: one value for the whole shot.
#include "api/camera.glsl"

// The factor on the light and the beauty.
float compute_exposure_gain() { return exp2(Brush.adapt * Camera.exposure); }
