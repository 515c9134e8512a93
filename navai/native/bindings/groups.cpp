#include <nanobind/stl/tuple.h>

#include <map>

#include "bindings/records.h"

namespace navai {
namespace {

// For each number that any of the living among some agents has in a column, in rising order: it, their slots and ids.
// It goes by `health`, which for a large group is far less to read than their bodies.
auto living_by_number(Bytes health_bytes, Integers column, Integers slots, Integers ids) {
    const auto [health, count] = records_in<double>(health_bytes);
    if (column.size() < count) throw std::invalid_argument("each agent needs a number");
    ids.require(slots.size());
    struct Group {
        std::vector<int32_t> slots, ids;
    };
    std::map<int32_t, Group> groups;
    auto group = groups.end();
    for (size_t row = 0; row < slots.size(); ++row) {
        const int32_t slot = slots[row];
        if (size_t(slot) >= count) throw std::out_of_range("no such agent");
        if (health[slot] <= 0) continue;
        const int32_t number = column[slot];
        if (group == groups.end() || group->first != number) group = groups.try_emplace(number).first;
        group->second.slots.push_back(slot), group->second.ids.push_back(ids[row]);
    }
    std::vector<std::tuple<int32_t, Array<int32_t>, Array<int32_t>>> found;
    for (const auto& [number, each] : groups) found.emplace_back(number, to_array(each.slots), to_array(each.ids));
    return found;
}

}  // namespace

void bind_groups(nb::module_& module) { module.def("living_by_number", living_by_number); }

}  // namespace navai
