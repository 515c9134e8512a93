// Arrays of the core's structures, which Python holds as bytes and views through a numpy dtype.
#pragma once

#include <cstddef>

#include "bindings/views.h"
#include "crowd/body.h"
#include "support/parallel.h"

namespace navai {

using Slots = Input<int32_t>;
// A slot that Python will index columns with. numpy takes six times as long to set out with a narrower index.
using Index = int64_t;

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

// `others` are one agent for all of `slots`, or one for each.
inline Bodies bodies_in(const Bytes& bytes, const Integers& slots, const Integers& others) {
    const Bodies bodies = bodies_in(bytes);
    others.require(slots.size());
    for (size_t row = 0; row < slots.size(); ++row)
        if (size_t(slots[row]) >= bodies.count || size_t(others[row]) >= bodies.count)
            throw std::out_of_range("no such agent");
    return bodies;
}

// A store with a row for each of some bodies.
template <class Record>
Record* rows_in(const Bytes& bytes, Bodies bodies) {
    const auto [first, count] = records_in<Record>(bytes);
    if (count != bodies.count) throw std::invalid_argument("each agent needs a row");
    return first;
}

template <class Record>
Array<uint8_t> to_bytes(const std::vector<Record>& records) {
    Output<uint8_t> bytes(records.size() * sizeof(Record));
    std::copy_n(reinterpret_cast<const uint8_t*>(records.data()), records.size() * sizeof(Record), bytes.row(0));
    return bytes.release();
}

// Settings that Python has packed as the structure has them.
template <class Settings>
Settings settings_in(const Bytes& bytes) {
    if (bytes.size() != sizeof(Settings)) throw std::invalid_argument("the settings have the wrong length");
    Settings settings;
    std::memcpy(&settings, bytes.data(), sizeof settings);
    return settings;
}

// A plain value for one agent, and an array for a group.
template <class Answer>
nb::any answer_each(const Integers& slots, size_t grain, int threads, Answer answer) {
    if (slots.is_one()) return nb::steal<nb::any>(nb::cast(answer(0)).release());
    Output<std::invoke_result_t<Answer, size_t>> answers(slots.size());
    {
        nb::gil_scoped_release released;
        parallel_for(slots.size(), grain, threads, [&](size_t row) { answers[row] = answer(row); });
    }
    return nb::steal<nb::any>(nb::cast(answers.release()).release());
}

// Describes one field to numpy: its name, its format and where it lies.
#define NAVAI_FIELD(fields, Record, name, format) fields.append(nb::make_tuple(#name, format, offsetof(Record, name)))

void bind_combat(nb::module_& module);
void bind_crowd(nb::module_& module);
void bind_groups(nb::module_& module);
void bind_hearing(nb::module_& module);
void bind_portable(nb::module_& module);
void bind_projectiles(nb::module_& module);
void bind_senses(nb::module_& module);
void bind_tasks(nb::module_& module);

}  // namespace navai
