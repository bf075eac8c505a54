add_library(warpcheck_protocol OBJECT channel.cpp finding.cpp names.cpp)
target_include_directories(warpcheck_protocol PUBLIC include)
target_link_libraries(warpcheck_protocol PUBLIC cereal::cereal)
# cereal is renamed, so that the linker cannot mix it with another version in a user's program.
target_compile_definitions(warpcheck_protocol PUBLIC cereal=warpcheck_cereal)
target_compile_options(warpcheck_protocol PRIVATE -O1 -fvisibility=hidden)
