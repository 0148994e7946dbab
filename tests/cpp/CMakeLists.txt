cmake_minimum_required(VERSION 3.16)
project(weir_cpp_tests C CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(Weir 0.1 REQUIRED)
find_package(GTest REQUIRED)

add_executable(cpp-tests group_test.cpp)
target_link_libraries(cpp-tests PRIVATE Weir::weir GTest::gtest_main)

add_executable(first-poll-static ../../examples/c/first_poll.c)
target_link_libraries(first-poll-static PRIVATE Weir::weir_static)

add_subdirectory(../../examples/log-server log-server)
add_subdirectory(../../examples/durable-broker durable-broker)
