// The dots are not antialiased, so that they print in black alone.
#pragma layer screentone dry "Halftone dots that are fixed to the screen, in a few flat levels"
#pragma param color color "#000000" "Color of the dots"
#pragma param ruling number 50 range=2..200 unit=lines/inch vary=time \
    "Rows of dots per inch; they are at least 4.2 output pixels apart"
#pragma param angle number 45 range=-360..360 unit=degrees vary=time "Angle of the rows"
#pragma param starts numbers "0.25, 0.6" range=-1..1.5 count=6 "Darkness at which each level starts"
#pragma param covers numbers "0.15, 0.4" range=0..1 count=6 "Fraction of the paper that each level covers"
#pragma param sky number 1 range=0..2 "Scales the darkness of the background; 0 leaves it bare"

#include "api/gbuffer.glsl"
#include "pen/darkness.glsl"

float STARTS[] = Layer.starts;
float COVERS[] = Layer.covers;

Quad compute_tone_level() {
    // Mostly the blurred darkness, since a screentone is cut in broad shapes.
    const float SMOOTHING = 0.7;
    Quad darkness = lerp(resample_darkness() - resample_thin_darkness(), resample_blurred_darkness(), SMOOTHING);
    darkness *= lerp(Quad(Layer.sky), Quad(1), resample(GBuffer.coverage));
    Quad level = Quad(0);
    for (int i = 0; i < STARTS.length(); i++)
        level = mix(level, Quad(COVERS[min(i, COVERS.length() - 1)]), greaterThan(darkness, Quad(STARTS[i])));
    return level;
}

// The fraction of a cell that is nearer to its center than (u, v), which range from -0.5 to 0.5.
Quad compute_dot_threshold(Quad u, Quad v) {
    const float PI = 3.14159265;
    Quad squared_radius = u * u + v * v;
    // Beyond the inscribed circle, only the cell's corners remain.
    Quad corner_fraction = 1.0 - (1.0 - 0.25 * PI) * (2.0 - 4.0 * squared_radius) * (2.0 - 4.0 * squared_radius);
    return mix(PI * squared_radius, corner_fraction, greaterThan(squared_radius, Quad(0.25)));
}

void draw(inout Composite composite) {
    const float MIN_PITCH = 4.2, PITCH = max(Output.dpi / Layer.ruling, MIN_PITCH);
    // A lattice of half pixels repeats exactly, and has no moire. The offset breaks ties between symmetric pixels.
    const vec2 AXIS = 0.5 * round(2.0 * PITCH * vec2(cos(radians(Layer.angle)), sin(radians(Layer.angle))));
    const vec2 GRADIENT = AXIS / square(AXIS), OFFSET = vec2(0.11, 0.23);
    vec2 center = 2.0 * vec2(TEXEL) + 1.0 + OFFSET;
    Quad x = center.x + QUAD_X, y = center.y + QUAD_Y;
    Quad threshold =
        compute_dot_threshold(fract(x * GRADIENT.x + y * GRADIENT.y) - 0.5,
                              fract(y * GRADIENT.x - x * GRADIENT.y) - 0.5);
    blend_over(composite, Quad(greaterThan(compute_tone_level(), threshold)), Layer.color);
}
