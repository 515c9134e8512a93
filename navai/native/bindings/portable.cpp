#include "support/portable.h"

#include "bindings/records.h"

namespace navai {
namespace {

// Each function takes floats and returns one, or takes rows and fills `out`.
void bind_unary(nb::module_& module, const char* name, double (*function)(double)) {
    module.def(name, [function](double x) { return function(x); });
    module.def(name, [function](Numbers x, Bytes out) {
        const auto [results, count] = records_in<double>(out);
        x.require(count);
        for (size_t row = 0; row < count; ++row) results[row] = function(x[row]);
    });
}

void bind_binary(nb::module_& module, const char* name, double (*function)(double, double)) {
    module.def(name, [function](double x, double y) { return function(x, y); });
    module.def(name, [function](Numbers x, Numbers y, Bytes out) {
        const auto [results, count] = records_in<double>(out);
        x.require(count), y.require(count);
        for (size_t row = 0; row < count; ++row) results[row] = function(x[row], y[row]);
    });
}

}  // namespace

void bind_portable(nb::module_& module) {
    bind_unary(module, "sin", portable::sin);
    bind_unary(module, "cos", portable::cos);
    bind_unary(module, "tan", portable::tan);
    bind_unary(module, "exp", portable::exp);
    bind_unary(module, "log", portable::log);
    bind_binary(module, "arctan2", portable::atan2);
    bind_binary(module, "power", portable::pow);
    bind_binary(module, "hypot", portable::hypot);
}

}  // namespace navai
