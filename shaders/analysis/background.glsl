// Decides what the background is, from the shot profile, so that the answer is the same on every frame.
#include "api/camera.glsl"

// Whether nothing was rendered behind the geometry. Unlike a night sky or a fade, that is drawn as paper.
bool is_background_blank() {
#if Background.mode == paper
    return true;
#elif Background.mode == sky
    return false;
#else
    const float MIN_RENDERED_LUMA = 3e-4;
    return luma(Camera.background_color) < MIN_RENDERED_LUMA;
#endif
}

// 1 for a sky, which is drawn with its variation, and 0 for a plain backdrop, which is one quiet wash or paper.
float get_sky_weight() {
#if Background.mode == auto
    // A constant world is a sky too if it has a color, and a ground lies below it.
    const vec2 SKY_VARIATION = vec2(0.015, 0.03), SKY_SATURATION = vec2(0.25, 0.4);
    float saturation =
        1.0 - min_component(Camera.background_color + 1e-9) / max_component(Camera.background_color + 1e-9);
    float weight = max(linearstep(SKY_VARIATION.x, SKY_VARIATION.y, Camera.background_variation),
                       Camera.scene_scale > 0.0 ? linearstep(SKY_SATURATION.x, SKY_SATURATION.y, saturation) : 0.0);
    return is_background_blank() ? 0.0 : weight;
#elif Background.mode == sky
    return 1.0;
#else
    return 0.0;
#endif
}

// The lightness, as sqrt(luma), at which a plain backdrop is drawn. One that is nearly black stays dark.
float lighten_backdrop(float lightness) {
    const float PALE_DENSITY = 0.27;
#if Background.mode == plain
    const float PALE_WEIGHT = 1.0;
#else
    const vec2 NIGHT_LIGHTNESS = vec2(0.13, 0.2);
    float PALE_WEIGHT = smoothstep(NIGHT_LIGHTNESS.x, NIGHT_LIGHTNESS.y, lightness);
#endif
    return lerp(lightness, max(1.0 - PALE_DENSITY * (1.0 - lightness), lightness), PALE_WEIGHT);
}

// The factor from the background's beauty to the color that it is drawn in. Being constant, it lets a fade fade.
float get_background_gain() {
    float lightness = sqrt(luma(Camera.background_color)) + 1e-4;
    return square(lerp(lighten_backdrop(lightness) / lightness, 1.0, get_sky_weight()));
}

// The linear color to draw for the background's `beauty`. White is bare paper.
vec3 compute_drawn_background(vec3 beauty) { return is_background_blank() ? vec3(1) : beauty * get_background_gain(); }
ColorQuad compute_drawn_background(ColorQuad beauty) {
    return beauty * (is_background_blank() ? 0.0 : get_background_gain()) + float(is_background_blank());
}
