// The simplified scene at the 2x2 output pixels at TEXEL. Weights are from 0 to 1. paint/inputs.glsl writes `scene`
// before the first layer, and layers only read it.
#include "analysis/background.glsl"
#include "paint/paper_state.glsl"

struct PaintScene {
    // The local color, as absorbances.
    ColorQuad dry_absorbance;      // before bleeding
    vec3 center_absorbance;        // its mean over the quad
    ColorQuad diffused_absorbance; // as if all the paper were wet
    ColorQuad absorbance;          // after bleeding
    Quad gray;                     // its smallest component, in the light's color
    Quad darkness;                 // that of a gray of equal luminance: 0 for white, about 1.7 for black
    float chroma_darkness;         // the darkness that `chroma` adds, over its luma
    float total_darkness;          // the mean darkness, plus that of the missing light
    ColorQuad chroma;              // the remainder, as it is mixed on the palette
    vec3 pale_side_absorbance;     // on the paler side of an edge
    float uniformity; // 1 inside a large area of one color

    // The light, in stops.
    Quad light;              // from full sun
    float light_gradient;    // its change per pixel: the least softness of an edge without aliasing
    float min_edge_width;    // large where the light is too even or too noisy to threshold
    float wet_edge_width;    // the additional softness of a strong edge on a small rounded form
    float edge_jitter_scale; // small in even light, where a given offset in stops moves an edge far
    vec3 light_tint;         // the absorbance of the light's color, relative to a white of equal luma
    Quad glint;              // positive on a specular highlight

    Quad background;
    float diffused_background;  // as if all the paper were wet
    float backdrop;             // 1 where the background is plain, and not a sky
    float silhouette;           // 1 where the background meets geometry
    vec3 silhouette_absorbance; // of the background there

    // Thin features.
    Quad line_darkness;     // in stops, relative to both sides
    Quad wire;              // the coverage of a wire
    Quad contour;           // crosses 0 at silhouettes and creases
    float contour_crossing; // how far it reaches to both sides of 0 nearby; negative if it does not cross
    float major_edge;       // 1 at an edge between two large shapes
    Quad seam;              // 1 on a strong color edge, and 0 about two pixels away
    Quad gap_minus_wire;    // positive where the washes on the two sides do not meet
    float overlap;          // positive where they overlap

    float haze, foliage;
    float facing_up;   // the z of the normal
    float non_diffuse; // 1 on metal, glass and emitters
    float foreground;  // 1 near the silhouette of an object in front of another
    float light_variation; // 1 where the light varies much nearby, as beside a cast shadow
    float tight_curvature; // 1 on a small rounded form
    float curvature;   // 1 on a smooth, rounded form, where blooms, holes and hue variation are suppressed
} scene;

// The value at the center of a quad over which it is linear.
float get_center_value(Quad value) { return 0.5 * (value.x + value.w); }

// Returns the stops to add to the light.
Quad load_surface_attributes(inout Composite composite) {
    BilinearSample8 surface_sample = sample_with_gradient(Target.surface_attributes, lookup.color_uv);
    SurfaceAttributes center = unpack_center(Target.surface_attributes, surface_sample);
    SurfaceAttributesQuads pixels = unpack_pixels(Target.surface_attributes, surface_sample);
    scene.haze = get_center_value(pixels.haze);
    scene.foliage = decode_minuend(get_center_value(pixels.foliage_minus_foreground));
    scene.foreground = decode_subtrahend(get_center_value(pixels.foliage_minus_foreground));
    scene.facing_up = get_center_value(pixels.facing_up);
    scene.uniformity = center.uniformity;
    shared_marks.hue_noise = center.hue_noise;
    shared_marks.water_noise = center.water_noise;

    const float NON_DIFFUSE_POOL_DEPTH = 0.8;
    // The paper's texture dithers the texels' edges.
    vec2 dither = 1.6 * CANVAS_PIXEL * vec2(paper.wet_grain.x, paper.height.w - paper.height.y);
    ShadingAttributes shading = sample_channels_nearest(Target.shading_attributes, lookup.color_uv + dither);
    scene.light_tint = Pigments.light * (1.0 - 0.7 * scene.foliage) * decode_light_tint(shading.light_tint);
    scene.non_diffuse = shading.non_diffuse;
    scene.major_edge = shading.major_edge;
    composite.pool_depth = lerp(composite.pool_depth, NON_DIFFUSE_POOL_DEPTH, 0.6 * scene.non_diffuse) *
                           (0.85 + 0.15 * scene.uniformity - min(2.2 * scene.haze, 0.5));
    scene.min_edge_width = shading.min_edge_width;
    scene.edge_jitter_scale = shading.edge_jitter_scale;
    shading.curvature *= 1.0 - scene.foliage;
    scene.curvature = min(shading.curvature, 1.0);
    scene.tight_curvature = shading.curvature - scene.curvature;
    scene.light_variation = saturate(3.0 * shading.edge_jitter_scale - 0.9);
    scene.overlap = shading.overlap;
    return pixels.exposure_offset;
}

