#include "tensor/kernels.h"

extern const Kernels ams_kernels_baseline;

#ifdef __x86_64__
extern const Kernels ams_kernels_avx2;
extern const Kernels ams_kernels_avx512;
#endif

const Kernels *ams_kernels_at(size_t index) {
#ifdef __x86_64__
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
    if (has_avx2 && has_avx512 && index-- == 0) {
        return &ams_kernels_avx512;
    }
    if (has_avx2 && index-- == 0) {
        return &ams_kernels_avx2;
    }
#endif
    return index == 0 ? &ams_kernels_baseline : NULL;
}

const Kernels *ams_kernels(void) {
    return ams_kernels_at(0);
}
