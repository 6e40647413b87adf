// The timing of drawing-on. A progress is the layer's `reveal` at one position: 0 is absent, and 1 is complete.

// Where `order` is 1, the layer is complete shortly after the rest begins.
Quad compute_reveal_progress(float reveal, Quad order) {
    const float DELAY = 0.45;
    return saturate((reveal - (1.0 - order) * DELAY) * (1.0001 / (1.0 - DELAY)));
}

// Returns the fraction of its length that a stroke has. Strokes start in the order of `rank`, from 0 to 1.
float compute_stroke_progress(float progress, float rank) {
    const float DURATION = 0.125;
    return saturate((progress - saturate(rank) * (1.0 - DURATION)) * (1.0 / DURATION));
}

// For a layer's own passes; draw code has `composite.reveal`.
#if Defined.reveal
float get_reveal_progress() {
#if Layer.reveal_order
    return mean(compute_reveal_progress(Layer.reveal, sample_nearest(Layer.reveal_order, UV)));
#else
    return Layer.reveal;
#endif
}
#endif
