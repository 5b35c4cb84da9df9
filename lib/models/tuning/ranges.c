#include "models/tuning/ranges.h"

#include <math.h>
#include <string.h>

enum { GRID_POINTS_IN_SPAN = 3, MOST_LISTED_NUMBERS = 8, VALUE_DIGITS = 3 };

/* Reads "[log] low..high [step s]" from words[*next], and moves past it. */
static bool read_span(Arena *arena, const char *const *words, size_t count, size_t *next,
                      Span *span) {
    span->logarithmic = *next < count && strcmp(words[*next], "log") == 0;
    *next += span->logarithmic;
    const char *dots = *next < count ? strstr(words[*next], "..") : NULL;
    if (!dots ||
        !ams_number_parse(ams_copy_trimmed(arena, words[*next], (size_t)(dots - words[*next])),
                          &span->low) ||
        !ams_number_parse(dots + 2, &span->high)) {
        return false;
    }
    ++*next;
    if (*next + 1 < count && strcmp(words[*next], "step") == 0) {
        *next += 2;
        if (!ams_number_parse(words[*next - 1], &span->step) || span->step <= 0) {
            return false;
        }
    }
    return span->low <= span->high && (!span->logarithmic || span->low > 0);
}

static bool read_range(Arena *arena, const char *text, Range *range) {
    const char **words = NULL;
    size_t count = ams_split(arena, text, ' ', &words);
    size_t next = 0;
    range->dimensions = 1;
    if (!strstr(text, "..")) {
        range->values = words;
        range->value_count = count;
        return count > 0;
    }
    range->span.step = range->spec->type == OPTION_NUMBER ? 0 : 1;
    if (count > 2 && strcmp(words[1], "of") == 0) {
        range->lengths.step = 1;
        if (!read_span(arena, words, 1, &next, &range->lengths) || range->lengths.low < 1 ||
            range->lengths.high > MOST_LISTED_NUMBERS) {
            return false;
        }
        range->dimensions += (size_t)range->lengths.high;
        next++;
    }
    return read_span(arena, words, count, &next, &range->span) && next == count;
}

/* With a step, each end gets as wide a share of the unit interval as any other value. */
static double span_value(const Span *span, double unit) {
    double value = span->logarithmic
                       ? span->low * pow(span->high / span->low, unit)
                       : span->low - span->step / 2 + unit * (span->high - span->low + span->step);
    if (span->step > 0) {
        double steps = fmin(round((value - span->low) / span->step),
                            floor((span->high - span->low) / span->step + 1e-9));
        return ams_number_round(span->low + span->step * fmax(steps, 0), 12);
    }
    return fmin(fmax(ams_number_round(value, VALUE_DIGITS), span->low), span->high);
}

const char *ams_range_value(Arena *arena, const Range *range, const double *point) {
    const double *unit = point + range->first_dimension;
    if (range->values) {
        return range->values[ams_min_size((size_t)(*unit * (double)range->value_count),
                                          range->value_count - 1)];
    }
    size_t length = range->dimensions > 1 ? (size_t)span_value(&range->lengths, *unit++) : 1;
    Text text = {.arena = arena};
    for (size_t i = 0; i < length; i++) {
        ams_text_add_item(&text, ",", "%s",
                          ams_number_exact(span_value(&range->span, unit[i])).text);
    }
    return ams_text_string(&text);
}

/* One "name = values" of the option `ranges`. */
typedef struct {
    const char *name, *values;
} Clause;

static ams_status read_clauses(Job *job, const char *text, Clause **clauses, size_t *count) {
    const char **pieces = NULL;
    *count = ams_split(&job->scratch, text ? text : "", ';', &pieces);
    *clauses = AMS_NEW(&job->scratch, *count, Clause);
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < *count; i++) {
        const char *equals = strchr(pieces[i], '=');
        if (!equals) {
            return AMS_FAIL(job, AMS_ERROR_OPTION,
                            "option 'ranges': cannot read '%s'; write it as \"depth = 2 3 5; "
                            "learning_rate = log 0.01..0.3\"",
                            pieces[i]);
        }
        const char *name = ams_copy_trimmed(&job->scratch, pieces[i], (size_t)(equals - pieces[i]));
        (*clauses)[i] = (Clause){ams_option_name(&job->scratch, name), equals + 1};
    }
    return AMS_OK;
}

