wellspring_library(shower)
target_link_libraries(wellspring_shower PUBLIC wellspring::physics PRIVATE fmt::fmt)

# For the tests of merging's histories, which are not public.
add_library(shower_internals INTERFACE)
target_include_directories(shower_internals INTERFACE src)
target_link_libraries(shower_internals INTERFACE wellspring::shower)
