# The library is preloaded into users' programs, so it links nothing but libc and takes none of this build's flags.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(CMAKE_CXX_FLAGS "")
  add_library(gcov_recorder MODULE counters.cpp hooks.cpp process_log.cpp)
  target_include_directories(gcov_recorder PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(gcov_recorder PRIVATE -O2 -Wall -Wextra -Wshadow -fno-exceptions -funwind-tables -fno-rtti
                         -fno-threadsafe-statics -fvisibility=hidden -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS)
  target_link_libraries(gcov_recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(gcov_recorder PRIVATE -s LINKER:--as-needed LINKER:--no-undefined)
  set_target_properties(gcov_recorder PROPERTIES PREFIX "" UNITY_BUILD OFF)
  embed(recorders/gcov/gcov_recorder.so ${CMAKE_CURRENT_BINARY_DIR}/gcov_recorder.so gcov_recorder)
endif()
