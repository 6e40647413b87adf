// The byte encodings of flat/lighting.glsl.

// Maps the light from 12 stops under full sun to 5 stops over it onto 0 to 1, and back.
#define encode_stops(stops) (((stops) + 12.0) * (1.0 / 17.0))
#define decode_stops(encoded) (17.0 * (encoded) - 12.0)

// What a SPECULAR_BYTE of 255 represents.
const float MAX_FLAT_SPECULAR = 2.0;

// The bytes of each word of Target.flat_lighting.
const int LIGHT_BYTE = 0;    // see encode_stops
const int COVERAGE_BYTE = 1; // antialiased, 0 to 255
const int GEOMETRY_BYTE = 2; // 1 if the pixel's albedo is that of a surface, and 0 if it is the background's
const int SPECULAR_BYTE = 3; // relative to the albedo, over MAX_FLAT_SPECULAR

// The fraction of Target.light_noise that remains after denoising, along edges.
const float RESIDUAL_NOISE = 0.4;
