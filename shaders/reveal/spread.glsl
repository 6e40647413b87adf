// Reveals a wet layer: paint spreads from points that the brush touches one after another, with a darker front.

// Most pixels are reached at middle times. This is about the inverse of their distribution, so that the painted area
// grows evenly with the progress. It runs from 0 to 1.
Quad equalize_progress(Quad progress) {
    const vec2 MAIN_RANGE = vec2(0.27, 0.66);
    Quad late = progress * progress, early = (1.0 - progress) * (1.0 - progress);
    late *= late * late;
    early *= early * early;
    return lerp(MAIN_RANGE.x, MAIN_RANGE.y, progress) - MAIN_RANGE.x * early * early +
           (1.0 - MAIN_RANGE.y) * late * late;
}

// `before` is the composite without the layer.
void reveal_wet_layer(inout Composite composite, Composite before, Quad progress) {
    const float DARK_DELAY = 0.2, FRONT_WIDTH = 0.06, FRONT_GAIN = 0.9;
    ColorQuad added = composite.pigment - before.pigment;
    // Dark shapes are reached later, so the front runs along their borders instead of across them.
    Quad density = abs(luma(added));
    Quad arrival = load(Target.wash_arrival, TEXEL);
    float softness = 0.002 + 0.4 * estimate_gradient(arrival);
    arrival = lerp(arrival, density / (density + 0.35), DARK_DELAY);
    Quad age = equalize_progress(progress) + FRONT_WIDTH * progress * progress - arrival;
    Quad hidden = 1.0 - saturate(age * (0.5 / softness)) * step(1e-6, progress);
    hidden *= 1.0 - step(1.0, progress);
    Quad front = saturate(1.0 - age * (1.0 / FRONT_WIDTH));
    front *= front * FRONT_GAIN * (1.0 - hidden);

    for (int i = 0; i < 3; i++)
        composite.pigment[i] += front * max(added[i], 0.0) - hidden * added[i];
    composite.custom_rim_pigment = lerp(composite.custom_rim_pigment, before.custom_rim_pigment, hidden);
    composite.extra_rim = lerp(composite.extra_rim, before.extra_rim, hidden);
    composite.pool_depth = lerp(composite.pool_depth, before.pool_depth, mean(hidden));
}
