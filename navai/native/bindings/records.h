// Arrays of the core's structures, which Python holds as bytes and views through a numpy dtype.
#pragma once

#include <cstddef>

#include "bindings/arrays.h"
#include "crowd/body.h"

namespace navai {

using Bytes = nb::ndarray<uint8_t, nb::shape<-1>, nb::c_contig, nb::device::cpu>;
using Slots = Input<int32_t>;

template <class Record>
std::pair<Record*, size_t> records_in(const Bytes& bytes) {
    if (bytes.size() % sizeof(Record) || reinterpret_cast<uintptr_t>(bytes.data()) % alignof(Record))
        throw std::invalid_argument("an array does not hold whole records");
    return {reinterpret_cast<Record*>(bytes.data()), bytes.size() / sizeof(Record)};
}

inline Bodies bodies_in(const Bytes& bytes) {
    const auto [first, count] = records_in<Body>(bytes);
    return {first, count};
}

inline Bodies bodies_in(const Bytes& bytes, const Slots& slots) {
    const Bodies bodies = bodies_in(bytes);
    for (size_t row = 0; row < slots.shape(0); ++row)
        if (size_t(slots(row)) >= bodies.count) throw std::out_of_range("no such agent");
    return bodies;
}

// Describes one field to numpy: its name, its format and where it lies.
#define NAVAI_FIELD(fields, Record, name, format) fields.append(nb::make_tuple(#name, format, offsetof(Record, name)))

void bind_combat(nb::module_& module);
void bind_crowd(nb::module_& module);
void bind_hearing(nb::module_& module);
void bind_senses(nb::module_& module);

}  // namespace navai
