#include "models/kinds.h" /* made from the list in meson.build */
#include "models/model.h"

#define DECLARATION(name) extern const Learner ams_##name##_learner;
#define ADDRESS(name) &ams_##name##_learner,

AMS_MODEL_KINDS(DECLARATION)

static const Learner *const REGISTRY[] = {AMS_MODEL_KINDS(ADDRESS)};

const Kind *ams_learner_kind_at(size_t index) {
    return index < AMS_LENGTH(REGISTRY) ? &REGISTRY[index]->kind : NULL;
}

ams_status ams_learner_find(Job *job, const char *name, const Learner **learner) {
    const Kind *kind = ams_learner_kind_at(0);
    if (name) {
        AMS_TRY(ams_kind_find(job, &ams_fit_action, name, &kind));
    }
    *learner = (const Learner *)kind; /* its first member */
    return AMS_OK;
}
