#include <nanobind/stl/tuple.h>

#include <utility>

#include "bindings/records.h"

namespace navai {
namespace {

// Sorts the living among some agents by their numbers in a column. Returns their slots and ids, and each number that
// occurs with the rows that it covers. It goes by `health`, which for a large group is far less to read than bodies.
auto living_by_number(Bytes health_bytes, Integers column, Integers slots, Integers ids) {
    constexpr int32_t most_numbers = 1 << 24, dead = -1;
    const auto [health, count] = records_in<double>(health_bytes);
    if (column.size() < count) throw std::invalid_argument("each agent needs a number");
    ids.require(slots.size());
    std::vector<int32_t> numbers(slots.size());
    for (size_t row = 0; row < slots.size(); ++row) {
        const int32_t slot = slots[row];
        if (size_t(slot) >= count) throw std::out_of_range("no such agent");
        if (column[slot] < 0 || column[slot] >= most_numbers) throw std::out_of_range("a number is out of range");
        numbers[row] = health[slot] > 0 ? column[slot] : dead;
    }
    // Most have the number of the one before, so they are counted and copied in runs.
    const auto for_each_run = [&](auto visit) {
        for (size_t begin = 0, end = 0; begin < numbers.size(); begin = end) {
            while (end < numbers.size() && numbers[end] == numbers[begin]) ++end;
            if (numbers[begin] != dead) visit(size_t(numbers[begin]), begin, end);
        }
    };
    std::vector<size_t> next;  // By number: how many have it, and then the row for the next that does.
    for_each_run([&](size_t number, size_t begin, size_t end) {
        if (number >= next.size()) next.resize(number + 1);
        next[number] += end - begin;
    });
    std::vector<std::tuple<size_t, size_t, size_t>> groups;
    size_t living = 0;
    for (size_t number = 0; number < next.size(); ++number) {
        if (next[number]) groups.emplace_back(number, living, living + next[number]);
        living += std::exchange(next[number], living);
    }
    Output<Index> sorted_slots(living);
    Output<int32_t> sorted_ids(living);
    for_each_run([&](size_t number, size_t begin, size_t end) {
        size_t to = std::exchange(next[number], next[number] + end - begin);
        for (size_t row = begin; row < end; ++row, ++to) sorted_slots[to] = slots[row], sorted_ids[to] = ids[row];
    });
    return tuple_of(sorted_slots.release(), sorted_ids.release(), groups);
}

// `column[slots]` as float64. A large group's rows lie far apart, and threads can share the wait for them.
template <class Number>
nb::any gather_numbers(const nb::ndarray<const Number, nb::shape<-1>, nb::device::cpu>& column, Integers slots,
                       int threads) {
    const auto rows = column.view();
    return answer_each(slots, 512, threads, [&](size_t row) {
        const auto slot = size_t(slots[row]);
        if (slot >= rows.shape(0)) throw std::out_of_range("there is no such slot");
        return double(rows(slot));
    });
}

}  // namespace

void bind_groups(nb::module_& module) {
    module.def("living_by_number", living_by_number);
    module.def("gather_numbers", gather_numbers<float>, nb::arg().noconvert(), nb::arg(), nb::arg());
    module.def("gather_numbers", gather_numbers<double>, nb::arg().noconvert(), nb::arg(), nb::arg());
}

}  // namespace navai
