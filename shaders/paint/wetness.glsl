// Two weights from 0 to 1 that derive from water.wetness.

// 0 on dry paper, where no edge bleeds.
float DAMP_WEIGHT = min(8.0 * Water.wetness, 1.0);
// Rises from a wetness of 0.5 to 1, where the wettest areas lose their edges entirely. Code under the same #if
// is scaled by it, so that the image is continuous in the wetness.
#if Water.wetness > 0.5
float SOAK_WEIGHT = saturate(2.0 * Water.wetness - 1.0);
#else
const float SOAK_WEIGHT = 0.0;
#endif
