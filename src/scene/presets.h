#ifndef CS_SCENE_PRESETS_H
#define CS_SCENE_PRESETS_H

#include <cJSON.h>

/* Ends with NULL. */
extern const char *const cs_preset_names[];

/* Every key of the preset that a material names, as JSON. The first preset stands in for none. */
const char *cs_preset_values(const cJSON *material);

#endif
