# Provides what nanobind needs of Python. A cross-build runs this machine's interpreter, and compiles against the
# installation in NAVAI_TARGET_PYTHON, which FindPython could not question.

set(NAVAI_TARGET_PYTHON "" CACHE PATH "In a cross-build, the prefix of a Python for the other machine")

if(NAVAI_TARGET_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  file(GLOB header "${NAVAI_TARGET_PYTHON}/include/patchlevel.h" "${NAVAI_TARGET_PYTHON}/include/python3.*/patchlevel.h")
  if(NOT header)
    message(FATAL_ERROR "${NAVAI_TARGET_PYTHON} holds no headers of Python. Name the folder that holds `include`.")
  endif()
  list(GET header 0 header)
  cmake_path(GET header PARENT_PATH Python_INCLUDE_DIRS)
  file(STRINGS "${header}" minor REGEX "define PY_MINOR_VERSION")
  string(REGEX MATCH "[0-9]+" minor "${minor}")
  set(Python_VERSION 3.${minor})

  add_library(Python::Module INTERFACE IMPORTED)
  add_library(Python::SABIModule INTERFACE IMPORTED)
  # nanobind would otherwise name the module as this machine's interpreter does.
  set(SKBUILD_SOABI "")
  if(WIN32)
    target_link_libraries(Python::Module INTERFACE "${NAVAI_TARGET_PYTHON}/libs/python3${minor}.lib")
    target_link_libraries(Python::SABIModule INTERFACE "${NAVAI_TARGET_PYTHON}/libs/python3.lib")
    set(SKBUILD_SOSABI "")
    set(NB_SUFFIX .pyd)
  else()
    set(SKBUILD_SOSABI abi3)
    set(NB_SUFFIX .cpython-3${minor}-${CMAKE_SYSTEM_PROCESSOR}-linux-gnu.so)
  endif()
elseif(WIN32)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
else()
  # Here a module links no library of Python's, so the stable ABI need not wait for the FindPython of CMake 3.26.
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  if(SKBUILD_SABI_COMPONENT)
    add_library(Python::SABIModule INTERFACE IMPORTED)
  endif()
endif()
