#include "shader/library.h"

#include "embedded/embedded.h"

#include <string.h>

/* Mesa 22 drops the source string number of #line from most messages, so the line number also encodes the file. */
constexpr int LINES_PER_FILE = 10000;

constexpr int MAX_GRID_NUMBER = 4096;
constexpr unsigned MAX_PASSES_PER_FILE = 32;
constexpr unsigned MAX_TARGETS_PER_PASS = 8;

struct HwShaderLibrary {
    GPtrArray *files;           /* HwShaderFile, starting with the embedded ones */
    unsigned shared_file_count; /* the first of `files` belong to the embedded library */
    GHashTable *targets;        /* name to HwTargetDeclaration; only those of its own files */
    GPtrArray *layouts;         /* HwChannelLayout */
    const HwShaderLibrary *parent;
    const GPtrArray *user_types;
};

static const HwTargetDeclaration *look_up_target(const HwShaderLibrary *library, const char *name) {
    const HwTargetDeclaration *target = g_hash_table_lookup(library->targets, name);
    return target || !library->parent ? target : g_hash_table_lookup(library->parent->targets, name);
}

/* The state while one file's directives are applied. */
typedef struct {
    HwShaderLibrary *library;
    HwShaderFile *file;
    HwLineRange *open_section; /* null in the preamble */
    HwPassDeclaration *pass;   /* null outside a pass */
    HwChannelLayout *layout;   /* of the last target, if it takes channels */
} Parser;

static bool parse_positive_integer(const char *text, int *number) {
    int64_t value = 0;
    bool is_valid = text && g_ascii_string_to_signed(text, 10, 1, MAX_GRID_NUMBER, &value, nullptr);
    *number = (int)value;
    return is_valid;
}

static bool parse_grid(const char *text, HwGrid *grid, GError **error) {
    static const char *const BASE_NAMES[] = {
        [HW_GRID_OUTPUT] = "output", [HW_GRID_GBUFFER] = "gbuffer", [HW_GRID_CANVAS] = "canvas"};
    bool is_tile = !strchr(text, '/');
    g_auto(GStrv) parts = g_strsplit(text, is_tile ? "x" : "/", 2);
    *grid = (HwGrid){HW_GRID_TILE};
    if (is_tile && parse_positive_integer(parts[0], &grid->width) && parse_positive_integer(parts[1], &grid->height))
        return true;
    for (grid->base = 0; !is_tile && grid->base < HW_GRID_TILE; grid->base++)
        if (g_str_equal(parts[0], BASE_NAMES[grid->base]) && parse_positive_integer(parts[1], &grid->divisor))
            return true;
    return hw_fail(error, HW_ERROR_INTERNAL,
                   "invalid grid '%s'; expected output/N, gbuffer/N, canvas/N or WxH, with numbers up to %d", text,
                   MAX_GRID_NUMBER);
}

static void start_section(Parser *parser, HwLineRange *section, const HwPragma *pragma) {
    int line_index = pragma->first_line - 1;
    *(parser->open_section ? &parser->open_section->end : &parser->file->preamble_end) = line_index;
    *section = (HwLineRange){line_index, parser->file->line_count};
    parser->open_section = section;
    parser->pass = nullptr;
    parser->layout = nullptr;
}

/* #pragma pass GRID [sparse] [export] */
static bool declare_pass(Parser *parser, const HwPragma *pragma, GError **error) {
    HwPassDeclaration *pass = g_new(HwPassDeclaration, 1);
    *pass = (HwPassDeclaration){.file = parser->file, .targets = g_ptr_array_new()};
    g_ptr_array_add(parser->file->passes, pass);
    start_section(parser, &pass->lines, pragma);
    parser->pass = pass;
    pass->is_sparse = g_strv_contains((const char *const *)pragma->words, "sparse");
    pass->is_host = g_strv_contains((const char *const *)pragma->words, "host") &&
                    g_str_equal(parser->file->path, "layers/outline.glsl");
    pass->is_exported = g_strv_contains((const char *const *)pragma->words, "export");
    if (pragma->word_count != 2 + pass->is_sparse + pass->is_host + pass->is_exported)
        return hw_fail(error, HW_ERROR_INTERNAL, "expected #pragma pass GRID [sparse] [export]");
    if (parser->file->is_user_file && (pass->is_exported || parser->file->passes->len > MAX_PASSES_PER_FILE))
        return hw_fail(error, HW_ERROR_INTERNAL, "a layer file can have at most %u passes, and cannot export one",
                       MAX_PASSES_PER_FILE);
    return parse_grid(pragma->words[1], &pass->grid, error);
}

