option(UNITY_MODULES "Compile each module as one file: quicker for a whole build, slower after one edit" ON)

# A module is a directory under src/. It is an object library, so that files which only register themselves
# (commands, languages, runners, formats) reach the program.
function(add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(${name} OBJECT ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wshadow)
  target_compile_definitions(${name} PRIVATE WHICHTESTS_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} PUBLIC ${module_USES} PRIVATE ${module_LINKS})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${UNITY_MODULES} UNITY_BUILD_BATCH_SIZE 0)
  set_property(GLOBAL APPEND PROPERTY modules ${name})
endfunction()

function(link_modules program)
  get_property(modules GLOBAL PROPERTY modules)
  target_link_libraries(${program} PRIVATE ${modules})
endfunction()
