// The keys that all layers have, and the code that follows each layer's own.
#pragma common dry wet lighting
#pragma param enabled boolean true "Whether the layer is drawn"
#pragma common dry wet
#pragma param before next_layer "" "Inserts this layer before another one"
#pragma param opacity number 1 range=0..1 "Opacity of the layer"
#pragma param only mask "" "Where the layer is drawn; empty for everywhere"
#pragma param except mask "" "Where the layer is not drawn"
#pragma param reveal number 1 range=0..1 "How much of the layer has been drawn: strokes grow, and washes spread"
#pragma param reveal_order mask "" "The area that is revealed first"
#pragma param wobble number 1 range=0..10 "Scales wobble.amount for this layer"

#if Minimum.reveal < 1
#include "api/reveal.glsl"
#if LayerRequested.custom_reveal
#elif Stage.wet
#include "reveal/spread.glsl"
#else
#include "reveal/scribble.glsl"
#endif
#endif

#if Changed.wobble
#include "api/wobble.glsl"
#endif

void apply(inout Composite composite) {
#if Changed.wobble
    wobble_scale = Layer.wobble;
    prepare_layers(composite);
#endif
    composite.opacity = Quad(Layer.opacity);
#if Layer.only
    composite.opacity *= resample(Layer.only);
#endif
#if Layer.except
    composite.opacity *= 1.0 - resample(Layer.except);
#endif

#if Minimum.reveal < 1
#if Layer.reveal_order
    Quad progress = compute_reveal_progress(Layer.reveal, resample(Layer.reveal_order));
#else
    Quad progress = Quad(Layer.reveal);
#endif
    Composite before = composite;
    composite.reveal = mean(progress);
    draw(composite);
    composite.reveal = 1.0;
#if LayerRequested.custom_reveal
#elif Stage.wet
    reveal_wet_layer(composite, before, progress);
#else
    reveal_dry_layer(composite, before, progress);
#endif
    // This also withdraws the masks that the layer exports.
    if (Layer.reveal <= 0.0)
        composite = before;
#else
    draw(composite);
#endif
}
