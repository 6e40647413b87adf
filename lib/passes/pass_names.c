#include "passes/pass_names.h"

#include <string.h>

const char *const hw_pass_names[HW_PASS_COUNT] = {
    "normal", "depth", "position", "albedo", "light",        "indirect",         "beauty",           "shadow",     "id",
    "rest",   "uv",    "emission", "glossy", "transmission", "denoising-albedo", "denoising-normal", "cryptomatte"};

const char *const hw_source_renderer_names[] = {"unknown",   "Blender",  "Arnold", "Karma",
                                                "RenderMan", "Redshift", "V-Ray",  "Unreal"};

static const char WORD_SEPARATORS[] = "._- ";

/* The default of LightingOnlyBrightness in Unreal's BaseEngine.ini. */
static constexpr float UNREAL_LIGHTING_ONLY_ALBEDO = 0.3F;

#define RENDERER_BIT(name) (1U << HW_RENDERER_##name)

/* The first row that lists a name defines its pass. Earlier rows, and earlier names in a row, are preferred. */
static const struct {
    HwPass pass;
    const char *keys; /* as create_lookup_key returns them */
    bool includes_albedo;
    float gray_albedo;
    unsigned renderers; /* RENDERER_BITs; 0 for all */
} PASS_TABLE[] = {
    {HW_PASS_NORMAL, " normal normals worldnormal worldnormals normalworld nworld n bumpnormals bumpnormal nn nrm "
                     "shadingnormal viewnormal cameranormal normalcamera viewnormals cameranormals normalmap "},
    {HW_PASS_DEPTH, " depth z zdepth worlddepth scenedepth scenedepthworldunits pz cameradepth depthmap disparity "},
    {HW_PASS_POSITION, " position worldposition absoluteworldposition pworld p positions worldpos pointposition pos "},
    {HW_PASS_MIST, " mist "},
    {HW_PASS_ALBEDO, " diffcol diffusecolor diffusecolour diffusealbedo diffusefilter albedodiffuse albedo basecolor "
                     "basecolour unlit "},
    {HW_PASS_ALBEDO, " diffuse ",
     .renderers = RENDERER_BIT(VRAY) | RENDERER_BIT(UNKNOWN) | RENDERER_BIT(BLENDER) | RENDERER_BIT(UNREAL)},
    {HW_PASS_DIRECT, " diffdir rawlight rawlighting diffuselightingraw "},
    {HW_PASS_INDIRECT, " diffind rawgi rawglobalillumination giraw globalilluminationraw "},
    {HW_PASS_DIRECT, " diffusedirect direct ", .renderers = RENDERER_BIT(BLENDER)},
    {HW_PASS_INDIRECT, " diffuseindirect indirect ", .renderers = RENDERER_BIT(BLENDER)},
    {HW_PASS_DIRECT, " diffusedirect directdiffuse diffuselighting lighting ", .includes_albedo = true},
    {HW_PASS_INDIRECT, " diffuseindirect indirectdiffuse gi globalillumination ", .includes_albedo = true},
    {HW_PASS_LIGHT, " light rawtotallight rawtotallighting totaldiffuselightingraw diffuselight irradiance "},
    {HW_PASS_LIGHT, " lightingonly detaillightingonly ", .gray_albedo = UNREAL_LIGHTING_ONLY_ALBEDO},
    {HW_PASS_LIGHT, " combineddiffuse totallight totallighting diffuse ", .includes_albedo = true},
    {HW_PASS_BEAUTY, " combined beauty ci rgba rgb rgbcolor c finalimage pathtracer color colour image render "},
    /* In other renderers, `shadow` is the light that is blocked. */
    {HW_PASS_SHADOW, " shadow ", .renderers = RENDERER_BIT(BLENDER) | RENDERER_BIT(UNKNOWN)},
    {HW_PASS_ID, " indexob objectindex objectid id renderid instanceid primid "},
    {HW_PASS_REST, " prefxyzw pref rest restposition "},
    {HW_PASS_UV, " uv st "},
    {HW_PASS_EMISSION, " emit emission combinedemission emissive selfillum selfillumination "},
    {HW_PASS_GLOSSY, " glosscol glossycolor specularalbedo reflectionfilter reflectionsfilter "},
    {HW_PASS_TRANSMISSION, " transcol transmissioncolor transmissionalbedo refractionfilter refractionsfilter "},
    {HW_PASS_DENOISING_ALBEDO, " denoisingalbedo denoisealbedo "},
    {HW_PASS_DENOISING_NORMAL, " denoisingnormal "},
    {HW_PASS_CRYPTOMATTE, " cryptoobject00 ucryptoobject00 cryptomatteobject00 cryptoprimitives00 cryptomatte00 "
                          "actorhitproxymask00 cryptoasset00 cryptomatteasset00 "},
};

