/* Tables as people save them. Each case gives a file, and the clean CSV that it must equal. */
#include "base/random.h"
#include "io/table/csv_write.h"
#include "io/table/grid.h"
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

static ams_status read_text(const char *text, const char *options, ams_table **table) {
    write_file("t.csv", text);
    ams_status status = ams_table_read(ctx, "t.csv", options_of("%s", options), table);
    KEEP(*table, ams_table_free);
    return status;
}

static const char *as_csv(const ams_table *table) {
    Text text = {.arena = &job->scratch};
    ams_csv_write(&text, table);
    return ams_text_string(&text);
}

static const char *warning_codes(const ams_table *table) {
    Text codes = {.arena = &job->scratch};
    for (size_t i = 0; i < table->warnings.count; i++) {
        ams_text_add_item(&codes, " ", "%s", table->warnings.items[i].code);
    }
    return ams_text_string(&codes);
}

#define CLEAN "mat,layer,uts\nPLA,0.1,21.5\nABS,0.2,30\n"
#define FOUR "run,x,y\n1,10,2.5\n2,20,3.5\n3,30,5\n4,45,7\n"
#define SQUARE "a,b,y\n1,10,20.11\n1,30,26.52\n3,10,31.07\n3,30,44.3\n"
#define SPACE "m,a,v,f\nPA6,15,35,none\nPA12,30,55,Glass\nPEEK,45,90,\n,60,,\n,75,,\n"
#define RAMP "x,y\n0,0\n0.002,3.801\n0.004,7.602\n0.006,11.403\n0.008,15.1\n0.011,18.2\n"
#define TRIPLES "1,40.1,41,39.5\n2,50,50.5,49\n"
#define SIX                                                                                        \
    "id,t,v,y\nA,200,40,31.2\nB,210,40,33.5\nC,220,40,35.1\nD,200,60,29.9\nE,210,60,32\n"          \
    "F,220,60,34.2\n"
#define COARSE "a,b,y\n1,10,20\n1,30,26\n3,10,31\n3,30,43\n"

