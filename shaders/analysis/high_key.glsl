// Shading for pale surfaces in bright, soft light, such as clay or snow.
#include "api/camera.glsl"

// In a high-key shot, even the shadows of a pale surface are lighter than the white point. This stretches the shot's
// range of light over the range from a normal shadow to full light.
Quad stretch_high_key_light(Quad light_sqrt, Quad albedo) {
    const float SHADOW_SQRT = 0.6, KEY_SQRT = 0.86, MAX_SLOPE = 2.6, MIN_RATIO = 0.55;
    const vec2 PALE_ALBEDO = vec2(0.45, 0.7), RANGE_SQRT = vec2(0.01, 0.07);
    float key = sqrt(Camera.key_light), range = key - sqrt(Camera.shadow_light);
    float weight = float(Camera.shadow_light > 0.0) * linearstep(RANGE_SQRT.x, RANGE_SQRT.y, range);
    Quad stretched = KEY_SQRT + (light_sqrt - key) * min((KEY_SQRT - SHADOW_SQRT) / (range + 1e-3), MAX_SLOPE);
    return lerp(light_sqrt, clamp(stretched, MIN_RATIO * light_sqrt, light_sqrt),
                weight * linearstep(PALE_ALBEDO.x, PALE_ALBEDO.y, albedo));
}
