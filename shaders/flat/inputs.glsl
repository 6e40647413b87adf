// The values that the [flat], [shadow], [fresnel] and [brushes] layers share, at the 2x2 output pixels at TEXEL.
#include "analysis/haze.glsl"
#include "api/pigment.glsl"
#include "api/wobble.glsl"
#include "flat/encoding.glsl"
#include "paper/paper.glsl"
#pragma prepare prepare_flat_inputs

// Most are interpolated from Target.flat_context.
struct FlatInputs {
    Quad pooling_noise, border_noise; // of low and of high frequency
    float wetness_noise;
    vec2 offset_noise; // displaces edges
    Quad smooth_stops;
    float light_gradient; // in stops per texel of flat_context
    vec2 light_tint;
    float planarity;
    float noise_sigma; // of the denoised light, in stops
    vec4 wobble;       // see compute_wobble
    Quad paper_height;
    float haze; // 0 to 1
};

// Only prepare_flat_inputs writes it, before the first layer.
FlatInputs flat_inputs;

// Extrapolates a value of `target` to each pixel of the quad, with its derivatives per texel.
#define extrapolate_to_quad(target, value, dx, dy) \
    ((value) + ((dx) * QUAD_X + (dy) * QUAD_Y) * (get_extent(target).y / float(Output.size.y)))

void prepare_flat_inputs(inout Composite composite) {
    const vec2 POOL_RANGE = vec2(-2.8, 1.8);
    BilinearSample8 texel = resample_with_gradient(Target.flat_context);
    FlatContext center = unpack_flat_context(texel.first.value, texel.second.value);
    FlatContext dx = unpack_flat_context(texel.first.dx, texel.second.dx);
    FlatContext dy = unpack_flat_context(texel.first.dy, texel.second.dy);
    float noise_stops = load_channels_clamped(Target.light_noise, get_source_texel(Target.light_noise)).noise_stops;
    float haze = compute_haze(Quad(max_component(load(GBuffer.inverse_depth, get_source_quad(0))))).x;
    flat_inputs = FlatInputs(extrapolate_to_quad(Target.flat_context, center.pooling, dx.pooling, dy.pooling),
                             extrapolate_to_quad(Target.flat_context, center.detail.x, dx.detail.x, dy.detail.x),
                             center.wetness, center.detail,
                             extrapolate_to_quad(Target.flat_context, center.stops, dx.stops, dy.stops),
                             length(vec2(dx.stops, dy.stops)), center.tint, center.planarity,
                             RESIDUAL_NOISE * noise_stops, compute_wobble(POSITION), load_paper_height(), haze);
    composite.pool_depth = smoothstep(POOL_RANGE.x, POOL_RANGE.y, center.pooling);
}
