/* Simulated tensile curves with a machine's faults, and the yield of plastics and soft metals. */
#include "drawn_curve.h"

static void break_and_rest(size_t samples) {
    snap();
    line_to(strain[count - 1] + 0.01 * (double)samples, 0, samples);
}

START_TEST(a_load_that_comes_back_after_the_break_is_left_out) {
    ductile_curve(200);
    break_and_rest(100);
    line_to(strain[count - 1] + 0.2, (const double[]){30, 400, -200}[_i], 8);
    const ams_table *found = analyse("");
    FLAGS(found, "tail_removed");
    HAS(found, "uts_mpa", 50, 0.01);
    HAS(found, "strain_at_break_pct", 5, 1e-9);
}
END_TEST

START_TEST(a_slip_in_the_grips_before_the_test_is_no_break) {
    line_to(0.3, 9, 30);
    break_and_rest(20);
    double slack = strain[count - 1];
    line_to(slack + 1.5, 45, 150);
    snap();
    const ams_table *found = analyse("");
    FLAGS(found, "toe_corrected no_yield");
    HAS(found, "uts_mpa", 45, 1e-9);
    HAS(found, "strain_at_break_pct", 1.5, 1e-9);
}
END_TEST

START_TEST(a_leap_of_the_last_readings_is_no_strength) {
    line_to(150, 2, 50);
    add_point(153, 3.4);
    add_point(156, 3.6);
    add_point(159, 3.5);
    const ams_table *found = analyse("");
    HAS(found, "uts_mpa", 2, 1e-9);
    FLAGGED(found, "still_rising tail_removed");
}
END_TEST

START_TEST(an_offset_that_shows_at_both_ends_is_taken_off) {
    Random random = ams_random_stream(1, 0);
    double offset = (const double[]){7, -7, 2, 30}[_i % 4];
    ductile_curve(600);
    break_and_rest(_i == 0 ? 0 : 30);
    for (size_t i = 0; i < count; i++) {
        stress[i] += offset;
    }
    add_noise(&random, stress, _i < 4 ? 0 : 0.03);
    const ams_table *found = analyse("");
    FLAGS(found, "offset_removed");
    HAS(found, "uts_mpa", 50, 0.15);
    HAS(found, "modulus_mpa", 3000, 40);
    HAS(found, "strain_at_break_pct", 5, 0.01);
}
END_TEST

START_TEST(a_preload_is_no_offset) {
    add_point(0, 6);
    line_to(1.3, 45, 130);
    break_and_rest(30);
    HAS(analyse(""), "uts_mpa", 45, 1e-9);
    FLAGS(analyse(""), "no_yield");
}
END_TEST

START_TEST(a_cut_off_load_is_saturated_and_a_coarse_one_is_not) {
    Random random = ams_random_stream(2, 0);
    for (int trial = 0; trial < 60; trial++) {
        double rail = between(&random, 30, 47);
        double step = between(&random, 0.01, 1);
        for (int is_cut = 0; is_cut < 2; is_cut++) {
            ductile_curve((size_t)between(&random, 100, 3000));
            add_noise(&random, stress, trial % 2 ? 0.1 : 0);
            for (size_t i = 0; i < count; i++) {
                stress[i] = is_cut ? fmin(stress[i], rail) : step * round(stress[i] / step);
            }
            snap();
            bool is_flagged = strstr(text_at(analyse(""), 0, "flags"), "saturated");
            ck_assert_msg(is_flagged == is_cut, "trial %d, cut %d", trial, is_cut);
        }
    }
}
END_TEST