// Snaps each pixel's color to one side of its edge, so that washes are sharp at any output size.
void load_local_color() {
    const float SHARPNESS = clamp(Output.scale, 0.4, 1.0), SIDE_DISTANCE = clamp(1.7 / GBuffer.scale, 3.4, 8.0);
    const vec3 EDGE_WEIGHTS = vec3(0.3, 0.55, 0.55); // decide which side of a color edge is the darker
    const vec2 SILHOUETTE_CONTRAST = vec2(0.1, 0.4), SNAPPED_SQUARED_CONTRAST = vec2(0.015, 0.05);
    const vec2 SEAM_SQUARED_CONTRAST = vec2(0.07, 0.15), SEAM_GRADIENT = vec2(0.15, 0.25);
    vec2 uv = lookup.color_uv;
    TexelWindow window = load_window(Target.paint_shapes, uv);
    PaintShapesQuads shapes = unpack_window(Target.paint_shapes, window);
    scene.gap_minus_wire = shapes.gap_minus_wire;

    Quad darkness = shapes.absorbance * EDGE_WEIGHTS;
    float diagonal = darkness.w - darkness.x, antidiagonal = darkness.y - darkness.z;
    vec2 across = vec2(diagonal + antidiagonal, diagonal - antidiagonal);
    across *= inversesqrt(square(across) + 4e-6) * SIDE_DISTANCE * CANVAS_PIXEL;
    PaintShapes pale_side = sample_channels_nearest(Target.paint_shapes, uv - across);
    PaintShapes dark_side = sample_channels_nearest(Target.paint_shapes, uv + across);
    scene.pale_side_absorbance = pale_side.absorbance;
    scene.silhouette_absorbance =
        pale_side.background > dark_side.background ? pale_side.absorbance : dark_side.absorbance;
    scene.silhouette = linearstep_range(SILHOUETTE_CONTRAST, abs(pale_side.background - dark_side.background));

    // `t` is 0 on the pale side, and 1 on the dark side.
    vec3 edge_step = dark_side.absorbance - pale_side.absorbance,
         projection = edge_step * (1.0 / (square(edge_step) + 1e-4));
    Quad t = shapes.absorbance * projection - dot(pale_side.absorbance, projection);
    Quad snapped_t = soft_threshold(t - 0.5 + 0.02 * paper.wet_grain, 0.21 / SHARPNESS);
    // Only the component along the step changes, so a thin object between the two sides keeps its color.
    scene.dry_absorbance =
        shapes.absorbance +
        multiply(snapped_t - saturate(t), edge_step * linearstep_range(SNAPPED_SQUARED_CONTRAST, square(edge_step)));
    scene.center_absorbance = mean(scene.dry_absorbance);
    scene.seam = (1.0 - abs(2.0 * t - 1.0)) * linearstep_range(SEAM_SQUARED_CONTRAST, square(edge_step)) *
                 linearstep_range(SEAM_GRADIENT, estimate_gradient(t) * Output.scale);
    scene.background = soft_threshold(shapes.background - 0.55, 0.15 / SHARPNESS);
    scene.backdrop = max_component(scene.background) > 0.0 ? 1.0 - get_sky_weight() : 0.0;
}