static const struct {
    const char *file, *clean, *warnings, *options;
} CASES[] = {
    /* Separators, line ends and marks. */
    {"\xEF\xBB\xBFmat,layer,uts\r\nPLA,0.1,21.5\rABS,0.2,30", CLEAN, "", ""},
    {"mat;layer;uts\nPLA;0,1;21,5\nABS;0,2;30\n", CLEAN, "", ""},
    {"mat\tlayer\tuts\nPLA\t0,1\t21,5\nABS\t0,2\t30\n", CLEAN, "", ""},
    {"mat,layer,uts\nPLA,\"0,1\",\"21,5\"\nABS,\"0,2\",30\n", CLEAN, "", ""},
    {"Tests of May 2024\n mat  layer uts\n PLA  0.1   21.5\n ABS  0.2   30 \n", CLEAN, "", ""},
    {"# mat layer uts\nPLA 0,1 21,5\nABS 0,2 30\n", CLEAN, "", ""},
    {"layer height  uts\n0.1  21\n0.2  30\n", "layer height,uts\n0.1,21\n0.2,30\n", "", ""},
    {"| mat | layer | uts |\n|---|---|---|\n| PLA | 0.1 | 21.5 |\n| ABS | 0.2 | 30 |\n", CLEAN, "",
     ""},
    {"sep=;\nmat;layer;uts\nPLA;0.1;21.5\nABS;0.2;30\n", CLEAN, "", ""},
    {"Tests, May, 2024\nmat;layer;uts\nPLA;0,1;21,5\nABS;0,2;30\n", CLEAN, "", ""},
    {"layup,y\n0;45;90,1\n0;0;90,2\n", "layup,y\n\"0;45;90\",1\n\"0;0;90\",2\n", "", ""},
    {"layer\n0,1\n0,25\n", "layer\n0.1\n0.25\n", "", ""},
    {"Title\n\nspeed\n-\n40\n", "speed\n40\n", "", ""},
    {"layer height\n0.1\n", "\"layer height\"\n0.1\n", "", ""},
    {"a,b\n1,2\n", "a,b\n1,2\n", "", ""},
    {"a,b\n", "a,b\n", "", ""},
    {"Tests of May\nBy Kim\nIn room 3\nOn M2\na;b\n1,5;2,5\n", "a,b\n1.5,2.5\n", "", ""},
    {"nozzle temp c\n190..240 step 5\n", "\"nozzle temp c\"\n\"190..240 step 5\"\n", "", ""},
    /* Around the table. */
    {"Set,,Measured\nn,h,y\n1,2,3\n", "n,h,y\n1,2,3\n", "", ""},
    {"Report,,\n,,\nmat,layer,uts\n,mm,MPa\nPLA,0.1,21.5\n,,\n\nABS,0.2,30\n,,\n", CLEAN, "", ""},
    {",,,,\n,mat,,layer,uts,\n,PLA,,0.1,21.5,\n,ABS,,0.2,30,\n", CLEAN, "", ""},
    {"Set,Set,Measured\nmat,layer,uts\n-,(mm),[N/mm²]\nPLA,0.1,21.5\nABS,0.2,30\n", CLEAN, "", ""},
    {"mat,Set,Measured\n,layer,uts\nPLA,0.1,21.5\nABS,0.2,30\n",
     "mat,Set,Measured\nPLA,0.1,21.5\nABS,0.2,30\n", "header_rows", ""},
    {"Operator,Kim\nRoom,23\n\n" CLEAN, CLEAN, "lines_skipped", ""},
    {"Operator,Kim\nx,y\n1,2\n3,4\n", "x,y\n1,2\n3,4\n", "", ""},
    {"mat,layer,uts\nPLA,0.1,21.5\n\nMAT,layer,uts\nABS,0.2,30\n", CLEAN, "", ""},
    {CLEAN "\nPrinted on the old machine\n", CLEAN, "notes_skipped", ""},
    {CLEAN "\nkind,low,high\nall,1,2\n", CLEAN, "second_table", ""},
    {"mat,1,2\nPLA,20,21\nABS,30,31\n", "mat,1,2\nPLA,20,21\nABS,30,31\n", "", "header=1"},
    {"x,1,2\n0.1,20,21\n0.2,30,31\n", "x,1,2\n0.1,20,21\n0.2,30,31\n", "", ""},
    {"PLA,0.1,21\nABS,0.2,30\n", "column_1,column_2,column_3\nPLA,0.1,21\nABS,0.2,30\n",
     "no_header", ""},
    {"a,\"wrapped\n name\"\n1,2\n", "a,wrapped name\n1,2\n", "", ""},
    /* Spaces of factors, and run sheets, are ragged and full of words. */
    {"a,b,c\nnone,20..120,PLA\ncarbon,,\nglass fibre\n",
     "a,b,c\nnone,20..120,PLA\ncarbon,,\nglass fibre,,\n", "", ""},
    {"mat,rings\nPLA,none\nABS,1\n,2\n", "mat,rings\nPLA,none\nABS,1\n,2\n", "", ""},
    {"fan,x\nmin,1\nmid,2\nmax,\n", "fan,x\nmin,1\nmid,2\nmax,\n", "", ""},
    {"specimen,mat,uts\nS1,PLA,\nS2,ABS,\n", "specimen,mat,uts\nS1,PLA,\nS2,ABS,\n", "", ""},
    /* Cells. */
    {"a,b\nNA,1\nn/a,2\n-,3\nNaN,4\n#N/A,5\n?,6\n", "a,b\n,1\n,2\n,3\n,4\n,5\n,6\n", "", ""},
    {"a,b\n#DIV/0!,1\n2,3\n", "a,b\n,1\n2,3\n", "error_cells", ""},
    {"a,b\n+,1\n-,2\n", "a,b\n'+,1\n'-,2\n", "", ""},
    {"a,b\n0-90,−1\n45/45,１２\n", "a,b\n0-90,-1\n45/45,12\n", "", ""},
    {"a,b\n20%,0.2 mm\n40%,0.3 mm\n", "a,b\n20,0.2\n40,0.3\n", "", ""},
    {"a,b\n316L,3K\n304L,6K\n", "a,b\n316L,3K\n304L,6K\n", "", ""},
    {"a,b\n\xC2\xA0PLA\xC2\xA0,1\ne\xCC\x81,2\n", "a,b\nPLA,1\né,2\n", "", ""},
    {"a,b\n\"1,200\",0.5\n900,1\n", "a,b\n1200,0.5\n900,1\n", "", ""},
    {"a;b\n1.200;0,5\n1 300,5;1\n", "a,b\n1200,0.5\n1300.5,1\n", "", ""},
    {"a;b\n1,234;1\n2,345;2\n", "a,b\n1.234,1\n2.345,2\n", "", ""},
    {"a;b\n1.234;1\n", "a,b\n1234,1\n", "", "decimal=comma"},
    {"a,b\n\"21,825\",1\n22.5,2\n", "a,b\n\"21,825\",1\n22.5,2\n", "", ""},
    {"a,b\n42.4,1\n41 250,2\n40,3\n", "a,b\n42.4,1\n41 250,2\n40,3\n", "", ""},
    {"a,b\n42,1\n41'250,2\n40,3\n", "a,b\n42,1\n41'250,2\n40,3\n", "", ""},
    {"a,b\n950.5,1\n1 250,2\n800,3\n", "a,b\n950.5,1\n1250,2\n800,3\n", "", ""},
    {"y,note\n1.5,\n41,25\n2.5,7\n3.5,\n4.5,\n", "y,note\n1.5,\n41,25\n2.5,7\n3.5,\n4.5,\n", "",
     ""},
    {"m,y\n-,1\nCarbon,-\nGlass,3\n", "m,y\n'-,1\nCarbon,\nGlass,3\n", "", ""},
    {"m,y\nPLA,1\n\"\"\"\",2\n〃,3\n", "m,y\nPLA,1\nPLA,2\nPLA,3\n", "", ""},
    {"y,x\n45.2 ± 1.3,1\n40+/-2,2\n38,3\n", "y,x,y_sd\n45.2,1,1.3\n40,2,2\n38,3,\n", "", ""},
    {"x;y\n1;45,2 ± 1,3 MPa\n2;40 MPa\n", "x,y,y_sd\n1,45.2,1.3\n2,40,\n", "", ""},
    {"a,y\n0±45,1\n±45,2\n", "a,y\n0±45,1\n±45,2\n", "", ""},
    {"m;y\nA;failed\nB;<0,1 mm\nC;not printed\nD;0,5 mm\n",
     "m,y\nA,failed\nB,<0.1\nC,not printed\nD,0.5\n", "", ""},
    {"a,b\n1,\"x, y,\nz\"\n2,\"Best\" run\n", "a,b\n1,\"x, y,\nz\"\n2,\"\"\"Best\"\" run\"\n", "",
     ""},
    {"a,b\nＰＬＡ\u00AD,1\nVie\u0323\u0302t,2\n", "a,b\nPLA,1\nViệt,2\n", "", ""},
    {"a,y\n-,1\n-,2\n45,3\n45,-\n", "a,y\n'-,1\n'-,2\n45,3\n45,\n", "", ""},
    /* Names over several columns. */
    {"x,UTS,,\n" TRIPLES, "x,UTS 1,UTS 2,UTS 3\n" TRIPLES, "replicate_columns", ""},
    {"x,UTS,,\n,1,2,3\n" TRIPLES, "x,UTS 1,UTS 2,UTS 3\n" TRIPLES, "", ""},
    {",UTS,,\nx,1,2,3\n" TRIPLES, "x,UTS 1,UTS 2,UTS 3\n" TRIPLES, "", ""},
    {",UTS,,\nx,R1,R2,R3\n" TRIPLES, "x,R1,R2,R3\n" TRIPLES, "", ""},
    {"x,UTS,,\n,I,II,III\nmm,MPa,MPa,MPa\n" TRIPLES, "x,I,II,III\n" TRIPLES, "", ""},
    {"x,UTS,\n1,40,3\n2,50,4\n", "x,UTS,column_3\n1,40,3\n2,50,4\n", "", ""},
    {",UTS,,E,\nx,mean,sd,mean,sd\n1,2,3,4,5\n", "x,UTS mean,UTS sd,E mean,E sd\n1,2,3,4,5\n", "",
     ""},
    /* Summaries. */
    {SQUARE "2,20,30.5\n", SQUARE "2,20,30.5\n", "", ""},
    {SQUARE "2,20,30.50\n", SQUARE, "summary_rows", "summary_rows=drop"},
    {"rep,y\n1,10\n2,12\n3,14\nM,12\n", "rep,y\n1,10\n2,12\n3,14\n", "summary_rows", ""},
    {SQUARE "2,20,30.498\n", SQUARE, "summary_rows", ""},
    {SQUARE "2,20,31\n2,20,30.6\n", SQUARE "2,20,31\n2,20,30.6\n", "", ""},
    {SQUARE "2,20,30.50\n1.15,11.5,10.2\n", SQUARE, "summary_rows", ""},
    {SQUARE "2,20,30.47\n", SQUARE "2,20,30.47\n", "", ""},
    {SQUARE "\n2,20,\n", SQUARE "2,20,\n", "", ""},
    {SQUARE "2,20,30.50\n", SQUARE "2,20,30.5\n", "", "summary_rows=keep"},
    {COARSE "2,20,30\n", COARSE "2,20,30\n", "", ""},
    {COARSE "2.0,20.0,30.0\n", COARSE, "summary_rows", ""},
    {"x,m,y\n1,A,2\n3,B,5\n2,Mean,3.5\n", "x,m,y\n1,A,2\n3,B,5\n", "summary_rows", ""},
    {"x,y,m\n1,2,\n3,5,\n4,7,Total\n", "x,y,m\n1,2,\n3,5,\n", "summary_rows", ""},
    {"m,y\nclean,1\nslow,4\ntotal failure,2\n", "m,y\nclean,1\nslow,4\ntotal failure,2\n", "", ""},
    {FOUR "Total,105,18\n", FOUR, "summary_rows", ""},
    {FOUR "Average,26.25,4.5\nSD,14.9,1.96\nMax,45,7\n", FOUR, "summary_rows", ""},
    {FOUR ",105,18\n", FOUR, "summary_rows", ""},
    {FOUR "Keskiarvo,26.25,4.5\n", FOUR, "summary_rows", ""},
    {FOUR "Total,105,18\n", FOUR "Total,105,18\n", "", "summary_rows=keep"},
    {CLEAN "Mean (all),0.15,25.75\n", CLEAN, "summary_rows", ""},
    {"m,y\nA,1\nA,2\nAverage,1.5\nB,3\nB,5\nAverage,4\n", "m,y\nA,1\nA,2\nB,3\nB,5\n",
     "summary_rows", ""},
    {"q,y\nlow,1\nhigh,2\naverage,7\nmax,3\n", "q,y\nlow,1\nhigh,2\naverage,7\nmax,3\n", "", ""},
    {"m,t\nPLA,10\nABS,20\nASA,30\n,60\n", "m,t\nPLA,10\nABS,20\nASA,30\n,60\n", "", ""},
    {"t,y\n200,1\n220,2\n210,failed\n", "t,y\n200,1\n220,2\n210,failed\n", "", ""},
    {"m,t,h\nPLA,205,0.1\nPLA,225,0.3\nABS,215,0.2\n",
     "m,t,h\nPLA,205,0.1\nPLA,225,0.3\nABS,215,0.2\n", "", ""},
    {"a,y,z\n1,5.1,7\n3,6.3,8\n1,5.4,9\n3,6,8\n2,NA,NA\n",
     "a,y,z\n1,5.1,7\n3,6.3,8\n1,5.4,9\n3,6,8\n2,,\n", "", ""},
    {"m,v,h\nPLA,25,0.11\nABS,50,0.22\nPC,75,0.33\n",
     "m,v,h\nPLA,25,0.11\nABS,50,0.22\nPC,75,0.33\n", "", ""},
    {SIX "Ref,200,40,32.5\n", SIX "Ref,200,40,32.5\n", "", ""},
    {RAMP, RAMP, "", ""},
    {SPACE, SPACE, "", ""},
    {"a,b\n1,1\n1,3\n3,1\n3,3\n2,2\n", "a,b\n1,1\n1,3\n3,1\n3,3\n2,2\n", "", ""},
};

