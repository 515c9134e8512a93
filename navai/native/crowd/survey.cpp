#include "crowd/survey.h"

#include "support/large_pages.h"
#include "support/parallel.h"

namespace navai {
namespace {

constexpr size_t sheet_length = NeighbourGrid::sheet_length, bodies_ahead = 16;
constexpr float large = 1.5f;  // Times the smallest radius.

void describe(const Body& body, const Origin& origin, float squeeze_after, NeighbourState& agent) {
    using State = NeighbourState;
    const Vec3 position = body.ground(origin);
    if (!body.id || !body.alive || body.link || body.external) {
        agent = {};
        if (!body.id) return;
        agent.point = position.flat(), agent.y = position.y, agent.radius = body.radius, agent.id = body.id;
        if (!body.alive || body.link) return;
        agent.kind = State::external, agent.authority = external_authority;
        agent.intent = agent.velocity = body.velocity.flat();
        agent.traits = length_squared(agent.velocity) < 0.01f ? State::fixed : 0;
        return;
    }
    agent.point = position.flat(), agent.y = position.y, agent.radius = body.radius, agent.id = body.id;
    agent.velocity = body.velocity.flat(), agent.intent = body.intent, agent.heading = body.heading;
    agent.rank = body.rank, agent.authority = body.authority;
    agent.goal_key = body.goal_key, agent.blocked_for = body.blocked_for;
    agent.priority = body.priority, agent.oncoming = body.oncoming;
    static constexpr State::Kind kinds[] = {State::resting, State::moving, State::settled, State::settled};
    agent.kind = body.escaping ? State::moving : kinds[2 * (body.settled != 0) + (body.order != Order::none)];
    const bool may_squeeze = (body.blocked_for > squeeze_after) | (body.stalled_for > 8 * squeeze_after);
    agent.traits = uint8_t((body.planning == Planning::urgent) * State::urgent | (body.max_speed == 0) * State::fixed |
                           body.presses_in() * State::presses_in | may_squeeze * State::may_squeeze |
                           (body.stalled_for > 3 * squeeze_after) * State::stalled);
    if (body.stands_fast()) agent.traits |= State::fixed, agent.authority = external_authority, agent.intent = {};
}

// A search is quickest among cells of about its own reach, so they are sized from a sample of the agents.
float cell_size_for(Bodies bodies, float usual_radius) {
    constexpr size_t samples = 32;
    float sum = 0, count = 0;
    for (size_t slot = 0; slot < bodies.count; slot += bodies.count / samples + 1)
        if (bodies[slot].alive) sum += search_range(bodies[slot]), ++count;
    return sum > 0 ? clamp(0.85f * sum / count, 4 * usual_radius, 12 * usual_radius) : 5 * usual_radius;
}

void append(std::vector<int32_t>& all, const std::vector<int32_t>& more) {
    all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

void Survey::fill(size_t number, Bodies bodies, const Origin& origin, float squeeze_after) {
    Sheet& sheet = sheets_[number];
    sheet.planning.clear(), sheet.on_leads.clear();
    sheet.queuing.clear(), sheet.at_links.clear(), sheet.changes.clear();
    float least = infinity, most = 0;
    bool any_flies = false;
    NeighbourGrid::Draft draft;
    for (size_t slot = number * sheet_length; slot < std::min((number + 1) * sheet_length, bodies.count); ++slot) {
        const size_t later = std::min(slot + bodies_ahead, bodies.count - 1);
        bodies[later].fetch(Body::lines_of_a_survey), prefetch(&agents[later]);
        const Body& body = bodies[slot];
        NeighbourState& agent = agents[slot];
        const GoalTally::Vote before = GoalTally::vote_of(agent);
        describe(body, origin, squeeze_after, agent);
        grid.note(draft, slot, agent);
        if (const GoalTally::Vote now = GoalTally::vote_of(agent); now != before)
            sheet.changes.push_back({before, now});
        if (!body.id) continue;
        any_flies |= body.flies();
        if (body.alive && (body.link || body.at_link)) sheet.at_links.push_back(int32_t(slot));
        if (agent.kind == NeighbourState::absent) continue;
        least = std::min(least, body.radius), most = std::max(most, body.radius);
        if (body.external) continue;
        if (body.planning != Planning::none && body.polygon >= 0)
            (body.planning == Planning::on_lead ? sheet.on_leads : sheet.planning).push_back(int32_t(slot));
        if (body.bottleneck.width > 0) sheet.queuing.push_back(int32_t(slot));
    }
    sheet.least_radius = least, sheet.most_radius = most, sheet.any_flies = any_flies;
    grid.add_sheet(number, draft, agents);
}

void Survey::take(Bodies bodies, const Origin& origin, float usual_radius, float squeeze_after, int threads) {
    const bool fewer = bodies.count < agents.size();
    reserve_large(agents, bodies.count);
    agents.resize(bodies.count);
    if (fewer || !tally.suits(bodies.count)) tally.build(agents);
    sheets_.resize((bodies.count + sheet_length - 1) / sheet_length);
    grid.begin(bodies.count, cell_size_for(bodies, usual_radius));
    parallel_for(sheets_.size(), 1, threads, [&](size_t number) { fill(number, bodies, origin, squeeze_after); });
    grid.finish(threads);

    planning.clear(), on_leads.clear(), queuing.clear(), at_links.clear(), spans.clear();
    float least = infinity, most = 0;
    bool any_flies = false;
    for (const Sheet& sheet : sheets_) {
        append(planning, sheet.planning), append(on_leads, sheet.on_leads);
        append(queuing, sheet.queuing), append(at_links, sheet.at_links);
        for (const GoalTally::Change& change : sheet.changes) tally.apply(change);
        least = std::min(least, sheet.least_radius), most = std::max(most, sheet.most_radius);
        any_flies |= sheet.any_flies;
    }
    if (any_flies) measure_spans(bodies, threads);
    largest_radius = most > large * least ? most : 0;
    if (largest_radius == 0) return;
    large_grid.begin(bodies.count, 2 * most, large * least);
    parallel_for(sheets_.size(), 1, threads, [&](size_t number) {
        NeighbourGrid::Draft draft;
        for (size_t slot = number * sheet_length; slot < std::min((number + 1) * sheet_length, bodies.count); ++slot)
            large_grid.note(draft, slot, agents[slot]);
        large_grid.add_sheet(number, draft, agents);
    });
    large_grid.finish(threads);
}

void Survey::measure_spans(Bodies bodies, int threads) {
    spans.resize(bodies.count);
    parallel_for(bodies.count, sheet_length, threads, [&](size_t slot) {
        const Body& body = bodies[slot];
        const float floor = agents[slot].y, wanted = body.flies() ? body.wanted_altitude : 0;
        spans[slot] = {floor + body.altitude, body.height, floor + std::min(body.altitude, wanted),
                       floor + std::max(body.altitude, wanted) + body.height, body.flies()};
    });
}

}  // namespace navai
