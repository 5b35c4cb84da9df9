/* A line of options, then a workbook's XML parts with form feeds between them. They are zipped
 * here, since a mutated archive would only ever fail its checksums. */
#include "fuzz.h"

#include <zip.h>

static const char *const PARTS[] = {"xl/workbook.xml",          "xl/_rels/workbook.xml.rels",
                                    "xl/sharedStrings.xml",     "xl/styles.xml",
                                    "xl/worksheets/sheet1.xml", "xl/worksheets/sheet2.xml"};

static Bytes pack(Bytes input) {
    static char packed[1 << 21];
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    zip_source_keep(memory);
    for (size_t i = 0; i < sizeof PARTS / sizeof *PARTS; i++) {
        Bytes part = fuzz_take(&input, '\f');
        REQUIRE(zip_file_add(zip, PARTS[i], zip_source_buffer(zip, part.data, part.size, 0), 0) >=
                0);
        zip_set_file_compression(zip, i, ZIP_CM_STORE, 0);
    }
    REQUIRE(zip_close(zip) == 0 && zip_source_open(memory) == 0);
    Bytes bytes = {packed, (size_t)zip_source_read(memory, packed, sizeof packed)};
    zip_source_close(memory);
    zip_source_free(memory);
    return bytes;
}

void fuzz_one(ams_context *ctx, Bytes input) {
    ams_options *options = fuzz_options(ctx, fuzz_take(&input, '\n').data);
    Bytes workbook = pack(input);
    ams_table_free(fuzz_table(ctx, workbook, options));
    const char *path = fuzz_file(workbook);
    ams_result *result = NULL;
    fuzz_result(ctx, ams_tensile_files(ctx, &path, 1, options, &result), &result);
    ams_options_free(options);
}
