// A short piece of outline. Each cell of 2x2 G-buffer pixels holds one as a word, which is 0 for none.

struct Segment {
    vec2 position; // in G-buffer pixels
    vec2 normal;   // of unit length; its sign is arbitrary
    float weight;  // times the layer's width
};

const float MAX_SEGMENT_WEIGHT = 2.0;
const float MAX_SEGMENT_OFFSET = 2.0; // from the cell's center, in G-buffer pixels

// The bytes are the offset in x and in y, the normal, and the weight. Since the normal's sign is arbitrary, one number
// identifies it: its x after L1 normalization. lib/strokes/outline_tracing.c decodes them.
int encode_segment(ivec2 cell, Segment segment) {
    vec2 normal = segment.normal;
    float normal_x = (normal.y < 0.0 ? -normal.x : normal.x) / (abs(normal.x) + abs(normal.y) + 1e-9);
    vec3 bytes = vec3((segment.position - 2.0 * vec2(cell)) * (1.0 / MAX_SEGMENT_OFFSET), normal_x) * 127.0 + 128.0;
    int word = pack_unorm8(vec4(bytes * (1.0 / 255.0), segment.weight * (1.0 / MAX_SEGMENT_WEIGHT)));
    return uint(word) >> 24 == 0u ? 0 : word;
}