// Returns the diffused light, in stops times LIGHT_PER_STOP.
float load_diffused_scene() {
    BilinearSample8 diffused_sample = sample_along_flow(Target.diffused, 1.0);
    Diffused center = unpack_center(Target.diffused, diffused_sample);
    DiffusedQuads pixels = unpack_pixels_along_flow(Target.diffused, diffused_sample, 1.0);
    scene.diffused_background = center.background;
    // On soaked paper, pools and blooms spread across folds and clutter.
    float spread = SOAK_WEIGHT * (1.0 - mean(scene.background));
    shared_marks.pools =
        lerp(shared_marks.pools, 0.6 * center.pools + 0.5 * shared_marks.jitter.x, spread * paper.dissolve);
    shared_marks.blooms = lerp(shared_marks.blooms, pixels.blooms, spread) + SOAK_WEIGHT * lookup.front_noise;
#if Water.wetness > 0.5
    scene.diffused_absorbance = lerp(to_color_quad(center.absorbance), pixels.absorbance, SOAK_WEIGHT);
#else
    scene.diffused_absorbance = to_color_quad(center.absorbance);
#endif
    return center.light;
}

void load_light_and_thin_features(Quad exposure_offset, float diffused_light) {
    const vec2 SHADOW_STOPS = vec2(-0.6, -1.3), NON_LAWN_NORMAL_Z = vec2(1.05, 0.75);
    TexelWindow window = load_window(Target.paint_shapes, lookup.light_uv);
    PaintShapesQuads shapes = unpack_window(Target.paint_shapes, window);
    // Unless the paper is soaked, only the inside of a shadow dissolves, and its outline remains.
    float max_stops = max(max_component(shapes.light), diffused_light * (1.0 / LIGHT_PER_STOP));
    float dissolve = paper.dissolve * max(0.7 * SOAK_WEIGHT, linearstep_range(SHADOW_STOPS, max_stops));
    dissolve *= 1.0 - 0.7 * scene.foreground;
    float retention = 1.0 - (0.7 + SOAK_WEIGHT * (0.25 - 0.4 * paper.detail)) * dissolve;
    float sharpness = max(retention, 0.8 * scene.foliage);
    scene.line_darkness = decode_minuend(shapes.line_minus_glint) * lerp(retention, 1.0, 0.4 - 0.4 * SOAK_WEIGHT);
    scene.glint = shapes.line_minus_glint * (scene.haze - 1.0);
    scene.contour = shapes.contour;
    scene.wire = decode_subtrahend(scene.gap_minus_wire) * retention;
    scene.light = sharpness * shapes.light + (1.0 - sharpness) * (1.0 / LIGHT_PER_STOP) * diffused_light +
                  exposure_offset - min(0.75 * scene.line_darkness, 0.35);

    // The contours of leaves, and dabs, roughen the edges of the clumps.
    scene.light += scene.foliage * (linearstep_range(NON_LAWN_NORMAL_Z, scene.facing_up) *
                                        (0.8 * shapes.contour + 0.14 * retention * shared_marks.dabs) + 0.05);
    // Deepens the shade in foliage, so that it spans two or three glazes.
    scene.light += 0.9 * scene.foliage * clamp(scene.light + 0.7, -1.1, 0.0);
    scene.light_gradient = estimate_gradient(scene.light);
    // A small rounded form is shaded wet. Hard edges would slide over it as it turns.
    const float WET_EDGE_PIXELS = 10.0, MAX_WET_EDGE_STOPS = 0.55;
    scene.wet_edge_width = DAMP_WEIGHT * scene.tight_curvature * (1.0 - max(scene.non_diffuse, scene.foliage)) *
                           min(WET_EDGE_PIXELS * Output.scale * scene.light_gradient, MAX_WET_EDGE_STOPS);

    vec4 neighbors; // above, left, right and below
    for (int i = 0; i < 4; i++)
        neighbors[i] = unpack_paint_shapes(window.texels[2 * i + 1]).contour;
    scene.contour_crossing = min(max_component(neighbors), -min_component(neighbors));
}