START_TEST(a_noisy_cut_off_level_is_saturated_and_a_noisy_plateau_is_not) {
    Random random = ams_random_stream(5, 0);
    for (int trial = 0; trial < 40; trial++) {
        double rail = trial % 2 ? between(&random, 36, 44) : INFINITY;
        ductile_curve((size_t)between(&random, 400, 3000));
        for (size_t i = 0; i < count; i++) {
            stress[i] = fmin(stress[i], rail);
        }
        add_noise(&random, stress, between(&random, 0.005, 0.08));
        snap();
        const char *flags = text_at(analyse(""), 0, "flags");
        ck_assert_msg(trial % 2 ? strstr(flags, "saturated") != NULL
                                : !strstr(flags, "saturated") && !strstr(flags, "flat_top"),
                      "trial %d: %s", trial, flags);
    }
}
END_TEST

START_TEST(a_low_peak_in_heavy_noise_is_no_level_top) {
    Random random = ams_random_stream(8, 0);
    for (int trial = 0; trial < 20; trial++) {
        count = 0;
        line_to(1.5, 15, 300);
        line_to(2.8, 20, 260);
        line_to(3.6, 21, 160);
        line_to(4.6, 20.2, 200);
        line_to(7, 20, 480);
        add_noise(&random, stress, between(&random, 0.05, 0.2));
        snap();
        const char *flags = text_at(analyse(""), 0, "flags");
        ck_assert_msg(!strstr(flags, "saturated") && !strstr(flags, "flat_top"), "%d", trial);
    }
}
END_TEST

/* Noise that stops at the level gives a cell away, as does a level of just 1 kN. */
START_TEST(a_straight_rise_to_a_level_may_be_the_material) {
    Random random = ams_random_stream(6, 0);
    line_to(1.5, 45, 600);
    add_noise(&random, stress, _i > 0 ? 0.03 : 0);
    for (size_t i = 0; i < count; i++) {
        stress[i] = fmin(stress[i], 30);
    }
    add_noise(&random, stress, _i == 2 ? 0.05 : 0);
    snap();
    FLAGS(analyse(""), ((const char *[]){"", "saturated", "flat_top"}[_i]));
    HAS(analyse(""), "uts_mpa", 30, 0.2);
    for (size_t i = 0; i < count; i++) {
        stress[i] *= 1000 / 30.0;
    }
    ams_result *result = NULL;
    OK(ams_tensile_curve(ctx, stress, strain, count,
                         options_of("force_unit=N strain_unit=%% area=41.6"), &result));
    KEEP(result, ams_result_free);
    FLAGS(table_in(result, "specimens"), "saturated");
}
END_TEST

START_TEST(a_load_that_stays_level_through_the_slack_is_an_offset) {
    Random random = ams_random_stream(7, 0);
    double offset = _i % 2 ? 6 : -6;
    action = _i < 2 ? ams_tensile_curve : ams_compression_curve;
    add_point(0, offset);
    line_to(1, offset, 100);
    line_to(2.5, offset + 45, 150);
    line_to(6, offset + 40, 350);
    add_noise(&random, stress, 0.02);
    const ams_table *found = analyse("");
    action = ams_tensile_curve;
    FLAGGED(found, "offset_removed");
    HAS(found, _i < 2 ? "uts_mpa" : "strength_mpa", 45, 0.1);
    HAS(found, "modulus_mpa", 3000, 40);
}
END_TEST

START_TEST(a_small_load_after_the_break_matters_only_if_a_preload_could_hide_it) {
    add_point(0, _i ? 6 : -9);
    line_to(1.5, 45, 150);
    line_to(1.51, -2, 1);
    line_to(2, -2, 30);
    ck_assert_int_eq(strstr(text_at(analyse(""), 0, "flags"), "residual_load") != NULL, _i);
}
END_TEST

START_TEST(a_soft_metal_with_few_readings_is_measured_by_its_first) {
    for (int i = 0; i <= 200; i++) {
        double x = 0.05 * i;
        add_point(x, fmin(1200 * x, 150 * pow(x / 0.4, 0.2)));
    }
    HAS(analyse(""), "modulus_mpa", 120000, 1);
    FLAGGED(analyse(""), "too_few_points");
}
END_TEST

