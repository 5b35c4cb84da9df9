#include "base/random.h"
#include "base/table.h"
#include "support/study.h"

#include <stdlib.h>
#include <string.h>

#define IZOD_COLUMNS "factors=infill_pattern:bed_temp_c targets=fracture_energy_j"

static const char *const FORMS[] = {"linear", "power", "exponential", "semi_quadratic",
                                    "quadratic"};
static const char *const SWARMS[] = {"gwo", "sma", "gsa", "fpa", "kh"};

static const ams_dataset *izod(void) {
    return dataset_of(table_at(project_path("examples/pla_izod_l27.csv")), IZOD_COLUMNS);
}

static const ams_result *fitted(const ams_dataset *dataset, const char *options) {
    return summary_of(
        model_of("formula", dataset, ams_format(&job->scratch, "intervals=off %s", options)));
}

static double training_error(const ams_result *summary, const char *metric) {
    return number_at(table_in(summary, "training"), 0, metric);
}

static double coefficient_of(const ams_result *summary, const char *term) {
    const ams_table *table = table_in(summary, "coefficients");
    return number_at(table, row_where(table, "term", term), "coefficient");
}

static const char *equation_of(const ams_result *summary) {
    return text_at(table_in(summary, "equation"), 0, "equation");
}

/* ---- Reads a printed equation, as a person with a calculator would ---- */

typedef struct {
    const char *next;
    const ams_table *rows, *codes;
    size_t row;
} Reader;

static bool skip(Reader *reader, const char *text) {
    bool is_there = strncmp(reader->next, text, strlen(text)) == 0;
    reader->next += is_there ? strlen(text) : 0;
    return is_there;
}

static const char *read_until(Reader *reader, const char *stops) {
    size_t length = strcspn(reader->next, stops);
    reader->next += length;
    return ams_copy_trimmed(&job->scratch, reader->next - length, length);
}

static const char *label_in_row(const Reader *reader, const char *name) {
    return ams_table_label(&job->scratch, reader->rows, reader->row,
                           ams_table_find_column(reader->rows, name));
}

static double read_bracketed(Reader *reader, bool is_indicator) {
    const char *label = label_in_row(reader, read_until(reader, "=)"));
    if (is_indicator) {
        reader->next++;
        return strcmp(label, read_until(reader, "]")) == 0;
    }
    return number_at(reader->codes, row_where(reader->codes, "level", label), "code");
}

static double read_sum(Reader *reader);

static double read_atom(Reader *reader) {
    double value = 0;
    if (skip(reader, "[") || skip(reader, "level(")) {
        value = read_bracketed(reader, reader->next[-1] == '[');
    } else if (skip(reader, "sqrt(")) {
        value = sqrt(read_sum(reader));
    } else if (skip(reader, "exp(")) {
        value = exp(read_sum(reader));
    } else if (skip(reader, "(")) {
        value = read_sum(reader);
    } else if (skip(reader, "`")) {
        value = number_at(reader->rows, reader->row, read_until(reader, "`"));
    } else {
        char *end = NULL;
        value = strtod(reader->next, &end);
        bool is_name = end == reader->next;
        reader->next = end;
        return is_name ? number_at(reader->rows, reader->row, read_until(reader, " *^)")) : value;
    }
    reader->next++; /* what closes it */
    return value;
}

static double read_product(Reader *reader) {
    double base = read_atom(reader);
    double value = skip(reader, "^") ? pow(base, read_atom(reader)) : base;
    return skip(reader, "*") ? value * read_product(reader) : value;
}

static double read_sum(Reader *reader) {
    double sum = read_product(reader);
    while (skip(reader, " + ") || skip(reader, " - ")) {
        double sign = reader->next[-2] == '+' ? 1 : -1;
        sum += sign * read_product(reader);
    }
    return sum;
}

static double equation_value(const ams_result *summary, const ams_table *rows, size_t row) {
    Reader reader = {strstr(equation_of(summary), " = ") + 3, rows,
                     ams_result_table(summary, "level_codes"), row};
    double value = read_sum(&reader);
    ck_assert_str_eq(reader.next, "");
    return value;
}

/* ---- Tests ---- */

/* The straight forms' least errors are from SciPy's linprog, and the curves' from its differential
 * evolution over all eleven unknowns. */
START_TEST(reaches_the_least_errors_on_the_izod_table) {
    static const double LEAST_MAPE[] = {10.6213, 8.4988, 7.5767, 10.9621, 5.0577};
    const char *options = ams_format(&job->scratch, "coding=levels loss=mape form=%s", FORMS[_i]);
    NEAR(training_error(fitted(izod(), options), "mape_pct"), LEAST_MAPE[_i], 5e-5);
}
END_TEST

