/* Spaces as papers print them. Each must give the factors that are written beside it. */
#include "space/sheet.h"
#include "space/units.h"
#include "support/harness.h"

static const char *described(const Space *space) {
    Text text = {.arena = &job->scratch};
    for (const Factor *f = space->factors; f < space->factors + space->count; f++) {
        ams_text_add_item(&text, "; ", "%s:", ams_sheet_heading(text.arena, f->name, f->unit));
        if (f->type == FACTOR_STEPPED || f->type == FACTOR_RANGE) {
            ams_text_add(&text, " %g..%g by %g", f->low, f->high, f->step);
        }
        for (size_t i = 0; f->levels && i < f->level_count; i++) {
            ams_text_add(&text, " %s", ams_factor_text(text.arena, f, f->levels[i]));
        }
    }
    return ams_text_string(&text);
}

#define ROWS "Temp,190,210,230\nSpeed,30,50,70\nLayer,0.1,0.2,0.3\n"
#define LEVELS "Temp: 190 210 230; Speed: 30 50 70; Layer: 0.1 0.2 0.3"

static const char *const SHEETS[][2] = {
    {"Factor,Level 1,Level 2,Level 3\n" ROWS, LEVELS},
    {"Table 2. Factors\n\nProcess parameter,-1,0,1\n" ROWS, LEVELS},
    {"Factor,1,2,3\n" ROWS, LEVELS},
    {ROWS, LEVELS},
    {",L1,L2,L3\n" ROWS, LEVELS},
    {"Činitel,Úroveň 1,Úroveň 2,Úroveň 3\n" ROWS, LEVELS},
    {"Faktor,niedrig,mittel,hoch\n" ROWS, LEVELS},
    {"Parameters,Levels,,\n" ROWS, LEVELS},
    {"Parameters,Levels,,\n,1,2,3\n" ROWS, LEVELS},
    {"Parameters,Coded levels,,\n,-1,0,1\n" ROWS, LEVELS},
    {"Level,Temp,Speed,Layer\n1,190,30,0.1\n2,210,50,0.2\n3,230,70,0.3\n", LEVELS},
    {"No.,Factor,Parameter,Code,Unit,Low (-1),High "
     "(+1)\n1,A,Temp,NT,°C,190,230\n2,B,Infill,IP,-,Grid,Gyroid\n",
     "Temp (°C): 190 230; Infill: Grid Gyroid"},
    {"Factor;Level 1;Level 2;Level 3\nLayer;0,1 mm;0,2 mm;-\nMat;PLA;ABS;-\nFibre;-;Glass;Carbon\n",
     "Layer (mm): 0.1 0.2; Mat: PLA ABS; Fibre: - Glass Carbon"},
    {"Parameter,Values\nTemp,\"190, 210\"\nMat,PLA; ABS\nSpeed,20..120\n",
     "Temp: 190 210; Mat: PLA ABS; Speed: 20..120 by 0"},
    {",temp,speed\nmin,190,20\nmax,240,120\nstep,5,\n", "temp: 190..240 by 5; speed: 20..120 by 0"},
    {"temp,\n190,Min.\n200,default\n240,Max.\n", "temp: 190..240 by 0"},
    {"name,min,max,step\ntemp,190 °C,240 °C,5 °C\nmat,PLA,ABS,\nfan,50,50,\n",
     "temp (°C): 190..240 by 5; mat: PLA ABS; fan: 50"},
    {"Etken,az,orta,çok\nKat (mm),0.1,0.2,0.3\nHız (mm/s),30,50,70\n",
     "Kat (mm): 0.1 0.2 0.3; Hız (mm/s): 30 50 70"},
    {"Factor,-α,-1,+1,+α\nt,183,190,210,217\n", "t: 183 190 210 217"},
    {"Input,Level-1,Level-2\nt,190,210\nangle,0,45\n", "t: 190 210; angle: 0 45"},
    {"Etken,S 1,S 2\nMat,PLA,ABS\nFill,Grid,Gyroid\nLayer,0.1,0.2\nTemp,190,210\n",
     "Mat: PLA ABS; Fill: Grid Gyroid; Layer: 0.1 0.2; Temp: 190 210"},
    {"Factor,Low,High\nMat,PLA,ABS\nFill,Grid,Gyroid\nTemp,190,210\n",
     "Mat: PLA ABS; Fill: Grid Gyroid; Temp: 190 210"},
    /* These have a column for each factor already. */
    {"fan,x\nmin,1\nmax,2\n", "fan: min max; x: 1 2"},
    {"mat,t1,t2\nPLA,190,200\nABS,230,240\n", "mat: PLA ABS; t1: 190 230; t2: 200 240"},
    {"mat,x1,x2\nA,10,20\nB,500,600\nC,30,40\n", "mat: A B C; x1: 10 500 30; x2: 20 600 40"},
    {"time1,time2,mat\n1,2,PLA\n10,15,ABS\n", "time1: 1 10; time2: 2 15; mat: PLA ABS"},
    {"mat,bed,temp,layer\nPLA,60,200,0.1\nABS,100,240,0.2\n",
     "mat: PLA ABS; bed: 60 100; temp: 200 240; layer: 0.1 0.2"},
    {"flow_factor,speed,bed level\nlow,20,1\nhigh,40,2\n",
     "flow_factor: low high; speed: 20 40; bed level: 1 2"},
    {"mat,fibre,t\nPLA,-,1..2\nABS,Glass,-\n-,Carbon,-\n",
     "mat: PLA ABS; fibre: - Glass Carbon; t: 1..2 by 0"},
};

