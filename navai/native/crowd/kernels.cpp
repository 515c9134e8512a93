#include "crowd/kernels.h"

#include <cstdlib>

#if defined(NAVAI_MAY_HAVE_AVX2) && defined(_MSC_VER)
#include <intrin.h>
#endif

#include "support/lanes_plain.h"

#define NAVAI_LANES plain
#include "crowd/packs/all.h"

namespace navai {

#ifdef NAVAI_MAY_HAVE_AVX2
namespace {

bool has_avx2() {
#ifdef _MSC_VER
    int basic[4], extended[4];
    __cpuid(basic, 1), __cpuidex(extended, 7, 0);
    const bool system_saves_registers = (basic[2] >> 27 & 3) == 3 && (_xgetbv(0) & 6) == 6;
    return system_saves_registers && (extended[1] >> 5 & 1);
#else
    return __builtin_cpu_supports("avx2");
#endif
}

bool plain_is_asked_for() {
    const char* value = std::getenv("NAVAI_PLAIN_VECTORS");
    return value && std::strcmp(value, "1") == 0;
}

}  // namespace

const Kernels& chosen_kernels() {
    static const Kernels& chosen = has_avx2() && !plain_is_asked_for() ? avx2::kernels : plain::kernels;
    return chosen;
}
#else
const Kernels& chosen_kernels() { return plain::kernels; }
#endif

}  // namespace navai
