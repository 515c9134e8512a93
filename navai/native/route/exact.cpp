// As in the paper, a search node is an interval of an edge, all of which is visible from a root; it is pushed through
// the next polygon, and a root reached dearer than before is pruned. One thing is arranged differently: turning at a
// corner is a node of its own, which makes all the non-observable successors at once by going round that vertex.
// That leaves no special cases for a root that is collinear with its interval.
#include "route/exact.h"

#include <unordered_map>

#include "route/find_route.h"
#include "support/queue.h"

namespace navai {
namespace {

// A direction from a root. The difference of two floats fits a double, so the tests on these are all but exact.
struct Ray {
    double x = 0, z = 0;

    Ray() = default;
    Ray(Vec2 from, Vec2 to) : x(double(to.x) - from.x), z(double(to.z) - from.z) {}
    Ray reversed() const {
        Ray ray;
        return ray.x = -x, ray.z = -z, ray;
    }
    double length_squared() const { return x * x + z * z; }
    double length() const { return std::sqrt(length_squared()); }
};

double cross(Ray a, Ray b) { return a.x * b.z - a.z * b.x; }

// The wedge between two rays. A zero ray is no bound.
struct Wedge {
    Ray right, left;

    bool holds(Ray ray, double slack = 3e-7) const {  // In radians.
        const auto beside = [&](Ray first, Ray second) {
            const double side = cross(first, second);
            return side >= 0 || side * side <= slack * slack * first.length_squared() * second.length_squared();
        };
        return beside(right, ray) && beside(ray, left);
    }
};

struct Root {
    Spot spot;
    double cost;
    int32_t parent;
    int32_t crossing = -1;  // The link that led here.
    int32_t edge = -1;      // For a corner: the edge of `spot.polygon` that starts at it.
    int64_t identity = -1;
};

struct Node {
    int32_t root, edge;  // With no edge, this is the root itself.
    Wedge wedge;
};

class ExactSearch {
public:
    ExactSearch(const FilteredGraph& graph, Spot end)
        : graph_(graph), surface_(graph.surface), end_(end), bound_(graph, end.point) {}

    bool run(Spot start, std::vector<Waypoint>& waypoints) {
        add_root({start, 0, -1});
        while (!queue_.empty() && queue_.least_key() < best_cost_) {
            const Node node = nodes_[queue_.pop()];
            const Root& root = roots_[node.root];
            if (root.identity >= 0 && least_costs_[root.identity] < root.cost) continue;
            if (node.edge < 0) spread_from(node.root);
            else cross_polygon(node.root, surface_.edges[node.edge].across, surface_.edges[node.edge].twin, node.wedge);
        }
        if (best_root_ < 0) return false;
        waypoints.assign(1, {end_});
        for (int32_t index = best_root_; index >= 0; index = roots_[index].parent) {
            waypoints.push_back({roots_[index].spot});
            if (const int32_t crossing = roots_[index].crossing; crossing >= 0)
                waypoints.push_back({graph_.network.crossings[crossing].from, graph_.network.links[crossing / 2].id});
        }
        std::reverse(waypoints.begin(), waypoints.end());
        return true;
    }

private:
    void push(const Node& node, double key) {
        queue_.push(float(key * (1 - 1e-6)), int32_t(nodes_.size()));
        nodes_.push_back(node);
    }

    void add_root(const Root& root) {
        if (root.identity >= 0) {
            const auto [known, fresh] = least_costs_.try_emplace(root.identity, root.cost);
            if (!fresh && known->second <= root.cost + 1e-9) return;
            known->second = root.cost;
        }
        roots_.push_back(root);
        push({int32_t(roots_.size() - 1), -1, {}}, root.cost + bound_(distance(root.spot.point, end_.point)));
    }

    // Goes round the vertex at which `edge` starts, one way and then the other, to the walls that end its fan.
    struct VertexFan {
        bool walled = false;
        int32_t first_wall = -1, second_wall = -1;  // The first starts at the vertex and the second ends there.
    };
    VertexFan fan_at(int32_t polygon, int32_t edge) const {
        VertexFan fan;
        int32_t leaving = edge;
        for (int32_t at = polygon; graph_.open(surface_.edges[leaving]);) {
            at = surface_.edges[leaving].across;
            leaving = surface_.next_edge(at, surface_.edges[leaving].twin);
            if (leaving == edge) return fan;
        }
        int32_t arriving = surface_.previous_edge(polygon, edge);
        while (graph_.open(surface_.edges[arriving]))
            arriving = surface_.previous_edge(surface_.edges[arriving].across, surface_.edges[arriving].twin);
        return {true, leaving, arriving};
    }