START_TEST(a_space_is_read_as_it_was_meant) {
    Space space;
    OK(ams_space_from_sheet(job, table_of(SHEETS[_i][0]), &space));
    ck_assert_str_eq(described(&space), SHEETS[_i][1]);
}
END_TEST

START_TEST(a_layout_in_doubt_is_refused) {
    Space space;
    static const char *const OPEN[] = {"Etken,az,çok\nTemp,190,230\nLayer,0.1,0.3\nSpeed,30,70\n",
                                       "Etken,az,çok\nLayer,0.1,0.3\nSpeed,30,70\nTemp,190,230\n",
                                       "Etken,alt,üst,adım\nTemp,190,230,5\nSpeed,20,80,10\n",
                                       "Etken,time1,time2\nPLA,1,2\nABS,10,15\n",
                                       "Etken,Seviye 1,Seviye 2\nNozzle,190,210\nBed,150,160\n"};
    for (size_t i = 0; i < AMS_LENGTH(OPEN); i++) {
        FAILS(ams_space_from_sheet(job, table_of(OPEN[i]), &space), AMS_ERROR_DATA, "each row",
              "'Etken' Factor");
    }
    FAILS(ams_space_from_sheet(job, table_of("Factor,Low,High,Best\nt,1,9,4\n"), &space),
          AMS_ERROR_DATA, "'Best'", "remove");
    FAILS(ams_space_from_sheet(job, table_of(",t,v\nmin,about 1,2\nmax,9,4\nstep,2,1\n"), &space),
          AMS_ERROR_DATA, "column 't'", "not a range");
    FAILS(ams_space_from_sheet(job, table_of(",t\nmin,1\nmax,9\nkrok,2\n"), &space), AMS_ERROR_DATA,
          "'krok'", "step");
    FAILS(ams_space_from_sheet(job, table_of(",t\nod,1\ndo,9\n"), &space), AMS_ERROR_DATA,
          "no name", "min, max");
}
END_TEST

START_TEST(a_space_in_other_units_is_converted_or_refused) {
    Space known;
    Space space;
    OK(ams_space_from_sheet(job, table_of("speed_mm_s,temp\n20,190 °C\n"), &known));
    OK(ams_space_override(job, &known,
                          table_of("Speed (mm/min),temp (°F)\n1200..6000 step 600,410\n"), &space));
    ck_assert_str_eq(described(&space), "speed_mm_s: 20..100 by 10; temp (°C): 210");
    FAILS(ams_space_override(job, &known, table_of("temp\n20 mm\n"), &space), AMS_ERROR_DATA,
          "in mm", "°C");
}
END_TEST

START_TEST(a_name_becomes_a_heading) {
    static const char *const NAMES[][3] = {{"layer_height_mm", NULL, "Layer height (mm)"},
                                           {"uts_mpa", NULL, "UTS (MPa)"},
                                           {"speed_mm_s", NULL, "Speed (mm/s)"},
                                           {"nozzle_temp_c", NULL, "Nozzle temp (°C)"},
                                           {"infill_pct", NULL, "Infill (%)"},
                                           {"energy_mj_m3", NULL, "Energy (MJ/m3)"},
                                           {"factor_c", NULL, "Factor c"},
                                           {"uts_min", NULL, "UTS min"},
                                           {"time_min", NULL, "Time (min)"},
                                           {"aspect_ratio", NULL, "Aspect ratio"},
                                           {"cost_per_kg", NULL, "Cost per kg"},
                                           {"Strength (dry)", NULL, "Strength (dry)"},
                                           {"RD [%]", NULL, "RD (%)"},
                                           {"speed", "mm/sec", "Speed (mm/s)"},
                                           {"life", "cycles", "Life (cycles)"},
                                           {"x1", NULL, "x1"},
                                           {"pH", NULL, "pH"}};
    for (size_t i = 0; i < AMS_LENGTH(NAMES); i++) {
        ck_assert_str_eq(ams_heading(&job->scratch, NAMES[i][0], NAMES[i][1]), NAMES[i][2]);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_space_is_read_as_it_was_meant, 0, AMS_LENGTH(SHEETS));
    tcase_add_test(tests, a_layout_in_doubt_is_refused);
    tcase_add_test(tests, a_space_in_other_units_is_converted_or_refused);
    tcase_add_test(tests, a_name_becomes_a_heading);
}