START_TEST(an_untidy_file_reads_as_the_clean_one) {
    ams_table *table = NULL;
    OK(read_text(CASES[_i].file, CASES[_i].options, &table));
    ck_assert_str_eq(as_csv(table), CASES[_i].clean);
    ck_assert_str_eq(warning_codes(table), CASES[_i].warnings);
}
END_TEST

static const struct {
    const char *file, *place, *cure;
} FAULTS[] = {
    {"", "t.csv is empty", "again"},
    {"a,b\n1,2\nK\xE4se,3\n", "line 3", "option 'encoding'"},
    {"\xFF\xFE"
     "a",
     "line 1", "UTF-16"},
    {"\xD0\xCF\x11\xE0", "xls", "save it as xlsx"},
    {"a,b\n1,2\n0,5,3\n4,5\n", "line 3", "decimal comma"},
    {"a,b,note\n1,2,\n0,5,3,\n4,5,\n", "line 3", "decimal comma"},
    {"x,y,note\n1,2.5,\n2,41,25\n3,4.5,bent\n", "line 3: '41,25'", "41.25"},
    {"x,y,note\n0.1,2,\n0,2,41\n0.3,4,\n", "line 3: '0,2'", "0.2"},
    {"a b c\n1 2 3\n4 5\n6 7 8\n7 8 9\n", "line 3", "NA"},
    {"a,b\n1,\"open\n2,x\n", "line 2", "quote"},
    {"a,b,c\n1,PLA,2\n2,\",3\n3,\",4\n4,ABS,5\n", "line 3", "quote"},
    {"a;b\n1;1.234\n2;2.345\n", "line 2: '1.234'", "option 'decimal'"},
    {"a,b\n1,\"1,234\"\n", "line 2: '1,234'", "option 'decimal'"},
    {"a\tb\n1\t900\n2\t1.200\n", "line 3: '1.200'", "option 'decimal'"},
    {"a\tb\n1\t2.654\n2\t2.587\n", "line 2: '2.654'", "option 'decimal'"},
    {"a,b\nPLA,1\n\",2\n\",3\n", "line 3", "ditto"},
    {SQUARE "2,20,30.50\n", "line 6", "option 'summary_rows'"},
    {CLEAN "ASA,0.3,40\nPC,0.1,44\nPP,0.2,28\nTPU,0.3,19\nTotal,1.2,163\n", "line 8",
     "option 'summary_rows'"},
    {"rep,y\n1,10.1\n2,12\n3,14.2\nM,12.1\n4,9.5\n", "line 5", "option 'summary_rows'"},
    {SIX "Mean,208,48,30.5\n", "line 8", "option 'summary_rows'"},
    {SIX "Průměr,210,50,30.5\ns,9,11,2.5\n", "line 8", "option 'summary_rows'"},
    {SIX "Suma,1040,240,161.7\n", "line 8", "option 'summary_rows'"},
    {"a,b\n1,2\n\nb,a\n3,4\n", "line 4", "same order"},
};

