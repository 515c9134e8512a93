// Close quarters. Of any two agents one has right of way. The other must keep out of the way of where the first
// *means* to go, while the first only avoids walking into it. Nobody presses on anybody, so crowds do not compress,
// and since a claim passes on to whoever is in the way of those it moves, the strongest always gets through.
#include "crowd/walker.h"

namespace navai {
namespace {

constexpr float easing = 0.13f;  // Seconds in which a gap may be closed.
constexpr float contact_interval = 1.0f / 30;
constexpr float firm_share = 0.9f;    // Of the summed radii: how near one with right of way may come.
constexpr float queue_share = 0.93f;  // How near those going one way come.
constexpr float hard_share = 0.83f;   // How near anyone may come.
constexpr float squeezed_share = 0.3f;
constexpr float furthest_driven_back = 2;  // Metres.
constexpr uint32_t longest_push = 10;      // Agents through whom a shove is passed on.

// The velocity along `normal` may be at most `most`.
struct Limit {
    Vec2 normal;
    float most;
};

struct Limits {
    union {
        Limit items[neighbour_limit];  // Left unset: clearing them costs more than using them.
    };
    int count = 0;

    Limits() {}
    void add(Vec2 normal, float most) { items[count++] = {normal, most}; }

    bool apply(Vec2& velocity) const {
        bool changed = false;
        for (const Limit* limit = items; limit != items + count; ++limit) {
            const float excess = std::max(dot(velocity, limit->normal) - limit->most, 0.0f);
            velocity -= limit->normal * excess, changed |= excess > 1e-3f;
        }
        return changed;
    }

