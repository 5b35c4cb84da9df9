#include "base/config.h"
#include "support/harness.h"

#include <string.h>

static const OptionSpec OPTIONS[] = {
    {"trees", OPTION_INTEGER, "10", "", .low = 1, .high = 100},
    {"learning_rate", OPTION_NUMBER, NULL, "", .low = 0, .high = 1},
    {"bootstrap", OPTION_SWITCH, "on", .help = ""},
    {"loss", OPTION_CHOICE, "mse", "", .choices = "mse mae"},
    {"goals", OPTION_TEXT, .help = ""},
    {"space", OPTION_TABLE, .help = ""},
    {0},
};

static const Action ACTION = {"test", "", AMS_OPTION_TABLES(OPTIONS), NULL};

static ams_status resolve(const char *text, Config *config) {
    return ams_config_resolve(job, &ACTION, NULL, options_of("%s", text), config);
}

START_TEST(values_replace_defaults_in_any_spelling) {
    Config config;
    OK(resolve(" Learning-Rate=1e-16  bootstrap=No loss=MAE goals='max a; b >= 2' seed=7",
               &config));
    ck_assert(ams_config_size(&config, "trees") == 10 && !ams_config_given(&config, "trees"));
    ck_assert(ams_config_number(&config, "learning_rate") == 1e-16);
    ck_assert(!ams_config_switch(&config, "bootstrap") && ams_config_is(&config, "loss", "mae"));
    ck_assert_str_eq(ams_config_text(&config, "goals"), "max a; b >= 2");
    ck_assert(ams_config_seed(&config) == 7 && !ams_config_table(&config, "space"));
}
END_TEST

START_TEST(setters_copy_and_replace) {
    ams_options *options = options_of("trees=3");
    ams_table *table = NULL;
    Config config;
    OK(ams_table_new(ctx, &table));
    OK(ams_table_add_numbers(ctx, table, "x", (double[]){1, 2}, 2));
    OK(ams_options_set_table(ctx, options, "space", table));
    ams_table_free(table);
    OK(ams_options_set_number(ctx, options, "trees", 4));
    OK(ams_options_set_number(ctx, options, "learning_rate", 0.1 + 0.2));
    OK(ams_config_resolve(job, &ACTION, NULL, options, &config));
    ck_assert_uint_eq(ams_config_size(&config, "trees"), 4);
    ck_assert(ams_config_number(&config, "learning_rate") == 0.1 + 0.2);
    ck_assert(number_at(ams_config_table(&config, "space"), 1, "x") == 2);
}
END_TEST

START_TEST(bad_options_are_named_with_their_cure) {
    Config config;
    ams_options *options = NULL;
    FAILS(resolve("tres=3", &config), AMS_ERROR_OPTION, "'tres'", "did you mean 'trees'");
    FAILS(resolve("trees=2.5", &config), AMS_ERROR_OPTION, "'trees'", "integer from 1 to 100");
    FAILS(resolve("trees=101", &config), AMS_ERROR_OPTION, "not '101'");
    FAILS(resolve("learning_rate=nan", &config), AMS_ERROR_OPTION, "'learning_rate'");
    FAILS(resolve("loss=huber", &config), AMS_ERROR_OPTION, "mse, mae");
    FAILS(resolve("bootstrap=2", &config), AMS_ERROR_OPTION, "on or off");
    FAILS(resolve("space=file.csv", &config), AMS_ERROR_OPTION, "a table");
    FAILS(ams_options_new(ctx, "goals=max a", &options), AMS_ERROR_OPTION, "quotes");
    FAILS(ams_options_new(ctx, "goals='max a", &options), AMS_ERROR_OPTION, "not closed");
    FAILS(ams_options_new(ctx, "a=1", NULL), AMS_ERROR_ARGUMENT, "ams_options_new", "'options'");
}
END_TEST

START_TEST(there_is_a_limit_to_their_number) {
    ams_options *options = options_of("%s", "");
    for (int i = 0; i < 1000; i++) {
        OK(ams_options_set_number(ctx, options, ams_format(&job->scratch, "name%d", i), 1));
    }
    FAILS(ams_options_set_number(ctx, options, "another", 1), AMS_ERROR_OPTION, "limit of 1000");
}
END_TEST

START_TEST(options_are_routed_to_the_actions_that_take_them) {
    const char *actions[] = {"read", "dataset", "fit"};
    ams_options *routed[3];
    OK(ams_options_route(ctx, options_of("trees=3 factors=a seed=1"), actions, 3, routed));
    ck_assert(routed[0]->count == 1 && ams_options_get(routed[0], "seed"));
    ck_assert(routed[1]->count == 2 && ams_options_get(routed[1], "factors"));
    ck_assert(routed[2]->count == 2 && ams_options_get(routed[2], "trees"));
    for (size_t i = 0; i < 3; i++) {
        ams_options_free(routed[i]);
    }
    FAILS(ams_options_route(ctx, options_of("factor=a"), actions, 3, routed), AMS_ERROR_OPTION,
          "did you mean 'factors'");
    ck_assert(!routed[0] && !routed[2]);
}
END_TEST

/* An option of a kind would be hidden by one of the same name in an action that fits. */
START_TEST(every_option_has_help_and_a_name_of_its_own) {
    ams_result *result = NULL;
    OK(ams_describe(ctx, NULL, &result));
    const ams_table *options = table_in(KEEP(result, ams_result_free), "options");
    for (size_t row = 0; row < ams_table_row_count(options); row++) {
        const char *name = text_at(options, row, "option");
        ck_assert_msg(*text_at(options, row, "help"), "%s has no help", name);
        bool of_a_model =
            *text_at(options, row, "kind") && strcmp(text_at(options, row, "action"), "fit") == 0;
        for (size_t other = 0; of_a_model && other < ams_table_row_count(options); other++) {
            const char *action = text_at(options, other, "action");
            bool is_beside = !*text_at(options, other, "kind") &&
                             strstr("read dataset fit compare study", action);
            ck_assert_msg(!is_beside || strcmp(name, text_at(options, other, "option")) != 0,
                          "%s is taken", name);
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, values_replace_defaults_in_any_spelling);
    tcase_add_test(tests, setters_copy_and_replace);
    tcase_add_test(tests, bad_options_are_named_with_their_cure);
    tcase_add_test(tests, there_is_a_limit_to_their_number);
    tcase_add_test(tests, options_are_routed_to_the_actions_that_take_them);
    tcase_add_test(tests, every_option_has_help_and_a_name_of_its_own);
}