ams_status ams_ranges_check_names(Job *job, const char *text, const Kind *const *kinds,
                                  size_t count) {
    Clause *clauses = NULL;
    size_t clause_count = 0;
    AMS_TRY(read_clauses(job, text, &clauses, &clause_count));
    for (size_t i = 0; i < clause_count; i++) {
        bool taken = false;
        for (size_t k = 0; k < count; k++) {
            taken = taken || ams_kind_option(kinds[k], clauses[i].name);
        }
        if (!taken) {
            return AMS_FAIL(job, AMS_ERROR_OPTION,
                            "option 'ranges' names '%s', which no chosen kind takes; 'describe %s' "
                            "lists its options",
                            clauses[i].name, kinds[0]->name);
        }
    }
    return AMS_OK;
}

/* Every listed value, and both ends of a span, must be one that the option allows. */
static ams_status check_range(Job *job, const Config *config, const Range *range) {
    Config trial = {AMS_COPY(&job->scratch, config->values, config->count, ConfigValue),
                    config->count};
    AMS_TRY(ams_arena_status(&job->scratch));
    for (size_t i = 0; i < range->value_count; i++) {
        AMS_TRY(ams_config_set(job, &trial, range->spec->name, range->values[i]));
    }
    for (int end = 0; !range->values && end < 2; end++) {
        double value = span_value(&range->span, end);
        AMS_TRY(ams_config_set(job, &trial, range->spec->name,
                               ams_copy_text(&job->scratch, ams_number_exact(value).text)));
    }
    return AMS_OK;
}

static ams_status add_range(Job *job, const Config *config, const OptionSpec *spec,
                            const char *text, Ranges *ranges) {
    Range range = {.spec = spec, .first_dimension = ranges->dimensions};
    if (!read_range(&job->scratch, text, &range)) {
        return AMS_FAIL(
            job, AMS_ERROR_OPTION,
            "option 'ranges': cannot read the values of '%s'; write \"2 3 5\", \"0..0.5\", "
            "\"log 0.001..0.1\" or \"1..3 of 8..128 step 8\"",
            spec->name);
    }
    ranges->items = AMS_GROW(&job->scratch, ranges->items, ranges->count, Range);
    AMS_TRY(check_range(job, config, &range));
    ranges->items[ranges->count++] = range;
    ranges->dimensions += range.dimensions;
    return AMS_OK;
}

static ams_status lay_out_dimensions(Arena *arena, Ranges *ranges) {
    ranges->choices = AMS_NEW(arena, ranges->dimensions, size_t);
    ranges->grid_points = AMS_NEW(arena, ranges->dimensions, size_t);
    AMS_TRY(ams_arena_status(arena));
    for (size_t r = 0; r < ranges->count; r++) {
        const Range *range = &ranges->items[r];
        bool is_ordered = range->spec->type == OPTION_INTEGER || range->spec->type == OPTION_NUMBER;
        for (size_t j = range->first_dimension; j < range->first_dimension + range->dimensions;
             j++) {
            ranges->choices[j] = is_ordered ? 0 : range->value_count;
            ranges->grid_points[j] = range->values ? range->value_count : GRID_POINTS_IN_SPAN;
        }
    }
    return AMS_OK;
}

ams_status ams_ranges_read(Job *job, const Kind *kind, const Config *config, Ranges *ranges) {
    Clause *clauses = NULL;
    size_t clause_count = 0;
    *ranges = (Ranges){0};
    AMS_TRY(read_clauses(job, ams_config_text(config, "ranges"), &clauses, &clause_count));
    for (size_t i = 0; i < config->count; i++) {
        const OptionSpec *spec = config->values[i].spec;
        const char *text = config->values[i].given ? NULL : spec->tuning;
        for (size_t c = 0; c < clause_count; c++) {
            if (strcmp(clauses[c].name, spec->name) == 0 && config->values[i].given) {
                return AMS_FAIL(job, AMS_ERROR_OPTION,
                                "option '%s' is both set and in option 'ranges'; keep one",
                                spec->name);
            }
            text = strcmp(clauses[c].name, spec->name) == 0 ? clauses[c].values : text;
        }
        if (text && ams_kind_option(kind, spec->name)) {
            AMS_TRY(add_range(job, config, spec, text, ranges));
        }
    }
    return lay_out_dimensions(&job->scratch, ranges);
}
