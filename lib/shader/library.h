/* The shader files, indexed by the passes, targets and layer types that they declare. */
#pragma once

#include "preset/preset.h"
#include "shader/channels.h"

/* Indices into a file's lines; `end` is exclusive. */
typedef struct {
    int start, end;
} HwLineRange;

typedef struct {
    const char *path; /* below shaders/, or absolute if `is_user_file` */
    bool is_user_file;
    int line_offset; /* added to its line numbers in #line */
    char **lines;    /* declarations are blank here */
    int line_count;
    int preamble_end;                /* the lines before it precede each pass and the draw section */
    HwLineRange draw_section;        /* empty if the file has no #pragma draw */
    const HwSectionType *layer_type; /* null unless the file declares one */
    GPtrArray *passes;               /* HwPassDeclaration */
    GPtrArray *requests;             /* the names in its #pragma request */
} HwShaderFile;

typedef enum : int { HW_GRID_OUTPUT, HW_GRID_GBUFFER, HW_GRID_CANVAS, HW_GRID_TILE } HwGridBase;

/* The resolution of a pass or a target. */
typedef struct {
    HwGridBase base;
    int divisor;       /* except for HW_GRID_TILE */
    int width, height; /* for HW_GRID_TILE */
} HwGrid;

typedef struct {
    const HwShaderFile *file;
    HwLineRange lines;
    HwGrid grid;
    bool is_sparse;   /* see api/sparse_dispatch.glsl */
    bool is_host;     /* lib/render/outline_pass.c computes it, from the targets that its source mentions */
    bool is_exported; /* of a layer type: it runs once per preset, and any shader may read its targets */
    GPtrArray *targets;
} HwPassDeclaration;

typedef struct {
    char *name;
    HwChannelLayout *layout; /* may be shared with other targets */
    HwGrid grid;
    const HwPassDeclaration *pass;
} HwTargetDeclaration;

/* The files of a preset's own layer types, in addition to the embedded ones. Null stands for only the latter. */
typedef struct HwShaderLibrary HwShaderLibrary;

/* `preset` must outlive the result. */
[[nodiscard]] HwShaderLibrary *hw_create_shader_library(const HwPreset *preset, GError **error);
void hw_free_shader_library(HwShaderLibrary *library);

/* These return null if there is none. */
const HwShaderFile *hw_find_shader_file(const HwShaderLibrary *library, const char *path);
const HwShaderFile *hw_find_layer_file(const HwShaderLibrary *library, const HwSectionType *type);
const HwTargetDeclaration *hw_find_target_declaration(const HwShaderLibrary *library, const char *name);

/* Returns a compiler's log with each location as a file's path and line. Free with g_free. */
char *hw_resolve_source_locations(const HwShaderLibrary *library, const char *log);
