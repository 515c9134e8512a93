// An agent as the core knows it. Python owns the array of these, and reads and writes it as numpy columns.
#pragma once

#include <array>

#include "support/geometry.h"
#include "support/prefetch.h"

namespace navai {

enum class Order : uint8_t { none, move, follow, steer };
enum class MoveStatus : uint8_t { idle, moving, arrived, unreachable, stuck };
enum class Planning : uint8_t { none, refresh, urgent, detour, on_lead, ending_lead };  // See lead.h.
enum class Look : uint8_t { ahead, direction, point, agent, direction_until_ordered };
enum EventFlag : uint8_t { arrived = 1, found_unreachable = 2, got_stuck = 4, entered_link = 8, left_link = 16 };

constexpr int neighbour_limit = 8;

// A narrow place on a route. `width` is the room that it leaves for agents' centres.
struct Bottleneck {
    Vec3 middle;
    float width;
};

// Fields are grouped by when they are read, in cache lines of 64 bytes, since a large crowd waits mostly for memory.
struct Body {
    static constexpr int lines_of_a_survey = 3, lines_of_a_stride = 5;

    double position[3];  // Its feet, which are `altitude` above its ground.
    Vec3 velocity, facing;
    float radius, height, max_speed, altitude;

    int32_t id;       // Zero for a free slot.
    int32_t polygon;  // -1 when external, on a link, or left with no ground.
    int32_t link;     // The id of the link that it is on, or 0.
    int16_t team, filter;
    int16_t disguise;  // One more than the team that it appears to be of; 0 for its own.
    uint8_t stance, alive;
    Order order;
    uint8_t settled, escaping, on_last_leg;
    uint8_t holds_position,
        anchored;  // While it stands, it gives way to nobody. The second lasts as long as its order.
    uint8_t brakes;
    int8_t priority;
    MoveStatus status;
    Look look;
    uint8_t has_route, neighbour_count;
    uint8_t keeps_station, complete, squeezes;
    uint8_t oncoming;  // How strongly it senses traffic coming the other way, at first or second hand.
    Planning planning;
    uint8_t external, at_link, reeling;
    uint8_t event_flags, in_queue, animates_links, leaves_hazards;
    float hover_height;  // Above its ground: where it would be in the open.
    uint32_t goal_key;   // The same for agents with one goal; 0 for none.
    uint8_t near_count;  // How many of its neighbours could come within reach before its next decision.
    uint8_t displaced;   // It has made way while standing, and `anchor` is where it stood.
    int8_t skirting;     // The side on which it is going round bodies that will not move. Doubled for its second try.
    uint8_t returns;     // How often it has had to set off again for this goal.
    uint32_t rank, authority;

    Vec2 heading, preferred;  // Decided a few times a second, and used on every step between.
    Vec2 intent, wanted;      // What it would do but for those who must give way, and what it can do.
    float blocked_for, stalled_for;
    Bottleneck bottleneck;  // The one that it is queuing for.
    float acceleration, turn_rate;

    float since_plan, until_decision, until_contact;
    float stopping_distance;
    // It is still on its polygon, if that is level, while it is within the nearest edge and has gone less than
    // `clearance`.
    Vec2 edge_normal;
    float edge_gap, clearance;
    Vec2 end, anchor;
    Vec2 swing;    // Its velocity when it last moved to speak of, among others.
    float jitter;  // It rises each time that it turns back, and falls with time.
    float grade;   // Of the ground that it has just covered.

    int32_t neighbours[neighbour_limit];
    int32_t walls[2];
    float lost_ground;  // Metres that it has been driven back, and has yet to make up.
    Vec3 planned_goal;  // The goal that the route was made for.
    float search_range;
    int32_t next_portal;  // In its corridor, which the crowd keeps.

    double goal[3];     // In world space; for Order::steer, a velocity.
    float pace;         // A limit on its speed that lasts as long as its order; 0 for none.
    int32_t waits_for;  // One more than the polygon of a door or a hazard that it has come to; 0 for none.
    float time_gap;     // Seconds that it keeps behind whoever is ahead.
    float since_check, circling_for;
    int32_t target, target_id;
    Vec3 look_at;  // A direction, or a point in the core's space.

    // Seldom read.
    int32_t look_target, look_target_id;
    Vec3 offset;  // From its target to the place that it keeps, if `keeps_station`.
    float replan_interval;
    float least_left, last_left;  // Metres of walking, at its best check and its last. The first is 0 until measured.
    Vec2 checked_at, checked_end;
    float shunned_for;   // Metres that it would walk to keep away from `shunned`.
    Bottleneck shunned;  // The one that it last turned away from.
    int32_t last_link;
    Vec3 link_start, link_end;
    float link_elapsed, link_duration;
    Vec3 last_position;  // An external agent's, from which its velocity is worked out.
    int32_t plan_count;
    float wanted_altitude;  // What ceilings and its quarry leave of `hover_height`, as of its last decision.
    int32_t swoops;         // It closes on the height of whoever it follows. It lasts as long as its order.

    void fetch_line(int line) const { prefetch(reinterpret_cast<const char*>(this) + 64 * line); }
    void fetch(int line_count) const {
        for (int line = 0; line < line_count; ++line) fetch_line(line);
    }

    bool flies() const { return hover_height > 0 || altitude > 0; }
    // Its place on the navmesh, from which all that has to do with routes is worked out.
    std::array<double, 3> world_ground() const { return {position[0], position[1] - altitude, position[2]}; }
    Vec3 ground(const Origin& origin) const { return origin.to_local(world_ground().data()); }
    void set_ground(const Origin& origin, Vec3 point) { origin.to_world(point, position), position[1] += altitude; }

    int16_t apparent_team() const { return disguise ? int16_t(disguise - 1) : team; }
    bool stands_fast() const { return (holds_position || anchored) && !under_way(); }
    Vec3 place_beside(Vec3 leader) const { return keeps_station ? leader + offset : leader; }

    void forget_delays() {
        blocked_for = circling_for = lost_ground = stalled_for = least_left = bottleneck.width = 0;
        displaced = skirting = 0;
    }

    // It brakes only on its last leg. With nobody near to slow it, it would overshoot before its next decision.
    void leave_last_leg() {
        if (on_last_leg && !near_count) until_decision = 0;
        on_last_leg = false;
    }

    bool under_way() const { return (order != Order::none && !settled) || escaping; }
    // Its corridor may end short of where it could get to.
    bool awaits_route() const { return planning == Planning::urgent || has_lead(); }
    bool has_lead() const { return planning >= Planning::on_lead; }
    // When it is this near to the end of a lead, it needs another, or its route.
    float lead_margin() const { return max_speed + 4 * radius; }
    bool travelling() const { return order == Order::move || order == Order::follow; }

    // Whether it asks those who have settled at its goal to move up, since a narrow place still lies between.
    bool presses_in() const { return bottleneck.width > 0 && order == Order::move && stalled_for < 4 && !returns; }

    double distance_to(const double* point) const {
        const double x = point[0] - position[0], y = point[1] - position[1], z = point[2] - position[2];
        return std::sqrt(x * x + y * y + z * z);
    }
};

// The slots in use, and perhaps free ones among them.
struct Bodies {
    Body* first = nullptr;
    size_t count = 0;

    Body& operator[](size_t slot) const { return first[slot]; }
    Body* find(int32_t slot, int32_t id) const {
        return size_t(slot) < count && id && first[slot].id == id ? first + slot : nullptr;
    }
};

}  // namespace navai
