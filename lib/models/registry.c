#include "models/model.h"

/* The default comes first. */
/* clang-format off */
#define LEARNERS(X) \
    X(auto) \
    X(gp) \
    X(linear) \
    X(ridge) \
    X(lasso) \
    X(knn) \
    X(svr) \
    X(forest) \
    X(extra_trees) \
    X(gbr) \
    X(xgb) \
    X(ordered_boost) \
    X(adaboost) \
    X(ffn) \
    X(wdnn) \
    X(se_wdnn) \
    X(kan) \
    X(formula) \
    X(formula_ensemble)
/* clang-format on */

#define DECLARATION(name) extern const Learner ams_##name##_learner;
#define ADDRESS(name) &ams_##name##_learner,

LEARNERS(DECLARATION)

static const Learner *const REGISTRY[] = {LEARNERS(ADDRESS)};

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
