/* Stands in for libFuzzer: gives a target each file that the patterns match. */
#include "fuzz.h"

#include <glob.h>
#include <stdio.h>

static void replay(const char *path) {
    static uint8_t input[1 << 20];
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    size_t size = fread(input, 1, sizeof input, file);
    REQUIRE(feof(file));
    fclose(file);
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(input, size);
}

int main(int count, char **patterns) {
    for (int i = 1; i < count; i++) {
        glob_t found;
        REQUIRE(glob(patterns[i], 0, NULL, &found) == 0);
        for (size_t k = 0; k < found.gl_pathc; k++) {
            replay(found.gl_pathv[k]);
        }
        globfree(&found);
    }
    return 0;
}
