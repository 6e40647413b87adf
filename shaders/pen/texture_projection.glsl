// Projects a [texture] layer's series onto the surface at the 2x2 output pixels at TEXEL.
#include "api/wobble.glsl"
#include "pen/texture_index.glsl"
#if Layer.projection == uv
#include "surface/uv_frame.glsl"
#endif

vec3 ANGLES = Layer.angle + vec3(Layer.turn.x, 0, Layer.turn.y);
mat2 FACE_AXES[3] = compute_face_axes(ANGLES, Layer.cross);

ColorQuad compute_texture_ink() {
    const float NOISE_SIZE = max(100.0, 0.2 * TILE_SIZE), CHART_SOFTNESS = 0.1;
    const float BLEND_GAIN = 0.2; // offsets the sharpening, which would lighten the strokes where two charts blend
    const vec2 SHARPENING_RANGE = vec2(0.02, 0.85);
    ChartOptions options = ChartOptions(TILE_SIZE, Layer.tiling, ANGLES, Layer.cross, false, false);
#if !Layer.tiling
    options.tiling = 0.0; // a literal, so that the compiler drops the other branch
#endif
#if Layer.projection == screen
    SurfaceFrame frame = create_screen_frame(POSITION);
    options.tiling = 1.0 / TILE_SIZE;
#elif Layer.projection == uv
    SurfaceFrame frame = load_uv_frame(POSITION);
#else
    SurfaceFrame frame = load_surface_frame(POSITION);
#endif
    Anchor anchor = frame.anchor;
    // Slanted strokes in the sky would look like rain.
    options.uses_floor_angle = frame.is_distant;
    vec4 noise = sample_world_space_noise(anchor.point, NOISE_SIZE * anchor.size, derive_seed(30));
    // The sway is a displacement of the anchor's space, so that it turns with the surface.
    anchor.point += (Layer.sway * anchor.size) * noise.yzw;
    anchor = offset_anchor(anchor, compute_wobble(POSITION).zw);
#if Layer.retile && Wobble.amount
    vec4 random = HASH_SCALE * hash_to_vec4(hash(get_wobble_seed()));
    float tile_scale = 1.0 + Layer.retile * random.x;
    vec2 tile_offset = random.yz;
#else
    const float tile_scale = 1.0;
    const vec2 tile_offset = vec2(0);
#endif

    ChartBlend blend = begin_chart_blend(noise.x, CHART_SOFTNESS);
    ColorQuad ink = to_color_quad(vec3(0));
#if !Layer.normal_map || Layer.follow == light
    Quad index = compute_series_index();
#endif
    do {
        Chart chart = get_next_chart(blend, anchor, options, FACE_AXES);
#if Layer.normal_map && Layer.follow == view
        Quad index = compute_normal_mapped_index(chart);
#endif
        chart = scale_chart(chart, tile_scale * vec2(1, TEXTURE_SIZE.x / TEXTURE_SIZE.y));
        chart.uv += tile_offset;
        ink += sample_series(chart, index) * (chart.weight * (1.0 + BLEND_GAIN * CRISPNESS * (1.0 - chart.weight)));
    } while (has_next_chart(blend));
    return CRISPNESS > 0.0
               ? to_color_quad(lerp(ink[0], smoothstep(SHARPENING_RANGE.x, SHARPENING_RANGE.y, ink[0]), CRISPNESS))
               : ink;
}