START_TEST(reaches_the_least_squared_errors_too) {
    NEAR(training_error(fitted(izod(), "coding=levels loss=mse form=power"), "mse"), 0.00186482937,
         1e-10);
    NEAR(training_error(fitted(izod(), "coding=levels loss=mse form=exponential"), "mse"),
         0.00181394929, 1e-10);
    NEAR(training_error(fitted(izod(), "loss=mse"), "mse"),
         training_error(summary_of(model_of("linear", izod(), "")), "mse"), 1e-12);
}
END_TEST

START_TEST(names_the_terms_that_the_array_cannot_estimate) {
    const ams_result *summary = fitted(izod(), "coding=levels form=quadratic");
    ck_assert_uint_eq(ams_table_row_count(table_in(summary, "coefficients")), 15);
    ck_assert(strstr(warning_of(summary, "formula_aliased"),
                     "level(infill_pattern)*level(raster_angle)"));
    ck_assert(!warning_of(summary, "formula_saturated"));
    ck_assert(!warning_of(fitted(izod(), ""), "formula_aliased"));
}
END_TEST

static double law(size_t form, double a, double b) {
    switch (form) {
    case 0:
        return 30 + 2 * a - 0.1 * b;
    case 1:
        return 30 + 2 * pow(a, 0.7) - 1e-5 * pow(b, 2.6);
    case 2:
        return 30 + 2 * exp(-0.4 * a) - 0.01 * exp(0.03 * b);
    case 3:
        return 30 + 2 * sqrt(a) - 0.1 * sqrt(b);
    default:
        return 30 + 2 * a - 0.1 * b + 0.3 * a * a + 0.001 * b * b - 0.02 * a * b;
    }
}

/* `a` has a level of zero. */
static ams_table *table_of_law(size_t form, uint64_t seed) {
    Random random = ams_random_stream(seed, 0);
    ams_table *table = KEEP(ams_table_create(), ams_table_free);
    ams_table_add_columns(table, "a b y");
    for (size_t i = 0; i < 30; i++) {
        double a = (double)(i % 6);
        double b = 150 + 80 * ams_random_uniform(&random);
        ams_table_put_number(table, a);
        ams_table_put_number(table, b);
        ams_table_put_number(table, law(form, a, b));
    }
    return table;
}

START_TEST(recovers_a_law_of_its_own_form_under_each_loss) {
    static const char *const LOSSES[] = {"mape", "mse", "mae"};
    const ams_dataset *dataset = dataset_of(table_of_law((size_t)_i, 1), "factors=a,b targets=y");
    const ams_table *fresh = table_of_law((size_t)_i, 2);
    for (size_t k = 0; k < AMS_LENGTH(LOSSES); k++) {
        const char *options = ams_format(&job->scratch, "form=%s loss=%s", FORMS[_i], LOSSES[k]);
        const ams_table *predictions = table_in(
            predictions_of(model_of("formula", dataset, options), fresh, ""), "predictions");
        for (size_t i = 0; i < ams_table_row_count(fresh); i++) {
            NEAR(number_at(predictions, i, "y"), number_at(fresh, i, "y"), 1e-5);
        }
    }
}
END_TEST

START_TEST(gives_coefficients_in_the_users_units) {
    const ams_result *summary =
        fitted(dataset_of(table_of_law(4, 1), "factors=a,b targets=y"), "form=quadratic");
    NEAR(coefficient_of(summary, "(intercept)"), 30, 1e-9);
    NEAR(coefficient_of(summary, "a*b"), -0.02, 1e-12);
    ck_assert_str_eq(equation_of(summary), "y = 30 + 2*a - 0.1*b + 0.3*a^2 + 0.001*b^2 - 0.02*a*b");
    ck_assert(strstr(format_of(summary, "text", NULL), equation_of(summary)));
}
END_TEST

/* With a factor that is negative, and one that is large beside its range. */
static ams_table *awkward_table(uint64_t seed) {
    enum { ROWS = 45 };
    double offset[ROWS];
    double year[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        offset[i] = (double)(i % 5) - 3;
        year[i] = 2020 + (double)(i % 4);
    }
    return with_column(with_column(simulated_table(ROWS, 1, seed), "z offset", offset), "year",
                       year);
}