START_TEST(a_doubtful_file_is_refused_with_its_place_and_cure) {
    ams_table *table = NULL;
    FAILS(read_text(FAULTS[_i].file, "", &table), AMS_ERROR_DATA, FAULTS[_i].place,
          FAULTS[_i].cure);
    ck_assert_ptr_null(table);
}
END_TEST

START_TEST(rows_know_their_lines) {
    const ams_table *table = table_of("Title\r\n\r\na,b\r\n\"two\r\nlines\",1\r\n\r\nx,2\r\n");
    ck_assert_uint_eq(table->lines[0], 4);
    ck_assert_uint_eq(table->lines[1], 7);
    ck_assert_str_eq(text_at(table, 0, "a"), "two\nlines");
}
END_TEST

START_TEST(a_legacy_code_page_is_read_when_named) {
    ams_table *table = NULL;
    OK(read_text("Gr\xF6\xDF"
                 "e,y\n1,2\n",
                 "encoding=windows-1252", &table));
    ck_assert_str_eq(ams_table_column_name(table, 0), "Größe");
    OK(read_text("y,m\n1,PLA", "encoding=windows-1258", &table)); /* which holds a letter back */
    ck_assert_str_eq(text_at(table, 0, "m"), "PLA");
    FAILS(read_text("a\n1\n", "encoding=klingon", &table), AMS_ERROR_OPTION, "klingon");
}
END_TEST

