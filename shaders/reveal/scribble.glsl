// Reveals a dry layer that does not time its own strokes: patch by patch, in strokes that go back and forth.

// `before` is the composite without the layer.
void reveal_dry_layer(inout Composite composite, Composite before, Quad progress) {
    Quad hidden = 1.0 - step(load(Target.scribble_arrival, TEXEL), progress);
    composite.color += multiply(hidden, before.color - composite.color);
    composite.transmittance += multiply(hidden, before.transmittance - composite.transmittance);
    composite.pigment += multiply(hidden, before.pigment - composite.pigment);
}