/* #pragma target NAME FORMAT [GRID], where FORMAT may name an earlier target, whose format and channels it shares. */
static bool declare_target(Parser *parser, const HwPragma *pragma, GError **error) {
    if (!parser->pass || pragma->word_count < 3 || pragma->word_count > 4)
        return hw_fail(error, HW_ERROR_INTERNAL, "expected #pragma target NAME FORMAT [GRID], after #pragma pass");
    const char *name = pragma->words[1], *format = pragma->words[2];
    if (look_up_target(parser->library, name))
        return hw_fail(error, HW_ERROR_INTERNAL, "the target name '%s' is taken; start it with the layer's name", name);
    if (parser->pass->targets->len == MAX_TARGETS_PER_PASS)
        return hw_fail(error, HW_ERROR_INTERNAL, "a pass can have at most %u targets", MAX_TARGETS_PER_PASS);
    const HwTargetDeclaration *model = g_hash_table_lookup(parser->library->targets, format);
    parser->layout = model ? nullptr : hw_create_channel_layout(name, format, error);
    if (parser->layout)
        g_ptr_array_add(parser->library->layouts, parser->layout);
    HwTargetDeclaration *target = g_new(HwTargetDeclaration, 1);
    *target =
        (HwTargetDeclaration){g_strdup(name), model ? model->layout : parser->layout, parser->pass->grid, parser->pass};
    g_hash_table_insert(parser->library->targets, target->name, target);
    g_ptr_array_add(parser->pass->targets, target);
    return target->layout && (!pragma->words[3] || parse_grid(pragma->words[3], &target->grid, error));
}

static bool apply_declaration(Parser *parser, const HwPragma *pragma, GError **error) {
    if (hw_is_pragma(pragma, "pass"))
        return declare_pass(parser, pragma, error);
    if (hw_is_pragma(pragma, "target"))
        return declare_target(parser, pragma, error);
    if (hw_is_pragma(pragma, "channel"))
        return parser->layout ? hw_add_channel(parser->layout, pragma, error)
                              : hw_fail(error, HW_ERROR_INTERNAL, "#pragma channel must follow a target with a format");
    if (hw_is_pragma(pragma, "layer") && pragma->word_count > 1)
        return (parser->file->layer_type =
                    hw_find_section_type(pragma->words[1], parser->library->user_types, error)) != nullptr;
    if (hw_is_pragma(pragma, "draw"))
        start_section(parser, &parser->file->draw_section, pragma);
    for (int i = 1; hw_is_pragma(pragma, "request") && i < pragma->word_count; i++)
        g_ptr_array_add(parser->file->requests, g_strdup(pragma->words[i]));
    return true;
}

/* `message_path` names the file in errors. */
static bool load_file(HwShaderLibrary *library, const char *path, const char *message_path, const char *text,
                      GError **error) {
    static const char *const DECLARATIONS[] = {"api",    "settings", "layer",   "common", "param", "pass",
                                               "target", "channel",  "request", "draw",   nullptr};
    g_autoptr(GArray) pragmas = hw_parse_pragmas(text, message_path, error);
    HwShaderFile *file = g_new(HwShaderFile, 1);
    *file = (HwShaderFile){.path = path,
                           .is_user_file = library->parent != nullptr,
                           .line_offset = ((int)library->files->len + 1) * LINES_PER_FILE,
                           .lines = g_strsplit(text, "\n", -1),
                           .passes = g_ptr_array_new(),
                           .requests = g_ptr_array_new_with_free_func(g_free)};
    file->preamble_end = file->line_count = (int)g_strv_length(file->lines);
    g_ptr_array_add(library->files, file);
    Parser parser = {library, file};
    for (unsigned i = 0; pragmas && i < pragmas->len; i++) {
        const HwPragma *pragma = &g_array_index(pragmas, HwPragma, i);
        if (!g_strv_contains(DECLARATIONS, pragma->words[0]))
            continue;
        if (!apply_declaration(&parser, pragma, error)) {
            g_prefix_error(error, "%s:%d: ", message_path, pragma->first_line);
            return false;
        }
        for (int line = 0; line < pragma->line_count; line++)
            *file->lines[pragma->first_line - 1 + line] = '\0';
    }
    return pragmas != nullptr;
}

static void free_target(void *data) {
    g_free(((HwTargetDeclaration *)data)->name);
    g_free(data);
}

