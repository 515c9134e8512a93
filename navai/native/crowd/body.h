// An agent as the core knows it. Python owns the array of these, and reads and writes it as numpy columns.
#pragma once

#include <array>

#include "support/geometry.h"

namespace navai {

enum class Order : uint8_t { none, move, follow, steer };
enum class MoveStatus : uint8_t { idle, moving, arrived, unreachable, stuck };
enum class Planning : uint8_t { none, refresh, urgent, detour };
enum class Look : uint8_t { ahead, direction, point, agent, direction_until_ordered };
enum EventFlag : uint8_t { arrived = 1, found_unreachable = 2, got_stuck = 4, entered_link = 8, left_link = 16 };

constexpr int neighbour_limit = 8;

// A narrow place on a route. `width` is the room that it leaves for agents' centres.
struct Bottleneck {
    Vec3 middle;
    float width;
};

struct Body {
    double position[3];  // Its feet, which are `altitude` above its ground.
    double goal[3];      // In world space; for Order::steer, a velocity.
    Vec3 velocity, facing;
    float radius, height, max_speed, acceleration, turn_rate, stopping_distance, replan_interval;
    int32_t id;  // Zero for a free slot.
    int32_t target, target_id;
    int32_t polygon;  // -1 when external, on a link, or left with no ground.
    int16_t team, filter;
    int8_t priority;
    uint8_t stance;
    Order order;
    MoveStatus status;
    uint8_t alive, external, squeezes, brakes, animates_links;
    Look look;

    // The route. Its corridor is kept by the crowd.
    Planning planning;
    uint8_t has_route, complete, settled;
    uint8_t on_last_leg, at_link, event_flags, neighbour_count;
    uint8_t in_queue;
    uint8_t oncoming;  // How strongly it senses traffic coming the other way, at first or second hand.
    int32_t next_portal;
    uint32_t goal_key;  // The same for agents with one goal; 0 for none.
    float clearance;    // How far it can go and still be on its polygon, if that is level.
    Vec2 end;
    Vec3 planned_goal;  // The goal that the route was made for.
    float since_plan;

    // Decided a few times a second, and used on every step between.
    float until_decision, search_range;
    Vec2 heading, preferred;
    int32_t neighbours[neighbour_limit];
    int32_t walls[2];

    // Right of way, and progress.
    Vec2 intent, wanted;  // What it would do but for those who must give way, and what it can do.
    float until_contact;
    int32_t near_count;  // How many of its neighbours could come within reach before its next decision.
    uint32_t rank, authority;
    Vec2 anchor;
    float blocked_for, circling_for;

    Vec3 look_at;  // A direction, or a point in the core's space.
    int32_t look_target, look_target_id;
    int32_t link;  // The id of the link that it is on, or 0.
    int32_t last_link;
    Vec3 link_start, link_end;
    float link_elapsed, link_duration;
    Vec3 last_position;  // An external agent's, from which its velocity is worked out.
    int32_t plan_count;

    // Read only on a decision, or off level ground.
    float time_gap;     // Seconds that it keeps behind whoever is ahead.
    float grade;        // Of the ground that it has just covered.
    float lost_ground;  // Metres that it has been driven back, and has yet to make up.
    float since_check, stalled_for;
    float least_left, last_left;  // Metres of walking, at its best check and its last. The first is 0 until measured.
    Vec2 checked_at, checked_end;
    Bottleneck bottleneck, shunned;  // The one that it is queuing for, and the one that it last turned away from.
    float shunned_for;               // Metres that it would walk to keep away from that.
    Vec2 swing;                      // Its velocity when it last moved to speak of, among others.
    float jitter;                    // It rises each time that it turns back, and falls with time.
    int32_t returns;                 // How often it has had to set off again for this goal.
    int16_t displaced;               // It has made way while standing, and `anchor` is where it stood.
    int16_t skirting;  // The side on which it is going round bodies that will not move. Doubled for its second try.

    float hover_height, altitude;  // Above its ground: where it would be in the open, and where it is.
    float wanted_altitude;         // What ceilings and its quarry leave of the first, as of its last decision.
    int32_t swoops;                // It closes on the height of whoever it follows. It lasts as long as its order.

    double pace;        // A limit on its speed that lasts as long as its order; 0 for none.
    Vec3 offset;        // From its target to the place that it keeps, if `keeps_station`.
    int32_t waits_for;  // One more than the polygon of a door or a hazard that it has come to; 0 for none.
    int16_t disguise;   // One more than the team that it appears to be of; 0 for its own.
    uint8_t keeps_station, reeling;
    uint8_t holds_position,
        anchored;  // While it stands, it gives way to nobody. The second lasts as long as its order.
    uint8_t leaves_hazards, escaping;

    bool flies() const { return hover_height > 0 || altitude > 0; }
    // Its place on the navmesh, from which all that has to do with routes is worked out.
    std::array<double, 3> world_ground() const { return {position[0], position[1] - altitude, position[2]}; }
    Vec3 ground(const Origin& origin) const { return origin.to_local(world_ground().data()); }
    void set_ground(const Origin& origin, Vec3 point) { origin.to_world(point, position), position[1] += altitude; }

    int16_t apparent_team() const { return disguise ? int16_t(disguise - 1) : team; }
    bool stands_fast() const { return (holds_position || anchored) && (order == Order::none || settled) && !escaping; }
    Vec3 place_beside(Vec3 leader) const { return keeps_station ? leader + offset : leader; }

    void forget_delays() {
        blocked_for = circling_for = lost_ground = stalled_for = least_left = bottleneck.width = 0;
        displaced = skirting = 0;
    }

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
