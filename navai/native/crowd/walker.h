// An agent's step has three layers:
//   steering   where its route leads (steering.cpp), a few times a second;
//   avoidance  which heading near that stays clear the longest (packs/avoidance.h), equally often;
//   contact    who gives way to whom at close quarters (packs/contact.h), thirty times a second.
// A walker does the parts that are done for one agent at a time. run.cpp puts them in order.
#pragma once

#include <optional>

#include "crowd/crowd.h"

namespace navai {

constexpr float slowest_leader = 0.2f;  // Metres a second.

// What an agent that is deciding sees of the level.
struct Outlook {
    struct Wall {
        Vec2 a, b;
        float distance_squared;
        int32_t edge;
    };
    static constexpr int wall_limit = 4;

    float clear_ahead = 0;  // How far avoidance need look.
    int32_t wall_count = 0;
    Wall walls[wall_limit];  // The nearest first.
};

// What is left to decide of the preferred velocity: nothing, its speed, or its direction too.
enum class Decision { final, directed, open };

// How one that flies stood at the start of a step.
struct Hover {
    float feet, climb;
    bool decides, waiting;
};

inline void fetch_neighbours(const StepContext& context, const Body& body, int count) {
    for (int index = 0; index < count; ++index)
        prefetch(context.agents.data() + std::min(size_t(body.neighbours[index]), context.agents.size()));
}

// Keeps a route starting at the polygon that its agent is on, wherever it has been pushed.
void note_crossing(const Surface& surface, Body& body, Corridor& corridor, int32_t edge);

class Walker {
public:
    Walker(const StepContext& context, int32_t slot)
        : context_(context),
          body_(context.bodies[slot]),
          graph_(*context.graphs[body_.filter]),
          surface_(graph_.surface),
          self_(context.agents[slot]),
          corridor_(context.routes[slot]),
          slot_(slot),
          dt_(context.dt),
          point_(self_.point) {}

    // The whole step of one that is external, on a link, dead, off the mesh or reeling.
    void be_carried();

    // A decision is these in turn, with `count_near` and `find_walls` before `decide`, and `avoid` after it.
    void check_progress();
    void follow_goal();
    void find_neighbours();
    Decision decide(Outlook& outlook);
    void keep_time_gap();

    // What the kernels leave to it: settling at its route's end, moving over the mesh, and being held up.
    void arrive();
    Vec2 advance(Vec2 velocity);  // Returns where it gets to.
    void mind_blockage();

    // These come before and after the step of one that flies. With no flight, it has no more to do.
    std::optional<Hover> begin_flight();
    void end_flight(const Hover& flight);

private:
    // walker.cpp
    void watch_host(Vec3 position);
    void cross_link();
    void measure_clearance();

    // progress.cpp
    float walk_left() const;
    void report_stuck();
    void settle(bool in_queue);
    void set_off_again();
    // Bodies that are further apart in height do not meet. It is the same for every size, so that both give way.
    float storey_height() const { return std::max(context_.graphs[0]->surface.layout.agent_height, 2 * body_.radius); }
    bool place_is_taken() const;
    void keep_place(const Outlook& outlook);

    // steering.cpp
    bool go_straight(Vec3 goal);
    bool cut_across(const Corner& corner);
    void face_goal_off_mesh();
    Corner first_corner() const;
    float steer();
    float stopping_distance() const;

    // neighbours.cpp
    void add_large_neighbours(float range);

    // queuing.cpp
    bool join_queue(const Outlook& outlook);

    // reflexes.cpp
    void reel();
    bool leave_hazard();
    float approach_gate(float speed);
    // The kinds of gate that are walls to it. It can always walk on within one.
    uint8_t barred() const {
        if (!graph_.gated) return 0;
        return uint8_t((Gate::latched | (body_.leaves_hazards ? Gate::hazard : 0)) & ~graph_.gates_of(body_.polygon));
    }

    // hovering.cpp
    void watch_flying_host();
    float room_over(Vec3 ground, float feet) const;
    void choose_altitude(Vec3 ground);
    bool line_up_for_link();
    bool fits_after(Vec2 move);
    float clear_of_bodies(float feet, float speed) const;

    // skirting.cpp
    bool skirt(float clear_ahead);

    // Null if it has gone since it was found.
    const NeighbourState* neighbour(int index) const {
        const auto slot = size_t(body_.neighbours[index]);
        return slot < context_.agents.size() && context_.agents[slot].kind != NeighbourState::absent
                   ? &context_.agents[slot]
                   : nullptr;
    }
    const NeighbourState* agent(int32_t slot, int32_t id) const {
        return size_t(slot) < context_.agents.size() && context_.agents[slot].id == id ? &context_.agents[slot]
                                                                                       : nullptr;
    }
    bool under_way() const { return body_.under_way(); }

    const StepContext& context_;
    Body& body_;
    const FilteredGraph& graph_;
    const Surface& surface_;
    const NeighbourState& self_;
    Corridor& corridor_;
    const int32_t slot_;
    const float dt_;
    Vec2 point_;
};

}  // namespace navai
