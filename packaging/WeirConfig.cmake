# Gives Weir::weir, the shared library, and Weir::weir_static.

include(CMakeFindDependencyMacro)
find_dependency(Threads)

if(NOT TARGET Weir::weir)
  # The real path, since /lib is a link to /usr/lib on many systems.
  get_filename_component(_weir_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_weir_prefix "${_weir_prefix}/../../.." ABSOLUTE)

  add_library(Weir::weir SHARED IMPORTED)
  set_target_properties(Weir::weir PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_weir_prefix}/include")
  if(WIN32)
    set_target_properties(Weir::weir PROPERTIES
      IMPORTED_LOCATION "${_weir_prefix}/bin/weir.dll"
      IMPORTED_IMPLIB "${_weir_prefix}/lib/libweir.dll.a")
  elseif(APPLE)
    set_target_properties(Weir::weir PROPERTIES
      IMPORTED_LOCATION "${_weir_prefix}/lib/libweir.1.dylib"
      IMPORTED_SONAME @rpath/libweir.1.dylib)
  else()
    set_target_properties(Weir::weir PROPERTIES
      IMPORTED_LOCATION "${_weir_prefix}/lib/libweir.so.1"
      IMPORTED_SONAME libweir.so.1)
  endif()

  add_library(Weir::weir_static STATIC IMPORTED)
  string(REPLACE " " ";" _weir_needs "@STATIC_LIBS@")
  set_target_properties(Weir::weir_static PROPERTIES
    IMPORTED_LOCATION "${_weir_prefix}/lib/libweir.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_weir_prefix}/include"
    INTERFACE_LINK_LIBRARIES "${_weir_needs}")

  unset(_weir_needs)
  unset(_weir_prefix)
endif()