START_TEST(the_printed_equation_gives_the_predictions) {
    static const char *const WAYS[] = {"", "loss=mse", "solver=gwo iterations=30"};
    const ams_dataset *dataset = dataset_of(
        awkward_table(1), "factors='speed,layer,material,z offset,year' targets=strength");
    for (size_t k = 0; k < AMS_LENGTH(WAYS); k++) {
        const ams_model *model = model_of(
            "formula", dataset, ams_format(&job->scratch, "form=%s %s", FORMS[_i], WAYS[k]));
        const ams_result *summary = summary_of(model);
        const ams_table *rows =
            table_in(predictions_of(model, awkward_table(1), ""), "predictions");
        for (size_t i = 0; i < ams_table_row_count(rows); i++) {
            NEAR(equation_value(summary, rows, i), number_at(rows, i, "strength"), 1e-3);
        }
    }
}
END_TEST

START_TEST(so_does_an_equation_in_coded_levels) {
    const ams_model *model =
        model_of("formula", izod(), ams_format(&job->scratch, "form=%s coding=levels", FORMS[_i]));
    const ams_result *summary = summary_of(model);
    const ams_table *rows =
        table_in(predictions_of(model, table_at(project_path("examples/pla_izod_l27.csv")), ""),
                 "predictions");
    for (size_t i = 0; i < ams_table_row_count(rows); i++) {
        NEAR(equation_value(summary, rows, i), number_at(rows, i, "fracture_energy_j"), 1e-5);
    }
}
END_TEST

START_TEST(codes_levels_in_the_order_of_the_space_and_interpolates) {
    ams_options *columns = options_of("factors=x,m targets=y");
    ams_dataset *dataset = NULL;
    OK(ams_options_set_table(ctx, columns, "space", table_of("x,m\n100,c\n10,a\n1,b\n")));
    OK(ams_dataset_new(ctx, table_of("x,m,y\n1,a,23\n10,b,32\n100,c,11\n1,c,13\n10,a,22\n"),
                       columns, &dataset));
    const ams_model *model = model_of("formula", KEEP(dataset, ams_dataset_free), "coding=levels");
    NEAR(coefficient_of(summary_of(model), "level(x)"), 1, 1e-12);
    NEAR(coefficient_of(summary_of(model), "level(m)"), 10, 1e-12);
    const ams_table *predictions =
        table_in(predictions_of(model, table_of("x,m\n55,c\n190,c\n"), ""), "predictions");
    NEAR(number_at(predictions, 0, "y"), 11.5, 1e-12);
    NEAR(number_at(predictions, 1, "y"), 10, 1e-12);
}
END_TEST

START_TEST(predicts_an_untested_label_as_the_mean_of_the_tested) {
    ams_options *columns = options_of("factors=m targets=y");
    ams_dataset *dataset = NULL;
    OK(ams_options_set_table(ctx, columns, "space", table_of("m\nnew\na\nb\nc\n")));
    OK(ams_dataset_new(ctx, table_of("m,y\na,10\nb,20\nc,60\n"), columns, &dataset));
    const ams_model *model = model_of("formula", KEEP(dataset, ams_dataset_free), "");
    const ams_result *result = predictions_of(model, table_of("m\nnew\n"), "");
    NEAR(number_at(table_in(result, "predictions"), 0, "y"), 30, 1e-12);
    ck_assert(strstr(warning_of(summary_of(model), "formula_saturated"), "3 unknowns for 3"));
}
END_TEST

START_TEST(every_form_stays_finite_far_away_and_loads_exactly) {
    const ams_table *far = table_of("a,b\n1e300,-1e300\n-1e300,1e300\n1e300,1e300\n0,0\n");
    const ams_dataset *dataset = dataset_of(table_of_law(2, 1), "factors=a,b targets=y");
    for (size_t coded = 0; coded < 2; coded++) {
        const ams_model *model = model_of(
            "formula", dataset,
            ams_format(&job->scratch, "form=%s coding=%s", FORMS[_i], coded ? "levels" : "values"));
        ams_model *loaded = NULL;
        OK(ams_model_from_json(ctx, json_of(model), &loaded));
        KEEP(loaded, ams_model_free);
        const ams_table *before = table_in(predictions_of(model, far, ""), "predictions");
        const ams_table *after = table_in(predictions_of(loaded, far, ""), "predictions");
        for (size_t i = 0; i < ams_table_row_count(far); i++) {
            ck_assert(isfinite(number_at(before, i, "y")));
            ck_assert(number_at(before, i, "y") == number_at(after, i, "y"));
        }
        ck_assert_str_eq(equation_of(summary_of(loaded)), equation_of(summary_of(model)));
    }
}
END_TEST

