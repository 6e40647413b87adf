#include "passes/directory_scan.h"

#include "input/image_reader.h"
#include "passes/file_groups.h"
#include "passes/pass_names.h"

#include <string.h>

typedef enum : int {
    ROLE_UNUSED,
    ROLE_MULTILAYER,
    ROLE_PASS,
    ROLE_FALLBACK, /* its name only suggests a pass, so it is used if no other file has that pass */
} FileRole;

typedef struct {
    const HwFileGroup *group;
    char *stem; /* the name from which `pass` follows */
    HwPass pass;
    FileRole role;
    bool has_beauty_layer;
} Entry;

typedef struct {
    GPtrArray *group_lists; /* owns the entries' groups */
    GPtrArray *entries;
} Scan;

static void free_entry(void *data) {
    Entry *entry = data;
    g_free(entry->stem);
    g_free(entry);
}

static HwPass match_stem(const char *stem) {
    return hw_match_pass_stem(stem, HW_RENDERER_UNKNOWN).pass;
}

static void assign_pass(Entry *entry, const char *stem, FileRole role) {
    g_autofree char *previous_stem = entry->stem; /* `stem` may point into it */
    entry->stem = g_strdup(stem);
    entry->pass = match_stem(stem);
    entry->role = entry->pass == HW_PASS_NONE ? ROLE_UNUSED : entry->pass == HW_PASS_MIST ? ROLE_FALLBACK : role;
}

static const char *get_extension(const Entry *entry) {
    return strrchr(entry->group->path, '.');
}

static bool is_exr(const Entry *entry) {
    return g_ascii_strcasecmp(get_extension(entry), ".exr") == 0;
}

static bool is_video(const Entry *entry) {
    return hw_has_video_extension(entry->group->path);
}

static void detect_multilayer(Entry *entry) {
    g_autoptr(HwImageFile) image = is_exr(entry) ? hw_open_image_file(entry->group->path, nullptr) : nullptr;
    g_autoptr(GPtrArray) layers = image ? hw_group_channels(image) : nullptr;
    if (!layers || layers->len < 2)
        return;
    entry->role = ROLE_MULTILAYER;
    for (unsigned i = 0; i < layers->len; i++) {
        const HwChannelGroup *layer = layers->pdata[i];
        entry->has_beauty_layer |=
            !*layer->name || hw_match_pass_name(layer->pass, HW_RENDERER_UNKNOWN).pass == HW_PASS_BEAUTY;
    }
}

static Entry *find_role(const Scan *scan, FileRole role) {
    for (unsigned i = 0; i < scan->entries->len; i++)
        if (((Entry *)scan->entries->pdata[i])->role == role)
            return scan->entries->pdata[i];
    return nullptr;
}

/* Words such as light and render are also common in the names of shots, so only these passes may be named loosely. */
static bool has_distinctive_name(HwPass pass) {
    return pass == HW_PASS_NORMAL || pass == HW_PASS_DEPTH || pass == HW_PASS_POSITION || pass == HW_PASS_ALBEDO;
}

static Entry *add_entry(Scan *scan, const HwFileGroup *group, const char *stem, FileRole role) {
    Entry *entry = g_new0(Entry, 1);
    entry->group = group;
    assign_pass(entry, stem, role);
    detect_multilayer(entry);
    g_ptr_array_add(scan->entries, entry);
    return entry;
}

/* Adds the files of a subdirectory whose name has more words than the pass's, such as depth-images. */
static void add_fallback_entries(Scan *scan, const GPtrArray *groups, const char *subdirectory) {
    HwPass pass = match_stem(subdirectory);
    bool is_name_enough = has_distinctive_name(pass) || !find_role(scan, ROLE_PASS);
    for (unsigned i = 0; i < groups->len; i++) {
        const HwFileGroup *group = groups->pdata[i];
        g_autofree char *file_stem = hw_get_path_stem(group->path);
        HwPass file_pass = match_stem(file_stem);
        if (file_pass != pass && !(file_pass == HW_PASS_NONE && is_name_enough))
            continue;
        if (add_entry(scan, group, subdirectory, ROLE_FALLBACK)->role == ROLE_MULTILAYER) /* another shot */
            g_ptr_array_remove_index(scan->entries, scan->entries->len - 1);
    }
}

