// The diffuse light and the beauty of a G-buffer quad: as rendered, unless a layer exports its own.
#include "api/gbuffer.glsl"

#if Target.relit_light
ColorQuad load_light(ivec2 quad) { return decode_radiance(load_channels_clamped(Target.relit_light, quad).radiance); }
ColorQuad load_beauty(ivec2 quad) { return decode_radiance(load_channels_clamped(Target.relit_beauty, quad).radiance); }
#else
ColorQuad load_light(ivec2 quad) { return decode_radiance(load_clamped(GBuffer.light, quad)); }
ColorQuad load_beauty(ivec2 quad) { return decode_radiance(load_clamped(GBuffer.beauty, quad)); }
#endif
