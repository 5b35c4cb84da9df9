#include "space/support.h"

#include "tensor/linalg.h"

enum { HULL_STEPS = 60 };

bool ams_is_near_any(const double *point, SettingList others, size_t factors, double radius) {
    double limit = ams_square(radius);
    for (size_t i = 0; i < others.count; i++) {
        if (ams_squared_distance(point, others.x + i * factors, factors, limit) <= limit) {
            return true;
        }
    }
    return false;
}

/* Gilbert's method. `gap` leads from a point of the hull to this one. Each step shortens it, by
 * moving towards the corner that lies furthest its way, unless even that one falls short. */
static bool is_near_hull(const double *point, SettingList corners, size_t factors, double margin) {
    double gap[AMS_MOST_FACTORS_SEARCHED];
    double step[AMS_MOST_FACTORS_SEARCHED];
    for (size_t j = 0; j < factors; j++) {
        gap[j] = point[j] - corners.x[j];
    }
    for (int round = 0; round < HULL_STEPS; round++) {
        double length = sqrt(ams_inner_product(gap, gap, factors));
        double furthest = -INFINITY;
        const double *corner = corners.x;
        for (size_t i = 0; i < corners.count; i++) {
            double along = ams_inner_product(gap, corners.x + i * factors, factors);
            corner = along > furthest ? corners.x + i * factors : corner;
            furthest = along > furthest ? along : furthest;
        }
        if (length <= margin ||
            ams_inner_product(gap, point, factors) - furthest > margin * length) {
            return length <= margin;
        }
        for (size_t j = 0; j < factors; j++) {
            step[j] = corner[j] - point[j] + gap[j];
        }
        double share =
            fmin(ams_inner_product(gap, step, factors) / ams_inner_product(step, step, factors), 1);
        for (size_t j = 0; j < factors; j++) {
            gap[j] -= share * step[j];
        }
    }
    return true;
}

const Patch *ams_support_patch_missed(const Support *support, size_t factors, const double *setting,
                                      double reach) {
    double point[AMS_MOST_FACTORS_SEARCHED];
    for (size_t j = 0; support->patch_count > 0 && j < factors; j++) {
        point[j] = ams_extent_coordinate(&support->extents[j], setting[j]);
    }
    for (size_t p = 0; p < support->patch_count; p++) {
        const Patch *patch = &support->patches[p];
        bool applies = patch->factor == AMS_NOT_FOUND || setting[patch->factor] == patch->label;
        if (applies && !(ams_is_near_any(point, patch->anchors, factors, reach * patch->radius) &&
                         is_near_hull(point, patch->anchors, factors, reach * patch->margin))) {
            return patch;
        }
    }
    return NULL;
}

bool ams_support_holds(const Space *space, const Support *support, const double *setting,
                       double reach) {
    for (size_t j = 0; j < space->count; j++) {
        if (!ams_extent_holds(&support->extents[j], setting[j])) {
            return false;
        }
    }
    for (size_t i = 0; i < support->dependences.count; i++) {
        if (!ams_dependence_holds(space, &support->dependences.items[i], setting)) {
            return false;
        }
    }
    return !ams_support_patch_missed(support, space->count, setting, reach);
}

ams_status ams_support_copy(Arena *arena, const Space *space, const Support *support,
                            const Dependences *dependences, Support *copy) {
    *copy = (Support){AMS_COPY(arena, support->extents, space->count, Extent), *dependences,
                      AMS_COPY(arena, support->patches, support->patch_count, Patch),
                      support->patch_count};
    AMS_TRY(ams_arena_status(arena));
    for (size_t j = 0; j < space->count; j++) {
        bool **tested = &copy->extents[j].tested;
        *tested = *tested ? AMS_COPY(arena, *tested, space->factors[j].label_count, bool) : NULL;
    }
    for (size_t p = 0; p < copy->patch_count; p++) {
        SettingList *anchors = &copy->patches[p].anchors;
        anchors->x = AMS_COPY(arena, anchors->x, anchors->count * space->count, double);
    }
    return ams_arena_status(arena);
}
