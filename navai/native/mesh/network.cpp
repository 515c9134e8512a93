#include "mesh/network.h"

#include <stdexcept>

#include "mesh/nearest.h"
#include "route/landmarks.h"

namespace navai {

Network::Network(SurfacePointer mesh, std::vector<Link> all_links, std::shared_ptr<const Network> baked)
    : surface(std::move(mesh)), links(std::move(all_links)), unedited(std::move(baked)) {
    if (!links.empty()) first_crossings_.assign(surface->polygons.size(), -1);
    const auto attach = [&](Vec3 point) {
        return nearest_of_all(*surface, nullptr, point, Snap::usual(surface->layout));
    };
    for (const Link& link : links) {
        if (link.area < 0 || link.area >= area_limit || !(link.cost >= 0))
            throw std::invalid_argument("a link is invalid");
        const Place start = attach(link.start), end = attach(link.end);
        for (Crossing crossing : {Crossing{start, end}, Crossing{end, start}}) {
            if (start && end) {
                crossing.next = first_crossings_[crossing.from.polygon];
                first_crossings_[crossing.from.polygon] = int32_t(crossings.size());
            }
            crossings.push_back(crossing);
        }
    }
}

const Landmarks& Network::landmarks(int threads) const {
    std::call_once(landmarks_made_, [&] {
        landmarks_ = unedited ? std::make_shared<Landmarks>(*surface, *unedited->surface, unedited->landmarks(threads))
                              : std::make_shared<Landmarks>(*this, threads);
    });
    return *landmarks_;
}

}  // namespace navai
