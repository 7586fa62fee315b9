wellspring_library(analysis)
target_link_libraries(wellspring_analysis PUBLIC wellspring::physics PRIVATE fmt::fmt ZLIB::ZLIB)
