#include <string>

#include "bindings/records.h"

#ifdef NAVAI_RECAST_HAS_ASSERTS
// Recast's headers hide these under NDEBUG.
using AssertHook = void(const char* expression, const char* file, int line);
void rcAssertFailSetCustom(AssertHook*);
void dtAssertFailSetCustom(AssertHook*);
#endif

NB_MODULE(_core, module) {
#ifdef NAVAI_RECAST_HAS_ASSERTS
    AssertHook* raise = [](const char* expression, const char*, int) {
        throw std::runtime_error(std::string("Recast's check failed: ") + expression);
    };
    rcAssertFailSetCustom(raise);
    dtAssertFailSetCustom(raise);
#endif
    nanobind::set_leak_warnings(false);  // Anything that a daemon thread still holds at exit would be reported.
    navai::bind_level(module);
    navai::bind_brushes(module);
    navai::bind_mesh(module);
    navai::bind_bake(module);
    navai::bind_patch(module);
    navai::bind_detour(module);
    navai::bind_queries(module);
    navai::bind_crowd(module);
    navai::bind_combat(module);
    navai::bind_projectiles(module);
    navai::bind_hearing(module);
    navai::bind_senses(module);
    navai::bind_tasks(module);
    navai::bind_groups(module);
    navai::bind_portable(module);
    module.def("seconds_in_shared_loops", navai::seconds_in_shared_loops);
}
