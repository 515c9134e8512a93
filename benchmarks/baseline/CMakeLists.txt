cmake_minimum_required(VERSION 3.24)
project(navai_baseline LANGUAGES CXX)

option(NAVAI_WARNINGS_AS_ERRORS "Stop at any compiler warning" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

include(../../navai/native/cmake/Recast.cmake)

add_library(baseline MODULE bake.cpp crowd.cpp mesh.cpp mset.cpp paths.cpp)
target_link_libraries(baseline PRIVATE navai::Recast navai::Detour navai::DetourCrowd)
set_target_properties(baseline PROPERTIES PREFIX "" SUFFIX ".so" WINDOWS_EXPORT_ALL_SYMBOLS ON)

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(baseline PRIVATE -Wall -Wextra -Wshadow)
  if(NAVAI_WARNINGS_AS_ERRORS)
    target_compile_options(baseline PRIVATE -Werror)
  endif()
endif()