START_TEST(wobble_under_a_light_load_is_no_slip) {
    ductile_curve(1500);
    for (size_t i = 0; stress[i] < 4; i++) {
        strain[i] += 0.08 * sin(2 * M_PI * stress[i] / 4);
    }
    snap();
    const ams_table *found = analyse("");
    FLAGGED(found, "wobble");
    HAS(found, "modulus_mpa", 3000, 60);
    HAS(found, "yield_mpa", 43.7, 1);
    HAS(found, "strain_at_break_pct", 5, 0.02);
}
END_TEST

START_TEST(a_jump_of_the_strain_is_no_yield) {
    double at = (const double[]){4, 12, 25, 35}[_i];
    ductile_curve(2000);
    size_t first = 0;
    while (stress[first] < at) {
        first++;
    }
    for (size_t i = first; i < count; i++) {
        strain[i] += 0.3 * fmin((double)(i - first) / 5, 1);
    }
    snap();
    const ams_table *found = analyse("");
    FLAGS(found, "strain_jump");
    HAS(found, "modulus_mpa", 3000, 30);
    HAS(found, "yield_mpa", 43.7, 0.3);
    HAS(found, "strain_at_break_pct", 5.3, 1e-4);
}
END_TEST

START_TEST(a_steels_yield_plateau_is_no_jump) {
    line_to(0.2, 400, 400);
    line_to(2, 400, _i ? 5 : 300);
    line_to(20, 600, 600);
    snap();
    const ams_table *found = analyse("");
    ck_assert_ptr_null(strstr(text_at(found, 0, "flags"), "strain_jump"));
    HAS(found, "yield_mpa", 400, 1e-6);
}
END_TEST

START_TEST(sound_noisy_curves_get_no_fault) {
    Random random = ams_random_stream(3, 0);
    for (int trial = 0; trial < 300; trial++) {
        ductile_curve((size_t)between(&random, 60, 3000));
        break_and_rest(ams_random_below(&random, 20));
        add_noise(&random, stress, between(&random, 0, 0.4));
        add_noise(&random, strain, between(&random, 0, 0.005));
        const char *flags = text_at(analyse(""), 0, "flags");
        const char *const faults[] = {"_removed", "residual", "wobble",  "jump",
                                      "slip",     "satur",    "unbroken"};
        for (size_t k = 0; k < AMS_LENGTH(faults); k++) {
            ck_assert_msg(!strstr(flags, faults[k]), "trial %d: %s", trial, flags);
        }
    }
}
END_TEST

/* It peaks at 50 MPa and 4%, necks, and is then drawn, with or without hardening. */
START_TEST(a_plastic_has_a_yield_point_and_a_stress_at_break) {
    Random random = ams_random_stream(4, 0);
    double last = _i % 2 ? 64 : 36;
    for (int i = 0; i <= 800; i++) {
        add_point(0.01 * i, 50 * (i / 400.0) * exp(1 - i / 400.0));
    }
    line_to(60, last, 2000);
    line_to(60.05, 0, 5);
    add_noise(&random, stress, _i < 2 ? 0 : 0.1);
    const ams_table *found = analyse("");
    HAS(found, "yield_point_mpa", 50, _i < 2 ? 1e-9 : 0.4);
    HAS(found, "strain_at_yield_point_pct", 4, _i < 2 ? 1e-9 : 0.4);
    HAS(found, "stress_at_break_mpa", last, _i < 2 ? 1e-9 : 0.5);
}
END_TEST

START_TEST(a_rubber_that_softens_and_then_stiffens_has_no_offset_yield) {
    line_to(10, 0.2, 100);
    line_to(40, 0.7, 300);
    line_to(100, 4, 600);
    snap();
    FLAGGED(analyse(""), "no_yield");
}
END_TEST

