/* Which terms a design cannot tell apart. Each term spans a space of contrasts over the runs; two
 * terms overlap by the share of the smaller space that lies in the other, from 0 to 1. */
#include "design/quality/quality.h"
#include "linear/anova.h"
#include "tensor/linalg.h"

/* Beyond these, the comparison would take long and its table would be too long to read. */
enum { MOST_FACTORS_PAIRED = 15, MOST_FACTORS_INTERACTING = 40 };
static const double MOST_WORK = 2e9;

static const double LISTED_OVERLAP = 0.5 - 1e-9;

typedef struct {
    Job *job;
    const Selection *parts; /* of a mixture */
    ModelMatrix matrix;
    size_t rows, mains;
    bool has_interactions;
    double *x;    /* rows x columns */
    Basis *spans; /* for each term */
} Model;

static double work_of(const Model *model) {
    return (double)model->rows * ams_square((double)model->matrix.columns);
}

/* With interactions if that is affordable. The last part of a mixture is whatever the others leave,
 * so it has no effect of its own. */
static ams_status choose_terms(const Space *space, Model *model) {
    Arena *scratch = &model->job->scratch;
    const Selection *parts = model->parts;
    Selection varied = {AMS_NEW(scratch, space->count, size_t), 0};
    AMS_TRY(ams_arena_status(scratch));
    for (size_t j = 0; j < space->count; j++) {
        varied.indices[varied.count] = j;
        bool is_rest = parts->count > 0 && j == parts->indices[parts->count - 1];
        varied.count += !is_rest && space->factors[j].level_count != 1 &&
                        space->factors[j].low < space->factors[j].high;
    }
    model->mains = varied.count;
    ModelForm form = {
        .levels = true, .logs = true, .interactions = varied.count <= MOST_FACTORS_INTERACTING};
    AMS_TRY(ams_matrix_of_space(scratch, space, &varied, form, &model->matrix));
    if (work_of(model) <= MOST_WORK) {
        model->has_interactions = form.interactions;
        return AMS_OK;
    }
    form.interactions = false;
    return ams_matrix_of_space(scratch, space, &varied, form, &model->matrix);
}

static const char *name_of(const Model *model, size_t t) {
    return ams_term_name(&model->job->scratch, &model->matrix, &model->matrix.terms[t]);
}

static void extend_by(const Model *model, size_t first, size_t count, double *column,
                      Basis *basis) {
    for (size_t c = first; c < first + count; c++) {
        for (size_t i = 0; i < model->rows; i++) {
            column[i] = model->x[i * model->matrix.columns + c];
        }
        ams_basis_extend(basis, column, ams_vector_length(column, model->rows), NULL);
    }
}

/* What a term adds to the mean and, for an interaction, to its own two factors. */
static ams_status find_span(const Model *model, size_t t, double *column) {
    const ModelMatrix *matrix = &model->matrix;
    const ModelTerm *term = &matrix->terms[t];
    ModelTerm parents[2] = {0};
    if (term->degree == 2) {
        parents[0] = matrix->terms[term->parts[0]];
        parents[1] = matrix->terms[term->parts[1]];
    }
    Basis basis = ams_basis_new(&model->job->scratch, model->rows,
                                1 + parents[0].count + parents[1].count + term->count);
    AMS_TRY(ams_arena_status(&model->job->scratch));
    extend_by(model, 0, 1, column, &basis);
    extend_by(model, parents[0].first, parents[0].count, column, &basis);
    extend_by(model, parents[1].first, parents[1].count, column, &basis);
    size_t before = basis.rank;
    extend_by(model, term->first, term->count, column, &basis);
    size_t own = basis.rank - before;
    model->spans[t] = (Basis){model->rows, own, own, basis.vectors + before * model->rows};
    return ams_job_poll(model->job);
}

static double overlap_of(const Basis *a, const Basis *b) {
    double shared = 0;
    for (size_t i = 0; i < a->rank; i++) {
        for (size_t k = 0; k < b->rank; k++) {
            shared += ams_square(ams_inner_product(a->vectors + i * a->length,
                                                   b->vectors + k * b->length, a->length));
        }
    }
    return shared > 0 ? shared / (double)ams_min_size(a->rank, b->rank) : 0;
}

/* Two such terms overlap in any design. */
static bool has_part(const Model *model, size_t t) {
    const ModelTerm *term = &model->matrix.terms[t];
    bool found = false;
    for (size_t k = 0; k < term->degree; k++) {
        found =
            found || ams_selection_has(model->parts, model->matrix.codings[term->parts[k]].factor);
    }
    return found;
}

