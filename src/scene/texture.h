/* The cloths' textures. */
#ifndef CS_SCENE_TEXTURE_H
#define CS_SCENE_TEXTURE_H

#include "base/picture.h"
#include "scene/scene.h"

/* All zeros for a cloth that has none. */
typedef struct {
    cs_bytes file;
    cs_image image;
} cs_texture;

/* Reads a cloth's texture from beside the file `citing`, unless out->file has its bytes already. */
cs_status cs_texture_load(cs_arena *arena, const cs_scene *scene, int cloth, const char *citing,
                          cs_texture *out, cs_error *error);

#endif
