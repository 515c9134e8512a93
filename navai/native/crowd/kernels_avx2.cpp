// Only what is defined after the pragma may use AVX2. A flag for the whole file would also reach the inline functions
// of shared headers, and the linker might keep those copies for processors that cannot run them. So packs/ includes
// nothing that kernels.h does not, and has no lambdas, which Clang's pragma passes over.
#include "crowd/kernels.h"

#ifdef NAVAI_MAY_HAVE_AVX2
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#include "support/lanes_avx2.h"

#define NAVAI_LANES avx2
#include "crowd/packs/all.h"

#if defined(__clang__)
#pragma clang attribute pop
#elif defined(__GNUC__)
#pragma GCC pop_options
#endif
#endif