/* Adds the subdirectories that are named after a pass: those with exactly its name, or else the others. */
static void add_subdirectories(Scan *scan, const char *directory, const GPtrArray *names, bool is_exact) {
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (match_stem(name) == HW_PASS_NONE ||
            is_exact != (hw_match_pass_name(name, HW_RENDERER_UNKNOWN).pass != HW_PASS_NONE))
            continue;
        g_autofree char *path = g_build_filename(directory, name, nullptr);
        GPtrArray *groups = hw_list_file_groups(path, nullptr, nullptr);
        if (!groups)
            continue;
        g_ptr_array_add(scan->group_lists, groups);
        for (unsigned k = 0; is_exact && k < groups->len; k++)
            add_entry(scan, groups->pdata[k], name, ROLE_PASS);
        if (!is_exact)
            add_fallback_entries(scan, groups, name);
    }
}

static bool list_entries(Scan *scan, const char *directory, GError **error) {
    g_autoptr(GPtrArray) other_names = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *groups = hw_list_file_groups(directory, other_names, error);
    if (!groups)
        return false;
    g_ptr_array_add(scan->group_lists, groups);
    for (unsigned i = 0; i < groups->len; i++) {
        const HwFileGroup *group = groups->pdata[i];
        g_autofree char *stem = hw_get_path_stem(group->path);
        add_entry(scan, group, stem, ROLE_PASS);
    }
    add_subdirectories(scan, directory, other_names, true);
    add_subdirectories(scan, directory, other_names, false);
    return true;
}

static bool has_pass_file(const Scan *scan, HwPass pass) {
    for (unsigned i = 0; i < scan->entries->len; i++) {
        const Entry *entry = scan->entries->pdata[i];
        if (entry->role == ROLE_PASS && entry->pass == pass)
            return true;
    }
    return false;
}

/* A preview from another program may be named like a beauty pass, as render.mp4 is. It is ignored beside a multilayer
 * file with a beauty, and if it is the only video among the passes. */
static void ignore_previews(Scan *scan, const Entry *multilayer) {
    int pass_count = 0, video_count = 0;
    for (unsigned i = 0; i < scan->entries->len; i++) {
        const Entry *entry = scan->entries->pdata[i];
        pass_count += entry->role == ROLE_PASS;
        video_count += entry->role == ROLE_PASS && is_video(entry);
    }
    for (unsigned i = 0; i < scan->entries->len; i++) {
        Entry *entry = scan->entries->pdata[i];
        bool is_only_video = pass_count > 1 && video_count == 1 && is_video(entry);
        if (entry->role == ROLE_PASS && entry->pass == HW_PASS_BEAUTY &&
            (is_only_video || (multilayer && multilayer->has_beauty_layer)))
            entry->role = ROLE_UNUSED;
    }
}

/* Whether the name of `pass_file` extends that of `entry`, as shot_N.exr extends shot.exr, and 07_z.png 07.png. */
static bool is_base_file(const Entry *entry, const Entry *pass_file) {
    g_autofree char *stem = hw_get_path_stem(entry->group->path);
    g_autofree char *name = g_path_get_basename(entry->group->path);
    g_autofree char *pass_name = g_path_get_basename(pass_file->group->path);
    *strrchr(name, '.') = '\0';
    const char *base = *stem ? stem : name;
    return g_str_has_prefix(pass_name, base) && !g_ascii_isalpha(pass_name[strlen(base)]) &&
           is_video(entry) == is_video(pass_file) && entry->group->frames->len == pass_file->group->frames->len;
}

/* Returns the file whose name the passes extend, preferably in their format. */
static Entry *find_unnamed_beauty(const Scan *scan) {
    const Entry *pass_file = find_role(scan, ROLE_PASS);
    Entry *best = nullptr;
    int best_score = 0;
    for (unsigned i = 0; pass_file && i < scan->entries->len; i++) {
        Entry *entry = scan->entries->pdata[i];
        if (entry->role != ROLE_UNUSED || !is_base_file(entry, pass_file))
            continue;
        int score = 1 + (g_ascii_strcasecmp(get_extension(entry), get_extension(pass_file)) == 0);
        if (score > best_score) {
            best = entry;
            best_score = score;
        }
    }
    return best;
}

