// Arguments that are one value or an array, read in place through the buffer protocol.
// nanobind's ndarray takes longer to convert than a call on one agent takes to run.
#pragma once

#include <cstring>

#include "bindings/arrays.h"

namespace navai {

// A whole array's bytes, which the core may write.
class Bytes {
public:
    uint8_t* data() const { return data_; }
    size_t size() const { return size_; }

    bool take(PyObject*) { return false; }
    bool take(const Py_buffer& buffer) {
        data_ = static_cast<uint8_t*>(buffer.buf), size_ = size_t(buffer.len);
        return !buffer.readonly && PyBuffer_IsContiguous(&buffer, 'C');
    }

private:
    uint8_t* data_ = nullptr;
    size_t size_ = 0;
};

// One value that stands for every row, or an array with a value for each.
class Broadcast {
public:
    bool is_one() const { return !first_; }
    size_t size() const { return size_; }

    void require(size_t rows) const {
        if (first_ && size_ != rows) throw std::invalid_argument("arrays differ in length");
    }

protected:
    void point_at(const Py_buffer& buffer, int row_axes) {
        const bool many = buffer.ndim > row_axes;
        first_ = buffer.len ? static_cast<const char*>(buffer.buf) : "";
        size_ = many ? size_t(buffer.shape[0]) : 1, stride_ = many ? buffer.strides[0] : 0;
    }

    template <class Item>
    Item read(size_t row, ptrdiff_t offset = 0) const {
        Item item;
        std::memcpy(&item, first_ + ptrdiff_t(row) * stride_ + offset, sizeof item);
        return item;
    }

    // The format's letter, if it is a single number in the processor's own byte order.
    static char letter(const Py_buffer& buffer) {
        const char* format = buffer.format + (buffer.format[0] == '=');
        return format[0] && !format[1] ? format[0] : '\0';
    }

    const char* first_ = nullptr;
    size_t size_ = 1;
    ptrdiff_t stride_ = 0;
};

// Slots, flags or bits.
class Integers : public Broadcast {
public:
    int32_t operator[](size_t row) const {
        if (!first_) return one_;
        return width_ == 4 ? read<int32_t>(row) : width_ == 8 ? narrowed(read<int64_t>(row)) : read<uint8_t>(row);
    }

    bool take(PyObject* object) {
        int overflow = 0;
        if (!PyLong_Check(object)) return false;
        one_ = narrowed(PyLong_AsLongLongAndOverflow(object, &overflow));
        return true;
    }

    bool take(const Py_buffer& buffer) {
        if (buffer.ndim > 1 || !letter(buffer) || !std::strchr("?Bilq", letter(buffer))) return false;
        point_at(buffer, 0);
        width_ = size_t(buffer.itemsize);
        if (!buffer.ndim) one_ = (*this)[0], first_ = nullptr;
        return true;
    }

private:
    static int32_t narrowed(int64_t value) { return int32_t(value) == value ? int32_t(value) : -1; }

    int32_t one_ = 0;
    size_t width_ = 0;
};

class Numbers : public Broadcast {
public:
    double operator[](size_t row) const { return first_ ? read<double>(row) : one_; }

    bool take(PyObject* object) {
        if (!PyFloat_Check(object)) return false;
        one_ = PyFloat_AsDouble(object);
        return true;
    }

    bool take(const Py_buffer& buffer) {
        if (buffer.ndim != 1 || letter(buffer) != 'd') return false;
        point_at(buffer, 0);
        return true;
    }

private:
    double one_ = 0;
};

// A tuple or list of three floats or ints; or float64 of shape (3,) or (n, 3).
class PointRows : public Broadcast {
public:
    Point operator[](size_t row) const {
        if (!first_) return one_;
        return {read<double>(row), read<double>(row, axis_stride_), read<double>(row, 2 * axis_stride_)};
    }

    bool take(PyObject* object) {
        const bool is_tuple = PyTuple_CheckExact(object);
        if (is_tuple ? PyTuple_Size(object) != 3 : !PyList_CheckExact(object) || PyList_Size(object) != 3) return false;
        for (Py_ssize_t axis = 0; axis < 3; ++axis) {
            PyObject* item = is_tuple ? PyTuple_GetItem(object, axis) : PyList_GetItem(object, axis);
            int overflow = 0;
            if (PyFloat_Check(item)) one_[size_t(axis)] = PyFloat_AsDouble(item);
            else if (PyLong_CheckExact(item))
                one_[size_t(axis)] = double(PyLong_AsLongLongAndOverflow(item, &overflow));
            else return false;
            if (overflow) return false;
        }
        return true;
    }

    bool take(const Py_buffer& buffer) {
        if (buffer.ndim < 1 || buffer.ndim > 2 || buffer.shape[buffer.ndim - 1] != 3 || letter(buffer) != 'd')
            return false;
        point_at(buffer, 1);
        axis_stride_ = buffer.strides[buffer.ndim - 1];
        if (buffer.ndim == 1) one_ = (*this)[0], first_ = nullptr;
        return true;
    }

private:
    Point one_{};
    ptrdiff_t axis_stride_ = 0;
};

// Holds an argument's buffer for the length of a call, so that the views themselves can be copied without the GIL.
template <class View>
struct ViewCaster {
    ViewCaster() { buffer.obj = nullptr; }
    ViewCaster(const ViewCaster&) = delete;
    ~ViewCaster() {
        if (buffer.obj) PyBuffer_Release(&buffer);
    }

    bool fill(View& view, nb::handle object) noexcept {
        if (view.take(object.ptr())) return true;
        if (PyObject_GetBuffer(object.ptr(), &buffer, PyBUF_RECORDS_RO) == 0) return view.take(buffer);
        buffer.obj = nullptr;
        PyErr_Clear();
        return false;
    }

    Py_buffer buffer;
};

}  // namespace navai

namespace nanobind::detail {

#define NAVAI_VIEW_CASTER(View, annotation)                                                               \
    template <>                                                                                           \
    struct type_caster<navai::View> : navai::ViewCaster<navai::View> {                                    \
        NB_TYPE_CASTER(navai::View, const_name(annotation))                                               \
        bool from_python(handle object, uint32_t, cleanup_list*) noexcept { return fill(value, object); } \
    };
NAVAI_VIEW_CASTER(Bytes, "memoryview | numpy.typing.NDArray[typing.Any]")
NAVAI_VIEW_CASTER(Integers, "int | numpy.typing.NDArray[typing.Any]")
NAVAI_VIEW_CASTER(Numbers, "float | numpy.typing.NDArray[numpy.float64]")
NAVAI_VIEW_CASTER(PointRows, "collections.abc.Sequence[float] | numpy.typing.NDArray[numpy.float64]")
#undef NAVAI_VIEW_CASTER

}  // namespace nanobind::detail
