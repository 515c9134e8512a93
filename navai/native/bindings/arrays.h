// Passing arrays between numpy and the core.
//
// The build writes navai/_core.pyi from the bindings' signatures. So a binding returns `auto`, or one of the types
// here, and never a bare `nb::object` or `nb::tuple`, of which the stub could say nothing.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>
#include <vector>

#include "support/geometry.h"

// A point is read from any three numbers, a numpy array among them, and the stub must say so.
template <>
struct nanobind::detail::type_caster<std::array<double, 3>> : array_caster<std::array<double, 3>, double, 3> {
    static constexpr auto Name = const_name("numpy.typing.ArrayLike");
};

namespace navai {

namespace nb = nanobind;

template <class Item, nb::ssize_t... Shape>
using Input = nb::ndarray<const Item, nb::shape<-1, Shape...>, nb::c_contig, nb::device::cpu>;
using Points = Input<double, 3>;
using Point = std::array<double, 3>;

// Python objects whose types the stub can name.
template <class Item>
using Array = nb::typed<nb::object, nb::ndarray<nb::numpy, Item>>;
template <class Value>
using OrNone = nb::typed<nb::object, std::optional<Value>>;
using NamedValues = nb::typed<nb::dict, nb::str, nb::any>;

template <class... Items>
nb::typed<nb::tuple, std::decay_t<Items>...> tuple_of(Items&&... items) {
    return nb::make_tuple(std::forward<Items>(items)...);
}

// A new numpy array, which the core may fill without the GIL.
template <class Item, size_t... Shape>
class Output {
public:
    explicit Output(size_t rows) : rows_(rows), items_(new Item[rows * width + 1]) {}

    Item& operator[](size_t index) { return items_[index]; }
    Item* row(size_t index) { return items_.get() + index * width; }

    Array<Item> release() {
        nb::capsule owner(items_.get(), [](void* items) noexcept { delete[] static_cast<Item*>(items); });
        return nb::ndarray<nb::numpy, Item>(items_.release(), {rows_, Shape...}, owner).cast();
    }

private:
    static constexpr size_t width = (size_t(1) * ... * Shape);
    size_t rows_;
    std::unique_ptr<Item[]> items_;
};

template <size_t... Shape, class Item>
Array<Item> to_array(const std::vector<Item>& items) {
    Output<Item, Shape...> array(items.size() / (size_t(1) * ... * Shape));
    std::copy(items.begin(), items.end(), array.row(0));
    return array.release();
}

template <class Array>
auto to_vector(const Array& array) {
    return std::vector(array.data(), array.data() + array.size());
}

// Callers are held to 1e12 m. The rest is room for points that are worked out from theirs.
constexpr double coordinate_limit = 1e13;

inline Vec3 local_point(const Origin& origin, const double* point) {
    for (int axis = 0; axis < 3; ++axis)
        if (!(std::abs(point[axis]) <= coordinate_limit)) throw std::invalid_argument("a point is not finite");
    return origin.to_local(point);
}

inline Vec3 local_point(const Origin& origin, const Points& points, size_t row) {
    return local_point(origin, points.data() + 3 * row);
}

inline std::vector<Vec3> local_points(const Origin& origin, const Points& points) {
    std::vector<Vec3> local(points.shape(0));
    for (size_t row = 0; row < local.size(); ++row) local[row] = local_point(origin, points, row);
    return local;
}

// Shapes of a few points each, in world space, with the row of a batch that each came from.
template <size_t Corners>
class Shapes {
public:
    void add(const Origin& origin, size_t row, const std::array<Vec3, Corners>& corners) {
        for (Vec3 corner : corners) {
            numbers_.resize(numbers_.size() + 3);
            origin.to_world(corner, &numbers_[numbers_.size() - 3]);
        }
        rows_.push_back(int32_t(row));
    }

    auto release() const { return tuple_of(to_array<Corners, 3>(numbers_), to_array(rows_)); }

private:
    std::vector<double> numbers_;
    std::vector<int32_t> rows_;
};

template <class First, class... Rest>
size_t common_length(const First& first, const Rest&... rest) {
    if (((rest.shape(0) != first.shape(0)) || ...)) throw std::invalid_argument("arrays differ in length");
    return first.shape(0);
}

void bind_level(nb::module_& module);
void bind_brushes(nb::module_& module);
void bind_mesh(nb::module_& module);
void bind_bake(nb::module_& module);
void bind_patch(nb::module_& module);
void bind_detour(nb::module_& module);
void bind_queries(nb::module_& module);

}  // namespace navai
