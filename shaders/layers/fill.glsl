#pragma layer fill dry "One flat color, for a tint or a masked area"
#pragma param color color "#808080" "Color of the fill"
#pragma param blend enum over choices=over,multiply "Whether it covers or tints what is below it"

void draw(inout Composite composite) {
#if Layer.blend == over
    blend_over(composite, Quad(1), Layer.color);
#else
    multiply_color(composite, to_color_quad(Layer.color));
#endif
}
