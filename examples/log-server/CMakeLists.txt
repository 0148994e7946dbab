cmake_minimum_required(VERSION 3.16)
project(log_server CXX)

find_package(Weir REQUIRED)
find_package(Threads REQUIRED)

add_executable(log-server main.cpp)
target_compile_features(log-server PRIVATE cxx_std_17)
target_link_libraries(log-server PRIVATE Weir::weir Threads::Threads)
