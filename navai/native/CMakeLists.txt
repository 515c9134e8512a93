cmake_minimum_required(VERSION 3.24)
project(navai LANGUAGES CXX)

option(NAVAI_WARNINGS_AS_ERRORS "Stop at any compiler warning" OFF)
set(NAVAI_SANITIZER "" CACHE STRING "Build with this -fsanitize= value")
set(NAVAI_RUNTIME_NOTICE "" CACHE FILEPATH "The licence of a C runtime that is linked in, for the wheel to carry")

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

include(cmake/Python.cmake)
find_package(nanobind CONFIG REQUIRED)
find_package(Threads REQUIRED)
include(CheckCXXSourceCompiles)
include(cmake/Recast.cmake)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
if(NAVAI_SANITIZER)
  nanobind_add_module(_core STABLE_ABI NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS ${sources})
  target_compile_options(_core PRIVATE -fsanitize=${NAVAI_SANITIZER} -g -O1 -fno-omit-frame-pointer)
  target_link_options(_core PRIVATE -fsanitize=${NAVAI_SANITIZER})
else()
  nanobind_add_module(_core STABLE_ABI NOMINSIZE LTO NB_SUPPRESS_WARNINGS ${sources})
endif()
target_include_directories(_core PRIVATE .)
target_link_libraries(_core PRIVATE navai::Recast navai::Detour Threads::Threads)

if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
  # Its older handling of lambdas refuses a local constexpr that is not captured. From Visual Studio 2022, /fp:precise
  # fuses no multiply-adds.
  target_compile_options(_core PRIVATE /permissive- /Zc:lambda /utf-8 /fp:precise)
  # A constexpr std::mutex crashes with an older msvcp140.dll, which another package may have loaded first.
  target_compile_definitions(_core PRIVATE NOMINMAX _DISABLE_CONSTEXPR_MUTEX_CONSTRUCTOR)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  # No fused multiply-adds: the geometric predicates rely on a*b - a*b being exactly zero.
  target_compile_options(_core PRIVATE -Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    # Hot loops join conditions with & on purpose, to spare a branch.
    target_compile_options(_core PRIVATE -Wno-bitwise-instead-of-logical)
  endif()
  if(NAVAI_WARNINGS_AS_ERRORS)
    target_compile_options(_core PRIVATE -Werror)
  endif()
endif()

# Debian's build keeps its asserts, which would abort Python; only such a build has the hooks to catch them.
set(CMAKE_REQUIRED_LIBRARIES ${NAVAI_RECAST_IMPORTS})
check_cxx_source_compiles("
  using Hook = void(const char*, const char*, int);
  void rcAssertFailSetCustom(Hook*);
  void dtAssertFailSetCustom(Hook*);
  int main() { rcAssertFailSetCustom(nullptr); dtAssertFailSetCustom(nullptr); }" NAVAI_RECAST_HAS_ASSERTS)
if(NAVAI_RECAST_HAS_ASSERTS)
  target_compile_definitions(_core PRIVATE NAVAI_RECAST_HAS_ASSERTS)
endif()

install(TARGETS _core LIBRARY DESTINATION navai)
navai_carry_recast(_core navai)
if(NAVAI_RUNTIME_NOTICE)
  install(FILES "${NAVAI_RUNTIME_NOTICE}" DESTINATION "${SKBUILD_METADATA_DIR}/licenses" RENAME RUNTIME-NOTICE.txt)
endif()

# The stub generator imports the module, which it cannot do under a sanitiser or for another machine.
cmake_path(SET stub NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../_core.pyi")
if(CMAKE_CROSSCOMPILING)
  if(NOT EXISTS "${stub}")
    message(FATAL_ERROR "A cross-build takes ${stub} from a build for this machine. Run scripts/setup first.")
  endif()
  install(FILES "${stub}" DESTINATION navai)
elseif(NOT NAVAI_SANITIZER)
  # A wheel carries the stub. Any other build puts it in the checkout, where mypy looks for it.
  if(SKBUILD_STATE STREQUAL "wheel")
    set(stub "${CMAKE_CURRENT_BINARY_DIR}/_core.pyi")
    install(FILES "${stub}" DESTINATION navai)
  endif()
  nanobind_add_stub(_core_stub MODULE _core OUTPUT "${stub}" PYTHON_PATH $<TARGET_FILE_DIR:_core> DEPENDS _core
                    PATTERN_FILE "${CMAKE_CURRENT_SOURCE_DIR}/stub_patterns.txt")
endif()

if(SKBUILD_STATE STREQUAL "editable")
  foreach(package behaviours demos inspector)
    set(link "${CMAKE_CURRENT_SOURCE_DIR}/../${package}")
    # Windows keeps symlinks for administrators, and some file systems have none.
    if(NOT CMAKE_HOST_WIN32)
      file(CREATE_LINK ../${package} "${link}" RESULT ignored SYMBOLIC)
    endif()
    if(NOT IS_SYMLINK "${link}")
      configure_file(cmake/stand_in.py.in "${link}/__init__.py" @ONLY)
    endif()
  endforeach()
endif()
