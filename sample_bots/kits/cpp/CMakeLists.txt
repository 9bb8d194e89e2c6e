cmake_minimum_required(VERSION 3.16)
project(bot CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GRPC REQUIRED IMPORTED_TARGET grpc++ protobuf)
find_program(PROTOC protoc REQUIRED)
find_program(GRPC_PLUGIN grpc_cpp_plugin REQUIRED)

# Plumbing is compiled from copies, which change only when their text does. So it is not compiled for each version.
foreach(file referee.proto referee.h referee.cpp)
  configure_file(${file} plumbing/${file} COPYONLY)
endforeach()
set(PLUMBING ${CMAKE_CURRENT_BINARY_DIR}/plumbing)
set(GENERATED ${PLUMBING}/referee.pb.cc ${PLUMBING}/referee.grpc.pb.cc)
add_custom_command(
  OUTPUT ${GENERATED} ${PLUMBING}/referee.pb.h ${PLUMBING}/referee.grpc.pb.h
  COMMAND ${PROTOC} --cpp_out=. --grpc_out=. --plugin=protoc-gen-grpc=${GRPC_PLUGIN} referee.proto
  WORKING_DIRECTORY ${PLUMBING}
  DEPENDS ${PLUMBING}/referee.proto
  VERBATIM)
add_library(plumbing STATIC ${GENERATED} ${PLUMBING}/referee.cpp)
target_include_directories(plumbing SYSTEM PUBLIC ${PLUMBING})
target_link_libraries(plumbing PUBLIC PkgConfig::GRPC)
set_source_files_properties(${PLUMBING}/referee.pb.cc PROPERTIES COMPILE_OPTIONS -O1)

# Add your own .cpp files here.
add_executable(bot main.cpp)
target_compile_options(bot PRIVATE -O2 -Wall -Wextra)
target_link_libraries(bot PRIVATE plumbing)
