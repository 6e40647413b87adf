// Dries the result of paint/wet.glsl onto the image: edge darkening (rims), granulation, and a soft limit on density.
#include "api/compositor.glsl"
#include "paint/encoding.glsl"

// In quads: about two canvas pixels.
int RIM_RADIUS = max(int(Output.scale + 0.5), 1);

// The rim pigment of the quads to the left, to the right, above and below.
vec4 load_rim_neighbors() {
    vec4 neighbors;
    for (int i = 0; i < 4; i++) {
        ivec2 direction = ivec2(i == 1, i == 3) - ivec2(i == 0, i == 2);
        neighbors[i] = load_channels_clamped(Target.rim_pigment, TEXEL + RIM_RADIUS * direction).absorbance;
    }
    return neighbors;
}

Quad blur_rim_pigment(float center, vec4 neighbors) {
    // A pixel's weights for the nearer and the farther neighbor on each axis.
    const vec2 WEIGHTS = RIM_RADIUS > 1 ? vec2(0.27, 0.17) : Output.scale > 0.7 ? vec2(0.32, 0.13) : vec2(0.25, 0.03);
    return WEIGHTS.x * (neighbors.xyxy + neighbors.zzww) + WEIGHTS.y * (neighbors.yxyx + neighbors.wwzz) +
           (1.0 - 2.0 * (WEIGHTS.x + WEIGHTS.y)) * center;
}

// The layers compute densities per quad, so a graded wash has steps, which would dry into a grid of rims. Returns the
// correction that gives the quad the slope of its neighbors (a minmod limiter), where that slope is gentle.
Quad compute_slope_correction(Quad rim_pigment, float center, vec4 neighbors) {
    const vec2 GENTLE_SLOPE = vec2(0.12, 0.06);
    vec2 backward = (center - neighbors.xz) * (0.5 / float(RIM_RADIUS));
    vec2 forward = (neighbors.yw - center) * (0.5 / float(RIM_RADIUS));
    vec2 slope = vec2(dot(rim_pigment, QUAD_X), dot(rim_pigment, QUAD_Y));
    vec2 missing_slope =
        max(min(backward, forward) - max(slope, 0.0), 0.0) + min(max(backward, forward) - min(slope, 0.0), 0.0);
    missing_slope *= linearstep_range(GENTLE_SLOPE, abs(backward + forward));
    return missing_slope.x * QUAD_X + missing_slope.y * QUAD_Y;
}

void apply(inout Composite composite) {
    composite.opacity = Quad(1);
    WetPigment wet = load_channels(Target.wet_pigment, TEXEL);
    ColorQuad absorbance =
        ColorQuad(decode_absorbance(wet.red), decode_absorbance(wet.green), decode_absorbance(wet.blue));
    float center = load_channels(Target.rim_pigment, TEXEL).absorbance, pool_depth = extract_pool_depth(center);
    vec4 neighbors = load_rim_neighbors();
    Quad rim_pigment = 2.0 * decode_absorbance(wet.half_rim_pigment);
    Quad correction = compute_slope_correction(rim_pigment, center, neighbors);
    Quad wet_density = mean_absorbance(absorbance);
    Quad dry_density = max(wet_density + correction * saturate(8.0 * wet_density), 0.0);

    // Darks stay transparent, most of all between the pools. A saturated pigment already transmits its own hue.
    const float COMPRESSION_KNEE = 0.2;
    Quad excess = Water.transparency * max(min_component(absorbance) - COMPRESSION_KNEE, 0.0);
    dry_density /= 1.0 + excess * (1.8 - 1.0 * pool_depth) * (1.0 + 0.5 * excess);
#if Water.rim
    // Unsharp masks at two scales. The bias keeps rounding errors from becoming rims.
    const float BLUR_BIAS = 1.015;
    rim_pigment += correction;
    Quad narrow_rim =
        1.55 * min(Output.scale + 0.25, 1.0) * saturate(rim_pigment - BLUR_BIAS * blur_rim_pigment(center, neighbors));
    Quad wide_rim = saturate(rim_pigment - sample_channels(Target.blurred_rim_pigment, UV).absorbance);
    Quad rim = narrow_rim + 0.45 * wide_rim;
    dry_density += Water.rim * (1.2 * rim / (1.0 + 2.5 * rim) + 0.25 * min(excess, 0.6) * narrow_rim) *
                   saturate(30.0 * wet_density);
#endif
    Quad gain = dry_density / (wet_density + 1e-4);
    absorbance = multiply(gain, absorbance);
#if Water.granulation && Paper.grain
    const vec3 GRANULATION_WEIGHTS = vec3(1.15, 1, 0.8); // blue pigments, which absorb red, granulate most
    const float MAX_THINNING = 0.75;
    Quad grain = 8.0 * load_channels(Target.sediment, TEXEL).density - 4.0;
    grain *= 0.17 * Water.granulation * compute_granulation_gain(pool_depth) / (1.0 + 0.15 * gain * wet_density);
    absorbance = multiply(absorbance, multiply(max(grain, -MAX_THINNING), GRANULATION_WEIGHTS) + 1.0);
#endif
    multiply_color(composite,
                   ColorQuad(absorbance_to_transmittance(absorbance[0]), absorbance_to_transmittance(absorbance[1]),
                             absorbance_to_transmittance(absorbance[2])));
}