    void spread_from(int32_t index) {
        const Root root = roots_[index];
        Wedge wedge;
        if (root.edge >= 0) {
            // A shortest path bends only towards the wall that it is passing.
            const VertexFan fan = fan_at(root.spot.polygon, root.edge);
            const Ray onward(roots_[root.parent].spot.point, root.spot.point);
            const Ray first(root.spot.point, surface_.edges[fan.first_wall].b),
                second(root.spot.point, surface_.edges[fan.second_wall].a);
            const Wedge on_left{onward, {}}, on_right{{}, onward};
            constexpr double slack = 0.01;  // Rounding kinks a straight wall, and the way here may have run along it.
            const bool left = on_left.holds(first, slack) && on_left.holds(second, slack);
            const bool right = on_right.holds(first, slack) && on_right.holds(second, slack);
            if (!left && !right) return;
            if (left != right) wedge = left ? on_left : on_right;
        }
        // Every polygon that touches the root is wholly visible from it.
        std::vector<int32_t> touching{root.spot.polygon};
        for (size_t next = 0; next < touching.size(); ++next) {
            const Polygon& shape = surface_.polygons[touching[next]];
            for (int32_t number = shape.first_edge; number < shape.last_edge; ++number) {
                const Edge& edge = surface_.edges[number];
                if (graph_.open(edge) && touches(root.spot.point, edge) &&
                    std::find(touching.begin(), touching.end(), edge.across) == touching.end())
                    touching.push_back(edge.across);
            }
        }
        for (int32_t polygon : touching) cross_polygon(index, polygon, -1, wedge);
    }

    static bool touches(Vec2 point, const Edge& edge) {
        return length_squared(closest_on_segment(point, edge.a, edge.b) - point) <=
               square(1e-4f + 4e-7f * (std::abs(point.x) + std::abs(point.z)));
    }

    void cross_polygon(int32_t index, int32_t polygon, int32_t entry, const Wedge& wedge) {
        const Vec2 from = roots_[index].spot.point;
        const double cost = roots_[index].cost;
        if (const Ray ray(from, end_.point);
            polygon == end_.polygon && wedge.holds(ray) && cost + ray.length() < best_cost_)
            best_cost_ = cost + ray.length(), best_root_ = index;

        const Network& network = graph_.network;
        for (int32_t next = network.first_crossing(polygon); next >= 0; next = network.crossings[next].next) {
            const Ray ray(from, network.crossings[next].from.point.flat());
            if (graph_.crossing_costs[next] < infinity && wedge.holds(ray))
                add_root({network.crossings[next].to, cost + ray.length() + network.links[next / 2].cost, index, next,
                          -1, int64_t(edge_limit) + next});
        }

        const Polygon& shape = surface_.polygons[polygon];
        for (int32_t number = shape.first_edge; number < shape.last_edge; ++number) {
            const Edge& edge = surface_.edges[number];
            const Ray a(from, edge.a), b(from, edge.b);
            const bool on_entry = entry >= 0 && (number == entry || number == surface_.next_edge(polygon, entry));
            if (!on_entry && edge.a != from && wedge.holds(a))
                if (const VertexFan fan = fan_at(polygon, number); fan.walled)
                    add_root({{polygon, edge.a}, cost + a.length(), index, -1, number, fan.first_wall});
            if (number == entry || !graph_.open(edge) || cross(a, b) <= 0 || (entry < 0 && touches(from, edge)))
                continue;

            // The part of the edge inside the wedge.
            double first = 0, last = 1;
            Wedge seen{a, b};
            const double right_a = cross(wedge.right, a), right_b = cross(wedge.right, b);
            const double left_a = cross(a, wedge.left), left_b = cross(b, wedge.left);
            if ((right_a < 0 && right_b <= 0) || (left_b < 0 && left_a <= 0)) continue;
            if (right_a < 0) first = right_a / (right_a - right_b), seen.right = wedge.right;
            if (right_b < 0) last = right_a / (right_a - right_b), seen.left = wedge.right.reversed();
            if (left_b < 0) last = std::min(last, left_a / (left_a - left_b)), seen.left = wedge.left;
            if (left_a < 0) first = std::max(first, left_a / (left_a - left_b)), seen.right = wedge.left.reversed();
            if (first < last) push({index, number, seen}, cost + least_length(from, edge, first, last));
        }
    }

    // The shortest way from `from` to the goal through part of an edge. A goal on the near side is mirrored.
    double least_length(Vec2 from, const Edge& edge, double first, double last) const {
        const Ray side(edge.a, edge.b), root(edge.a, from), goal(edge.a, end_.point);
        const double size = side.length();
        const double root_along = (root.x * side.x + root.z * side.z) / size,
                     root_off = std::abs(cross(side, root)) / size;
        const double goal_along = (goal.x * side.x + goal.z * side.z) / size,
                     goal_off = std::abs(cross(side, goal)) / size;
        const auto leg = [](double along, double off) { return std::sqrt(along * along + off * off); };
        const double straight =
            root_along + (goal_along - root_along) * root_off / std::max(root_off + goal_off, 1e-12);
        const double at = std::clamp(straight, first * size, last * size);
        const double by_link =
            leg(std::clamp(root_along, first * size, last * size) - root_along, root_off) + bound_(infinity);
        return std::min(leg(at - root_along, root_off) + leg(goal_along - at, goal_off), by_link);
    }

    const FilteredGraph& graph_;
    const Surface& surface_;
    const Spot end_;
    const StraightBound bound_;
    std::vector<Root> roots_;
    std::vector<Node> nodes_;
    std::unordered_map<int64_t, double> least_costs_;
    Queue queue_;
    double best_cost_ = std::numeric_limits<double>::infinity();
    int32_t best_root_ = -1;
};

}  // namespace

bool find_exact_route(const FilteredGraph& graph, Spot start, Spot end, std::vector<Waypoint>& waypoints) {
    return ExactSearch(graph, end).run(start, waypoints);
}

}  // namespace navai
