// Room for an array that is read all over. With ordinary pages, looking addresses up costs as much as reading them.
#pragma once

#include <cstdint>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace navai {

// Like `reserve`, but asks the system for large pages where the array spans some.
template <class Item>
void reserve_large(std::vector<Item>& items, size_t count) {
    if (count <= items.capacity()) return;
    items.reserve(count + count / 8);
#ifdef MADV_HUGEPAGE
    constexpr uintptr_t page = 2 << 20;
    const uintptr_t first = (uintptr_t(items.data()) + page - 1) / page * page;
    const uintptr_t last = uintptr_t(items.data() + items.capacity()) / page * page;
    if (first < last) madvise(reinterpret_cast<void*>(first), last - first, MADV_HUGEPAGE);
#endif
}

}  // namespace navai
