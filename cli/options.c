#include "options.h"

constexpr CliOptionFlags SHOT_FILE = CLI_SHOT_OPTION | CLI_INPUT_PATH;

const CliOption cli_shared_options[] = {
    {"help", nullptr, "Show this help", .short_name = 'h'},
    {"output", "FILE", "Output path; its extension selects the format", CLI_REPEATABLE, 'o'},
    {"preset", "PRESET", "Preset name or preset file; repeatable", CLI_REPEATABLE | CLI_INPUT_PATH, 'p'},
    {"frames", "RANGE", "Frames, such as 7, 1-100, 1-100x2 or 1,5,10-20 (default: all)"},
    {"size", "SIZE", "Output size, such as 1920x1080, x720 or 50% (default: the input's)"},
    {"set", "NAME.KEY=VALUE", "Override one parameter; PRESET:NAME.KEY selects a preset; repeatable", CLI_REPEATABLE},
    {"override", "FILE", "Apply a preset file's changes to each preset; repeatable", CLI_REPEATABLE | CLI_INPUT_PATH},
    {"seed", "N", "Random seed for strokes, wobble and paper (default: 0)"},

    {"transparent", nullptr, "Write alpha; with =background, objects keep their paper", CLI_OPTIONAL_VALUE},
    {"fps", "RATE", "Frame rate, such as 25 or 30000/1001 (default: the input's, else 24)"},
    {"codec", "CODEC", "An FFmpeg encoder, or one of: h264|h265|prores|prores4444|ffv1|vp9"},
    {"quality", "N", "CRF of a video (lower is better), or JPEG or WebP quality up to 100"},
    {"bits", "N", "Bit depth: 8; 1 or 16 for PNG and TIFF; 16 for FFV1; 10 for H.264, H.265, VP9"},
    {"colors", "N", "Palette size of a GIF, from 2 to 256 (default: 256)"},
    {"audio", "FILE", "Add this file's audio, or none (default: that of an input video)", CLI_INPUT_PATH},
    {"encoder-option", "KEY=VALUE", "Pass an option to the video encoder; repeatable", CLI_REPEATABLE},

    {"device", "DEVICE", "An index from `hatchwash devices`, or one of: auto|cpu"},
    {"threads", "N", "Number of cores to keep busy (default: all available)"},
    {"progress", "FORMAT", "Progress format: auto|none|bar|lines|deadline|tractor|openjd|json"},

    {"exposure", "STOPS", "Exposure adjustment; `hatchwash inspect` suggests one", CLI_SHOT_OPTION},
    {"view-layer", "NAME", "View layer to read (default: the one with the most passes)", CLI_SHOT_OPTION},
    {"stereo-view", "NAME", "View of a stereo EXR to read (default: the first)", CLI_SHOT_OPTION},
    {"shot", "FILE.json", "Conventions and camera, in the format of `inspect --json`", SHOT_FILE},

    {"color-space", "NAME", "Color space of the color passes, such as ACEScg (default: their tags)", CLI_SHOT_OPTION},
    {"view", "NAME", "OpenColorIO view transform to apply, such as AgX", CLI_SHOT_OPTION},
    {"display", "NAME", "OpenColorIO display of the view (default: the config's)", CLI_SHOT_OPTION},
    {"look", "NAME", "OpenColorIO look to apply with the view", CLI_SHOT_OPTION},
    {"ocio-config", "FILE.ocio", "OpenColorIO config (default: $OCIO)", SHOT_FILE},
    {"view-lut", "FILE", "Baked view transform, from linear Rec. 709 to sRGB", SHOT_FILE},
    {"output-color-space", "NAME", "Color space of EXR output (default: linear Rec. 709)", CLI_SHOT_OPTION},

    {"beauty", "PASS", "Final render; without other passes, it is treated as a flat image", SHOT_FILE},
    {"normal", "PASS", "Surface normals", SHOT_FILE},
    {"depth", "PASS", "Depth", SHOT_FILE},
    {"albedo", "PASS", "Diffuse color", SHOT_FILE},
    {"light", "PASS", "Diffuse light", SHOT_FILE},
    {"indirect", "PASS", "Indirect diffuse light, added to the light pass", SHOT_FILE},
    {"position", "PASS", "World position, which anchors strokes while the camera moves", SHOT_FILE},
    {"shadow", "PASS", "Shadow mask: black in cast shadows, white outside", SHOT_FILE},
    {"id", "PASS", "Object index", SHOT_FILE},
    {"rest", "PASS", "Rest position, which anchors strokes to moving objects", SHOT_FILE},
    {"uv", "PASS", "Texture coordinates", SHOT_FILE},
    {"emission", "PASS", "Emitted light, which identifies lamps and unlit materials", SHOT_FILE},
    {"glossy", "PASS", "Glossy color, which distinguishes black gloss from metal", SHOT_FILE},
    {"transmission", "PASS", "Transmission color, which identifies glass", SHOT_FILE},
    {"denoising-albedo", "PASS", "Albedo of the surfaces behind glass", SHOT_FILE},
    {"denoising-normal", "PASS", "Normals of the surfaces behind glass", SHOT_FILE},

    {"fov", "DEGREES", "Horizontal field of view", CLI_SHOT_OPTION},
    {"projection", "TYPE", "Camera projection: perspective|orthographic|equirectangular", CLI_SHOT_OPTION},
    {"depth-kind", "TYPE", "Depth encoding: planar|radial|normalised|reversed|inverse|z-buffer", CLI_SHOT_OPTION},
    {"depth-range", "NEAR..FAR", "Near and far distances of a depth pass in the range 0 to 1", CLI_SHOT_OPTION},
    {"background", "VALUE", "Depth value of pixels without geometry", CLI_SHOT_OPTION},
    {"normal-space", "SPACE", "Normal space: world|view|view-y-down|view-z-away|view-y-down-z-away|ray",
     CLI_SHOT_OPTION},
    {"normal-encoding", "TYPE", "Normals from -1 to 1, or packed into 0 to 1: signed|packed|packed-srgb",
     CLI_SHOT_OPTION},
    {"up", "AXIS", "Up axis of world space: z|y", CLI_SHOT_OPTION},
    {"handedness", "TYPE", "Handedness of world space: right|left", CLI_SHOT_OPTION},
    {"light-kind", "TYPE", "Light pass without albedo, or multiplied by it: raw|lit", CLI_SHOT_OPTION},
    {},
};

const CliOptionGroup cli_input_group = {"Input Options", "exposure view-layer stereo-view shot"};
const CliOptionGroup cli_color_group = {"Color Options", "color-space view display look ocio-config view-lut"};
const CliOptionGroup cli_pass_group = {"Pass Options (PASS is a file, a sequence, a video, a layer of INPUT, or none)",
                                       "beauty normal depth albedo light indirect position shadow id rest uv"};
const CliOptionGroup cli_material_pass_group = {"Material Pass Options",
                                                "emission glossy transmission denoising-albedo denoising-normal"};
const CliOptionGroup cli_convention_group = {
    "Convention Options (detected by default)",
    "fov projection depth-kind depth-range background normal-space normal-encoding up handedness light-kind"};
