#include "preset/oklab.h"

#include <math.h>

/* Between linear sRGB and Oklab's cone responses. Oklab is a linear function of their cube roots, so interpolating the
 * roots is equivalent. */
static const double RGB_TO_LMS[3][3] = {{0.4122214708, 0.5363325363, 0.0514459929},
                                        {0.2119034982, 0.6806995451, 0.1073969566},
                                        {0.0883024619, 0.2817188376, 0.6299787005}};
static const double LMS_TO_RGB[3][3] = {{4.0767416621, -3.3077115913, 0.2309699292},
                                        {-1.2684380046, 2.6097574011, -0.3413193965},
                                        {-0.0041960863, -0.7034186147, 1.7076147010}};

static double decode_srgb(double x) {
    return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
}

static double encode_srgb(double x) {
    return x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055;
}

static double compute_cone_root(const double color[3], int cone) {
    double response = 0;
    for (int i = 0; i < 3; i++)
        response += RGB_TO_LMS[cone][i] * decode_srgb(color[i]);
    return cbrt(response);
}

void hw_interpolate_color(double color[3], const double other[3], double weight) {
    if (color[0] == other[0] && color[1] == other[1] && color[2] == other[2])
        return;
    double linear[3] = {};
    for (int cone = 0; cone < 3; cone++) {
        double root = (1 - weight) * compute_cone_root(color, cone) + weight * compute_cone_root(other, cone);
        for (int i = 0; i < 3; i++)
            linear[i] += LMS_TO_RGB[i][cone] * root * root * root;
    }
    for (int i = 0; i < 3; i++)
        color[i] = fmin(fmax(encode_srgb(linear[i]), 0), 1);
}