START_TEST(a_swarm_converges_to_near_the_least_error) {
    const ams_result *summary =
        fitted(izod(), ams_format(&job->scratch, "coding=levels solver=%s", SWARMS[_i]));
    const ams_table *curve = table_in(summary, "convergence");
    double reached = training_error(summary, "mape_pct");
    ck_assert_uint_eq(ams_table_row_count(curve), 1000);
    ck_assert_double_gt(number_at(curve, 0, "error"), 2 * reached);
    NEAR(number_at(curve, 999, "error"), reached, 1e-9);
    ck_assert(reached >= 10.6213 && reached < 10.7);
    ck_assert(!warning_of(summary, "swarm_fell_short"));
}
END_TEST

START_TEST(says_when_a_swarm_falls_short) {
    const ams_result *summary =
        fitted(izod(), "coding=levels form=quadratic solver=fpa iterations=20");
    ck_assert(strstr(warning_of(summary, "swarm_fell_short"), "5.058"));
}
END_TEST

START_TEST(the_curve_of_a_squared_error_is_in_the_users_units) {
    const ams_result *summary = fitted(izod(), "form=power loss=mse");
    const ams_table *curve = table_in(summary, "convergence");
    ck_assert_str_eq(text_at(curve, 0, "loss"), "mse");
    NEAR(number_at(curve, ams_table_row_count(curve) - 1, "error"), training_error(summary, "mse"),
         1e-12);
}
END_TEST

static const char *default_loss_for(const char *csv) {
    const ams_result *summary = fitted(dataset_of(table_of(csv), "factors=x targets=y"), "");
    return text_at(table_in(summary, "convergence"), 0, "loss");
}

START_TEST(takes_mape_by_default_only_where_no_row_would_dominate) {
    ck_assert_str_eq(default_loss_for("x,y\n1,2\n2,9\n3,20\n"), "mape_pct");
    ck_assert_str_eq(default_loss_for("x,y\n1,0.02\n2,9\n3,20\n"), "mse");
    ck_assert_str_eq(default_loss_for("x,y\n1,-2\n2,9\n3,20\n"), "mse");
}
END_TEST

static ams_status try_to_fit(const char *csv, const char *columns, const char *options) {
    ams_model *model = NULL;
    ams_status status = ams_model_fit(ctx, "formula", dataset_of(table_of(csv), columns),
                                      options_of("%s", options), &model);
    ams_model_free(model);
    return status;
}

START_TEST(refuses_what_it_cannot_fit) {
    FAILS(try_to_fit("x,y\n1,0\n2,9\n3,20\n", "factors=x targets=y", "loss=mape"), AMS_ERROR_DATA,
          "'y'", "zero");
    FAILS(try_to_fit("x,y\n1e9,1\n2e9,9\n3e9,20\n", "factors=x targets=y", ""), AMS_ERROR_DATA,
          "'x'", "larger unit");
    Text csv = {.arena = &job->scratch};
    ams_text_add(&csv, "m,n,y\n");
    for (size_t i = 0; i < 100; i++) {
        ams_text_add(&csv, "m_%zu,n_%zu,%zu\n", i / 2, i % 50, i + 20);
    }
    FAILS(try_to_fit(csv.data, "factors=m,n categorical=m,n targets=y", "form=quadratic"),
          AMS_ERROR_DATA, "over 2000 terms");
}
END_TEST

void add_tests(TCase *tests) {
    const TTest *const for_each_form[] = {
        reaches_the_least_errors_on_the_izod_table, recovers_a_law_of_its_own_form_under_each_loss,
        the_printed_equation_gives_the_predictions, so_does_an_equation_in_coded_levels,
        every_form_stays_finite_far_away_and_loads_exactly};
    for (size_t i = 0; i < AMS_LENGTH(for_each_form); i++) {
        tcase_add_loop_test(tests, for_each_form[i], 0, AMS_LENGTH(FORMS));
    }
    tcase_add_loop_test(tests, a_swarm_converges_to_near_the_least_error, 0, AMS_LENGTH(SWARMS));
    tcase_add_test(tests, reaches_the_least_squared_errors_too);
    tcase_add_test(tests, names_the_terms_that_the_array_cannot_estimate);
    tcase_add_test(tests, gives_coefficients_in_the_users_units);
    tcase_add_test(tests, codes_levels_in_the_order_of_the_space_and_interpolates);
    tcase_add_test(tests, predicts_an_untested_label_as_the_mean_of_the_tested);
    tcase_add_test(tests, says_when_a_swarm_falls_short);
    tcase_add_test(tests, the_curve_of_a_squared_error_is_in_the_users_units);
    tcase_add_test(tests, takes_mape_by_default_only_where_no_row_would_dominate);
    tcase_add_test(tests, refuses_what_it_cannot_fit);
}
