#include "design/kinds.h" /* made from the list in meson.build */
#include "design/plan.h"

#define DECLARATION(name) extern const DesignKind ams_##name##_design;
#define ADDRESS(name) &ams_##name##_design,

AMS_DESIGN_KINDS(DECLARATION)

static const DesignKind *const REGISTRY[] = {AMS_DESIGN_KINDS(ADDRESS)};

const Kind *ams_design_kind_at(size_t index) {
    return index < AMS_LENGTH(REGISTRY) ? &REGISTRY[index]->kind : NULL;
}
