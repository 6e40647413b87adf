// Tells the leaves of one plant from what is next to it. No hue is preferred.

// Two opponent colors over the lightness, from the square root of the albedo.
#define compute_red_chroma(c) (((c)[0] - (c)[1]) / ((c)[0] + (c)[1] + (c)[2] + 0.15))
#define compute_blue_chroma(c) (((c)[2] - (c)[1]) / ((c)[0] + (c)[1] + (c)[2] + 0.15))