static const char *repeated(const char *head, const char *piece, size_t count) {
    Text text = {.arena = &job->scratch};
    ams_text_add(&text, "%s", head);
    for (size_t i = 0; i < count; i++) {
        ams_text_append(&text, piece, strlen(piece));
    }
    return ams_text_string(&text);
}

START_TEST(a_file_past_a_limit_is_refused) {
    ams_table *table = NULL;
    FAILS(read_text(repeated("", "a,", AMS_MOST_COLUMNS + 1), "", &table), AMS_ERROR_DATA,
          "2000 columns");
    const char *wide = ams_format(&job->scratch, "%s\n", repeated("", "a,", AMS_MOST_COLUMNS));
    FAILS(read_text(repeated(wide, "1,2\n", AMS_MOST_CELLS / AMS_MOST_COLUMNS), "", &table),
          AMS_ERROR_DATA, "cells");
    FILE *huge = fopen("huge.csv", "w");
    ck_assert(fseek(huge, AMS_MOST_FILE_BYTES, SEEK_SET) == 0 && fputc('1', huge) == '1');
    fclose(huge);
    FAILS(ams_table_read(ctx, "huge.csv", NULL, &table), AMS_ERROR_DATA, "512 MiB");
}
END_TEST

START_TEST(reading_can_be_cancelled) {
    ams_table *table = NULL;
    ams_context_cancel(ctx);
    FAILS(read_text(CLEAN, "", &table), AMS_ERROR_CANCELLED, "cancelled");
}
END_TEST

