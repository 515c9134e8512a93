#include <nanobind/stl/tuple.h>

#include <map>

#include "bindings/records.h"

namespace navai {
namespace {

// For each number that any of the living among `slots` has in a column, in rising order: it, their slots and their ids.
auto living_by_number(Bytes bytes, Integers column, Integers slots) {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    if (column.is_one() || column.size() < bodies.count) throw std::invalid_argument("each agent needs a number");
    struct Group {
        std::vector<int32_t> slots, ids;
    };
    std::map<int32_t, Group> groups;
    auto group = groups.end();
    for (size_t row = 0; row < slots.size(); ++row) {
        const int32_t slot = slots[row], number = column[slot];
        if (!bodies[slot].alive) continue;
        if (group == groups.end() || group->first != number) group = groups.try_emplace(number).first;
        group->second.slots.push_back(slot), group->second.ids.push_back(bodies[slot].id);
    }
    std::vector<std::tuple<int32_t, Array<int32_t>, Array<int32_t>>> found;
    for (const auto& [number, each] : groups) found.emplace_back(number, to_array(each.slots), to_array(each.ids));
    return found;
}

}  // namespace

void bind_groups(nb::module_& module) { module.def("living_by_number", living_by_number); }

}  // namespace navai
