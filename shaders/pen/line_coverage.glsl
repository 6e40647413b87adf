// Antialiasing of lines. Distances and widths are in output pixels.

// The coverage of pixels at `offset` from a line's center. A line thinner than a pixel fades, and does not break up.
// The result is not clamped to 0 to 1.
Quad compute_line_coverage(Quad offset, Quad width) {
    const float FILTER_WIDTH = 1.15;
    return min(0.5 * width + 0.5 * FILTER_WIDTH - abs(offset), width) * (1.0 / FILTER_WIDTH);
}

// The exact integral over a box filter, so a line has the same total ink at any subpixel position.
Quad compute_box_coverage(Quad offset, Quad width) {
    return clamp(0.5 * width + 0.5 - abs(offset), Quad(0), min(width, 1.0));
}

// For a pencil, a pass stores the pressure over this in place of the coverage.
const float MAX_PENCIL_PRESSURE = 3.0;