static constexpr int MAX_ROW_LENGTH = 1000; /* of PASS_TABLE's keys */

static const struct {
    HwSourceRenderer renderer;
    const char *attribute_prefix;
    const char *software;   /* a substring of the Software attribute */
    const char *layer_keys; /* names that no other renderer uses */
} RENDERER_SIGNATURES[] = {
    {HW_RENDERER_BLENDER, "BlenderMultiChannel", "Blender", " combined diffcol diffdir diffusecolor "},
    {HW_RENDERER_BLENDER, "cycles."},
    {HW_RENDERER_ARNOLD, "arnold/", "Arnold", " diffusealbedo "},
    {HW_RENDERER_KARMA, "husk:", "Karma", " combineddiffuse "},
    {HW_RENDERER_VRAY, "vray", "V-Ray"},
    {HW_RENDERER_UNREAL, "unreal/", "Unreal"},
    {HW_RENDERER_REDSHIFT, "rs/", "Redshift"},
    {HW_RENDERER_RENDERMAN, "PxrRender", "RenderMan", " ci nn "},
};

/* Returns `name` in lower case, without separators or vendor prefixes, between two spaces: " worldnormal ". */
static char *create_lookup_key(const char *name) {
    static const char *const vendor_prefixes[] = {"finalimage", "pathtracer", "movierenderqueue", "vray"};
    g_autoptr(GString) letters = g_string_new(nullptr);
    for (const char *cursor = name; *cursor; cursor++)
        if (!g_ascii_ispunct(*cursor) && *cursor != ' ')
            g_string_append_c(letters, g_ascii_tolower(*cursor));
    const char *key = letters->str;
    for (size_t i = 0; i < G_N_ELEMENTS(vendor_prefixes); i++)
        if (g_str_has_prefix(key, vendor_prefixes[i]) && key[strlen(vendor_prefixes[i])])
            key += strlen(vendor_prefixes[i]);
    return g_strconcat(" ", key, " ", nullptr);
}

HwPassMatch hw_match_pass_name(const char *name, HwSourceRenderer renderer) {
    g_autofree char *key = create_lookup_key(name);
    for (int i = 0; i < (int)G_N_ELEMENTS(PASS_TABLE); i++) {
        const char *found = strstr(PASS_TABLE[i].keys, key);
        if (found && (!PASS_TABLE[i].renderers || PASS_TABLE[i].renderers & 1U << renderer))
            return (HwPassMatch){.pass = PASS_TABLE[i].pass,
                                 .priority = MAX_ROW_LENGTH * i + (int)(found - PASS_TABLE[i].keys),
                                 .includes_albedo = PASS_TABLE[i].includes_albedo,
                                 .gray_albedo = PASS_TABLE[i].gray_albedo};
    }
    return (HwPassMatch){HW_PASS_NONE};
}

/* A qualifier changes the meaning of the word after it, as in Denoising Depth or Glossy Direct. */
static bool has_qualifier(const char *stem) {
    static const char *const qualifiers[] = {"denois", "gloss", "transmission", "volume", "specular", "subsurface"};
    g_autofree char *key = create_lookup_key(stem);
    for (size_t i = 0; i < G_N_ELEMENTS(qualifiers); i++)
        if (strstr(key, qualifiers[i]))
            return true;
    return false;
}

static bool is_word_start(const char *text, const char *position) {
    return position == text || strchr(WORD_SEPARATORS, position[-1]);
}

