cmake_minimum_required(VERSION 3.16)
project(weir_platform_tests C)

find_package(Weir REQUIRED)

add_executable(shared ../../examples/c/first_poll.c)
target_link_libraries(shared PRIVATE Weir::weir)

add_executable(static ../../examples/c/first_poll.c)
target_link_libraries(static PRIVATE Weir::weir_static)
