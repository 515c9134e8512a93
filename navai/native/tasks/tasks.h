// What every task has. Python owns these arrays, and holds each kind of task's rules.
#pragma once

#include <limits>

#include "crowd/body.h"

namespace navai {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr double when_it_arrives = never;  // For a task's due time.
constexpr uint8_t no_task = 0, failed_task = 255;

enum class TaskStatus : uint8_t { success = 1, failure, running };

struct TaskRow {
    double point[3], sizes[3];
    int32_t target, target_id;
    double advanced_at, looking_since;
    uint8_t looks;  // The task has turned its head, and so turns it back when it ends.
};

inline bool has_finished(const Body& body) { return (body.settled != 0) | (body.order == Order::none); }

struct Tasks {
    Bodies bodies;
    uint8_t* kinds;
    double* due;
    TaskRow* rows;

    bool is_running(size_t slot) const { return kinds[slot] != no_task && kinds[slot] != failed_task; }

    bool is_due(size_t slot, double now) const {
        if (!is_running(slot)) return false;
        // Who is on the way and who is pausing is unpredictable, so this does not branch.
        const bool stopped = (bodies[slot].settled != 0) | (bodies[slot].status == MoveStatus::stuck);
        return (due[slot] <= now) | ((due[slot] == when_it_arrives) & stopped);
    }

    // Of its task or, if it has none, of its plain order.
    TaskStatus status(size_t slot) const {
        if (is_running(slot)) return TaskStatus::running;
        const Body& body = bodies[slot];
        if (kinds[slot] == failed_task || !body.alive || body.status == MoveStatus::stuck ||
            (body.settled && body.status == MoveStatus::unreachable))
            return TaskStatus::failure;
        return has_finished(body) ? TaskStatus::success : TaskStatus::running;
    }

    // `next` is another kind of task, `no_task` or `failed_task`.
    void end(size_t slot, uint8_t next) const {
        if (rows[slot].looks) bodies[slot].look = Look::ahead;
        rows[slot].looks = false, rows[slot].looking_since = never, kinds[slot] = next;
    }
};

}  // namespace navai
