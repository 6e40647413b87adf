// The index into a [texture] layer's series at the 2x2 output pixels at TEXEL, from the tone or the viewing angle.
#include "api/resample.glsl"
#include "pen/texture_series.glsl"

#if Layer.follow == view
#include "api/facing.glsl"

Quad normals_to_index(ColorQuad normals) {
    const vec3 STARTS = Layer.thresholds, ENDS = vec3(STARTS.yz, 1);
    Quad grazing = compute_grazing(multiply(inversesqrt(dot_colors(normals, normals) + 1e-6), normals));
    Quad steps = Quad(0);
    for (int i = 0; i < 3; i++)
        steps += saturate((grazing - STARTS[i]) * (1.0 / max(ENDS[i] - STARTS[i], 1e-4)));
    return steps * float(IMAGE_COUNT - 1) * (1.0 / 3.0);
}

#if Layer.normal_map
Quad compute_normal_mapped_index(Chart chart) {
    // The world directions of the chart's x and y. Its y runs down, and the map's green points up.
    Anchor world = compute_world_anchor(POSITION, 1.0, compute_depth_slope(mean(resample_normals()), POSITION));
    mat2x3 tangents = mat2x3(world.dx, world.dy) * (1.0 / world.size) * inverse(chart.jacobian * TILE_SIZE);
    chart = scale_chart(chart, get_aspect_scale(Layer.normal_map) / Layer.normal_scale);
    mat4x3 texels;
    float level = compute_mip_level(chart, Layer.normal_map);
    for (int i = 0; i < 4; i++)
        texels[i] = 2.0 * textureLod(Layer.normal_map, vec3(get_chart_pixel(chart, i), 0), level).rgb - 1.0;
    ColorQuad map = transpose(texels);
    ColorQuad tilt = multiply(map[0], normalize(tangents[0])) - multiply(map[1], normalize(tangents[1]));
    return normals_to_index(multiply(map[2], resample_normals()) + Layer.normal_strength * tilt);
}
#else
Quad compute_series_index() { return normals_to_index(resample_normals()); }
#endif

bool needs_ink() { return max_component(resample(GBuffer.coverage)) > 0.0; }
#else
#include "api/gbuffer.glsl"
#include "pen/sky_darkness.glsl"

Quad load_series_darkness(ivec2 quad) {
    Quad tone = load_channels(Target.denoised_tone, quad).tone;
    Quad darkness = saturate((Tone.white - tone) * precompute(1 / (Tone.white - Tone.black))) *
                    compute_sky_gain(tone, compute_geometry_mask(load(GBuffer.inverse_depth, quad))) *
                    (1.0 - load_channels(Target.thin_marks, quad).paper);
#if Target.foliage_cover
    darkness *= 1.0 - load_channels(Target.foliage_cover, quad).coverage;
#endif
    return darkness;
}

Quad compute_series_index() { return min(resample_with(load_series_darkness), 1.0) * float(IMAGE_COUNT) - 1.0; }

bool needs_ink() { return max_component(compute_series_index()) > -1.0; }
#endif
