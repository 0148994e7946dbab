cmake_minimum_required(VERSION 3.16)
project(durable_broker CXX)

find_package(Weir REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)

add_executable(durable-broker main.cpp)
target_compile_features(durable-broker PRIVATE cxx_std_17)
target_link_libraries(durable-broker PRIVATE Weir::weir SQLite::SQLite3 Threads::Threads)
