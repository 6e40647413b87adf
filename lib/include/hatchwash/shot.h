/* A shot is a still or a sequence whose passes are in files. hatchwash-passes(7) describes what is read. */
#ifndef HATCHWASH_SHOT_H
#define HATCHWASH_SHOT_H

#include <hatchwash/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A pass or convention option of hatchwash(1) without its dashes, such as {"depth", "z.####.exr"} or {"up", "y"}. */
typedef struct {
    const char *name, *value;
} HatchwashShotOption;

typedef struct {
    const char *input;                  /* a file, a sequence pattern or a directory; NULL if options name the passes */
    const HatchwashShotOption *options; /* ends with a NULL name */
    const char *frames;                 /* as for --frames; default: all frames on disk */
} HatchwashShotSpec;

typedef struct {
    int width, height;
    const char *frames; /* for display: a long list is abbreviated */
    unsigned frame_count;
    bool still; /* one image, which is the input of every frame */
} HatchwashShotInfo;

typedef struct HatchwashShot HatchwashShot;

/* Finds the files and reads their headers. Keeps no pointer to `spec`. */
HATCHWASH_API HatchwashStatus hatchwash_open_shot(HatchwashContext *context, const HatchwashShotSpec *spec,
                                                  HatchwashShot **shot);

/* Free the shot's jobs first. */
HATCHWASH_API void hatchwash_free_shot(HatchwashShot *shot);

/* The result is valid as long as the shot. */
HATCHWASH_API const HatchwashShotInfo *hatchwash_get_shot_info(const HatchwashShot *shot);

/* Passes each input file to `callback`, including the masks of the last job that was created for the shot. */
HATCHWASH_API void hatchwash_list_shot_files(const HatchwashShot *shot, HatchwashPathCallback callback,
                                             void *user_data);

/* Analyzes the first frame, and returns the output of `hatchwash inspect --json`. Release `*json` with free(). */
HATCHWASH_API HatchwashStatus hatchwash_inspect_shot(HatchwashContext *context, HatchwashShot *shot, char **json);

#ifdef __cplusplus
}
#endif
#endif
