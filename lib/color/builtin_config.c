#include "color/builtin_config.h"

/* From linear RGB to the reference space, which is CIE XYZ with a D65 white. */
#define REC709                                                                                                         \
    "!<MatrixTransform> {matrix: [0.4123908, 0.3575843, 0.1804808, 0, 0.212639, 0.7151687, 0.0721923, 0, "             \
    "0.0193308, 0.1191948, 0.9505322, 0, 0, 0, 0, 1]}"
#define REC2020                                                                                                        \
    "!<MatrixTransform> {matrix: [0.636958, 0.1446169, 0.168881, 0, 0.2627002, 0.6779981, 0.0593017, 0, "              \
    "0, 0.0280727, 1.060985, 0, 0, 0, 0, 1]}"
#define P3                                                                                                             \
    "!<MatrixTransform> {matrix: [0.4865709, 0.2656677, 0.1982173, 0, 0.2289746, 0.6917385, 0.0792869, 0, "            \
    "-0, 0.0451134, 1.043944, 0, 0, 0, 0, 1]}"
#define ADOBE                                                                                                          \
    "!<MatrixTransform> {matrix: [0.576669, 0.1855582, 0.1882286, 0, 0.297345, 0.6273636, 0.0752915, 0, "              \
    "0.0270314, 0.0706889, 0.9913375, 0, 0, 0, 0, 1]}"

#define BUILTIN(style) "!<BuiltinTransform> {style: " style "}"
#define AP0 BUILTIN("UTILITY - ACES-AP0_to_CIE-XYZ-D65_BFD")
#define SRGB_CURVE "!<ExponentWithLinearTransform> {gamma: 2.4, offset: 0.055}, "
#define GAMMA(exponent) "!<ExponentTransform> {value: [" exponent ", " exponent ", " exponent ", 1]}, "

#define SPACE(name, aliases, transforms)                                                                               \
    "  - !<ColorSpace> {name: " name ", aliases: [" aliases "], "                                                      \
    "to_scene_reference: !<GroupTransform> {children: [" transforms "]}}\n"

/* clang-format off */
const char hw_builtin_ocio_config[] =
    "ocio_profile_version: 2\n"
    "roles: {default: " HW_WORKING_COLOR_SPACE "}\n"
    "colorspaces:\n"
    SPACE(HW_WORKING_COLOR_SPACE, "lin_rec709_scene, lin_rec709, lin_srgb, linear, Linear Rec.709 (sRGB)", REC709)
    SPACE("ACEScg", "lin_ap1_scene, lin_ap1, ACES - ACEScg", BUILTIN("UTILITY - ACES-AP1_to_CIE-XYZ-D65_BFD"))
    SPACE("ACES2065-1", "lin_ap0_scene, lin_ap0, ACES - ACES2065-1", AP0)
    SPACE("ACEScct", "'ocio:acescct_ap1_scene', ACES - ACEScct", BUILTIN("ACEScct_to_ACES2065-1") ", " AP0)
    SPACE("ACEScc", "'ocio:acescc_ap1_scene', ACES - ACEScc", BUILTIN("ACEScc_to_ACES2065-1") ", " AP0)
    SPACE("Linear Rec.2020", "lin_rec2020_scene, lin_rec2020", REC2020)
    SPACE("Linear P3-D65", "lin_p3d65_scene, lin_p3d65", P3)
    SPACE("Linear AdobeRGB", "lin_adobergb_scene, lin_adobergb", ADOBE)
    SPACE("sRGB", "srgb_rec709_scene, srgb_texture, srgb_tx", SRGB_CURVE REC709)
    SPACE("Display P3", "srgb_p3d65_scene", SRGB_CURVE P3)
    SPACE("Gamma 2.2 Rec.709", "g22_rec709_scene, g22_rec709", GAMMA("2.2") REC709)
    SPACE("Gamma 2.4 Rec.709", "g24_rec709_scene, g24_rec709, Rec.1886", GAMMA("2.4") REC709);
/* clang-format on */
