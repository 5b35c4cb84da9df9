cmake_minimum_required(VERSION 3.16)
project(consumer C CXX)

find_package(PkgConfig REQUIRED)
pkg_check_modules(amsurrogate REQUIRED IMPORTED_TARGET amsurrogate)

add_executable(program program.cpp)
target_link_libraries(program PkgConfig::amsurrogate)