/* Matches the longest run of words at the start of `text`. Single letters, such as N, do not count. */
static HwPassMatch match_leading_words(const char *text, HwSourceRenderer renderer) {
    for (size_t length = strlen(text); length > 1; length--) {
        if (!strchr(WORD_SEPARATORS, text[length]))
            continue;
        g_autofree char *words = g_strndup(text, length);
        HwPassMatch match = hw_match_pass_name(words, renderer);
        if (match.pass != HW_PASS_NONE)
            return match;
    }
    return (HwPassMatch){HW_PASS_NONE};
}

HwPassMatch hw_match_pass_stem(const char *stem, HwSourceRenderer renderer) {
    bool is_qualified = has_qualifier(stem);
    if (strstr(stem, "Diffuse ")) /* only the space distinguishes Blender's "Diffuse Direct" from Arnold's name */
        renderer = HW_RENDERER_BLENDER;
    for (const char *suffix = stem; *suffix; suffix++) {
        if (!is_word_start(stem, suffix))
            continue;
        HwPassMatch match = hw_match_pass_name(suffix, renderer);
        if (match.pass != HW_PASS_NONE && (!is_qualified || has_qualifier(suffix)))
            return match;
    }
    return is_qualified ? (HwPassMatch){HW_PASS_NONE} : match_leading_words(stem, renderer);
}

const char *hw_find_pass_word(const char *stem) {
    if (has_qualifier(stem))
        return nullptr;
    for (const char *suffix = stem; *suffix; suffix++)
        if (is_word_start(stem, suffix) && match_leading_words(suffix, HW_RENDERER_UNKNOWN).pass != HW_PASS_NONE)
            return suffix;
    return nullptr;
}

/* Returns the length of the first `length` bytes of `name` without trailing digits, placeholders and separators. */
static size_t trim_trailing_number(const char *name, size_t length) {
    while (length > 0 && strchr("0123456789#._- ", name[length - 1]))
        length--;
    return length;
}

char *hw_get_path_stem(const char *path) {
    char *stem = g_path_get_basename(path), *dot = strrchr(stem, '.');
    size_t length = trim_trailing_number(stem, dot ? (size_t)(dot - stem) : strlen(stem));
    bool ends_in_version = length > 2 && strchr(WORD_SEPARATORS, stem[length - 2]) &&
                           g_ascii_tolower(stem[length - 1]) == 'v' && g_ascii_isdigit(stem[length]);
    if (ends_in_version)
        length = trim_trailing_number(stem, length - 1);
    stem[length] = '\0';
    return stem;
}

static bool has_attribute_prefix(json_t *header, const char *prefix) {
    const char *key;
    json_t *value;
    json_object_foreach(header, key, value) {
        if (g_str_has_prefix(key, prefix))
            return true;
    }
    return false;
}

HwSourceRenderer hw_detect_source_renderer(const HwImageFile *image, const GPtrArray *layers) {
    const char *software = json_string_value(json_object_get(image->header, "Software"));
    for (size_t i = 0; i < G_N_ELEMENTS(RENDERER_SIGNATURES); i++)
        if (has_attribute_prefix(image->header, RENDERER_SIGNATURES[i].attribute_prefix) ||
            (software && RENDERER_SIGNATURES[i].software && strstr(software, RENDERER_SIGNATURES[i].software)))
            return RENDERER_SIGNATURES[i].renderer;
    if (json_object_get(image->header, "Scene") && json_object_get(image->header, "RenderTime"))
        return HW_RENDERER_BLENDER;
    for (unsigned k = 0; k < layers->len; k++) {
        g_autofree char *key = create_lookup_key(((const HwChannelGroup *)layers->pdata[k])->pass);
        for (size_t i = 0; i < G_N_ELEMENTS(RENDERER_SIGNATURES); i++)
            if (RENDERER_SIGNATURES[i].layer_keys && strstr(RENDERER_SIGNATURES[i].layer_keys, key))
                return RENDERER_SIGNATURES[i].renderer;
    }
    return HW_RENDERER_UNKNOWN;
}
