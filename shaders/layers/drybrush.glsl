// A fast, dry brush skips parts of the paper's grain, in large, light areas such as the ground and the sky.
#pragma layer drybrush wet "Breaks up the wet layers before it along the paper's grain"
#pragma param amount number 0.42 range=0..1 "How much of the painting shows dry brush"
#pragma param projection enum brush choices=brush,surface,screen,uv \
    "What its brush marks are attached to; brush uses brush.projection"

#include "paint/inputs.glsl"
#if Layer.projection != brush
#include "paint/layer_marks.glsl"
#endif

void draw(inout Composite composite) {
#if Layer.projection == brush
    WashMarks marks = shared_marks;
#else
    WashMarks marks = sample_layer_marks(Target.layer_marks);
#endif
    const vec2 LIT_STOPS = vec2(-4, 0);
    const float MAX_STROKE = 1.4, LIGHT_WEIGHT = 7.2, SOFTNESS = 0.3;
    // In standard deviations of the grain.
    float threshold = 5.2 - 5.0 * Layer.amount + 0.6 * paper.water +
                      2.0 * scene.haze + 3.5 * mean(scene.darkness) - 0.4;
    threshold += 3.0 * (1.0 - scene.uniformity + scene.curvature + scene.backdrop);
    Quad dryness = 1.7 * min(marks.strokes, MAX_STROKE) + paper.dry_grain +
                   LIGHT_WEIGHT * linearstep_range(LIT_STOPS, scene.light);
    remove_pigment(composite, soft_threshold(dryness - (LIGHT_WEIGHT + threshold), SOFTNESS));
}
