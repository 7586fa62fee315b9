add_executable(benchmark_partition)
wellspring_glob_sources(benchmark_partition *.cpp)
target_link_libraries(benchmark_partition PRIVATE wellspring::core)
