#include "shader/preprocessor.h"

#include "preset/user_layer.h"
#include "shader/expression.h"
#include "shader/varying.h"

#include <string.h>

typedef struct {
    HwSymbolContext *context;
    GString *output;
    GHashTable *included_files;
    GString *prepare_calls;           /* from #pragma prepare */
    const HwShaderFile *current_file; /* with next_line: where the compiler takes the next output line to be */
    int next_line;
    bool has_error_location;
    bool is_sparse;
    size_t global_start; /* in a sparse pass: where the output has an unfinished definition of globals, or 0 */
} Preprocessor;

typedef struct {
    const HwSection *layer;
    /* In a layer's draw code, these names get `suffix`, so that a type can occur twice. Otherwise null. */
    GHashTable *local_names;
    int suffix;
} Scope;

typedef enum : uint8_t {
    BRANCH_ACTIVE,
    BRANCH_PENDING,      /* no condition of this #if has been true yet */
    BRANCH_SKIPPED,      /* an earlier branch was taken, or the enclosing one is inactive */
    BRANCH_PASS_THROUGH, /* an #ifdef, which the compiler evaluates */
} BranchState;

static const char *skip_prefix(const char *line, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(line, prefix, length) == 0 ? line + length : nullptr;
}

static size_t measure_identifier(const char *text) {
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

/* The scope of a symbol is in CamelCase, which no variable or constant is. */
static bool is_symbol_scope(const char *identifier, size_t length) {
    return identifier[length] == '.' && g_ascii_isupper(identifier[0]) && g_ascii_islower(identifier[length - 1]);
}

/* Expands `precompute(EXPRESSION)` to a uniform, or `specialize(EXPRESSION)` to a literal. `*cursor` is after the
 * opening parenthesis, and is advanced past the closing one. */
static bool append_host_expression(Preprocessor *self, const char **cursor, bool is_literal, const HwSection *layer,
                                   GError **error) {
    HwConstant result;
    if (is_literal
            ? !hw_evaluate_structural_expression(self->context, cursor, layer, false, &result, error)
            : !hw_append_expression_variable(self->output, self->context, cursor, layer, "precomputed", true, error))
        return false;
    if (**cursor != ')')
        return hw_fail(error, HW_ERROR_INTERNAL, "expected ')' at '%s'", *cursor);
    ++*cursor;
    if (!is_literal)
        return true;
    if (result.count > 1)
        g_string_append_printf(self->output, "vec%d", result.count);
    for (int i = 0; i < result.count; i++)
        hw_append_float_literal(g_string_append(self->output, i ? ", " : "("), result.numbers[i]);
    g_string_append_c(self->output, ')');
    return true;
}

static bool evaluate_condition(Preprocessor *self, const char *condition, const HwSection *layer, bool *is_true,
                               GError **error) {
    HwConstant result;
    if (!hw_evaluate_structural_expression(self->context, &condition, layer, true, &result, error))
        return false;
    *is_true = hw_is_constant_true(&result);
    return !*condition || skip_prefix(condition, "//") ||
           hw_fail(error, HW_ERROR_INTERNAL, "expected an operator at '%s'", condition);
}

/* A user's file may read only the targets that users declare, since the others are not part of the API. */
static bool check_symbol_access(const Preprocessor *self, const char *scope, const char *key, GError **error) {
    return !self->current_file->is_user_file || !g_str_equal(scope, "Target") ||
           !hw_find_target_declaration(nullptr, key) ||
           hw_fail(error, HW_ERROR_INTERNAL, "Target.%s is not part of the layer API", key);
}

static bool append_code(Preprocessor *self, const char *line, const Scope *scope, GError **error) {
    for (const char *cursor = line; *cursor && !(cursor[0] == '/' && cursor[1] == '/');) {
        size_t length = measure_identifier(cursor);
        if (length == 0) {
            g_string_append_c(self->output, *cursor++);
        } else if (skip_prefix(cursor, "precompute(") || skip_prefix(cursor, "specialize(")) {
            bool is_literal = skip_prefix(cursor, "specialize(");
            cursor += length + 1;
            if (!append_host_expression(self, &cursor, is_literal, scope->layer, error))
                return false;
        } else if (is_symbol_scope(cursor, length)) {
            g_autofree char *symbol_scope = g_strndup(cursor, length);
            cursor += length + 1;
            g_autofree char *key = g_strndup(cursor, measure_identifier(cursor));
            cursor += strlen(key);
            if (!check_symbol_access(self, symbol_scope, key, error) ||
                !hw_append_symbol(self->output, self->context, (HwSymbol){symbol_scope, key, scope->layer}, error))
                return false;
        } else {
            g_string_append_len(self->output, cursor, (ptrdiff_t)length);
            bool is_member = cursor > line && cursor[-1] == '.';
            if (scope->local_names && !is_member &&
                g_hash_table_contains(scope->local_names, self->output->str + self->output->len - length))
                g_string_append_printf(self->output, "_%d", scope->suffix);
            cursor += length;
        }
    }
    g_string_append_c(self->output, '\n');
    return true;
}

/* Returns the length of `TYPE ` if the line starts with `TYPE NAME =` or `TYPE NAME[] =`, and otherwise 0. */
static size_t measure_global_type(const char *line) {
    size_t type_length = measure_identifier(line);
    if (type_length == 0 || line[type_length] != ' ')
        return 0;
    const char *rest = line + type_length + 1 + measure_identifier(line + type_length + 1);
    return skip_prefix(rest, " =") || skip_prefix(rest, "[] =") ? type_length + 1 : 0;
}

/* An invocation of a sparse pass visits several texels, and repeats these definitions at each: see update_varyings. */
static void collect_global_definition(Preprocessor *self, const char *line, size_t output_start) {
    if (measure_global_type(line) > 0)
        self->global_start = output_start + measure_global_type(line);
    if (self->global_start == 0 || !strchr(self->output->str + output_start, ';'))
        return;
    GString *assignments = self->context->uniforms->varying_assignments;
    if (assignments->len > 0) {
        g_autoptr(GString) statement = g_string_new(self->output->str + self->global_start);
        g_string_replace(statement, "[] =", " =", 0);
        g_string_append(assignments, statement->str);
    }
    self->global_start = 0;
}

static void track_line(Preprocessor *self, const HwShaderFile *file, int index) {
    if (self->current_file != file || self->next_line != index)
        g_string_append_printf(self->output, "#line %d // %s\n", file->line_offset + index + 1,
                               file->is_user_file ? "user file" : file->path);
    self->current_file = file;
    self->next_line = index + 1;
}

/* Updates the stack of BranchStates. Sets `is_code` if the line belongs in the output. */
static bool follow_branches(Preprocessor *self, const char *line, const HwSection *layer, GByteArray *branches,
                            bool *is_code, GError **error) {
    uint8_t *top = &branches->data[branches->len - 1];
    bool is_active = *top == BRANCH_ACTIVE || *top == BRANCH_PASS_THROUGH, is_true = true;
    *is_code = is_active;
    if (skip_prefix(line, "#if")) {
        const char *condition = skip_prefix(line, "#if ");
        if (is_active && condition && !evaluate_condition(self, condition, layer, &is_true, error))
            return false;
        uint8_t state = !is_active   ? BRANCH_SKIPPED
                        : !condition ? BRANCH_PASS_THROUGH
                        : is_true    ? BRANCH_ACTIVE
                                     : BRANCH_PENDING;
        *is_code = state == BRANCH_PASS_THROUGH;
        g_byte_array_append(branches, &state, 1);
    } else if (skip_prefix(line, "#endif") && branches->len > 1) {
        *is_code = *top == BRANCH_PASS_THROUGH;
        g_byte_array_set_size(branches, branches->len - 1);
    } else if (skip_prefix(line, "#el") && *top != BRANCH_PASS_THROUGH) {
        const char *condition = skip_prefix(line, "#elif ");
        if (*top == BRANCH_PENDING && condition && !evaluate_condition(self, condition, layer, &is_true, error))
            return false;
        *top = *top != BRANCH_PENDING ? BRANCH_SKIPPED : is_true ? BRANCH_ACTIVE : BRANCH_PENDING;
        *is_code = false;
    }
    /* The compiler ignores a #line in a branch that it skips. */
    if (*is_code && (skip_prefix(line, "#endif") || skip_prefix(line, "#else")))
        self->current_file = nullptr;
    return true;
}

// NOLINTBEGIN(misc-no-recursion): as deep as the includes, each of which is expanded once

static bool expand_range(Preprocessor *self, const HwShaderFile *file, HwLineRange range, const Scope *scope,
                         GError **error);

static bool expand_preamble(Preprocessor *self, const HwShaderFile *file, const Scope *scope, GError **error) {
    return expand_range(self, file, (HwLineRange){0, file->preamble_end}, scope, error);
}

/* `text` starts with the path, which ends at a quote or at the end. `includer` may be null. */
static const HwShaderFile *find_file(const Preprocessor *self, const HwShaderFile *includer, const char *text,
                                     GError **error) {
    g_autofree char *name = g_strndup(text, strcspn(text, "\""));
    bool is_sibling = includer && includer->is_user_file && !skip_prefix(name, HW_API_DIRECTORY);
    g_autofree char *directory = is_sibling ? g_path_get_dirname(includer->path) : nullptr;
    g_autofree char *path = is_sibling ? g_build_filename(directory, name, nullptr) : g_strdup(name);
    const HwShaderFile *file = hw_find_shader_file(self->context->library, path);
    if (!file)
        hw_fail(error, HW_ERROR_INTERNAL, "no shader file '%s'", path);
    return file;
}

static bool include_file(Preprocessor *self, const HwShaderFile *includer, const char *path, const Scope *scope,
                         GError **error) {
    const HwShaderFile *file = find_file(self, includer, path, error);
    if (!file || !g_hash_table_add(self->included_files, (void *)file))
        return file != nullptr;
    /* All layers of a pass share what one of them includes, so it cannot refer to `Layer`. */
    return expand_preamble(self, file, &(Scope){scope->local_names ? nullptr : scope->layer}, error);
}

/* Adds the functions, constants and structs that are declared at the start of a line. */
static void collect_declared_names(const HwShaderFile *file, HwLineRange range, GHashTable *names) {
    for (int index = range.start; index < range.end; index++) {
        const char *line = file->lines[index], *unqualified = skip_prefix(line, "const ");
        const char *type = unqualified ? unqualified : line, *name = strchr(type, ' ');
        if (measure_identifier(type) > 0 && name)
            g_hash_table_add(names, g_strndup(name + 1, measure_identifier(name + 1)));
    }
}

/* Appends a layer's draw code and api/layer.glsl; without a layer, `file` has to define `apply` itself. */
static bool append_layer(Preprocessor *self, const HwShaderFile *file, const HwSection *layer, int index,
                         GError **error) {
    const HwShaderFile *wrapper = hw_find_shader_file(nullptr, "api/layer.glsl");
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    collect_declared_names(file, (HwLineRange){0, file->preamble_end}, names);
    collect_declared_names(file, file->draw_section, names);
    collect_declared_names(wrapper, (HwLineRange){0, wrapper->preamble_end}, names);
    Scope scope = {layer, names, index};
    return expand_preamble(self, file, &scope, error) && expand_range(self, file, file->draw_section, &scope, error) &&
           (!layer || expand_preamble(self, wrapper, &scope, error));
}

/* Appends the layers of a stage, and draw_layers(). In the dry stage, `drying_file` takes the place of the last wet
 * layer. A dry layer between wet ones is in both stages: in the wet one it removes the pigment below it. */
static bool append_layers(Preprocessor *self, const HwShaderFile *drying_file, GError **error) {
    g_autoptr(GPtrArray) layers = hw_list_enabled_layers(self->context->preset, nullptr);
    int first_wet = G_MAXINT, last_wet = -1;
    for (int i = 0; i < (int)layers->len; i++) {
        if (((HwSection *)layers->pdata[i])->type->stage == HW_STAGE_WET) {
            first_wet = MIN(first_wet, i);
            last_wet = i;
        }
    }
    g_autoptr(GString) calls = g_string_new(nullptr);
    g_string_append(self->output, "void prepare_layers(inout Composite composite);\n");
    self->current_file = nullptr;
    for (int i = 0; i < (int)layers->len; i++) {
        const HwSection *layer = layers->pdata[i];
        HwBlendStage stage = layer->type->stage;
        bool is_drawn =
            drying_file ? stage == HW_STAGE_DRY : stage != HW_STAGE_LIGHTING && i >= first_wet && i <= last_wet;
        if (!is_drawn && !(drying_file && i == last_wet))
            continue;
        if (!append_layer(self, is_drawn ? hw_find_layer_file(self->context->library, layer->type) : drying_file,
                          is_drawn ? layer : nullptr, i, error))
            return false;
        g_string_append_printf(calls, "    apply_%d(composite);\n", i);
        if (is_drawn)
            self->context->previous_layer = layer;
    }
    g_string_append_printf(self->output,
                           "void prepare_layers(inout Composite composite) {\n%s}\n"
                           "void draw_layers(inout Composite composite) {\n    prepare_layers(composite);\n%s}\n",
                           self->prepare_calls->str, calls->str);
    self->current_file = nullptr;
    return true;
}

/* Expands the lines from `*index` + 1 to `#pragma end` for each layer of a type, and leaves `*index` there. */
static bool expand_for_each_layer(Preprocessor *self, const HwShaderFile *file, const char *type_name, int *index,
                                  GError **error) {
    int start = *index + 1;
    while (*index < file->line_count && !skip_prefix(file->lines[*index], "#pragma end"))
        ++*index;
    g_autoptr(GPtrArray) layers = hw_list_enabled_layers(self->context->preset, type_name);
    for (unsigned i = 0; i < layers->len; i++)
        if (!expand_range(self, file, (HwLineRange){start, *index}, &(Scope){layers->pdata[i]}, error))
            return false;
    return true;
}

static bool expand_line(Preprocessor *self, const HwShaderFile *file, int *index, const Scope *scope, GError **error) {
    const char *line = file->lines[*index], *argument = nullptr;
    if ((argument = skip_prefix(line, "#include \"")))
        return include_file(self, file, argument, scope, error);
    if (skip_prefix(line, "#pragma") && file->is_user_file)
        return hw_fail(error, HW_ERROR_INTERNAL, "unknown directive '%s'", line);
    if (skip_prefix(line, "#pragma layers wet"))
        return append_layers(self, nullptr, error);
    if ((argument = skip_prefix(line, "#pragma layers dry \""))) {
        const HwShaderFile *drying_file = find_file(self, file, argument, error);
        return drying_file && append_layers(self, drying_file, error);
    }
    if ((argument = skip_prefix(line, "#pragma each ")))
        return expand_for_each_layer(self, file, argument, index, error);
    if ((argument = skip_prefix(line, "#pragma prepare "))) {
        g_string_append_printf(self->prepare_calls, "    %s(composite);\n", argument);
        return true;
    }
    if (skip_prefix(line, "#pragma"))
        return hw_fail(error, HW_ERROR_INTERNAL, "unknown directive '%s'", line);
    if (!*line || skip_prefix(line, "//"))
        return true;
    track_line(self, file, *index);
    size_t output_start = self->output->len;
    if (!append_code(self, line, scope, error))
        return false;
    if (self->is_sparse)
        collect_global_definition(self, line, output_start);
    return true;
}

static bool expand_range(Preprocessor *self, const HwShaderFile *file, HwLineRange range, const Scope *scope,
                         GError **error) {
    g_autoptr(GByteArray) branches = g_byte_array_append(g_byte_array_new(), &(uint8_t){BRANCH_ACTIVE}, 1);
    for (int index = range.start; index < range.end; index++) {
        bool is_code = false;
        if (!follow_branches(self, file->lines[index], scope->layer, branches, &is_code, error) ||
            (is_code && !expand_line(self, file, &index, scope, error))) {
            /* Other errors, such as a missing texture, are the user's and not the shader's. */
            if (error && (*error)->code == HW_ERROR_INTERNAL && (!self->has_error_location || file->is_user_file)) {
                g_prefix_error(error, "%s:%d: ", file->path, index + 1);
                (*error)->code = file->is_user_file ? HW_ERROR_USAGE : HW_ERROR_INTERNAL;
            }
            self->has_error_location = true;
            return false;
        }
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

bool hw_preprocess_pass(HwSymbolContext *context, const HwPassDeclaration *pass, const HwSection *layer,
                        GString *prelude, GString *body, GError **error) {
    g_autoptr(GHashTable) included_files = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GString) prepare_calls = g_string_new(nullptr);
    Preprocessor self = {context, prelude, included_files, prepare_calls, .is_sparse = pass->is_sparse};
    Scope scope = {layer};
    if (!include_file(&self, nullptr, "api/prelude.glsl", &scope, error) ||
        (pass->is_sparse && !include_file(&self, nullptr, "api/sparse_dispatch.glsl", &scope, error)))
        return false;
    self.output = body;
    self.current_file = nullptr;
    g_hash_table_add(included_files, (void *)pass->file);
    if (!expand_preamble(&self, pass->file, &scope, error) ||
        !expand_range(&self, pass->file, pass->lines, &scope, error))
        return false;
    const HwUniforms *uniforms = context->uniforms;
    if (pass->is_sparse)
        g_string_append_printf(body, "void update_varyings() {\n%s}\n", uniforms->varying_assignments->str);
    if (uniforms->varying_declarations->len == 0)
        return true;
    self.output = prelude;
    self.current_file = nullptr;
    self.is_sparse = false;
    if (!include_file(&self, nullptr, "mask/weight.glsl", &scope, error))
        return false;
    g_string_append(prelude, uniforms->varying_declarations->str);
    return true;
}