/* A steel is at its cut-off within a dozen readings, too few to show that it bends. */
START_TEST(an_exactly_level_top_is_saturated_however_short_the_rise) {
    Random random = ams_random_stream(9, (uint64_t)_i);
    line_to(0.24, 450, 6 + 3 * (size_t)_i);
    line_to(25, 650, 1500);
    add_noise(&random, stress, 0.3);
    for (size_t i = 0; i < count; i++) {
        stress[i] = fmin(stress[i], 430);
    }
    snap();
    FLAGGED(analyse(""), "saturated");
}
END_TEST

START_TEST(a_curve_that_rises_to_its_break_has_no_yield_point) {
    Random random = ams_random_stream(5, 0);
    for (int trial = 0; trial < 100; trial++) {
        count = 0;
        line_to(1, 30, 200);
        line_to(4, 45, 600);
        snap();
        add_noise(&random, stress, between(&random, 0, 0.3));
        LACKS(analyse(""), "yield_point_mpa");
    }
}
END_TEST

/* Ramberg and Osgood's law, for annealed copper, printed aluminium, stainless steel and titanium.
 */
START_TEST(a_metal_gives_its_true_modulus) {
    static const double METALS[][3] = {
        {115000, 70, 5}, {70000, 240, 5}, {190000, 500, 9}, {195000, 280, 6}, {114000, 950, 20}};
    const double *metal = METALS[_i];
    for (int i = 0; i <= 1500; i++) {
        double share = i / 1000.0;
        add_point(100 * metal[1] * share / metal[0] + 0.2 * pow(share, metal[2]), metal[1] * share);
        count -= strain[count - 1] > 20;
    }
    snap();
    const ams_table *found = analyse("");
    HAS(found, "modulus_mpa", metal[0], 0.03 * metal[0]);
    HAS(found, "yield_mpa", metal[1], 0.01 * metal[1]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start_drawing, NULL);
    tcase_add_loop_test(tests, a_load_that_comes_back_after_the_break_is_left_out, 0, 3);
    tcase_add_test(tests, a_slip_in_the_grips_before_the_test_is_no_break);
    tcase_add_test(tests, a_leap_of_the_last_readings_is_no_strength);
    tcase_add_loop_test(tests, an_offset_that_shows_at_both_ends_is_taken_off, 0, 8);
    tcase_add_test(tests, a_preload_is_no_offset);
    tcase_add_test(tests, a_cut_off_load_is_saturated_and_a_coarse_one_is_not);
    tcase_add_test(tests, a_noisy_cut_off_level_is_saturated_and_a_noisy_plateau_is_not);
    tcase_add_loop_test(tests, a_straight_rise_to_a_level_may_be_the_material, 0, 3);
    tcase_add_loop_test(tests, a_load_that_stays_level_through_the_slack_is_an_offset, 0, 4);
    tcase_add_loop_test(tests, a_small_load_after_the_break_matters_only_if_a_preload_could_hide_it,
                        0, 2);
    tcase_add_test(tests, a_soft_metal_with_few_readings_is_measured_by_its_first);
    tcase_add_test(tests, a_low_peak_in_heavy_noise_is_no_level_top);
    tcase_add_test(tests, wobble_under_a_light_load_is_no_slip);
    tcase_add_loop_test(tests, a_jump_of_the_strain_is_no_yield, 0, 4);
    tcase_add_loop_test(tests, a_steels_yield_plateau_is_no_jump, 0, 2);
    tcase_add_test(tests, sound_noisy_curves_get_no_fault);
    tcase_add_loop_test(tests, a_plastic_has_a_yield_point_and_a_stress_at_break, 0, 4);
    tcase_add_test(tests, a_rubber_that_softens_and_then_stiffens_has_no_offset_yield);
    tcase_add_loop_test(tests, an_exactly_level_top_is_saturated_however_short_the_rise, 0, 3);
    tcase_add_test(tests, a_curve_that_rises_to_its_break_has_no_yield_point);
    tcase_add_loop_test(tests, a_metal_gives_its_true_modulus, 0, 5);
}
