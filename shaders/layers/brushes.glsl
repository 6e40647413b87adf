#pragma layer brushes wet "Four layers of brush marks, from the channels of one image"
#pragma param picture images builtin:brushes choices=builtin:brushes layout=channels \
    "An image with four brush textures in R, G, B and A; white is paint"
#pragma param colors colors "#d9b48a #9aa2c8 #c08c7c #7c7488" count=4 "Pigment of each texture"
#pragma param opacities vector "0.4 0.4 0.4 0.4" range=0..2 count=4 "Opacity of each texture"
#pragma param scales vector "1 1 1 1" range=0.05..20 count=4 vary=stepped \
    "Tile size of each texture, relative to \`size\`"
#pragma param local number 0 range=0..1 "How much the paint below replaces those pigments"
#pragma param projection enum surface choices=surface,screen,uv "The space that the marks are attached to"
#pragma param size number 600 range=8..8000 unit=px vary=stepped "Width of one tile"
#pragma param tiling number 0 range=0..1e6 unit="tiles per unit" vary=time \
    "If set, tiles have a fixed size on the surface, not in pixels"
#pragma param angle number 0 range=-360..360 unit=degrees "Counterclockwise rotation of the marks on walls"

#pragma pass canvas/4 sparse
#pragma target brush_textures r32i
#pragma channel unorm8x4 amounts // 0 to 1: the paint from each of the four textures
#include "surface/anchor_confidence.glsl"
#include "surface/chart.glsl"
#if Layer.projection == uv
#include "surface/uv_frame.glsl"
#endif

bool has_marks() {
    return load_channels(Target.flat_planarity, get_source_texel(Target.flat_planarity)).weight > 0.0 &&
           max_component(load(GBuffer.coverage, position_to_pixel(GRID_POSITION) >> 1)) > 0.0;
}

ivec4 compute_marks() {
    const vec4 SCALES = Layer.scales, OPACITIES = Layer.opacities;
    const float CHART_NOISE_GAIN = 0.4, CHART_SOFTNESS = 0.25;
    // A texel of this pass spans several pixels, so it takes a coarser mip level.
    const float FOOTPRINT = 3.0, TILE_SCALE = 0.3;
    vec2 position = snap_to_farthest_pixel(GRID_POSITION);
    ChartOptions options =
        ChartOptions(Layer.size, Layer.tiling, vec3(Layer.angle, Layer.angle, 0), 90.0, false, false);
#if Layer.projection == screen
    SurfaceFrame frame = create_screen_frame(position);
    options.tiling = 1.0 / Layer.size;
#elif Layer.projection == uv
    SurfaceFrame frame = load_uv_frame(position);
#else
    SurfaceFrame frame = load_surface_frame(position);
#endif
    Anchor anchor = offset_anchor(frame.anchor, GRID_POSITION - position);
    vec4 amounts = vec4(0);
    ChartBlend blend =
        begin_chart_blend(CHART_NOISE_GAIN * sample_channels(Target.flat_filled_noise, UV).wetness, CHART_SOFTNESS);
    do {
        Chart chart = get_next_chart(blend, anchor, options);
        for (int i = 0; i < 4; i++) {
            Chart scaled = scale_chart(chart, get_aspect_scale(Layer.picture) / SCALES[i]);
            float level = Layer.tiling > 0.0
                              ? compute_mip_level(scale_chart(scaled, vec2(FOOTPRINT)), Layer.picture)
                              : compute_fixed_mip_level(TILE_SCALE * Layer.size * SCALES[i], Layer.picture);
            if (OPACITIES[i] > 0.0)
                amounts[i] += chart.weight * textureLod(Layer.picture, vec3(fract(scaled.uv), 0), level)[i];
        }
    } while (has_next_chart(blend));
    // On leaves and other small objects, the marks would only be speckles.
    float confidence = frame.planarity * compute_anchor_confidence(position_to_pixel(position) >> 1);
    confidence *= sample_channels(Target.flat_planarity, UV).weight;
    return pack_brush_textures(BrushTextures(confidence * amounts));
}

void main() { DISPATCH_SPARSE(brush_textures, has_marks, compute_marks); }

#pragma draw
#include "api/grid.glsl"
#include "flat/inputs.glsl"

BilinearSample sample_amounts(vec2 uv) {
    vec4 corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = unpack_brush_textures(load_bilinear_corner(Target.brush_textures, uv, i)).amounts;
    return interpolate_bilinear(corners[0], corners[1], corners[2], corners[3],
                                fract(uv_to_texel_position(Target.brush_textures, uv)));
}

void draw(inout Composite composite) {
    const vec3 PIGMENTS[] = precompute(absorbance(Layer.colors));
    const float HAZE_FADE = 0.7, RIM = 1.5;
    BilinearSample texel = sample_amounts(UV + flat_inputs.wobble.zw * CANVAS_PIXEL);
    vec4 densities = Layer.opacities * texel.value * (1.0 - HAZE_FADE * flat_inputs.haze);
    vec3 absorbance = vec3(0);
    for (int i = 0; i < 4; i++)
        absorbance += densities[i] * PIGMENTS[i % PIGMENTS.length()];

    // The target is coarse, so a threshold on the total amount restores a mark's sharp edge.
    const float THRESHOLD = 0.16, SOFTNESS = 0.04, PAPER_WEIGHT = 0.02;
    float center_total = sum_components(texel.value);
    Quad total =
        extrapolate_to_quad(Target.brush_textures, center_total, sum_components(texel.dx), sum_components(texel.dy));
    Quad gain = soft_threshold(total - THRESHOLD + PAPER_WEIGHT * flat_inputs.paper_height, SOFTNESS) * (total + 0.15) /
                (center_total + 0.05);
    ColorQuad mixture =
        to_color_quad(absorbance * (1.0 - Layer.local)) + composite.pigment * (Layer.local * sum_components(densities));
    add_pigment(composite, gain * resample(GBuffer.coverage), mixture, RIM);
}
