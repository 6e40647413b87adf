// The ranges and packing of pen/darkness_map.glsl.

const float MAX_TONE = 0.85;    // tones are clipped here, so that a highlight does not darken its surroundings
const float MAX_DARKNESS = 1.6; // what a byte of 255 represents

// Both are from 0 to 1, and shared by the pixels of a quad.
struct Clutter {
    float edge_density;
    float relief; // as in Target.depth_context
};
vec4 encode_clutter(Clutter clutter) { return vec4(clutter.edge_density, clutter.relief, 0, 0); }
Clutter decode_clutter(vec4 bytes) { return Clutter(bytes.x, bytes.y); }
