# A project of its own, since libFuzzer needs clang and only the readers are worth instrumenting.
# docs/contributing.md says how to run it.
cmake_minimum_required(VERSION 3.25)
project(WellspringFuzzers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

function(fuzzer name)
  list(TRANSFORM ARGN PREPEND ${root}/libphysics/src/ OUTPUT_VARIABLE patterns)
  file(GLOB sources ${patterns})
  add_executable(${name} ${name}.cpp ${root}/libcore/src/text_input.cpp ${sources})
  target_include_directories(${name} PRIVATE
    ${root}/libcore/include ${root}/libphysics/include ${root}/libphysics/src)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(${name} PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
  target_link_options(${name} PRIVATE ${sanitizers})
  target_link_libraries(${name} PRIVATE fmt::fmt yaml-cpp ZLIB::ZLIB)
endfunction()

fuzzer(pdf_fuzzer pdf/metadata.cpp pdf/member_file.cpp pdf/*tables.cpp)
fuzzer(lhe_fuzzer event_files/lhe_[behmrt]*.cpp event_files/event_[rt]*.cpp event_files/line_order.cpp
  event_files/missing_colours.cpp event_files/origin_clues.cpp event_files/sample_keys.cpp
  event_files/text_*.cpp event_files/weight_*.cpp event_audit.cpp particle_table.cpp vertices.cpp)
foreach(source gzip/zlib src/checksum src/cpu_backend src/device src/gpu_backend src/thread_pool
    src/deflate src/text_output)
  target_sources(lhe_fuzzer PRIVATE ${root}/libcore/${source}.cpp)
endforeach()
target_include_directories(lhe_fuzzer PRIVATE ${root}/libcore/src)
# It writes no file, so what only writing needs may be missing.
target_compile_options(lhe_fuzzer PRIVATE -ffunction-sections)
target_link_options(lhe_fuzzer PRIVATE -Wl,--gc-sections)
fuzzer(expression_fuzzer observables/[cglopsv]*.cpp observables/expression.cpp particle_table.cpp)