/* Finds passes that are named in the middle of a file's name, as in shot_depth_raw.exr. */
static void add_word_fallbacks(Scan *scan, const Entry *beauty) {
    for (unsigned i = 0; i < scan->entries->len; i++) {
        Entry *entry = scan->entries->pdata[i];
        const char *words = entry->role == ROLE_UNUSED && entry != beauty ? hw_find_pass_word(entry->stem) : nullptr;
        if (words && has_distinctive_name(match_stem(words)))
            assign_pass(entry, words, ROLE_FALLBACK);
    }
}

/* Promotes the fallbacks for `pass` unless a file already provides it. */
static void use_fallbacks(Scan *scan, HwPass pass) {
    if (has_pass_file(scan, pass) ||
        (pass == HW_PASS_MIST && (has_pass_file(scan, HW_PASS_DEPTH) || has_pass_file(scan, HW_PASS_POSITION))))
        return;
    for (unsigned i = 0; i < scan->entries->len; i++) {
        Entry *entry = scan->entries->pdata[i];
        if (entry->role == ROLE_FALLBACK && entry->pass == pass)
            entry->role = ROLE_PASS;
    }
}

/* Completes a shot that has a file for each pass. Returns its unnamed beauty, if it has one. */
static Entry *complete_pass_files(Scan *scan) {
    Entry *beauty = find_unnamed_beauty(scan);
    add_word_fallbacks(scan, beauty);
    for (HwPass pass = 0; pass < HW_PASS_NONE; pass++)
        if (pass != HW_PASS_BEAUTY || !beauty)
            use_fallbacks(scan, pass);
    if (has_pass_file(scan, HW_PASS_BEAUTY))
        return nullptr;
    beauty = beauty ? beauty : find_unnamed_beauty(scan);
    if (beauty)
        assign_pass(beauty, hw_pass_names[HW_PASS_BEAUTY], ROLE_PASS);
    return beauty;
}

/* Fails if another file could take the place of `main_entry`. */
static bool check_single_shot(const Scan *scan, const Entry *main_entry, const char *directory, GError **error) {
    for (unsigned i = 0; i < scan->entries->len; i++) {
        const Entry *entry = scan->entries->pdata[i];
        const char *first = main_entry->group->path, *second = entry->group->path;
        if (hw_differ_only_in_version(first, second))
            return hw_fail(error, HW_ERROR_INPUT, "%s holds two versions of a shot, %s and %s; name one as the input",
                           directory, first, second);
        if (entry != main_entry && entry->role == ROLE_MULTILAYER)
            return hw_fail(error, HW_ERROR_INPUT,
                           "%s holds several shots, such as %s and %s; name one, with #### for its frame number",
                           directory, first, second);
    }
    return true;
}

static bool open_entry(const Entry *entry, GPtrArray *sources, GPtrArray *stems, GError **error) {
    HwSource *source = hw_open_file_group(entry->group, error);
    if (!source)
        return false;
    g_ptr_array_add(sources, source);
    g_ptr_array_add(stems, g_strdup(entry->stem));
    return true;
}

bool hw_scan_directory(const char *directory, GPtrArray *sources, GPtrArray *stems, GError **error) {
    g_autoptr(GPtrArray) group_lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(free_entry);
    Scan scan = {group_lists, entries};
    if (!list_entries(&scan, directory, error))
        return false;
    if (entries->len == 0)
        return hw_fail(error, HW_ERROR_INPUT,
                       "%s holds no input images; name a directory with a multilayer EXR, or with files such as "
                       "normal.png",
                       directory);

    const Entry *multilayer = find_role(&scan, ROLE_MULTILAYER);
    ignore_previews(&scan, multilayer);
    const Entry *beauty = multilayer ? nullptr : complete_pass_files(&scan);
    /* Without any pass, the first file is opened, since its own error is the most specific. */
    const Entry *first = multilayer || find_role(&scan, ROLE_PASS) ? multilayer : entries->pdata[0];
    const Entry *main_entry = first ? first : beauty;
    if ((main_entry && !check_single_shot(&scan, main_entry, directory, error)) ||
        (first && !open_entry(first, sources, stems, error)))
        return false;
    for (unsigned i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (entry->role == ROLE_PASS && entry != beauty && !open_entry(entry, sources, stems, error))
            return false;
    }
    return !beauty || open_entry(beauty, sources, stems, error);
}
