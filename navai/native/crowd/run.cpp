#include "crowd/run.h"

#include "crowd/kernels.h"

namespace navai {
namespace {

constexpr size_t bodies_ahead = 8;

// A pack takes as long as its member with the most neighbours, so those with as many are put together.
template <class Count>
void sort_by(Count Body::* field, Bodies bodies, const SlotList& list, SlotList& sorted) {
    uint16_t starts[neighbour_limit + 2] = {};
    for (int32_t slot : list) ++starts[bodies[slot].*field + 1];
    for (int count = 0; count < neighbour_limit; ++count) starts[count + 1] += starts[count];
    for (int32_t slot : list) sorted.slots[starts[bodies[slot].*field]++] = slot;
    sorted.count = list.count;
}

void fetch_edges(const StepContext& context, const Body& body) {
    const Surface& mesh = context.graphs[body.filter]->surface;
    const Polygon& polygon = mesh.polygons[body.polygon];
    const Edge *first = &mesh.edges[polygon.first_edge], *last = &mesh.edges[polygon.last_edge - 1];
    const ptrdiff_t span = last - first;
    prefetch(first), prefetch(first + span / 3 + 1), prefetch(last - span / 3), prefetch(&last->length);
}

void fetch_portals(const StepContext& context, const Body& body, const Corridor& corridor) {
    const Surface& mesh = context.graphs[body.filter]->surface;
    for (auto next = size_t(body.next_portal); next < std::min(corridor.size(), size_t(body.next_portal) + 6); ++next)
        if (!corridor[next].is_link()) prefetch(&mesh.edges[corridor[next].index()]);
}

class Run {
public:
    explicit Run(const StepContext& context) : context_(context), kernels_(context.kernels), bodies_(context.bodies) {}

    void step(size_t first, size_t last) {
        sort_out(first, last);
        look_round();
        decide();
        SlotList touching, sorted;
        kernels_.accelerate(context_, walking_, touching);
        for (int32_t slot : near_edges_) fetch_edges(context_, bodies_[slot]);
        sort_by(&Body::near_count, bodies_, touching, sorted);
        kernels_.give_way(context_, sorted);
        kernels_.stride(context_, walking_);
        for (const auto& [slot, flight] : flights_) Walker(context_, slot).end_flight(flight);
    }

private:
    // Those who do not walk take their whole step here.
    void sort_out(size_t first, size_t last) {
        const float dt = context_.dt, interval = context_.settings.decision_interval;
        for (size_t index = first; index < last; ++index) {
            bodies_[std::min(index + bodies_ahead, bodies_.count - 1)].fetch(Body::lines_of_a_stride);
            prefetch(&context_.agents[index]);
            Body& body = bodies_[index];
            const auto slot = int32_t(index);
            if (!body.id) continue;
            if (body.flies()) {
                const std::optional<Flight> flight = Walker(context_, slot).begin_flight();
                if (flight) flights_.emplace_back(slot, *flight);
                if (!flight || flight->waiting) continue;
            }
            if (body.external || body.link || !body.alive || body.polygon < 0 || body.reeling) {
                Walker(context_, slot).be_carried();
                continue;
            }
            body.since_plan += dt;
            const bool due = (body.until_decision -= dt) <= 0;
            const bool undecided = body.has_route & !body.settled & (body.heading.x == 0) & (body.heading.z == 0);
            walking_.add_if(true, slot), due_.add_if(due, slot);
            deciding_.add_if(due | (undecided & context_.prompt), slot);
            const float stride = dot(body.velocity.flat(), body.edge_normal) * dt;
            near_edges_.add_if((body.clearance < body.max_speed * dt) | (body.edge_gap + stride < 0), slot);
        }
        for (int32_t slot : due_)
            bodies_[slot].until_decision = std::max(bodies_[slot].until_decision + interval, 0.0f);
    }

    void look_round() {
        for (int32_t slot : deciding_) {
            const Body& body = bodies_[slot];
            body.fetch(Body::lines);
            prefetch(&context_.graphs[body.filter]->surface.polygons[body.polygon]);
            prefetch(context_.routes[slot].data() + body.next_portal);
            prefetch(&context_.tally.of(body.goal_key));
        }
        for (int32_t slot : near_edges_)
            prefetch(&context_.graphs[bodies_[slot].filter]->surface.polygons[bodies_[slot].polygon]);
        for (int32_t slot : due_) Walker(context_, slot).check_progress();
        for (int32_t slot : deciding_) {
            const Body& body = bodies_[slot];
            context_.grid.fetch(context_.agents[slot].point, search_range(body));
            fetch_edges(context_, body);
        }
        for (int32_t slot : deciding_) {
            Walker walker(context_, slot);
            if (bodies_[slot].travelling()) walker.follow_goal();
            fetch_portals(context_, bodies_[slot], context_.routes[slot]);
        }
        for (int32_t slot : deciding_) {
            Walker(context_, slot).find_neighbours();
            fetch_neighbours(context_, bodies_[slot], neighbour_limit);
        }
    }

    void decide() {
        SlotList sorted, avoiding, spacing;
        sort_by(&Body::neighbour_count, bodies_, deciding_, sorted);
        kernels_.count_near(context_, sorted);
        thread_local std::vector<Outlook> kept(run_length);
        Outlook* outlooks = kept.data();
        for (int32_t slot : sorted) {
            const Decision decision = Walker(context_, slot).decide(outlooks[size_t(slot) % run_length]);
            avoiding.add_if(decision == Decision::open, slot);
            spacing.add_if(decision != Decision::final && bodies_[slot].time_gap > 0, slot);
        }
        kernels_.avoid(context_, avoiding, outlooks);
        for (int32_t slot : spacing) Walker(context_, slot).keep_time_gap();
    }

    const StepContext& context_;
    const Kernels& kernels_;
    const Bodies bodies_;
    SlotList walking_, due_, deciding_, near_edges_;
    std::vector<std::pair<int32_t, Flight>> flights_;
};

}  // namespace

void step_run(const StepContext& context, size_t first, size_t last, std::vector<CrowdEvent>& events) {
    Run(context).step(first, last);
    events.clear();
    for (size_t slot = first; slot < last; ++slot) {
        Body& body = context.bodies[slot];
        if (!body.event_flags) continue;
        for (int bit = 1; bit <= body.event_flags; bit *= 2)
            if (body.event_flags & bit)
                events.push_back({int32_t(slot), bit, bit >= entered_link ? body.last_link : 0});
        body.event_flags = 0;
    }
}

}  // namespace navai