static HwShaderLibrary *create_library(const HwShaderLibrary *parent, const GPtrArray *user_types) {
    HwShaderLibrary *library = g_new(HwShaderLibrary, 1);
    *library =
        (HwShaderLibrary){.files = parent ? g_ptr_array_copy(parent->files, nullptr, nullptr) : g_ptr_array_new(),
                          .shared_file_count = parent ? parent->files->len : 0,
                          .targets = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, free_target),
                          .layouts = g_ptr_array_new_with_free_func((GDestroyNotify)hw_free_channel_layout),
                          .parent = parent,
                          .user_types = user_types};
    return library;
}

static void *load_embedded_library(void *) {
    HwShaderLibrary *library = create_library(nullptr, nullptr);
    g_autoptr(GError) error = nullptr;
    for (const HwEmbeddedFile *file = hw_embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, HW_SHADER_DIRECTORY) &&
            !load_file(library, file->path + strlen(HW_SHADER_DIRECTORY), file->path, file->text, &error))
            g_error("%s", error->message);
    return library;
}

static const HwShaderLibrary *resolve_library(const HwShaderLibrary *library) {
    static GOnce once = G_ONCE_INIT;
    return library ? library : g_once(&once, load_embedded_library, nullptr);
}

HwShaderLibrary *hw_create_shader_library(const HwPreset *preset, GError **error) {
    HwShaderLibrary *library = create_library(resolve_library(nullptr), preset->layer_types);
    for (unsigned i = 0; i < preset->layer_types->len; i++) {
        const GPtrArray *sources = ((HwSectionType *)preset->layer_types->pdata[i])->sources;
        for (unsigned j = 0; j < sources->len; j++) {
            const HwShaderSource *source = sources->pdata[j];
            if (hw_find_shader_file(library, source->path) ||
                load_file(library, source->path, source->path, source->text, error))
                continue;
            if (error)
                (*error)->code = HW_ERROR_USAGE;
            hw_free_shader_library(library);
            return nullptr;
        }
    }
    return library;
}

static void free_file(HwShaderFile *file) {
    for (unsigned i = 0; i < file->passes->len; i++) {
        g_ptr_array_unref(((HwPassDeclaration *)file->passes->pdata[i])->targets);
        g_free(file->passes->pdata[i]);
    }
    g_ptr_array_unref(file->passes);
    g_ptr_array_unref(file->requests);
    g_strfreev(file->lines);
    g_free(file);
}

void hw_free_shader_library(HwShaderLibrary *library) {
    for (unsigned i = library->shared_file_count; i < library->files->len; i++)
        free_file(library->files->pdata[i]);
    g_ptr_array_unref(library->files);
    g_hash_table_unref(library->targets);
    g_ptr_array_unref(library->layouts);
    g_free(library);
}

const HwShaderFile *hw_find_shader_file(const HwShaderLibrary *library, const char *path) {
    const GPtrArray *files = resolve_library(library)->files;
    for (unsigned i = 0; i < files->len; i++)
        if (g_str_equal(((HwShaderFile *)files->pdata[i])->path, path))
            return files->pdata[i];
    return nullptr;
}

const HwShaderFile *hw_find_layer_file(const HwShaderLibrary *library, const HwSectionType *type) {
    return hw_find_shader_file(library, type->path + (type->sources ? 0 : strlen(HW_SHADER_DIRECTORY)));
}

const HwTargetDeclaration *hw_find_target_declaration(const HwShaderLibrary *library, const char *name) {
    return look_up_target(resolve_library(library), name);
}

static gboolean append_source_location(const GMatchInfo *match, GString *result, void *data) {
    const GPtrArray *files = data;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    uint64_t line = g_ascii_strtoull(digits, nullptr, 10), file_number = line / LINES_PER_FILE;
    const HwShaderFile *file = file_number >= 1 && file_number <= files->len ? files->pdata[file_number - 1] : nullptr;
    if (file)
        g_string_append_printf(result, "%s%s", file->is_user_file ? "" : HW_SHADER_DIRECTORY, file->path);
    else
        g_string_append(result, "generated code");
    g_string_append_printf(result, ":%d", (int)(line % LINES_PER_FILE));
    return false;
}

char *hw_resolve_source_locations(const HwShaderLibrary *library, const char *log) {
    /* Mesa writes "0:LINE(COLUMN)", and NVIDIA "0(LINE)". */
    g_autoptr(GRegex) location = g_regex_new("^0[:(](\\d+)\\)?", G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
    return g_regex_replace_eval(location, log, -1, 0, 0, append_source_location, resolve_library(library)->files,
                                nullptr);
}
