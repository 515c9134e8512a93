// One agent's step, in three layers:
//   steering   where its route leads (steering.cpp), a few times a second;
//   avoidance  which heading near that stays clear the longest (avoidance.cpp), equally often;
//   contact    who gives way to whom at close quarters (contact.cpp), thirty times a second.
#pragma once

#include "crowd/crowd.h"

namespace navai {

// Right of way. The high bits say whose claim it is; the low ones count down as it passes from agent to agent, so
// that it dies away. The upper half of that count is for those going the claimant's way, the lower for those pushed.
constexpr uint32_t hop_mask = 63, pushed_hops = 32;
constexpr uint32_t external_authority = ~0u;

// Keeps a route starting at the polygon that its agent is on, wherever it has been pushed.
void note_crossing(const Surface& surface, Body& body, Corridor& corridor, int32_t edge);

class Walker {
public:
    Walker(const StepContext& context, Body& body, int32_t slot, Corridor& corridor)
        : context_(context),
          graph_(*context.graphs[body.filter]),
          surface_(graph_.surface),
          self_(context.agents[slot]),
          body_(body),
          corridor_(corridor),
          slot_(slot),
          dt_(context.dt),
          point_(self_.point) {}

    void step() { body_.flies() ? fly() : go(); }

private:
    struct Wall {
        const Edge* edge;
        float distance_squared;
    };
    static constexpr int wall_limit = 4;

    // walker.cpp
    void go();
    void watch_host(Vec3 position);
    void cross_link();
    void decide();
    void advance(Vec2 velocity);
    float clearance_at(Spot spot) const;
    Vec2 way_ahead(Vec2 velocity) const;
    void turn(Vec2 velocity);

    // progress.cpp
    void watch_progress();
    void check_progress(float elapsed);
    float walk_left() const;
    void report_stuck();
    void settle(bool in_queue);
    void set_off_again();
    // Bodies that are further apart in height do not meet. It is the same for every size, so that both give way.
    float storey_height() const { return std::max(context_.graphs[0]->surface.layout.agent_height, 2 * body_.radius); }
    bool place_is_taken() const;
    void keep_place();

    // steering.cpp
    void follow_goal();
    bool go_straight(Vec3 goal);
    bool cut_across(const Corner& corner);
    void face_goal_off_mesh();
    void steer();
    Vec2 approach();
    float stopping_distance() const;

    // avoidance.cpp
    void look_round();
    void add_large_neighbours(float range);
    void find_walls();
    void keep_time_gap();
    float sense_oncoming();
    float elbow_room() const;
    void avoid();
    bool join_queue();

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
    void fly();
    void watch_flying_host();
    float room_over(Vec3 ground, float feet) const;
    void choose_altitude(Vec3 ground);
    bool line_up_for_link();
    bool fits_after(Vec2 move);
    float clear_of_bodies(float feet, float speed) const;

    // skirting.cpp
    bool skirt();

    // contact.cpp
    Vec2 accelerate(Vec2 preferred);
    Vec2 steadied(Vec2 velocity);
    Vec2 give_way(Vec2 preferred);
    float contact_range() const;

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
    bool under_way() const { return (body_.order != Order::none && !body_.settled) || body_.escaping; }

    const StepContext& context_;
    const FilteredGraph& graph_;
    const Surface& surface_;
    const NeighbourState& self_;
    Body& body_;
    Corridor& corridor_;
    const int32_t slot_;
    const float dt_;
    Vec2 point_;
    float clear_ahead_ = 0;  // How far avoidance need look.
    Wall walls_[wall_limit];
    int wall_count_ = 0;
};

}  // namespace navai
