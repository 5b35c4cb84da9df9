#include "space/mixture.h"

#include <math.h>

enum { HALVINGS = 60, DIGITS = 14, MOST_MOVES = 1000 };

/* Of the total; less than the constraints forgive. */
static const double EXACT = 1e-13;

static const Factor *part_of(const Mixture *mixture, const Space *space, size_t k) {
    return &space->factors[mixture->parts.indices[k]];
}

static double shortfall(const Mixture *mixture, const double *setting) {
    double rest = mixture->total;
    for (size_t k = 0; k < mixture->parts.count; k++) {
        rest -= setting[mixture->parts.indices[k]];
    }
    return rest;
}

Mixture ams_mixture_copy(Arena *arena, const Mixture *mixture) {
    Mixture copy = *mixture;
    copy.parts.indices = AMS_COPY(arena, mixture->parts.indices, mixture->parts.count, size_t);
    return copy;
}

bool ams_mixture_holds(const Mixture *mixture, const double *setting) {
    return fabs(shortfall(mixture, setting)) <= mixture->tolerance + 1e-9 * fabs(mixture->total);
}

void ams_mixture_limits(const Mixture *mixture, const Space *space, size_t factor, double *low,
                        double *high) {
    double least = mixture->total;
    double most = mixture->total;
    for (size_t k = 0; k < mixture->parts.count; k++) {
        if (mixture->parts.indices[k] != factor) {
            least -= part_of(mixture, space, k)->high;
            most -= part_of(mixture, space, k)->low;
        }
    }
    *low = fmax(space->factors[factor].low, ams_number_round(least, DIGITS));
    *high = fmin(space->factors[factor].high, ams_number_round(most, DIGITS));
}

static double within(const Factor *factor, double value) {
    return fmin(fmax(value, factor->low), factor->high);
}

/* To the nearest allowed blend: every part moves by the same amount, unless a limit stops it. */
static void project(const Mixture *mixture, const Space *space, double *setting) {
    const size_t *parts = mixture->parts.indices;
    double low = 0;
    double high = 0;
    for (size_t k = 0; k < mixture->parts.count; k++) {
        low = fmin(low, space->factors[parts[k]].low - setting[parts[k]]);
        high = fmax(high, space->factors[parts[k]].high - setting[parts[k]]);
    }
    double shift = 0; /* tried first, so that a blend that adds up stays as it is */
    for (int halving = 0; halving < HALVINGS; halving++) {
        double rest = mixture->total;
        for (size_t k = 0; k < mixture->parts.count; k++) {
            rest -= within(&space->factors[parts[k]], setting[parts[k]] + shift);
        }
        if (fabs(rest) <= EXACT * mixture->total) {
            break;
        }
        *(rest > 0 ? &low : &high) = shift;
        shift = (low + high) / 2;
    }
    for (size_t k = 0; k < mixture->parts.count; k++) {
        setting[parts[k]] = within(&space->factors[parts[k]], setting[parts[k]] + shift);
    }
}

/* Gibbs sampling: each pair of parts in turn shares out afresh what the two hold. Unlike drawing
 * from the whole simplex until a blend fits, it takes no longer when the limits are narrow. */
void ams_mixture_sample(const Mixture *mixture, const Space *space, Random *random,
                        double *setting) {
    const size_t *parts = mixture->parts.indices;
    size_t count = mixture->parts.count;
    for (size_t k = 0; k < count; k++) {
        setting[parts[k]] = ams_factor_sample(&space->factors[parts[k]], random);
    }
    project(mixture, space, setting);
    for (size_t sweep = 0; count > 0 && sweep < 3 + 24 / count; sweep++) {
        for (size_t a = 0; a < count; a++) {
            for (size_t b = 0; b < a; b++) {
                const Factor *first = &space->factors[parts[a]];
                const Factor *second = &space->factors[parts[b]];
                double held = setting[parts[a]] + setting[parts[b]];
                double low = within(first, held - second->high);
                double high = within(first, held - second->low);
                setting[parts[a]] = low + (high - low) * ams_random_uniform(random);
                setting[parts[b]] = within(second, held - setting[parts[a]]);
            }
        }
    }
}

/* The allowed value nearest to `value + change` or, if that is `value`, the next one that way. */
static double moved(const Factor *factor, double value, double change) {
    double next = ams_factor_snap(factor, value + change);
    if (factor->type == FACTOR_RANGE || next != value) {
        return next;
    }
    if (factor->type == FACTOR_STEPPED) {
        return ams_factor_snap(factor, value + copysign(factor->step, change));
    }
    for (size_t i = 0; i < factor->level_count; i++) {
        double gap = factor->levels[i] - value;
        if (gap * change > 0 && (next == value || fabs(gap) < fabs(next - value))) {
            next = factor->levels[i];
        }
    }
    return next;
}

/* Moves the part that comes nearest to making up the sum; of equals, the largest, which the change
 * alters least. A part that is absent stays so if it can. */
static bool narrow_shortfall(const Mixture *mixture, const Space *space, double *setting) {
    double rest = shortfall(mixture, setting);
    double noise = EXACT * mixture->total;
    double least = fabs(rest) - 2 * noise;
    size_t best = AMS_NOT_FOUND;
    for (size_t k = 0; k < mixture->parts.count; k++) {
        size_t j = mixture->parts.indices[k];
        double left = fabs(rest - (moved(&space->factors[j], setting[j], rest) - setting[j]));
        if (left < least - noise ||
            (best != AMS_NOT_FOUND && left <= least + noise && setting[j] > setting[best])) {
            least = left;
            best = j;
        }
    }
    if (best != AMS_NOT_FOUND) {
        setting[best] = moved(&space->factors[best], setting[best], rest);
    }
    return best != AMS_NOT_FOUND;
}

/* Each part takes up the rounding of those before it, so that errors do not pile up on one. */
bool ams_mixture_round(const Mixture *mixture, const Space *space, double *setting) {
    project(mixture, space, setting);
    double carried = 0;
    for (size_t k = 0; k < mixture->parts.count; k++) {
        const Factor *factor = part_of(mixture, space, k);
        double *value = &setting[mixture->parts.indices[k]];
        double nearest = ams_factor_snap(factor, *value);
        if (fabs(nearest - *value) > 1e-9 * mixture->total) {
            nearest = ams_factor_snap(factor, *value + carried);
        }
        carried += *value - nearest;
        *value = nearest;
    }
    for (int move = 0; move < MOST_MOVES && narrow_shortfall(mixture, space, setting); move++) {
    }
    return fabs(shortfall(mixture, setting)) <= 4 * EXACT * mixture->total;
}

const char *ams_mixture_text(Arena *arena, const Mixture *mixture, const Space *space) {
    Text text = {.arena = arena};
    for (size_t k = 0; k < mixture->parts.count; k++) {
        ams_text_add_item(&text, " + ", "%s", part_of(mixture, space, k)->name);
    }
    ams_text_add(&text, " = %s", ams_number_readable(mixture->total).text);
    return ams_text_string(&text);
}
