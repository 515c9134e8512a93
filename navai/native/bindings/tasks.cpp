#include "tasks/tasks.h"

#include <map>

#include "bindings/records.h"
#include "senses/memory.h"
#include "support/collect.h"
#include "support/prefetch.h"

namespace navai {
namespace {

Tasks tasks_in(const Bytes& body_bytes, const Bytes& kinds, const Bytes& due, const Bytes& rows,
               const Integers& slots) {
    const Bodies bodies = bodies_in(body_bytes, slots, slots);
    return {bodies, rows_in<uint8_t>(kinds, bodies), rows_in<double>(due, bodies), rows_in<TaskRow>(rows, bodies)};
}

// Each kind of task that is due for any agent, in rising order, with those agents' slots.
auto due_tasks(Bytes body_bytes, Bytes kinds, Bytes due, Bytes rows, double now, int threads) {
    constexpr size_t ahead = 24;
    const Bodies bodies = bodies_in(body_bytes);
    const Tasks tasks{bodies, rows_in<uint8_t>(kinds, bodies), rows_in<double>(due, bodies),
                      rows_in<TaskRow>(rows, bodies)};
    std::map<uint8_t, std::vector<Index>> by_kind;
    {
        nb::gil_scoped_release released;
        const auto add_if_due = [&](size_t slot, std::vector<int32_t>& list) {
            if (slot + ahead < bodies.count && tasks.is_running(slot + ahead)) prefetch(&bodies[slot + ahead].status);
            if (tasks.is_due(slot, now)) list.push_back(int32_t(slot));
        };
        for (const int32_t slot : parallel_collect<int32_t>(bodies.count, 2048, threads, add_if_due))
            by_kind[tasks.kinds[slot]].push_back(slot);
    }
    std::vector<std::pair<int, Array<Index>>> groups;
    for (const auto& [kind, slots] : by_kind) groups.emplace_back(kind, to_array(slots));
    return groups;
}

nb::any task_statuses(Bytes bodies, Bytes kinds, Bytes due, Bytes rows, Integers slots, int threads) {
    const Tasks tasks = tasks_in(bodies, kinds, due, rows, slots);
    return answer_each(slots, 512, threads, [&](size_t row) { return uint8_t(tasks.status(slots[row])); });
}

// Puts the living on a kind of task, in place of any other.
void begin_tasks(Bytes bodies, Bytes kinds, Bytes due, Bytes rows, Integers slots, uint8_t kind, double now) {
    const Tasks tasks = tasks_in(bodies, kinds, due, rows, slots);
    for (size_t row = 0; row < slots.size(); ++row) {
        const int32_t slot = slots[row];
        tasks.end(slot, tasks.bodies[slot].alive ? kind : no_task);
        tasks.rows[slot].advanced_at = now;
    }
}

void end_tasks(Bytes bodies, Bytes kinds, Bytes due, Bytes rows, Integers slots, Integers succeeded) {
    const Tasks tasks = tasks_in(bodies, kinds, due, rows, slots);
    succeeded.require(slots.size());
    for (size_t row = 0; row < slots.size(); ++row) tasks.end(slots[row], succeeded[row] ? no_task : failed_task);
}

// Ends the tasks of those who have a task or an order, and returns their slots. What that cuts short has failed.
auto cut_tasks_short(Bytes bodies, Bytes kinds, Bytes due, Bytes rows, Integers slots) -> OrNone<Array<int32_t>> {
    const Tasks tasks = tasks_in(bodies, kinds, due, rows, slots);
    std::vector<int32_t> busy;
    for (size_t row = 0; row < slots.size(); ++row)
        if (tasks.is_running(slots[row]) || tasks.bodies[slots[row]].order != Order::none) busy.push_back(slots[row]);
    if (busy.empty()) return nb::none();
    for (const int32_t slot : busy) tasks.end(slot, tasks.status(slot) == TaskStatus::success ? no_task : failed_task);
    return to_array(busy);
}

// Has each be due again `intervals` after `from`. Returns the seconds since it was last attended to.
auto postpone_tasks(Bytes bodies, Bytes kinds, Bytes due, Bytes rows, Integers slots, double now, double from,
                    Numbers intervals) {
    const Tasks tasks = tasks_in(bodies, kinds, due, rows, slots);
    intervals.require(slots.size());
    Output<double> elapsed(slots.size());
    for (size_t row = 0; row < slots.size(); ++row) elapsed[row] = now - tasks.rows[slots[row]].advanced_at;
    for (size_t row = 0; row < slots.size(); ++row)
        tasks.rows[slots[row]].advanced_at = now, tasks.due[slots[row]] = from + intervals[row];
    return elapsed.release();
}

// Sets each agent's task on the place that it last knew of, or where it stands if it has sensed nothing. One whose ally
// is nearer only watches, until that one has had time to get there too; and one that sees its target stops `staring`
// metres short. Returns the places, who only watches, and the slots of those who stand and of those who go.
auto take_up_leads(Bytes bodies, Bytes kinds, Bytes due, Bytes rows, Bytes memory_bytes, Integers slots, double staring,
                   double now) {
    const Tasks tasks = tasks_in(bodies, kinds, due, rows, slots);
    const Memory* memories = rows_in<Memory>(memory_bytes, tasks.bodies);
    Output<double, 3> places(slots.size());
    Output<bool> watching(slots.size());
    std::vector<int32_t> standing, going;
    for (size_t row = 0; row < slots.size(); ++row) {
        const int32_t slot = slots[row];
        const Body& body = tasks.bodies[slot];
        const Track& focus = memories[slot].focus;
        TaskRow& task = tasks.rows[slot];
        std::copy_n(std::isnan(focus.last_known[0]) ? body.world_ground().data() : focus.last_known, 3, task.point);
        std::copy_n(task.point, 3, places.row(row));
        const double range = body.distance_to(task.point);
        const bool stares = focus.visible && focus.living_target(tasks.bodies) && range <= staring;
        watching[row] = focus.ally_is_nearer != 0;
        (watching[row] || stares ? standing : going).push_back(slot);
        task.looks = true, task.looking_since = watching[row] ? now + range / std::max(body.max_speed, 1.0f) : never;
    }
    return tuple_of(places.release(), watching.release(), to_array(standing), to_array(going));
}

// The rows of those who hover, or whose target does; or None.
auto rows_aloft(Bytes bytes, Bytes memory_bytes, Integers slots) -> OrNone<Array<int32_t>> {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    const Memory* memories = rows_in<Memory>(memory_bytes, bodies);
    std::vector<int32_t> found;
    for (size_t row = 0; row < slots.size(); ++row) {
        const auto target = size_t(memories[slots[row]].focus.target);
        if (bodies[slots[row]].hover_height > 0 || (target < bodies.count && bodies[target].hover_height > 0))
            found.push_back(int32_t(row));
    }
    if (found.empty()) return nb::none();
    return to_array(found);
}

// Whether each has no order, or has got as near to its goal as it can; with `or_stuck`, or is stuck.
nb::any have_finished(Bytes bytes, Integers slots, bool or_stuck, int threads) {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    return answer_each(slots, 512, threads, [&](size_t row) {
        const Body& body = bodies[slots[row]];
        return bool(has_finished(body) | (or_stuck & (body.status == MoveStatus::stuck)));
    });
}

void look_ahead(Bytes bytes, Integers slots, int threads) {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    // Most do already, and to read is cheaper than to write. A slot may be listed twice, so one thread writes.
    const auto add_if_turned = [&](size_t row, std::vector<int32_t>& turned) {
        if (bodies[slots[row]].look != Look::ahead) turned.push_back(slots[row]);
    };
    for (const int32_t slot : parallel_collect<int32_t>(slots.size(), 512, threads, add_if_turned))
        bodies[slot].look = Look::ahead;
}

void look_at_agents(Bytes bytes, Integers slots, Integers targets) {
    const Bodies bodies = bodies_in(bytes, slots, targets);
    for (size_t row = 0; row < slots.size(); ++row) {
        Body& body = bodies[slots[row]];
        body.look = Look::agent, body.look_target = targets[row], body.look_target_id = bodies[targets[row]].id;
    }
}

}  // namespace

void bind_tasks(nb::module_& module) {
    module.def("due_tasks", due_tasks);
    module.def("task_statuses", task_statuses);
    module.def("begin_tasks", begin_tasks);
    module.def("end_tasks", end_tasks);
    module.def("cut_tasks_short", cut_tasks_short);
    module.def("postpone_tasks", postpone_tasks);
    module.def("take_up_leads", take_up_leads);
    module.def("rows_aloft", rows_aloft);
    module.def("have_finished", have_finished);
    module.def("look_ahead", look_ahead);
    module.def("look_at_agents", look_at_agents);
}

}  // namespace navai
