// Asking for memory before it is needed.
#pragma once

namespace navai {

inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
    __asm__ volatile("");  // Without this, GCC drops calls to a function that does nothing but prefetch.
#endif
}

}  // namespace navai
