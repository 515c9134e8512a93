#include "crowd/run.h"

#include "crowd/walls.h"
#include "support/parallel.h"
#include "support/shares.h"

namespace navai {
namespace {

// A pack takes as long as its member with the most neighbours, so those with as many are put together.
template <class Count>
void sort_by(Count Body::* field, Bodies bodies, const SlotList& list, SlotList& sorted) {
    uint16_t starts[neighbour_limit + 2] = {};
    for (int32_t slot : list) ++starts[bodies[slot].*field + 1];
    for (int count = 0; count < neighbour_limit; ++count) starts[count + 1] += starts[count];
    for (int32_t slot : list) sorted.slots[starts[bodies[slot].*field]++] = slot;
    sorted.count = list.count;
}

void fetch_polygon(const StepContext& context, const Body& body) {
    prefetch(&context.graphs[body.filter]->surface.polygons[body.polygon]);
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

    void step(SlotRange slots, SlotRange upcoming) {
        sort_out(slots.first, slots.last);
        kernels_.run_timers(context_, walking_, agenda_);
        look_round();
        for (int32_t slot : agenda_.near_edges) fetch_polygon(context_, bodies_[slot]);
        decide();
        SlotList touching, sorted;
        kernels_.accelerate(context_, walking_, touching, upcoming);
        for (int32_t slot : agenda_.near_edges) fetch_edges(context_, bodies_[slot]);
        sort_by(&Body::near_count, bodies_, touching, sorted);
        kernels_.give_way(context_, sorted);
        kernels_.stride(context_, walking_, upcoming);
        for (const auto& [slot, flight] : flights_) Walker(context_, slot).end_flight(flight);
    }

private:
    // Those who do not walk take their whole step here.
    void sort_out(size_t first, size_t last) {
        size_t count = 0;
        for (auto slot = int32_t(first); size_t(slot) < last; ++slot) {
            const Body& body = bodies_[slot];
            prefetch(&context_.agents[slot]), prefetch(&context_.routes[slot]);
            if (!body.id) continue;
            if (body.flies()) {
                const std::optional<Hover> flight = Walker(context_, slot).begin_flight();
                if (flight) flights_.emplace_back(slot, *flight);
                if (!flight || flight->waiting) continue;
            }
            if (body.external || body.link || !body.alive || body.polygon < 0 || body.reeling)
                Walker(context_, slot).be_carried();
            else walking_.slots[count++] = slot;
        }
        walking_.count = count;
    }

    // While one finds its neighbours, memory is fetched for two that come later, in two turns since the first says
    // where the second lies.
    void look_round() {
        constexpr size_t lead = 3;
        const SlotList& deciding = agenda_.deciding;
        const int32_t* due = agenda_.due.begin();
        for (size_t turn = 0; turn < deciding.count + 2 * lead; ++turn) {
            if (turn < deciding.count) fetch_indices(deciding.slots[turn]);
            if (turn - lead < deciding.count) fetch_surroundings(deciding.slots[turn - lead]);
            if (turn < 2 * lead) continue;
            const int32_t slot = deciding.slots[turn - 2 * lead];
            Walker walker(context_, slot);
            if (due != agenda_.due.end() && *due == slot) walker.check_progress(), ++due;
            if (bodies_[slot].travelling()) walker.follow_goal();
            if (turn > 2 * lead)
                fetch_neighbours(context_, bodies_[deciding.slots[turn - 2 * lead - 1]], neighbour_limit);
            walker.find_neighbours();
        }
    }

    void fetch_indices(int32_t slot) const {
        const Body& body = bodies_[slot];
        body.fetch_line(Body::lines_of_a_stride), fetch_polygon(context_, body);
        prefetch(context_.routes[slot].data() + body.next_portal);
        context_.grid.fetch_starts(window_of(slot));
    }

    void fetch_surroundings(int32_t slot) const {
        context_.grid.fetch_entries(window_of(slot));
        fetch_edges(context_, bodies_[slot]), fetch_portals(context_, bodies_[slot], context_.routes[slot]);
    }

    NeighbourGrid::Window window_of(int32_t slot) const {
        return context_.grid.window(context_.agents[slot].point, search_range(bodies_[slot]));
    }

    void decide() {
        SlotList sorted, avoiding, spacing;
        sort_by(&Body::neighbour_count, bodies_, agenda_.deciding, sorted);
        kernels_.count_near(context_, sorted);
        thread_local std::vector<Outlook> kept(run_length);
        Outlook* outlooks = kept.data();
        find_walls(context_, sorted, outlooks);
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
    SlotList walking_;
    Agenda agenda_;
    std::vector<std::pair<int32_t, Hover>> flights_;
};

void take_events(const StepContext& context, SlotRange slots, std::vector<CrowdEvent>& events) {
    for (size_t slot = slots.first; slot < slots.last; ++slot) {
        Body& body = context.bodies[slot];
        if (!body.event_flags) continue;
        for (int bit = 1; bit <= body.event_flags; bit *= 2)
            if (body.event_flags & bit)
                events.push_back({int32_t(slot), bit, bit >= entered_link ? body.last_link : 0});
        body.event_flags = 0;
    }
}

}  // namespace

std::vector<CrowdEvent> step_runs(const StepContext& context, int threads) {
    const size_t count = context.bodies.count, runs = (count + run_length - 1) / run_length;
    const size_t workers = std::min(runs, size_t(std::max(threads, 1)));
    std::vector<std::vector<CrowdEvent>> events(runs);
    Shares shares(count, run_length, workers);
    // While there are plenty, a thread takes each run early, so that it can fetch it as it works on the one before.
    parallel_for(workers, 1, threads, [&](size_t worker) {
        const auto take = [&] {
            const auto [first, last] = shares.take(worker);
            return SlotRange{first, last};
        };
        for (SlotRange slots = take(); !slots.empty(); slots = take()) {
            for (size_t slot = slots.first; slot < slots.last; ++slot)
                context.bodies[slot].fetch(Body::lines_of_a_stride);
            while (!slots.empty()) {
                const SlotRange upcoming = shares.has_plenty(worker) ? take() : SlotRange{};
                Run(context).step(slots, upcoming);
                take_events(context, slots, events[slots.first / run_length]);
                slots = upcoming;
            }
        }
    });
    std::vector<CrowdEvent> all;
    for (const std::vector<CrowdEvent>& some : events) all.insert(all.end(), some.begin(), some.end());
    return all;
}

}  // namespace navai