START_TEST(a_callers_text_follows_the_same_rules) {
    ams_table *table = NULL;
    OK(ams_table_new(ctx, &table));
    KEEP(table, ams_table_free);
    OK(ams_table_add_text(ctx, table, "a", (const char *[]){" 0,5 ", "n/a", "2"}, 3));
    OK(ams_table_add_text(ctx, table, "b", (const char *[]){"1,200", "none", NULL}, 3));
    ck_assert_str_eq(as_csv(table), "a,b\n0.5,\"1,200\"\n,none\n2,\n");
}
END_TEST

static void put_random_cell(Random *random, ams_table *table, bool is_label) {
    static const char *const LABELS[] = {
        "=1+1", "+x",  "-45/45", "@home",     "'=quoted",   "0-90",      "45/45", "a,b",
        "a;b",  "a|b", "none",   "say \"x\"", "two\nlines", "tab\there", "PLA 2", "Größe"};
    if (is_label) {
        ams_table_put_text(table, LABELS[ams_random_below(random, AMS_LENGTH(LABELS))]);
    } else {
        double value = ams_random_normal(random) * pow(10, (double)ams_random_below(random, 9) - 4);
        ams_table_put_number(table, ams_number_round(value, 1 + (int)ams_random_below(random, 17)));
    }
}

START_TEST(what_is_written_reads_back_the_same) {
    Random random = ams_random_stream(4, 0);
    for (int trial = 0; trial < 500; trial++) {
        ams_table *table = KEEP(ams_table_create(), ams_table_free);
        size_t columns = 1 + ams_random_below(&random, 5);
        size_t rows = ams_random_below(&random, 9);
        uint64_t label_columns = ams_random_bits(&random);
        for (size_t j = 0; j < columns; j++) {
            ams_table_add_column(table, j % 2 ? "=name %zu" : "name %zu", j);
        }
        for (size_t k = 0; k < rows * columns; k++) {
            put_random_cell(&random, table, label_columns >> k % columns & 1);
        }
        const char *written = as_csv(table);
        ck_assert_msg(!strstr(written, ",=") && !strstr(written, "\n="), "a formula in %s",
                      written);
        ams_table *again = NULL;
        ck_assert_msg(read_text(written, "", &again) == AMS_OK, "%s\n%s", ams_context_message(ctx),
                      written);
        ck_assert_str_eq(as_csv(again), written);
    }
}
END_TEST

START_TEST(noise_is_read_or_refused_but_never_breaks_the_reader) {
    static const char *const PIECES[] = {",",     ";", "\t",       " ", "\n", "\r",
                                         "\"",    "1", "0.5",      "a", "mm", "-",
                                         "Total", "é", "\xCC\x81", "#", "(",  "|"};
    Random random = ams_random_stream(5, 0);
    for (int trial = 0; trial < 2000; trial++) {
        Text text = {.arena = &job->scratch};
        for (size_t n = ams_random_below(&random, 60); n > 0; n--) {
            ams_text_add(&text, "%s", PIECES[ams_random_below(&random, AMS_LENGTH(PIECES))]);
        }
        write_file("t.csv", ams_text_string(&text));
        ams_table *table = NULL;
        ams_status status = ams_table_read(ctx, "t.csv", NULL, &table);
        ck_assert(status == AMS_OK ? ams_is_utf8(as_csv(table)) : status == AMS_ERROR_DATA);
        ams_table_free(table);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_untidy_file_reads_as_the_clean_one, 0, AMS_LENGTH(CASES));
    tcase_add_loop_test(tests, a_doubtful_file_is_refused_with_its_place_and_cure, 0,
                        AMS_LENGTH(FAULTS));
    tcase_add_test(tests, rows_know_their_lines);
    tcase_add_test(tests, a_legacy_code_page_is_read_when_named);
    tcase_add_test(tests, a_file_past_a_limit_is_refused);
    tcase_add_test(tests, reading_can_be_cancelled);
    tcase_add_test(tests, a_callers_text_follows_the_same_rules);
    tcase_add_test(tests, what_is_written_reads_back_the_same);
    tcase_add_test(tests, noise_is_read_or_refused_but_never_breaks_the_reader);
}