    // How much of a velocity keeps within them all, and `slack` more, without turning.
    float share_allowed(Vec2 velocity, float slack) const {
        float share = 1;
        for (const Limit* limit = items; limit != items + count; ++limit)
            if (const float speed = dot(velocity, limit->normal); speed > limit->most + slack)
                share = std::min(share, (limit->most + slack) / speed);
        return share;
    }
};

// Priority first; then those who have yet to arrive at all; then size; and then an order that is arbitrary but lasting,
// so that a stand-off has one winner throughout.
uint32_t own_rank(const Body& body) {
    const uint32_t size = uint32_t(body.radius > 0.6f) + uint32_t(body.radius > 1.2f) + uint32_t(body.radius > 2.4f);
    return uint32_t(body.priority + 128) << 24 | uint32_t(!body.returns) << 23 | size << 21 |
           (uint32_t(body.id) * 2654435769u >> 17) << 6 | hop_mask;
}

bool is_pushed(uint32_t authority) { return authority && (authority & hop_mask) < pushed_hops; }

}  // namespace

float Walker::contact_range() const { return body_.radius + 1.5f * easing * std::max(body_.max_speed, 2.0f); }

// The velocity for this step. Between two looks at its neighbours, it makes for what the last one allowed.
Vec2 Walker::accelerate(Vec2 preferred) {
    body_.until_contact -= dt_;
    const bool braking =
        body_.on_last_leg && under_way() && length_squared(preferred) < 0.99f * length_squared(body_.preferred);
    if (!body_.near_count || body_.stands_fast()) {
        body_.intent = body_.wanted = preferred;
        body_.authority = body_.rank = under_way() ? own_rank(body_) : 0;
        body_.until_contact = 0;
    } else if (body_.until_contact < 1e-4f || braking) {
        body_.until_contact = contact_interval;
        return give_way(preferred);
    }
    const Vec2 current = body_.velocity.flat();
    return current + limited(body_.wanted - current, body_.acceleration * dt_);
}

// One that has turned back several times in a moment stands still for a little, as a person does in such a dance.
Vec2 Walker::steadied(Vec2 velocity) {
    constexpr float calming = 2, most_jitter = 2.2f;  // Turns a second, and turns.
    constexpr float slowest = 0.1f;                   // Metres a second.
    body_.jitter = std::max(body_.jitter - calming * dt_, 0.0f);
    if (body_.jitter > most_jitter) return {};
    if (length_squared(velocity) < square(slowest)) return velocity;
    const float agreement = dot(velocity, body_.swing);
    const bool on_the_spot = !under_way() || body_.blocked_for > 0.15f;
    const bool crushed = body_.near_count >= 5;  // It is by shuffling that a crush comes loose.
    if (agreement < 0 && on_the_spot && !crushed)
        body_.jitter = body_.jitter + 1 > most_jitter ? most_jitter + 1 : body_.jitter + 1;
    // It is renewed only on turning back or on speeding up, or a turn by small steps would never count.
    if (agreement < 0 || length_squared(velocity) > length_squared(body_.swing)) body_.swing = velocity;
    return velocity;
}

Vec2 Walker::give_way(Vec2 preferred) {
    const Vec2 current = body_.velocity.flat();
    const float most_change = body_.acceleration * dt_;
    const bool moving = under_way();
    uint32_t rank = moving ? own_rank(body_) : 0, pushed_by = 0;
    Limits yielding, waiting, firm, hard;
    const bool stands_firm = body_.squeezes && body_.lost_ground > furthest_driven_back;
    Vec2 apart, aside;
    const float reach = contact_range(), hard_rate = 1 / (2 * std::max(dt_, contact_interval));
    for (int index = 0; index < body_.near_count; ++index) {
        const NeighbourState* found = neighbour(index);
        if (!found) continue;
        const NeighbourState& other = *found;
        const Vec2 offset = other.point - point_;
        float touching = body_.radius + other.radius;
        const float range_squared = length_squared(offset);
        if (range_squared > square(reach + other.radius)) continue;
        const float range = std::sqrt(range_squared);
        Vec2 normal = offset * (1 / std::max(range, 1e-9f));
        if (range < 1e-4f) {  // Two on one spot part along a line that only they share.
            const float angle =
                float(uint32_t(body_.id + other.id) * uint32_t(body_.id ^ other.id) * 2654435769u >> 16) *
                (2 * pi / 65536);
            normal = Vec2{std::cos(angle), std::sin(angle)} * (body_.id < other.id ? 1.0f : -1.0f);
        }
        const bool both_moving = moving && other.kind == NeighbourState::moving;
        const bool same_goal = self_.goal_key && other.goal_key == self_.goal_key;
        const float alignment = dot(self_.heading, other.heading);
        const bool together = both_moving && (alignment > 0.3f || same_goal);
        if (both_moving && range < 1.5f * touching) {
            if (together && (other.rank & hop_mask) > pushed_hops) rank = std::max(rank, other.rank - 1);
            // Waiting for one who is getting somewhere is not being stuck.
            body_.blocked_for = std::min(body_.blocked_for, other.blocked_for + 0.2f);
        }
        // How near two may come is a share of the smaller one's width, so that a giant swallows nobody.
        float give = 2 * std::min(body_.radius, other.radius);
        // One that only gets no nearer waits for those who do, and squeezes past the rest.
        const bool gridlocked = both_moving ? self_.stalled && other.stalled : self_.stalled || other.stalled;
        if (!together && other.kind != NeighbourState::external && body_.squeezes &&
            (self_.may_squeeze || other.may_squeeze || gridlocked))
            touching -= (1 - squeezed_share) * give, give *= squeezed_share;
        const auto apart_by = [&](float share) { return range - touching + (1 - share) * give; };

        const bool moves_up = !both_moving && (self_.presses_in || other.presses_in);
        const bool peers = (together || same_goal) && !moves_up && other.priority == body_.priority &&
                           !is_pushed(self_.authority) && !is_pushed(other.authority);
        bool yields;
        if (peers && !both_moving) yields = moving;
        else if (peers || (other.authority >> 6 == self_.authority >> 6 && both_moving && !is_pushed(self_.authority) &&
                           !is_pushed(other.authority)))
            yields = dot(normal, self_.heading + other.heading) > 0;
        else yields = other.authority > self_.authority;

        // One that has been driven back far enough stands its ground.
        if (stands_firm && other.kind != NeighbourState::external && other.priority <= body_.priority) yields = false;
        const float receding = dot(other.velocity, normal), pressing = dot(other.intent, normal);
        if (apart_by(0.97f) < 0) apart -= normal * ((touching - range) * (yields ? 1.0f : 0.5f) * (1 / easing));
        if (range < 0.6f * touching) continue;  // Limits would only keep a pile from coming apart.
        hard.add(normal, std::max(receding, 0.0f) + std::max(apart_by(hard_share), 0.0f) * hard_rate);
        if (!yields) {
            const float most = std::max(receding, 0.0f) + std::max(apart_by(firm_share), 0.0f) * (1 / easing);
            // It keeps to its line, and waits for one of a lower priority to step out of it.
            const bool outranks = other.priority < body_.priority && body_.blocked_for < 1;
            (outranks ? waiting : firm).add(normal, most);
            continue;
        }
        const float most =
            std::min(receding, pressing) + std::max(apart_by(together ? queue_share : 1.0f), 0.0f) * (1 / easing);
        yielding.add(normal, most);
        if (peers || pressing >= -0.1f) continue;
        if (!moving) {
            if (other.goal_key == key_of_followers(body_.id)) continue;  // It would only come after it.
            body_.displaced = true;
        }
        // Stepping aside clears the way sooner than backing off.
        const Vec2 sideways = left_of(unit(other.intent));
        const float off_line = -dot(offset, sideways);
        if (!moving || most < 0) {
            if (std::abs(off_line) < touching)
                aside += sideways * ((off_line < 0 ? -1 : 1) * (1.2f - std::abs(off_line) / touching) * -pressing);
            const uint32_t hops = is_pushed(other.authority) ? other.authority & hop_mask : longest_push + 1;
            if (most < 0 && hops > 1) pushed_by = std::max(pushed_by, (other.authority & ~hop_mask) | (hops - 1));
        }
    }
    if (stands_firm) apart -= body_.heading * std::min(dot(apart, body_.heading), 0.0f);
    body_.rank = rank, body_.authority = std::max(rank, pushed_by);
    if (!hard.count && apart == Vec2{}) {
        body_.intent = body_.wanted = preferred;
        return current + limited(preferred - current, most_change);
    }

    Limits walls;
    for (int32_t index : body_.walls) {
        if (index < 0) continue;
        const Edge& edge = surface_.edges[index];
        const Vec2 side = edge.b - edge.a;
        const float along = dot(point_ - edge.a, side);
        if (along <= 0 || along >= square(edge.length)) continue;
        const Vec2 outward = left_of(side) * (-1 / edge.length);
        walls.add(outward, std::max(dot(edge.a - point_, outward), 0.0f) * hard_rate);
    }
    const float top_speed = body_.max_speed;
    Vec2 velocity = limited(preferred + aside, top_speed);
    for (int round = 0; round < 3 && (int(yielding.apply(velocity)) | int(walls.apply(velocity))); ++round) continue;
    body_.intent = velocity = limited(velocity, top_speed);
    velocity = limited(velocity + apart, top_speed);
    for (int round = 0; round < 2 && (int(firm.apply(velocity)) | int(walls.apply(velocity))); ++round) continue;

    velocity = velocity * waiting.share_allowed(velocity, 0);
    const Vec2 wanted = velocity;

    // Only to avoid a collision may it brake harder than its acceleration.
    const Vec2 eased = velocity = current + limited(velocity - current, most_change);
    for (int round = 0; round < 2 && (int(hard.apply(velocity)) | int(walls.apply(velocity))); ++round) continue;
    const float share = hard.share_allowed(velocity, 0.02f);
    velocity = !moving && length_squared(velocity) < 1e-4f ? Vec2{} : velocity * share;
    body_.wanted = velocity == eased ? wanted : velocity;
    return velocity;
}

}  // namespace navai
