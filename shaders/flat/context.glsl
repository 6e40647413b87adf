// Gathers the smooth values that the layers interpolate, so that each corner takes one load.
#pragma pass canvas/8
#pragma target flat_context fixed16x8
#pragma channel float pooling // as in flat_noise
#pragma channel float wetness
#pragma channel vec2 detail
#pragma channel float stops // as in flat_smooth_light
#pragma channel vec2 tint
#pragma channel float planarity // as in flat_planarity

void main() {
    const float CURVED_GAIN = 0.6; // on a rounded form, strong pools would read as stains
    FlatNoise noise = load_channels(Target.flat_filled_noise, TEXEL);
    FlatSmoothLight light = load_channels(Target.flat_smooth_light, TEXEL);
    float planarity = load_channels(Target.flat_planarity, TEXEL).weight, gain = lerp(CURVED_GAIN, 1.0, planarity);
    store_channels(flat_context, FlatContext(gain * noise.pooling, gain * noise.wetness, noise.detail, light.stops,
                                             light.tint, planarity));
}