static ams_status list_overlaps(Model *model, ams_table *table, Aliasing *aliasing) {
    Arena *scratch = &model->job->scratch;
    size_t terms = model->matrix.term_count;
    double *column = AMS_NEW(scratch, model->rows, double);
    model->spans = AMS_NEW(scratch, terms, Basis);
    AMS_TRY(ams_arena_status(scratch));
    for (size_t t = 0; t < terms; t++) {
        AMS_TRY(find_span(model, t, column));
    }
    bool pairs_all = model->mains <= MOST_FACTORS_PAIRED;
    aliasing->scope = !model->has_interactions ? "main effects"
                      : pairs_all              ? "main effects and two-factor interactions"
                                  : "main effects, and between those and two-factor interactions";
    for (size_t a = 0; a < (pairs_all ? terms : model->mains); a++) {
        AMS_TRY(ams_job_poll(model->job));
        for (size_t b = a + 1; b < terms; b++) {
            double overlap = overlap_of(&model->spans[a], &model->spans[b]);
            if (overlap >= LISTED_OVERLAP && !(has_part(model, a) && has_part(model, b))) {
                ams_table_put_text(table, name_of(model, a));
                ams_table_put_text(table, name_of(model, b));
                ams_table_put_number(table, ams_number_round(overlap, 9));
                aliasing->pairs++;
            }
        }
    }
    return AMS_OK;
}

/* A main effect may overlap no single other, and still be hidden by several together. */
static ams_status check_main_effects(const Model *model, Aliasing *aliasing) {
    Arena *scratch = &model->job->scratch;
    const ModelMatrix *matrix = &model->matrix;
    AnovaTerm *terms = AMS_NEW(scratch, model->mains, AnovaTerm);
    AMS_TRY(ams_arena_status(scratch));
    size_t columns = 1;
    for (size_t t = 0; t < model->mains; t++) {
        terms[t] = (AnovaTerm){.first = columns, .count = matrix->terms[t].count};
        columns += terms[t].count;
    }
    double *x = AMS_NEW(scratch, model->rows * columns, double);
    double *zeros = AMS_NEW(scratch, model->rows, double);
    AMS_TRY(ams_arena_status(scratch));
    for (size_t cell = 0; cell < model->rows * columns; cell++) {
        x[cell] = model->x[cell / columns * matrix->columns + cell % columns];
    }
    Anova anova;
    AMS_TRY(ams_anova(model->job, x, zeros, model->rows, columns, terms, model->mains, &anova));
    Text hidden = {.arena = scratch};
    for (size_t t = 0; t < model->mains; t++) {
        if (ams_is_aliased(&terms[t])) {
            ams_text_add_item(&hidden, ", ", "%s", name_of(model, t));
            aliasing->hidden_count++;
        }
    }
    aliasing->hidden = ams_text_string(&hidden);
    aliasing->residual_freedom = (double)anova.residual.freedom;
    return AMS_OK;
}

/* Levels that no run uses have no effect to estimate, and a continuous factor has only a slope.
 * So has a part of a mixture, and a hard number, whose levels are few plates each. */
static ams_status find_tested_space(Arena *scratch, const ams_design *design, Space *tested) {
    const Space *space = &design->space;
    *tested = (Space){AMS_NEW(scratch, space->count, Factor), space->count};
    for (size_t j = 0; tested->factors && j < space->count; j++) {
        Factor used = ams_factor_as_tested(scratch, space, j, design->settings,
                                           design->existing + design->runs);
        bool has_levels = ams_classes_are_levels(&space->factors[j]) &&
                          !ams_selection_has(&design->mixture.parts, j) &&
                          !(ams_selection_has(&design->split.hard, j) && !design->form.levels &&
                            used.type != FACTOR_CATEGORY);
        tested->factors[j] =
            has_levels ? used : ams_factor_range(used.name, used.low, used.high, 0);
        tested->factors[j].is_log = used.is_log;
    }
    return ams_arena_status(scratch);
}

ams_status ams_aliases_describe(Job *job, const ams_design *design, ams_table *table,
                                Aliasing *aliasing) {
    Space tested;
    Model model = {job, &design->mixture.parts, .rows = design->existing + design->runs};
    *aliasing = (Aliasing){0};
    AMS_TRY(find_tested_space(&job->scratch, design, &tested));
    AMS_TRY(choose_terms(&tested, &model));
    if (work_of(&model) > MOST_WORK) {
        return AMS_OK;
    }
    model.x = ams_matrix_rows(&job->scratch, &model.matrix, design->settings, model.rows);
    AMS_TRY(ams_arena_status(&job->scratch));
    AMS_TRY(check_main_effects(&model, aliasing));
    return list_overlaps(&model, table, aliasing);
}
