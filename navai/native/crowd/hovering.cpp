// A body in the air. Its ground moves as a walker does, and this keeps the body at a height over that.
#include "crowd/airspace.h"
#include "crowd/walker.h"

namespace navai {
namespace {

constexpr float gravity = 9.81f;
constexpr float headroom = 0.1f;  // Metres that it leaves under a ceiling.
constexpr float easing = 0.25f;   // Seconds in which it makes up a small difference in height.
constexpr float glide = 0.6f;     // The share of its rate of sinking that it plans on.
constexpr int most_probes = 96;

float climb_rate(const Body& body) { return std::max(body.max_speed, 1.0f); }

}  // namespace

std::optional<Hover> Walker::begin_flight() {
    if (body_.external) return watch_flying_host(), std::nullopt;
    if (body_.link && body_.animates_links && body_.alive && body_.link_elapsed < infinity) return std::nullopt;
    const Hover flight{self_.y + body_.altitude, body_.velocity.y, body_.until_decision <= dt_,
                       body_.link && body_.alive && line_up_for_link()};
    if (flight.waiting) body_.velocity = {};
    return flight;
}

void Walker::end_flight(const Hover& flight) {
    const float feet = flight.feet, climb = flight.climb;
    const Vec3 ground = body_.ground(surface_.origin);
    point_ = ground.flat();
    const float altitude = std::max(feet - ground.y, 0.0f);
    float speed = climb - gravity * dt_;
    if (body_.alive) {
        if (flight.decides && !body_.link) choose_altitude(ground);
        const float gap = body_.wanted_altitude - altitude, left = std::abs(gap), rate = climb_rate(body_);
        const float wanted = std::min({left / easing + 0.05f, left / dt_, std::sqrt(body_.acceleration * left), rate});
        const float change = body_.acceleration * dt_;
        speed = clamp(clamp(std::copysign(wanted, gap), climb - change, climb + change), -rate, rate);
        speed = clear_of_bodies(feet, speed);
        if (speed > 0) {
            const float from = ground.y + altitude, top = from + body_.height;
            const float ceiling = ceiling_over(graph_, ground, from, top + speed * dt_);
            speed = clamp((ceiling - top) / dt_, 0, speed);
        }
    }
    float next = altitude + speed * dt_;
    if (next < 1e-5f && speed <= 0) next = speed = 0;
    body_.position[1] += double(next) - double(body_.altitude), body_.altitude = next, body_.velocity.y = speed;
}

// The host says where it is, and its ground is whatever is beneath.
void Walker::watch_flying_host() {
    const Vec3 position = surface_.origin.to_local(body_.position);
    watch_host(position);
    body_.altitude = body_.hover_height > 0 ? position.y - beneath(graph_, position, body_.height).y : 0;
    body_.wanted_altitude = body_.altitude;
}

// The highest that its feet can be over some ground, if that is under `feet`.
float Walker::room_over(Vec3 ground, float feet) const {
    return ceiling_over(graph_, ground, ground.y, feet + body_.height) - body_.height;
}

// It looks along its way for ceilings, and keeps low enough to glide under each.
void Walker::choose_altitude(Vec3 ground) {
    const float speed = std::max({body_.max_speed, length(body_.velocity.flat()), 0.1f}), rate = climb_rate(body_);
    const float slope = glide * rate / speed, stride = footprint_of(surface_.layout);
    const float lead =
        stride + speed * (context_.settings.decision_interval + 2 * easing + 0.5f * rate / body_.acceleration);
    float feet = ground.y + body_.hover_height;
    if (const NeighbourState* target = body_.swoops ? agent(body_.target, body_.target_id) : nullptr;
        target && body_.order == Order::follow) {
        const HeightRange& span = context_.spans[body_.target];
        const float mark = std::max(span.feet + (span.height - body_.height) / 2, ground.y);
        const float leeway = slope * std::max(distance(target->point, point_) - target->radius - lead, 0.0f);
        feet = clamp(feet, mark - leeway, mark + leeway);
    }
    int probes = 0;
    // False once nothing further on could matter.
    const auto probe = [&](Spot spot, float range) {
        const float allowance = slope * std::max(range - lead, 0.0f);
        const Vec3 under = raised(spot.point, surface_.rough_height(spot.polygon, spot.point));
        feet = std::min(feet, room_over(under, feet - allowance + headroom) - headroom + allowance);
        return ++probes < most_probes && feet - allowance > std::min(under.y, ground.y);
    };
    Spot spot{body_.polygon, point_};
    float range = 0;
    const auto probe_to = [&](Vec2 end) {
        for (float left = distance(spot.point, end); left > 0; left -= stride) {
            spot = slide(graph_, spot, limited(end - spot.point, stride), [](int32_t) {});
            if (!probe(spot, range += std::min(left, stride))) return false;
        }
        return true;
    };
    if (body_.polygon < 0) {
        feet = std::min(feet, room_over(ground, feet + headroom) - headroom);
    } else if (probe(spot, 0)) {
        const bool routed = under_way() && body_.has_route;
        const Vec2 drift = body_.reeling ? body_.velocity.flat() : body_.wanted;
        const float far = body_.order == Order::steer ? stride * most_probes / 2 : lead;
        if (drift != Vec2{} && !(routed && body_.on_last_leg && distance(point_, body_.end) < lead))
            probe_to(point_ + unit(drift) * far);
        spot = {body_.polygon, point_}, range = 0;
        for (auto first = size_t(body_.next_portal); routed && first <= corridor_.size();) {
            const Corner corner = next_corner(graph_.network, corridor_, first, spot.point, body_.end, 32);
            if (!probe_to(corner.point) || corner.kind > Corner::pin) break;
            first = corner.portal + 1;
        }
    }
    body_.wanted_altitude = std::max(feet - ground.y, 0.0f);
}

// It crosses a link level, at the clear height that is nearest its own, as through a window. True while it must wait
// for that.
bool Walker::line_up_for_link() {
    if (body_.animates_links || !surface_.level) return false;
    const Vec3 end = body_.link_end;
    const float floor = std::max(body_.link_start.y, end.y), feet = self_.y + body_.altitude;
    const float room =
        room_over(end, std::max(feet, end.y + body_.hover_height + surface_.layout.agent_height) + headroom);
    const auto is_clear = [&](float at, float margin) {
        for (float y : {std::max(at - margin, floor + 0.01f), at + body_.height / 2, at + body_.height + margin})
            if (surface_.level->any_hit(raised(point_, y), raised(end.flat() - point_, 0), 1, blocks_bodies))
                return false;
        return true;
    };
    const bool goes = feet >= floor && feet <= std::max(room, floor + headroom) && is_clear(feet, 0);
    float wanted = feet;
    if (!goes) {
        const float least = floor + headroom / 2, most = std::max(room - headroom, least);
        const float best = clamp(end.y + body_.hover_height, least, most);
        const float step = std::max(headroom, (best - floor) / most_probes);
        wanted = least;
        for (int index = 0; index < 2 * most_probes; ++index) {  // Lower and higher by turns.
            const float offset = step * float(index % 2 ? (index + 1) / 2 : -index / 2), each = best + offset;
            if (each < least || each > most || offset > surface_.layout.agent_height || !is_clear(each, headroom))
                continue;
            wanted = each;
            break;
        }
    }
    body_.wanted_altitude = std::max(wanted - self_.y, 0.0f);
    if (std::abs(wanted - feet) < headroom / 4) return false;
    // Where it cannot rise so far, as at the foot of a shaft, the link carries it.
    return wanted < feet ? body_.altitude > 0 : room_over(raised(point_, self_.y), wanted + headroom) == infinity;
}

// Whether a move leaves it under every ceiling. If not, it has been taken by surprise, and sinks before it goes on.
bool Walker::fits_after(Vec2 move) {
    const float feet = self_.y + body_.altitude;
    const int probes = int(std::min(length(move) / footprint_of(surface_.layout), float(most_probes))) + 1;
    Spot spot{body_.polygon, point_};
    for (int index = 0; index < probes; ++index) {
        spot = slide(graph_, spot, move * (1 / float(probes)), [](int32_t) {}, barred());
        const float floor = surface_.rough_height(spot.polygon, spot.point);
        const float room = room_over(raised(spot.point, floor), feet);
        if (room >= feet) continue;
        body_.wanted_altitude = clamp(room - headroom - self_.y, 0, body_.wanted_altitude);
        return false;
    }
    return true;
}

// It does not sink onto a body, or rise into one, but waits for the two to part.
float Walker::clear_of_bodies(float feet, float speed) const {
    for (int index = 0; index < body_.neighbour_count && !body_.link; ++index) {
        const NeighbourState* other = neighbour(index);
        if (!other || distance(other->point, point_) > 0.8f * (body_.radius + other->radius)) continue;
        const HeightRange& span = context_.spans[body_.neighbours[index]];
        if (const float room = feet - span.feet - span.height; room > -0.01f)
            speed = std::max(speed, -std::sqrt(body_.acceleration * std::max(room - 0.05f, 0.0f)));
        if (const float room = span.feet - feet - body_.height; room > -0.01f)
            speed = std::min(speed, std::sqrt(body_.acceleration * std::max(room - 0.05f, 0.0f)));
    }
    return speed;
}

}  // namespace navai
